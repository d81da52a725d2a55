#include "cli/run/loop.h"

#include "cli/command.h"
#include "cli/run/game.h"
#include "stage/text.h"
#include "stage/timing.h"
#include "stage/window.h"

#include <math.h>
#include <stdlib.h>

/* After a stall the game slows down, and does not leap. */
#define LONGEST_STEP 0.1

typedef struct theatre {
    horde_window window;
    horde_headless *headless;
    horde_target target;
    horde_stage *stage;
    horde_text *text;
} theatre;

static horde_status open_theatre(theatre *self, const run_options *options, horde_error *error) {
    if (options->headless) {
        self->headless = horde_headless_create(HORDE_CONTEXT_ANY, error);
        if (!self->headless) {
            return error->status;
        }
        HORDE_TRY(horde_target_create(&self->target, options->width, options->height, error));
    } else {
        HORDE_TRY(horde_window_open(&self->window, options->arguments[0], options->width, options->height,
                                    HORDE_CONTEXT_ANY, error));
    }
    self->stage = horde_stage_create(error);
    self->text = self->stage ? horde_text_create(error) : NULL;
    return self->text ? HORDE_OK : error->status;
}

static void close_theatre(theatre *self) {
    horde_text_destroy(self->text);
    horde_stage_destroy(self->stage);
    if (self->headless) {
        horde_target_destroy(&self->target);
        horde_headless_destroy(self->headless);
    }
    horde_window_close(&self->window);
}

static horde_status draw(theatre *self, game_state *game, const char *output, horde_error *error) {
    HORDE_TRY(cast_draw(&game->cast, self->stage, &self->target, &game->shot, error));
    horde_text_draw(self->text, &self->target, game->text);
    if (output) {
        HORDE_TRY(horde_target_write_png(&self->target, output, error));
    }
    if (self->window.sdl) {
        horde_window_present(&self->window);
    }
    return HORDE_OK;
}

static int play(theatre *self, game_state *game, const run_options *options) {
    horde_error error;
    if (open_theatre(self, options, &error) != HORDE_OK) {
        return command_fail(&error);
    }
    double before = horde_seconds();
    bool last = false;
    for (uint64_t frame = 1; !last; frame++) {
        input_update(&game->input, self->window.sdl, options->cues, options->cue_count, frame);
        if (self->window.sdl) {
            self->target = horde_window_target(&self->window);
            game->aspect = (float)self->target.width / (float)self->target.height;
        }
        double now = horde_seconds();
        if (!game_update(game, options->step > 0 ? options->step : fmin(now - before, LONGEST_STEP))) {
            return EXIT_FAILURE;
        }
        before = now;
        last = game->input.quit || frame == options->frames;
        bool seen = last || !options->headless;
        if (seen && draw(self, game, last ? options->output : NULL, &error) != HORDE_OK) {
            return command_fail(&error);
        }
    }
    return EXIT_SUCCESS;
}

int run_game(const run_options *options) {
    game_state game = {.arguments = options->arguments,
                       .seed = options->seed,
                       .input.mouse = {0.5F, 0.5F},
                       .aspect = (float)options->width / (float)options->height};
    theatre house = {0};
    int status = game_start(&game) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status == EXIT_SUCCESS && ((game.has_frames && !game.input.quit) || options->output)) {
        status = play(&house, &game, options);
    }
    game_stop(&game);
    close_theatre(&house);
    return status;
}
