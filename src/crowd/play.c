/* Playing clips, the clocks, and events. */
#include "crowd/crowd.h"

horde_status horde_check_clip(const horde_crowd *crowd, uint32_t clip, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    if (clip == HORDE_NONE) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the clip is HORDE_NONE: the asset has no clip of that name");
    }
    if (clip >= crowd->playback.clips.count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no clip %lu: the asset has %lu", (unsigned long)clip,
                          (unsigned long)crowd->playback.clips.count);
    }
    return HORDE_OK;
}

static horde_status check_fade(float seconds, horde_error *error) {
    if (!horde_all_within(&seconds, 1, 0, HORDE_MAX_FADE_SECONDS)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a fade takes from 0 to %g seconds", HORDE_MAX_FADE_SECONDS);
    }
    return HORDE_OK;
}

static horde_status check_mask(const horde_crowd *crowd, const horde_play_desc *desc, horde_error *error) {
    if (desc->mask == HORDE_NONE) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the mask is HORDE_NONE: the asset has no mask of that name");
    }
    if (desc->mask >= crowd->info.asset->info.mask_count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no mask %lu: the asset was baked with %lu",
                          (unsigned long)desc->mask, (unsigned long)crowd->info.asset->info.mask_count - 1);
    }
    if (desc->mode == HORDE_MODE_RELEASE && !desc->mask) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the mode 'release' needs a mask");
    }
    return HORDE_OK;
}

static horde_status check_play(const horde_crowd *crowd, const horde_play_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_play_desc", error));
    HORDE_TRY(horde_check_clip(crowd, desc->clip, error));
    HORDE_TRY(horde_check_speed(desc->speed, error));
    if ((unsigned)desc->mode > HORDE_MODE_RELEASE) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no mode %d", (int)desc->mode);
    }
    if (!horde_all_finite(&desc->phase, 1)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "phase takes a fraction of the clip, not %g", desc->phase);
    }
    HORDE_TRY(check_fade(desc->fade, error));
    HORDE_TRY(check_fade(desc->next_fade, error));
    HORDE_TRY(check_mask(crowd, desc, error));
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
        reserved = horde_reserve_timer(&crowd->playback, horde_track_for(&crowd->playback, desc->clip, desc->mode));
    }
    for (size_t i = 0; i < count; i++) {
        horde_end_reserving(&crowd->playback, ((const horde_play_desc *)horde_element(descs, i, stride))->clip);
    }
    return reserved ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

horde_status horde_crowd_play_many(horde_crowd *crowd, const horde_id *ids, size_t count, const horde_play_desc *descs,
                                   size_t stride, horde_error *error) {
    HORDE_REQUIRE(descs || !count, "the horde_play_desc", error);
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    horde_playback *playback = &crowd->playback;
    HORDE_TRY(horde_playback_update(playback, error));
    HORDE_TRY(horde_prepare_plays(crowd, descs, count, stride, error));
    size_t fades = 0, overlays = 0;
    for (size_t i = 0; i < count; i++) {
        const horde_play_desc *desc = horde_element(descs, i, stride);
        fades += desc->fade > 0;
        overlays += desc->mask && horde_slot_overlay(playback, horde_id_slot(ids[i])) == HORDE_NONE;
    }
    if ((overlays && !horde_reserve_masks(playback, overlays)) || !horde_reserve_fades(playback, fades)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_TRY(horde_flush_instances(playback, ids, count, error));
    for (size_t i = 0; i < count; i++) {
        const horde_play_desc *desc = horde_element(descs, i, stride);
        uint32_t slot = horde_id_slot(ids[i]);
        if (desc->mask) {
            horde_play_masked(playback, slot, desc);
            continue;
        }
        if (desc->fade > 0) {
            horde_start_fade(playback, slot, desc->fade, 0);
        } else {
            horde_stop_fade(playback, slot);
        }
        horde_start_clip(playback, slot, desc, 0);
    }
    horde_playback_try_update(playback);
    return HORDE_OK;
}

horde_status horde_crowd_play(horde_crowd *crowd, horde_id id, const horde_play_desc *desc, horde_error *error) {
    return horde_crowd_play_many(crowd, &id, 1, desc, 0, error);
}

horde_status horde_crowd_stop_mask_many(horde_crowd *crowd, const horde_id *ids, size_t count, float fade,
                                        horde_error *error) {
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(check_fade(fade, error));
    HORDE_TRY(horde_flush_instances(&crowd->playback, ids, count, error));
    for (size_t i = 0; i < count; i++) {
        horde_release_mask(&crowd->playback, horde_id_slot(ids[i]), fade, 0);
    }
    horde_playback_try_update(&crowd->playback);
    return HORDE_OK;
}

horde_status horde_crowd_stop_mask(horde_crowd *crowd, horde_id id, float fade, horde_error *error) {
    return horde_crowd_stop_mask_many(crowd, &id, 1, fade, error);
}

horde_status horde_crowd_advance(horde_crowd *crowd, double seconds, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    double step = seconds * crowd->playback.speed;
    if (!(seconds >= 0 && fabs(step) <= HORDE_MAX_BACKLOG)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "a step takes from 0 to %.0f seconds, not %g; a speed below 0 goes backwards",
                          HORDE_MAX_BACKLOG, seconds);
    }
    HORDE_TRY(horde_update_before_step(&crowd->playback, step, error));
    horde_trim_if_empty(crowd);
    horde_advance_clocks(&crowd->playback, step);
    crowd->tables.advances++;
    return HORDE_OK;
}

