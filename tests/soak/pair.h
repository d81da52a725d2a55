/* Two games that are given the same changes, and so must stay alike. One is left in peace. The other is refused memory,
 * given bad arguments, queried, drawn and restored from saves. */
#ifndef HORDE_TESTS_SOAK_PAIR_H
#define HORDE_TESTS_SOAK_PAIR_H

#include "render/fake_gpu.h"
#include "support/counting_host.h"

#include <horde/steer.h>

enum {
    CROWDS = 3,
    STEERED_CROWDS = 2, /* the last has no agents, so its clock may run at any speed */
    ASSETS = 5,
    MAX_LISTED = 24 /* ids in one call */
};

#define WORLD_REACH 16.0F

typedef struct game {
    host_counts counts;
    horde_error error;
    horde_crowd *crowds[CROWDS];
    horde_view *views[CROWDS];
    fake_gpu gpus[CROWDS];
    horde_world *world;
    horde_id made[MAX_LISTED]; /* by the last call */
} game;

typedef struct pair {
    game calm, troubled;
    test_random random;
    horde_asset *assets[ASSETS];
    horde_sprites *sprites[ASSETS];
    /* Of the call under way. */
    horde_status expected;
    size_t failing, bytes_before; /* the allocation that fails, counted from 1 */
    size_t attempts;
    bool on_both;
    size_t refusals; /* of memory, so far */
} pair;

/* `self` starts zeroed, and must not move. Closing fails on a leak. */
void pair_open(pair *self, uint64_t seed);
void pair_close(pair *self);
/* Destroys one crowd of each game, and makes an empty one. */
void pair_replace_crowd(pair *self, int crowd, int asset);
/* Replaces all of `into` with what it restores from the troubled game's saves. */
void pair_restore(pair *self, game *into);
/* Runs the validators, and compares the two games' saves. */
void pair_compare(pair *self);

game *first_attempt(pair *self, bool on_both, horde_status expected);
game *next_attempt(pair *self, game *on, horde_status status);

/* `call` gives a status, and names its game `on`. On the troubled game its allocations fail in turn, each time with
 * nothing changed, until it gives the expected status. */
#define ATTEMPT(games, on_both, expected, call)                                                                        \
    do {                                                                                                               \
        game *on = first_attempt(games, on_both, expected);                                                            \
        while ((on = next_attempt(games, on, call))) {                                                                 \
        }                                                                                                              \
    } while (0)
#define CHANGE(games, call) ATTEMPT(games, true, HORDE_OK, call)
#define ASK(games, call) ATTEMPT(games, false, HORDE_OK, call)

/* For a call that returns what it made. */
#define MADE(result) ((result) ? HORDE_OK : on->error.status)

#endif
