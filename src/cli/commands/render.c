/* horde render: a picture of a scene, or a sequence of them, with no display. */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/demo.h"
#include "cli/paths.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SECONDS 3600
#define MAX_COORDINATE 1e6

enum {
    OPTION_TIME = 0x100,
    OPTION_EYE,
    OPTION_TARGET,
    OPTION_FOV,
    OPTION_FOG,
    OPTION_SUPERSAMPLE,
    OPTION_FRAMES,
    OPTION_FLY
};

typedef struct render_options {
    scene_options scene;
    double time;
    horde_viewpoint viewpoint;
    bool has_eye, has_target, has_fly;
    float fog, fly[3];
    int supersample;
    uint32_t frames;
} render_options;

static const struct argp_option flags[] = {
    {"output", 'o', "OUT.png", 0, "The picture to write", 0},
    {"time", OPTION_TIME, "SECONDS", 0, "How long the scene has been playing (default 0)", 0},
    {"eye", OPTION_EYE, "X,Y,Z", 0, "Where the camera is, in metres from the middle of the crowd", 0},
    {"target", OPTION_TARGET, "X,Y,Z", 0, "What it looks at", 0},
    {"fov", OPTION_FOV, "DEGREES", 0, "Its field of view, from top to bottom", 0},
    {"fog", OPTION_FOG, "DENSITY", 0, "For each metre, such as 0.01", 0},
    {"supersample", OPTION_SUPERSAMPLE, "N", 0, "Draw N times as large, and shrink", 0},
    {"frames", OPTION_FRAMES, "N", 0, "Write N frames, 1/60 s apart, as OUT-0000.png and on", 0},
    {"fly", OPTION_FLY, "X,Y,Z", 0, "The camera's velocity through those frames, in metres a second", 0},
    {0},
};

static void parse_vector(struct argp_state *state, const char *flag, char *text, float vector[3]) {
    for (int i = 0; i < 3; i++) {
        const char *part = strsep(&text, ",");
        if ((i < 2) != (text != NULL)) {
            argp_error(state, "%s takes three numbers, such as 0,2,10", flag);
            return;
        }
        vector[i] = (float)argument_number(state, flag, part, -MAX_COORDINATE, MAX_COORDINATE);
    }
}

