/* The rows that the shaders read, and the arithmetic on them that horde_pose.glsl repeats. */
#ifndef HORDE_TABLES_RECORDS_H
#define HORDE_TABLES_RECORDS_H

#include "asset/format.h"
#include "base/vector.h"

/* A 64-bit clock counts 2^-32 of a second, or of a clip's length. The shaders use 32-bit ticks of 2^-16, which wrap. */
#define HORDE_CLOCK_UNIT 4294967296.0
#define HORDE_TICK_SECONDS (1.0F / 65536.0F)

/* What 1 is in each fixed-point field. */
enum {
    HORDE_SPEED_ONE = 65536,
    HORDE_ROTATION_ONE = 32767,
    HORDE_TINT_ONE = 256, /* a channel is the square root of its tint, in ten bits */
    HORDE_TINT_BITS = 30,
    HORDE_TINT_MASK = (1 << HORDE_TINT_BITS) - 1,
    HORDE_TINT_WHITE = HORDE_TINT_ONE | HORDE_TINT_ONE << 10 | HORDE_TINT_ONE << 20
};

/* Each clip has two clocks, called tracks: one for instances that loop it, and one for those that play it once. */
static inline uint32_t horde_track(uint32_t clip, bool once) {
    return clip * 2 + once;
}

static inline uint32_t horde_track_clip(uint32_t track) {
    return track / 2;
}

static inline bool horde_track_once(uint32_t track) {
    return track & 1;
}

/* The first two flags let a shader skip a texel that holds only defaults. */
enum {
    HORDE_RECORD_MOVING = 1, /* has a velocity */
    HORDE_RECORD_STYLED = 2, /* has a tint, a speed or an uneven scale */
    HORDE_RECORD_FADING = 4,
    HORDE_RECORD_ALIVE = 8,
    HORDE_RECORD_FLAG_BITS = 4
};

/* An instance. It shows the phase `phase_offset + speed * clock` of its track, so time passing changes nothing here. */
typedef struct horde_record {
    float position[3], scale_x; /* the position is the one at `timestamp` */
    int16_t rotation[4];
    horde_phase phase_offset;
    uint32_t source_and_flags; /* above the flags: the index of its fade if it has one, or else its track */
    float velocity[3];
    uint32_t timestamp; /* in ticks */
    uint32_t tint;      /* below two bits of the slot's generation, by which a shader tells a newcomer */
    int32_t speed;
    float scale_y, scale_z;
} horde_record;

typedef struct horde_place_row {
    float position[3], yaw;
} horde_place_row;

typedef struct horde_velocity_row {
    float velocity[3], turn_rate;
} horde_velocity_row;

/* A clip that is fading out. A loop runs on as a record does. A one-shot was at `phase` at `start` ticks. */
typedef struct horde_outgoing {
    horde_phase phase;
    uint32_t track;
    int32_t speed;
    uint32_t start;
} horde_outgoing;

typedef struct horde_fade {
    uint32_t track;     /* the clip that is fading in */
    uint32_t start;     /* in ticks of the crowd's age */
    float rate;         /* the weight that it gains in a tick */
    float first_weight; /* the first outgoing clip's fraction of the remaining weight; at least half */
    horde_outgoing outgoing[2];
} horde_fade;

/* A track's clock, and what a shader needs to find its clip's frames. */
typedef struct horde_clock {
    uint32_t low;           /* bits 0 to 31 of the clock */
    uint32_t high_and_bits; /* bits 32 to 47, above the timeline root's `bits` */
    uint32_t timeline, first_frame;
    float last_step; /* clip lengths moved by the last advance */
    float radius;    /* the clip's, for culling */
    uint32_t unused[2];
} horde_clock;

_Static_assert(sizeof(horde_record) == 64 && sizeof(horde_fade) == 48 && sizeof(horde_clock) == 32,
               "horde_pose.glsl reads these layouts");

static inline uint32_t horde_ticks(uint64_t clock) {
    return (uint32_t)(clock >> 16);
}

static inline int32_t horde_ticks_since(uint32_t now, uint32_t then) {
    return (int32_t)(now - then);
}

/* speed * clock, modulo the clip's length. It is exact, so a loop never drifts however long it runs. */
static inline horde_phase horde_scaled_clock(int32_t speed, uint64_t clock) {
    return (horde_phase)(((uint64_t)(int64_t)speed * clock) >> 16);
}

static inline horde_phase horde_outgoing_phase(const horde_outgoing *clip, uint64_t clock) {
    if (!horde_track_once(clip->track)) {
        return clip->phase + horde_scaled_clock(clip->speed, clock);
    }
    int64_t phase = clip->phase + (int64_t)horde_ticks_since(horde_ticks(clock), clip->start) * clip->speed;
    return phase < 0 ? 0 : phase > HORDE_PHASE_END ? HORDE_PHASE_END : (horde_phase)phase;
}

static inline bool horde_record_alive(const horde_record *record) {
    return record->source_and_flags & HORDE_RECORD_ALIVE;
}

static inline uint32_t horde_record_source(const horde_record *record) {
    return record->source_and_flags >> HORDE_RECORD_FLAG_BITS;
}

/* These two test the flags first, to stay out of the last texel, which may be in another cache line. */
static inline bool horde_record_mirrored(const horde_record *record) {
    bool styled = record->source_and_flags & HORDE_RECORD_STYLED;
    return (record->scale_x < 0) != (styled && (record->scale_y < 0) != (record->scale_z < 0));
}

static inline float horde_record_scale(const horde_record *record) {
    float scale = fabsf(record->scale_x);
    if (record->source_and_flags & HORDE_RECORD_STYLED) {
        scale = horde_max(scale, horde_max(fabsf(record->scale_y), fabsf(record->scale_z)));
    }
    return scale;
}

#endif
