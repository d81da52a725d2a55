/* Poses and sockets. */
#include "crowd/crowd.h"
#include "playback/pose.h"

horde_status horde_crowd_pose(horde_crowd *crowd, horde_id id, float *positions, horde_error *error) {
    HORDE_REQUIRE(positions, "the array of positions", error);
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_update_with_parents(&crowd->playback, error));
    horde_affine matrix = horde_instance_matrix(&crowd->playback, horde_id_slot(id));
    horde_poser poser;
    horde_start_poser(&poser, &crowd->playback, horde_id_slot(id), &matrix);
    for (uint32_t vertex = 0; vertex < crowd->info.asset->info.animated_vertex_count; vertex++) {
        horde_pose_vertex(&poser, vertex, &positions[3 * (size_t)vertex]);
    }
    return HORDE_OK;
}

horde_status horde_check_socket(const horde_crowd *crowd, uint32_t socket, horde_error *error) {
    uint32_t count = crowd->info.asset->info.socket_count;
    if (socket >= count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no such socket: the asset was baked with %lu",
                          (unsigned long)count);
    }
    return HORDE_OK;
}

horde_status horde_crowd_socket_many(horde_crowd *crowd, const horde_id *ids, size_t count, uint32_t socket,
                                     float *matrices, size_t stride, horde_error *error) {
    HORDE_REQUIRE(matrices || !count, "the matrix", error);
    HORDE_TRY(horde_check_ids(crowd, ids, count, error));
    HORDE_TRY(horde_check_socket(crowd, socket, error));
    HORDE_TRY(horde_check_stride(count, stride, 16 * sizeof *matrices, error));
    HORDE_TRY(horde_update_with_parents(&crowd->playback, error));
    for (size_t i = 0; i < count; i++) {
        horde_affine local = horde_instance_socket(&crowd->playback, horde_id_slot(ids[i]), socket);
        horde_affine instance = horde_instance_matrix(&crowd->playback, horde_id_slot(ids[i]));
        float matrix[4][4] = {[3][3] = 1};
        for (int column = 0; column < 4; column++) {
            float axis[3] = {local.rows[0][column], local.rows[1][column], local.rows[2][column]};
            for (int row = 0; row < 3; row++) {
                matrix[column][row] = horde_dot(instance.rows[row], axis) + (column == 3 ? instance.rows[row][3] : 0);
            }
        }
        memcpy((char *)matrices + i * stride, matrix, sizeof matrix);
    }
    return HORDE_OK;
}

horde_status horde_crowd_socket(horde_crowd *crowd, horde_id id, uint32_t socket, float matrix[16],
                                horde_error *error) {
    return horde_crowd_socket_many(crowd, &id, 1, socket, matrix, 0, error);
}
