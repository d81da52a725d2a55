/* The work that advancing leaves for later: one-shots that ended, fades that finished, and old timestamps. */
#include "playback/playback.h"

/* A walker's timestamp wraps after nine hours, and loses precision long before. Every slot is checked once in a sweep,
 * a few at each update, and an old one is rebased to the present. */
#define SWEEP_SECONDS 1024.0
#define OLD_SECONDS 512.0

static void rebase_if_old(horde_playback *playback, uint32_t slot) {
    horde_trajectory path = horde_read_trajectory(playback->tables, slot);
    if (!horde_slot_alive(playback, slot) || horde_slot_link(playback, slot) || !horde_is_moving(&path.start)) {
        return;
    }
    /* In two parts, up to the last update and since, because one step may be longer than the wrap. */
    const uint64_t tick = ~UINT64_C(0xFFFF), now = playback->tables->now, then = playback->updated_now;
    double seconds = horde_ticks_since(horde_ticks(then), path.timestamp) * (double)HORDE_TICK_SECONDS +
                     (double)(int64_t)((now & tick) - (then & tick)) / HORDE_CLOCK_UNIT;
    if (fabs(seconds) > OLD_SECONDS) {
        path = horde_rebase(playback->tables, &path, seconds);
        horde_write_trajectory(playback->tables, slot, &path);
    }
}

static void sweep_timestamps(horde_playback *playback) {
    const horde_tables *tables = playback->tables;
    uint32_t count = tables->records.count;
    double sweeps = (double)(tables->age - playback->updated_age) / HORDE_CLOCK_UNIT / SWEEP_SECONDS;
    double end = playback->next_to_rebase + (sweeps < 1 ? sweeps : 1) * count;
    for (uint32_t index = (uint32_t)playback->next_to_rebase; index < (uint32_t)end; index++) {
        rebase_if_old(playback, index < count ? index : index - count);
    }
    playback->next_to_rebase = end < count ? end : end - count;
    playback->updated_now = tables->now;
    playback->updated_age = tables->age;
}

static horde_status fire_one_shots(horde_playback *playback, horde_error *error) {
    /* Until none fires, because a chained clip may itself be over already. */
    for (bool fired = true; fired;) {
        fired = false;
        for (uint32_t clip = 0; clip < playback->clips.count; clip++) {
            while (horde_track_due(playback, horde_track(clip, true))) {
                HORDE_TRY(horde_fire_track(playback, horde_track(clip, true), error));
                fired = true;
            }
        }
    }
    return HORDE_OK;
}

horde_status horde_run_due_work(horde_playback *playback, horde_error *error) {
    HORDE_ZONE_BEGIN(playback_update);
    sweep_timestamps(playback);
    horde_status status = fire_one_shots(playback, error);
    if (status == HORDE_OK) {
        horde_stop_finished_fades(playback);
        horde_finish_ramps(playback);
        horde_trim_timers(playback);
        horde_trim_fades(playback);
        playback->backlog = 0;
        playback->needs_update = false;
    }
    HORDE_ZONE_END(playback_update);
    return status;
}
