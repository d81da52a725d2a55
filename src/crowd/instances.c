/* Spawning and removing instances, and checking their ids. */
#include "crowd/crowd.h"

bool horde_crowd_has(const horde_crowd *crowd, horde_id id) {
    uint32_t slot = horde_id_slot(id);
    return horde_slot_alive(&crowd->playback, slot) && horde_slot_id(&crowd->playback, slot) == id;
}

horde_status horde_check_ids(const horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(ids || !count, "the array of ids", error);
    for (size_t i = 0; i < count; i++) {
        /* The caller is about to use these, and prefetching overlaps the cache misses. */
        uint32_t ahead = horde_id_slot(ids[i + 8 < count ? i + 8 : i]);
        if (ahead < crowd->tables.records.count) {
            HORDE_PREFETCH(&crowd->playback.identities.items[ahead]);
            HORDE_PREFETCH(&crowd->playback.states.items[ahead]);
            HORDE_PREFETCH(&crowd->playback.timer_places.items[ahead]);
            horde_prefetch_span(&crowd->tables.records.items[ahead], sizeof(horde_record));
        }
        if (!horde_crowd_has(crowd, ids[i])) {
            return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is stale: the crowd has no such instance",
                              (double)ids[i]);
        }
    }
    return HORDE_OK;
}

horde_id horde_crowd_get_id(const horde_crowd *crowd, uint32_t entry) {
    return horde_slot_alive(&crowd->playback, entry) ? horde_slot_id(&crowd->playback, entry) : 0;
}

size_t horde_crowd_list(const horde_crowd *crowd, horde_id *ids, size_t capacity) {
    size_t written = 0;
    for (uint32_t slot = 0; ids && slot < crowd->tables.records.count && written < capacity; slot++) {
        if (horde_slot_alive(&crowd->playback, slot)) {
            ids[written++] = horde_slot_id(&crowd->playback, slot);
        }
    }
    return crowd->tables.alive_count;
}

horde_status horde_reserve_instances(horde_crowd *crowd, uint64_t slots, horde_error *error) {
    if (slots > 1U << HORDE_SLOT_BITS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a crowd holds at most 2^%d instances", HORDE_SLOT_BITS);
    }
    return horde_reserve_slots(&crowd->playback, slots) ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

static horde_id spawn(horde_crowd *crowd, const horde_spawn_desc *desc) {
    uint32_t slot = horde_add_instance(&crowd->playback, desc->user);
    horde_write_spawn(&crowd->tables, slot, desc);
    if (desc->look) {
        horde_write_spawn_look(&crowd->tables, slot, desc->look);
    }
    horde_play_desc play = desc->play;
    play.in_step = false;
    horde_start_clip(&crowd->playback, slot, &play, 0);
    return horde_slot_id(&crowd->playback, slot);
}

horde_status horde_crowd_spawn_many(horde_crowd *crowd, const horde_spawn_desc *descs, size_t count, size_t stride,
                                    horde_id *ids, horde_error *error) {
    static const horde_spawn_desc defaults = {0};
    HORDE_REQUIRE(crowd, "the crowd", error);
    if (!descs) {
        descs = &defaults;
        stride = 0;
    }
    uint64_t fresh = count > crowd->playback.free_slot_count ? count - crowd->playback.free_slot_count : 0;
    HORDE_TRY(horde_reserve_instances(crowd, fresh > UINT32_MAX ? fresh : crowd->tables.records.count + fresh, error));
    bool moves = false, turns = false;
    for (size_t i = 0; i < count; i++) {
        const horde_spawn_desc *desc = horde_element(descs, i, stride);
        moves |= !horde_all_within(desc->velocity, 3, 0, 0);
        turns |= desc->turn_rate != 0;
        HORDE_TRY(horde_check_spawn(desc, error));
        HORDE_TRY(desc->look ? horde_prepare_spawn_look(crowd, desc->look, error) : HORDE_OK);
    }
    if (!horde_reserve_layout(&crowd->tables, horde_layout_for(&crowd->tables, false, moves, turns))) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    HORDE_TRY(horde_playback_update(&crowd->playback, error));
    HORDE_TRY(horde_prepare_plays(crowd, &descs->play, count, stride, error));
    for (size_t i = 0; i < count; i++) {
        horde_id id = spawn(crowd, horde_element(descs, i, stride));
        if (ids) {
            ids[i] = id;
        }
    }
    horde_playback_try_update(&crowd->playback);
    return HORDE_OK;
}

horde_id horde_crowd_spawn(horde_crowd *crowd, const horde_spawn_desc *desc, horde_error *error) {
    horde_id id = 0;
    horde_crowd_spawn_many(crowd, desc, 1, 0, &id, error);
    return id;
}

static horde_status check_distinct(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    horde_identity *identities = crowd->playback.identities.items;
    size_t distinct = 0;
    while (distinct < count && !identities[horde_id_slot(ids[distinct])].listed) {
        identities[horde_id_slot(ids[distinct++])].listed = true;
    }
    for (size_t i = 0; i < distinct; i++) {
        identities[horde_id_slot(ids[i])].listed = false;
    }
    if (distinct < count) {
        return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is listed twice", (double)ids[distinct]);
    }
    return HORDE_OK;
}

horde_status horde_crowd_remove_many(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(check_distinct(crowd, ids, count, error));
    HORDE_TRY(horde_update_with_parents(&crowd->playback, error));
    HORDE_TRY(horde_flush_instances(&crowd->playback, ids, count, error));
    for (size_t i = 0; i < count; i++) {
        horde_remove_instance(&crowd->playback, horde_id_slot(ids[i]));
    }
    return HORDE_OK;
}

horde_status horde_crowd_remove(horde_crowd *crowd, horde_id id, horde_error *error) {
    return horde_crowd_remove_many(crowd, &id, 1, error);
}

horde_status horde_crowd_set_user(horde_crowd *crowd, horde_id id, uint64_t user, horde_error *error) {
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_flush_instances(&crowd->playback, &id, 1, error));
    crowd->playback.users.items[horde_id_slot(id)] = user;
    return HORDE_OK;
}

