/* The height field, and laying instances on it. */
#include "steer/ground.h"

#include "steer/agents.h"
#include "steer/blocks.h"

static horde_status check_heights(const horde_heights_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_heights_desc", error));
    HORDE_REQUIRE(desc->heights, "the array of heights", error);
    if (desc->columns < 2 || desc->rows < 2 || desc->columns > HORDE_MAX_HEIGHT_SAMPLES ||
        desc->rows > HORDE_MAX_HEIGHT_SAMPLES) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a height field has 2 to %d columns and rows, not %lu by %lu",
                          HORDE_MAX_HEIGHT_SAMPLES, (unsigned long)desc->columns, (unsigned long)desc->rows);
    }
    for (uint32_t row = 0; row < desc->rows; row++) {
        if (!horde_all_within(desc->heights + (size_t)row * desc->columns, (int)desc->columns, -HORDE_MAX_HEIGHT,
                              HORDE_MAX_HEIGHT)) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "heights take numbers from %g to %g", -HORDE_MAX_HEIGHT,
                              HORDE_MAX_HEIGHT);
        }
    }
    return HORDE_OK;
}

horde_status horde_world_set_heights(horde_world *world, const horde_heights_desc *desc, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    float *heights = NULL;
    if (desc) {
        uint64_t count = (uint64_t)desc->columns * desc->rows;
        HORDE_TRY(check_heights(desc, error));
        HORDE_TRY(horde_steer_allocate(world, &heights, count, sizeof(float), error));
        memcpy(heights, desc->heights, (size_t)count * sizeof(float));
    }
    horde_steer_free(world, world->heights, (size_t)world->height_columns * world->height_rows, sizeof(float));
    world->heights = heights;
    world->height_columns = desc ? desc->columns : 0;
    world->height_rows = desc ? desc->rows : 0;
    for (uint32_t i = 0; i < world->slot_count; i++) {
        world->slots[i].flags &= (uint8_t)~HORDE_WRITTEN;
    }
    return HORDE_OK;
}

/* The normal of the slope across `length`, which is less where the world ends. */
static void find_normal(const horde_world *world, horde_xz point, float length, float normal[3]) {
    horde_terrain terrain = horde_terrain_of(world);
    point = horde_nearest_in_box(world->bounds, point);
    float reach = horde_max(length, world->cell / 16) / 2;
    horde_xz low = horde_nearest_in_box(world->bounds, (horde_xz){point.x - reach, point.z - reach});
    horde_xz high = horde_nearest_in_box(world->bounds, (horde_xz){point.x + reach, point.z + reach});
    float x =
        horde_height_at(&terrain, (horde_xz){low.x, point.z}) - horde_height_at(&terrain, (horde_xz){high.x, point.z});
    float z =
        horde_height_at(&terrain, (horde_xz){point.x, low.z}) - horde_height_at(&terrain, (horde_xz){point.x, high.z});
    const float up[3] = {x / (high.x - low.x), 1, z / (high.z - low.z)};
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = up[axis] / horde_length(up);
    }
}

horde_status horde_world_get_ground(const horde_world *world, float x, float z, horde_ground *ground,
                                    horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    HORDE_REQUIRE(ground, "the horde_ground", error);
    if (!horde_all_finite((float[]){x, z}, 2)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the ground has no point %g, %g", x, z);
    }
    horde_terrain terrain = horde_terrain_of(world);
    horde_xz point = horde_nearest_in_box(world->bounds, (horde_xz){x, z});
    horde_block_search search = horde_search_blocks(world, horde_box_around(point, 0, 0));
    *ground = (horde_ground){.height = horde_height_at(&terrain, point), .blocked = horde_next_block(&search)};
    find_normal(world, point, 0, ground->normal);
    return HORDE_OK;
}

static horde_status lay(horde_world *world, horde_crowd *crowd, horde_id id, float length, horde_error *error) {
    horde_motion motion;
    HORDE_TRY(horde_crowd_get(crowd, id, HORDE_MOTION, &motion, error));
    horde_agent_slot *agent = horde_steer_find_agent(world, horde_steer_find_crowd(world, crowd), id);
    float lift = agent ? world->styles[agent->style].lift : 0;
    horde_terrain terrain = horde_terrain_of(world);
    horde_xz point = {motion.position[0], motion.position[2]};
    float n[3];
    find_normal(world, point, length, n);
    horde_motion still = {
        .position = {point.x + n[0] * lift, horde_height_at(&terrain, point) + n[1] * lift, point.z + n[2] * lift}};
    /* The yaw, then a pitch up the slope along that heading, and then a roll across it. */
    horde_xz heading = horde_heading(motion.yaw);
    float rise = -(n[0] * heading.x + n[2] * heading.z) / n[1];
    float pitch = horde_yaw_of((horde_xz){-rise, 1});
    float across = n[0] * heading.z - n[2] * heading.x;
    float roll = horde_yaw_of((horde_xz){-across, sqrtf(horde_max(1 - across * across, 0))});
    horde_xz y = horde_heading(motion.yaw / 2), p = horde_heading(pitch / 2), r = horde_heading(roll / 2);
    const float rotation[4] = {y.z * p.x * r.z + y.x * p.z * r.x, y.x * p.z * r.z - y.z * p.x * r.x,
                               y.z * p.z * r.x - y.x * p.x * r.z, y.z * p.z * r.z + y.x * p.x * r.x};
    HORDE_TRY(horde_crowd_set(crowd, id, HORDE_MOTION, &still, error));
    HORDE_TRY(horde_crowd_set(crowd, id, HORDE_ROTATION, rotation, error));
    if (agent) {
        horde_steer_drop_agent(world, agent);
    }
    return HORDE_OK;
}

horde_status horde_world_lay(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count, float length,
                             horde_error *error) {
    HORDE_TRY(horde_steer_check_instances(world, crowd, ids, count, error));
    if (!horde_all_within(&length, 1, 0, HORDE_MAX_MAGNITUDE)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a body's length takes a number from 0, not %g", length);
    }
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(lay(world, crowd, ids[i], length, error));
    }
    return HORDE_OK;
}
