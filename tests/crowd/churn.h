/* A crowd that keeps changing at random, for holding the spatial index against a look at every instance. */
#ifndef HORDE_TESTS_CROWD_CHURN_H
#define HORDE_TESTS_CROWD_CHURN_H

#include "crowd/fixture.h"

enum {
    CHURN_COUNT = 3000,
    CHURN_MAX_VERTICES = 128
};

typedef struct churn {
    horde_crowd *crowd;
    test_random random;
    float reach;
    uint32_t steps;            /* after the first few, some are steered too */
    horde_id ids[CHURN_COUNT]; /* each instance's user value is its place here, which is also its place in the table */
} churn;

void churn_spawn(churn *self);
/* Replaces, moves, turns and replays some, and lets time pass. */
void churn_step(churn *self);

#endif
