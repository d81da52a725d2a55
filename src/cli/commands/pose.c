/* horde pose: one pose as a Wavefront OBJ file, decoded as the runtime decodes it. */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/outfit.h"
#include "cli/paths.h"
#include "cli/report.h"
#include "stage/output.h"

#include <math.h>
#include <stdlib.h>

typedef struct arguments {
    const char *path, *output, *clip;
    double seconds;
    uint32_t level;
    outfit_options outfit;
} arguments;

typedef struct pose {
    const arguments *wanted;
    const horde_asset *asset;
    outfit outfit;
    uint32_t clip;
    float *positions, *normals;
} pose;

enum {
    KEY_CLIP = 0x100,
    KEY_TIME,
    KEY_LEVEL
};

static error_t parse(int key, char *argument, struct argp_state *state) {
    arguments *self = state->input;
    char *end = NULL;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &self->path;
        state->child_inputs[1] = &self->outfit;
        return 0;
    case 'o':
        self->output = argument;
        return 0;
    case KEY_CLIP:
        self->clip = argument;
        return 0;
    case KEY_TIME:
        self->seconds = strtod(argument, &end);
        if (end == argument || *end || !isfinite(self->seconds)) {
            argp_error(state, "--time takes a number of seconds, not '%s'", argument);
        }
        return 0;
    case KEY_LEVEL:
        self->level = (uint32_t)argument_whole(state, "--lod", argument, 0, UINT32_MAX);
        return 0;
    case ARGP_KEY_END:
        if (!self->output) {
            argp_error(state, "-o OUT.obj is missing");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void print_mesh(FILE *out, const pose *self) {
    const horde_level *level = &self->outfit.level;
    const horde_vertex *vertices = self->outfit.vertices;
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        const float *position = self->positions + (size_t)vertices[i].animated * 3;
        fprintf(out, "v %.9g %.9g %.9g\n", position[0], position[1], position[2]);
    }
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        fprintf(out, "vt %.7g %.7g\n", vertices[i].uv[0], 1 - vertices[i].uv[1]); /* OBJ's V goes up */
    }
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        const float *normal = self->normals + (size_t)vertices[i].animated * 3;
        fprintf(out, "vn %.6f %.6f %.6f\n", normal[0], normal[1], normal[2]);
    }
    for (uint32_t p = 0; p < level->part_count; p++) {
        const horde_part *part = &self->outfit.parts[p];
        const uint32_t *pieces = self->outfit.part_pieces;
        if (pieces[p] != (p ? pieces[p - 1] : HORDE_NONE)) {
            fputs("o ", out);
            const char *name = horde_asset_get_name(self->asset, HORDE_NAME_PIECE, pieces[p]);
            report_name(out, name ? name : "body");
            fputc('\n', out);
        }
        fprintf(out, "g material_%u\n", part->material);
        for (uint32_t i = 0; i < part->index_count; i++) {
            uint32_t number = self->outfit.indices[part->first_index + i] + 1;
            fprintf(out, "%s %u/%u/%u%s", i % 3 == 0 ? "f" : "", number, number, number, i % 3 == 2 ? "\n" : "");
        }
    }
}

static bool print_pose(const void *context, FILE *out) {
    const pose *self = context;
    const horde_clip *clip = horde_asset_get_clip(self->asset, self->clip);
    fputs("# clip '", out);
    report_name(out, clip->name);
    fprintf(out, "' at %g s, level %u\n", fmin(fmax(self->wanted->seconds, 0), clip->duration), self->wanted->level);
    print_mesh(out, self);
    return true;
}

static horde_status write_pose(const arguments *wanted, const horde_asset *asset, horde_error *error) {
    pose self = {.wanted = wanted, .asset = asset};
    HORDE_TRY(path_check_output(wanted->output, ".obj", (horde_names){&wanted->path, 1}, error));
    HORDE_TRY(load_find_clip(asset, wanted->path, wanted->clip, &self.clip, error));
    HORDE_TRY(load_check_level(asset, wanted->path, wanted->level, error));
    size_t floats = (size_t)horde_asset_get_info(asset)->animated_vertex_count * 3;
    self.positions = calloc(floats * 2, sizeof *self.positions);
    if (!self.positions) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    self.normals = self.positions + floats;
    horde_status status = horde_asset_pose(asset, self.clip, wanted->seconds, self.positions, self.normals, error);
    if (status == HORDE_OK) {
        status = outfit_build(&self.outfit, asset, wanted->path, wanted->level, &wanted->outfit, error);
    }
    if (status == HORDE_OK) {
        status = horde_write_stream(wanted->output, print_pose, &self, error);
    }
    outfit_free(&self.outfit);
    free(self.positions);
    return status;
}

static int run(int argc, char **argv) {
    static const struct argp_option flags[] = {
        {"output", 'o', "OUT.obj", 0, "The file to write", 0},
        {"clip", KEY_CLIP, "NAME|INDEX", 0, "The clip (default: the first)", 0},
        {"time", KEY_TIME, "SECONDS", 0, "From the clip's start, and clamped to the clip (default 0)", 0},
        {"lod", KEY_LEVEL, "K", 0, "The mesh level (default 0, the full mesh)", 0},
        {0},
    };
    static const struct argp_child children[] = {
        {&load_file_argp, 0, NULL, 0}, {&outfit_options_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Writes one pose of a .horde file or a model as an OBJ file, decoded as the runtime decodes it.",
        .children = children,
    };
    arguments self = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &self);
    horde_error error;
    horde_asset *asset = load_asset(self.path, self.output, &error);
    bool done = asset && write_pose(&self, asset, &error) == HORDE_OK;
    horde_asset_destroy(asset);
    return done ? EXIT_SUCCESS : command_fail(&error);
}

const command pose_command = {"pose", "Write one pose as an OBJ file", run};
