/* Setting and reading an instance's properties. */
#include "crowd/crowd.h"

#define MAX_TINT 15.0F

enum {
    MAX_WIDTH = sizeof(horde_transform) / sizeof(float)
};

typedef struct property_rule {
    const char *name;
    int width;
    float low, high;
} property_rule;

static const property_rule rules[] = {
    [HORDE_TRANSFORM] = {"transform", MAX_WIDTH, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_POSITION] = {"position", 3, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_ROTATION] = {"rotation", 4, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_YAW] = {"yaw", 1, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_SCALE] = {"scale", 3, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_VELOCITY] = {"velocity", 3, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_TINT] = {"tint", 3, 0, MAX_TINT},
    [HORDE_SPEED] = {"speed", 1, -HORDE_MAX_SPEED, HORDE_MAX_SPEED},
    [HORDE_PHASE] = {"phase", 1, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_AIM] = {"aim", 2, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_MASK_SPEED] = {"mask speed", 1, -HORDE_MAX_SPEED, HORDE_MAX_SPEED},
    [HORDE_MASK_PHASE] = {"mask phase", 1, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_PLACE] = {"place", 4, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_TURN_RATE] = {"turn rate", 1, -HORDE_MAX_SPEED, HORDE_MAX_SPEED},
    [HORDE_MOTION] = {"motion", 8, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE},
    [HORDE_MUTE] = {.name = "mute", .width = 1},
    /* Those of a look have their rules in looks.c. */
    [HORDE_CUSTOM] = {.name = "custom"},
    [HORDE_PIECES] = {.name = "pieces"},
    [HORDE_VARIANT] = {.name = "variant"},
    [HORDE_DYES] = {.name = "dyes"},
    [HORDE_LAYERS] = {.name = "layers"},
};

static uint32_t word_of(const float *value) {
    uint32_t word;
    memcpy(&word, value, sizeof word);
    return word;
}

static horde_status check_value(horde_property property, const float *value, horde_error *error) {
    const property_rule *rule = &rules[property];
    if (property == HORDE_MUTE) {
        return word_of(value) <= (HORDE_MUTE_MARKERS | HORDE_MUTE_ENDS)
                   ? HORDE_OK
                   : HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "mute takes HORDE_MUTE_MARKERS and HORDE_MUTE_ENDS");
    }
    if (property == HORDE_MOTION && horde_all_finite(value, rule->width)) {
        rule = &rules[HORDE_TURN_RATE];
        value += offsetof(horde_motion, turn_rate) / sizeof *value;
    }
    if (!horde_all_within(value, rule->width, rule->low, rule->high)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s takes numbers from %g to %g", rule->name, rule->low,
                          rule->high);
    }
    return HORDE_OK;
}

horde_status horde_check_stride(size_t count, size_t stride, size_t size, horde_error *error) {
    if (count > 1 && stride < size) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a stride of %lu bytes would overlap results of %lu",
                          (unsigned long)stride, (unsigned long)size);
    }
    return HORDE_OK;
}

horde_status horde_check_speed(float speed, horde_error *error) {
    return check_value(HORDE_SPEED, &speed, error);
}

horde_status horde_check_spawn(const horde_spawn_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_spawn_desc", error));
    if (desc->play.mask) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a spawn plays on the whole body: play with a mask afterwards");
    }
    HORDE_TRY(check_value(HORDE_POSITION, desc->transform.position, error));
    HORDE_TRY(check_value(HORDE_ROTATION, desc->transform.rotation, error));
    HORDE_TRY(check_value(HORDE_SCALE, desc->transform.scale, error));
    HORDE_TRY(check_value(HORDE_YAW, &desc->yaw, error));
    HORDE_TRY(check_value(HORDE_VELOCITY, desc->velocity, error));
    HORDE_TRY(check_value(HORDE_TURN_RATE, &desc->turn_rate, error));
    return check_value(HORDE_TINT, desc->tint, error);
}

static void set_tint(horde_record *record, const float tint[3]) {
    record->tint &= ~(uint32_t)HORDE_TINT_MASK;
    for (int channel = 0; channel < 3; channel++) {
        record->tint |= (uint32_t)lrintf(sqrtf(tint[channel]) * HORDE_TINT_ONE) << 10 * channel;
    }
}

void horde_write_spawn(horde_tables *tables, uint32_t slot, const horde_spawn_desc *desc) {
    horde_spawn_placement(tables, slot, desc);
    set_tint(&tables->records.items[slot],
             horde_all_within(desc->tint, 3, 0, 0) ? (const float[3]){1, 1, 1} : desc->tint);
}

