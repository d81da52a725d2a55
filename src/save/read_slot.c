/* Restoring one slot: an instance, an overlay, or a free one. */
#include "save/read.h"

#include <horde/render.h>

/* Turning and detaching can take a number a little past what a caller may give, and walking far past it. */
#define MAX_SIZE (4 * HORDE_MAX_MAGNITUDE)
#define MAX_POSITION 1e30F

static horde_status read_timer(horde_archive *archive, horde_playback *playback, horde_timers *timers, uint32_t *places,
                               uint32_t slot, horde_error *error) {
    uint64_t due;
    HORDE_READ(archive, due);
    if (!HORDE_RESERVE(playback->memory, *timers, timers->count + 1)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_timers_set(timers, NULL, places, slot, due);
    return HORDE_OK;
}

static horde_status read_fade(horde_archive *archive, horde_playback *playback, uint32_t slot, horde_error *error) {
    horde_saved_fade saved;
    HORDE_READ(archive, saved);
    bool sound = horde_all_within(&saved.rate, 1, 0, 1) && horde_all_within(&saved.first_weight, 1, 0, 1);
    for (const horde_outgoing *clip = saved.outgoing; clip < saved.outgoing + 2; clip++) {
        sound &=
            clip->track < 2 * playback->clips.count && llabs(clip->speed) <= (int64_t)HORDE_MAX_SPEED * HORDE_SPEED_ONE;
    }
    HORDE_EXPECT(sound, "a fade", error);
    if (!horde_reserve_fades(playback, 1)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_fade fade = {playback->states.items[slot].track,
                       saved.start,
                       saved.rate,
                       saved.first_weight,
                       {saved.outgoing[0], saved.outgoing[1]}};
    horde_set_fade(playback, slot, &fade, saved.due);
    return HORDE_OK;
}

static bool is_sound(const horde_saved_play *play, uint32_t flags, const horde_playback *playback) {
    bool starts = flags & HORDE_SAVED_START_MARKERS;
    return play->track < 2 * playback->clips.count && horde_is_within(play->speed, HORDE_MAX_SPEED) &&
           horde_all_within(&play->next_fade, 1, 0, HORDE_MAX_FADE_SECONDS) &&
           (play->next_clip < playback->clips.count ||
            (play->next_clip == HORDE_NONE && !(flags & HORDE_SAVED_CHAINED))) &&
           (!starts || (flags & (HORDE_SAVED_TIMER | HORDE_SAVED_ENDED)) == HORDE_SAVED_TIMER) &&
           !(flags & HORDE_SAVED_ALIVE && flags & HORDE_SAVED_RAMP);
}

static horde_status read_play(horde_archive *archive, horde_playback *playback, uint32_t slot, uint32_t flags,
                              horde_error *error) {
    horde_saved_play play;
    HORDE_READ(archive, play);
    HORDE_EXPECT(is_sound(&play, flags, playback), "an instance's clip", error);
    playback->users.items[slot] = play.user;
    playback->states.items[slot] = (horde_play_state){.track = play.track & HORDE_TRACK_MASK,
                                                      .chained = (flags & HORDE_SAVED_CHAINED) != 0,
                                                      .ended = (flags & HORDE_SAVED_ENDED) != 0,
                                                      .already_due = (flags & HORDE_SAVED_ALREADY_DUE) != 0,
                                                      .start_markers = (flags & HORDE_SAVED_START_MARKERS) != 0,
                                                      .speed = play.speed,
                                                      .next_clip = play.next_clip,
                                                      .next_fade = play.next_fade};
    horde_record *record = horde_slot_record(playback, slot);
    record->phase_offset = play.phase_offset;
    record->speed = flags & HORDE_SAVED_ENDED ? 0 : horde_fixed_speed(play.speed);
    if (flags & HORDE_SAVED_TIMER) {
        HORDE_TRY(read_timer(archive, playback, horde_track_timers(playback, play.track), playback->timer_places.items,
                             slot, error));
    }
    HORDE_TRY(flags & HORDE_SAVED_FADE ? read_fade(archive, playback, slot, error) : HORDE_OK);
    return flags & HORDE_SAVED_RAMP
               ? read_timer(archive, playback, &playback->ramp_timers, playback->ramp_timer_places.items, slot, error)
               : HORDE_OK;
}

static bool is_unit(const int16_t rotation[4]) {
    float squares = 0;
    for (int i = 0; i < 4; i++) {
        squares += (float)(rotation[i] * rotation[i]) / HORDE_ROTATION_ONE / HORDE_ROTATION_ONE;
    }
    return horde_is_within(squares - 1, 2e-4F);
}

static horde_status read_body(horde_archive *archive, horde_tables *tables, uint32_t slot, uint32_t flags,
                              horde_error *error) {
    horde_saved_body body;
    horde_saved_velocity moving = {0};
    HORDE_READ(archive, body);
    horde_read_bytes(archive, &moving, flags & HORDE_SAVED_MOVING ? sizeof moving : 0);
    horde_trajectory path = {
        {.yaw = body.yaw, .turn_rate = moving.turn_rate}, moving.timestamp, flags & HORDE_SAVED_UPRIGHT};
    HORDE_EXPECT(horde_all_within(body.position, 3, -MAX_POSITION, MAX_POSITION) &&
                     horde_all_within(body.scale, 3, -MAX_SIZE, MAX_SIZE) && body.tint <= HORDE_TINT_MASK &&
                     horde_is_within(body.yaw, path.upright ? HORDE_MAX_MAGNITUDE : 4) &&
                     (path.upright || is_unit(body.rotation)) &&
                     horde_all_within(moving.velocity, 3, -MAX_SIZE, MAX_SIZE) &&
                     horde_is_within(moving.turn_rate, HORDE_MAX_SPEED),
                 "an instance's place", error);
    memcpy(path.start.position, body.position, sizeof body.position);
    memcpy(path.start.velocity, moving.velocity, sizeof moving.velocity);
    if (!horde_reserve_trajectory(tables, &path)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_record *record = &tables->records.items[slot];
    record->tint |= body.tint;
    memcpy(record->rotation, body.rotation, sizeof body.rotation);
    horde_set_scale(record, body.scale);
    horde_write_trajectory(tables, slot, &path);
    return HORDE_OK;
}

static horde_status read_stream(horde_archive *archive, horde_crowd *crowd, uint32_t slot, horde_stream_kind kind,
                                horde_error *error) {
    const horde_asset_info *info = &crowd->info.asset->info;
    union {
        float custom[4];
        horde_look_row look;
        horde_mask_row mask;
    } row;
    HORDE_READ(archive, row);
    HORDE_EXPECT(kind != HORDE_STREAM_CUSTOM || horde_all_finite(row.custom, 4), "an instance's custom data", error);
    HORDE_EXPECT(kind != HORDE_STREAM_LOOK ||
                     (row.look.variant < info->variant_count &&
                      (info->piece_count == HORDE_MAX_PIECES || !(horde_look_pieces(row.look) >> info->piece_count))),
                 "an instance's look", error);
    HORDE_EXPECT(kind != HORDE_STREAM_MASK ||
                     (horde_row_mask(&row.mask) < info->mask_count && horde_is_within(row.mask.rate, 1)),
                 "an instance's mask", error);
    if (!horde_stream_enable(&crowd->tables, kind)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    if (kind == HORDE_STREAM_LOOK) {
        horde_write_look(&crowd->tables, slot, row.look);
    } else {
        horde_stream_write(&crowd->tables, kind, slot, &row);
    }
    crowd->tables.shader |= kind == HORDE_STREAM_LOOK   ? HORDE_SHADER_LOOKS
                            : kind == HORDE_STREAM_MASK ? HORDE_SHADER_MASKS
                                                        : 0;
    return HORDE_OK;
}

static horde_status read_overlay(horde_archive *archive, horde_playback *playback, uint32_t slot, uint32_t flags,
                                 horde_error *error) {
    if (!HORDE_RESERVE(playback->memory, playback->ramp_timer_places, slot + 1) ||
        !HORDE_RESERVE(playback->memory, playback->ramp_timers, playback->overlay_count + 1)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    playback->identities.items[slot].overlay = true;
    playback->overlay_count++;
    horde_slot_record(playback, slot)->tint = HORDE_TINT_WHITE;
    return read_play(archive, playback, slot, flags, error);
}

static horde_status read_instance(horde_archive *archive, horde_crowd *crowd, uint32_t slot, uint32_t flags,
                                  horde_error *error) {
    horde_identity *identity = &crowd->playback.identities.items[slot];
    horde_tables_add(&crowd->tables, slot);
    identity->alive = true;
    identity->mute = flags >> HORDE_SAVED_MUTE_SHIFT & 3;
    crowd->tables.records.items[slot].tint = (uint32_t)identity->generation << HORDE_TINT_BITS;
    HORDE_TRY(read_play(archive, &crowd->playback, slot, flags, error));
    HORDE_TRY(read_body(archive, &crowd->tables, slot, flags, error));
    for (int index = 0; index < HORDE_SAVED_STREAMS; index++) {
        if (flags & (uint32_t)HORDE_SAVED_CUSTOM << index) {
            HORDE_TRY(read_stream(archive, crowd, slot, horde_saved_stream(index), error));
        }
    }
    return HORDE_OK;
}

horde_status horde_read_slot(horde_archive *archive, horde_crowd *crowd, horde_error *error) {
    horde_saved_slot saved;
    HORDE_READ(archive, saved);
    bool alive = saved.flags & HORDE_SAVED_ALIVE, overlay = saved.flags & HORDE_SAVED_OVERLAY;
    HORDE_EXPECT(saved.generation <= HORDE_LAST_GENERATION && saved.generation >= alive &&
                     !(saved.flags >> HORDE_SAVED_FLAG_BITS) && (alive != overlay || !saved.flags),
                 "a slot", error);
    uint32_t slot = horde_append_slot(&crowd->playback);
    crowd->playback.identities.items[slot].generation = saved.generation & HORDE_LAST_GENERATION;
    if (saved.flags) {
        HORDE_TRY(alive ? read_instance(archive, crowd, slot, saved.flags, error)
                        : read_overlay(archive, &crowd->playback, slot, saved.flags, error));
        horde_write_track(&crowd->playback, slot);
    }
    return HORDE_OK;
}
