#include "tables/motion.h"

#include "base/debug.h"

#include <horde/render.h>

static horde_place_row place_of(const horde_trajectory *path) {
    const horde_motion *start = &path->start;
    float yaw = path->upright ? start->yaw : (start->yaw + HORDE_TILTED_BIAS) * HORDE_TILTED_SCALE;
    return (horde_place_row){{start->position[0], start->position[1], start->position[2]}, yaw};
}

static horde_velocity_row velocity_of(const horde_motion *motion) {
    return (horde_velocity_row){{motion->velocity[0], motion->velocity[1], motion->velocity[2]}, motion->turn_rate};
}

static bool any_record_moves(const horde_tables *tables) {
    for (uint32_t slot = 0; slot < tables->records.count; slot++) {
        if (tables->records.items[slot].source_and_flags & HORDE_RECORD_MOVING) {
            return true;
        }
    }
    return false;
}

bool horde_reserve_layout(horde_tables *tables, horde_layout layout) {
    if (layout <= tables->layout) {
        return true;
    }
    bool from_records = tables->layout == HORDE_LAYOUT_RECORDS;
    layout = from_records && any_record_moves(tables) ? HORDE_LAYOUT_VELOCITIES : layout;
    if (!horde_resize_records(tables, tables->records.capacity, layout)) {
        return false;
    }
    if (tables->velocities) {
        memset(tables->velocities, 0, tables->records.count * sizeof *tables->velocities);
        memset(tables->timestamps, 0, (tables->records.count + 3) / 4 * sizeof(horde_texel));
    }
    for (uint32_t slot = 0; from_records && slot < tables->records.count; slot++) {
        const horde_record *record = &tables->records.items[slot];
        horde_trajectory path = {0};
        memcpy(path.start.position, record->position, sizeof record->position);
        memcpy(path.start.velocity, record->velocity, sizeof record->velocity);
        tables->places[slot] = place_of(&path);
        if (tables->velocities) {
            tables->velocities[slot] = velocity_of(&path.start);
            tables->timestamps[slot] = record->timestamp;
        }
    }
    tables->shader |= HORDE_SHADER_PLACES;
    return true;
}

horde_layout horde_layout_for(const horde_tables *tables, bool has_yaw, bool moves, bool turns) {
    bool needs_places = has_yaw || tables->layout != HORDE_LAYOUT_RECORDS;
    return turns || (moves && needs_places) ? HORDE_LAYOUT_VELOCITIES
           : needs_places                   ? HORDE_LAYOUT_PLACES
                                            : HORDE_LAYOUT_RECORDS;
}

static horde_layout layout_of(const horde_tables *tables, const horde_trajectory *path) {
    return horde_layout_for(tables, path->upright || path->start.yaw != 0, horde_has_velocity(&path->start),
                            path->start.turn_rate != 0);
}

bool horde_reserve_trajectory(horde_tables *tables, const horde_trajectory *path) {
    return horde_reserve_layout(tables, layout_of(tables, path));
}

/* Returns whether the bytes differed. */
static bool replace(void *row, const void *value, size_t size) {
    bool differs = memcmp(row, value, size) != 0;
    memcpy(row, value, size);
    return differs;
}

void horde_write_trajectory(horde_tables *tables, uint32_t slot, const horde_trajectory *path) {
    HORDE_ASSERT(layout_of(tables, path) <= tables->layout);
    horde_place_row place = place_of(path);
    horde_velocity_row velocity = velocity_of(&path->start);
    bool moves = horde_is_moving(&path->start);
    if (!tables->places) {
        horde_record *record = &tables->records.items[slot];
        bool changed = replace(record->position, place.position, sizeof place.position);
        changed |= replace(record->velocity, velocity.velocity, sizeof velocity.velocity);
        changed |= moves && replace(&record->timestamp, &path->timestamp, sizeof path->timestamp);
        if (changed) {
            horde_record_changed(tables, slot);
            horde_changes_mark(&tables->bounds_changes, slot);
        }
        return;
    }
    bool changed = replace(&tables->places[slot], &place, sizeof place);
    if (tables->velocities && replace(&tables->velocities[slot], &velocity, sizeof velocity)) {
        horde_changes_mark(&tables->velocity_changes, slot);
        changed = true;
    }
    if (tables->velocities && moves && replace(&tables->timestamps[slot], &path->timestamp, sizeof path->timestamp)) {
        horde_changes_mark(&tables->timestamp_changes, slot / 4);
        changed = true;
    }
    if (changed) {
        horde_changes_mark(&tables->place_changes, slot);
    }
    tables->any_turning |= velocity.turn_rate != 0;
}

