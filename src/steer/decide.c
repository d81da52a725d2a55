/* What becomes of the step that an agent's neighbours allow: pushes, blocks, resting, arriving and facing. */
#include "steer/batch.h"
#include "steer/blocks.h"

/* In seconds. */
#define PUSH_SECONDS 0.25F /* for a push to die away */
#define PATIENCE 5.0F      /* for `stall` to rise from nothing to its limit */
#define PACE_SECONDS 0.25F /* for the gait to follow the speed */
#define TURN_SECONDS 0.17F /* to face a new way, if the turn rate allows */

/* Headway, as a part of the step that an agent wants. Below the first it is stalled; above the second it gets up. */
#define STALLED 0.1F
#define WAY_OPEN 0.8F
/* The overlap, as a part of two radii, that makes an agent move. */
#define CROWDED 0.08F
#define CRUSHED 0.3F /* the same, for one that is wedged */
/* One who stands this near ahead, at the same goal, is a reason to stop. See `to_backer`. */
#define BACKED 2.4F
/* How much an agent's way counts in its facing, beside 1 for a step at full speed. */
#define FACE_WAY 0.3F

static horde_xz take_push(const horde_world *world, horde_agent_slot *agent) {
    float seconds = 1 / world->tick_rate, kept = PUSH_SECONDS / (PUSH_SECONDS + seconds);
    float unit = HORDE_PUSH_UNIT * world->cell * seconds * kept;
    horde_xz push = {agent->push[0], agent->push[1]};
    /* It ends once it would not go an eighth of a radius further. */
    bool ends = horde_xz_length(push) * HORDE_PUSH_UNIT * PUSH_SECONDS < (float)agent->radius * HORDE_RADIUS_UNIT / 8;
    agent->push[0] = (int16_t)(ends ? 0 : push.x * kept);
    agent->push[1] = (int16_t)(ends ? 0 : push.z * kept);
    return (horde_xz){push.x * unit, push.z * unit};
}

/* Returns the step that the blocks allow. */
static horde_xz pass_blocks(horde_batch_of_agents *b, size_t i, horde_xz step) {
    horde_xz point = {b->x[i], b->z[i]};
    if (horde_steer_keep_clear(b->world, point, b->radius[i], &step, &b->max_turn[i])) {
        return step;
    }
    /* A block covered it when there was no room to put it. */
    if (horde_steer_find_room(b->world, &point, b->radius[i])) {
        b->jump = horde_max(b->jump, horde_xz_length(horde_xz_between(point, (horde_xz){b->x[i], b->z[i]})));
        b->x[i] = point.x;
        b->z[i] = point.z;
        b->flags[i] &= ~HORDE_WRITTEN;
    }
    return (horde_xz){0, 0};
}

static void throw_and_block(horde_batch_of_agents *restrict b) {
    for (size_t i = 0; i < b->padded; i++) {
        horde_xz step = {b->step_x[i], b->step_z[i]};
        b->own_x[i] = step.x;
        b->own_z[i] = step.z;
        b->notes[i] = b->thrown[i] | (b->room[i] - b->radius[i] <= HORDE_ARC_REACH * horde_xz_length(step));
    }
    for (size_t i = 0; i < b->count; i++) {
        if (b->notes[i] && b->slots[i]->id) {
            horde_xz push = b->thrown[i] ? take_push(b->world, b->slots[i]) : (horde_xz){0, 0};
            horde_xz step = pass_blocks(b, i, (horde_xz){b->step_x[i] + push.x, b->step_z[i] + push.z});
            b->step_x[i] = step.x;
            b->step_z[i] = step.z;
            b->own_x[i] = b->thrown[i] ? b->own_x[i] : step.x;
            b->own_z[i] = b->thrown[i] ? b->own_z[i] : step.z;
        }
    }
}

/* Truth is 0 or 1 here, in integers, since a compiler makes branches of && and ||. */
static int32_t choose(int32_t condition, int32_t yes, int32_t no) {
    return (yes & -condition) | (no & (condition - 1));
}

/* `stall` changes in proportion to the headway, so shuffling to and fro adds up to none. */
static void measure_stalls(horde_batch_of_agents *restrict b) {
    const float rise = horde_max(HORDE_MAX_STALL / (PATIENCE * b->world->tick_rate), 1);
    for (size_t i = 0; i < b->padded; i++) {
        float headway = b->own_x[i] * b->way_x[i] + b->own_z[i] * b->way_z[i];
        float lag = 1 - headway / (horde_max(b->wanted[i], fabsf(headway)) + 1e-20F) * (1 / STALLED);
        int32_t stall = b->stall[i] + horde_round(lag * rise);
        b->stall[i] = choose(stall < 0, 0, choose(stall < HORDE_MAX_STALL, stall, HORDE_MAX_STALL));
    }
}

