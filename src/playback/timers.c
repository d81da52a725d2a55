#include "playback/timers.h"

#include "playback/playback.h"

/* An overlay comes just after its instance. */
static uint64_t rank_of(const horde_playback *ids, uint32_t slot) {
    return 2 * horde_slot_id(ids, horde_slot_owner(ids, slot)) + ids->identities.items[slot].overlay;
}

static inline bool is_before(const horde_playback *ids, horde_timer a, horde_timer b) {
    return a.due != b.due ? horde_reached(b.due, a.due) : ids && rank_of(ids, a.item) < rank_of(ids, b.item);
}

static void put(horde_timers *timers, uint32_t *places, uint32_t index, horde_timer timer) {
    timers->items[index] = timer;
    places[timer.item] = index + 1;
}

static uint32_t soonest_child(const horde_timers *timers, const horde_playback *ids, uint32_t first) {
    uint32_t soonest = first;
    for (uint32_t child = first + 1; child < first + HORDE_TIMER_CHILDREN && child < timers->count; child++) {
        soonest = is_before(ids, timers->items[child], timers->items[soonest]) ? child : soonest;
    }
    return soonest;
}

static void sift(horde_timers *timers, const horde_playback *ids, uint32_t *places, uint32_t index, horde_timer timer) {
    while (index > 0 && is_before(ids, timer, timers->items[(index - 1) / HORDE_TIMER_CHILDREN])) {
        put(timers, places, index, timers->items[(index - 1) / HORDE_TIMER_CHILDREN]);
        index = (index - 1) / HORDE_TIMER_CHILDREN;
    }
    while (index * HORDE_TIMER_CHILDREN + 1 < timers->count) {
        uint64_t grandchild = ((uint64_t)index * HORDE_TIMER_CHILDREN + 1) * HORDE_TIMER_CHILDREN + 1;
        if (grandchild + 16 <= timers->count) {
            horde_prefetch_span(&timers->items[grandchild], 16 * sizeof timer);
        }
        uint32_t child = soonest_child(timers, ids, index * HORDE_TIMER_CHILDREN + 1);
        if (!is_before(ids, timers->items[child], timer)) {
            break;
        }
        put(timers, places, index, timers->items[child]);
        index = child;
    }
    put(timers, places, index, timer);
}

void horde_timers_set(horde_timers *timers, const horde_playback *ids, uint32_t *places, uint32_t item, uint64_t due) {
    HORDE_ASSERT(places[item] || timers->count < timers->capacity);
    uint32_t index = places[item] ? places[item] - 1 : timers->count++;
    sift(timers, ids, places, index, (horde_timer){due, item});
}

void horde_timers_cancel(horde_timers *timers, const horde_playback *ids, uint32_t *places, uint32_t item) {
    if (!places[item]) {
        return;
    }
    uint32_t index = places[item] - 1;
    places[item] = 0;
    if (index < --timers->count) {
        sift(timers, ids, places, index, timers->items[timers->count]);
    }
}

void horde_timers_order(horde_timers *timers, const horde_playback *ids, uint32_t *places) {
    uint32_t count = timers->count;
    for (timers->count = 0; timers->count < count;) {
        uint32_t index = timers->count++;
        sift(timers, ids, places, index, timers->items[index]);
    }
}

const char *horde_timers_validate(const horde_timers *timers, const horde_playback *ids, const uint32_t *places,
                                  uint64_t now) {
    for (uint32_t index = 0; index < timers->count; index++) {
        /* Times wrap around, so they are in order only while all are near. */
        HORDE_INVARIANT(timers->items[index].due - now + (UINT64_C(1) << 61) < UINT64_C(1) << 62);
        HORDE_INVARIANT(places[timers->items[index].item] == index + 1);
        HORDE_INVARIANT(!index ||
                        !is_before(ids, timers->items[index], timers->items[(index - 1) / HORDE_TIMER_CHILDREN]));
    }
    return NULL;
}