horde_trajectory horde_rebase(const horde_tables *tables, const horde_trajectory *path, double seconds) {
    horde_trajectory next = *path;
    const horde_motion *start = &path->start;
    float moved[3];
    horde_displacement(start, (float)seconds, moved);
    for (int axis = 0; axis < 3; axis++) {
        next.start.position[axis] = start->position[axis] + (moved[axis] + 0.0F);
    }
    if (start->turn_rate != 0) {
        float turned = start->turn_rate * (float)seconds;
        horde_half_angle half = horde_halve(turned);
        /* In doubles and of unit length, or many small turns would change the speed. */
        double s = half.sine, c = half.cosine, length = s * s + c * c;
        double sine = 2 * s * c / length, cosine = (c * c - s * s) / length;
        next.start.velocity[0] = (float)(cosine * start->velocity[0] + sine * start->velocity[2]);
        next.start.velocity[2] = (float)(cosine * start->velocity[2] - sine * start->velocity[0]);
        next.start.yaw = remainderf(start->yaw + turned, 2 * HORDE_PI);
    }
    /* Only some layouts keep the sign of a velocity of 0, so it must not show. */
    for (int axis = 0; axis < 3; axis++) {
        next.start.velocity[axis] += 0.0F;
    }
    next.start.turn_rate += 0.0F;
    next.timestamp = horde_ticks(tables->now);
    return next;
}

horde_transform horde_record_transform(const horde_record *record, const float position[3]) {
    horde_transform transform = {.position = {position[0], position[1], position[2]},
                                 .scale = {record->scale_x, record->scale_y, record->scale_z}};
    for (int i = 0; i < 4; i++) {
        transform.rotation[i] = (float)record->rotation[i] / HORDE_ROTATION_ONE;
    }
    return transform;
}

void horde_set_rotation(horde_record *record, const float rotation[4], float yaw) {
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

void horde_set_scale(horde_record *record, const float scale[3]) {
    record->scale_x = scale[0];
    record->scale_y = scale[1];
    record->scale_z = scale[2];
}

horde_transform horde_slot_transform(const horde_tables *tables, uint32_t slot) {
    horde_trajectory path = horde_read_trajectory(tables, slot);
    float position[3];
    horde_slot_position(tables, slot, position);
    horde_transform transform = horde_record_transform(&tables->records.items[slot], position);
    float *q = transform.rotation, yaw = path.start.yaw;
    if (path.upright) {
        memcpy(q, (const float[4]){0, 0, 0, 1}, sizeof transform.rotation);
    }
    yaw += path.start.turn_rate != 0 ? path.start.turn_rate * horde_trajectory_seconds(tables, slot, &path) : 0;
    if (yaw != 0) {
        horde_half_angle half = horde_halve(yaw);
        float s = half.sine, c = half.cosine;
        const float turned[4] = {c * q[0] + s * q[2], c * q[1] + s * q[3], c * q[2] - s * q[0], c * q[3] - s * q[1]};
        memcpy(q, turned, sizeof turned);
    }
    return transform;
}

horde_affine horde_transform_matrix(const horde_transform *transform) {
    const float *q = transform->rotation, *position = transform->position;
    float x = q[0], y = q[1], z = q[2], w = q[3];
    float sx = transform->scale[0], sy = transform->scale[1], sz = transform->scale[2];
    return (horde_affine){{
        {(1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - z * w) * sy, 2 * (x * z + y * w) * sz, position[0]},
        {2 * (x * y + z * w) * sx, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - x * w) * sz, position[1]},
        {2 * (x * z - y * w) * sx, 2 * (y * z + x * w) * sy, (1 - 2 * (x * x + y * y)) * sz, position[2]},
    }};
}
