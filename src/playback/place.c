/* Where an instance is in the world, through all that it hangs on. */
#include "playback/playback.h"

horde_affine horde_link_matrix(const horde_link *link) {
    horde_transform offset = horde_record_transform(&link->offset, link->offset.position);
    return horde_transform_matrix(&offset);
}

static horde_affine free_matrix(const horde_playback *playback, uint32_t slot) {
    horde_transform transform = horde_slot_transform(playback->tables, slot);
    return horde_transform_matrix(&transform);
}

horde_affine horde_instance_matrix(const horde_playback *playback, uint32_t slot) {
    const horde_link *link = horde_slot_link(playback, slot);
    if (!link) {
        return free_matrix(playback, slot);
    }
    horde_affine matrix = horde_link_matrix(link);
    while (link) {
        horde_node parent = link->parent;
        horde_affine socket = horde_instance_socket(parent.playback, parent.slot, link->socket);
        link = horde_slot_link(parent.playback, parent.slot);
        horde_affine own = link ? horde_link_matrix(link) : free_matrix(parent.playback, parent.slot);
        matrix = horde_affine_product(&socket, &matrix);
        matrix = horde_affine_product(&own, &matrix);
    }
    return matrix;
}

void horde_attached_position(const horde_playback *playback, uint32_t slot, float position[3]) {
    horde_affine matrix = horde_instance_matrix(playback, slot);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = horde_clamp(matrix.rows[axis][3], -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE);
    }
}

/* False, and no change, if the vector has no direction. */
static bool take_direction(const float vector[3], float unit[3]) {
    double length = sqrt((double)vector[0] * vector[0] + (double)vector[1] * vector[1] + (double)vector[2] * vector[2]);
    for (int axis = 0; axis < 3 && length > 1e-30; axis++) {
        unit[axis] = (float)(vector[axis] / length);
    }
    return length > 1e-30;
}

/* Any unit vector that is square to `vector`. */
static void take_square_to(const float vector[3], float unit[3]) {
    float across[3];
    horde_cross(vector, fabsf(vector[2]) <= fabsf(vector[0]) ? (float[3]){0, 0, 1} : (float[3]){1, 0, 0}, across);
    if (!take_direction(across, unit)) {
        memcpy(unit, (const float[3]){0, 1, 0}, sizeof across);
    }
}

/* Axes at right angles that keep Y, and then the plane of Y and Z. A column of zeros is replaced by what the other two
 * imply. horde_attach.glsl does the same. */
static void square_axes(float columns[3][3], float axes[3][3]) {
    float across[3], *x = axes[0], *y = axes[1], *z = axes[2];
    horde_cross(columns[2], columns[0], across);
    if (!take_direction(columns[1], y) && !take_direction(across, y)) {
        take_square_to(horde_length(columns[0]) > 0 ? columns[0] : columns[2], y);
    }
    horde_cross(y, columns[2], across);
    if (!take_direction(across, x)) {
        horde_cross(columns[0], y, z);
        horde_cross(y, z, across);
        if (!take_direction(across, x)) {
            take_square_to(y, x);
        }
    }
    horde_cross(x, y, z);
}

/* Of the four multiples of the quaternion that the axes give, the longest is the most exact. */
static void take_rotation(float axes[3][3], float rotation[4]) {
    const float *x = axes[0], *y = axes[1], *z = axes[2];
    const float multiples[4][4] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = multiples[i][i] > multiples[best][best] ? i : best;
    }
    const float *chosen = multiples[best];
    float length = copysignf(hypotf(horde_length(chosen), chosen[3]), chosen[3]);
    for (int i = 0; i < 4; i++) {
        rotation[i] = chosen[i] / length;
    }
}

horde_transform horde_instance_transform(const horde_playback *playback, uint32_t slot) {
    if (!horde_slot_link(playback, slot)) {
        return horde_slot_transform(playback->tables, slot);
    }
    horde_affine matrix = horde_instance_matrix(playback, slot);
    float columns[4][3], axes[3][3] = {{1}};
    for (int i = 0; i < 12; i++) {
        columns[i / 3][i % 3] = horde_clamp(matrix.rows[i % 3][i / 3], -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE);
    }
    square_axes(columns, axes);
    horde_transform transform;
    take_rotation(axes, transform.rotation);
    for (int axis = 0; axis < 3; axis++) {
        transform.position[axis] = columns[3][axis];
        transform.scale[axis] = horde_dot(columns[axis], axes[axis]);
    }
    return transform;
}

horde_node horde_link_root(const horde_link *link) {
    horde_node root = link->parent;
    while ((link = horde_slot_link(root.playback, root.slot))) {
        root = link->parent;
    }
    return root;
}
