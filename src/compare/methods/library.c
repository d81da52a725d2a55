/* The methods that Horde itself draws: full detail from either store, sprites alone, and everything on, by either path.
 */
#include "base/error.h"
#include "compare/method.h"
#include "compare/skeleton.h"
#include "stage/scene_crowd.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_SPRITE_RESOLUTION = 8,
    MAX_SPRITE_RESOLUTION = 256,
    USUAL_SPRITE_BYTES = 16 << 20,
    MAX_DEFAULT_SPRITE_BYTES = 200 << 20, /* with many clips, and pieces */
    MAX_SPRITE_BYTES = 256 << 20          /* more would take minutes to render */
};

typedef struct skinning_tally {
    uint64_t vertices;
    uint64_t compute_passes[2][2];                   /* that are not yet in `vertices`: by [shadow][depth_only] */
    horde_skinning_cost costs[HORDE_COUNTED_LEVELS]; /* zero in the vertex store */
} skinning_tally;

typedef struct library {
    horde_scene_crowd scene_crowd;
    horde_sprites *sprites;
    skinning_tally *skinning;
} library;

/* Adds what the last frame's list skins in some passes. */
static void add_passes(const library *self, const horde_draw_list *list, bool depth_only, uint64_t passes) {
    horde_list_counts counts = horde_crowd_renderer_counts(&self->scene_crowd.renderer, list);
    for (int level = 0; level < HORDE_COUNTED_LEVELS; level++) {
        const horde_skinning_cost *cost = &self->skinning->costs[level];
        self->skinning->vertices += passes * counts.levels[level] * (depth_only ? cost->depth_pass : cost->color_pass);
    }
}

static horde_status draw(void *method, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    library *self = method;
    const horde_draw_list *list = horde_crowd_renderer_list(&self->scene_crowd.renderer, camera);
    if (list->camera.path == HORDE_PATH_COMPUTE) {
        /* Reading its counts would wait for the GPU, so that is left until the figures are asked for. */
        self->skinning->compute_passes[camera->shadow][pass->depth_only]++;
    } else {
        add_passes(self, list, pass->depth_only, 1);
    }
    return horde_crowd_drawable(&self->scene_crowd.renderer).draw(self, camera, pass, error);
}

static horde_counters count(const void *method) {
    const library *self = method;
    const horde_crowd_renderer *renderer = &self->scene_crowd.renderer;
    for (int shadow = 0; shadow < 2; shadow++) {
        for (int depth_only = 0; depth_only < 2; depth_only++) {
            uint64_t *passes = &self->skinning->compute_passes[shadow][depth_only];
            add_passes(self, shadow ? renderer->sun_list : renderer->eye_list, depth_only, *passes);
            *passes = 0;
        }
    }
    horde_counters counters = horde_scene_crowd_count(self);
    counters.skinned_vertices = self->skinning->vertices;
    return counters;
}

static horde_status create_crowd(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                                 horde_error *error) {
    library *self = method;
    const horde_asset_info *info = horde_asset_get_info(input->asset);
    self->skinning = calloc(1, sizeof *self->skinning);
    if (!self->skinning) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    uint32_t skinned_levels = info->store == HORDE_STORE_BONES ? info->level_count : 0;
    for (uint32_t level = 0; level < skinned_levels && level < HORDE_COUNTED_LEVELS; level++) {
        HORDE_TRY(horde_skinning_cost_of(input->asset, level, &self->skinning->costs[level], error));
    }
    *renderer = horde_scene_crowd_renderer(&self->scene_crowd);
    renderer->drawable.draw = draw;
    renderer->count = count;
    horde_crowd_desc desc = {.host = input->host, .sprites = self->sprites};
    return horde_scene_crowd_create(&self->scene_crowd, input->scene, input->asset, &desc, error);
}

static horde_status create(void *self, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    HORDE_TRY(horde_method_fits(input, horde_asset_get_info(input->asset)->animation_bytes, error));
    return create_crowd(self, input, renderer, error);
}

static horde_status create_with_sprites(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                                        horde_error *error) {
    library *self = method;
    /* Sprites get a quarter of the memory at most. If they do not fit, the crowd draws meshes alone. */
    uint64_t room = input->memory_limit / 4;
    uint64_t budget = room < USUAL_SPRITE_BYTES ? room + 1 : USUAL_SPRITE_BYTES;
    horde_sprites_desc desc = {.budget = room < MAX_DEFAULT_SPRITE_BYTES ? budget : 0};
    self->sprites = input->settings->full_detail ? NULL : horde_make_sprites(input->asset, &desc, NULL);
    return create(self, input, renderer, error);
}

