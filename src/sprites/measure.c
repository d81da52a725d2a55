/* Choosing the mesh level to draw, and finding the extents and errors of each frame's tiles. */
#include "sprites/builder.h"

enum {
    QUICK_TRIANGLES = 20 << 20 /* over all tiles */
};

#define MAX_TRIANGLES (UINT64_C(1) << 32) /* over all tiles */

/* The mean and covariance of a pose's points. */
typedef struct point_spread {
    double mean[3];
    double covariance[3][3];
} point_spread;

static point_spread spread_of(const horde_canvas *canvas) {
    uint32_t count = canvas->mesh->point_count;
    point_spread result = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            result.mean[axis] += (double)canvas->positions[i][axis] / count;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const float *point = canvas->positions[i];
        for (int row = 0; row < 3; row++) {
            double offset = (point[row] - result.mean[row]) / count;
            for (int column = 0; column < 3; column++) {
                result.covariance[row][column] += offset * (point[column] - result.mean[column]);
            }
        }
    }
    return result;
}

static double covariance_along(const point_spread *spread, const float a[3], const float b[3]) {
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        sum += a[i / 3] * spread->covariance[i / 3][i % 3] * b[i % 3];
    }
    return sum;
}

/* Between two views, the shader rolls a tile in its plane to imitate the change of azimuth. This finds the
 * least-squares rate: 1 for a character seen from straight above, and 0 for an upright post. Returns the mean
 * squared displacement that remains a quarter of a step from the view, which is a typical distance. */
static double fit_roll(const point_spread *spread, const horde_sprite_view *view, horde_sprite_tile *tile) {
    const horde_axes *axes = &view->axes;
    const float forward[3] = {-axes->right[2], 0, axes->right[0]};
    double rise = axes->to_eye[1];
    double across = covariance_along(spread, axes->right, axes->right);
    double in_plane = across + covariance_along(spread, axes->up, axes->up);
    double turning = rise * across - covariance_along(spread, axes->up, forward);
    double roll = in_plane > 0 ? fmax(-1, fmin(turning / in_plane, 1)) : rise;
    tile->roll = (float)roll;
    double azimuth_error =
        covariance_along(spread, forward, forward) + rise * rise * across - roll * (2 * turning - roll * in_plane);
    double elevation_error = covariance_along(spread, axes->to_eye, axes->to_eye);
    return (azimuth_error * view->azimuth_step * view->azimuth_step +
            elevation_error * view->elevation_step * view->elevation_step) /
           16;
}

static void measure_frame(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t frame) {
    horde_sprites_pose(builder, worker, frame);
    const horde_canvas *canvas = &worker->canvas;
    horde_sprite_frame *measured = &builder->frames[frame];
    measured->lowest = INFINITY;
    for (uint32_t i = 0; i < builder->mesh.point_count; i++) {
        measured->lowest = fminf(measured->lowest, canvas->positions[i][1]);
    }
    point_spread spread = spread_of(canvas);
    const float middle[3] = {(float)spread.mean[0], (float)spread.mean[1], (float)spread.mean[2]};
    double view_error = 0;
    for (uint32_t i = 0; i < builder->view_count; i++) {
        const horde_sprite_view *view = &builder->views[i];
        horde_sprite_tile *tile = &builder->tiles[frame * builder->view_count + i];
        *tile = (horde_sprite_tile){.extent = horde_canvas_measure(canvas, &view->axes),
                                    .nearness = horde_dot(middle, view->axes.to_eye)};
        double square = fit_roll(&spread, view, tile);
        view_error += view->axes.to_eye[1] > 0 ? square : 0;
    }
    view_error /= builder->view_count - builder->ring_directions[0];
    measured->view_error = (float)fmax(view_error, 0);
}

/* A level's error is its worst case, and most points are far closer. So a larger error is accepted where the next
 * finer level would be slow to draw. */
static bool is_fine_enough(const horde_sprite_builder *builder, uint32_t level) {
    const horde_asset_info *info = &builder->asset->info;
    bool slow = (uint64_t)info->levels[level - 1].triangle_count * builder->tile_count > QUICK_TRIANGLES;
    return info->levels[level].error / 100 * info->size <= builder->texel_size * (slow ? 1.25f : 0.3f);
}

static horde_status begin(horde_sprite_builder *builder, horde_error *error) {
    const horde_asset_info *info = &builder->asset->info;
    const horde_host *host = &builder->desc.host;
    builder->tile_count = builder->frame_count * builder->view_count;
    uint32_t level = info->level_count - 1;
    while (level > 0 && !is_fine_enough(builder, level)) {
        level--;
    }
    if ((uint64_t)info->levels[level].triangle_count * builder->tile_count > MAX_TRIANGLES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "%u sprites of %u triangles are too much to draw; bake mesh levels, or ask for fewer",
                          (unsigned)builder->tile_count, (unsigned)info->levels[level].triangle_count);
    }
    builder->views = horde_allocate(host, builder->view_count, sizeof *builder->views);
    builder->tiles = horde_allocate(host, builder->tile_count, sizeof *builder->tiles);
    builder->tile_order = horde_allocate(host, builder->tile_count, sizeof *builder->tile_order);
    if (!builder->views || !builder->tiles || !builder->tile_order) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_sprites_list_views(builder);
    HORDE_TRY(horde_sprites_use_level(builder, level, error));
    builder->item_count = builder->frame_count;
    builder->item_cost = builder->mesh.point_count * (100.0 + 2.0 * builder->view_count) + 100.0 * builder->view_count;
    return horde_is_varied(info) ? horde_sprites_plan_palette(builder, error) : HORDE_OK;
}

static horde_status run(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    HORDE_ZONE_BEGIN(sprites_measure);
    horde_sprites_run_workers(builder, first, end, measure_frame);
    HORDE_ZONE_END(sprites_measure);
    return HORDE_OK;
}

const horde_sprite_stage horde_measure_stage = {begin, run};
