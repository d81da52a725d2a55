/* The library itself: at full detail from either store, and with everything on. */
#include "base/error.h"
#include "compare/method.h"
#include "compare/skeleton.h"
#include "stage/crowd_player.h"

#include <stdlib.h>

typedef struct library {
    horde_crowd_player player;
    horde_sprites *sprites;
    horde_skinning_cost *skinning; /* for each level; zero in the vertex store */
    uint64_t skinned_vertices;
} library;

static horde_status draw(void *method, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    library *self = method;
    const horde_draw_list *list = horde_crowd_renderer_list(&self->player.renderer, camera);
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        if (batch->level < HORDE_LEVEL_SPRITE_GROUPS) {
            const horde_skinning_cost *cost = &self->skinning[batch->level];
            self->skinned_vertices += (uint64_t)batch->count * (pass->depth_only ? cost->depth_pass : cost->color_pass);
        }
    }
    return horde_gl_draw(self->player.renderer.gl, list, pass, error);
}

static horde_counters count(const void *self) {
    horde_counters counters = horde_crowd_player_count(self);
    counters.skinned_vertices = ((const library *)self)->skinned_vertices;
    return counters;
}

static horde_status create(void *method, const horde_method_input *input, horde_player *player, horde_error *error) {
    library *self = method;
    const horde_asset_info *info = horde_asset_get_info(input->asset);
    HORDE_TRY(horde_method_fits(input, info->animation_bytes, error));
    self->skinning = calloc(info->level_count, sizeof *self->skinning);
    if (!self->skinning) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t level = 0; level < info->level_count && info->store == HORDE_STORE_BONES; level++) {
        HORDE_TRY(horde_skinning_cost_of(input->asset, level, &self->skinning[level], error));
    }
    *player = horde_crowd_player_interface(&self->player);
    player->actor.draw = draw;
    player->count = count;
    horde_crowd_desc desc = {.host = input->host, .sprites = self->sprites};
    return horde_crowd_player_create(&self->player, input->scene, input->asset, &desc, error);
}

static horde_status create_with_sprites(void *method, const horde_method_input *input, horde_player *player,
                                        horde_error *error) {
    library *self = method;
    /* As a game would: a quarter of its memory at most, and meshes alone if they do not fit. */
    const size_t usual_budget = 16 << 20;
    horde_sprites_desc desc = {.budget = input->memory_limit / 4 < usual_budget ? input->memory_limit / 4 + 1 : 0};
    self->sprites = input->shot->full_detail ? NULL : horde_make_sprites(input->asset, &desc, NULL);
    return create(self, input, player, error);
}

static void destroy(void *method) {
    library *self = method;
    horde_crowd_player_destroy(&self->player);
    horde_sprites_destroy(self->sprites);
    free(self->skinning);
}

const horde_method horde_bones_method = {
    .name = "bones",
    .summary = "Horde at full detail, from baked bones",
    .source = HORDE_SOURCE_BONES,
    .is_horde = true,
    .size = sizeof(library),
    .create = create,
    .destroy = destroy,
};

const horde_method horde_baked_method = {
    .name = "baked",
    .summary = "Horde at full detail, from baked vertices",
    .source = HORDE_SOURCE_VERTICES,
    .is_horde = true,
    .size = sizeof(library),
    .create = create,
    .destroy = destroy,
};

const horde_method horde_horde_method = {
    .name = "horde",
    .summary = "Horde with culling, mesh levels and sprites",
    .source = HORDE_SOURCE_USER,
    .is_light = true,
    .is_horde = true,
    .size = sizeof(library),
    .create = create_with_sprites,
    .destroy = destroy,
};
