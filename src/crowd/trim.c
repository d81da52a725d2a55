/* Giving memory back. */
#include "crowd/crowd.h"

enum {
    LARGE_CROWD = 16384 /* slots; a smaller one is trimmed only when the caller asks */
};

static void cut_slots(horde_crowd *crowd) {
    horde_cut_free_slots(&crowd->playback);
    crowd->tree.built = false;
}

static void shrink(horde_crowd *crowd, uint32_t capacity) {
    uint32_t count = crowd->tables.records.count;
    horde_shrink_playback(&crowd->playback, capacity > count ? capacity : count);
    horde_tree_clear(&crowd->tree);
    HORDE_RELEASE(&crowd->memory, crowd->listed);
    crowd->trims++;
}

horde_status horde_crowd_trim(horde_crowd *crowd, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_TRY(horde_playback_update(&crowd->playback, error));
    cut_slots(crowd);
    shrink(crowd, 0);
    return HORDE_OK;
}

void horde_trim_if_empty(horde_crowd *crowd) {
    uint32_t count = crowd->tables.records.count;
    if (count < LARGE_CROWD || crowd->tables.alive_count > count / 4) {
        return;
    }
    /* The slot that stood in the way last time nearly always still does. */
    uint32_t *slot = &crowd->high_slot;
    if (*slot >= count / 4 && *slot < count && horde_slot_stays(&crowd->playback, *slot)) {
        return;
    }
    for (*slot = count - 1; *slot >= count / 4; --*slot) {
        if (horde_slot_stays(&crowd->playback, *slot)) {
            return;
        }
    }
    cut_slots(crowd);
    if (crowd->tables.records.capacity / 2 > crowd->reserved_capacity) {
        shrink(crowd, crowd->reserved_capacity);
    }
}
