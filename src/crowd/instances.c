/* Spawning and removing instances, and checking their ids. */
#include "crowd/crowd.h"

bool horde_crowd_has(const horde_crowd *crowd, horde_id id) {
    uint32_t slot = horde_id_slot(id);
    return slot < crowd->records.count && crowd->slots.items[slot].alive && horde_slot_id(crowd, slot) == id;
}

horde_status horde_check_ids(const horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(ids || !count, "the array of ids", error);
    for (size_t i = 0; i < count; i++) {
        /* The caller is about to want these, and asking early overlaps the cache misses. */
        uint32_t ahead = horde_id_slot(ids[i + 8 < count ? i + 8 : i]);
        if (ahead < crowd->records.count) {
            HORDE_PREFETCH(&crowd->slots.items[ahead]);
            HORDE_PREFETCH(&crowd->timer_places.items[ahead]);
            horde_prefetch_span(&crowd->records.items[ahead], sizeof(horde_record));
        }
        if (!horde_crowd_has(crowd, ids[i])) {
            return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is stale: the crowd has no such instance",
                              (double)ids[i]);
        }
    }
    return HORDE_OK;
}

horde_status horde_check_clip(const horde_crowd *crowd, uint32_t clip, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    if (clip == HORDE_NONE) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the clip is HORDE_NONE: the asset has no clip of that name");
    }
    if (clip >= crowd->clips.count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no clip %lu: the asset has %lu", (unsigned long)clip,
                          (unsigned long)crowd->clips.count);
    }
    return HORDE_OK;
}

horde_id horde_crowd_get_id(const horde_crowd *crowd, uint32_t entry) {
    return entry < crowd->records.count && crowd->slots.items[entry].alive ? horde_slot_id(crowd, entry) : 0;
}

size_t horde_crowd_list(const horde_crowd *crowd, horde_id *ids, size_t capacity) {
    size_t written = 0;
    for (uint32_t slot = 0; ids && slot < crowd->records.count && written < capacity; slot++) {
        if (crowd->slots.items[slot].alive) {
            ids[written++] = horde_slot_id(crowd, slot);
        }
    }
    return crowd->info.count;
}

horde_status horde_reserve_slots(horde_crowd *crowd, uint64_t capacity, horde_error *error) {
    if (capacity > 1U << HORDE_SLOT_BITS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a crowd holds at most 2^%d instances", HORDE_SLOT_BITS);
    }
    horde_memory *memory = &crowd->memory;
    bool reserved = HORDE_RESERVE(memory, crowd->records, capacity) && HORDE_RESERVE(memory, crowd->slots, capacity) &&
                    HORDE_RESERVE(memory, crowd->timer_places, capacity) &&
                    HORDE_RESERVE(memory, crowd->record_changes.bits, (capacity + 63) / 64);
    return reserved ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

static uint32_t take_slot(horde_crowd *crowd) {
    if (!crowd->free_slot_count) {
        return crowd->records.count++;
    }
    uint32_t slot = crowd->free_slot;
    crowd->free_slot = crowd->slots.items[slot].place;
    crowd->free_slot_count--;
    return slot;
}

static horde_id spawn(horde_crowd *crowd, const horde_spawn_desc *desc) {
    uint32_t slot = take_slot(crowd);
    horde_slot *state = &crowd->slots.items[slot];
    *state = (horde_slot){.user = desc->user, .generation = state->generation, .alive = true, .speed = 1};
    state->generation++;
    crowd->records.items[slot] = (horde_record){0};
    horde_place_spawn(crowd, slot, desc);
    horde_play_desc play = desc->play;
    play.in_step = false;
    horde_start_clip(crowd, slot, &play, 0);
    horde_grid_insert(crowd, slot);
    crowd->info.count++;
    crowd->roster_version++;
    return horde_slot_id(crowd, slot);
}

horde_status horde_crowd_spawn_many(horde_crowd *crowd, const horde_spawn_desc *descs, size_t count, size_t stride,
                                    horde_id *ids, horde_error *error) {
    static const horde_spawn_desc defaults = {0};
    HORDE_REQUIRE(crowd, "the crowd", error);
    if (!descs) {
        descs = &defaults;
        stride = 0;
    }
    uint64_t fresh = count > crowd->free_slot_count ? count - crowd->free_slot_count : 0;
    HORDE_TRY(horde_reserve_slots(crowd, fresh > UINT32_MAX ? fresh : crowd->records.count + fresh, error));
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(horde_check_spawn(horde_element(descs, i, stride), error));
    }
    HORDE_TRY(horde_settle(crowd, error));
    HORDE_TRY(horde_prepare_plays(crowd, &descs->play, count, stride, error));
    for (size_t i = 0; i < count; i++) {
        horde_id id = spawn(crowd, horde_element(descs, i, stride));
        if (ids) {
            ids[i] = id;
        }
    }
    horde_settle_if_possible(crowd);
    return HORDE_OK;
}

