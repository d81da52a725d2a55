/* Searches by place, and an instance's bounds. */
#include "base/camera.h"
#include "crowd/crowd.h"
#include "index/queries.h"
#include "visibility/frustum.h"

horde_status horde_crowd_bounds(horde_crowd *crowd, horde_id id, horde_bounds *bounds, horde_error *error) {
    HORDE_REQUIRE(bounds, "the horde_bounds", error);
    HORDE_TRY(horde_check_ids(crowd, &id, 1, error));
    HORDE_TRY(horde_update_with_parents(&crowd->playback, error));
    *bounds = horde_posed_bounds(&crowd->playback, horde_id_slot(id));
    return HORDE_OK;
}

static horde_status begin_query(horde_crowd *crowd, const horde_query_desc *desc, horde_query *query,
                                horde_error *error) {
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(desc, "the horde_query_desc", error);
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_query_desc", error));
    if (!horde_all_finite(desc->point, 3)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a query's point takes numbers within %g", HORDE_MAX_MAGNITUDE);
    }
    if (!(desc->distance >= 0)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a query's distance takes 0 or more, not %g", desc->distance);
    }
    uint32_t layers = desc->layers || !desc->camera ? desc->layers : desc->camera->layers;
    *query = (horde_query){&crowd->tree, &crowd->playback, &desc->filter,
                           desc->point,  desc->distance,   horde_seen_layers(layers)};
    return horde_update_index(crowd, error);
}

/* Its corners may be in either order, as those of a drag are, and infinite. */
static horde_status make_box(horde_volume *volume, const horde_bounds *box, horde_error *error) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (isnan(box->min[axis]) || isnan(box->max[axis])) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a query's box has a corner that is not a number");
        }
        volume->planes[2 * axis][axis] = 1;
        volume->planes[2 * axis][3] = -horde_min(box->min[axis], box->max[axis]);
        volume->planes[2 * axis + 1][axis] = -1;
        volume->planes[2 * axis + 1][3] = horde_max(box->min[axis], box->max[axis]);
    }
    return HORDE_OK;
}

static horde_status make_frustum(horde_volume *volume, const horde_query_desc *desc, horde_error *error) {
    HORDE_REQUIRE(desc->camera, "the query's camera", error);
    horde_camera camera = *desc->camera;
    camera.height = 1; /* a query needs none */
    HORDE_TRY(horde_check_camera(&camera, "camera", error));
    if (!horde_all_finite(desc->rectangle, 4)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a query's rectangle takes finite numbers");
    }
    horde_rows clip = horde_clip_rows(&camera);
    const float *rows[3] = {clip.x, clip.y, clip.z};
    for (size_t axis = 0; axis < 3; axis++) {
        bool whole = axis == 2; /* in depth */
        float low = whole ? -1 : horde_min(desc->rectangle[axis], desc->rectangle[axis + 2]);
        float high = whole ? 1 : horde_max(desc->rectangle[axis], desc->rectangle[axis + 2]);
        horde_make_plane(volume->planes[2 * axis], rows[axis], 1, clip.w, -low);
        horde_make_plane(volume->planes[2 * axis + 1], rows[axis], -1, clip.w, high);
        volume->origin[axis] = camera.origin[axis];
    }
    /* An infinite projection has no far plane, and all are well inside that. */
    for (size_t index = 0; index < HORDE_VOLUME_PLANES; index++) {
        float *plane = volume->planes[index];
        plane[3] = horde_all_within(plane, 3, 0, 0) ? INFINITY : plane[3];
    }
    return HORDE_OK;
}

horde_status horde_crowd_find_all(horde_crowd *crowd, const horde_query_desc *desc, horde_id *ids, size_t capacity,
                                  size_t *count, horde_error *error) {
    HORDE_REQUIRE(count, "the count", error);
    *count = 0;
    HORDE_REQUIRE(ids || !capacity, "the array of ids", error);
    horde_query query;
    HORDE_TRY(begin_query(crowd, desc, &query, error));
    horde_found found = {.capacity = capacity};
    found.ids = ids;
    if (desc->shape == HORDE_QUERY_SPHERE) {
        horde_find_within(&query, &found);
    } else if (desc->shape == HORDE_QUERY_BOX || desc->shape == HORDE_QUERY_FRUSTUM) {
        horde_volume volume = {.touching = desc->touching};
        HORDE_TRY(desc->shape == HORDE_QUERY_BOX ? make_box(&volume, &desc->box, error)
                                                 : make_frustum(&volume, desc, error));
        horde_find_in_volume(&query, &volume, &found);
    } else {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "finding all takes a sphere, a box or a frustum");
    }
    horde_sort_found(&found);
    *count = found.count;
    return HORDE_OK;
}

horde_status horde_crowd_find_first(horde_crowd *crowd, const horde_query_desc *desc, horde_hit *hit,
                                    horde_error *error) {
    HORDE_REQUIRE(hit, "the horde_hit", error);
    horde_query query;
    HORDE_TRY(begin_query(crowd, desc, &query, error));
    if (desc->shape == HORDE_QUERY_SPHERE) {
        *hit = horde_find_nearest(&query);
        return HORDE_OK;
    }
    if (desc->shape != HORDE_QUERY_RAY) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "finding the first takes a sphere or a ray");
    }
    if (!horde_all_finite(desc->direction, 3) || horde_length(desc->direction) == 0) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a ray's direction takes finite numbers, not all 0");
    }
    *hit = horde_cast_ray(&query, desc->direction);
    return HORDE_OK;
}

static horde_query_desc sphere(const float center[3], float radius, const horde_filter *filter) {
    return (horde_query_desc){
        .filter = filter ? *filter : (horde_filter){0}, .point = {center[0], center[1], center[2]}, .distance = radius};
}

horde_status horde_crowd_within(horde_crowd *crowd, const float center[3], float radius, const horde_filter *filter,
                                horde_id *ids, size_t capacity, size_t *count, horde_error *error) {
    HORDE_REQUIRE(count, "the count", error);
    *count = 0;
    HORDE_REQUIRE(center, "the query's point", error);
    horde_query_desc desc = sphere(center, radius, filter);
    return horde_crowd_find_all(crowd, &desc, ids, capacity, count, error);
}

horde_status horde_crowd_nearest(horde_crowd *crowd, const float center[3], float max_distance,
                                 const horde_filter *filter, horde_hit *hit, horde_error *error) {
    HORDE_REQUIRE(center, "the query's point", error);
    horde_query_desc desc = sphere(center, max_distance, filter);
    return horde_crowd_find_first(crowd, &desc, hit, error);
}

horde_status horde_crowd_pick(horde_crowd *crowd, const float origin[3], const float direction[3], float max_distance,
                              const horde_filter *filter, horde_hit *hit, horde_error *error) {
    HORDE_REQUIRE(origin, "the query's point", error);
    HORDE_REQUIRE(direction, "the ray's direction", error);
    horde_query_desc desc = sphere(origin, max_distance, filter);
    desc.shape = HORDE_QUERY_RAY;
    memcpy(desc.direction, direction, sizeof desc.direction);
    return horde_crowd_find_first(crowd, &desc, hit, error);
}
