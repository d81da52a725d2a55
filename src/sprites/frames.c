/* Measuring and painting the tiles of one frame. */
#include "asset/packing.h"
#include "sprites/plan.h"

enum {
    COLOR_ONE = 63,
    NORMAL_ONE = 31,
    MOST_SAMPLES_A_TEXEL = 256,
    MOST_SAMPLES_A_TRIANGLE = 8 /* beside those */
};

/* `normals` may be NULL. */
static void pose(const horde_sprite_plan *plan, uint32_t clip, horde_phase share, float (*positions)[3],
                 float (*normals)[3]) {
    horde_blend blend = {0};
    horde_blend_add(&blend, plan->asset, clip, share, 1);
    for (uint32_t i = 0; i < plan->figure.point_count; i++) {
        horde_blend_vertex(&blend, plan->asset, plan->figure.points[i], positions[i], normals ? normals[i] : NULL);
    }
}

/* How a pose's points are spread. */
typedef struct moments {
    double mean[3];
    double covariance[3][3];
} moments;

static moments moments_of(const horde_canvas *canvas) {
    uint32_t count = canvas->figure->point_count;
    moments result = {0};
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

static double covariance_along(const moments *spread, const float a[3], const float b[3]) {
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        sum += a[i / 3] * spread->covariance[i / 3][i % 3] * b[i % 3];
    }
    return sum;
}

/* As the eye circles, a tile should turn in its plane by what moves its points least from where they belong: all the
 * way for a figure seen from straight above, and not at all for a post, which always looks upright.
 * Returns the square of the displacement that is left, at a typical quarter of a step from the view. */
static double fit_roll(const moments *spread, const horde_sprite_view *view, horde_sprite_tile *tile) {
    const horde_axes *axes = &view->axes;
    const float forward[3] = {-axes->right[2], 0, axes->right[0]};
    double rise = axes->to_eye[1];
    double across = covariance_along(spread, axes->right, axes->right);
    double in_plane = across + covariance_along(spread, axes->up, axes->up);
    double turning = rise * across - covariance_along(spread, axes->up, forward);
    double roll = in_plane > 0 ? fmax(-1, fmin(turning / in_plane, 1)) : rise;
    tile->roll = (float)roll;
    double circling =
        covariance_along(spread, forward, forward) + rise * rise * across - roll * (2 * turning - roll * in_plane);
    double climbing = covariance_along(spread, axes->to_eye, axes->to_eye);
    return (circling * view->azimuth_step * view->azimuth_step +
            climbing * view->elevation_step * view->elevation_step) /
           16;
}

/* The mean square of how far the points move in a quarter of an interval. */
static double measure_motion(const horde_sprite_plan *plan, const horde_sprite_frame *frame, horde_canvas *canvas) {
    float(*other)[3] = canvas->normals;
    horde_phase step = frame->interval / 4;
    pose(plan, frame->clip, frame->share > step ? frame->share - step : frame->share + step, other, NULL);
    double sum = 0;
    for (uint32_t i = 0; i < plan->figure.point_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double moved = (double)other[i][axis] - canvas->positions[i][axis];
            sum += moved * moved;
        }
    }
    return sum / plan->figure.point_count;
}

void horde_sprites_measure(const horde_sprite_plan *plan, horde_canvas *canvas, uint32_t frame) {
    horde_sprite_frame *measured = &plan->frames[frame];
    pose(plan, measured->clip, measured->share, canvas->positions, NULL);
    measured->lowest = INFINITY;
    for (uint32_t i = 0; i < plan->figure.point_count; i++) {
        measured->lowest = fminf(measured->lowest, canvas->positions[i][1]);
    }
    moments spread = moments_of(canvas);
    const float middle[3] = {(float)spread.mean[0], (float)spread.mean[1], (float)spread.mean[2]};
    double view_error = 0;
    for (uint32_t i = 0; i < plan->view_count; i++) {
        const horde_sprite_view *view = &plan->views[i];
        horde_sprite_tile *tile = &plan->tiles[frame * plan->view_count + i];
        *tile = (horde_sprite_tile){.extent = horde_canvas_measure(canvas, &view->axes),
                                    .nearness = horde_dot(middle, view->axes.to_eye)};
        double square = fit_roll(&spread, view, tile);
        view_error += view->axes.to_eye[1] > 0 ? square : 0;
    }
    view_error /= plan->view_count - plan->ring_directions[0];
    measured->error = (float)sqrt(fmax(view_error, 0) + measure_motion(plan, measured, canvas));
}

/* From the lowest bit: red, green and blue, as square roots in 6 bits each; an octahedral normal, signed, in 6 and 6;
 * and 1, 2 or 3 where none, half or all of the colour is glow. An empty texel is 0. */
static uint32_t pack_texel(const horde_surface *surface) {
    uint32_t texel = 0;
    float total = 0;
    float glow = 0;
    for (int i = 0; i < 3; i++) {
        float channel = surface->color[i] + surface->glow[i];
        texel |= (uint32_t)lrintf(sqrtf(horde_clamp(channel, 0, 1)) * COLOR_ONE) << (6 * i);
        total += channel;
        glow += surface->glow[i];
    }
    int normal[2];
    horde_pack_normal(surface->normal, NORMAL_ONE, normal);
    uint32_t kind = 1u + (glow > total * 0.25f) + (glow > total * 0.75f);
    return texel | ((uint32_t)normal[0] & 63) << 18 | ((uint32_t)normal[1] & 63) << 24 | kind << 30;
}

static int64_t most_samples(const horde_sprite_plan *plan, uint32_t frame) {
    int64_t samples = 0;
    for (uint32_t i = 0; i < plan->view_count; i++) {
        const horde_sprite_tile *tile = &plan->tiles[frame * plan->view_count + i];
        samples += (int64_t)tile->width * tile->height * MOST_SAMPLES_A_TEXEL +
                   (int64_t)plan->figure.triangle_count * MOST_SAMPLES_A_TRIANGLE;
    }
    return samples;
}

bool horde_sprites_paint(const horde_sprite_plan *plan, horde_canvas *canvas, uint32_t frame, uint32_t *texels) {
    pose(plan, plan->frames[frame].clip, plan->frames[frame].share, canvas->positions, canvas->normals);
    canvas->samples_left = most_samples(plan, frame);
    for (uint32_t i = 0; i < plan->view_count; i++) {
        const horde_sprite_tile *tile = &plan->tiles[frame * plan->view_count + i];
        horde_window window = {
            plan->views[i].axes, plan->texel_size, {tile->origin[0], tile->origin[1]}, tile->width, tile->height};
        horde_canvas_draw(canvas, &window);
        for (uint32_t y = 0; y < tile->height; y++) {
            uint32_t *row = texels + tile->first_texel + (size_t)y * HORDE_TABLE_SIDE;
            for (uint32_t x = 0; x < tile->width; x++) {
                horde_surface surface;
                if (horde_canvas_surface(canvas, x, y, &surface)) {
                    row[x] = pack_texel(&surface);
                }
            }
        }
    }
    return canvas->samples_left >= 0;
}
