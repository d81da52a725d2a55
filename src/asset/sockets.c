/* Bounds on each socket over all frames, for culling what is attached to it. */
#include "asset/masks.h"
#include "asset/reader.h"
#include "base/vector.h"

/* Between two frames a joint's matrix shrinks, and its inverse grows: by this much if they are 49 degrees apart. */
#define BETWEEN_FRAMES 1.1F

/* Widens the bounds to hold a matrix, and returns its determinant. The scale is Gershgorin's bound, which is exact
 * without shear. */
static float include(horde_socket_bounds *bounds, const horde_affine *matrix) {
    float columns[4][3], across[3];
    for (int i = 0; i < 12; i++) {
        columns[i / 3][i % 3] = matrix->rows[i % 3][i / 3];
    }
    for (int i = 0; i < 3; i++) {
        float sum = 0;
        for (int j = 0; j < 3; j++) {
            sum += fabsf(horde_dot(columns[i], columns[j]));
        }
        bounds->scale = horde_max(sqrtf(sum), bounds->scale);
    }
    bounds->reach = horde_max(horde_length(columns[3]), bounds->reach);
    horde_cross(columns[0], columns[1], across);
    return horde_dot(across, columns[2]);
}

static horde_socket_bounds bound_plain(const horde_contents *contents, size_t socket) {
    horde_socket_bounds bounds = {0};
    double volume = 0;
    for (size_t frame = 0; frame < contents->info.frame_count; frame++) {
        volume += include(&bounds, &contents->socket_frames[frame * contents->socket_count + socket]);
    }
    bounds.mirrored = volume < 0;
    return bounds;
}

/* With a mask, the socket can take any frame's place in the joint's space, on any other frame's joint, at any aim. */
static horde_socket_bounds bound_masked(const horde_contents *contents, size_t mask, size_t socket, bool mirrored) {
    horde_socket_bounds joints = {0}, relative = {0};
    for (size_t frame = 0; frame < contents->info.frame_count; frame++) {
        const horde_affine *joint = &contents->mask_frames[(mask - 1) * contents->info.frame_count + frame];
        horde_affine inverse = horde_affine_inverse(joint);
        horde_affine in_joint =
            horde_affine_product(&inverse, &contents->socket_frames[frame * contents->socket_count + socket]);
        include(&joints, joint);
        include(&relative, &in_joint);
    }
    float scale = BETWEEN_FRAMES * joints.scale;
    return (horde_socket_bounds){joints.reach + scale * relative.reach, scale * relative.scale, mirrored};
}

void horde_bound_sockets(const horde_contents *contents, horde_socket_bounds *bounds) {
    for (size_t socket = 0; socket < contents->socket_count; socket++) {
        horde_socket_bounds plain = bounds[socket] = bound_plain(contents, socket);
        for (size_t mask = 1; mask <= contents->mask_count; mask++) {
            horde_mask_weight weight = horde_socket_weight(contents, mask, socket);
            bounds[mask * contents->socket_count + socket] =
                weight.clip || weight.aim ? bound_masked(contents, mask, socket, plain.mirrored) : plain;
        }
    }
}
