/* The crowd's clock and each clip's. */
#include "playback/playback.h"

double horde_clip_lengths_in(const horde_playback *playback, uint32_t clip, double seconds) {
    float duration = playback->tables->asset->clips[clip].duration;
    double lengths = duration > 0 ? seconds * playback->clips.items[clip].speed / duration : 0;
    double cycle = HORDE_MAX_BACKLOG / 2;
    return fabs(lengths) > cycle ? fmod(lengths, cycle) + copysign(cycle, lengths) : lengths;
}

/* Rounds to clock units and keeps the remainder, so that many small steps add up to one large one. The remainder never
 * makes a clock step the wrong way. */
static int64_t whole_units(double amount, double *remainder) {
    double exact = amount * HORDE_CLOCK_UNIT + *remainder;
    double whole = rint(exact);
    whole = whole * amount > 0 ? whole : 0;
    *remainder = exact - whole;
    return (int64_t)whole;
}

void horde_advance_clocks(horde_playback *playback, double step) {
    for (uint32_t index = 0; index < playback->clips.count; index++) {
        horde_clip_state *clip = &playback->clips.items[index];
        double lengths = horde_clip_lengths_in(playback, index, step);
        clip->clock += (uint64_t)whole_units(lengths, &clip->remainder);
        clip->last_step = (float)lengths;
    }
    int64_t units = whole_units(step, &playback->remainder);
    playback->tables->now += (uint64_t)units;
    playback->tables->age += (uint64_t)(units < 0 ? -units : units);
    playback->tables->last_step = (float)step;
    playback->seconds += step;
    playback->backlog = fabs(step);
    playback->events.advances_unpolled += playback->events.advances_unpolled < UINT32_MAX;
    playback->needs_update = playback->clocks_stale = true;
}

horde_status horde_set_clock_speed(horde_playback *playback, uint32_t clip, float speed, horde_error *error) {
    bool all = clip == HORDE_NONE;
    /* How late a chained clip starts is worked out from its clip's speed, which must be the one it ran at. */
    if (!all) {
        HORDE_TRY(horde_playback_update(playback, error));
    }
    int *sign = all ? &playback->sign : &playback->clips.items[clip].sign;
    if (speed * (float)*sign < 0) {
        uint32_t first = all ? 0 : clip, end = all ? playback->clips.count : clip + 1;
        HORDE_TRY(horde_flush_clips(playback, first, end, error));
        *sign = -*sign;
        for (uint32_t track = horde_track(first, false); track < horde_track(end, false); track++) {
            horde_reschedule_track(playback, track);
        }
    }
    *(all ? &playback->speed : &playback->clips.items[clip].speed) = speed;
    horde_playback_try_update(playback);
    return HORDE_OK;
}

horde_status horde_set_loop_time(horde_playback *playback, uint32_t clip, double seconds, horde_error *error) {
    HORDE_TRY(horde_flush_clips(playback, clip, clip + 1, error));
    uint32_t track = horde_track(clip, false);
    float duration = horde_track_info(playback, track)->duration;
    horde_phase phase = horde_phase_from(duration > 0 ? seconds / duration : 0, false);
    /* The short way round, so that a time that crosses the loop's seam does not jolt instances of other speeds. */
    int64_t shift = (int32_t)(phase - (horde_phase)horde_track_clock(playback, track));
    playback->clips.items[clip].loop_offset += (uint64_t)shift;
    playback->clocks_stale = true;
    if (shift * horde_track_direction(playback, track) >= 0) {
        horde_skip_due_markers(playback, track);
    } else {
        horde_reschedule_track(playback, track);
    }
    return HORDE_OK;
}

void horde_write_clocks(horde_playback *playback) {
    horde_tables *tables = playback->tables;
    if (!playback->clocks_stale) {
        return;
    }
    for (uint32_t track = 0; track < tables->clocks.count; track++) {
        uint32_t clip = horde_track_clip(track);
        uint64_t clock = horde_track_clock(playback, track);
        tables->clocks.items[track] = (horde_clock){
            .low = (uint32_t)clock,
            .high_and_bits = (uint32_t)(clock >> 32) << 16 | tables->asset->timeline_roots[clip].bits,
            .timeline = tables->asset->timeline_roots[clip].first,
            .first_frame = tables->asset->contents.clips[clip].first_frame,
            .last_step = playback->clips.items[clip].last_step,
            .radius = tables->asset->clips[clip].radius,
        };
    }
    playback->clocks_stale = false;
    tables->clock_version++;
    horde_changes_reset(&tables->clock_changes);
}