static void describe_clip(const horde_playback *playback, uint32_t slot, horde_instance *instance) {
    const horde_play_state *state = &playback->states.items[slot];
    horde_phase phase = horde_current_phase(playback, slot);
    bool once = horde_track_once(state->track);
    instance->clip = horde_track_clip(state->track);
    instance->mode = state->chained                   ? HORDE_MODE_THEN
                     : state->next_clip == HORDE_NONE ? HORDE_MODE_RELEASE
                     : once                           ? HORDE_MODE_ONCE
                                                      : HORDE_MODE_LOOP;
    instance->time = (once && phase == HORDE_PHASE_END ? 1 : phase / HORDE_CLOCK_UNIT) *
                     horde_track_info(playback, state->track)->duration;
    instance->ended = state->ended;
    instance->fade = horde_fade_weight(playback, slot, playback->tables->age);
}

static horde_status describe(horde_crowd *crowd, horde_id id, bool masked, horde_instance *instance,
                             horde_error *error) {
    HORDE_REQUIRE(instance, "the horde_instance", error);
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_playback_update(&crowd->playback, error));
    uint32_t slot = horde_id_slot(id);
    horde_mask_row row = horde_read_mask_row(&crowd->tables, slot);
    *instance = (horde_instance){
        .clip = HORDE_NONE,
        .user = crowd->playback.users.items[slot],
        .mask = horde_row_overlay(&row) == HORDE_NONE ? 0 : horde_row_mask(&row),
        .mask_weight = horde_overlay_weight(&crowd->playback, &row, crowd->tables.age),
    };
    if (!masked || instance->mask) {
        describe_clip(&crowd->playback, masked ? horde_row_overlay(&row) : slot, instance);
    }
    return HORDE_OK;
}

horde_status horde_crowd_get_instance(horde_crowd *crowd, horde_id id, horde_instance *instance, horde_error *error) {
    return describe(crowd, id, false, instance, error);
}

horde_status horde_crowd_get_mask(horde_crowd *crowd, horde_id id, horde_instance *instance, horde_error *error) {
    return describe(crowd, id, true, instance, error);
}
