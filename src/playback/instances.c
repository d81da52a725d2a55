/* Slots: each holds one instance at a time, and a generation that tells its ids apart. */
#include "playback/playback.h"

bool horde_reserve_slots(horde_playback *playback, uint64_t slots) {
    horde_memory *memory = playback->memory;
    return horde_tables_reserve(playback->tables, slots) && HORDE_RESERVE_RAW(memory, playback->identities, slots) &&
           HORDE_RESERVE_RAW(memory, playback->users, slots) && HORDE_RESERVE_RAW(memory, playback->states, slots) &&
           HORDE_RESERVE_RAW(memory, playback->timer_places, slots);
}

uint32_t horde_append_slot(horde_playback *playback) {
    uint32_t slot = playback->tables->records.count;
    horde_tables_append(playback->tables);
    playback->identities.items[slot] =
        (horde_identity){.generation = playback->first_generation & HORDE_LAST_GENERATION};
    playback->states.items[slot] = (horde_play_state){0};
    playback->timer_places.items[slot] = 0;
    return slot;
}

void horde_free_slot(horde_playback *playback, uint32_t slot) {
    /* A slot whose generations have run out is retired, so that no id is given out twice. */
    if (playback->identities.items[slot].generation < HORDE_LAST_GENERATION) {
        playback->users.items[slot] = playback->free_slot;
        playback->free_slot = slot;
        playback->free_slot_count++;
    }
}

uint32_t horde_add_instance(horde_playback *playback, uint64_t user) {
    uint32_t slot = playback->free_slot;
    if (playback->free_slot_count) {
        playback->free_slot = (uint32_t)playback->users.items[slot];
        playback->free_slot_count--;
    } else {
        slot = horde_append_slot(playback);
    }
    horde_tables_add(playback->tables, slot);
    playback->identities.items[slot].generation++;
    horde_slot_record(playback, slot)->tint = (uint32_t)playback->identities.items[slot].generation << HORDE_TINT_BITS;
    playback->identities.items[slot].alive = true;
    playback->identities.items[slot].mute = 0;
    playback->users.items[slot] = user;
    playback->states.items[slot] = (horde_play_state){.speed = 1};
    return slot;
}

void horde_remove_instance(horde_playback *playback, uint32_t slot) {
    if (playback->attachments.relative) {
        horde_cut_links((horde_node){playback, slot});
    }
    horde_remove_overlay(playback, slot);
    horde_stop_fade(playback, slot);
    horde_timers_cancel(horde_track_timers(playback, playback->states.items[slot].track), playback,
                        playback->timer_places.items, slot);
    horde_tables_remove(playback->tables, slot);
    playback->identities.items[slot].alive = false;
    horde_free_slot(playback, slot);
}

void horde_playback_release(horde_playback *playback) {
    horde_memory *memory = playback->memory;
    horde_attachments_release(playback);
    horde_release_clips(memory, &playback->clips);
    for (uint32_t name = 0; name < playback->marker_names.count; name++) {
        HORDE_RELEASE(memory, playback->marker_names.items[name]);
    }
    HORDE_RELEASE(memory, playback->marker_names);
    HORDE_RELEASE(memory, playback->markers);
    HORDE_RELEASE(memory, playback->events.entries);
    HORDE_RELEASE(memory, playback->identities);
    HORDE_RELEASE(memory, playback->users);
    HORDE_RELEASE(memory, playback->states);
    HORDE_RELEASE(memory, playback->timer_places);
    HORDE_RELEASE(memory, playback->fade_owners);
    HORDE_RELEASE(memory, playback->fade_timer_places);
    HORDE_RELEASE(memory, playback->fade_timers);
    HORDE_RELEASE(memory, playback->ramp_timers);
    HORDE_RELEASE(memory, playback->ramp_timer_places);
}
