/* Making an asset's sprites. */
#include "base/error.h"
#include "base/host.h"
#include "sprites/builder.h"

#include <float.h>

enum {
    MAX_TASKS = 32,
    QUICK_TRIANGLES = 20 << 20 /* over all tiles */
};

#define MAX_TRIANGLES (UINT64_C(1) << 32) /* over all tiles */

/* A pass over all frames. Each task has a canvas, since only the calling thread may allocate. */
typedef struct pass {
    const horde_sprite_builder *builder;
    uint32_t *texels; /* NULL to measure */
    uint32_t task_count;
    horde_canvas canvases[MAX_TASKS];
    bool gave_up[MAX_TASKS];
} pass;

static void run_task(void *context, uint32_t task) {
    pass *work = context;
    horde_canvas canvas = work->canvases[task];
    for (uint32_t frame = task; frame < work->builder->frame_count && !work->gave_up[task]; frame += work->task_count) {
        if (work->texels) {
            work->gave_up[task] = !horde_sprites_render(work->builder, &canvas, frame, work->texels);
        } else {
            horde_sprites_measure(work->builder, &canvas, frame);
        }
    }
}

static size_t largest_tile(const horde_sprite_builder *builder) {
    size_t largest = 0;
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        size_t area = (size_t)builder->tiles[i].width * builder->tiles[i].height;
        largest = area > largest ? area : largest;
    }
    return largest;
}

static horde_status run_pass(const horde_sprite_builder *builder, uint32_t *texels, horde_error *error) {
    const horde_host *host = &builder->desc.host;
    pass work = {.builder = builder, .texels = texels, .task_count = host->parallel_for ? MAX_TASKS : 1};
    work.task_count = work.task_count < builder->frame_count ? work.task_count : builder->frame_count;
    size_t pixels = texels ? largest_tile(builder) : 0;
    bool built = true;
    for (uint32_t i = 0; built && i < work.task_count; i++) {
        built = horde_canvas_build(&work.canvases[i], &builder->mesh, &builder->mipmaps, pixels, host);
    }
    if (built) {
        horde_parallel_for(host, work.task_count, run_task, &work);
    }
    for (uint32_t i = 0; i < work.task_count; i++) {
        horde_canvas_free(&work.canvases[i], host);
    }
    if (memchr(work.gave_up, true, sizeof work.gave_up)) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "the mesh's triangles cover each other too many times over to make sprites of");
    }
    return built ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

static horde_status lay_out(horde_sprite_builder *builder, uint32_t level, horde_error *error) {
    uint32_t triangles = builder->asset->info.levels[level].triangle_count;
    if ((uint64_t)triangles * builder->tile_count > MAX_TRIANGLES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "%u sprites of %u triangles are too much to draw; bake mesh levels, or ask for fewer",
                          (unsigned)builder->tile_count, (unsigned)triangles);
    }
    horde_level_mesh_free(&builder->mesh, &builder->desc.host);
    if (!horde_level_mesh_build(&builder->mesh, &builder->asset->info, level, &builder->desc.host)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_TRY_IN_ZONE(sprites_measure, run_pass(builder, NULL, error));
    HORDE_TRY_IN_ZONE(sprites_pack, horde_sprites_pack(builder, error));
    return HORDE_OK;
}

/* A level's error is its worst case, and most points are far closer. So a larger error is accepted where the next
 * finer level would be slow to draw. */
static bool is_fine_enough(const horde_sprite_builder *builder, uint32_t level) {
    const horde_asset_info *info = &builder->asset->info;
    bool slow = (uint64_t)info->levels[level - 1].triangle_count * builder->tile_count > QUICK_TRIANGLES;
    return info->levels[level].error / 100 * info->size <= builder->texel_size * (slow ? 1.25f : 0.3f);
}

/* The coarsest level tells roughly how large a texel will be, and that tells which level is fine enough. */
static horde_status lay_out_with_best_level(horde_sprite_builder *builder, horde_error *error) {
    const horde_asset_info *info = &builder->asset->info;
    uint32_t level = info->level_count - 1;
    HORDE_TRY(lay_out(builder, level, error));
    while (level > 0 && !is_fine_enough(builder, level)) {
        level--;
    }
    return level == info->level_count - 1 ? HORDE_OK : lay_out(builder, level, error);
}

static float typical_error(const horde_sprite_builder *builder) {
    double sum = 0;
    for (uint32_t i = 0; i < builder->frame_count; i++) {
        sum += builder->frames[i].error;
    }
    return (float)fmin(sum / builder->frame_count / builder->asset->info.size * 100, FLT_MAX);
}

static horde_status make(horde_sprite_builder *builder, horde_sprites *sprites, horde_error *error) {
    const horde_host *host = &builder->desc.host;
    HORDE_TRY(horde_sprites_choose(builder, error));
    HORDE_TRY(lay_out_with_best_level(builder, error));
    sprites->tile_count = builder->record_count;
    sprites->texel_count = builder->row_count * HORDE_TABLE_SIDE;
    sprites->tiles = horde_allocate(host, sprites->tile_count, sizeof *sprites->tiles);
    sprites->texels = horde_allocate(host, sprites->texel_count, sizeof *sprites->texels);
    if (!sprites->tiles || !sprites->texels || !horde_mipmaps_build(&builder->mipmaps, &builder->asset->info, host)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_sprites_encode(builder, sprites);
    sprites->info = (horde_sprites_info){
        .bytes = horde_sprites_bytes(builder),
        .texel_size = builder->texel_size,
        .error = typical_error(builder),
        .frame_count = builder->frame_count,
        .view_count = builder->view_count,
    };
    HORDE_ASSERT(!horde_sprites_validate(sprites));
    HORDE_TRY_IN_ZONE(sprites_render, run_pass(builder, sprites->texels, error));
    return HORDE_OK;
}

static void free_builder(horde_sprite_builder *builder) {
    const horde_host *host = &builder->desc.host;
    horde_free(host, builder->views, builder->view_count, sizeof *builder->views);
    horde_free(host, builder->frames, builder->frame_count, sizeof *builder->frames);
    horde_free(host, builder->tiles, builder->tile_count, sizeof *builder->tiles);
    horde_level_mesh_free(&builder->mesh, host);
    horde_mipmaps_free(&builder->mipmaps, host);
}

horde_sprites *horde_sprites_create(const horde_asset *asset, const horde_sprites_desc *desc, horde_error *error) {
    if (!asset) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "there is no asset to make sprites of");
        return NULL;
    }
    horde_sprite_builder builder = {.asset = asset};
    if (desc) {
        builder.desc = *desc;
    }
    horde_sprites *sprites = horde_allocate(&builder.desc.host, 1, sizeof *sprites);
    if (!sprites) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    sprites->host = builder.desc.host;
    sprites->asset = asset;
    horde_status status = make(&builder, sprites, error);
    free_builder(&builder);
    if (status != HORDE_OK) {
        horde_sprites_destroy(sprites);
        return NULL;
    }
    return sprites;
}

void horde_sprites_destroy(horde_sprites *sprites) {
    if (!sprites) {
        return;
    }
    horde_host host = sprites->host;
    horde_free(&host, sprites->tiles, sprites->tile_count, sizeof *sprites->tiles);
    horde_free(&host, sprites->texels, sprites->texel_count, sizeof *sprites->texels);
    horde_free(&host, sprites, 1, sizeof *sprites);
}

const horde_sprites_info *horde_sprites_get_info(const horde_sprites *sprites) {
    return &sprites->info;
}
