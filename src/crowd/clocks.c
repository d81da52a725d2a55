/* The crowd's clock and each clip's. */
#include "crowd/crowd.h"

/* Clocks are compared by their difference, which must stay well under 2^31 laps or seconds. */
#define MAX_BACKLOG 536870912.0

double horde_laps_in(const horde_crowd *crowd, uint32_t clip, double seconds) {
    float duration = crowd->info.asset->clips[clip].duration;
    double laps = duration > 0 ? seconds * crowd->clips.items[clip].speed / duration : 0;
    double cycle = MAX_BACKLOG / 2;
    return fabs(laps) > cycle ? fmod(laps, cycle) + copysign(cycle, laps) : laps;
}

/* Keeps what rounding loses, so that many small steps add up to one large one. Never steps the wrong way. */
static int64_t whole_units(double amount, double *carry) {
    double exact = amount * HORDE_CLOCK_UNIT + *carry;
    double whole = rint(exact);
    whole = whole * amount > 0 ? whole : 0;
    *carry = exact - whole;
    return (int64_t)whole;
}

horde_status horde_crowd_advance(horde_crowd *crowd, double seconds, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    double step = seconds * crowd->info.speed;
    if (!(seconds >= 0 && fabs(step) <= MAX_BACKLOG)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "a step takes from 0 to %.0f seconds, not %g; a speed below 0 goes backwards", MAX_BACKLOG,
                          seconds);
    }
    if (crowd->backlog > MAX_BACKLOG) {
        HORDE_TRY(horde_settle(crowd, error));
    }
    double largest = fabs(step);
    for (uint32_t index = 0; index < crowd->clips.count; index++) {
        horde_clip_state *clip = &crowd->clips.items[index];
        double laps = horde_laps_in(crowd, index, step);
        clip->travel += (uint64_t)whole_units(laps, &clip->carry);
        clip->last_step = (float)laps;
        largest = fabs(laps) > largest ? fabs(laps) : largest;
    }
    int64_t units = whole_units(step, &crowd->carry);
    crowd->now += (uint64_t)units;
    crowd->age += (uint64_t)(units < 0 ? -units : units);
    crowd->info.time += step;
    crowd->last_step = (float)step;
    crowd->backlog += largest;
    crowd->advances_unpolled += crowd->advances_unpolled < UINT32_MAX;
    crowd->behind = crowd->clocks_stale = true;
    return HORDE_OK;
}

static void reschedule_clip(horde_crowd *crowd, uint32_t clip) {
    horde_reschedule_track(crowd, horde_track(clip, false));
    horde_reschedule_track(crowd, horde_track(clip, true));
}

horde_status horde_crowd_set_speed(horde_crowd *crowd, float speed, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_TRY(horde_check_speed(speed, error));
    if (speed * (float)crowd->sign < 0) {
        for (uint32_t clip = 0; clip < crowd->clips.count; clip++) {
            HORDE_TRY(horde_flush_clip(crowd, clip, error));
        }
        crowd->sign = -crowd->sign;
        for (uint32_t clip = 0; clip < crowd->clips.count; clip++) {
            reschedule_clip(crowd, clip);
        }
    }
    crowd->info.speed = speed;
    horde_settle_if_possible(crowd);
    return HORDE_OK;
}

horde_status horde_crowd_set_clip_speed(horde_crowd *crowd, uint32_t clip, float speed, horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    HORDE_TRY(horde_check_speed(speed, error));
    /* A chained clip's lateness is worked out from speeds that have held since the crowd was settled. */
    HORDE_TRY(horde_settle(crowd, error));
    horde_clip_state *state = &crowd->clips.items[clip];
    if (speed * (float)state->sign < 0) {
        HORDE_TRY(horde_flush_clip(crowd, clip, error));
        state->sign = -state->sign;
        reschedule_clip(crowd, clip);
    }
    state->speed = speed;
    horde_settle_if_possible(crowd);
    return HORDE_OK;
}

horde_status horde_crowd_set_clip_time(horde_crowd *crowd, uint32_t clip, double seconds, horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    if (!(fabs(seconds) <= MAX_BACKLOG)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a clip's time takes a number within %.0f seconds, not %g",
                          MAX_BACKLOG, seconds);
    }
    HORDE_TRY(horde_flush_clip(crowd, clip, error));
    horde_clip_state *state = &crowd->clips.items[clip];
    float duration = crowd->info.asset->clips[clip].duration;
    horde_phase share = horde_share_of_phase(duration > 0 ? seconds / duration : 0, false);
    /* The short way round, so that following a song's time across the seam jolts no instance of another speed. */
    int64_t shift = (int32_t)(share - (horde_phase)(state->travel + state->offset));
    state->offset += (uint64_t)shift;
    crowd->clocks_stale = true;
    uint32_t track = horde_track(clip, false);
    if (shift * horde_track_direction(crowd, track) >= 0) {
        horde_skip_due_markers(crowd, track);
    } else {
        horde_reschedule_track(crowd, track);
    }
    return HORDE_OK;
}

horde_status horde_crowd_get_clip_clock(const horde_crowd *crowd, uint32_t clip, double *seconds, float *speed,
                                        horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    if (seconds) {
        horde_phase share = (horde_phase)horde_track_clock(crowd, horde_track(clip, false));
        *seconds = share / HORDE_CLOCK_UNIT * crowd->info.asset->clips[clip].duration;
    }
    if (speed) {
        *speed = crowd->clips.items[clip].speed;
    }
    return HORDE_OK;
}
