/* Running the stages, all at once or a little at a time. */
#include "sprites/builder.h"

#include <float.h>

#define BEGIN_NANOSECONDS 5e5 /* what a stage's beginning is taken to cost */

static horde_status begin_mipmaps(horde_sprite_builder *builder, horde_error *error) {
    if (!horde_mipmaps_allocate(&builder->mipmaps, &builder->asset->info, &builder->desc.host)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    builder->item_count = builder->mipmaps.step_count;
    builder->item_cost = 20.0 * HORDE_MIPMAP_STEP;
    return HORDE_OK;
}

static horde_status fill_mipmaps(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    horde_mipmaps_fill(&builder->mipmaps, first, end, &builder->desc.host);
    return HORDE_OK;
}

static const horde_sprite_stage mipmap_stage = {begin_mipmaps, fill_mipmaps};

static const struct {
    const horde_sprite_stage *stage;
    float progress; /* at its start */
} stages[HORDE_STAGE_COUNT + 1] = {
    [HORDE_STAGE_SAMPLE] = {&horde_sample_stage, 0},
    [HORDE_STAGE_SHARE] = {&horde_share_stage, 0.02f},
    [HORDE_STAGE_MIPMAPS] = {&mipmap_stage, 0.03f},
    [HORDE_STAGE_MEASURE] = {&horde_measure_stage, 0.05f},
    [HORDE_STAGE_PACK] = {&horde_pack_stage, 0.08f},
    [HORDE_STAGE_PROBE] = {&horde_probe_stage, 0.09f},
    [HORDE_STAGE_CLEAR] = {&horde_clear_stage, 0.1f},
    [HORDE_STAGE_PALETTE] = {&horde_palette_stage, 0.12f},
    [HORDE_STAGE_RENDER] = {&horde_render_stage, 0.13f},
    [HORDE_STAGE_ENCODE] = {&horde_encode_stage, 0.98f},
    [HORDE_STAGE_COUNT] = {NULL, 0.99f},
};

/* Hands the tables to the sprites. */
static void complete(horde_sprite_builder *builder) {
    horde_sprites *sprites = builder->sprites;
    sprites->tiles = sprites->owned.bytes;
    sprites->texels = builder->texels;
    sprites->texel_count =
        sprites->first_layer + (uint32_t)horde_whole_rows(builder->layer_count + (builder->layer_count > 0));
    sprites->info = (horde_sprites_info){
        .texel_size = builder->texel_size,
        .error = (float)fmin(builder->error_sum / builder->moment_count / builder->asset->info.size * 100, FLT_MAX),
        .frame_count = builder->frame_count,
        .view_count = builder->view_count,
    };
    horde_sprites_count_bytes(sprites);
    HORDE_ASSERT(!horde_sprites_validate(sprites));
    builder->progress = 1;
}

static horde_status begin_next_stage(horde_sprite_builder *builder, horde_error *error) {
    builder->stage = builder->next_stage;
    builder->item = builder->item_count = 0;
    builder->batch_limit = UINT32_MAX;
    if (builder->stage == HORDE_STAGE_COUNT) {
        complete(builder);
        return HORDE_OK;
    }
    builder->next_stage = (horde_sprite_stage_kind)(builder->stage + 1);
    return stages[builder->stage].stage->begin(builder, error);
}

static horde_status work(horde_sprite_builder *builder, double nanoseconds, horde_error *error) {
    for (bool first = true; builder->stage != HORDE_STAGE_COUNT && (first || nanoseconds > 0); first = false) {
        if (builder->item == builder->item_count) {
            HORDE_TRY(begin_next_stage(builder, error));
            nanoseconds -= BEGIN_NANOSECONDS;
            continue;
        }
        double most = fmin(builder->item_count - builder->item, builder->batch_limit);
        uint32_t count = (uint32_t)fmax(fmin(ceil(nanoseconds / builder->item_cost), most), 1);
        HORDE_TRY(stages[builder->stage].stage->run(builder, builder->item, builder->item + count, error));
        builder->item += count;
        nanoseconds -= count * builder->item_cost;
        float from = stages[builder->stage].progress, to = stages[builder->stage + 1].progress;
        builder->progress =
            fmaxf(builder->progress, from + (to - from) * (float)builder->item / (float)builder->item_count);
    }
    return HORDE_OK;
}

horde_status horde_sprite_builder_step(horde_sprite_builder *builder, double milliseconds, float *progress,
                                       horde_error *error) {
    HORDE_REQUIRE(builder, "the sprite builder", error);
    if (!(milliseconds >= 0)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a step takes 0 or more milliseconds, not %g", milliseconds);
    }
    if (builder->failure.status != HORDE_OK || work(builder, milliseconds * 1e6, &builder->failure) != HORDE_OK) {
        return HORDE_FAIL(error, builder->failure.status, "%s", builder->failure.message);
    }
    if (progress) {
        *progress = builder->progress;
    }
    return HORDE_OK;
}

horde_sprites *horde_sprite_builder_finish(horde_sprite_builder *builder, horde_error *error) {
    if (horde_sprite_builder_step(builder, INFINITY, NULL, error) != HORDE_OK) {
        return NULL;
    }
    horde_sprites *sprites = builder->sprites;
    builder->sprites = NULL;
    if (!sprites) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "the builder has handed its sprites over already");
    }
    return sprites;
}

