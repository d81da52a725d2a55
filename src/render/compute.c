/* What a pass on the compute path needs beside its draws: the kernels' constants and starting state. */
#include "render/renderer.h"

#include "base/camera.h"
#include "tables/looks.h"
#include "visibility/frustum.h"

enum {
    STATE_WORDS = sizeof(horde_compute_state) / sizeof(uint32_t),
    DRAW_WORDS = 6,
    CULL_GROUP = 512,
    GROUPS_IN_ROW = 32768,
    FIRST_COUNT = 2,        /* of the bins, in horde_compute_state.working */
    MAX_VERTICES = 1 << 25, /* a cluster keeps a piece in the other bits */
    MAX_SIDE = 32768        /* floats hold 256ths of a pixel this far */
};

/* Gauss-Jordan elimination with partial pivoting. `rows` is a matrix beside the identity, which becomes its inverse. */
static bool invert(double rows[4][8]) {
    for (int column = 0; column < 4; column++) {
        int pivot = column;
        for (int row = column + 1; row < 4; row++) {
            pivot = fabs(rows[row][column]) > fabs(rows[pivot][column]) ? row : pivot;
        }
        double divisor = rows[pivot][column];
        if (divisor == 0) {
            return false;
        }
        for (int i = 0; i < 8; i++) {
            double value = rows[pivot][i];
            rows[pivot][i] = rows[column][i];
            rows[column][i] = value / divisor;
        }
        for (int row = 0; row < 4; row++) {
            double factor = row == column ? 0 : rows[row][column];
            for (int i = 0; i < 8; i++) {
                rows[row][i] -= factor * rows[column][i];
            }
        }
    }
    return true;
}

/* Raster space keeps clip space's x, y and w. Its z is 1 for a perspective camera, so that nearness is 1 / w, and
 * otherwise the distance behind the eye. False unless the depth test keeps what has more nearness. */
static bool set_spaces(horde_compute_constants *constants, const horde_camera *camera, const horde_frustum *frustum,
                       const horde_compute_desc *desc) {
    horde_rows clip = horde_clip_rows(camera);
    double rows[4][8] = {{0}};
    for (int i = 0; i < 4; i++) {
        float z = horde_is_perspective(&clip) ? (float)(i == 3) : -frustum->forward[i];
        const float column[4] = {clip.x[i], clip.y[i], z, clip.w[i]};
        memcpy(&constants->to_raster[4 * (size_t)i], column, sizeof column);
        for (int row = 0; row < 4; row++) {
            rows[row][i] = column[row];
        }
        rows[i][4 + i] = 1;
    }
    if (!invert(rows)) {
        return false;
    }
    for (int column = 0; column < 4; column++) {
        double z = 0;
        for (int row = 0; row < 4; row++) {
            constants->from_raster[4 * column + row] = (float)rows[row][4 + column];
            z += clip.z[row] * rows[row][4 + column];
        }
        constants->to_depth[column] = (float)(desc->depth_from_zero ? z : (z + (column == 3)) / 2);
    }
    bool reversed = constants->to_depth[2] > 0;
    horde_make_plane(constants->near_plane, clip.z, reversed ? -1.0F : 1.0F, clip.w,
                     reversed || !desc->depth_from_zero ? 1.0F : 0.0F);
    memcpy(constants->w_plane, clip.w, sizeof clip.w);
    constants->slope_offset = desc->greater_wins ? desc->slope_offset : -desc->slope_offset;
    float gain = constants->to_depth[2] * constants->depth_range[1];
    return desc->greater_wins ? gain > 0 : gain < 0;
}

static uint32_t look_bins(const horde_asset_info *info) {
    return 4 * (info->level_count < HORDE_MAX_MESH_LEVELS ? info->level_count : HORDE_MAX_MESH_LEVELS);
}

/* After the draws come a count for each key of each bin, and then as many places in the list. */
static uint64_t state_words(const horde_asset_info *info, uint64_t draws) {
    return STATE_WORDS + DRAW_WORDS * draws + 2 * (uint64_t)look_bins(info) * horde_look_keys(info);
}

