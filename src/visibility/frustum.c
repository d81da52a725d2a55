#include "visibility/frustum.h"

#include "base/camera.h"
#include "base/error.h"
#include "sprites/sprites.h"
#include "tables/looks.h"

/* The errors, in pixels, that quality 1 allows. A level's error is that of its worst point, so most of it is closer. */
#define MESH_PIXELS 2.5F
#define SPRITE_PIXELS 2.5F
#define SHADOW_TOLERANCE 1.7F
/* How far from a surface a shader may read the shadow map, with its bias and filter. */
#define SHADOW_FILTER_TEXELS 8.0F

/* An instance goes coarser only this much past a threshold, so that it does not flicker. horde_cull.glsl has it too. */
#define HYSTERESIS 1.1F
/* Each instance's thresholds are moved by up to this fraction, which hides the rings where levels change, and
 * spreads a zoom's changes over many frames. A sun's shadow map has neither. */
#define JITTER 0.2F

static void set_planes(horde_frustum *frustum, const horde_rows *clip) {
    const float *rows[3] = {clip->x, clip->y, clip->z};
    /* -w <= z <= w also holds what the conventions with 0 <= z <= w see. */
    for (; frustum->plane_count < 6; frustum->plane_count++) {
        uint32_t plane = frustum->plane_count;
        horde_make_plane(frustum->planes[plane], clip->w, 1, rows[plane / 2], plane % 2 ? -1.0F : 1.0F);
    }
    memcpy(frustum->depth, clip->w, sizeof frustum->depth);
    frustum->slope = horde_length(frustum->depth);
}

/* How much of clip space's Y a unit across the view covers. The part along the view only shifts the picture. */
static float zoom_of(const horde_rows *clip) {
    float across[3], slope = horde_length(clip->w);
    horde_cross(clip->y, clip->w, across);
    return slope > 0 ? horde_length(across) / slope : horde_length(clip->y);
}

static void set_perspective_eye(horde_frustum *frustum, const horde_rows *clip, const horde_camera *camera) {
    horde_camera_eye(camera, frustum->eye);
    frustum->eye[3] = 1;
    for (int i = 0; i < 4; i++) {
        frustum->forward[i] = clip->w[i] / horde_length(clip->w);
    }
}

/* Depth may run either way, so the view's +Z says which end of the line of sight the eye is at. */
static void set_orthographic_eye(horde_frustum *frustum, const horde_rows *clip, const float view[16]) {
    const float back[4] = {view[2], view[6], view[10], view[14]};
    float line[3];
    horde_cross(clip->x, clip->y, line);
    for (int axis = 0; axis < 3; axis++) {
        frustum->eye[axis] = horde_quotient_or_zero(line[axis], copysignf(horde_length(line), horde_dot(line, back)));
    }
    for (int i = 0; i < 4; i++) {
        frustum->forward[i] = horde_quotient_or_zero(-back[i], horde_length(back));
    }
}

/* Adds the viewer's four sides. Where shadows fall inwards across one, it is tilted about its line on the floor until
 * it lies along the light. `margin` is how far from a surface its shadow may be looked up. */
static void add_viewer_planes(horde_frustum *frustum, const horde_camera *light, float margin) {
    horde_rows clip = horde_clip_rows(light->viewer);
    const float *to_light = frustum->eye;
    if (to_light[1] < 1e-3F) {
        return; /* these shadows never reach the floor */
    }
    float shift[3];
    for (int axis = 0; axis < 3; axis++) {
        shift[axis] = light->origin[axis] - light->viewer->origin[axis];
    }
    for (int side = 0; side < 4; side++) {
        float plane[4];
        horde_make_plane(plane, clip.w, 1, side < 2 ? clip.x : clip.y, side % 2 ? -1.0F : 1.0F);
        plane[3] += horde_dot(plane, shift) + margin;
        float inwards = -horde_dot(plane, to_light);
        float tilt = inwards > 0 ? inwards / to_light[1] : 0;
        plane[1] += tilt;
        plane[3] -= tilt * (light->floor - light->origin[1] - margin);
        horde_make_plane(frustum->planes[frustum->plane_count++], plane, 1, plane, 0);
    }
}

/* `pixels` is how many a unit covers at w = 1. */
static void set_thresholds(horde_frustum *frustum, const horde_asset_info *info, const horde_sprites *sprites,
                           const horde_camera *camera, float pixels) {
    float strictness = (camera->quality > 0 ? camera->quality : 1) / (camera->shadow ? SHADOW_TOLERANCE : 1);
    float percent = info->size / 100 * pixels * strictness;
    float sprite_from = INFINITY;
    if (sprites) {
        sprite_from = horde_max(sprites->info.texel_size * pixels, sprites->info.error * percent / SPRITE_PIXELS);
    }
    for (uint32_t level = 1; level < info->level_count && level < HORDE_MAX_MESH_LEVELS; level++) {
        frustum->thresholds[frustum->threshold_count++] =
            horde_min(info->levels[level].error * percent / MESH_PIXELS, sprite_from);
    }
    frustum->sprite_level = HORDE_NONE;
    if (sprites) {
        frustum->thresholds[frustum->threshold_count++] = sprite_from;
        frustum->sprite_level = frustum->threshold_count;
    }
}

