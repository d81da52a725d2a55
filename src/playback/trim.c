/* Dropping the slots and fades that are no longer used. If an array cannot be shrunk, it only stays as it was. */
#include "playback/playback.h"

void horde_cut_free_slots(horde_playback *playback) {
    horde_identity *identities = playback->identities.items;
    uint32_t count = playback->tables->records.count;
    for (; count > 0 && !horde_slot_stays(playback, count - 1); count--) {
        uint32_t generation = identities[count - 1].generation;
        playback->first_generation = generation > playback->first_generation ? generation : playback->first_generation;
    }
    horde_tables_truncate(playback->tables, count);
    horde_attachments *own = &playback->attachments;
    own->first_children.count = own->first_children.count < count ? own->first_children.count : count;
    own->links.count = own->links.count < count ? own->links.count : count;
    horde_changes_truncate(&own->stale, own->links.count);
    /* New instances take the lowest slots first, so that the next cut can go further. */
    playback->free_slot_count = playback->free_overlay_count = 0;
    for (uint32_t slot = count; slot-- > 0;) {
        if (!horde_slot_plays(playback, slot)) {
            horde_free_slot(playback, slot);
        }
    }
}

/* Moves the fades that are in use to the start of their table. */
static void compact_fades(horde_playback *playback) {
    horde_tables *tables = playback->tables;
    uint32_t count = playback->fade_timers.count, hole = 0, *places = playback->fade_timer_places.items;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t fade = playback->fade_timers.items[index].item, slot = playback->fade_owners.items[fade];
        if (fade < count) {
            continue;
        }
        while (places[hole]) {
            hole++;
        }
        tables->fades.items[hole] = tables->fades.items[fade];
        playback->fade_owners.items[hole] = slot;
        playback->fade_timers.items[index].item = hole;
        places[hole] = index + 1;
        places[fade] = 0;
        horde_slot_record(playback, slot)->source_and_flags -= (fade - hole) << HORDE_RECORD_FLAG_BITS;
        horde_changes_mark(&tables->record_changes, slot);
        horde_changes_mark(&tables->fade_changes, hole);
    }
    tables->fades.count = count;
    horde_changes_truncate(&tables->fade_changes, count);
}

static void shrink_fades(horde_playback *playback, uint32_t capacity) {
    compact_fades(playback);
    HORDE_SHRINK(playback->memory, playback->tables->fades, capacity);
    HORDE_SHRINK(playback->memory, playback->fade_owners, capacity);
    HORDE_SHRINK(playback->memory, playback->fade_timer_places, capacity);
    HORDE_SHRINK(playback->memory, playback->fade_timers, capacity);
}

void horde_trim_fades(horde_playback *playback) {
    uint32_t capacity = playback->tables->fades.capacity, count = playback->fade_timers.count;
    if (capacity > 1024 + playback->tables->records.count / 8 && count < capacity / 8) {
        shrink_fades(playback, 2 * count);
    }
}

void horde_shrink_playback(horde_playback *playback, uint32_t slots) {
    horde_memory *memory = playback->memory;
    horde_tables_shrink(playback->tables, slots);
    slots = playback->tables->records.capacity;
    HORDE_SHRINK(memory, playback->identities, slots);
    HORDE_SHRINK(memory, playback->users, slots);
    HORDE_SHRINK(memory, playback->states, slots);
    HORDE_SHRINK(memory, playback->timer_places, slots);
    HORDE_SHRINK(memory, playback->ramp_timer_places, slots);
    HORDE_SHRINK(memory, playback->ramp_timers, playback->overlay_count);
    HORDE_SHRINK(memory, playback->attachments.first_children, slots);
    HORDE_SHRINK(memory, playback->attachments.links, slots);
    HORDE_SHRINK(memory, playback->events.entries, playback->events.entries.count);
    shrink_fades(playback, playback->fade_timers.count);
    for (uint32_t track = 0; track < 2 * playback->clips.count; track++) {
        horde_timers *timers = horde_track_timers(playback, track);
        HORDE_SHRINK(memory, *timers, timers->count);
    }
}
