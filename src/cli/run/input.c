#include "cli/run/input.h"

#include <string.h>

int input_find_key(const char *name) {
    static const char *const buttons[INPUT_BUTTON_COUNT] = {"mouse left", "mouse middle", "mouse right"};
    for (int button = 0; button < INPUT_BUTTON_COUNT; button++) {
        if (SDL_strcasecmp(name, buttons[button]) == 0) {
            return SDL_NUM_SCANCODES + button;
        }
    }
    return (int)SDL_GetScancodeFromName(name);
}

static void set_key(input_state *input, int key, bool down) {
    input->pressed[key] |= down && !input->down[key];
    input->down[key] = down;
    input->quit |= down && key == SDL_SCANCODE_ESCAPE;
}

static void take_event(input_state *input, SDL_Window *window, const SDL_Event *event) {
    int width = 1, height = 1;
    switch (event->type) {
    case SDL_QUIT:
        input->quit = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        set_key(input, (int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button >= 1 && event->button.button <= INPUT_BUTTON_COUNT) {
            set_key(input, SDL_NUM_SCANCODES + event->button.button - 1, event->type == SDL_MOUSEBUTTONDOWN);
        }
        break;
    case SDL_MOUSEMOTION:
        SDL_GetWindowSize(window, &width, &height);
        input->mouse[0] = (float)event->motion.x / (float)width;
        input->mouse[1] = (float)event->motion.y / (float)height;
        break;
    case SDL_MOUSEWHEEL:
        input->wheel += event->wheel.preciseY;
        break;
    default:
        break;
    }
}

void input_update(input_state *input, SDL_Window *window, const scripted_input *scripted, size_t scripted_count,
                  uint64_t frame) {
    memset(input->pressed, 0, sizeof input->pressed);
    input->wheel = 0;
    for (SDL_Event event; window && SDL_PollEvent(&event);) {
        take_event(input, window, &event);
    }
    /* Releases come first, so that a key stays down where two of its presses overlap. */
    for (size_t i = 0; i < scripted_count; i++) {
        if (scripted[i].key != INPUT_NO_KEY && frame == scripted[i].last + 1) {
            set_key(input, scripted[i].key, false);
        }
    }
    for (size_t i = 0; i < scripted_count; i++) {
        if (scripted[i].turns_wheel) {
            input->wheel += frame == scripted[i].first ? scripted[i].wheel : 0;
        } else if (scripted[i].key == INPUT_NO_KEY && frame == scripted[i].first) {
            memcpy(input->mouse, scripted[i].mouse, sizeof input->mouse);
        } else if (scripted[i].key != INPUT_NO_KEY && frame >= scripted[i].first && frame <= scripted[i].last) {
            set_key(input, scripted[i].key, true);
        }
    }
}