static horde_status start(horde_sprite_builder *builder, horde_error *error) {
    HORDE_TRY(horde_sprites_choose(builder, error));
    builder->sprites = horde_allocate(&builder->desc.host, 1, sizeof *builder->sprites);
    if (!builder->sprites) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    *builder->sprites = (horde_sprites){.host = builder->desc.host, .asset = builder->asset};
    return HORDE_OK;
}

horde_sprite_builder *horde_sprite_builder_create(const horde_asset *asset, const horde_sprites_desc *desc,
                                                  horde_error *error) {
    if (!asset) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "there is no asset to make sprites of");
        return NULL;
    }
    horde_sprites_desc options = desc ? *desc : (horde_sprites_desc){0};
    horde_sprite_builder *builder = horde_allocate(&options.host, 1, sizeof *builder);
    if (!builder) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    builder->asset = asset;
    builder->desc = options;
    if (start(builder, error) != HORDE_OK) {
        horde_sprite_builder_destroy(builder);
        return NULL;
    }
    return builder;
}

void horde_sprite_builder_destroy(horde_sprite_builder *builder) {
    if (!builder) {
        return;
    }
    horde_host host = builder->desc.host;
    horde_sprites_destroy(builder->sprites);
    horde_sprites_free_workers(builder);
    horde_sprites_free_batch_layers(builder);
    horde_free(&host, builder->moments, builder->moment_count, sizeof *builder->moments);
    horde_free(&host, builder->frames, builder->moment_count, sizeof *builder->frames);
    horde_free(&host, builder->samples, horde_sample_bytes(builder), 1);
    horde_free(&host, builder->views, builder->view_count, sizeof *builder->views);
    horde_free(&host, builder->tiles, builder->tile_count, sizeof *builder->tiles);
    horde_free(&host, builder->tile_order, builder->tile_count, sizeof *builder->tile_order);
    horde_free(&host, builder->palette.first_cells, (size_t)builder->mesh.triangle_count + 1, sizeof(uint32_t));
    horde_level_mesh_free(&builder->mesh, &host);
    horde_mipmaps_free(&builder->mipmaps, &host);
    horde_free(&host, builder, 1, sizeof *builder);
}

horde_sprites *horde_sprites_create(const horde_asset *asset, const horde_sprites_desc *desc, horde_error *error) {
    horde_sprite_builder *builder = horde_sprite_builder_create(asset, desc, error);
    horde_sprites *sprites = builder ? horde_sprite_builder_finish(builder, error) : NULL;
    horde_sprite_builder_destroy(builder);
    return sprites;
}
