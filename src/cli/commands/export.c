/* horde export: a character for engines that cannot link C. */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/export/job.h"
#include "cli/load.h"

#include <stdlib.h>
#include <string.h>

typedef struct arguments {
    export_options options;
    horde_status (*write)(export_job *job, horde_error *error);
    const char *sprite_flag; /* the last one given */
} arguments;

enum {
    KEY_TO = 0x100,
    KEY_CLIP,
    KEY_RATE,
    KEY_LEVEL,
    KEY_MAX_SIZE,
    KEY_SIZE,
    KEY_ELEVATION,
    KEY_DIRECTIONS
};

static void finish(arguments *self, struct argp_state *state) {
    if (!self->write) {
        argp_error(state, "--to vat or --to sprites is missing");
    }
    if (!self->options.output || !*self->options.output) {
        argp_error(state, "-o FOLDER is missing");
    }
    if (self->sprite_flag && self->write != export_sheets) {
        argp_error(state, "%s goes with --to sprites", self->sprite_flag);
    }
    if (self->options.frames_per_second == 0) {
        self->options.frames_per_second = self->write == export_vat ? 30 : 12;
    }
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    arguments *self = state->input;
    export_options *options = &self->options;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->path;
        state->child_inputs[1] = &options->outfit;
        return 0;
    case 'o':
        options->output = argument;
        return 0;
    case KEY_TO:
        if (strcmp(argument, "vat") != 0 && strcmp(argument, "sprites") != 0) {
            argp_error(state, "--to takes vat or sprites, not '%s'", argument);
        }
        self->write = strcmp(argument, "vat") == 0 ? export_vat : export_sheets;
        return 0;
    case KEY_CLIP:
        options->clips[options->clip_count++] = argument;
        return 0;
    case KEY_RATE:
        options->frames_per_second = argument_number(state, "--fps", argument, 0.01, 1000);
        return 0;
    case KEY_LEVEL:
        options->level = (uint32_t)argument_whole(state, "--lod", argument, 0, UINT32_MAX);
        return 0;
    case KEY_MAX_SIZE:
        options->max_size = (uint32_t)argument_whole(state, "--max-size", argument, 1, 16384);
        return 0;
    case KEY_SIZE:
        options->size = (uint32_t)argument_whole(state, self->sprite_flag = "--size", argument, 1, 4096);
        return 0;
    case KEY_ELEVATION:
        options->elevation = argument_number(state, self->sprite_flag = "--elevation", argument, -90, 90);
        return 0;
    case KEY_DIRECTIONS:
        options->directions = (uint32_t)argument_whole(state, self->sprite_flag = "--directions", argument, 1, 360);
        return 0;
    case ARGP_KEY_END:
        finish(self, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static horde_status export_file(const arguments *self, horde_error *error) {
    horde_asset *asset = load_asset(self->options.path, NULL, error);
    if (!asset) {
        return error->status;
    }
    export_job job;
    horde_status status = export_job_open(&job, asset, &self->options, error);
    status = status == HORDE_OK ? self->write(&job, error) : status;
    status = status == HORDE_OK ? export_folder_commit(&job.folder, error) : status;
    export_job_close(&job);
    horde_asset_destroy(asset);
    return status;
}

static int run(int argc, char **argv) {
    static const struct argp_option flags[] = {
        {"to", KEY_TO, "vat|sprites", 0, "Vertex animation textures with a GLB, or sprite sheets", 0},
        {"output", 'o', "FOLDER", 0, "Where to write; it is made if need be", 0},
        {"clip", KEY_CLIP, "NAME|INDEX", 0, "A clip to export; may be repeated (default: all)", 0},
        {"fps", KEY_RATE, "N", 0, "Frames a second (default 30 for vat, 12 for sprites)", 0},
        {"lod", KEY_LEVEL, "K", 0, "The mesh level (default 0, the full mesh)", 0},
        {"max-size", KEY_MAX_SIZE, "PIXELS", 0, "The longest side of a texture or sheet (default 2048)", 0},
        {0, 0, 0, 0, "For sprites:", 1},
        {"size", KEY_SIZE, "PIXELS", 0, "The longest side of the character at rest (default 96)", 1},
        {"elevation", KEY_ELEVATION, "DEGREES", 0, "0 looks from the side, and 90 from above (default 30)", 1},
        {"directions", KEY_DIRECTIONS, "N", 0, "How many ways the character faces (default 8)", 1},
        {0},
    };
    static const struct argp_child children[] = {
        {&load_file_argp, 0, NULL, 0}, {&outfit_options_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Writes a .horde file or a model in a form for engines that cannot link C.",
        .children = children,
    };
    arguments self = {.options = {.max_size = 2048, .size = 96, .directions = 8, .elevation = 30}};
    self.options.clips = calloc((size_t)argc, sizeof *self.options.clips);
    if (self.options.clips) {
        argp_parse(&parser, argc, argv, 0, NULL, &self);
    }
    horde_error error;
    horde_status status = self.options.clips ? export_file(&self, &error) : (horde_status)HORDE_OUT_OF_MEMORY(&error);
    free((void *)self.options.clips);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command export_command = {"export", "Write animation textures or sprite sheets for other engines", run};
