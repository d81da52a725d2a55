/* horde bench: what a scene costs a frame, and how close its picture is to full detail. */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/demo.h"
#include "stage/output.h"
#include "stage/picture_check.h"
#include "stage/timing.h"

#include <epoxy/gl.h>
#include <inttypes.h>

#define MEBIBYTE 1048576.0

enum {
    DEFAULT_FRAMES = 600,
    DEFAULT_SECONDS = 20 /* with no --frames */
};

enum {
    OPTION_FRAMES = 0x100,
    OPTION_JSON,
    OPTION_CHECK_PICTURE
};

typedef struct bench_options {
    scene_options scene;
    uint32_t frames;
    bool json, check_picture;
} bench_options;

static const struct argp_option flags[] = {
    {"frames", OPTION_FRAMES, "N", 0, "Frames to time after warming up (default: 600, or what fits in 20 s)", 0},
    {"check-picture", OPTION_CHECK_PICTURE, NULL, 0, "Compare the last frame to the same at full detail", 0},
    {"json", OPTION_JSON, NULL, 0, "Print JSON", 0},
    {0},
};

static error_t parse_flag(int key, char *text, struct argp_state *state) {
    bench_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->scene;
        return 0;
    case OPTION_FRAMES:
        options->frames = (uint32_t)argument_whole(state, "--frames", text, 1, SCENE_MAX_FRAMES);
        return 0;
    case OPTION_CHECK_PICTURE:
        options->check_picture = true;
        return 0;
    case OPTION_JSON:
        options->json = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static uint32_t level_at(const horde_list_counts *counts, uint32_t level) {
    return level < HORDE_COUNTED_LEVELS ? counts->levels[level] : 0;
}

static json_t *levels_json(const demo *self, const horde_draw_list *list) {
    horde_list_counts counts = horde_crowd_renderer_counts(&self->scene_crowd.renderer, list);
    json_t *levels = json_array();
    for (uint32_t level = 0; level < horde_asset_get_info(self->asset)->level_count; level++) {
        json_array_append_new(levels, json_integer(level_at(&counts, level)));
    }
    return json_pack("{so sI}", "levels", levels, "sprites", (json_int_t)counts.sprites);
}

static void print_levels(const char *label, const demo *self, const horde_draw_list *list) {
    horde_list_counts counts = horde_crowd_renderer_counts(&self->scene_crowd.renderer, list);
    printf("%-10s%u: by level", label, counts.drawn);
    for (uint32_t level = 0; level < horde_asset_get_info(self->asset)->level_count; level++) {
        printf(" %u,", level_at(&counts, level));
    }
    printf(" and %u sprites\n", counts.sprites);
}

static const char *path_used(const demo *self) {
    return horde_path_names[self->scene_crowd.renderer.eye_list->camera.path];
}

static json_t *measurement_json(const demo *self, const horde_measurement *measurement) {
    const horde_crowd_renderer *renderer = &self->scene_crowd.renderer;
    json_t *report = horde_measurement_json(measurement);
    json_object_update_new(report,
                           json_pack("{ss si si sI so so}",                                                  //
                                     "scene", horde_scene_name(self->scene.desc.kind),                       //
                                     "width", self->stage.target.width, "height", self->stage.target.height, //
                                     "cpu_bytes",
                                     (json_int_t)horde_crowd_get_info(self->scene_crowd.crowd)->cpu_bytes, //
                                     "camera", levels_json(self, renderer->eye_list),                      //
                                     "shadow", levels_json(self, renderer->sun_list)));
    json_object_set_new(report, "path", json_string(path_used(self)));
    return report;
}

static void print_measurement(const demo *self, const horde_measurement *measurement) {
    printf("renderer  %s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    printf("scene     %s, %u characters, %dx%d, %u frames\n", horde_scene_name(self->scene.desc.kind),
           measurement->count, self->stage.target.width, self->stage.target.height, measurement->frames);
    printf("path      %s\n", path_used(self));
    printf("frame     %.2f ms (%.1f a second), p99 %.2f ms\n", measurement->frame_ms, 1000 / measurement->frame_ms,
           measurement->p99_ms);
    printf("CPU       %.2f ms, of which %.2f to update and %.2f to cull\n", measurement->cpu_ms, measurement->update_ms,
           measurement->cull_ms);
    if (self->scene_crowd.siege.world) {
        printf("steering  %.2f ms of that update, in a world of %.1f MiB\n", measurement->steer_ms,
               (double)horde_world_get_info(self->scene_crowd.siege.world)->bytes / MEBIBYTE);
    }
    if (measurement->gpu_ms >= 0) {
        printf("GPU       %.2f ms\n", measurement->gpu_ms);
    }
    print_levels("drawn", self, self->scene_crowd.renderer.eye_list);
    print_levels("shadows", self, self->scene_crowd.renderer.sun_list);
    printf("a frame   %" PRIu64 " draw calls, %" PRIu64 " triangles, %" PRIu64 " bytes uploaded\n",
           measurement->draw_calls, measurement->triangles, measurement->upload_bytes);
    printf("memory    %.1f MiB on the GPU, %.1f MiB in the crowd\n", (double)measurement->gpu_bytes / MEBIBYTE,
           (double)horde_crowd_get_info(self->scene_crowd.crowd)->cpu_bytes / MEBIBYTE);
}

static json_t *check_json(const horde_picture_check *check) {
    json_t *bands = json_array();
    for (const horde_band *band = check->bands; band < check->bands + HORDE_CHECK_BANDS; band++) {
        json_array_append_new(bands, json_pack("{sf sf sI sI sf}", "from", band->from, "to", band->to, "pixels",
                                               (json_int_t)band->pixels, "full_detail_pixels",
                                               (json_int_t)band->full_detail_pixels, "error", horde_band_error(band)));
    }
    return json_pack("{sf sf so}", "psnr", check->psnr, "coverage_error", check->worst_coverage_error, "bands", bands);
}

static void print_check(const horde_picture_check *check) {
    printf("picture   PSNR %.1f dB against full detail, both shrunk %d times; coverage within %.1f%%\n\n", check->psnr,
           HORDE_CHECK_SHRINK, check->worst_coverage_error);
    printf("%18s %10s %12s %8s\n", "metres away", "pixels", "full detail", "error");
    for (const horde_band *band = check->bands; band < check->bands + HORDE_CHECK_BANDS; band++) {
        printf("%7.1f to %7.1f %10u %12u %+7.1f%%\n", band->from, band->to, band->pixels, band->full_detail_pixels,
               horde_band_error(band));
    }
}

static horde_status bench(demo *self, bench_options *options, json_t **report, horde_error *error) {
    HORDE_TRY(demo_open(self, &options->scene, NULL, 1, error));
    horde_measurement measurement;
    HORDE_TRY(horde_runner_measure(&self->runner, options->frames ? options->frames : DEFAULT_FRAMES,
                                   options->frames ? 0 : DEFAULT_SECONDS, &measurement, error));
    /* The picture check replaces the draw lists, so they are reported first. */
    if (options->json) {
        *report = measurement_json(self, &measurement);
    } else {
        print_measurement(self, &measurement);
    }
    if (options->check_picture) {
        horde_picture_check check;
        self->runner.settings.path = self->scene_crowd.renderer.eye_list->camera.path; /* one path for all its frames */
        HORDE_TRY(horde_check_picture(&self->runner, &check, error));
        if (options->json) {
            json_object_set_new(*report, "picture", check_json(&check));
        } else {
            print_check(&check);
        }
    }
    return options->json ? horde_print_json(json_incref(*report), HORDE_TIMING_DIGITS, error) : HORDE_OK;
}

static int run(int argc, char **argv) {
    const struct argp_child children[] = {{&scene_file_argp, 0, "The scene:", 1}, {0}};
    const struct argp parser = {flags, parse_flag, "FILE",
                                "Times a crowd of FILE, a .horde file or a model. It needs no display.",
                                .children = children};
    bench_options options = {.scene = scene_options_default()};
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    demo self = {0};
    json_t *report = NULL;
    horde_error error;
    horde_status status = bench(&self, &options, &report, &error);
    json_decref(report);
    demo_close(&self);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command bench_command = {"bench", "Time a crowd on this GPU", run};
