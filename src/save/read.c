/* Restoring crowds. */
#include "save/read.h"

/* Returns NULL if the save ends first. */
static const char *read_name(horde_archive *archive) {
    if (!horde_archive_holds(archive, 1, 1)) {
        return NULL;
    }
    const char *name = (const char *)archive->in + archive->at;
    const char *end = memchr(name, 0, (size_t)(archive->size - archive->at));
    archive->at += end ? (size_t)(end - name) + 1 : 0;
    return end ? name : NULL;
}

static bool is_sound_clock(float speed, int32_t sign, double remainder, float last_step) {
    return horde_is_within(speed, HORDE_MAX_SPEED) && (sign == 1 || sign == -1) && speed * (float)sign >= 0 &&
           fabs(remainder) <= 2 && horde_is_within(last_step, 2 * (float)HORDE_MAX_BACKLOG);
}

static horde_status read_clips(horde_archive *archive, horde_playback *playback, uint32_t marker_count,
                               horde_error *error) {
    for (uint32_t index = 0; index < playback->clips.count; index++) {
        horde_saved_clip saved;
        HORDE_READ(archive, saved);
        HORDE_EXPECT(is_sound_clock(saved.speed, saved.sign, saved.remainder, saved.last_step), "a clip's clock",
                     error);
        playback->clips.items[index] = (horde_clip_state){saved.clock,     saved.loop_offset, saved.remainder,
                                                          saved.last_step, saved.speed,       .sign = saved.sign};
    }
    playback->markers.count = 0;
    for (uint32_t index = 0; index < marker_count; index++) {
        horde_saved_marker saved;
        HORDE_READ(archive, saved);
        horde_clip_marker marker = {saved.clip, saved.phase, saved.order, saved.baked, saved.muted, read_name(archive)};
        HORDE_EXPECT(marker.name && marker.clip < playback->clips.count, "a marker", error);
        if (!horde_append_marker(playback, &playback->markers, marker)) {
            return HORDE_OUT_OF_MEMORY(error);
        }
        playback->markers.items[index].order = saved.order;
    }
    horde_sort_markers(playback);
    return HORDE_OK;
}

/* Timers that are due together go by id, and an overlay has that of an instance that may come later in the save. */
static horde_status order_timers(horde_playback *playback, horde_error *error) {
    uint32_t count = playback->tables->records.count;
    for (uint32_t slot = 0; slot < count; slot++) {
        HORDE_EXPECT(!playback->identities.items[slot].overlay || playback->users.items[slot] < count, "a mask", error);
    }
    for (uint32_t track = 0; track < 2 * playback->clips.count; track++) {
        horde_timers_order(horde_track_timers(playback, track), playback, playback->timer_places.items);
    }
    horde_timers_order(&playback->ramp_timers, playback, playback->ramp_timer_places.items);
    return HORDE_OK;
}

/* Leaves its slots `listed`, so that none can be in a list twice. */
static horde_status read_free_list(horde_archive *archive, horde_playback *playback, uint32_t *head, uint32_t count,
                                   horde_error *error) {
    for (uint32_t index = 0, last = 0; index < count; index++) {
        uint32_t slot;
        HORDE_READ(archive, slot);
        HORDE_EXPECT(slot < playback->tables->records.count && !horde_slot_plays(playback, slot) &&
                         !playback->identities.items[slot].listed &&
                         playback->identities.items[slot].generation < HORDE_LAST_GENERATION,
                     "a free slot", error);
        playback->identities.items[slot].listed = true;
        if (index == 0) {
            *head = slot;
        } else {
            playback->users.items[last] = slot;
        }
        last = slot;
    }
    return HORDE_OK;
}

