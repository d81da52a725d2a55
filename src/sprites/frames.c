/* Measures and renders the tiles of one frame. */
#include "asset/packing.h"
#include "sprites/builder.h"

enum {
    COLOR_ONE = 63,
    NORMAL_ONE = 31,
    MAX_SAMPLES_PER_TEXEL = 256,
    MAX_SAMPLES_PER_TRIANGLE = 8 /* added to the above, to limit overdraw */
};

/* `normals` may be NULL. */
static void pose(const horde_sprite_builder *builder, uint32_t clip, horde_phase phase, float (*positions)[3],
                 float (*normals)[3]) {
    horde_blend blend = {0};
    horde_blend_add(&blend, builder->asset, clip, phase, 1);
    for (uint32_t i = 0; i < builder->mesh.point_count; i++) {
        horde_blend_vertex(&blend, builder->asset, builder->mesh.points[i], positions[i], normals ? normals[i] : NULL);
    }
}

/* The mean and covariance of a pose's points. */
typedef struct moments {
    double mean[3];
    double covariance[3][3];
} moments;

static moments moments_of(const horde_canvas *canvas) {
    uint32_t count = canvas->mesh->point_count;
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

/* Between two views, the shader rolls a tile in its plane to imitate the change of azimuth. This finds the
 * least-squares rate: 1 for a character seen from straight above, and 0 for an upright post. Returns the mean
 * squared displacement that remains a quarter of a step from the view, which is a typical distance. */
static double fit_roll(const moments *spread, const horde_sprite_view *view, horde_sprite_tile *tile) {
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

/* The mean square of how far the points move in a quarter of an interval. */
static double measure_motion(const horde_sprite_builder *builder, const horde_sprite_frame *frame,
                             horde_canvas *canvas) {
    float(*other)[3] = canvas->normals;
    horde_phase step = frame->interval / 4;
    pose(builder, frame->clip, frame->phase > step ? frame->phase - step : frame->phase + step, other, NULL);
    double sum = 0;
    for (uint32_t i = 0; i < builder->mesh.point_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double moved = (double)other[i][axis] - canvas->positions[i][axis];
            sum += moved * moved;
        }
    }
    return sum / builder->mesh.point_count;
}

void horde_sprites_measure(const horde_sprite_builder *builder, horde_canvas *canvas, uint32_t frame) {
    horde_sprite_frame *measured = &builder->frames[frame];
    pose(builder, measured->clip, measured->phase, canvas->positions, NULL);
    measured->lowest = INFINITY;
    for (uint32_t i = 0; i < builder->mesh.point_count; i++) {
        measured->lowest = fminf(measured->lowest, canvas->positions[i][1]);
    }
    moments spread = moments_of(canvas);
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
    measured->error = (float)sqrt(fmax(view_error, 0) + measure_motion(builder, measured, canvas));
}

/* From the lowest bit: red, green and blue, as square roots in 6 bits each; an octahedral normal, signed, in 6 and 6;
 * and 1, 2 or 3 where none, half or all of the colour is emission. An empty texel is 0. */
static uint32_t pack_texel(const horde_fragment *fragment) {
    uint32_t texel = 0;
    float total = 0;
    float emission = 0;
    for (int i = 0; i < 3; i++) {
        float channel = fragment->color[i] + fragment->emission[i];
        texel |= (uint32_t)lrintf(sqrtf(horde_clamp(channel, 0, 1)) * COLOR_ONE) << (6 * i);
        total += channel;
        emission += fragment->emission[i];
    }
    int normal[2];
    horde_pack_normal(fragment->normal, NORMAL_ONE, normal);
    uint32_t kind = 1u + (emission > total * 0.25f) + (emission > total * 0.75f);
    return texel | ((uint32_t)normal[0] & 63) << 18 | ((uint32_t)normal[1] & 63) << 24 | kind << 30;
}

static int64_t max_samples(const horde_sprite_builder *builder, uint32_t frame) {
    int64_t samples = 0;
    for (uint32_t i = 0; i < builder->view_count; i++) {
        const horde_sprite_tile *tile = &builder->tiles[frame * builder->view_count + i];
        samples += (int64_t)tile->width * tile->height * MAX_SAMPLES_PER_TEXEL +
                   (int64_t)builder->mesh.triangle_count * MAX_SAMPLES_PER_TRIANGLE;
    }
    return samples;
}

bool horde_sprites_render(const horde_sprite_builder *builder, horde_canvas *canvas, uint32_t frame, uint32_t *texels) {
    pose(builder, builder->frames[frame].clip, builder->frames[frame].phase, canvas->positions, canvas->normals);
    canvas->raster.samples_left = max_samples(builder, frame);
    for (uint32_t i = 0; i < builder->view_count; i++) {
        const horde_sprite_tile *tile = &builder->tiles[frame * builder->view_count + i];
        horde_viewport viewport = {
            builder->views[i].axes, builder->texel_size, {tile->origin[0], tile->origin[1]}, tile->width, tile->height};
        horde_canvas_draw(canvas, &viewport);
        for (uint32_t y = 0; y < tile->height; y++) {
            uint32_t *row = texels + tile->first_texel + (size_t)y * HORDE_TABLE_SIDE;
            for (uint32_t x = 0; x < tile->width; x++) {
                horde_fragment fragment;
                if (horde_canvas_shade(canvas, x, y, &fragment)) {
                    row[x] = pack_texel(&fragment);
                }
            }
        }
    }
    return canvas->raster.samples_left >= 0;
}
