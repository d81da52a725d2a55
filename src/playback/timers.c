#include "playback/timers.h"

#include "base/debug.h"

/* Four children share a cache line, which halves the misses of a binary heap. */
enum {
    CHILDREN = 4
};

static void put(horde_timers *timers, uint32_t *places, uint32_t index, horde_timer timer) {
    timers->items[index] = timer;
    places[timer.item] = index + 1;
}

static uint32_t soonest_child(const horde_timers *timers, uint32_t first) {
    uint32_t soonest = first;
    for (uint32_t child = first + 1; child < first + CHILDREN && child < timers->count; child++) {
        soonest = horde_reached(timers->items[child].due, timers->items[soonest].due) ? soonest : child;
    }
    return soonest;
}

static void sift(horde_timers *timers, uint32_t *places, uint32_t index, horde_timer timer) {
    while (index > 0 && !horde_reached(timer.due, timers->items[(index - 1) / CHILDREN].due)) {
        put(timers, places, index, timers->items[(index - 1) / CHILDREN]);
        index = (index - 1) / CHILDREN;
    }
    while (index * CHILDREN + 1 < timers->count) {
        uint32_t child = soonest_child(timers, index * CHILDREN + 1);
        if (horde_reached(timers->items[child].due, timer.due)) {
            break;
        }
        put(timers, places, index, timers->items[child]);
        index = child;
    }
    put(timers, places, index, timer);
}

void horde_timers_set(horde_timers *timers, uint32_t *places, uint32_t item, uint64_t due) {
    HORDE_ASSERT(places[item] || timers->count < timers->capacity);
    uint32_t index = places[item] ? places[item] - 1 : timers->count++;
    sift(timers, places, index, (horde_timer){due, item});
}

void horde_timers_cancel(horde_timers *timers, uint32_t *places, uint32_t item) {
    if (!places[item]) {
        return;
    }
    uint32_t index = places[item] - 1;
    places[item] = 0;
    if (index < --timers->count) {
        sift(timers, places, index, timers->items[timers->count]);
    }
}

const char *horde_timers_validate(const horde_timers *timers, const uint32_t *places) {
    for (uint32_t index = 0; index < timers->count; index++) {
        HORDE_INVARIANT(places[timers->items[index].item] == index + 1);
        HORDE_INVARIANT(!index || horde_reached(timers->items[index].due, timers->items[(index - 1) / CHILDREN].due));
    }
    return NULL;
}