static horde_status read_events(horde_archive *archive, horde_playback *playback, uint32_t count, horde_error *error) {
    horde_event_queue *queue = &playback->events;
    HORDE_EXPECT(horde_archive_holds(archive, count, sizeof(horde_saved_event)), "the number of events", error);
    if (!HORDE_RESERVE(playback->memory, queue->entries, count)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t in_cycle = 0; queue->entries.count < count;) {
        horde_saved_event saved;
        HORDE_READ(archive, saved);
        bool cycle = saved.kind == HORDE_EVENT_CYCLE, named = horde_event_has_marker(saved.kind);
        const char *name = named ? read_name(archive) : "";
        uint64_t events = cycle ? saved.user - saved.id : !in_cycle;
        HORDE_EXPECT(
            name && events <= HORDE_MAX_EVENTS - queue->waiting &&
                (cycle ? !in_cycle && saved.id < saved.user && saved.clip && saved.clip < count - queue->entries.count
                       : saved.kind <= HORDE_EVENT_MASK_ENDED && saved.clip < playback->clips.count),
            "an event", error);
        name = named ? horde_intern_name(playback, name) : NULL;
        if (named && !name) {
            return HORDE_OUT_OF_MEMORY(error);
        }
        queue->entries.items[queue->entries.count++] =
            (horde_event){saved.id, saved.user, name, saved.clip, (horde_event_kind)saved.kind};
        queue->waiting += (uint32_t)events;
        in_cycle = cycle ? saved.clip : in_cycle - (in_cycle > 0);
    }
    return HORDE_OK;
}

static horde_status check_asset(const horde_saved_crowd *saved, const horde_restore_desc *desc, horde_error *error) {
    if (saved->asset_names != horde_hash_names(desc->asset)) {
        return HORDE_FAIL(
            error, HORDE_ERROR_ARGUMENT,
            "the crowd was saved with another asset, which had other clips, sockets, pieces, variants or masks");
    }
    if (saved->asset_checksum != desc->asset->checksum && !desc->rebaked) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the crowd was saved with another asset, or another bake of this one; `rebaked` allows that");
    }
    return HORDE_OK;
}

static horde_status read_clocks(const horde_saved_crowd *saved, horde_playback *playback, horde_error *error) {
    horde_tables *tables = playback->tables;
    HORDE_EXPECT(is_sound_clock(saved->speed, saved->sign, saved->remainder, saved->last_step) &&
                     fabs(saved->seconds) < 1e100 && saved->first_generation <= HORDE_LAST_GENERATION / 2,
                 "the crowd's clock", error);
    tables->now = playback->updated_now = saved->now;
    tables->age = playback->updated_age = saved->age;
    tables->last_step = saved->last_step;
    playback->seconds = saved->seconds;
    playback->remainder = saved->remainder;
    playback->speed = saved->speed;
    playback->sign = saved->sign;
    playback->first_generation = saved->first_generation;
    playback->events.lost = saved->lost_events;
    playback->events.advances_unpolled = saved->advances_unpolled;
    playback->clocks_stale = playback->needs_update = true;
    return HORDE_OK;
}

static horde_status read_crowd(horde_archive *archive, const horde_saved_crowd *saved, horde_crowd *crowd,
                               horde_error *error) {
    horde_playback *playback = &crowd->playback;
    HORDE_TRY(read_clocks(saved, playback, error));
    HORDE_TRY(read_clips(archive, playback, saved->marker_count, error));
    HORDE_EXPECT(horde_archive_holds(archive, saved->slot_count, sizeof(horde_saved_slot)), "the number of slots",
                 error);
    HORDE_TRY(horde_reserve_instances(crowd, saved->slot_count, error));
    for (uint32_t slot = 0; slot < saved->slot_count; slot++) {
        HORDE_TRY(horde_read_slot(archive, crowd, error));
    }
    HORDE_TRY(order_timers(playback, error));
    HORDE_TRY(read_free_list(archive, playback, &playback->free_slot, saved->free_slot_count, error));
    HORDE_TRY(read_free_list(archive, playback, &playback->free_overlay, saved->free_overlay_count, error));
    playback->free_slot_count = saved->free_slot_count;
    playback->free_overlay_count = saved->free_overlay_count;
    for (uint32_t slot = 0; slot < saved->slot_count; slot++) {
        playback->identities.items[slot].listed = false;
    }
    HORDE_TRY(read_events(archive, playback, saved->event_count, error));
    HORDE_EXPECT(!horde_crowd_validate(crowd), "how its parts fit together", error);
    horde_write_clocks(playback);
    return horde_playback_update(playback, error);
}

