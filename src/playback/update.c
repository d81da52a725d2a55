/* The work that advancing leaves for later: one-shots that ended, fades that finished, and old timestamps. */
#include "playback/playback.h"

/* A walker's timestamp wraps after nine hours, and loses precision long before. So a sweep comes to each slot every
 * 1024 seconds of the crowd's age, a few in each 1/64 second, and rebases an old one to that moment. The moment depends
 * on the slot alone, so the result is the same however late the work is done. */
#define SWEEP_SECONDS 1024.0
#define OLD_SECONDS 512.0

enum {
    MOMENT_SHIFT = 26,
    MOMENTS = 65536, /* in a sweep */
    RUN = 16         /* neighbouring slots that share a moment */
};

/* `then` is a time at which the timestamp had not wrapped. */
static void rebase_if_old(horde_playback *playback, uint32_t slot, uint64_t then, uint64_t now) {
    horde_trajectory path = horde_read_trajectory(playback->tables, slot);
    if (!horde_is_moving(&path.start) || !horde_slot_alive(playback, slot) || horde_slot_link(playback, slot)) {
        return;
    }
    const uint64_t tick = ~UINT64_C(0xFFFF);
    double seconds = horde_ticks_since(horde_ticks(then), path.timestamp) * (double)HORDE_TICK_SECONDS +
                     (double)(int64_t)((now & tick) - (then & tick)) / HORDE_CLOCK_UNIT;
    if (fabs(seconds) > OLD_SECONDS) {
        path = horde_rebase(playback->tables, &path, seconds);
        path.timestamp = horde_ticks(now);
        horde_write_trajectory(playback->tables, slot, &path);
    }
}

static void sweep_timestamps(horde_playback *playback) {
    const horde_tables *tables = playback->tables;
    const uint32_t count = tables->records.count;
    const uint64_t moment_length = UINT64_C(1) << MOMENT_SHIFT, elapsed = tables->age - playback->updated_age;
    if (playback->backlog > SWEEP_SECONDS) {
        for (uint32_t slot = 0; slot < count; slot++) {
            rebase_if_old(playback, slot, playback->updated_now, tables->now);
        }
    } else {
        for (uint64_t wait = moment_length - playback->updated_age % moment_length; wait <= elapsed;
             wait += moment_length) {
            uint64_t now = playback->updated_now + (playback->sign > 0 ? wait : 0 - wait);
            uint32_t moment = (uint32_t)((playback->updated_age + wait) >> MOMENT_SHIFT) % MOMENTS;
            for (uint32_t slot = moment * RUN; slot < count; slot += (slot + 1) % RUN ? 1 : (MOMENTS - 1) * RUN + 1) {
                rebase_if_old(playback, slot, now, now);
            }
        }
    }
    playback->updated_now = tables->now;
    playback->updated_age = tables->age;
}

horde_status horde_update_before_step(horde_playback *playback, double step, horde_error *error) {
    const double long_step = 1;
    bool due = fabs(step) > long_step || playback->backlog > long_step ||
               horde_timers_due(&playback->fade_timers, playback->tables->age) ||
               horde_timers_due(&playback->ramp_timers, playback->tables->age);
    for (uint32_t clip = 0; !due && clip < playback->clips.count; clip++) {
        due = playback->clips.items[clip].timers[1].count && horde_track_due(playback, horde_track(clip, true));
    }
    return due ? horde_playback_update(playback, error) : HORDE_OK;
}

static horde_status fire_one_shots(horde_playback *playback, horde_error *error) {
    /* Round and round until no clip fires, because a chained clip may itself be over already. */
    uint32_t *clip = &playback->firing_clip;
    for (uint32_t idle = 0; idle < playback->clips.count; idle++) {
        for (; horde_track_due(playback, horde_track(*clip, true)); idle = 0) {
            HORDE_TRY(horde_fire_track(playback, horde_track(*clip, true), error));
        }
        *clip = *clip + 1 < playback->clips.count ? *clip + 1 : 0;
    }
    *clip = 0;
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
