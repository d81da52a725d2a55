/* Starting, resuming and finishing an instance's clip. */
#include "playback/playback.h"

uint32_t horde_track_for(const horde_playback *playback, uint32_t clip, horde_mode mode) {
    bool loop = mode == HORDE_MODE_DEFAULT ? playback->tables->asset->clips[clip].loop : mode == HORDE_MODE_LOOP;
    return horde_track(clip, !loop);
}

void horde_write_track(horde_playback *playback, uint32_t slot) {
    horde_tables *tables = playback->tables;
    horde_record *record = &tables->records.items[slot];
    horde_fade *fade = horde_record_fade(tables, record);
    uint32_t track = playback->states.items[slot].track;
    if (!fade) {
        record->source_and_flags = track << HORDE_RECORD_FLAG_BITS | (record->source_and_flags & HORDE_RECORD_ALIVE);
    } else if (fade->track != track) {
        fade->track = track;
        horde_changes_mark(&tables->fade_changes, horde_record_source(record));
    }
    horde_record_changed(tables, slot);
}

/* Solves for the offset that shows `phase` when the track's clock reads `clock`, and sets the timer from there. */
static void run_from(horde_playback *playback, uint32_t slot, horde_phase phase, uint64_t clock) {
    const horde_play_state *state = &playback->states.items[slot];
    horde_record *record = horde_slot_record(playback, slot);
    record->speed = state->ended ? 0 : horde_fixed_speed(state->speed);
    record->phase_offset = phase - horde_scaled_clock(record->speed, clock);
    horde_write_track(playback, slot);
    horde_schedule(playback, slot, clock);
}

/* 1 if the instance plays its clip forwards, -1 if backwards, and 0 if its own speed is 0. */
static int direction_of(const horde_playback *playback, const horde_play_state *state) {
    int32_t speed = horde_fixed_speed(state->speed);
    return ((speed > 0) - (speed < 0)) * horde_track_direction(playback, state->track);
}

void horde_start_clip(horde_playback *playback, uint32_t slot, const horde_play_desc *desc, double late) {
    horde_play_state *state = &playback->states.items[slot];
    double fraction = desc->phase + (desc->in_step ? horde_current_phase(playback, slot) / HORDE_CLOCK_UNIT : 0);
    horde_timers_cancel(horde_track_timers(playback, state->track), playback, playback->timer_places.items, slot);
    if (playback->tables->asset->clips[desc->clip].radius > horde_track_info(playback, state->track)->radius) {
        horde_changes_mark(&playback->tables->bounds_changes, slot);
    }
    *state = (horde_play_state){
        .track = horde_track_for(playback, desc->clip, desc->mode) & HORDE_TRACK_MASK,
        .chained = desc->mode == HORDE_MODE_THEN,
        .start_markers = true,
        .speed = desc->speed != 0 ? desc->speed : state->speed,
        .next_clip = desc->mode == HORDE_MODE_THEN      ? desc->next_clip
                     : desc->mode == HORDE_MODE_RELEASE ? HORDE_NONE
                                                        : 0,
        .next_fade = desc->next_fade,
    };
    bool once = horde_track_once(state->track);
    if (once && fraction == 0 && !desc->in_step && direction_of(playback, state) < 0) {
        fraction = 1;
    }
    double lengths_late = horde_clip_lengths_in(playback, desc->clip, late * playback->sign);
    uint64_t start = horde_track_clock(playback, state->track) - (uint64_t)llrint(lengths_late * HORDE_CLOCK_UNIT);
    run_from(playback, slot, horde_phase_from(fraction, once), start);
}

void horde_resume_clip(horde_playback *playback, uint32_t slot, horde_phase phase) {
    horde_play_state *state = &playback->states.items[slot];
    if (state->ended) {
        /* It goes on holding unless the new phase or speed gives it somewhere to go. */
        int direction = direction_of(playback, state);
        horde_phase end = direction == 0  ? horde_slot_record(playback, slot)->phase_offset
                          : direction > 0 ? HORDE_PHASE_END
                                          : 0;
        state->ended = phase == end || horde_track_info(playback, state->track)->duration == 0;
    }
    run_from(playback, slot, phase, horde_track_clock(playback, state->track));
}

bool horde_reserve_next_clip(horde_playback *playback, uint32_t slot) {
    const horde_play_state *state = &playback->states.items[slot];
    if (!state->chained) {
        return true;
    }
    bool reserved = horde_reserve_timer(playback, horde_track_for(playback, state->next_clip, HORDE_MODE_DEFAULT));
    horde_end_reserving(playback, state->next_clip);
    return reserved && horde_reserve_fades(playback, state->next_fade > 0);
}

void horde_finish_clip(horde_playback *playback, uint32_t slot, horde_phase end, double late) {
    horde_play_state *state = &playback->states.items[slot];
    state->ended = true;
    run_from(playback, slot, end, 0);
    if (state->chained) {
        if (state->next_fade > 0) {
            horde_start_fade(playback, slot, state->next_fade, late);
        } else {
            horde_stop_fade(playback, slot);
        }
        horde_start_clip(playback, slot, &(horde_play_desc){.clip = state->next_clip}, late);
    } else if (state->next_clip == HORDE_NONE) {
        horde_release_mask(playback, horde_slot_owner(playback, slot), state->next_fade, late);
    }
}
