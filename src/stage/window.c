#include "stage/window.h"

#include "base/error.h"

#include <string.h>

static bool open_with(horde_window *window, const char *title, int width, int height,
                      const horde_context_version *version) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        version->kind == HORDE_CONTEXT_ES ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, version->major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, version->minor);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    window->sdl = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->context = window->sdl ? SDL_GL_CreateContext(window->sdl) : NULL;
    if (window->sdl && !window->context) {
        SDL_DestroyWindow(window->sdl);
        window->sdl = NULL;
    }
    return window->context;
}

static const char *open_best(horde_window *window, const char *title, int width, int height, horde_context_kind kind) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return SDL_GetError();
    }
    /* With no display SDL falls back on this driver, whose windows nobody can see or close. */
    if (strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        return "there is no display";
    }
    for (size_t i = 0; horde_context_candidate(kind, i); i++) {
        if (open_with(window, title, width, height, horde_context_candidate(kind, i))) {
            return NULL;
        }
    }
    return SDL_GetError();
}

horde_status horde_window_open(horde_window *window, const char *title, int width, int height, horde_context_kind kind,
                               horde_error *error) {
    *window = (horde_window){0};
    const char *failure = open_best(window, title, width, height, kind);
    if (failure) {
        horde_set_error(error, HORDE_ERROR_GRAPHICS, "cannot open a window: %s", failure);
        SDL_Quit();
        return HORDE_ERROR_GRAPHICS;
    }
    SDL_GL_SetSwapInterval(1);
    return HORDE_OK;
}

void horde_window_close(horde_window *window) {
    if (window->sdl) {
        SDL_GL_DeleteContext(window->context);
        SDL_DestroyWindow(window->sdl);
        SDL_Quit();
    }
    *window = (horde_window){0};
}

horde_target horde_window_target(const horde_window *window) {
    horde_target target = {0};
    SDL_GL_GetDrawableSize(window->sdl, &target.width, &target.height);
    return target;
}
