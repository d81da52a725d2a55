/* An SDL2 window with an OpenGL context. Its owner reads SDL's events. */
#ifndef HORDE_STAGE_WINDOW_H
#define HORDE_STAGE_WINDOW_H

#include "stage/context.h"
#include "stage/target.h"

#include <SDL.h>

typedef struct horde_window {
    SDL_Window *sdl;
    SDL_GLContext context;
} horde_window;

/* Starts SDL, and makes the context current. Fails where there is no display. */
horde_status horde_window_open(horde_window *window, const char *title, int width, int height, horde_context_kind kind,
                               horde_error *error);
void horde_window_close(horde_window *window);
/* Ask each frame: the window can be resized. */
horde_target horde_window_target(const horde_window *window);

#endif
