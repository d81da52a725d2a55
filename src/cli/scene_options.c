#include "cli/scene_options.h"

#include "cli/arguments.h"

#include <string.h>

enum {
    FEWEST_FOR_FIELD = 500, /* a smaller crowd stands mostly below that scene's view, so the default is group */
    FEWEST_IN_SIGHT = 100,  /* with fewer, the picture of field may be empty */
    MAX_THREADS = 256
};

enum {
    OPTION_SCENE = 0x500,
    OPTION_COUNT,
    OPTION_CLIP,
    OPTION_SIZE,
    OPTION_SEED,
    OPTION_FULL_DETAIL,
    OPTION_QUALITY,
    OPTION_CULL_THREADS,
    OPTION_GL,
    OPTION_PATH,
    OPTION_VARIED
};

static const struct argp_option flags[] = {
    {"scene", OPTION_SCENE, "top|field|siege|group", 0, "Default: field, or group for fewer than 500", 0},
    {"count", OPTION_COUNT, "N", 0, "How many characters (default 1000)", 0},
    {"clip", OPTION_CLIP, "NAME|INDEX", 0, "What they all play (default: the first clips that loop)", 0},
    {"size", OPTION_SIZE, "WxH", 0, "In pixels", 0},
    {"seed", OPTION_SEED, "N", 0, "For places, headings and phases (default 1)", 0},
    {"varied", OPTION_VARIED, NULL, 0, "Give each random pieces, variant and dyes, where the asset has them", 0},
    {"full-detail", OPTION_FULL_DETAIL, NULL, 0, "No culling, mesh levels or sprites", 0},
    {"quality", OPTION_QUALITY, "Q", 0, "Twice the quality allows half the error in pixels (default 1)", 0},
    {"cull-threads", OPTION_CULL_THREADS, "N", 0, "Threads to lend the crowd and its steering (default 1)", 0},
    {"gl", OPTION_GL, "core|es", 0, "OpenGL or OpenGL ES (default: the first that works)", 0},
    {"path", OPTION_PATH, "auto|raster|compute", 0,
     "Cull on the CPU and rasterise in hardware, or do both in compute shaders (default: time both; render takes "
     "raster)",
     0},
    {0},
};

scene_options scene_options_default(void) {
    return (scene_options){.counts = {1000},
                           .count_count = 1,
                           .width = 1920,
                           .height = 1080,
                           .seed = 1,
                           .threads = 1,
                           .path = HORDE_PATH_AUTO};
}

horde_scene_desc scene_options_desc(const scene_options *options, uint32_t count, uint32_t clip) {
    horde_scene_kind usual = count < FEWEST_FOR_FIELD ? HORDE_SCENE_GROUP : HORDE_SCENE_FIELD;
    return (horde_scene_desc){options->has_kind ? options->kind : usual, count, clip, options->seed};
}

static void parse_scene(scene_options *options, const char *text, struct argp_state *state) {
    for (horde_scene_kind kind = 0; kind <= HORDE_SCENE_GROUP; kind++) {
        if (strcmp(text, horde_scene_name(kind)) == 0) {
            options->has_kind = true;
            options->kind = kind;
            return;
        }
    }
    argp_error(state, "--scene takes top, field, siege or group, not '%s'", text);
}

static void parse_path(scene_options *options, const char *text, struct argp_state *state) {
    for (horde_path path = 0; horde_path_names[path]; path++) {
        if (strcmp(text, horde_path_names[path]) == 0) {
            options->path = path;
            return;
        }
    }
    argp_error(state, "--path takes auto, raster or compute, not '%s'", text);
}

static void parse_counts(scene_options *options, char *text, struct argp_state *state) {
    /* "100,000" is a likely mistake. It fails, since "000" is not a valid count. */
    options->count_count = 0;
    while (text) {
        if (options->count_count == SCENE_MAX_COUNTS) {
            argp_error(state, "--count takes up to %d numbers", SCENE_MAX_COUNTS);
            return;
        }
        const char *part = strsep(&text, options->takes_counts ? "," : "");
        uint32_t count = (uint32_t)argument_whole(state, "--count", part, 1, SCENE_MAX_COUNT);
        bool repeated = false;
        for (size_t i = 0; i < options->count_count; i++) {
            repeated |= options->counts[i] == count;
        }
        if (!repeated) {
            options->counts[options->count_count++] = count;
        }
    }
}

static error_t parse_flag(int key, char *text, struct argp_state *state) {
    scene_options *options = state->input;
    switch (key) {
    case OPTION_SCENE:
        parse_scene(options, text, state);
        return 0;
    case OPTION_COUNT:
        parse_counts(options, text, state);
        return 0;
    case OPTION_CLIP:
        options->clip = text;
        return 0;
    case OPTION_SIZE:
        argument_size(state, text, &options->width, &options->height);
        return 0;
    case OPTION_SEED:
        options->seed = argument_whole(state, "--seed", text, 0, UINT32_MAX);
        return 0;
    case OPTION_VARIED:
        options->varied = true;
        return 0;
    case OPTION_FULL_DETAIL:
        options->full_detail = true;
        return 0;
    case OPTION_QUALITY:
        options->quality = (float)argument_number(state, "--quality", text, 0.001, 1000);
        return 0;
    case OPTION_CULL_THREADS:
        options->threads = (int)argument_whole(state, "--cull-threads", text, 1, MAX_THREADS);
        return 0;
    case OPTION_GL:
        if (strcmp(text, "es") != 0 && strcmp(text, "core") != 0) {
            argp_error(state, "--gl takes core or es, not '%s'", text);
        }
        options->context = strcmp(text, "es") == 0 ? HORDE_CONTEXT_ES : HORDE_CONTEXT_CORE;
        return 0;
    case OPTION_PATH:
        parse_path(options, text, state);
        return 0;
    case ARGP_KEY_SUCCESS:
        if (options->has_kind && options->kind == HORDE_SCENE_FIELD && options->counts[0] < FEWEST_IN_SIGHT) {
            fputs("horde: note: so few stand below the usual view of --scene field; --scene group shows them\n",
                  stderr);
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static error_t parse_file_or_flag(int key, char *text, struct argp_state *state) {
    scene_options *options = state->input;
    if (key == ARGP_KEY_ARG && !options->file) {
        options->file = text;
        return 0;
    }
    if (key == ARGP_KEY_END && !options->file) {
        argp_error(state, "name a .horde file or a model");
    }
    return parse_flag(key, text, state);
}

const struct argp scene_options_argp = {.options = flags, .parser = parse_flag};
const struct argp scene_file_argp = {.options = flags, .parser = parse_file_or_flag};
