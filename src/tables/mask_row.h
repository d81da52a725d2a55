/* An instance's row in HORDE_STREAM_MASK, as horde_mask.glsl reads it. Zeros are no overlay and no aim. */
#ifndef HORDE_TABLES_MASK_ROW_H
#define HORDE_TABLES_MASK_ROW_H

#include <horde/horde.h>

enum {
    HORDE_MASK_BITS = 3
};

typedef struct horde_mask_row {
    uint32_t overlay_and_mask; /* the slot that plays above the joint, plus 1; below that, the mask, less 1 */
    int16_t aim[2];            /* yaw and pitch; INT16_MAX is half a turn */
    /* From `start`, in ticks of the crowd's age, the overlay's weight gains `rate` a tick: from 0 if that is positive,
     * and from 1 if not. */
    uint32_t start;
    float rate;
} horde_mask_row;

_Static_assert(sizeof(horde_mask_row) == 16 && HORDE_MAX_MASKS == 1 << HORDE_MASK_BITS, "a row is one texel");

/* HORDE_NONE without one. */
static inline uint32_t horde_row_overlay(const horde_mask_row *row) {
    return (row->overlay_and_mask >> HORDE_MASK_BITS) - 1;
}

static inline uint32_t horde_row_mask(const horde_mask_row *row) {
    return row->overlay_and_mask % HORDE_MAX_MASKS + 1;
}

static inline bool horde_is_masked(const horde_mask_row *row) {
    return horde_row_overlay(row) != HORDE_NONE || row->aim[0] || row->aim[1];
}

#endif
