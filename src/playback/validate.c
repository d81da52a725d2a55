#include "playback/playback.h"

static const char *validate_instance(const horde_playback *playback, uint32_t slot) {
    const horde_play_state *state = &playback->states.items[slot];
    const horde_record *record = horde_slot_record(playback, slot);
    const horde_fade *fade = horde_record_fade(playback->tables, record);
    HORDE_INVARIANT(state->track == (fade ? fade->track : horde_record_source(record)));
    HORDE_INVARIANT(!fade || playback->fade_owners.items[horde_record_source(record)] == slot);
    HORDE_INVARIANT(!fade || playback->fade_timer_places.items[horde_record_source(record)]);
    HORDE_INVARIANT(record->speed == (state->ended ? 0 : horde_fixed_speed(state->speed)));
    HORDE_INVARIANT(!state->chained || state->next_clip < playback->clips.count);

    bool once = horde_track_once(state->track);
    uint32_t place = playback->timer_places.items[slot];
    const horde_timers *timers = horde_track_timers(playback, state->track);
    HORDE_INVARIANT(!place || (place <= timers->count && timers->items[place - 1].item == slot));
    HORDE_INVARIANT(place || record->speed == 0 || !once); /* or it would run past its end */
    HORDE_INVARIANT(once || !state->ended);
    return NULL;
}

const char *horde_playback_validate(const horde_playback *playback) {
    const horde_tables *tables = playback->tables;
    uint32_t fading = 0;
    for (uint32_t slot = 0; slot < tables->records.count; slot++) {
        HORDE_INVARIANT(horde_slot_alive(playback, slot) == horde_record_alive(&tables->records.items[slot]));
        HORDE_INVARIANT(!playback->identities.items[slot].listed);
        HORDE_INVARIANT(horde_slot_plays(playback, slot) || !playback->timer_places.items[slot]);
        HORDE_INVARIANT(horde_slot_plays(playback, slot) || !tables->records.items[slot].source_and_flags);
        HORDE_VALIDATE(horde_slot_plays(playback, slot) ? validate_instance(playback, slot) : NULL);
        fading += horde_record_fade(tables, &tables->records.items[slot]) != NULL;
    }
    HORDE_VALIDATE(horde_attachments_validate(playback));
    HORDE_INVARIANT(fading == playback->fade_timers.count);
    for (uint32_t left = playback->free_slot_count, slot = playback->free_slot; left > 0; left--) {
        HORDE_INVARIANT(slot < tables->records.count && !horde_slot_alive(playback, slot));
        slot = (uint32_t)playback->users.items[slot];
    }
    for (uint32_t track = 0; track < 2 * playback->clips.count; track++) {
        HORDE_INVARIANT(!horde_track_state(playback, track)->reserved[horde_track_once(track)]);
        HORDE_VALIDATE(horde_timers_validate(horde_track_timers(playback, track), playback,
                                             playback->timer_places.items, horde_track_now(playback, track)));
    }
    for (uint32_t index = 1; index < playback->markers.count; index++) {
        const horde_clip_marker *marker = &playback->markers.items[index], *before = marker - 1;
        HORDE_INVARIANT(horde_compare_markers(before, marker) <= 0);
    }
    HORDE_VALIDATE(horde_masks_validate(playback));
    return horde_timers_validate(&playback->fade_timers, NULL, playback->fade_timer_places.items,
                                 playback->tables->age);
}