static bool is_of_overlay(horde_property property) {
    return property == HORDE_MASK_SPEED || property == HORDE_MASK_PHASE;
}

/* The slot that has the property: the instance's own, or its overlay, which may be HORDE_NONE. */
static uint32_t slot_with(const horde_crowd *crowd, horde_id id, horde_property property) {
    return is_of_overlay(property) ? horde_slot_overlay(&crowd->playback, horde_id_slot(id)) : horde_id_slot(id);
}

static void reschedule(horde_playback *playback, uint32_t slot) {
    if (slot != HORDE_NONE) {
        horde_schedule(playback, slot, horde_track_clock(playback, playback->states.items[slot].track));
    }
}

static void set_property(horde_crowd *crowd, uint32_t slot, horde_property property, const float *value) {
    horde_playback *playback = &crowd->playback;
    horde_play_state *state = &playback->states.items[slot];
    switch (property) {
    case HORDE_TINT:
        set_tint(horde_slot_record(playback, slot), value);
        horde_record_changed(&crowd->tables, slot);
        break;
    case HORDE_SPEED:
    case HORDE_MASK_SPEED:
        state->speed = *value;
        horde_set_fade_speed(playback, slot, horde_fixed_speed(*value));
        horde_resume_clip(playback, slot, horde_current_phase(playback, slot));
        break;
    case HORDE_PHASE:
    case HORDE_MASK_PHASE:
        horde_resume_clip(playback, slot, horde_phase_from(*value, horde_track_once(state->track)));
        break;
    case HORDE_AIM:
        horde_set_aim(playback, slot, value);
        break;
    case HORDE_MUTE:
        playback->identities.items[slot].mute = word_of(value) & 3;
        reschedule(playback, slot);
        reschedule(playback, horde_slot_overlay(playback, slot));
        break;
    default:
        horde_set_placement(playback, slot, property, value);
    }
}

static void get_property(const horde_crowd *crowd, uint32_t slot, horde_property property, float *value) {
    switch (property) {
    case HORDE_TINT:
        for (int channel = 0; channel < 3; channel++) {
            float root = (float)(crowd->tables.records.items[slot].tint >> 10 * channel & 1023) / HORDE_TINT_ONE;
            value[channel] = horde_min(root * root, MAX_TINT);
        }
        break;
    case HORDE_SPEED:
    case HORDE_MASK_SPEED:
        *value = crowd->playback.states.items[slot].speed;
        break;
    case HORDE_AIM:
        horde_get_aim(&crowd->playback, slot, value);
        break;
    case HORDE_PHASE:
    case HORDE_MASK_PHASE:
        *value = (float)(horde_current_phase(&crowd->playback, slot) / HORDE_CLOCK_UNIT);
        break;
    case HORDE_MUTE:
        memcpy(value, &(uint32_t){crowd->playback.identities.items[slot].mute}, sizeof(uint32_t));
        break;
    default:
        horde_get_placement(&crowd->playback, slot, property, value);
    }
}

static horde_status check_call(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                               const void *values, horde_error *error) {
    if ((size_t)property >= sizeof rules / sizeof *rules) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no property %d", (int)property);
    }
    if (count && !values) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the %s is NULL", rules[property].name);
    }
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(ids || !count, "the array of ids", error);
    return horde_update_with_parents(&crowd->playback, error);
}

/* While an ancestor hides an instance, its own layers are kept in its link. */
static uint32_t *kept_layers(const horde_crowd *crowd, horde_id id, horde_property property) {
    horde_link *link = property == HORDE_LAYERS ? horde_slot_link(&crowd->playback, horde_id_slot(id)) : NULL;
    return link && link->hidden ? &link->layers : NULL;
}

/* An instance's own slot for an even `index`, and its overlay, which may be HORDE_NONE, for an odd one. */
static uint32_t listed_slot(const horde_crowd *crowd, const horde_id *ids, size_t index) {
    return slot_with(crowd, ids[index / 2], index % 2 ? HORDE_MASK_SPEED : HORDE_SPEED);
}

/* Paused, held and muted instances have no timer, and may be about to need one. */
static horde_status prepare_resume(horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    horde_playback *playback = &crowd->playback;
    size_t step = playback->overlay_count ? 1 : 2;
    bool reserved = true;
    for (size_t i = 0; i < 2 * count; i += step) {
        uint32_t slot = listed_slot(crowd, ids, i);
        reserved &= slot == HORDE_NONE || playback->timer_places.items[slot] ||
                    horde_reserve_timer(playback, playback->states.items[slot].track);
    }
    for (size_t i = 0; i < 2 * count; i += step) {
        uint32_t slot = listed_slot(crowd, ids, i);
        if (slot != HORDE_NONE) {
            horde_end_reserving(playback, horde_track_clip(playback->states.items[slot].track));
        }
    }
    if (!reserved) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    return horde_flush_instances(playback, ids, count, error);
}

