/* The records of a crowd's save; docs/format.md gives their order. They hold what a caller can tell of a crowd, and
 * nothing of how it is kept, so two crowds that were given the same changes save the same bytes. None has padding. */
#ifndef HORDE_SAVE_FORMAT_H
#define HORDE_SAVE_FORMAT_H

#include "base/bytes.h"
#include "crowd/crowd.h"

#define HORDE_SAVE_MAGIC "\x89HSAVE\r\n"

enum {
    HORDE_SAVE_VERSION = 1
};

typedef struct horde_saved_crowd {
    uint64_t asset_checksum, asset_names;
    uint64_t now, age, lost_events;
    double seconds, remainder;
    float speed, last_step;
    int32_t sign;
    uint32_t first_generation, advances_unpolled;
    uint32_t marker_count, slot_count, free_slot_count, free_overlay_count, event_count;
} horde_saved_crowd;

typedef struct horde_saved_clip {
    uint64_t clock, loop_offset;
    double remainder;
    float last_step, speed;
    int32_t sign;
    uint32_t unused;
} horde_saved_clip;

/* Its name follows. */
typedef struct horde_saved_marker {
    uint32_t clip, phase, order;
    uint16_t baked, muted;
} horde_saved_marker;

/* What a slot is, and which records follow it, in this order. */
enum {
    HORDE_SAVED_ALIVE = 1 << 0,   /* a play, and a body */
    HORDE_SAVED_OVERLAY = 1 << 1, /* a play */
    HORDE_SAVED_TIMER = 1 << 2,   /* 8 bytes: when its next marker or end is due */
    HORDE_SAVED_FADE = 1 << 3,    /* a fade */
    HORDE_SAVED_RAMP = 1 << 4,    /* 8 bytes: when an overlay's fade in or out is due to end */
    HORDE_SAVED_MOVING = 1 << 5,  /* a velocity */
    HORDE_SAVED_CUSTOM = 1 << 6,  /* these four are 16 bytes each */
    HORDE_SAVED_LOOK = 1 << 7,
    HORDE_SAVED_DYES = 1 << 8,
    HORDE_SAVED_MASK = 1 << 9,
    /* These have no record. */
    HORDE_SAVED_CHAINED = 1 << 10,
    HORDE_SAVED_ENDED = 1 << 11,
    HORDE_SAVED_ALREADY_DUE = 1 << 12,
    HORDE_SAVED_START_MARKERS = 1 << 13,
    HORDE_SAVED_UPRIGHT = 1 << 14,
    HORDE_SAVED_MUTE_SHIFT = 15,
    HORDE_SAVED_FLAG_BITS = 17,
    HORDE_SAVED_STREAMS = 4
};

/* By their flags, from HORDE_SAVED_CUSTOM on. */
static inline horde_stream_kind horde_saved_stream(int index) {
    return (const horde_stream_kind[HORDE_SAVED_STREAMS]){HORDE_STREAM_CUSTOM, HORDE_STREAM_LOOK, HORDE_STREAM_DYES,
                                                          HORDE_STREAM_MASK}[index];
}

typedef struct horde_saved_slot {
    uint32_t generation, flags;
} horde_saved_slot;

typedef struct horde_saved_play {
    uint64_t user; /* of an overlay, its instance's slot */
    uint32_t track, phase_offset, next_clip;
    float speed, next_fade;
    uint32_t unused;
} horde_saved_play;

typedef struct horde_saved_fade {
    uint64_t due;
    uint32_t start;
    float rate, first_weight;
    uint32_t unused;
    horde_outgoing outgoing[2];
} horde_saved_fade;

/* Of an attached instance, its offset. */
typedef struct horde_saved_body {
    float position[3], yaw, scale[3];
    int16_t rotation[4];
    uint32_t tint;
} horde_saved_body;

typedef struct horde_saved_velocity {
    float velocity[3], turn_rate;
    uint32_t timestamp;
} horde_saved_velocity;

/* A marker's name follows. */
typedef struct horde_saved_event {
    uint64_t id, user;
    uint32_t clip, kind;
} horde_saved_event;

typedef struct horde_saved_link {
    uint32_t slot, parent_crowd, parent_slot, socket;
} horde_saved_link;

_Static_assert(sizeof(horde_saved_crowd) == 96 && sizeof(horde_saved_clip) == 40 && sizeof(horde_saved_marker) == 16 &&
                   sizeof(horde_saved_play) == 32 && sizeof(horde_saved_fade) == 56 && sizeof(horde_saved_body) == 40 &&
                   sizeof(horde_saved_velocity) == 20 && sizeof(horde_saved_event) == 24,
               "released saves have these layouts");

static inline bool horde_event_has_marker(uint32_t kind) {
    return kind == HORDE_EVENT_MARKER || kind == HORDE_EVENT_MASK_MARKER;
}

/* FNV-1a of all the names that a crowd knows by number. */
static inline uint64_t horde_hash_names(const horde_asset *asset) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (int kind = HORDE_NAME_CLIP; kind <= HORDE_NAME_MASK; kind++) {
        const char *name;
        for (uint32_t index = 0; (name = horde_asset_get_name(asset, (horde_name_kind)kind, index)); index++) {
            for (size_t at = 0, length = strlen(name); at <= length; at++) {
                hash =
                    (hash ^ (at < length ? (unsigned char)name[at] : 256U + (unsigned)kind)) * UINT64_C(0x100000001B3);
            }
        }
    }
    return hash;
}

#endif