horde_id horde_crowd_spawn(horde_crowd *crowd, const horde_spawn_desc *desc, horde_error *error) {
    horde_id id = 0;
    horde_crowd_spawn_many(crowd, desc, 1, 0, &id, error);
    return id;
}

static void remove_slot(horde_crowd *crowd, uint32_t slot) {
    horde_slot *state = &crowd->slots.items[slot];
    horde_grid_remove(crowd, slot);
    horde_stop_fade(crowd, slot);
    horde_timers_cancel(horde_track_timers(crowd, state->track), crowd->timer_places.items, slot);
    state->alive = false;
    crowd->info.count--;
    crowd->roster_version++;
    /* A slot whose generations have run out is retired, so that no id comes round again. */
    if (state->generation < (1U << HORDE_GENERATION_BITS) - 1) {
        state->place = crowd->free_slot;
        crowd->free_slot = slot;
        crowd->free_slot_count++;
    }
}

static horde_status check_distinct(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    size_t distinct = 0;
    while (distinct < count && !crowd->slots.items[horde_id_slot(ids[distinct])].listed) {
        crowd->slots.items[horde_id_slot(ids[distinct++])].listed = true;
    }
    for (size_t i = 0; i < distinct; i++) {
        crowd->slots.items[horde_id_slot(ids[i])].listed = false;
    }
    if (distinct < count) {
        return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is listed twice", (double)ids[distinct]);
    }
    return HORDE_OK;
}

horde_status horde_crowd_remove_many(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(check_distinct(crowd, ids, count, error));
    HORDE_TRY(horde_flush_instances(crowd, ids, count, error));
    for (size_t i = 0; i < count; i++) {
        remove_slot(crowd, horde_id_slot(ids[i]));
    }
    return HORDE_OK;
}

horde_status horde_crowd_remove(horde_crowd *crowd, horde_id id, horde_error *error) {
    return horde_crowd_remove_many(crowd, &id, 1, error);
}

horde_status horde_crowd_set_user(horde_crowd *crowd, horde_id id, uint64_t user, horde_error *error) {
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_flush_instances(crowd, &id, 1, error));
    crowd->slots.items[horde_id_slot(id)].user = user;
    return HORDE_OK;
}

horde_status horde_crowd_get_instance(horde_crowd *crowd, horde_id id, horde_instance *instance, horde_error *error) {
    HORDE_REQUIRE(instance, "the horde_instance", error);
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_settle(crowd, error));
    uint32_t slot = horde_id_slot(id);
    const horde_slot *state = &crowd->slots.items[slot];
    horde_phase share = horde_share_now(crowd, slot);
    uint32_t clip = horde_track_clip(state->track);
    bool once = horde_track_once(state->track);
    *instance = (horde_instance){
        .clip = clip,
        .mode = state->chained ? HORDE_MODE_THEN
                : once         ? HORDE_MODE_ONCE
                               : HORDE_MODE_LOOP,
        .time =
            (once && share == HORDE_PHASE_END ? 1 : share / HORDE_CLOCK_UNIT) * crowd->info.asset->clips[clip].duration,
        .ended = state->ended,
        .fade = horde_fade_weight(crowd, slot, crowd->age),
        .user = state->user,
    };
    return HORDE_OK;
}
