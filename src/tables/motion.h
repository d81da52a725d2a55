/* Where an instance is and how it moves, whichever tables hold that. horde_place.glsl repeats the arithmetic. */
#ifndef HORDE_TABLES_MOTION_H
#define HORDE_TABLES_MOTION_H

#include "tables/tables.h"

#define HORDE_PI 3.14159265F

/* An instance follows a line or, with a turn rate, an arc. So time passing changes nothing here. */
typedef struct horde_trajectory {
    horde_motion start;
    uint32_t timestamp; /* of `start`, in ticks */
    bool upright;       /* the yaw is its whole rotation; otherwise the record's comes first */
} horde_trajectory;

/* A place's yaw also says whether it is upright: if not, it is stored as a number that no caller can give. */
#define HORDE_TILTED_BIAS 8.0F
#define HORDE_TILTED_SCALE 0x1p60F

/* Moves to a layout that has at least these tables. No call can tell the difference. False without memory. */
bool horde_reserve_layout(horde_tables *tables, horde_layout layout);
/* The first layout that can hold this trajectory beside the others. */
horde_layout horde_layout_for(const horde_tables *tables, bool has_yaw, bool moves, bool turns);
bool horde_reserve_trajectory(horde_tables *tables, const horde_trajectory *path);
/* Needs its layout reserved. Marks only the tables that change. */
void horde_write_trajectory(horde_tables *tables, uint32_t slot, const horde_trajectory *path);
/* The same path, starting from the present, which is `seconds` after its timestamp. */
horde_trajectory horde_rebase(const horde_tables *tables, const horde_trajectory *path, double seconds);

/* Where the instance is now or, if it is attached, its root. */
horde_transform horde_slot_transform(const horde_tables *tables, uint32_t slot);
/* The record's own rotation and scale, at `position`. */
horde_transform horde_record_transform(const horde_record *record, const float position[3]);
/* `rotation`, where all zeros are none, and then `yaw` about Y. */
void horde_set_rotation(horde_record *record, const float rotation[4], float yaw);
void horde_set_scale(horde_record *record, const float scale[3]);
horde_affine horde_transform_matrix(const horde_transform *transform);

static inline horde_trajectory horde_read_trajectory(const horde_tables *tables, uint32_t slot) {
    horde_trajectory path = {0};
    if (!tables->places) {
        const horde_record *record = &tables->records.items[slot];
        memcpy(path.start.position, record->position, sizeof record->position);
        memcpy(path.start.velocity, record->velocity, sizeof record->velocity);
        path.timestamp = record->timestamp;
        return path;
    }
    const horde_place_row *place = &tables->places[slot];
    memcpy(path.start.position, place->position, sizeof place->position);
    path.upright = place->yaw < HORDE_TILTED_SCALE;
    path.start.yaw = path.upright ? place->yaw : place->yaw / HORDE_TILTED_SCALE - HORDE_TILTED_BIAS;
    if (tables->velocities) {
        memcpy(path.start.velocity, tables->velocities[slot].velocity, sizeof path.start.velocity);
        path.start.turn_rate = tables->velocities[slot].turn_rate;
        path.timestamp = tables->timestamps[slot];
    }
    return path;
}

static inline bool horde_has_velocity(const horde_motion *motion) {
    return !horde_all_within(motion->velocity, 3, 0, 0);
}

static inline bool horde_is_moving(const horde_motion *motion) {
    return horde_has_velocity(motion) || motion->turn_rate != 0;
}

/* Half of an angle, less whole half turns. Those change the sign of both the sine and the cosine, which neither a
 * quaternion nor a chord shows. Polynomials give the same bits on every platform, and a good sinc near 0. */
typedef struct horde_half_angle {
    float sine, cosine;
    float sinc; /* the sine over the angle itself */
} horde_half_angle;

static inline horde_half_angle horde_halve(float angle) {
    float half = angle / 2, rest = half;
    if (fabsf(half) > HORDE_PI / 2) {
        rest = horde_clamp(half - floorf(half / HORDE_PI + 0.5F) * HORDE_PI, -1.6F, 1.6F);
    }
    float x = rest * rest;
    float sinc = 1 + x * (-1.0F / 6 + x * (1.0F / 120 + x * (-1.0F / 5040 + x * (1.0F / 370800))));
    float cosine = 1 + x * (-0.5F + x * (1.0F / 24 + x * (-1.0F / 720 + x * (1.0F / 40320 - x * (1.0F / 3695000)))));
    return (horde_half_angle){rest * sinc, cosine, rest == half ? sinc : rest * sinc / half};
}

/* How far it has moved after `seconds`. On an arc that is the chord, which points half way through the turn. */
static inline void horde_displacement(const horde_motion *start, float seconds, float moved[3]) {
    const float *velocity = start->velocity;
    for (int axis = 0; axis < 3; axis++) {
        moved[axis] = velocity[axis] * seconds;
    }
    if (start->turn_rate != 0) {
        horde_half_angle half = horde_halve(start->turn_rate * seconds);
        moved[0] = (half.cosine * velocity[0] + half.sine * velocity[2]) * (seconds * half.sinc);
        moved[2] = (half.cosine * velocity[2] - half.sine * velocity[0]) * (seconds * half.sinc);
    }
}

/* Since its timestamp, which for an attached instance is on its root's clock. */
static inline float horde_trajectory_seconds(const horde_tables *tables, uint32_t slot, const horde_trajectory *path) {
    horde_anchor anchor = tables->parents.count ? horde_slot_anchor(tables, slot) : (horde_anchor){0};
    uint32_t now = anchor.length ? tables->parents.items[anchor.root_source].words[0] : horde_ticks(tables->now);
    return (float)horde_ticks_since(now, path->timestamp) * HORDE_TICK_SECONDS;
}

/* Where the instance is now or, if it is attached, its root. Returns the square of its speed. */
static inline float horde_slot_position(const horde_tables *tables, uint32_t slot, float position[3]) {
    horde_trajectory path = horde_read_trajectory(tables, slot);
    float moved[3];
    horde_displacement(&path.start, horde_trajectory_seconds(tables, slot, &path), moved);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = path.start.position[axis] + (moved[axis] + 0.0F); /* so that no 0 has a sign */
    }
    return horde_dot(path.start.velocity, path.start.velocity);
}

HORDE_PREFETCHER void horde_prefetch_trajectory(const horde_tables *tables, uint32_t slot) {
    if (tables->velocities) {
        HORDE_PREFETCH(&tables->velocities[slot]);
        HORDE_PREFETCH(&tables->timestamps[slot]);
    }
    if (tables->places) {
        HORDE_PREFETCH(&tables->places[slot]);
    } else {
        HORDE_PREFETCH(&tables->records.items[slot]);
        HORDE_PREFETCH(&tables->records.items[slot].timestamp);
    }
}

#endif
