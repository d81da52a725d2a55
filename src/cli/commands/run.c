/* horde run: a game written in Lua. */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/paths.h"
#include "cli/run/loop.h"

#include <stdlib.h>
#include <string.h>

#define LAST_FRAME ((uint64_t)1 << 52)

enum {
    KEY_HEADLESS = 0x100,
    KEY_FRAMES,
    KEY_STEP,
    KEY_SIZE,
    KEY_SEED,
    KEY_PRESS,
    KEY_MOUSE,
    KEY_WHEEL,
    HEADLESS_FRAMES = 60
};

/* Ends `text` at the last `separator`, and returns what followed it, or NULL. */
static char *split(char *text, char separator) {
    char *found = strrchr(text, separator);
    if (found) {
        *found++ = 0;
    }
    return found;
}

static scripted_input parse_press(struct argp_state *state, char *text) {
    scripted_input press = {.first = 1, .last = LAST_FRAME};
    char *first = split(text, '@');
    if (first) {
        const char *last = split(first, '-');
        press.first = argument_whole(state, "--press", first, 1, LAST_FRAME);
        press.last = last ? argument_whole(state, "--press", last, press.first, LAST_FRAME) : press.first;
    }
    press.key = input_find_key(text);
    if (press.key == INPUT_NO_KEY) {
        argp_error(state, "--press takes a key such as 'w', 'space' or 'mouse left', not '%s'", text);
    }
    return press;
}

static scripted_input parse_mouse(struct argp_state *state, char *text) {
    const char *frame = split(text, '@');
    const char *y = split(text, ',');
    if (!y) {
        argp_error(state, "--mouse takes X,Y, not '%s'", text);
    }
    return (scripted_input){
        .mouse = {(float)argument_number(state, "--mouse", text, 0, 1),
                  (float)argument_number(state, "--mouse", y, 0, 1)},
        .first = frame ? argument_whole(state, "--mouse", frame, 1, LAST_FRAME) : 1,
    };
}

static scripted_input parse_wheel(struct argp_state *state, char *text) {
    const char *frame = split(text, '@');
    return (scripted_input){
        .turns_wheel = true,
        .wheel = (float)argument_number(state, "--wheel", text, -1000, 1000),
        .first = frame ? argument_whole(state, "--wheel", frame, 1, LAST_FRAME) : 1,
    };
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    run_options *self = state->input;
    switch (key) {
    case 'o':
        self->output = argument;
        return 0;
    case KEY_HEADLESS:
        self->headless = true;
        return 0;
    case KEY_FRAMES:
        self->frames = argument_whole(state, "--frames", argument, 1, LAST_FRAME);
        return 0;
    case KEY_STEP:
        self->step = argument_number(state, "--step", argument, 1e-6, 3600);
        return 0;
    case KEY_SIZE:
        argument_size(state, argument, &self->width, &self->height);
        return 0;
    case KEY_SEED:
        self->seed = (int64_t)argument_whole(state, "--seed", argument, 0, UINT32_MAX);
        return 0;
    case KEY_PRESS:
        self->scripted[self->scripted_count++] = parse_press(state, argument);
        return 0;
    case KEY_MOUSE:
        self->scripted[self->scripted_count++] = parse_mouse(state, argument);
        return 0;
    case KEY_WHEEL:
        self->scripted[self->scripted_count++] = parse_wheel(state, argument);
        return 0;
    case ARGP_KEY_ARGS:
        self->arguments = state->argv + state->next;
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "give a GAME.lua");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int run(int argc, char **argv) {
    static const struct argp_option flags[] = {
        {"size", KEY_SIZE, "WxH", 0, "Of the window or the picture (default 1280x720)", 0},
        {"headless", KEY_HEADLESS, NULL, 0, "Needs no display, and draws only the last frame", 0},
        {"frames", KEY_FRAMES, "N", 0, "Stop after this many (default: never, or 60 when headless)", 0},
        {"step", KEY_STEP, "SECONDS", 0, "A fixed time for each frame (default: real time, or 1/60 when headless)", 0},
        {"seed", KEY_SEED, "N", 0, "For math.random (default: chance, or 1 when headless)", 0},
        {"press", KEY_PRESS, "KEY[@FRAME[-FRAME]]", 0, "Hold a key: always, or in those frames, counted from 1", 0},
        {"mouse", KEY_MOUSE, "X,Y[@FRAME]", 0, "Move the mouse; 0,0 is the top left and 1,1 the bottom right", 0},
        {"wheel", KEY_WHEEL, "NOTCHES[@FRAME]", 0, "Turn the wheel; above 0 is away from the user", 0},
        {"output", 'o', "OUT.png", 0, "Write the last frame", 0},
        {0},
    };
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .args_doc = "GAME.lua [ARGUMENT...]",
        .doc = "Runs a Lua script, and gives it a window, a camera, input, a ground, a sun and a line of text."
               "\vPut -- before any ARGUMENT that starts with a dash.",
    };
    run_options options = {
        .width = 1280, .height = 720, .seed = -1, .scripted = calloc((size_t)argc, sizeof(scripted_input))};
    horde_error error;
    if (!options.scripted) {
        (void)HORDE_OUT_OF_MEMORY(&error);
        return command_fail(&error);
    }
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    if (options.headless) {
        options.frames = options.frames ? options.frames : HEADLESS_FRAMES;
        options.step = options.step > 0 ? options.step : 1.0 / 60;
        options.seed = options.seed >= 0 ? options.seed : 1;
    }
    horde_names inputs = {(const char *const *)options.arguments, 1};
    bool writable = !options.output || path_check_output(options.output, ".png", inputs, &error) == HORDE_OK;
    int status = writable ? run_game(&options) : command_fail(&error);
    free(options.scripted);
    return status;
}

const command run_command = {"run", "Run a game written in Lua", run};