static horde_status prepare_aim(horde_crowd *crowd, horde_error *error) {
    if (crowd->info.asset->info.mask_count == 1) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "an aim needs a mask, and the asset was baked with none");
    }
    return horde_reserve_masks(&crowd->playback, 0) ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

horde_status horde_crowd_set_many(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                                  const void *values, size_t stride, horde_error *error) {
    HORDE_TRY(check_call(crowd, ids, count, property, values, error));
    bool done;
    HORDE_TRY(horde_set_in_bulk(crowd, ids, count, property, values, stride, &done, error));
    if (done) {
        return HORDE_OK;
    }
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    if (horde_look_size(property)) {
        HORDE_TRY(horde_prepare_looks(crowd, property, values, count, stride, error));
        for (size_t i = 0; i < count; i++) {
            uint32_t *kept = kept_layers(crowd, ids[i], property);
            if (kept) {
                memcpy(kept, horde_element(values, i, stride), sizeof *kept);
                horde_link_changed((horde_node){&crowd->playback, horde_id_slot(ids[i])});
            } else {
                horde_set_look(&crowd->tables, horde_id_slot(ids[i]), property, horde_element(values, i, stride));
            }
        }
        return HORDE_OK;
    }
    float value[MAX_WIDTH] = {0};
    size_t size = (size_t)rules[property].width * sizeof(float);
    for (size_t i = 0; i < count; i++) {
        memcpy(value, horde_element(values, i, stride), size);
        HORDE_TRY(check_value(property, value, error));
    }
    HORDE_TRY(horde_prepare_placement(crowd, ids, count, property, error));
    if (property == HORDE_SPEED || property == HORDE_PHASE || property == HORDE_MUTE || is_of_overlay(property)) {
        HORDE_TRY(prepare_resume(crowd, ids, count, error));
    }
    HORDE_TRY(property == HORDE_AIM && count ? prepare_aim(crowd, error) : HORDE_OK);
    for (size_t i = 0; i < count; i++) {
        memcpy(value, horde_element(values, i, stride), size);
        uint32_t slot = slot_with(crowd, ids[i], property);
        if (slot != HORDE_NONE) {
            set_property(crowd, slot, property, value);
        }
    }
    horde_playback_try_update(&crowd->playback);
    return HORDE_OK;
}

horde_status horde_crowd_set(horde_crowd *crowd, horde_id id, horde_property property, const void *value,
                             horde_error *error) {
    return horde_crowd_set_many(crowd, &id, 1, property, value, 0, error);
}

/* All of it, since a caller who reads one property of many instances usually goes on to others. */
HORDE_PREFETCHER void prefetch_instance(const horde_crowd *crowd, uint32_t slot) {
    horde_prefetch_span(&crowd->tables.records.items[slot], sizeof(horde_record));
    horde_prefetch_trajectory(&crowd->tables, slot);
    HORDE_PREFETCH(&crowd->playback.states.items[slot]);
    HORDE_PREFETCH(&crowd->playback.users.items[slot]);
}

horde_status horde_crowd_get_many(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                                  void *values, size_t stride, horde_error *error) {
    HORDE_TRY(check_call(crowd, ids, count, property, values, error));
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    size_t size = (size_t)rules[property].width * sizeof(float) + horde_look_size(property);
    HORDE_TRY(horde_check_stride(count, stride, size, error));
    for (size_t i = 0, fetched = 0; i < count; i++) {
        for (; count > 1 && fetched < count && fetched < i + 8; fetched++) { /* ids may be in any order */
            prefetch_instance(crowd, horde_id_slot(ids[fetched]));
        }
        const uint32_t *kept = kept_layers(crowd, ids[i], property);
        if (kept) {
            memcpy((char *)values + i * stride, kept, sizeof *kept);
            continue;
        }
        if (horde_look_size(property)) {
            horde_get_look(&crowd->tables, horde_id_slot(ids[i]), property, (char *)values + i * stride);
            continue;
        }
        float value[MAX_WIDTH] = {0};
        uint32_t slot = slot_with(crowd, ids[i], property);
        if (slot != HORDE_NONE) {
            get_property(crowd, slot, property, value);
        }
        memcpy((char *)values + i * stride, value, size);
    }
    return HORDE_OK;
}

horde_status horde_crowd_get(horde_crowd *crowd, horde_id id, horde_property property, void *value,
                             horde_error *error) {
    return horde_crowd_get_many(crowd, &id, 1, property, value, 0, error);
}