static error_t parse_flag(int key, char *text, struct argp_state *state) {
    render_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->scene;
        return 0;
    case 'o':
        options->scene.output = text;
        return 0;
    case OPTION_TIME:
        options->time = argument_number(state, "--time", text, 0, MAX_SECONDS);
        return 0;
    case OPTION_EYE:
        parse_vector(state, "--eye", text, options->viewpoint.eye);
        options->has_eye = true;
        return 0;
    case OPTION_TARGET:
        parse_vector(state, "--target", text, options->viewpoint.target);
        options->has_target = true;
        return 0;
    case OPTION_FOV:
        options->viewpoint.field_of_view = (float)argument_number(state, "--fov", text, 1, 170);
        return 0;
    case OPTION_FOG:
        options->fog = (float)argument_number(state, "--fog", text, 0, 10);
        return 0;
    case OPTION_SUPERSAMPLE:
        options->supersample = (int)argument_whole(state, "--supersample", text, 1, 8);
        return 0;
    case OPTION_FRAMES:
        options->frames = (uint32_t)argument_whole(state, "--frames", text, 1, SCENE_MAX_FRAMES);
        return 0;
    case OPTION_FLY:
        parse_vector(state, "--fly", text, options->fly);
        options->has_fly = true;
        return 0;
    case ARGP_KEY_END:
        if (!options->scene.output) {
            argp_error(state, "name the picture to write with -o OUT.png");
        }
        if (options->has_fly && !options->frames) {
            argp_error(state, "--fly goes with --frames");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static horde_status aim(horde_stage_settings *settings, const render_options *options, horde_error *error) {
    horde_viewpoint *viewpoint = &settings->viewpoint;
    float usual_distance = horde_viewpoint_distance(viewpoint);
    if (options->has_eye) {
        memcpy(viewpoint->eye, options->viewpoint.eye, sizeof viewpoint->eye);
    }
    if (options->has_target) {
        memcpy(viewpoint->target, options->viewpoint.target, sizeof viewpoint->target);
    }
    if (horde_viewpoint_distance(viewpoint) < 1e-3F) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the camera's eye and its target are at the same place");
    }
    if (options->viewpoint.field_of_view > 0) {
        viewpoint->field_of_view = options->viewpoint.field_of_view;
        viewpoint->far = viewpoint->span > 0 ? 0 : viewpoint->far;
        viewpoint->span = 0;
    }
    if (viewpoint->span > 0) {
        /* An orthographic camera keeps its distance, or its near plane could cut into the crowd. */
        const float back[3] = {viewpoint->eye[0] - viewpoint->target[0], viewpoint->eye[1] - viewpoint->target[1],
                               viewpoint->eye[2] - viewpoint->target[2]};
        horde_viewpoint_stand_back(viewpoint, back, usual_distance);
    } else {
        settings->shadow_reach = fmaxf(settings->shadow_reach, 1.5F * horde_viewpoint_distance(viewpoint));
    }
    settings->light.fog_density = options->fog;
    return HORDE_OK;
}

static horde_status write_frame(horde_runner *runner, const render_options *options, uint32_t frame,
                                horde_error *error) {
    const char *path = options->scene.output;
    char numbered[PATH_MAX + 16];
    if (options->frames) {
        const char *dot = strrchr(path, '.');
        int stem = (int)(dot && strcasecmp(dot, ".png") == 0 ? (size_t)(dot - path) : strlen(path));
        snprintf(numbered, sizeof numbered, "%.*s-%04u.png", stem, path, frame);
        path = numbered;
    }
    horde_picture picture;
    HORDE_TRY(horde_runner_picture(runner, &picture, error));
    horde_picture_shrink(&picture, options->supersample);
    horde_status status = horde_picture_write_png(&picture, path, error);
    horde_picture_destroy(&picture);
    return status;
}

static horde_status render(demo *self, render_options *options, horde_error *error) {
    HORDE_TRY(path_check_output(options->scene.output, ".png", (horde_names){&options->scene.file, 1}, error));
    HORDE_TRY(demo_open(self, &options->scene, NULL, options->supersample, error));
    horde_runner *runner = &self->runner;
    HORDE_TRY(aim(&runner->settings, options, error));
    horde_viewpoint start = runner->settings.viewpoint;
    uint32_t frame = 0;
    do {
        double elapsed = (double)frame / HORDE_SCENE_RATE;
        for (int i = 0; i < 3; i++) {
            runner->settings.viewpoint.eye[i] = (float)(start.eye[i] + options->fly[i] * elapsed);
            runner->settings.viewpoint.target[i] = (float)(start.target[i] + options->fly[i] * elapsed);
        }
        HORDE_TRY(horde_runner_advance(runner, options->time + elapsed, error));
        HORDE_TRY(write_frame(runner, options, frame, error));
    } while (++frame < options->frames);
    return HORDE_OK;
}

static int run(int argc, char **argv) {
    const struct argp_child children[] = {{&scene_file_argp, 0, "The scene:", 1}, {0}};
    const struct argp parser = {flags, parse_flag, "FILE -o OUT.png",
                                "Draws a crowd of FILE, a .horde file or a model, into a PNG. It needs no display.",
                                .children = children};
    render_options options = {.scene = scene_options_default(), .supersample = 1};
    options.scene.path = HORDE_PATH_RASTER; /* a choice by timing would make the picture differ between runs */
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    demo self = {0};
    horde_error error;
    horde_status status = render(&self, &options, &error);
    demo_close(&self);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command render_command = {"render", "Draw a crowd into a PNG, with no display", run};
