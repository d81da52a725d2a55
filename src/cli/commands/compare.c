/* horde compare: every way to draw a crowd, measured on the user's character and GPU. */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/bake_options.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/scene_options.h"
#include "compare/report/report.h"
#include "stage/output.h"
#include "stage/scene_crowd.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum {
    OPTION_METHOD = 0x600,
    OPTION_FRAMES,
    OPTION_TIME_LIMIT,
    OPTION_MEMORY_LIMIT,
    OPTION_JSON,
    OPTION_HTML
};

typedef struct compare_options {
    scene_options scene;
    bake_options bake;
    horde_compare_desc desc;
    bool json;
    const char *html;
} compare_options;

static const struct argp_option flags[] = {
    {"method", OPTION_METHOD, "NAME,...", 0,
     "Only these: cpu-skin, vertex-skin, compute-skin, compute-shared, sprites, ant, ant-ordered, static, bones, "
     "baked, horde, horde-raster, horde-compute, culled-skin",
     0},
    {"frames", OPTION_FRAMES, "N", 0, "Frames to time for a row, if they fit the time limit (default 60)", 0},
    {"time-limit", OPTION_TIME_LIMIT, "SECONDS", 0,
     "For a row's timed frames; a method that needs longer for one is not run (default 5)", 0},
    {"memory-limit", OPTION_MEMORY_LIMIT, "SIZE", 0, "Of GPU memory, for a method (default 2G)", 0},
    {"json", OPTION_JSON, NULL, 0, "Print JSON in place of the table", 0},
    {"html", OPTION_HTML, "OUT.html", 0, "Also write a page with charts and pictures", 0},
    {0},
};

static void parse_methods(compare_options *options, char *text, struct argp_state *state) {
    while (text) {
        const char *name = strsep(&text, ",");
        int found = 0;
        while (found < HORDE_METHOD_COUNT && strcmp(horde_methods[found]->name, name) != 0) {
            found++;
        }
        if (found == HORDE_METHOD_COUNT) {
            argp_error(state, "there is no method '%s'", name);
            return;
        }
        options->desc.methods |= 1U << found;
    }
}

static error_t parse_flag(int key, char *text, struct argp_state *state) {
    compare_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->scene;
        state->child_inputs[1] = &options->bake;
        return 0;
    case OPTION_METHOD:
        parse_methods(options, text, state);
        return 0;
    case OPTION_FRAMES:
        options->desc.frames = (uint32_t)argument_whole(state, "--frames", text, 1, SCENE_MAX_FRAMES);
        return 0;
    case OPTION_TIME_LIMIT:
        options->desc.seconds = argument_number(state, "--time-limit", text, 0.001, 86400);
        return 0;
    case OPTION_MEMORY_LIMIT:
        options->desc.memory_limit = argument_bytes(state, "--memory-limit", text);
        return 0;
    case OPTION_JSON:
        options->json = true;
        return 0;
    case OPTION_HTML:
        options->html = text;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void show_progress(const horde_row *row) {
    fprintf(stderr, ERASE_LINE "measuring %s with %s", row->method->name, horde_format_count(row->count).text);
}

static int compare_counts(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static horde_status complete_desc(compare_options *options, horde_sources *sources, horde_error *error) {
    const horde_asset *asset = horde_sources_get(sources, HORDE_SOURCE_USER, error);
    if (!asset) {
        return error->status;
    }
    scene_options *scene = &options->scene;
    uint32_t clip = HORDE_NONE;
    if (scene->clip) {
        HORDE_TRY(load_find_clip(asset, horde_sources_path(sources), scene->clip, &clip, error));
    }
    qsort(scene->counts, scene->count_count, sizeof *scene->counts, compare_counts);
    horde_compare_desc *desc = &options->desc;
    desc->sources = sources;
    desc->scene = scene_options_desc(scene, scene->counts[scene->count_count - 1], clip);
    desc->counts = scene->counts;
    desc->count_count = scene->count_count;
    desc->quality = scene->quality;
    desc->full_detail = scene->full_detail;
    desc->path = scene->path;
    desc->host = horde_thread_host(&scene->threads);
    desc->on_start = isatty(STDERR_FILENO) ? show_progress : NULL;
    return HORDE_OK;
}

/* The page comes first, since a closed pipe ends the program; the figures are printed even if it fails. */
static horde_status report(const horde_comparison *comparison, const compare_options *options, horde_error *error) {
    horde_status status = options->html ? horde_write_page(comparison, options->html, error) : HORDE_OK;
    if (options->json) {
        HORDE_TRY(horde_print_json(horde_comparison_json(comparison), HORDE_TIMING_DIGITS, error));
    } else {
        horde_write_table(comparison, stdout);
    }
    return status;
}

static horde_status compare(compare_options *options, horde_sources *sources, horde_stage *stage, horde_error *error) {
    if (options->html) {
        HORDE_TRY(bake_options_check_output(&options->bake, options->html, ".html", error));
    }
    options->bake.extras.no_variety = true; /* the other methods can draw only one look */
    sources->desc = options->bake.desc;
    HORDE_TRY(complete_desc(options, sources, error));
    const scene_options *scene = &options->scene;
    HORDE_TRY(horde_stage_open(stage, NULL, scene->width, scene->height, scene->context, error));
    horde_comparison comparison;
    horde_status status = horde_compare(&comparison, &options->desc, stage, error);
    if (options->desc.on_start) {
        fputs(ERASE_LINE, stderr);
    }
    if (status == HORDE_OK) {
        status = report(&comparison, options, error);
    }
    horde_comparison_destroy(&comparison);
    return status;
}

static int run(int argc, char **argv) {
    const struct argp_child children[] = {{&scene_options_argp, 0, "The scene (--count takes a list):", 1},
                                          {bake_options_argp(), 0, "The bake:", 2},
                                          {0}};
    const struct argp parser = {flags, parse_flag, "MODEL [CLIP_FILE...]",
                                "Measures every way to draw a crowd of MODEL on this GPU, and recommends one.",
                                .children = children};
    compare_options options = {.scene = scene_options_default(),
                               .desc = {.frames = 60, .seconds = 5, .memory_limit = UINT64_C(2) << 30}};
    options.scene.takes_counts = true;
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    horde_sources sources = {0};
    horde_stage stage = {0};
    horde_error error;
    horde_status status = compare(&options, &sources, &stage, &error);
    horde_stage_close(&stage);
    horde_sources_destroy(&sources);
    bake_options_free(&options.bake);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command compare_command = {"compare", "Measure every way to draw a crowd of a model", run};
