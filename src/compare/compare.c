#include "compare/compare.h"

#include "base/error.h"
#include "stage/picture_check.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBE_TRIANGLES = 250000,
    PROBE_FRAMES = 3,
    PAGE_PICTURE_WIDTH = 960
};

typedef struct bench {
    const horde_compare_desc *desc;
    const horde_asset *asset; /* the scenes are fitted to it */
    const horde_stage *stage;
    horde_stage_settings settings; /* for the count being measured */
    horde_picture exact;           /* the reference for PSNR, shrunk; it has no pixels if it could not be drawn */
} bench;

/* One method drawing one scene. */
typedef struct trial {
    horde_scene scene;
    horde_runner runner;
    horde_method_run run;
    horde_method_input input;
} trial;

static horde_status create_scene(const bench *self, uint32_t count, horde_scene *scene, horde_error *error) {
    horde_scene_desc desc = self->desc->scene;
    desc.count = count;
    return horde_scene_create(scene, &desc, self->asset, error);
}

static horde_status start_trial(const bench *self, const horde_method *method, uint32_t count, trial *test,
                                horde_error *error) {
    *test = (trial){.runner = {self->stage, &test->scene, .settings = self->settings}, .run.method = method};
    test->input = (horde_method_input){
        .asset = horde_sources_get(self->desc->sources, method->source, error),
        .scene = &test->scene,
        .settings = &self->settings,
        .height = self->stage->target.height,
        .memory_limit = method->source == HORDE_SOURCE_EXACT ? UINT64_MAX : self->desc->memory_limit,
        .host = self->desc->host,
        .user_asset = self->asset,
    };
    if (!test->input.asset) {
        return error->status;
    }
    HORDE_TRY(create_scene(self, count, &test->scene, error));
    return horde_method_start(&test->run, method, &test->input, &test->runner, error);
}

static void stop_trial(trial *test) {
    horde_method_stop(&test->run);
    horde_scene_destroy(&test->scene);
}

static horde_status probe(const bench *self, const horde_method *method, uint32_t count, double *seconds,
                          horde_error *error) {
    trial test;
    horde_measurement measurement = {0};
    horde_status status = start_trial(self, method, count, &test, error);
    if (status == HORDE_OK) {
        status = horde_runner_measure(&test.runner, PROBE_FRAMES, self->desc->seconds / 8, &measurement, error);
    }
    stop_trial(&test);
    *seconds = measurement.frame_ms / 1000;
    return status;
}

/* A frame cannot be stopped once it has begun, so its time is estimated from two small crowds. */
static horde_status check_speed(const bench *self, const horde_method *method, uint32_t count, horde_error *error) {
    uint32_t few = PROBE_TRIANGLES / horde_asset_get_info(self->asset)->levels->triangle_count + 2;
    if ((method->reduces_detail && !self->settings.full_detail) || count < 4 * few) {
        return HORDE_OK;
    }
    double for_one = 0;
    double for_few = 0;
    HORDE_TRY(probe(self, method, 1, &for_one, error));
    HORDE_TRY(probe(self, method, few, &for_few, error));
    /* The lower bound keeps noise in the first probe from making the characters seem to cost nothing. */
    double seconds = fmax(for_few - for_one, for_few / 4) / (few - 1) * count;
    /* The exact picture takes one frame, where a row takes at least three. */
    if (seconds > self->desc->seconds * (method->source == HORDE_SOURCE_EXACT ? 3 : 1)) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a frame would take about %.*f s, over the time limit of %g s",
                          seconds < 10 ? 2 : 0, seconds, self->desc->seconds);
    }
    return HORDE_OK;
}

/* Taken before the scene's first step, since some methods cut between clips where others fade. */
static horde_status take_picture(const bench *self, trial *test, horde_picture *picture, horde_error *error) {
    HORDE_TRY(check_speed(self, test->run.method, test->scene.desc.count, error));
    HORDE_TRY(horde_runner_picture(&test->runner, picture, error));
    return horde_method_fits(&test->input, test->runner.renderer.count(test->run.self).gpu_bytes, error);
}

