/* horde bake: model files to a .horde file. */
#include "cli/bake_options.h"
#include "cli/command.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <stdlib.h>

typedef struct arguments {
    bake_options options;
    const char *output;
    FILE *report;
} arguments;

enum {
    KEY_CLIP = 0x100
};

static error_t parse(int key, char *argument, struct argp_state *state) {
    arguments *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &self->options;
        return 0;
    case 'o':
        self->output = argument;
        return 0;
    case KEY_CLIP:
        bake_options_keep_clip(&self->options, argument);
        return 0;
    case ARGP_KEY_END:
        if (!self->output) {
            argp_error(state, "-o OUT.horde is missing");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void print_report(void *user, const horde_asset *asset) {
    const arguments *self = user;
    report_asset(self->report, self->output, asset);
}

static int run(int argc, char **argv) {
    static const struct argp_option flags[] = {
        {"output", 'o', "OUT.horde", 0, "The file to write", 0},
        {"clip", KEY_CLIP, "NAME|INDEX", 0, "Bake only the clips named; may be repeated", 0},
        {0},
    };
    const struct argp_child children[] = {{bake_options_argp(), 0, NULL, 0}, {0}};
    const struct argp parser = {
        .options = flags,
        .parser = parse,
        .args_doc = "MODEL [CLIP_FILE...] -o OUT.horde\nRECIPE.json -o OUT.horde",
        .doc = "Bakes a character. Further files lend their clips to the first file's mesh.",
        .children = children,
    };
    arguments self = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &self);
    self.report = path_is_standard_output(self.output) ? stderr : stdout;
    self.options.desc.on_written = print_report;
    self.options.desc.user = &self;
    horde_error error;
    horde_status status = bake_options_check_output(&self.options, self.output, ".horde", &error);
    status = status == HORDE_OK ? horde_bake_to_file(&self.options.desc, self.output, &error) : status;
    bake_options_free(&self.options);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command bake_command = {"bake", "Bake a model and its clips into a .horde file", run};
