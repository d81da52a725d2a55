/* Bounds on each socket over all frames, for culling what is attached to it. */
#include "asset/reader.h"
#include "base/vector.h"

/* The most that a matrix lengthens a vector is at most this (Gershgorin's bound), and just this without shear. */
static float largest_scale(float columns[4][3]) {
    float largest = 0;
    for (int i = 0; i < 3; i++) {
        float sum = 0;
        for (int j = 0; j < 3; j++) {
            sum += fabsf(horde_dot(columns[i], columns[j]));
        }
        largest = horde_max(largest, sum);
    }
    return sqrtf(largest);
}

void horde_bound_sockets(const horde_contents *contents, horde_socket_bounds *bounds) {
    for (size_t socket = 0; socket < contents->socket_count; socket++) {
        horde_socket_bounds *own = &bounds[socket];
        double volume = 0;
        for (size_t at = socket; at < contents->socket_frame_count; at += contents->socket_count) {
            float columns[4][3], across[3];
            for (int i = 0; i < 12; i++) {
                columns[i / 3][i % 3] = contents->socket_frames[at].rows[i % 3][i / 3];
            }
            own->reach = horde_max(own->reach, horde_length(columns[3]));
            own->scale = horde_max(own->scale, largest_scale(columns));
            horde_cross(columns[0], columns[1], across);
            volume += horde_dot(across, columns[2]);
        }
        own->mirrored = volume < 0;
    }
}
