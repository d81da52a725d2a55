/* From a draw list to a pass: flat draws, and the uniforms that they share. */
#include "render/renderer.h"

#include "base/camera.h"
#include "tables/looks.h"
#include "visibility/frustum.h"

static horde_draw *add_draw(horde_renderer *renderer, const horde_batch *batch, const horde_draw *material,
                            uint32_t shader, horde_draw_source source, const horde_pass_desc *desc) {
    HORDE_ASSERT(renderer->pass.draw_count < renderer->draws.capacity);
    renderer->draw_sources.items[renderer->pass.draw_count] = source;
    horde_draw *draw = &renderer->draws.items[renderer->pass.draw_count++];
    *draw = *material;
    draw->level = batch->level;
    draw->mirrored = batch->mirrored;
    draw->instance_count = batch->count;
    draw->first_instance = batch->first;
    draw->clockwise = (batch->mirrored != 0) != desc->flip_winding;
    draw->shader = shader | renderer->info.crowd_shader;
    while (renderer->info.shaders[draw->program] != draw->shader) {
        draw->program++;
    }
    return draw;
}

static void add_sprites(horde_renderer *renderer, const horde_batch *batch, const horde_pass_desc *desc) {
    bool grouped = batch->level == HORDE_LEVEL_SPRITE_GROUPS;
    uint32_t shader = HORDE_SHADER_SPRITE | (desc->depth_only ? HORDE_SHADER_DEPTH : 0);
    horde_draw *draw = add_draw(renderer, batch, &(horde_draw){.material = HORDE_NONE}, shader,
                                (horde_draw_source){.bin = HORDE_SPRITE_BIN}, desc);
    draw->first_index = renderer->info.asset->info.index_count + (grouped ? 0 : 6 * HORDE_GROUP_SIZE);
    draw->index_count = grouped ? 6 * HORDE_GROUP_SIZE : 6;
    renderer->pass.sprites += batch->drawn;
}

/* Draws a part for those who wear it in one variant or, if that makes no difference, for all of them as variant 0. */
static void add_part(horde_renderer *renderer, const horde_draw_list *list, uint32_t batch_index, uint32_t part,
                     uint32_t variant, const horde_pass_desc *desc) {
    const horde_asset_info *info = &renderer->info.asset->info;
    const horde_batch *batch = &list->batches[batch_index];
    const horde_part *triangles = &info->parts[part];
    uint32_t material = horde_variant_material(info, variant, triangles->material);
    uint32_t shader = horde_part_shader(&renderer->model, part, material, desc->depth_only);
    bool varies = !(shader & HORDE_SHADER_POSITIONS) && horde_material_varies(info, triangles->material);
    horde_draw_source source = {4 * batch->level + 2 * batch->mirrored, horde_first_look_key(info, part) + variant,
                                varies ? 1 : info->variant_count};
    const uint32_t *starts =
        list->look_starts ? &list->look_starts[(size_t)batch_index * (horde_look_keys(info) + 1) + source.first_key]
                          : NULL;
    if ((variant && !varies) || (starts && starts[0] == starts[source.key_count])) {
        return;
    }
    /* Compute rasterises no masked part, so the hardware also draws that for the next bin, which is compute's. */
    uint32_t last_bin = source.bin + (list->camera.path == HORDE_PATH_COMPUTE && (shader & HORDE_SHADER_MASKED));
    uint32_t cloth = list->camera.shadow ? renderer->model.cloth_indices.items[part] : 0;
    for (; source.bin <= last_bin; source.bin++) {
        horde_draw *draw = add_draw(renderer, batch, &renderer->model.materials.items[material], shader, source, desc);
        draw->first_index = shader & HORDE_SHADER_POSITIONS ? triangles->first_depth_index : triangles->first_index;
        draw->index_count = triangles->index_count;
        draw->first_instance = starts ? starts[0] : batch->first;
        draw->instance_count = starts ? starts[source.key_count] - starts[0] : batch->count;
        /* Cloth casts a shadow from both sides. Only the depth indices have it apart from the rest. */
        if (cloth && cloth < draw->index_count && (shader & HORDE_SHADER_POSITIONS)) {
            draw->index_count -= cloth;
            horde_draw rest = *draw;
            draw = add_draw(renderer, batch, &rest, shader, source, desc);
            *draw = rest;
            draw->first_index += rest.index_count;
            draw->index_count = cloth;
        }
        draw->cull_back &= !cloth;
    }
}

static void add_batch(horde_renderer *renderer, const horde_draw_list *list, uint32_t index,
                      const horde_pass_desc *desc) {
    const horde_asset_info *info = &renderer->info.asset->info;
    const horde_batch *batch = &list->batches[index];
    renderer->pass.triangles += batch->triangles;
    if (batch->level >= HORDE_LEVEL_SPRITE_GROUPS) {
        add_sprites(renderer, batch, desc);
        return;
    }
    const horde_level *level = &info->levels[batch->level];
    for (uint32_t variant = 0; variant < info->variant_count; variant++) {
        for (uint32_t part = level->first_part; part < level->first_part + level->part_count; part++) {
            add_part(renderer, list, index, part, variant, desc);
        }
    }
}

/* It takes positions as the shaders have them, which are relative to the present camera's origin. */
static void write_past_camera(float matrix[16], const horde_camera *camera, const horde_camera *past) {
    float view[16];
    memcpy(view, past->view, sizeof view);
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 4; row++) {
            view[12 + row] += view[4 * axis + row] * (camera->origin[axis] - past->origin[axis]);
        }
    }
    horde_multiply(past->projection, view, matrix);
}

static uint32_t past_stream(const horde_renderer *renderer, horde_stream_kind kind) {
    uint32_t table = HORDE_FIRST_STREAM + (uint32_t)kind;
    return renderer->history.past.rows[table] ? renderer->regions[table].first : 0;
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
        .discard_layers = horde_seen_layers(renderer->desc.discard_layers),
        .present = horde_half_start(renderer, false),
        .past = horde_half_start(renderer, true),
        .past_now = renderer->history.past.now,
        .past_age = renderer->history.past.age,
        .past_count = renderer->history.past.rows[HORDE_TABLE_INSTANCES],
        .past_anchors = past_stream(renderer, HORDE_STREAM_ANCHORS),
        .past_masks = past_stream(renderer, HORDE_STREAM_MASK),
        .past_layout = (renderer->history.past.rows[HORDE_TABLE_PLACES] > 0 ? 1U : 0) +
                       (renderer->history.past.rows[HORDE_TABLE_VELOCITIES] > 0),
    };
    memcpy(&constants->list, list->constants, sizeof constants->list);
    constants->list.places = constants->list.places ? regions[HORDE_TABLE_PLACES].first : 0;
    constants->list.velocities = constants->list.velocities ? regions[HORDE_TABLE_VELOCITIES].first : 0;
    constants->list.timestamps = constants->list.timestamps ? regions[HORDE_TABLE_TIMESTAMPS].first : 0;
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
    write_past_camera(renderer->uniforms.constants.past_view_projection, &list->camera,
                      desc->previous_camera ? desc->previous_camera : &list->camera);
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
        add_batch(renderer, list, batch, desc);
    }
    return HORDE_OK;
}

const horde_pass *horde_renderer_pass(horde_renderer *renderer, const horde_draw_list *list,
                                      const horde_pass_desc *desc, horde_error *error) {
    static const horde_pass_desc defaults = {0};
    return prepare(renderer, list, desc ? desc : &defaults, error) == HORDE_OK ? &renderer->pass : NULL;
}
