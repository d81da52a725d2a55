/* From a draw list to a pass: flat draws, and the uniforms that they share. */
#include "render/renderer.h"

#include "base/camera.h"
#include "visibility/frustum.h"

static horde_draw *add_draw(horde_renderer *renderer, const horde_batch *batch, const horde_draw *material,
                            uint32_t shader, const horde_pass_desc *desc) {
    HORDE_ASSERT(renderer->pass.draw_count < renderer->draws.capacity);
    horde_draw *draw = &renderer->draws.items[renderer->pass.draw_count++];
    *draw = *material;
    draw->level = batch->level;
    draw->mirrored = batch->mirrored;
    draw->instance_count = batch->count;
    draw->first_instance = batch->first;
    draw->clockwise = (batch->mirrored != 0) != desc->flip_winding;
    draw->shader = (desc->depth_only ? horde_depth_shader(shader) : shader) | renderer->info.crowd_shader;
    while (renderer->info.shaders[draw->program] != draw->shader) {
        draw->program++;
    }
    return draw;
}

static void add_batch(horde_renderer *renderer, const horde_batch *batch, const horde_pass_desc *desc) {
    const horde_asset_info *info = &renderer->info.asset->info;
    if (batch->level >= HORDE_LEVEL_SPRITE_GROUPS) {
        bool grouped = batch->level == HORDE_LEVEL_SPRITE_GROUPS;
        horde_draw *draw = add_draw(renderer, batch, &(horde_draw){.material = HORDE_NONE}, HORDE_SHADER_SPRITE, desc);
        draw->first_index = info->index_count + (grouped ? 0 : 6 * HORDE_GROUP_SIZE);
        draw->index_count = grouped ? 6 * HORDE_GROUP_SIZE : 6;
        renderer->pass.sprites += batch->drawn;
        renderer->pass.triangles += 2 * (uint64_t)batch->drawn;
        return;
    }
    const horde_level *level = &info->levels[batch->level];
    for (uint32_t index = level->first_part; index < level->first_part + level->part_count; index++) {
        const horde_part *part = &info->parts[index];
        horde_draw *draw = add_draw(renderer, batch, &renderer->model.materials.items[part->material],
                                    renderer->model.part_shaders.items[index], desc);
        draw->first_index = draw->shader & HORDE_SHADER_POSITIONS ? part->first_depth_index : part->first_index;
        draw->index_count = part->index_count;
        renderer->pass.triangles += (uint64_t)part->index_count / 3 * batch->count;
    }
}

static void write_constants(horde_renderer *renderer, const horde_draw_list *list, const horde_frustum *frustum) {
    const horde_region *regions = renderer->regions;
    horde_constants *constants = &renderer->uniforms.constants;
    *constants = (horde_constants){
        .fades = regions[HORDE_TABLE_FADES].first,
        .clocks = regions[HORDE_TABLE_CLOCKS].first,
        .groups = regions[HORDE_TABLE_GROUPS].first,
        .parents = regions[HORDE_TABLE_PARENTS].first,
        .layer_shift = renderer->buffers[HORDE_BUFFER_CROWD].layer_shift,
        .skin = renderer->skin_first,
        .sprite_tiles = renderer->tiles_first,
        .masks = renderer->masks_first,
        .sprite_level = HORDE_NONE,
        .layers = frustum->layers,
    };
    memcpy(&constants->list, list->constants, sizeof constants->list);
    for (uint32_t stream = 0; stream < HORDE_STREAM_COUNT; stream++) {
        bool sent = renderer->cursors[HORDE_FIRST_STREAM + stream].seen > 0;
        constants->streams[stream] = sent ? regions[HORDE_FIRST_STREAM + stream].first : 0;
    }
    horde_multiply(list->camera.projection, list->camera.view, constants->view_projection);
    /* At full detail the planes stay zero, which culls nothing, and there are no thresholds. */
    if (!list->camera.full_detail) {
        memcpy(constants->planes, frustum->planes, sizeof constants->planes);
        memcpy(constants->depth, frustum->depth, sizeof constants->depth);
        memcpy(constants->thresholds, frustum->thresholds, sizeof constants->thresholds);
        constants->slope = frustum->slope;
        constants->jitter = frustum->jitter;
        constants->threshold_count = frustum->threshold_count;
        constants->sprite_level = frustum->sprite_level;
    }
}

static horde_status prepare(horde_renderer *renderer, const horde_draw_list *list, const horde_pass_desc *desc,
                            horde_error *error) {
    HORDE_REQUIRE(renderer, "the renderer", error);
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_pass_desc", error));
    HORDE_TRY(HORDE_CHECK_RESERVED(&desc->light, "horde_light", error));
    HORDE_TRY(horde_renderer_check_list(renderer, list, error));
    uint32_t buffer = HORDE_BUFFER_LISTS;
    while (buffer < HORDE_BUFFER_COUNT && renderer->buffers[buffer].view != list->view) {
        buffer++;
    }
    if (buffer == HORDE_BUFFER_COUNT || renderer->buffers[buffer].version != list->version ||
        renderer->info.asset_version != list->asset_version || horde_renderer_is_uploading(renderer)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the list is not on the GPU: call horde_renderer_upload, and take all of its uploads");
    }
    horde_frustum frustum;
    HORDE_TRY(horde_frustum_make(&frustum, &list->camera, renderer->info.asset, renderer->info.sprites, error));
    write_constants(renderer, list, &frustum);
    horde_lighting_rows(desc, &list->camera, renderer->uniforms.lighting);
    renderer->pass_version = list->version;
    renderer->pass = (horde_pass){
        .draws = renderer->draws.items,
        .list_buffer = buffer,
        .uniforms = &renderer->uniforms,
        .uniform_bytes = sizeof renderer->uniforms,
        .constant_rows = sizeof(horde_constants) / sizeof(horde_texel),
    };
    for (uint32_t batch = 0; batch < list->batch_count; batch++) {
        add_batch(renderer, &list->batches[batch], desc);
    }
    return HORDE_OK;
}

const horde_pass *horde_renderer_pass(horde_renderer *renderer, const horde_draw_list *list,
                                      const horde_pass_desc *desc, horde_error *error) {
    static const horde_pass_desc defaults = {0};
    return prepare(renderer, list, desc ? desc : &defaults, error) == HORDE_OK ? &renderer->pass : NULL;
}
