/* The properties that say where an instance is and how it moves, one instance at a time. */
#include "crowd/crowd.h"

static const float no_rotation[4] = {0};

static bool sets_motion(horde_property property) {
    return property == HORDE_VELOCITY || property == HORDE_TURN_RATE || property == HORDE_MOTION;
}

horde_status horde_prepare_placement(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                                     horde_error *error) {
    for (size_t i = 0; sets_motion(property) && crowd->playback.attachments.count && i < count; i++) {
        if (horde_slot_link(&crowd->playback, horde_id_slot(ids[i]))) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                              "id %.0f is attached, so it takes no velocity or turn rate of its own", (double)ids[i]);
        }
    }
    horde_layout layout = horde_layout_for(&crowd->tables, property == HORDE_PLACE, property == HORDE_VELOCITY,
                                           property == HORDE_TURN_RATE || property == HORDE_MOTION);
    return !count || horde_reserve_layout(&crowd->tables, layout) ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

/* A transform's scale of all zeros means 1, so a true 0 is written as negative zeros. */
static void set_transform(horde_record *record, const horde_transform *transform, float yaw) {
    const float *scale = transform->scale;
    bool unset = horde_all_within(scale, 3, 0, 0) && !(signbit(scale[0]) && signbit(scale[1]) && signbit(scale[2]));
    horde_set_rotation(record, transform->rotation, yaw);
    horde_set_scale(record, unset ? (const float[3]){1, 1, 1} : scale);
}

void horde_spawn_placement(horde_tables *tables, uint32_t slot, const horde_spawn_desc *desc) {
    horde_trajectory path = {.start.turn_rate = desc->turn_rate, .timestamp = horde_ticks(tables->now)};
    memcpy(path.start.position, desc->transform.position, sizeof path.start.position);
    memcpy(path.start.velocity, desc->velocity, sizeof path.start.velocity);
    set_transform(&tables->records.items[slot], &desc->transform, desc->yaw);
    horde_write_trajectory(tables, slot, &path);
}

static bool sets_position(horde_property property) {
    return property == HORDE_TRANSFORM || property == HORDE_POSITION || property == HORDE_PLACE;
}

/* Sets a rotation or a scale, and returns false for any other property. */
static bool set_record(horde_record *record, horde_property property, const float *value) {
    horde_transform transform;
    switch (property) {
    case HORDE_TRANSFORM:
        memcpy(&transform, value, sizeof transform);
        set_transform(record, &transform, 0);
        return true;
    case HORDE_ROTATION:
        horde_set_rotation(record, value, 0);
        return true;
    case HORDE_YAW:
        horde_set_rotation(record, no_rotation, *value);
        return true;
    case HORDE_SCALE:
        horde_set_scale(record, value);
        return true;
    default:
        return false;
    }
}

static void set_offset(horde_link *link, horde_property property, const float *value) {
    if (sets_position(property)) {
        memcpy(link->offset.position, value, sizeof link->offset.position);
    }
    set_record(&link->offset, property == HORDE_PLACE ? HORDE_YAW : property,
               property == HORDE_PLACE ? value + 3 : value);
}

/* A new timestamp rounds the position, which would slow a walker whose velocity is set again every frame. */
static bool changes_path(const horde_motion *start, horde_property property, const float *value) {
    if (property == HORDE_VELOCITY) {
        return start->turn_rate != 0 || value[0] != start->velocity[0] || value[1] != start->velocity[1] ||
               value[2] != start->velocity[2];
    }
    return property == HORDE_TURN_RATE ? *value != start->turn_rate : property != HORDE_SCALE;
}

