/* Poses, sockets, and searches by place. */
#include "index/queries.h"
#include "crowd/crowd.h"

horde_status horde_crowd_pose(horde_crowd *crowd, horde_id id, float *positions, horde_error *error) {
    HORDE_REQUIRE(positions, "the array of positions", error);
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_update_with_parents(&crowd->playback, error));
    horde_affine matrix = horde_instance_matrix(&crowd->playback, horde_id_slot(id));
    horde_instance_vertices(&crowd->playback, horde_id_slot(id), &matrix, positions);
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

static horde_status begin_query(horde_crowd *crowd, horde_query *query, horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(query->point, "the query's point", error);
    if (!horde_all_finite(query->point, 3)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a query's point takes numbers within %g", HORDE_MAX_MAGNITUDE);
    }
    if (!(query->distance >= 0)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a query's distance takes 0 or more, not %g", query->distance);
    }
    query->grid = &crowd->grid;
    query->playback = &crowd->playback;
    return horde_update_index(crowd, error);
}

horde_status horde_crowd_within(horde_crowd *crowd, const float center[3], float radius, const horde_filter *filter,
                                horde_id *ids, size_t capacity, size_t *count, horde_error *error) {
    HORDE_REQUIRE(count, "the count", error);
    *count = 0;
    HORDE_REQUIRE(ids || !capacity, "the array of ids", error);
    horde_query query = {.filter = filter, .point = center, .distance = radius};
    HORDE_TRY(begin_query(crowd, &query, error));
    *count = horde_find_within(&query, ids, capacity);
    return HORDE_OK;
}

horde_status horde_crowd_nearest(horde_crowd *crowd, const float center[3], float max_distance,
                                 const horde_filter *filter, horde_hit *hit, horde_error *error) {
    HORDE_REQUIRE(hit, "the horde_hit", error);
    horde_query query = {.filter = filter, .point = center, .distance = max_distance};
    HORDE_TRY(begin_query(crowd, &query, error));
    *hit = horde_find_nearest(&query);
    return HORDE_OK;
}

horde_status horde_crowd_pick(horde_crowd *crowd, const float origin[3], const float direction[3], float max_distance,
                              const horde_filter *filter, horde_hit *hit, horde_error *error) {
    HORDE_REQUIRE(hit, "the horde_hit", error);
    HORDE_REQUIRE(direction, "the ray's direction", error);
    if (!horde_all_finite(direction, 3) || horde_length(direction) == 0) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a ray's direction takes finite numbers, not all 0");
    }
    horde_query query = {.filter = filter, .point = origin, .distance = max_distance};
    HORDE_TRY(begin_query(crowd, &query, error));
    if (!HORDE_RESERVE(&crowd->memory, crowd->posed, 3 * (uint64_t)crowd->info.asset->info.animated_vertex_count)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    *hit = horde_cast_ray(&query, direction, crowd->posed.items);
    return HORDE_OK;
}
