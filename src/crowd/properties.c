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
    /* Those of a look have their rules in looks.c. */
    [HORDE_CUSTOM] = {.name = "custom"},
    [HORDE_PIECES] = {.name = "pieces"},
    [HORDE_VARIANT] = {.name = "variant"},
    [HORDE_DYES] = {.name = "dyes"},
    [HORDE_LAYERS] = {.name = "layers"},
};

static horde_status check_value(horde_property property, const float *value, horde_error *error) {
    const property_rule *rule = &rules[property];
    if (!horde_all_within(value, rule->width, rule->low, rule->high)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s takes numbers from %g to %g", rule->name, rule->low,
                          rule->high);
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
    return check_value(HORDE_TINT, desc->tint, error);
}

static const float *or_ones(const float value[3]) {
    static const float ones[3] = {1, 1, 1};
    return horde_all_within(value, 3, 0, 0) ? ones : value;
}

static void set_position(const horde_tables *tables, horde_record *record, const float position[3]) {
    memcpy(record->position, position, sizeof record->position);
    record->timestamp = horde_ticks(tables->now);
}

static void set_velocity(const horde_tables *tables, horde_record *record, const float velocity[3]) {
    float position[3];
    horde_record_position(tables, record, position);
    set_position(tables, record, position);
    memcpy(record->velocity, velocity, sizeof record->velocity);
}

/* `rotation`, and then `yaw` about Y. */
static void set_rotation(horde_record *record, const float rotation[4], float yaw) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (length == 0) {
        w = length = 1;
    }
    double sine = sinf(yaw / 2) / length, cosine = cosf(yaw / 2) / length;
    double turned[4] = {cosine * x + sine * z, cosine * y + sine * w, cosine * z - sine * x, cosine * w - sine * y};
    for (int i = 0; i < 4; i++) {
        record->rotation[i] = (int16_t)lrint(turned[i] * HORDE_ROTATION_ONE);
    }
}

static void set_scale(horde_record *record, const float scale[3]) {
    record->scale_x = scale[0];
    record->scale_y = scale[1];
    record->scale_z = scale[2];
}

static void set_tint(horde_record *record, const float tint[3]) {
    record->tint &= ~(uint32_t)HORDE_TINT_MASK;
    for (int channel = 0; channel < 3; channel++) {
        record->tint |= (uint32_t)lrintf(sqrtf(tint[channel]) * HORDE_TINT_ONE) << 10 * channel;
    }
}

static void set_transform(const horde_tables *tables, horde_record *record, const horde_transform *transform,
                          float yaw) {
    set_position(tables, record, transform->position);
    set_rotation(record, transform->rotation, yaw);
    set_scale(record, or_ones(transform->scale));
}

void horde_write_spawn(horde_tables *tables, uint32_t slot, const horde_spawn_desc *desc) {
    horde_record *record = &tables->records.items[slot];
    set_transform(tables, record, &desc->transform, desc->yaw);
    memcpy(record->velocity, desc->velocity, sizeof record->velocity);
    set_tint(record, or_ones(desc->tint));
}

static bool is_of_overlay(horde_property property) {
    return property == HORDE_MASK_SPEED || property == HORDE_MASK_PHASE;
}

/* The slot that has the property: the instance's own, or its overlay, which may be HORDE_NONE. */
static uint32_t slot_with(const horde_crowd *crowd, horde_id id, horde_property property) {
    return is_of_overlay(property) ? horde_slot_overlay(&crowd->playback, horde_id_slot(id)) : horde_id_slot(id);
}

static void set_property(horde_crowd *crowd, uint32_t slot, horde_property property, const float *value) {
    static const float no_rotation[4] = {0};
    horde_tables *tables = &crowd->tables;
    horde_playback *playback = &crowd->playback;
    horde_link *link = property < HORDE_VELOCITY ? horde_slot_link(playback, slot) : NULL;
    horde_record *record = link ? &link->offset : &tables->records.items[slot];
    horde_play_state *state = &playback->states.items[slot];
    /* A new timestamp rounds the position, which would slow a walker whose velocity is set again every frame. */
    if (property == HORDE_VELOCITY && value[0] == record->velocity[0] && value[1] == record->velocity[1] &&
        value[2] == record->velocity[2]) {
        return;
    }
    bool was_mirrored = horde_record_mirrored(record);
    horde_transform transform;
    switch (property) {
    case HORDE_TRANSFORM:
        memcpy(&transform, value, sizeof transform);
        set_transform(tables, record, &transform, 0);
        break;
    case HORDE_POSITION:
        set_position(tables, record, value);
        break;
    case HORDE_ROTATION:
        set_rotation(record, value, 0);
        break;
    case HORDE_YAW:
        set_rotation(record, no_rotation, *value);
        break;
    case HORDE_SCALE:
        set_scale(record, value);
        break;
    case HORDE_VELOCITY:
        set_velocity(tables, record, value);
        break;
    case HORDE_TINT:
        set_tint(record, value);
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
        return;
    default:
        return;
    }
    if (link) {
        horde_link_changed((horde_node){playback, slot});
        return;
    }
    horde_record_changed(tables, slot);
    if (property == HORDE_TRANSFORM || property == HORDE_POSITION || property == HORDE_SCALE ||
        property == HORDE_VELOCITY) {
        horde_changes_mark(&tables->bounds_changes, slot);
    }
    tables->membership_version += was_mirrored != horde_record_mirrored(record);
}