/* The tests for coming to rest and for getting up are far apart, so that nobody jitters between them. */
static void rest(horde_batch_of_agents *restrict b) {
    const float rate = b->world->tick_rate;
    for (size_t i = 0; i < b->padded; i++) {
        float headway = b->own_x[i] * b->way_x[i] + b->own_z[i] * b->way_z[i], wanted = b->wanted[i];
        int32_t may_stop = (b->to_goal[i] <= 0) | b->dead_end[i] | (b->to_backer[i] < BACKED);
        int32_t rested = (b->flags[i] & HORDE_RESTING) != 0, going = wanted > 0, stall = b->stall[i];
        float speed = horde_xz_length((horde_xz){b->step_x[i], b->step_z[i]}) * rate;
        int32_t wedged =
            choose(rested, 4 * speed < b->radius[i], 16 * speed < b->radius[i]) & (b->overlap[i] <= CRUSHED);
        int32_t free = (b->overlap[i] <= CROWDED) | wedged, slow = speed < b->radius[i];
        int32_t shut = headway < WAY_OPEN * wanted;
        int32_t stopped = choose(rested, shut, stall > HORDE_MAX_STALL / 2);
        int32_t rests = free & (b->thrown[i] == 0) & choose(going, may_stop & stopped, rested | slow);

        /* Being jostled off the goal, or shuffling up in a queue, is no reason to arrive again. */
        int32_t state = b->flags[i] & HORDE_STATE_MASK;
        int32_t there = (b->to_goal[i] <= 0) | ((state == HORDE_AGENT_ARRIVED) & (b->to_goal[i] <= 2 * b->radius[i]));
        int32_t held = (rests & going) | ((state == HORDE_AGENT_BLOCKED) & (stall > 0));
        int32_t next = choose(there, HORDE_AGENT_ARRIVED, choose(held, HORDE_AGENT_BLOCKED, HORDE_AGENT_MOVING));
        next = choose(state == HORDE_AGENT_IDLE, HORDE_AGENT_IDLE, next);
        int32_t arrives = (next != state) & (next != HORDE_AGENT_MOVING);
        int32_t reached = choose(arrives, there * HORDE_REACHED, b->flags[i] & HORDE_REACHED);

        b->notes[i] = arrives * HORDE_NOTE_ARRIVAL;
        b->flags[i] = (b->flags[i] & ~(HORDE_STATE_MASK | HORDE_RESTING | HORDE_REACHED)) | next | reached |
                      rests * HORDE_RESTING;
        b->stall[i] = going * choose(rests, HORDE_MAX_STALL, stall);
        float moves = (float)(1 - rests);
        b->step_x[i] = b->step_x[i] * moves + 0; /* which is never -0 */
        b->step_z[i] = b->step_z[i] * moves + 0;
        b->own_x[i] *= moves;
        b->own_z[i] *= moves;
    }
}

/* An agent faces where it walks, but when it only shuffles, where it wants to go. The step then becomes its chord. */
static void face(horde_batch_of_agents *restrict b) {
    const float gain = horde_min(1 / (TURN_SECONDS * b->world->tick_rate), 1);
    for (size_t i = 0; i < b->padded; i++) {
        /* One that rests turns only for a way that is well off to the side. */
        float facing = b->face_x[i] * b->way_x[i] + b->face_z[i] * b->way_z[i];
        int32_t content = ((b->flags[i] & HORDE_RESTING) != 0) & choose(b->turn[i] != 0, facing > 0.99F, facing > 0.7F);
        float length = horde_xz_length((horde_xz){b->own_x[i], b->own_z[i]});
        float per_stride = 1 / horde_max(horde_max(b->stride[i], length), 1e-20F), pace = length * per_stride;
        float way = (float)(1 - content) * FACE_WAY;
        float x = b->own_x[i] * per_stride * pace + b->way_x[i] * way;
        float z = b->own_z[i] * per_stride * pace + b->way_z[i] * way;
        horde_xz look = {x * b->face_z[i] - z * b->face_x[i], x * b->face_x[i] + z * b->face_z[i]};
        float turn = horde_yaw_of(look) * gain * horde_min(horde_xz_length(look) * (1 / FACE_WAY), 1);
        int32_t units = (int32_t)(horde_clamp(turn, -b->max_turn[i], b->max_turn[i]) * (1 / HORDE_ANGLE_UNIT));

        int32_t same = (b->chord_x[i] == 0) & (b->chord_z[i] == 0) & (b->step_x[i] == 0) & (b->step_z[i] == 0) &
                       ((b->turn[i] | units) == 0);
        b->flags[i] &= choose(same, ~0, ~HORDE_WRITTEN);
        b->turn[i] = units;
        b->chord_x[i] = b->step_x[i];
        b->chord_z[i] = b->step_z[i];
        b->own_x[i] *= per_stride;
        b->own_z[i] *= per_stride;
    }
}

/* A pace is the speed forwards, smoothed, so that shuffling in a queue does not flicker between clips. */
static void measure_paces(horde_batch_of_agents *restrict b) {
    const float gain = 1 / (1 + PACE_SECONDS * b->world->tick_rate);
    for (size_t i = 0; i < b->padded; i++) {
        float forwards = (b->own_x[i] * b->face_x[i] + b->own_z[i] * b->face_z[i]) * HORDE_FULL_PACE;
        int32_t gap = horde_round(forwards) - b->pace[i];
        /* Rounded away from 0, or it would stop short. */
        int32_t pace = b->pace[i] + (int32_t)((float)gap * gain + copysignf(0.99F, (float)gap));
        b->pace[i] = choose((pace > 0) & ((b->flags[i] & HORDE_RESTING) == 0), pace, 0);
    }
}

HORDE_MULTIVERSION(horde_steer_decide)
void horde_steer_decide(horde_batch_of_agents *batch) {
    throw_and_block(batch);
    measure_stalls(batch);
    rest(batch);
    face(batch);
    measure_paces(batch);
}