horde_status horde_check_camera(const horde_camera *camera, const char *name, horde_error *error) {
    HORDE_REQUIRE(camera, "the camera", error);
    HORDE_TRY(HORDE_CHECK_RESERVED(camera, "horde_camera", error));
    HORDE_TRY(horde_check_reserved(&camera->reserved_word, sizeof camera->reserved_word, "horde_camera", error));
    if ((unsigned)camera->path > HORDE_PATH_AUTO) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "horde_camera was not zeroed before use: there is no path %d",
                          (int)camera->path);
    }
    horde_rows clip = horde_clip_rows(camera);
    if (!horde_all_finite(camera->view, 16) || !horde_all_finite(camera->projection, 16) ||
        !horde_all_finite(camera->origin, 3) || !horde_all_finite(&camera->floor, 1) || !(zoom_of(&clip) > 0)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the %s's view, projection, origin or floor is unset or not finite", name);
    }
    if (!horde_all_within(&camera->height, 1, 1, 1e6F)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the %s's height takes the viewport's, in pixels, not %g", name,
                          camera->height);
    }
    if (!horde_all_within(&camera->quality, 1, 0, 1e6F)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the %s's quality takes a number from 0 to a million, not %g",
                          name, camera->quality);
    }
    if (camera->viewer && horde_is_perspective(&clip)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the %s has perspective, and only an orthographic light takes a viewer", name);
    }
    return HORDE_OK;
}

horde_status horde_frustum_make(horde_frustum *frustum, const horde_camera *camera, const horde_asset *asset,
                                const horde_sprites *sprites, horde_error *error) {
    HORDE_TRY(horde_check_camera(camera, "camera", error));
    HORDE_TRY(camera->viewer ? horde_check_camera(camera->viewer, "viewer", error) : HORDE_OK);
    horde_rows clip = horde_clip_rows(camera);
    float pixels = zoom_of(&clip) * camera->height / 2;
    *frustum = (horde_frustum){.origin = {camera->origin[0], camera->origin[1], camera->origin[2]},
                               .grouped = !camera->ungrouped,
                               .layers = horde_seen_layers(camera->layers),
                               .jitter = camera->shadow && !horde_is_perspective(&clip) ? 0 : JITTER};
    set_planes(frustum, &clip);
    if (horde_is_perspective(&clip)) {
        set_perspective_eye(frustum, &clip, camera);
    } else {
        set_orthographic_eye(frustum, &clip, camera->view);
        if (camera->viewer) {
            add_viewer_planes(frustum, camera, SHADOW_FILTER_TEXELS / pixels);
        }
    }
    set_thresholds(frustum, &asset->info, sprites, camera, pixels);
    return HORDE_OK;
}

static uint32_t level_at(const horde_frustum *frustum, float w, float scale) {
    /* From the coarse end, where most cells are. */
    uint32_t level = frustum->threshold_count;
    while (level > 0 && !(w >= frustum->thresholds[level - 1] * scale)) {
        level--;
    }
    return level;
}

static float extent_along(const float plane[4], const float extent[3]) {
    return fabsf(plane[0]) * extent[0] + fabsf(plane[1]) * extent[1] + fabsf(plane[2]) * extent[2];
}

uint32_t horde_frustum_classify_cell(const horde_frustum *frustum, const horde_tree *tree, const horde_cell *cell,
                                     float *distance) {
    if (!(cell->any_layers & frustum->layers)) {
        return HORDE_BIN_CULLED;
    }
    horde_bounds bounds = horde_cell_bounds(tree, cell);
    float center[3], extent[3];
    for (int axis = 0; axis < 3; axis++) {
        extent[axis] = (bounds.max[axis] - bounds.min[axis]) / 2;
        center[axis] = bounds.min[axis] - frustum->origin[axis] + extent[axis];
    }
    bool inside = true;
    for (uint32_t index = 0; index < frustum->plane_count; index++) {
        const float *plane = frustum->planes[index];
        float height = horde_dot(plane, center) + plane[3], reach = extent_along(plane, extent);
        if (height + reach < -cell->radius) {
            return HORDE_BIN_CULLED;
        }
        inside &= height - reach >= 0;
    }
    *distance = horde_dot(frustum->forward, center) + frustum->forward[3];
    if (!(cell->common_layers & frustum->layers) && (cell->any_layers & ~frustum->layers)) {
        return HORDE_BIN_MIXED;
    }
    float w = horde_dot(frustum->depth, center) + frustum->depth[3], reach = extent_along(frustum->depth, extent);
    float nearest = w - reach - cell->radius * frustum->slope;
    uint32_t finest = level_at(frustum, horde_max(nearest, 0), cell->max_scale * HYSTERESIS * (1 + frustum->jitter));
    if (finest == frustum->sprite_level) {
        /* Even if the cell is partly outside: clipping a sprite on the GPU costs less than culling it here. */
        return frustum->grouped ? HORDE_BIN_GROUPS : finest * 2;
    }
    bool uniform = inside && !cell->any_mirrored && finest == level_at(frustum, w + reach, cell->min_scale);
    return uniform ? finest * 2 : HORDE_BIN_MIXED;
}