static float yaw_of(const horde_record *record) {
    float x = record->rotation[0], y = record->rotation[1], z = record->rotation[2], w = record->rotation[3];
    return atan2f(2 * (x * z + w * y), w * w + z * z - x * x - y * y);
}

horde_transform horde_record_transform(const horde_record *record, const float position[3]) {
    horde_transform transform = {.position = {position[0], position[1], position[2]},
                                 .scale = {record->scale_x, record->scale_y, record->scale_z}};
    for (int i = 0; i < 4; i++) {
        transform.rotation[i] = (float)record->rotation[i] / HORDE_ROTATION_ONE;
    }
    return transform;
}

static void get_property(const horde_crowd *crowd, uint32_t slot, horde_property property, float *value) {
    const horde_record *record = &crowd->tables.records.items[slot];
    horde_record attached;
    horde_transform transform = horde_record_transform(record, record->position);
    if (property <= HORDE_VELOCITY && horde_slot_link(&crowd->playback, slot)) {
        attached = horde_attached_record(&crowd->playback, slot);
        record = &attached;
        transform = horde_record_transform(record, record->position);
    } else {
        horde_record_position(&crowd->tables, record, transform.position);
    }
    switch (property) {
    case HORDE_TRANSFORM:
        memcpy(value, &transform, sizeof transform);
        break;
    case HORDE_POSITION:
        memcpy(value, transform.position, sizeof transform.position);
        break;
    case HORDE_ROTATION:
        memcpy(value, transform.rotation, sizeof transform.rotation);
        break;
    case HORDE_YAW:
        *value = yaw_of(record);
        break;
    case HORDE_SCALE:
        memcpy(value, transform.scale, sizeof transform.scale);
        break;
    case HORDE_VELOCITY:
        memcpy(value, record->velocity, sizeof record->velocity);
        break;
    case HORDE_TINT:
        for (int channel = 0; channel < 3; channel++) {
            float root = (float)(record->tint >> 10 * channel & 1023) / HORDE_TINT_ONE;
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
    default:
        break;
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
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    return horde_update_with_parents(&crowd->playback, error);
}

static horde_status check_unattached(const horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error) {
    for (size_t i = 0; crowd->playback.attachments.count && i < count; i++) {
        if (horde_slot_link(&crowd->playback, horde_id_slot(ids[i]))) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "id %.0f is attached, so it takes no velocity of its own",
                              (double)ids[i]);
        }
    }
    return HORDE_OK;
}

/* While an ancestor hides an instance, its own layers are kept in its link. */
static uint32_t *kept_layers(const horde_crowd *crowd, horde_id id, horde_property property) {
    horde_link *link = property == HORDE_LAYERS ? horde_slot_link(&crowd->playback, horde_id_slot(id)) : NULL;
    return link && link->hidden ? &link->layers : NULL;
}

/* Paused and held instances have no timer, and may be about to need one. */
static horde_status prepare_resume(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                                   horde_error *error) {
    horde_playback *playback = &crowd->playback;
    HORDE_TRY(horde_flush_instances(playback, ids, count, error));
    bool reserved = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slot_with(crowd, ids[i], property);
        reserved &= slot == HORDE_NONE || playback->timer_places.items[slot] ||
                    horde_reserve_timer(playback, playback->states.items[slot].track);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slot_with(crowd, ids[i], property);
        if (slot != HORDE_NONE) {
            horde_end_reserving(playback, horde_track_clip(playback->states.items[slot].track));
        }
    }
    return reserved ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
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
    if (property == HORDE_VELOCITY) {
        HORDE_TRY(check_unattached(crowd, ids, count, error));
    }
    if (property == HORDE_SPEED || property == HORDE_PHASE || is_of_overlay(property)) {
        HORDE_TRY(prepare_resume(crowd, ids, count, property, error));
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

horde_status horde_crowd_get_many(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                                  void *values, size_t stride, horde_error *error) {
    HORDE_TRY(check_call(crowd, ids, count, property, values, error));
    for (size_t i = 0; i < count; i++) {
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
        memcpy((char *)values + i * stride, value, (size_t)rules[property].width * sizeof(float));
    }
    return HORDE_OK;
}

horde_status horde_crowd_get(horde_crowd *crowd, horde_id id, horde_property property, void *value,
                             horde_error *error) {
    return horde_crowd_get_many(crowd, &id, 1, property, value, 0, error);
}
