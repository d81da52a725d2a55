/* Starting, resuming and finishing clips. */
#include "crowd/crowd.h"

/* Well inside the nine hours after which the shaders' ticks wrap. */
#define MAX_FADE_SECONDS 3600.0F

int32_t horde_fixed_speed(float speed) {
    return (int32_t)lrint((double)speed * HORDE_SPEED_ONE);
}

horde_phase horde_share_of_phase(double phase, bool once) {
    return horde_phase_at(once ? phase : phase - floor(phase), 1);
}

static uint32_t track_for(const horde_crowd *crowd, uint32_t clip, horde_mode mode) {
    bool loop = mode == HORDE_MODE_DEFAULT ? crowd->info.asset->clips[clip].loop : mode == HORDE_MODE_LOOP;
    return horde_track(clip, !loop);
}

static horde_status check_play(const horde_crowd *crowd, const horde_play_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_play_desc", error));
    HORDE_TRY(horde_check_clip(crowd, desc->clip, error));
    HORDE_TRY(horde_check_speed(desc->speed, error));
    if ((unsigned)desc->mode > HORDE_MODE_THEN) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no mode %d", (int)desc->mode);
    }
    if (!horde_all_finite(&desc->phase, 1)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "phase takes a share of the clip, not %g", desc->phase);
    }
    if (!horde_all_within((const float[]){desc->fade, desc->next_fade}, 2, 0, MAX_FADE_SECONDS)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a fade takes from 0 to %g seconds", MAX_FADE_SECONDS);
    }
    return desc->mode == HORDE_MODE_THEN ? horde_check_clip(crowd, desc->next_clip, error) : HORDE_OK;
}

horde_status horde_prepare_plays(horde_crowd *crowd, const horde_play_desc *descs, size_t count, size_t stride,
                                 horde_error *error) {
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(check_play(crowd, horde_element(descs, i, stride), error));
    }
    bool reserved = true;
    for (size_t i = 0; i < count && reserved; i++) {
        const horde_play_desc *desc = horde_element(descs, i, stride);
        reserved = horde_promise_timer(crowd, track_for(crowd, desc->clip, desc->mode));
    }
    for (size_t i = 0; i < count; i++) {
        horde_forget_promises(crowd, ((const horde_play_desc *)horde_element(descs, i, stride))->clip);
    }
    return reserved ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

/* Shows `share` when the track's clock reads `clock`, and moves on from there. */
static void run_from(horde_crowd *crowd, uint32_t slot, horde_phase share, uint64_t clock) {
    horde_slot *state = &crowd->slots.items[slot];
    horde_record *record = &crowd->records.items[slot];
    record->speed = state->ended ? 0 : horde_fixed_speed(state->speed);
    record->phase = share - horde_carried(record->speed, clock);
    horde_record_changed(crowd, slot);
    horde_schedule(crowd, slot, clock);
}

static int heading_of(const horde_crowd *crowd, const horde_slot *state) {
    int32_t speed = horde_fixed_speed(state->speed);
    return ((speed > 0) - (speed < 0)) * horde_track_direction(crowd, state->track);
}

void horde_start_clip(horde_crowd *crowd, uint32_t slot, const horde_play_desc *desc, double late) {
    horde_slot *state = &crowd->slots.items[slot];
    double phase = desc->phase + (desc->in_step ? horde_share_now(crowd, slot) / HORDE_CLOCK_UNIT : 0);
    horde_timers_cancel(horde_track_timers(crowd, state->track), crowd->timer_places.items, slot);
    state->track = track_for(crowd, desc->clip, desc->mode);
    state->speed = desc->speed != 0 ? desc->speed : state->speed;
    state->chained = desc->mode == HORDE_MODE_THEN;
    state->next_clip = desc->next_clip;
    state->next_fade = desc->next_fade;
    state->ended = false;
    state->announce = true;

    bool once = horde_track_once(state->track);
    if (once && phase == 0 && !desc->in_step && heading_of(crowd, state) < 0) {
        phase = 1;
    }
    uint64_t since = (uint64_t)llrint(horde_laps_in(crowd, desc->clip, late * crowd->sign) * HORDE_CLOCK_UNIT);
    run_from(crowd, slot, horde_share_of_phase(phase, once), horde_track_clock(crowd, state->track) - since);
}

void horde_resume(horde_crowd *crowd, uint32_t slot, horde_phase share) {
    horde_slot *state = &crowd->slots.items[slot];
    if (state->ended) {
        int heading = heading_of(crowd, state);
        bool still = crowd->info.asset->clips[horde_track_clip(state->track)].duration == 0;
        bool at_goal =
            heading == 0 ? share == crowd->records.items[slot].phase : share == (heading > 0 ? HORDE_PHASE_END : 0);
        state->ended = still || at_goal;
    }
    run_from(crowd, slot, share, horde_track_clock(crowd, state->track));
}

bool horde_reserve_next_clip(horde_crowd *crowd, uint32_t slot) {
    const horde_slot *state = &crowd->slots.items[slot];
    if (!state->chained) {
        return true;
    }
    bool reserved = horde_promise_timer(crowd, track_for(crowd, state->next_clip, HORDE_MODE_DEFAULT));
    horde_forget_promises(crowd, state->next_clip);
    return reserved && horde_reserve_fades(crowd, state->next_fade > 0);
}

void horde_finish_clip(horde_crowd *crowd, uint32_t slot, horde_phase end, double late) {
    horde_slot *state = &crowd->slots.items[slot];
    state->ended = true;
    run_from(crowd, slot, end, 0);
    if (state->chained) {
        if (state->next_fade > 0) {
            horde_start_fade(crowd, slot, state->next_fade, late);
        }
        horde_start_clip(crowd, slot, &(horde_play_desc){.clip = state->next_clip}, late);
        horde_grid_reclip(crowd, slot);
    }
}

horde_status horde_crowd_play_many(horde_crowd *crowd, const horde_id *ids, size_t count, const horde_play_desc *descs,
                                   size_t stride, horde_error *error) {
    HORDE_REQUIRE(descs || !count, "the horde_play_desc", error);
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(horde_flush_instances(crowd, ids, count, error));
    HORDE_TRY(horde_prepare_plays(crowd, descs, count, stride, error));
    size_t fades = 0;
    for (size_t i = 0; i < count; i++) {
        fades += ((const horde_play_desc *)horde_element(descs, i, stride))->fade > 0;
    }
    if (!horde_reserve_fades(crowd, fades)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        const horde_play_desc *desc = horde_element(descs, i, stride);
        uint32_t slot = horde_id_slot(ids[i]);
        if (desc->fade > 0) {
            horde_start_fade(crowd, slot, desc->fade, 0);
        } else {
            horde_stop_fade(crowd, slot);
        }
        horde_start_clip(crowd, slot, desc, 0);
    }
    /* In a loop of its own, which is short enough for the cache misses on the cells to overlap. */
    for (size_t i = 0; i < count; i++) {
        horde_grid_reclip(crowd, horde_id_slot(ids[i]));
    }
    horde_settle_if_possible(crowd);
    return HORDE_OK;
}

horde_status horde_crowd_play(horde_crowd *crowd, horde_id id, const horde_play_desc *desc, horde_error *error) {
    return horde_crowd_play_many(crowd, &id, 1, desc, 0, error);
}