/* The size on screen of the nearest character. In perspective, that one has its head at the bottom of the picture. */
static uint32_t sprite_resolution(const horde_method_input *input) {
    const horde_viewpoint *viewpoint = &input->settings->viewpoint;
    float pixels_per_metre =
        horde_viewpoint_camera(viewpoint, input->height, input->height).projection[5] * (float)input->height / 2;
    if (viewpoint->span == 0) {
        float eye[3];
        float direction[3];
        horde_viewpoint_ray(viewpoint, 1, 0.5F, 1, eye, direction);
        float to_head = (input->scene->bounds.max[1] - eye[1]) / direction[1];
        pixels_per_metre /= to_head > 0 ? to_head : horde_viewpoint_distance(viewpoint);
    }
    float pixels = pixels_per_metre * horde_asset_get_info(input->asset)->size * input->scene->scale;
    return (uint32_t)ceilf(fminf(fmaxf(pixels, MIN_SPRITE_RESOLUTION), MAX_SPRITE_RESOLUTION));
}

/* The crowd chooses sprites for everyone when it is told that the picture is one pixel high. */
static horde_status cull_as_sprites(void *method, const horde_camera *eye, const horde_camera *sun,
                                    horde_error *error) {
    library *self = method;
    horde_camera cameras[2] = {*eye, sun ? *sun : *eye};
    for (int i = 0; i < 2; i++) {
        cameras[i].height = 1;
        cameras[i].quality = 0.01F;
        cameras[i].full_detail = false;
    }
    return horde_crowd_drawable(&self->scene_crowd.renderer)
        .prepare(self, &cameras[0], sun ? &cameras[1] : NULL, error);
}

static horde_status create_sprites_only(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                                        horde_error *error) {
    library *self = method;
    uint64_t room = input->memory_limit / 2;
    horde_sprites_desc desc = {.budget = room < MAX_SPRITE_BYTES ? room + !room : MAX_SPRITE_BYTES,
                               .max_resolution = sprite_resolution(input)};
    self->sprites = horde_make_sprites(input->asset, &desc, error);
    HORDE_TRY(self->sprites ? create_crowd(self, input, renderer, error) : error->status);
    renderer->drawable.prepare = cull_as_sprites;
    return HORDE_OK;
}

static void destroy(void *method) {
    library *self = method;
    horde_scene_crowd_destroy(&self->scene_crowd);
    horde_sprites_destroy(self->sprites);
    free(self->skinning);
}

const horde_method horde_bones_method = {
    .name = "bones",
    .summary = "Horde at full detail, from baked bones",
    .source = HORDE_SOURCE_BONES,
    .size = sizeof(library),
    .create = create,
    .destroy = destroy,
};

const horde_method horde_baked_method = {
    .name = "baked",
    .summary = "Horde at full detail, from baked vertices",
    .source = HORDE_SOURCE_VERTICES,
    .size = sizeof(library),
    .create = create,
    .destroy = destroy,
};

const horde_method horde_sprites_method = {
    .name = "sprites",
    .summary = "Pre-rendered frames only, sized for the scene's camera",
    .source = HORDE_SOURCE_USER,
    .reduces_detail = true,
    .size = sizeof(library),
    .create = create_sprites_only,
    .destroy = destroy,
};

const horde_method horde_horde_method = {
    .name = "horde",
    .summary = "Horde with culling, mesh levels and sprites",
    .source = HORDE_SOURCE_USER,
    .reduces_detail = true,
    .path = HORDE_PATH_AUTO,
    .size = sizeof(library),
    .create = create_with_sprites,
    .destroy = destroy,
};

const horde_method horde_horde_raster_method = {
    .name = "horde-raster",
    .summary = "Horde, culled on the CPU and rasterised by the hardware",
    .source = HORDE_SOURCE_USER,
    .reduces_detail = true,
    .path = HORDE_PATH_RASTER,
    .size = sizeof(library),
    .create = create_with_sprites,
    .destroy = destroy,
};

const horde_method horde_horde_compute_method = {
    .name = "horde-compute",
    .summary = "Horde, culled on the GPU, with small triangles rasterised in compute shaders",
    .source = HORDE_SOURCE_USER,
    .reduces_detail = true,
    .path = HORDE_PATH_COMPUTE,
    .size = sizeof(library),
    .create = create_with_sprites,
    .destroy = destroy,
};