static void write_state(horde_renderer *renderer, const horde_compute_desc *desc) {
    const horde_pass *pass = &renderer->pass;
    uint32_t *words = renderer->compute_state.items;
    horde_compute_state state = {.draw_count = pass->draw_count, .keeps_levels = desc->keeps_levels};
    memset(words, 0, (size_t)state_words(&renderer->info.asset->info, pass->draw_count) * sizeof *words);
    memcpy(words, &state, sizeof state);
    for (uint32_t index = 0; index < pass->draw_count; index++) {
        const horde_draw *draw = &pass->draws[index];
        horde_draw_source source = renderer->draw_sources.items[index];
        const uint32_t arguments[DRAW_WORDS] = {
            draw->index_count, 0, draw->first_index, 0, 0, source.bin | source.key_count << 8 | source.first_key << 16};
        memcpy(&words[STATE_WORDS + DRAW_WORDS * (size_t)index], arguments, sizeof arguments);
    }
}

void horde_renderer_count_batches(const horde_renderer *renderer, const horde_compute_state *state,
                                  horde_batch *batches, uint32_t batch_count) {
    const horde_asset_info *info = &renderer->info.asset->info;
    const uint32_t *looks = (const uint32_t *)(state + 1) + DRAW_WORDS * (size_t)state->draw_count;
    size_t keys = horde_look_keys(info);
    for (horde_batch *batch = batches; batch < batches + batch_count; batch++) {
        bool mesh = batch->level < HORDE_LEVEL_SPRITE_GROUPS;
        uint32_t bin = mesh ? 4 * batch->level + 2 * batch->mirrored : HORDE_SPRITE_BIN;
        const uint32_t *counts = &state->working[FIRST_COUNT + bin];
        batch->drawn = counts[0] + counts[1] + (mesh ? 0 : counts[2]); /* small and large sprites are apart */
        batch->triangles = (uint64_t)batch->drawn * (mesh ? info->levels[batch->level].triangle_count : 2);
        if (mesh && keys) {
            batch->triangles = horde_count_triangles(info, batch->level, &looks[bin * keys]) +
                               horde_count_triangles(info, batch->level, &looks[(bin + 1) * keys]);
        }
    }
}

static horde_status check_request(const horde_renderer *renderer, const horde_draw_list *list,
                                  const horde_compute_desc *desc, horde_error *error) {
    HORDE_REQUIRE(renderer, "the renderer", error);
    HORDE_REQUIRE(desc, "the horde_compute_desc", error);
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_compute_desc", error));
    HORDE_TRY(horde_renderer_check_list(renderer, list, error));
    if (horde_list_room(&renderer->crowd->tables) > INT32_MAX) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the compute path lists at most 2^31 instances and pieces");
    }
    if (list->camera.path != HORDE_PATH_COMPUTE || renderer->info.asset_version != list->asset_version ||
        renderer->buffers[renderer->pass.list_buffer].view != list->view || renderer->pass_version != list->version) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "this needs a list of HORDE_PATH_COMPUTE, and horde_renderer_pass of it to come first");
    }
    const float numbers[] = {desc->pixels_per_triangle, desc->slope_offset, desc->depth_offset, desc->depth_range[0],
                             desc->depth_range[1]};
    if (!horde_all_finite(numbers, sizeof numbers / sizeof *numbers)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "pixels_per_triangle, an offset or the depth range is not finite");
    }
    if (desc->width > MAX_SIDE || desc->height > MAX_SIDE) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "the compute path takes a viewport of up to %d pixels a side, not %ux%u", MAX_SIDE,
                          (unsigned)desc->width, (unsigned)desc->height);
    }
    if (renderer->info.asset->info.animated_vertex_count > MAX_VERTICES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the compute path takes up to %d animated vertices", MAX_VERTICES);
    }
    return HORDE_OK;
}

