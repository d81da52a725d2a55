/* Saving crowds. */
#include "save/format.h"

static void write_name(horde_archive *archive, const char *name) {
    horde_write_bytes(archive, name, strlen(name) + 1);
}

static void write_clips(horde_archive *archive, const horde_playback *playback) {
    for (uint32_t index = 0; index < playback->clips.count; index++) {
        const horde_clip_state *clip = &playback->clips.items[index];
        horde_saved_clip saved = {
            clip->clock, clip->loop_offset, clip->remainder, clip->last_step, clip->speed, clip->sign, 0};
        HORDE_WRITE(archive, saved);
    }
    for (uint32_t index = 0; index < playback->markers.count; index++) {
        const horde_clip_marker *marker = &playback->markers.items[index];
        horde_saved_marker saved = {marker->clip, marker->phase, marker->order, marker->baked, marker->muted};
        HORDE_WRITE(archive, saved);
        write_name(archive, marker->name);
    }
}

static uint32_t flag_if(bool set, uint32_t flag) {
    return set ? flag : 0;
}

/* Writes the records of what a slot plays, and returns their flags. */
static uint32_t write_play(horde_archive *archive, const horde_playback *playback, uint32_t slot) {
    const horde_play_state *state = &playback->states.items[slot];
    const horde_record *record = horde_slot_record(playback, slot);
    const horde_fade *fade = horde_record_fade(playback->tables, record);
    uint32_t timer = playback->timer_places.items[slot];
    uint32_t ramp = playback->identities.items[slot].overlay ? playback->ramp_timer_places.items[slot] : 0;
    horde_saved_play play = {playback->users.items[slot],
                             state->track,
                             record->phase_offset,
                             state->next_clip,
                             state->speed,
                             state->next_fade,
                             0};
    HORDE_WRITE(archive, play);
    if (timer) {
        uint64_t due = horde_track_timers(playback, state->track)->items[timer - 1].due;
        HORDE_WRITE(archive, due);
    }
    if (fade) {
        uint64_t due =
            playback->fade_timers.items[playback->fade_timer_places.items[horde_record_source(record)] - 1].due;
        horde_saved_fade saved = {
            due, fade->start, fade->rate, fade->first_weight, 0, {fade->outgoing[0], fade->outgoing[1]}};
        HORDE_WRITE(archive, saved);
    }
    if (ramp) {
        uint64_t due = playback->ramp_timers.items[ramp - 1].due;
        HORDE_WRITE(archive, due);
    }
    return flag_if(timer, HORDE_SAVED_TIMER) | flag_if(fade, HORDE_SAVED_FADE) | flag_if(ramp, HORDE_SAVED_RAMP) |
           flag_if(state->chained, HORDE_SAVED_CHAINED) | flag_if(state->ended, HORDE_SAVED_ENDED) |
           flag_if(state->already_due, HORDE_SAVED_ALREADY_DUE) |
           flag_if(state->start_markers, HORDE_SAVED_START_MARKERS);
}

/* The same, for all else of an instance. */
static uint32_t write_body(horde_archive *archive, const horde_playback *playback, uint32_t slot) {
    const horde_link *link = horde_slot_link(playback, slot);
    const horde_record *own = horde_slot_record(playback, slot), *record = link ? &link->offset : own;
    horde_trajectory path = link ? (horde_trajectory){0} : horde_read_trajectory(playback->tables, slot);
    horde_saved_body body = {.yaw = path.start.yaw,
                             .scale = {record->scale_x, record->scale_y, record->scale_z},
                             .tint = own->tint & HORDE_TINT_MASK};
    memcpy(body.position, link ? link->offset.position : path.start.position, sizeof body.position);
    memcpy(body.rotation, record->rotation, path.upright ? 0 : sizeof body.rotation);
    HORDE_WRITE(archive, body);
    uint32_t flags = HORDE_SAVED_ALIVE | flag_if(path.upright, HORDE_SAVED_UPRIGHT) |
                     (uint32_t)playback->identities.items[slot].mute << HORDE_SAVED_MUTE_SHIFT;
    if (horde_is_moving(&path.start)) {
        /* Whether a 0 has kept its sign depends on the layout of the tables. */
        const float *velocity = path.start.velocity;
        horde_saved_velocity saved = {
            {velocity[0] + 0.0F, velocity[1] + 0.0F, velocity[2] + 0.0F}, path.start.turn_rate + 0.0F, path.timestamp};
        HORDE_WRITE(archive, saved);
        flags |= HORDE_SAVED_MOVING;
    }
    for (int index = 0; index < HORDE_SAVED_STREAMS; index++) {
        horde_texel row;
        horde_stream_read(playback->tables, horde_saved_stream(index), slot, &row);
        if (horde_saved_stream(index) == HORDE_STREAM_LOOK) {
            row.words[3] = horde_own_layers(playback, slot) ^ 1;
        }
        if (row.words[0] | row.words[1] | row.words[2] | row.words[3]) {
            HORDE_WRITE(archive, row);
            flags |= (uint32_t)HORDE_SAVED_CUSTOM << index;
        }
    }
    return flags;
}

