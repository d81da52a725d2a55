/* A task's agents, with an array for each quantity, as they pass through the stages of a tick. Lengths are a tick's.
 *
 * A stage is a loop without branches or look-ups, which vectorises, or else a short loop that only fetches or stores.
 * Those that vectorise run on to `padded`, over copies of the last agent. */
#ifndef HORDE_STEER_BATCH_H
#define HORDE_STEER_BATCH_H

#include "base/multiversion.h"
#include "steer/agents.h"

enum {
    HORDE_LANES = 8, /* agents that look through their neighbours together */
    HORDE_BATCH = HORDE_TASK_AGENTS + 2 * HORDE_LANES,
    HORDE_MAX_STALL = UINT8_MAX
};

/* Before a loop over lanes. GCC would unroll so short a loop before vectorising, and then fail to. */
#if defined(__GNUC__) && !defined(__clang__)
#define HORDE_LANE_LOOP _Pragma("GCC unroll 1")
#else
#define HORDE_LANE_LOOP
#endif

typedef float horde_floats[HORDE_BATCH];
typedef int32_t horde_ints[HORDE_BATCH];

typedef struct horde_batch_of_agents {
    /* From the slots. Each stage brings some of them up to date. */
    _Alignas(64) horde_floats x;
    horde_floats z, chord_x, chord_z, radius, stride; /* a stride is a step at full speed */
    horde_floats max_turn;
    horde_ints yaw, turn, age, flags, stall, pace, thrown; /* the age is in slices */

    /* From the sorted bodies. */
    horde_floats body_x, body_z, body_radius;
    horde_ints slot, tag;

    /* route.c */
    horde_floats goal_x, goal_z, half_x, half_z, goal_radius;
    horde_floats way_x, way_z; /* of length 1, or 0 */
    horde_floats to_goal;      /* how far it is from touching its goal, in a straight line */
    horde_floats wanted;       /* the step that it would take alone */
    horde_floats room;         /* no block is nearer than this */
    horde_ints cell, dead_end;

    /* avoid.c */
    horde_floats face_x, face_z;
    horde_floats step_x, step_z;
    horde_floats overlap; /* its deepest, as about a part of the two radii */
    /* To the nearest ahead who stands at the same goal: the square of the distance over their two radii, less 1. */
    horde_floats to_backer;

    /* decide.c */
    horde_floats own_x, own_z; /* the step, less any push; in the end, as a part of the stride */
    horde_ints notes;

    horde_agent_slot *slots[HORDE_BATCH];
    const horde_field *fields[HORDE_BATCH]; /* NULL without a goal */
    horde_world *world;
    uint32_t first, count;
    size_t padded;
    float jump; /* the furthest that an agent was moved out of a block */
} horde_batch_of_agents;

void horde_steer_find_routes(horde_batch_of_agents *batch);
void horde_steer_avoid(horde_batch_of_agents *batch);
void horde_steer_decide(horde_batch_of_agents *batch);

#endif