/* A block's instances, one array a field, so that the loops over them vectorise. */
typedef struct lanes {
    float x[HORDE_BLOCK], y[HORDE_BLOCK], z[HORDE_BLOCK];
    float radius[HORDE_BLOCK], scale[HORDE_BLOCK];
    int32_t level[HORDE_BLOCK], mirrored[HORDE_BLOCK], visible[HORDE_BLOCK];
} lanes;

static void cull_lanes(const horde_frustum *restrict frustum, lanes *restrict block) {
    for (int lane = 0; lane < HORDE_BLOCK; lane++) {
        block->visible[lane] = 1;
    }
    for (uint32_t index = 0; index < frustum->plane_count; index++) {
        const float *plane = frustum->planes[index];
        for (int lane = 0; lane < HORDE_BLOCK; lane++) {
            float height = plane[0] * block->x[lane] + plane[1] * block->y[lane] + plane[2] * block->z[lane] + plane[3];
            block->visible[lane] &= height >= -block->radius[lane];
        }
    }
}

static void choose_lanes(const horde_frustum *restrict frustum, lanes *restrict block) {
    const float *depth = frustum->depth;
    float w[HORDE_BLOCK];
    int32_t finest[HORDE_BLOCK] = {0}, coarsest[HORDE_BLOCK] = {0};
    for (int lane = 0; lane < HORDE_BLOCK; lane++) {
        float center = depth[0] * block->x[lane] + depth[1] * block->y[lane] + depth[2] * block->z[lane] + depth[3];
        w[lane] = horde_max(center - frustum->slope * block->radius[lane], 0);
    }
    for (uint32_t index = 0; index < frustum->threshold_count; index++) {
        for (int lane = 0; lane < HORDE_BLOCK; lane++) {
            float threshold = frustum->thresholds[index] * block->scale[lane];
            coarsest[lane] += w[lane] >= threshold;
            finest[lane] += w[lane] >= threshold * HYSTERESIS;
        }
    }
    for (int lane = 0; lane < HORDE_BLOCK; lane++) {
        int32_t level = block->level[lane] < finest[lane] ? finest[lane] : block->level[lane];
        block->level[lane] = level > coarsest[lane] ? coarsest[lane] : level;
    }
}

void horde_frustum_classify_block(const horde_frustum *frustum, const horde_tables *tables, const uint32_t *slots,
                                  uint32_t count, uint8_t *levels, uint8_t *bins) {
    lanes block = {0};
    for (uint32_t lane = 0; lane < count; lane++) {
        block.level[lane] = levels[slots[lane]];
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        const horde_record *record = &tables->records.items[slots[lane]];
        horde_trajectory path = horde_read_trajectory(tables, slots[lane]);
        float scale = horde_record_scale(record), moved[3];
        horde_displacement(&path.start, horde_trajectory_seconds(tables, slots[lane], &path), moved);
        block.x[lane] = path.start.position[0] - frustum->origin[0] + moved[0];
        block.y[lane] = path.start.position[1] - frustum->origin[1] + moved[1];
        block.z[lane] = path.start.position[2] - frustum->origin[2] + moved[2];
        block.radius[lane] = horde_record_radius(tables, record);
        block.scale[lane] = scale * (1 + frustum->jitter / 256 * (float)(slots[lane] * 0x9E3779B1U >> 24));
        block.mirrored[lane] = horde_record_mirrored(record);
    }
    cull_lanes(frustum, &block);
    choose_lanes(frustum, &block);
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t level = (uint32_t)block.level[lane];
        levels[slots[lane]] = (uint8_t)level;
        uint32_t bin = level * 2 + (block.mirrored[lane] && level != frustum->sprite_level);
        bool visible = block.visible[lane] && (horde_slot_layers(tables, slots[lane]) & frustum->layers);
        bins[lane] = (uint8_t)(visible ? bin : HORDE_BIN_CULLED);
    }
}