static void write_slot(horde_archive *archive, const horde_playback *playback, uint32_t slot) {
    horde_identity identity = playback->identities.items[slot];
    horde_saved_slot saved = {identity.generation, flag_if(identity.overlay, HORDE_SAVED_OVERLAY)};
    horde_archive start = *archive;
    archive->at += sizeof saved;
    saved.flags |= horde_slot_plays(playback, slot) ? write_play(archive, playback, slot) : 0;
    saved.flags |= identity.alive ? write_body(archive, playback, slot) : 0;
    HORDE_WRITE(&start, saved);
}

static void write_free_list(horde_archive *archive, const horde_playback *playback, uint32_t slot, uint32_t count) {
    for (; count > 0; count--, slot = (uint32_t)playback->users.items[slot]) {
        HORDE_WRITE(archive, slot);
    }
}

static void write_crowd(horde_archive *archive, const horde_playback *playback) {
    const horde_tables *tables = playback->tables;
    const horde_event_queue *queue = &playback->events;
    horde_saved_crowd saved = {
        .asset_checksum = tables->asset->checksum,
        .asset_names = horde_hash_names(tables->asset),
        .now = tables->now,
        .age = tables->age,
        .lost_events = queue->lost,
        .seconds = playback->seconds,
        .remainder = playback->remainder,
        .speed = playback->speed,
        .last_step = tables->last_step,
        .sign = playback->sign,
        .first_generation = playback->first_generation,
        .advances_unpolled = queue->advances_unpolled,
        .marker_count = playback->markers.count,
        .slot_count = tables->records.count,
        .free_slot_count = playback->free_slot_count,
        .free_overlay_count = playback->free_overlay_count,
        .event_count = queue->entries.count - queue->first,
    };
    HORDE_WRITE(archive, saved);
    write_clips(archive, playback);
    for (uint32_t slot = 0; slot < saved.slot_count; slot++) {
        write_slot(archive, playback, slot);
    }
    write_free_list(archive, playback, playback->free_slot, saved.free_slot_count);
    write_free_list(archive, playback, playback->free_overlay, saved.free_overlay_count);
    for (uint32_t index = queue->first; index < queue->entries.count; index++) {
        const horde_event *event = &queue->entries.items[index];
        horde_saved_event entry = {event->id, event->user, event->clip, event->kind};
        HORDE_WRITE(archive, entry);
        if (horde_event_has_marker(event->kind)) {
            write_name(archive, event->marker);
        }
    }
}

static uint32_t number_of(horde_crowd *const *crowds, size_t count, const horde_playback *playback) {
    uint32_t number = 0;
    while (number < count && &crowds[number]->playback != playback) {
        number++;
    }
    return number;
}

static horde_status write_links(horde_archive *archive, horde_crowd *const *crowds, size_t count,
                                const horde_playback *playback, horde_error *error) {
    uint32_t link_count = playback->attachments.count;
    HORDE_WRITE(archive, link_count);
    for (uint32_t slot = 0; slot < playback->attachments.links.count; slot++) {
        const horde_link *link = horde_slot_link(playback, slot);
        if (!link) {
            continue;
        }
        horde_saved_link saved = {slot, number_of(crowds, count, link->parent.playback), link->parent.slot,
                                  link->socket};
        if (saved.parent_crowd == count) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                              "id %.0f is attached to a crowd that is not being saved: save the two together",
                              (double)horde_slot_id(playback, slot));
        }
        HORDE_WRITE(archive, saved);
    }
    return HORDE_OK;
}

static horde_status write_all(horde_archive *archive, horde_crowd *const *crowds, size_t count, horde_error *error) {
    uint32_t crowd_count = (uint32_t)count;
    HORDE_WRITE(archive, crowd_count);
    for (size_t index = 0; index < count; index++) {
        write_crowd(archive, &crowds[index]->playback);
    }
    for (size_t index = 0; index < count; index++) {
        HORDE_TRY(write_links(archive, crowds, count, &crowds[index]->playback, error));
    }
    return HORDE_OK;
}

horde_status horde_crowd_save_many(horde_crowd *const *crowds, size_t count, void *bytes, size_t capacity, size_t *size,
                                   horde_error *error) {
    HORDE_REQUIRE(size, "the size", error);
    *size = 0;
    HORDE_REQUIRE(crowds && count, "the array of crowds", error);
    for (size_t index = 0; index < count; index++) {
        HORDE_REQUIRE(crowds[index], "the crowd", error);
        if (number_of(crowds, index, &crowds[index]->playback) < index) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a crowd is listed twice");
        }
        HORDE_TRY(horde_playback_update(&crowds[index]->playback, error));
    }
    horde_archive archive = horde_begin_writing(bytes, capacity);
    HORDE_TRY(write_all(&archive, crowds, count, error));
    uint64_t needed = horde_end_writing(&archive, HORDE_SAVE_MAGIC, HORDE_SAVE_VERSION);
    *size = needed < SIZE_MAX ? (size_t)needed : SIZE_MAX;
    if (bytes && needed > capacity) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the save takes %.0f bytes, and there is room for %.0f",
                          (double)needed, (double)capacity);
    }
    return HORDE_OK;
}

horde_status horde_crowd_save(horde_crowd *crowd, void *bytes, size_t capacity, size_t *size, horde_error *error) {
    return horde_crowd_save_many(&crowd, 1, bytes, capacity, size, error);
}
