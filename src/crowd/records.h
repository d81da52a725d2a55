/* What the shaders read, and the arithmetic that horde_pose.glsl repeats. */
#ifndef HORDE_CROWD_RECORDS_H
#define HORDE_CROWD_RECORDS_H

#include "asset/format.h"

/* Clocks count 2^-32 of a second or of a lap. The shaders' ticks are 2^-16, and wrap. */
#define HORDE_CLOCK_UNIT 4294967296.0
#define HORDE_TICK_SECONDS (1.0F / 65536.0F)

enum {
    HORDE_SPEED_ONE = 65536,
    HORDE_ROTATION_ONE = 32767,
    HORDE_TINT_ONE = 256, /* a channel is the square root of its tint, in ten bits */
    HORDE_TINT_WHITE = HORDE_TINT_ONE | HORDE_TINT_ONE << 10 | HORDE_TINT_ONE << 20
};

/* A track is a clip's clock as loops see it (2 * clip) or as one-shots do (2 * clip + 1). */
static inline uint32_t horde_track(uint32_t clip, bool once) {
    return clip * 2 + once;
}

static inline uint32_t horde_track_clip(uint32_t track) {
    return track / 2;
}

static inline bool horde_track_once(uint32_t track) {
    return track & 1;
}

/* The flags spare most vertices the last two texels. */
enum {
    HORDE_RECORD_MOVING = 1, /* has a velocity */
    HORDE_RECORD_STYLED = 2, /* has a tint, a speed or an uneven scale */
    HORDE_RECORD_FADING = 4, /* `source` is a fade, not a track */
    HORDE_RECORD_FLAG_BITS = 3
};

typedef struct horde_record {
    float position[3], scale_x; /* the position is that at `stamp` */
    int16_t rotation[4];
    horde_phase phase;
    uint32_t source_and_flags;
    float velocity[3];
    uint32_t stamp;
    uint32_t tint;
    int32_t speed;
    float scale_y, scale_z;
} horde_record;

/* A clip that is fading out. A loop runs as it did; a one-shot was at `phase` when its clock read `origin` ticks. */
typedef struct horde_layer {
    horde_phase phase;
    uint32_t track;
    int32_t speed;
    uint32_t origin;
} horde_layer;

typedef struct horde_fade {
    uint32_t track; /* the clip that is fading in */
    uint32_t start; /* ticks of the crowd's age */
    float rate;     /* weight gained a tick */
    float balance;  /* the first layer's part of what is left; at least half */
    horde_layer layers[2];
} horde_fade;

typedef struct horde_clock {
    uint32_t low;           /* bits 0 to 31 of the track's clock */
    uint32_t high_and_bits; /* bits 32 to 47, then the timeline root's `bits` in the low half */
    uint32_t timeline, first_frame;
    float last_step; /* laps in the last advance */
    uint32_t unused[3];
} horde_clock;

static inline uint32_t horde_ticks(uint64_t clock) {
    return (uint32_t)(clock >> 16);
}

static inline int32_t horde_ticks_since(uint32_t now, uint32_t then) {
    return (int32_t)(now - then);
}

/* How far a clock has carried an instance, modulo a lap. Exact, so that no loop ever needs rebasing. */
static inline horde_phase horde_carried(int32_t speed, uint64_t clock) {
    return (horde_phase)(((uint64_t)(int64_t)speed * clock) >> 16);
}

static inline horde_phase horde_layer_share(const horde_layer *layer, uint64_t clock) {
    if (!horde_track_once(layer->track)) {
        return layer->phase + horde_carried(layer->speed, clock);
    }
    int64_t share = layer->phase + (int64_t)horde_ticks_since(horde_ticks(clock), layer->origin) * layer->speed;
    return share < 0 ? 0 : share > HORDE_PHASE_END ? HORDE_PHASE_END : (horde_phase)share;
}

static inline void horde_record_position(const horde_record *record, uint32_t now, float position[3]) {
    float seconds = (float)horde_ticks_since(now, record->stamp) * HORDE_TICK_SECONDS;
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = record->position[axis] + record->velocity[axis] * seconds;
    }
}

static inline bool horde_record_mirrored(const horde_record *record) {
    return ((record->scale_x < 0) != (record->scale_y < 0)) != (record->scale_z < 0);
}

/* The same from a finished record, without touching its last texel, which may be in another cache line. */
static inline bool horde_record_is_mirrored(const horde_record *record) {
    return record->source_and_flags & HORDE_RECORD_STYLED ? horde_record_mirrored(record) : record->scale_x < 0;
}

#endif