horde_status horde_crowd_set_speed(horde_crowd *crowd, float speed, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_TRY(horde_check_speed(speed, error));
    return horde_set_clock_speed(&crowd->playback, HORDE_NONE, speed, error);
}

horde_status horde_crowd_set_clip_speed(horde_crowd *crowd, uint32_t clip, float speed, horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    HORDE_TRY(horde_check_speed(speed, error));
    return horde_set_clock_speed(&crowd->playback, clip, speed, error);
}

horde_status horde_crowd_set_clip_time(horde_crowd *crowd, uint32_t clip, double seconds, horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    if (!(fabs(seconds) <= HORDE_MAX_BACKLOG)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a clip's time takes a number within %.0f seconds, not %g",
                          HORDE_MAX_BACKLOG, seconds);
    }
    return horde_set_loop_time(&crowd->playback, clip, seconds, error);
}

horde_status horde_crowd_get_clip_clock(const horde_crowd *crowd, uint32_t clip, double *seconds, float *speed,
                                        horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    if (seconds) {
        horde_phase phase = (horde_phase)horde_track_clock(&crowd->playback, horde_track(clip, false));
        *seconds = phase / HORDE_CLOCK_UNIT * crowd->info.asset->clips[clip].duration;
    }
    if (speed) {
        *speed = crowd->playback.clips.items[clip].speed;
    }
    return HORDE_OK;
}

horde_status horde_crowd_add_marker(horde_crowd *crowd, uint32_t clip, double seconds, const char *name,
                                    horde_error *error) {
    HORDE_TRY(horde_check_clip(crowd, clip, error));
    const horde_clip *info = &crowd->info.asset->clips[clip];
    HORDE_REQUIRE(name, "the marker's name", error);
    /* A duration is a rounded float, so the end as a user writes it may lie just past it. */
    if (!(seconds >= 0 && seconds <= info->duration * 1.00001)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "marker '%s' at %g s is outside clip '%s', which lasts %g s",
                          name, seconds, info->name, info->duration);
    }
    return horde_add_marker(&crowd->playback, clip, horde_phase_at(seconds, info->duration), name, error);
}

horde_status horde_crowd_mute_marker(horde_crowd *crowd, const char *name, bool muted, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    return horde_mute_markers(&crowd->playback, name, muted, error);
}

horde_status horde_crowd_poll(horde_crowd *crowd, horde_event *events, size_t capacity, size_t *count,
                              horde_error *error) {
    HORDE_REQUIRE(count, "the count", error);
    *count = 0;
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(events || !capacity, "the array of events", error);
    return horde_poll_events(&crowd->playback, events, capacity, count, error);
}
