/* The keys and the mouse: from a window, or scripted on the command line. */
#ifndef HORDE_CLI_RUN_INPUT_H
#define HORDE_CLI_RUN_INPUT_H

#include <SDL.h>
#include <stdbool.h>

/* A key is a scancode, or SDL_NUM_SCANCODES plus a mouse button. */
enum {
    INPUT_NO_KEY = SDL_SCANCODE_UNKNOWN,
    INPUT_BUTTON_COUNT = 3,
    INPUT_KEY_COUNT = SDL_NUM_SCANCODES + INPUT_BUTTON_COUNT
};

typedef struct input_state {
    bool down[INPUT_KEY_COUNT];
    bool pressed[INPUT_KEY_COUNT]; /* since the frame before */
    float mouse[2];                /* from (0, 0) at the top left to (1, 1) */
    float wheel;                   /* notches away from the user, since the frame before */
    bool quit;
} input_state;

/* A key that is held from frame `first` to `last`, or else a turn of the wheel or a move of the mouse at `first`. */
typedef struct scripted_input {
    int key;
    bool turns_wheel;
    float wheel, mouse[2];
    uint64_t first, last;
} scripted_input;

/* Returns INPUT_NO_KEY for an unknown name. */
int input_find_key(const char *name);
/* Once a frame. `window` may be NULL. */
void input_update(input_state *input, SDL_Window *window, const scripted_input *scripted, size_t scripted_count,
                  uint64_t frame);

#endif
