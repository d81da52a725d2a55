#include "cli/export/renderer.h"

#include <string.h>

enum {
    SAMPLES = 3, /* along a pixel's side */
    FARTHEST_PIXEL = 1 << 20
};

static const horde_host default_host = {0};

bool export_renderer_open(export_renderer *renderer, export_job *job) {
    *renderer = (export_renderer){.job = job, .pixel_size = job->mesh.info->size / (float)job->options->size};
    return horde_mipmaps_build(&renderer->mipmaps, job->mesh.info, &default_host) &&
           export_renderer_reserve(renderer, 0);
}

bool export_renderer_reserve(export_renderer *renderer, size_t pixels) {
    horde_canvas_free(&renderer->canvas, &default_host);
    return horde_canvas_build(&renderer->canvas, &renderer->job->mesh, &renderer->mipmaps, pixels * SAMPLES * SAMPLES,
                              &default_host);
}

void export_renderer_close(export_renderer *renderer) {
    horde_canvas_free(&renderer->canvas, &default_host);
    horde_mipmaps_free(&renderer->mipmaps, &default_host);
}

void export_renderer_pose(export_renderer *renderer, const export_clip *clip, uint32_t frame) {
    export_job *job = renderer->job;
    export_job_pose(job, clip, frame);
    memcpy(renderer->canvas.positions, job->positions, job->mesh.point_count * sizeof *job->positions);
    memcpy(renderer->canvas.normals, job->normals, job->mesh.point_count * sizeof *job->normals);
}

/* The camera circles one way, so that the character seems to turn the other. */
static horde_axes axes_of(const export_renderer *renderer, uint32_t direction) {
    const export_options *options = renderer->job->options;
    const double pi = 3.14159265358979323846;
    return horde_axes_of(-2 * pi * direction / options->directions, options->elevation * pi / 180);
}

static int pixel_at(const export_renderer *renderer, float place) {
    return (int)floorf(horde_clamp(place / renderer->pixel_size, -FARTHEST_PIXEL, FARTHEST_PIXEL));
}

export_box export_renderer_measure(const export_renderer *renderer, uint32_t direction) {
    horde_axes axes = axes_of(renderer, direction);
    horde_extent extent = horde_canvas_measure(&renderer->canvas, &axes);
    return (export_box){pixel_at(renderer, extent.min[0]), pixel_at(renderer, -extent.max[1]),
                        pixel_at(renderer, extent.max[0]) + 1, pixel_at(renderer, -extent.min[1]) + 1};
}

/* A sun above and to the left of the eye, and a sky that is brighter than the ground. */
static float lighting(const horde_axes *axes, const float normal[3]) {
    float length = fmaxf(horde_length(normal), 1e-6f);
    float sun = -0.48f * horde_dot(normal, axes->right) + 0.6f * horde_dot(normal, axes->up) +
                0.64f * horde_dot(normal, axes->to_eye);
    return 0.4f + 0.12f * normal[1] / length + 0.8f * fmaxf(sun / length, 0);
}

/* (x, y) counts pixels from the lower left. */
static void resolve(const export_renderer *renderer, const horde_axes *axes, uint32_t x, uint32_t y, uint8_t pixel[4]) {
    float sum[3] = {0};
    int covered = 0;
    for (uint32_t i = 0; i < SAMPLES * SAMPLES; i++) {
        horde_fragment fragment;
        if (horde_canvas_shade(&renderer->canvas, x * SAMPLES + i % SAMPLES, y * SAMPLES + i / SAMPLES, &fragment)) {
            float light = lighting(axes, fragment.normal);
            for (int channel = 0; channel < 3; channel++) {
                sum[channel] += horde_clamp(fragment.color[channel] * light + fragment.emission[channel], 0, 1);
            }
            covered++;
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        pixel[channel] = covered ? horde_to_srgb(&renderer->mipmaps, sum[channel] / (float)covered) : 0;
    }
    pixel[3] = (uint8_t)(covered * 255 / (SAMPLES * SAMPLES));
}

void export_renderer_draw(export_renderer *renderer, uint32_t direction, export_box box, uint8_t *pixels,
                          size_t stride) {
    uint32_t width = (uint32_t)(box.right - box.left);
    uint32_t height = (uint32_t)(box.bottom - box.top);
    horde_viewport viewport = {
        .axes = axes_of(renderer, direction),
        .pixel_size = renderer->pixel_size / SAMPLES,
        .origin = {(float)(box.left * SAMPLES) + 0.5f, (float)(-box.bottom * SAMPLES) + 0.5f},
        .width = width * SAMPLES,
        .height = height * SAMPLES,
    };
    horde_canvas_draw(&renderer->canvas, &viewport);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            resolve(renderer, &viewport.axes, x, height - 1 - y, pixels + y * stride + (size_t)x * 4);
        }
    }
}
