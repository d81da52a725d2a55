/* A priority queue of numbered items, soonest first. Times wrap, so they are compared by their difference. */
#ifndef HORDE_PLAYBACK_TIMERS_H
#define HORDE_PLAYBACK_TIMERS_H

#include "base/array.h"

/* Four children share a cache line, which halves the misses of a binary heap. */
enum {
    HORDE_TIMER_CHILDREN = 4
};

/* Packed, since a crowd may hold two for each instance. */
#pragma pack(push, 4)
typedef struct horde_timer {
    uint64_t due;
    uint32_t item;
} horde_timer;
#pragma pack(pop)

typedef HORDE_ARRAY(horde_timer) horde_timers;

static inline bool horde_reached(uint64_t now, uint64_t due) {
    return now - due < UINT64_C(1) << 63;
}

static inline bool horde_timers_due(const horde_timers *timers, uint64_t now) {
    return timers->count > 0 && horde_reached(now, timers->items[0].due);
}

struct horde_playback;

/* If the items are slots of `ids`, timers that are due together go by id. Otherwise that is NULL.
 * `places[item]` is the item's place in the heap plus one, or 0 without a timer. The caller reserves the room. */
void horde_timers_set(horde_timers *timers, const struct horde_playback *ids, uint32_t *places, uint32_t item,
                      uint64_t due);
void horde_timers_cancel(horde_timers *timers, const struct horde_playback *ids, uint32_t *places, uint32_t item);
/* Orders a heap that was filled without `ids`. */
void horde_timers_order(horde_timers *timers, const struct horde_playback *ids, uint32_t *places);
const char *horde_timers_validate(const horde_timers *timers, const struct horde_playback *ids, const uint32_t *places,
                                  uint64_t now);

#endif