static void draw_exact(bench *self, uint32_t count) {
    horde_method method = horde_baked_method;
    method.source = HORDE_SOURCE_EXACT;
    horde_picture_destroy(&self->exact);
    trial test;
    horde_error error;
    if (start_trial(self, &method, count, &test, &error) == HORDE_OK &&
        take_picture(self, &test, &self->exact, &error) == HORDE_OK) {
        horde_picture_shrink(&self->exact, HORDE_CHECK_SHRINK);
    }
    stop_trial(&test);
}

static horde_status score_picture(const bench *self, horde_row *row, horde_error *error) {
    horde_picture *picture = &row->picture;
    row->psnr = -1;
    if (self->exact.pixels) {
        horde_picture small;
        HORDE_TRY(horde_picture_create(&small, picture->width, picture->height, error));
        memcpy(small.pixels, picture->pixels, (size_t)picture->width * (size_t)picture->height * 4);
        horde_picture_shrink(&small, HORDE_CHECK_SHRINK);
        row->psnr = horde_picture_psnr(&small, &self->exact);
        horde_picture_destroy(&small);
    }
    horde_picture_shrink(picture, (picture->width + PAGE_PICTURE_WIDTH - 1) / PAGE_PICTURE_WIDTH);
    return HORDE_OK;
}

static horde_status measure(const bench *self, horde_row *row, trial *test, horde_error *error) {
    HORDE_TRY(start_trial(self, row->method, row->count, test, error));
    HORDE_TRY(take_picture(self, test, &row->picture, error));
    HORDE_TRY(score_picture(self, row, error));
    HORDE_TRY(horde_runner_measure(&test->runner, self->desc->frames, self->desc->seconds, &row->measurement, error));
    return horde_method_fits(&test->input, row->measurement.gpu_bytes, error);
}

static horde_status compare_at(bench *self, uint32_t count, horde_comparison *comparison, horde_error *error) {
    const horde_compare_desc *desc = self->desc;
    horde_scene scene;
    HORDE_TRY(create_scene(self, count, &scene, error));
    self->settings = horde_scene_settings(&scene, horde_stage_aspect(self->stage));
    self->settings.quality = desc->quality;
    self->settings.full_detail = desc->full_detail;
    self->settings.path = desc->path;
    horde_scene_destroy(&scene);
    draw_exact(self, count);
    for (int i = 0; i < HORDE_METHOD_COUNT; i++) {
        if (desc->methods && !(desc->methods >> i & 1)) {
            continue;
        }
        horde_row *row = &comparison->rows[comparison->row_count++];
        *row = (horde_row){.method = horde_methods[i], .count = count};
        if (desc->on_start) {
            desc->on_start(row);
        }
        trial test;
        row->failure.status = measure(self, row, &test, &row->failure);
        stop_trial(&test);
    }
    return HORDE_OK;
}

horde_status horde_compare(horde_comparison *comparison, const horde_compare_desc *desc, const horde_stage *stage,
                           horde_error *error) {
    *comparison = (horde_comparison){.desc = *desc,
                                     .asset = horde_sources_get(desc->sources, HORDE_SOURCE_USER, error),
                                     .renderer = (const char *)glGetString(GL_RENDERER),
                                     .width = stage->target.width,
                                     .height = stage->target.height,
                                     .rows = calloc(desc->count_count * HORDE_METHOD_COUNT, sizeof(horde_row))};
    if (!comparison->rows) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    bench self = {.desc = desc, .asset = comparison->asset, .stage = stage};
    horde_status status = self.asset ? HORDE_OK : error->status;
    for (size_t i = 0; i < desc->count_count && status == HORDE_OK; i++) {
        status = compare_at(&self, desc->counts[i], comparison, error);
    }
    comparison->method_count = comparison->row_count / desc->count_count;
    horde_picture_destroy(&self.exact);
    return status;
}

void horde_comparison_destroy(horde_comparison *comparison) {
    for (size_t i = 0; i < comparison->row_count; i++) {
        horde_picture_destroy(&comparison->rows[i].picture);
    }
    free(comparison->rows);
    *comparison = (horde_comparison){0};
}