static void set_trajectory(horde_tables *tables, uint32_t slot, horde_property property, const float *value) {
    horde_trajectory path = horde_read_trajectory(tables, slot);
    if (!changes_path(&path.start, property, value)) {
        return;
    }
    bool only_turns = property == HORDE_ROTATION || property == HORDE_YAW;
    if (!only_turns || path.start.turn_rate != 0) {
        path = horde_rebase(tables, &path, horde_trajectory_seconds(tables, slot, &path));
    }
    if (sets_position(property)) {
        memcpy(path.start.position, value, sizeof path.start.position);
    }
    if (only_turns || property == HORDE_TRANSFORM || property == HORDE_PLACE || property == HORDE_MOTION) {
        path.upright = property == HORDE_PLACE || property == HORDE_MOTION;
        path.start.yaw = path.upright ? value[3] : 0;
    }
    if (property == HORDE_VELOCITY) {
        memcpy(path.start.velocity, value, sizeof path.start.velocity);
    } else if (property == HORDE_TURN_RATE) {
        path.start.turn_rate = *value;
    } else if (property == HORDE_MOTION) {
        memcpy(&path.start, value, sizeof path.start);
    }
    horde_write_trajectory(tables, slot, &path);
}

void horde_set_placement(horde_playback *playback, uint32_t slot, horde_property property, const float *value) {
    horde_link *link = horde_slot_link(playback, slot);
    if (link) {
        set_offset(link, property, value);
        horde_link_changed((horde_node){playback, slot});
        return;
    }
    horde_tables *tables = playback->tables;
    horde_record *record = &tables->records.items[slot];
    bool scales = property == HORDE_TRANSFORM || property == HORDE_SCALE;
    bool was_mirrored = scales && horde_record_mirrored(record);
    if (set_record(record, property, value)) {
        horde_record_changed(tables, slot);
    }
    if (scales) {
        horde_changes_mark(&tables->bounds_changes, slot);
        tables->membership_version += was_mirrored != horde_record_mirrored(record);
    }
    set_trajectory(tables, slot, property, value);
}

static float yaw_of(const float rotation[4]) {
    float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    return atan2f(2 * (x * z + w * y), w * w + z * z - x * x - y * y);
}

/* An attached instance has its root's velocity and turn rate. */
static horde_motion get_motion(const horde_playback *playback, uint32_t slot, bool with_yaw) {
    const horde_link *link = horde_slot_link(playback, slot);
    horde_node root = link ? horde_link_root(link) : (horde_node){(horde_playback *)playback, slot};
    const horde_tables *tables = root.playback->tables;
    horde_trajectory path = horde_read_trajectory(tables, root.slot);
    horde_motion motion = horde_rebase(tables, &path, horde_trajectory_seconds(tables, root.slot, &path)).start;
    if (link) {
        horde_attached_position(playback, slot, motion.position);
    }
    if (with_yaw) {
        motion.yaw = path.upright && !link ? remainderf(motion.yaw, 2 * HORDE_PI)
                                           : yaw_of(horde_instance_transform(playback, slot).rotation);
    }
    return motion;
}

static void get_transform(const horde_playback *playback, uint32_t slot, horde_property property, float *value) {
    horde_transform transform = horde_instance_transform(playback, slot);
    if (property == HORDE_ROTATION) {
        memcpy(value, transform.rotation, sizeof transform.rotation);
    } else if (property == HORDE_SCALE) {
        for (int axis = 0; axis < 3; axis++) {
            value[axis] = transform.scale[axis] + 0.0F;
        }
    } else {
        if (horde_all_within(transform.scale, 3, 0, 0)) {
            transform.scale[0] = transform.scale[1] = transform.scale[2] = -0.0F;
        }
        memcpy(value, &transform, sizeof transform);
    }
}

void horde_get_placement(const horde_playback *playback, uint32_t slot, horde_property property, float *value) {
    if (property == HORDE_TRANSFORM || property == HORDE_ROTATION || property == HORDE_SCALE) {
        get_transform(playback, slot, property, value);
        return;
    }
    if (property == HORDE_POSITION) {
        horde_instance_position(playback, slot, value);
        return;
    }
    horde_motion motion = get_motion(playback, slot, property != HORDE_VELOCITY && property != HORDE_TURN_RATE);
    size_t first = property == HORDE_YAW         ? offsetof(horde_motion, yaw)
                   : property == HORDE_VELOCITY  ? offsetof(horde_motion, velocity)
                   : property == HORDE_TURN_RATE ? offsetof(horde_motion, turn_rate)
                                                 : 0;
    memcpy(value, (const char *)&motion + first, sizeof motion - first);
}