static horde_status prepare(horde_renderer *renderer, const horde_draw_list *list, const horde_compute_desc *desc,
                            horde_error *error) {
    HORDE_TRY(check_request(renderer, list, desc, error));
    const horde_asset_info *info = &renderer->info.asset->info;
    horde_model *model = &renderer->model;
    if ((!model->clusters.count && !horde_model_build_clusters(model, &renderer->memory, info)) ||
        !HORDE_RESERVE(&renderer->memory, renderer->compute_state, state_words(info, renderer->draws.capacity))) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_frustum frustum;
    HORDE_TRY(horde_frustum_make(&frustum, &list->camera, renderer->info.asset, NULL, error));
    horde_compute_constants *constants = &renderer->compute_constants;
    bool has_range = desc->depth_range[0] != 0 || desc->depth_range[1] != 0;
    *constants = (horde_compute_constants){
        .width = desc->width,
        .height = desc->height,
        .instance_count = renderer->cursors[HORDE_TABLE_INSTANCES].seen,
        .flip_winding = desc->flip_winding,
        .depth_offset = desc->depth_offset,
        .occluder_origin = {desc->occluder_origin[0], desc->occluder_origin[1]},
        .occluders_flipped = desc->occluders_flipped,
        .depth_range = {desc->depth_range[0], has_range ? desc->depth_range[1] - desc->depth_range[0] : 1},
        .depth_clamp = desc->depth_clamp,
        .float_depth = desc->float_depth,
        .look_keys = horde_look_keys(info),
        .variant_count = info->variant_count,
        .look_bins = look_bins(info),
        .shadow = list->camera.shadow,
    };
    /* From the viewport itself, and its wider direction: the camera's `height` is only what the levels should suit. */
    horde_rows clip = horde_clip_rows(&list->camera);
    constants->pixels_per_unit =
        horde_max(horde_length(clip.x) * (float)desc->width, horde_length(clip.y) * (float)desc->height) / 2;
    bool usable = set_spaces(constants, &list->camera, &frustum, desc) && desc->width && desc->height;
    constants->pixels_per_triangle = usable ? desc->pixels_per_triangle : 0;
    /* However thin the viewport, a level has at most half of the last one's room, so all fit in twice the first's. */
    uint32_t squares[2] = {1, 1}, pyramid_levels = 1;
    for (; 4 * squares[0] < desc->width || 4 * squares[1] < desc->height; pyramid_levels++) {
        squares[0] *= 4 * squares[0] < desc->width ? 2 : 1;
        squares[1] *= 4 * squares[1] < desc->height ? 2 : 1;
    }
    /* Clamping, or an offset towards the eye, can bring a surface out from behind an occluder. */
    float nearer = desc->greater_wins ? 1.0F : -1.0F;
    bool occluders = desc->occluders && usable && !desc->depth_clamp && desc->slope_offset * nearer <= 0 &&
                     desc->depth_offset * nearer <= 0;
    constants->pyramid_base = occluders ? squares[0] * squares[1] : 0;
    for (uint32_t level = 0; level < info->level_count && level < HORDE_MAX_MESH_LEVELS; level++) {
        constants->level_triangles[level] = info->levels[level].triangle_count;
    }
    write_state(renderer, desc);
    uint32_t groups = (constants->instance_count + CULL_GROUP - 1) / CULL_GROUP;
    renderer->compute_pass = (horde_compute_pass){
        .clusters = model->clusters.items,
        .cluster_bytes = model->clusters.count * (uint32_t)sizeof(uint32_t),
        .texture_sets = model->texture_sets.items,
        .texture_set_count = model->texture_sets.count / HORDE_DRAW_TEXTURES,
        .state = (const horde_compute_state *)renderer->compute_state.items,
        .state_bytes = (uint32_t)(state_words(info, renderer->pass.draw_count) * sizeof(uint32_t)),
        .constants = (const uint32_t *)constants,
        .constant_rows = sizeof *constants / sizeof(horde_texel),
        .cull_groups = {groups < GROUPS_IN_ROW ? groups : GROUPS_IN_ROW, (groups + GROUPS_IN_ROW - 1) / GROUPS_IN_ROW},
        .list_entries = (uint32_t)(2 * model->max_draws + horde_list_room(&renderer->crowd->tables)),
        .rasterises = constants->pixels_per_triangle > 0,
        .pyramid_levels = occluders ? pyramid_levels : 0,
        .pyramid_bytes = 2 * constants->pyramid_base * (uint32_t)sizeof(float),
    };
    return HORDE_OK;
}

const horde_compute_pass *horde_renderer_compute_pass(horde_renderer *renderer, const horde_draw_list *list,
                                                      const horde_compute_desc *desc, horde_error *error) {
    return prepare(renderer, list, desc, error) == HORDE_OK ? &renderer->compute_pass : NULL;
}
