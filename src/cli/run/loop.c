#include "cli/run/loop.h"

#include "cli/command.h"
#include "cli/run/game.h"
#include "stage/text.h"
#include "stage/timing.h"

#include <math.h>
#include <stdlib.h>

/* After a stall the game slows down instead of jumping. */
#define LONGEST_STEP 0.1

static horde_status draw(horde_stage *stage, horde_text *text, game_state *game, const char *output,
                         horde_error *error) {
    game->settings.landscape = game_terrain(game);
    HORDE_TRY(crowd_list_draw(&game->crowds, stage, &game->settings, error));
    horde_text_draw(text, &stage->target, game->text);
    if (output) {
        HORDE_TRY(horde_target_write_png(&stage->target, output, error));
    }
    if (stage->window.sdl) {
        SDL_GL_SwapWindow(stage->window.sdl);
    }
    return HORDE_OK;
}

static int play(horde_stage *stage, horde_text *text, game_state *game, const run_options *options) {
    horde_error error;
    double before = horde_seconds();
    bool last = false;
    for (uint64_t frame = 1; !last; frame++) {
        input_update(&game->input, stage->window.sdl, options->scripted, options->scripted_count, frame);
        if (stage->window.sdl) {
            stage->target = horde_window_target(&stage->window);
            game->width = stage->target.width;
            game->height = stage->target.height;
        }
        double now = horde_seconds();
        if (!game_update(game, options->step > 0 ? options->step : fmin(now - before, LONGEST_STEP))) {
            return EXIT_FAILURE;
        }
        before = now;
        last = game->input.quit || frame == options->frames;
        bool seen = last || !options->headless;
        if (seen && draw(stage, text, game, last ? options->output : NULL, &error) != HORDE_OK) {
            return command_fail(&error);
        }
    }
    return EXIT_SUCCESS;
}

int run_game(const run_options *options) {
    /* A choice by timing would make a picture differ between runs. */
    bool repeatable = options->headless || options->output;
    game_state game = {.arguments = options->arguments,
                       .seed = options->seed,
                       .default_path = repeatable ? HORDE_PATH_RASTER : HORDE_PATH_AUTO,
                       .input.mouse = {0.5F, 0.5F},
                       .width = options->width,
                       .height = options->height};
    horde_stage stage = {0};
    horde_text *text = NULL;
    int status = game_start(&game) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status == EXIT_SUCCESS && ((game.has_frames && !game.input.quit) || options->output)) {
        horde_error error;
        const char *title = options->headless ? NULL : options->arguments[0];
        if (horde_stage_open(&stage, title, options->width, options->height, HORDE_CONTEXT_ANY, &error) == HORDE_OK) {
            text = horde_text_create(&error);
        }
        status = text ? play(&stage, text, &game, options) : command_fail(&error);
    }
    game_stop(&game);
    horde_text_destroy(text);
    horde_stage_close(&stage);
    return status;
}
