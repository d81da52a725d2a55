/* Runs a script, frame after frame, in a window or with no display. */
#ifndef HORDE_CLI_RUN_LOOP_H
#define HORDE_CLI_RUN_LOOP_H

#include "cli/run/input.h"

typedef struct run_options {
    char **arguments; /* the script's path, then its own arguments, then NULL */
    const char *output;
    bool headless;
    int width, height;
    uint64_t frames; /* 0: until it quits */
    double step;     /* seconds a frame; 0: real time */
    int64_t seed;    /* below 0: none */
    scripted_input *scripted;
    size_t scripted_count;
} run_options;

/* Returns the exit status. */
int run_game(const run_options *options);

#endif
