#include "stage/picture_check.h"

#include "base/error.h"
#include "stage/program.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char depth_bits_shader[] = {
#include "depth_bits.frag.inc"
};

typedef struct depth_reader {
    GLuint program, vertex_array;
    horde_target target;
} depth_reader;

/* In the depth pictures, the four bytes of a pixel are a float. */
typedef struct rendering {
    horde_picture color, depth, depth_without_ground;
    float *distances; /* 0 where the pixel does not show the crowd */
} rendering;

static horde_status read_depth(const depth_reader *reader, const horde_target *source, horde_picture *depth,
                               horde_error *error) {
    horde_target_bind(&reader->target);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(reader->program);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, source->depth);
    glBindVertexArray(reader->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindTexture(GL_TEXTURE_2D, 0);
    return horde_target_read(&reader->target, depth, error);
}

static double depth_at(const horde_picture *depth, size_t pixel) {
    float value = 0;
    memcpy(&value, depth->pixels + pixel * 4, sizeof value);
    return value;
}

static double distance_at(const horde_camera *camera, double x, double y, double depth) {
    const float *projection = camera->projection;
    if (projection[11] == 0) {
        return (projection[14] - (2 * depth - 1)) / projection[10];
    }
    x /= projection[0];
    y /= projection[5];
    return projection[14] / (2 * depth - 1 + projection[10]) * sqrt(1 + x * x + y * y);
}

/* A pixel shows the crowd where taking the ground away leaves its depth as it was. */
static void find_distances(rendering *result, const horde_viewpoint *viewpoint) {
    int width = result->depth.width;
    int height = result->depth.height;
    horde_camera camera = horde_viewpoint_camera(viewpoint, width, height);
    size_t pixel = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, pixel++) {
            double depth = depth_at(&result->depth, pixel);
            if (depth < 1 && depth == depth_at(&result->depth_without_ground, pixel)) {
                result->distances[pixel] =
                    (float)distance_at(&camera, (2.0 * x + 1) / width - 1, (2.0 * y + 1) / height - 1, depth);
            }
        }
    }
}

static horde_status render(horde_runner runner, const depth_reader *reader, rendering *result, horde_error *error) {
    HORDE_TRY(horde_runner_picture(&runner, &result->color, error));
    horde_picture_shrink(&result->color, HORDE_CHECK_SHRINK);
    HORDE_TRY(read_depth(reader, &runner.stage->target, &result->depth, error));
    runner.settings.no_ground = true;
    runner.settings.depth_pass = false;
    runner.settings.shadow_reach = 0;
    HORDE_TRY(horde_runner_draw(&runner, error));
    HORDE_TRY(read_depth(reader, &runner.stage->target, &result->depth_without_ground, error));
    result->distances = calloc((size_t)result->depth.width * (size_t)result->depth.height, sizeof(float));
    if (!result->distances) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    find_distances(result, &runner.settings.viewpoint);
    return HORDE_OK;
}

static horde_band *band_of(horde_picture_check *check, float distance) {
    int band = 0;
    while (band < HORDE_CHECK_BANDS - 1 && distance >= check->bands[band].to) {
        band++;
    }
    return &check->bands[band];
}

double horde_band_error(const horde_band *band) {
    return 100 * ((double)band->pixels - band->full_detail_pixels) / fmax(band->full_detail_pixels, 1);
}

static void compare(const rendering *timed, const rendering *full, horde_picture_check *check) {
    *check = (horde_picture_check){.psnr = horde_picture_psnr(&timed->color, &full->color)};
    size_t count = (size_t)full->depth.width * (size_t)full->depth.height;
    double nearest = INFINITY;
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        nearest = full->distances[i] > 0 ? fmin(nearest, full->distances[i]) : nearest;
        farthest = fmax(farthest, full->distances[i]);
    }
    for (int band = 0; band < HORDE_CHECK_BANDS && farthest > 0; band++) {
        check->bands[band].from = nearest * pow(farthest / nearest, (double)band / HORDE_CHECK_BANDS);
        check->bands[band].to = nearest * pow(farthest / nearest, (band + 1.0) / HORDE_CHECK_BANDS);
    }
    for (size_t i = 0; i < count; i++) {
        band_of(check, timed->distances[i])->pixels += timed->distances[i] > 0;
        band_of(check, full->distances[i])->full_detail_pixels += full->distances[i] > 0;
    }
    for (int band = 0; band < HORDE_CHECK_BANDS; band++) {
        check->worst_coverage_error = fmax(check->worst_coverage_error, fabs(horde_band_error(&check->bands[band])));
    }
}

static horde_status render_both(horde_runner runner, depth_reader *reader, rendering both[2], horde_error *error) {
    horde_program_desc desc = {
        .name = "depth", .vertex = {horde_screen_vertex_shader}, .fragment = {depth_bits_shader}};
    HORDE_TRY(horde_program_create(&reader->program, &desc, error));
    HORDE_TRY(horde_target_create(&reader->target, runner.stage->target.width, runner.stage->target.height, error));
    HORDE_TRY(render(runner, reader, &both[0], error));
    runner.settings.full_detail = true;
    return render(runner, reader, &both[1], error);
}

horde_status horde_check_picture(const horde_runner *runner, horde_picture_check *check, horde_error *error) {
    depth_reader reader = {0};
    rendering both[2] = {0};
    glGenVertexArrays(1, &reader.vertex_array);
    horde_status status = render_both(*runner, &reader, both, error);
    if (status == HORDE_OK) {
        compare(&both[0], &both[1], check);
    }
    for (int i = 0; i < 2; i++) {
        horde_picture_destroy(&both[i].color);
        horde_picture_destroy(&both[i].depth);
        horde_picture_destroy(&both[i].depth_without_ground);
        free(both[i].distances);
    }
    horde_target_destroy(&reader.target);
    glDeleteVertexArrays(1, &reader.vertex_array);
    glDeleteProgram(reader.program);
    return status;
}