static horde_status read_link(horde_archive *archive, horde_crowd **crowds, size_t count, horde_crowd *crowd,
                              horde_error *error) {
    horde_saved_link saved;
    HORDE_READ(archive, saved);
    horde_playback *playback = &crowd->playback;
    HORDE_EXPECT(saved.parent_crowd < count && horde_slot_alive(playback, saved.slot) &&
                     !horde_slot_link(playback, saved.slot),
                 "an attachment", error);
    horde_trajectory path = horde_read_trajectory(&crowd->tables, saved.slot);
    HORDE_EXPECT(!path.upright && horde_all_finite(path.start.position, 3), "an attachment", error);
    horde_crowd *parent = crowds[saved.parent_crowd];
    horde_status status = horde_crowd_attach(parent, horde_crowd_get_id(parent, saved.parent_slot), saved.socket, crowd,
                                             horde_slot_id(playback, saved.slot), NULL);
    if (status == HORDE_ERROR_MEMORY) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_EXPECT(status == HORDE_OK, "an attachment", error);
    const horde_record *record = horde_slot_record(playback, saved.slot);
    horde_record *offset = &playback->attachments.links.items[saved.slot].offset;
    memcpy(offset->position, path.start.position, sizeof offset->position);
    memcpy(offset->rotation, record->rotation, sizeof offset->rotation);
    horde_set_scale(offset, (const float[3]){record->scale_x, record->scale_y, record->scale_z});
    return HORDE_OK;
}

static horde_status restore_crowd(horde_archive *archive, const horde_restore_desc *desc, horde_crowd **crowd,
                                  horde_error *error) {
    horde_saved_crowd saved;
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_restore_desc", error));
    HORDE_REQUIRE(desc->asset, "the asset", error);
    HORDE_EXPECT(horde_archive_holds(archive, 1, sizeof saved), "its length", error);
    HORDE_READ(archive, saved);
    HORDE_TRY(check_asset(&saved, desc, error));
    horde_error cause;
    *crowd = horde_crowd_create(desc->asset, &desc->crowd, &cause);
    if (!*crowd) {
        horde_set_error(error, cause.status, "%s", cause.message);
        return cause.status;
    }
    HORDE_TRY(read_crowd(archive, &saved, *crowd, error));
    /* Another bake may have other markers, and other lengths of clip. */
    return saved.asset_checksum == desc->asset->checksum ? HORDE_OK
                                                         : horde_swap_asset(&(*crowd)->playback, desc->asset, error);
}

static horde_status restore_all(const horde_restore_desc *descs, size_t count, const void *bytes, size_t size,
                                horde_crowd **crowds, horde_error *error) {
    horde_archive archive;
    uint16_t version = HORDE_SAVE_VERSION;
    uint32_t number;
    HORDE_TRY(horde_begin_reading(&archive, bytes, size, HORDE_SAVE_MAGIC, &version, "a crowd", error));
    HORDE_READ(&archive, number);
    if (number != count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the save holds %lu crowds, not %lu", (unsigned long)number,
                          (unsigned long)count);
    }
    for (size_t index = 0; index < count; index++) {
        HORDE_TRY(restore_crowd(&archive, &descs[index], &crowds[index], error));
    }
    for (size_t index = 0; index < count; index++) {
        for (HORDE_READ(&archive, number); number > 0; number--) {
            HORDE_TRY(read_link(&archive, crowds, count, crowds[index], error));
        }
    }
    HORDE_EXPECT(horde_end_reading(&archive), "its length", error);
    return HORDE_OK;
}

horde_status horde_crowd_restore_many(const horde_restore_desc *descs, size_t count, const void *bytes, size_t size,
                                      horde_crowd **crowds, horde_error *error) {
    HORDE_REQUIRE(descs, "the horde_restore_desc", error);
    HORDE_REQUIRE(crowds, "the array of crowds", error);
    for (size_t index = 0; index < count; index++) {
        crowds[index] = NULL;
    }
    horde_status status = restore_all(descs, count, bytes, size, crowds, error);
    for (size_t index = 0; status != HORDE_OK && index < count; index++) {
        horde_crowd_destroy(crowds[index]);
        crowds[index] = NULL;
    }
    return status;
}

horde_crowd *horde_crowd_restore(const horde_restore_desc *desc, const void *bytes, size_t size, horde_error *error) {
    horde_crowd *crowd = NULL;
    horde_crowd_restore_many(desc, 1, bytes, size, &crowd, error);
    return crowd;
}
