/* Adding, changing and removing agents. */
#include "steer/agents.h"

#include "steer/blocks.h"
#include "steer/goals.h"
#include "steer/ground.h"

static horde_status check_call(const horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                               horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    HORDE_REQUIRE(crowd, "the crowd", error);
    HORDE_REQUIRE(ids || !count, "the array of ids", error);
    return HORDE_OK;
}

horde_status horde_steer_check_instances(const horde_world *world, horde_crowd *crowd, const horde_id *ids,
                                         size_t count, horde_error *error) {
    HORDE_TRY(check_call(world, crowd, ids, count, error));
    for (size_t i = 0; i < count; i++) {
        horde_attachment attachment;
        HORDE_TRY(horde_crowd_get_attachment(crowd, ids[i], &attachment, error));
        if (attachment.crowd) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "id %.0f is attached, so it cannot be moved by itself",
                              (double)ids[i]);
        }
    }
    return HORDE_OK;
}

bool horde_steer_can_move(const horde_crowd *crowd, horde_id id) {
    horde_attachment attachment;
    return horde_crowd_get_attachment(crowd, id, &attachment, NULL) == HORDE_OK && !attachment.crowd;
}

/* Gives an instance the turn rate that it has. That changes nothing, but its crowd then takes motions without needing
 * memory, until it advances. */
static horde_status prepare_crowd(horde_crowd *crowd, horde_id id, horde_error *error) {
    float turn_rate;
    HORDE_TRY(horde_crowd_get(crowd, id, HORDE_TURN_RATE, &turn_rate, error));
    return horde_crowd_set(crowd, id, HORDE_TURN_RATE, &turn_rate, error);
}

static horde_status check_agents(const horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                 uint32_t *member, horde_error *error) {
    HORDE_TRY(check_call(world, crowd, ids, count, error));
    *member = horde_steer_find_crowd(world, crowd);
    for (size_t i = 0; i < count; i++) {
        if (!horde_steer_find_agent(world, *member, ids[i])) {
            return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is stale: the world has no such agent",
                              (double)ids[i]);
        }
    }
    return HORDE_OK;
}

static horde_status check_speed(const horde_world *world, float speed, horde_error *error) {
    if (!horde_all_within(&speed, 1, 0, HORDE_TOP_SPEED * world->cell)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "an agent's speed takes 0 to %g with cells of %g, not %g",
                          HORDE_TOP_SPEED * world->cell, world->cell, speed);
    }
    return HORDE_OK;
}

static void set_gait_unknown(horde_agent_slot *agent) {
    agent->flags |= HORDE_GAIT_UNKNOWN << HORDE_GAIT_SHIFT;
}

static void widen_class(horde_world *world, const horde_agent_slot *agent) {
    horde_size_class *size_class = &world->classes[horde_size_class_of(agent->radius)];
    float radius = horde_agent_radius(world, agent);
    size_class->min_radius = size_class->max_radius > 0 ? horde_min(size_class->min_radius, radius) : radius;
    size_class->max_radius = horde_max(size_class->max_radius, radius);
    size_class->max_speed = horde_max(size_class->max_speed, agent->speed);
}

/* Ends an agent's arc at a point, and shows it there. If the instance has gone, the next tick deals with that. */
static void stand_at(horde_world *world, horde_agent_slot *agent, horde_xz point) {
    agent->start = point;
    agent->chord = (horde_xz){0, 0};
    agent->turn = 0;
    agent->flags &= (uint8_t) ~(HORDE_WRITTEN | HORDE_RESTING);
    horde_terrain terrain = horde_terrain_of(world);
    float y = horde_height_at(&terrain, point) + world->styles[agent->style].lift;
    horde_motion motion = {.position = {point.x, y, point.z}, .yaw = (float)(int16_t)agent->yaw * HORDE_ANGLE_UNIT};
    horde_crowd_set(horde_crowd_of(world, agent), agent->id, HORDE_MOTION, &motion, NULL);
}

static uint16_t yaw_now(const horde_world *world, const horde_agent_slot *agent) {
    return (uint16_t)(agent->yaw + horde_round((float)agent->turn * horde_ticks_after(world, agent->since)));
}

/* Reads a desc and an instance into a slot that is not yet the world's, and makes room for what it needs. */
static horde_status describe(horde_world *world, horde_crowd *crowd, horde_id id, const horde_agent_desc *desc,
                             horde_agent_slot *agent, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_agent_desc", error));
    float radius = desc->radius != 0 ? desc->radius : 0.3F, turn_rate = desc->turn_rate != 0 ? desc->turn_rate : 6;
    agent->speed = desc->speed != 0 ? desc->speed : 1.5F;
    HORDE_TRY(check_speed(world, agent->speed, error));
    if (!horde_all_within(&radius, 1, HORDE_MIN_RADIUS * world->cell, HORDE_MAX_RADIUS * world->cell)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "an agent's radius takes %g to %g with cells of %g, not %g",
                          HORDE_MIN_RADIUS * world->cell, HORDE_MAX_RADIUS * world->cell, world->cell, radius);
    }
    if (!horde_all_within(&turn_rate, 1, 0, HORDE_MAX_SPEED)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "turn_rate takes 0 to %d, not %g", HORDE_MAX_SPEED, turn_rate);
    }
    agent->radius = (uint16_t)horde_round(radius * world->per_cell / HORDE_RADIUS_UNIT);
    agent->agility =
        (uint8_t)horde_clamp(sqrtf(turn_rate / world->tick_rate / (HORDE_PI / 2)) * UINT8_MAX, 3, UINT8_MAX);
    HORDE_TRY(horde_steer_find_goal(world, desc->goal, &agent->goal, error));

    horde_transform transform;
    HORDE_TRY(horde_crowd_get(crowd, id, HORDE_TRANSFORM, &transform, error));
    float x = transform.rotation[0], y = transform.rotation[1], z = transform.rotation[2], w = transform.rotation[3];
    horde_xz forward = {2 * (x * z + w * y), w * w + z * z - x * x - y * y};
    agent->yaw = (uint16_t)horde_round(horde_yaw_of(forward) / HORDE_ANGLE_UNIT);
    agent->start = (horde_xz){transform.position[0], transform.position[2]};
    HORDE_TRY(horde_steer_check_point(world, agent->start, "an instance", error));
    if (!horde_steer_find_room(world, &agent->start, horde_agent_radius(world, agent))) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "an instance at %g, %g is in a block, with no room beside it",
                          agent->start.x, agent->start.z);
    }
    return horde_steer_reserve_field(world, agent->goal, horde_size_class_of(agent->radius), error);
}

static void enter(horde_world *world, uint32_t member, horde_id id, const horde_agent_slot *described, float *jump) {
    horde_agent_slot *agent = horde_steer_find_agent(world, member, id);
    bool is_new = !agent;
    if (is_new) {
        agent = horde_steer_new_agent(world, id, described->style);
    } else {
        *jump = horde_max(*jump, horde_xz_length(horde_xz_between(agent->start, described->start)));
        horde_steer_assign_goal(world, agent, HORDE_NO_GOAL);
        world->styles[described->style].users++;
        horde_steer_release_style(world, agent->style);
    }
    *agent = *described;
    agent->id = id;
    agent->goal = HORDE_NO_GOAL;
    agent->flags = HORDE_IN_USE;
    agent->shown_pace = HORDE_NEW_PACE;
    set_gait_unknown(agent);
    horde_steer_assign_goal(world, agent, described->goal);
    widen_class(world, agent);
    if (is_new) {
        world->next[world->body_count++] = horde_make_body(agent, (uint32_t)(agent - world->slots), agent->start);
    }
    stand_at(world, agent, agent->start);
}

/* Goes through the agents twice: to check them and make room, and then, `for_real`, to add them. */
static horde_status add(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count,
                        const horde_agent_desc *descs, size_t stride, bool for_real, horde_error *error) {
    const horde_agent_desc *last = NULL;
    horde_agent_slot described = {0};
    uint64_t wanted = world->body_count;
    float jump = 0;
    for (size_t i = 0; i < count; i++) {
        const horde_agent_desc *desc = horde_strided(descs, i, stride);
        if (!last || !horde_steer_same_style(desc, last)) {
            HORDE_TRY(horde_steer_hold_style(world, crowd, desc, &described.style, error));
            last = desc;
        }
        uint32_t member = world->styles[described.style].crowd;
        HORDE_TRY(describe(world, crowd, ids[i], desc, &described, error));
        if (for_real) {
            enter(world, member, ids[i], &described, &jump);
        } else {
            wanted += !horde_steer_find_agent(world, member, ids[i]);
        }
    }
    world->strides[0] += jump;
    return horde_steer_reserve_agents(world, wanted, error);
}

horde_status horde_world_add(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count,
                             const horde_agent_desc *descs, size_t stride, horde_error *error) {
    static const horde_agent_desc defaults = {0};
    HORDE_TRY(horde_steer_check_instances(world, crowd, ids, count, error));
    stride = descs ? stride : 0;
    descs = descs ? descs : &defaults;
    horde_status status = add(world, crowd, ids, count, descs, stride, false, error);
    status = status == HORDE_OK && count ? prepare_crowd(crowd, ids[0], error) : status;
    status = status == HORDE_OK ? add(world, crowd, ids, count, descs, stride, true, error) : status;
    horde_steer_release_held_styles(world);
    return status;
}

horde_status horde_world_remove(horde_world *world, horde_crowd *crowd, const horde_id *ids, size_t count,
                                horde_error *error) {
    static const float still[3] = {0};
    HORDE_TRY(check_call(world, crowd, ids, count, error));
    /* A crowd may need memory to catch up with its clock, and then needs none for the calls below. */
    HORDE_TRY(horde_crowd_set_many(crowd, NULL, 0, HORDE_VELOCITY, still, 0, error));
    uint32_t member = horde_steer_find_crowd(world, crowd);
    for (size_t i = 0; i < count; i++) {
        horde_agent_slot *agent = horde_steer_find_agent(world, member, ids[i]);
        if (agent) {
            horde_steer_drop_agent(world, agent);
            /* These fail only if the instance has gone or is attached, and then it needs no stopping. */
            horde_crowd_set(crowd, ids[i], HORDE_TURN_RATE, still, NULL);
            horde_crowd_set(crowd, ids[i], HORDE_VELOCITY, still, NULL);
        }
    }
    return HORDE_OK;
}

void horde_world_remove_crowd(horde_world *world, const horde_crowd *crowd) {
    uint32_t member = world ? horde_steer_find_crowd(world, crowd) : HORDE_NONE;
    for (uint32_t slot = 0; member != HORDE_NONE && slot < world->slot_count; slot++) {
        horde_agent_slot *agent = &world->slots[slot];
        if (agent->id && world->styles[agent->style].crowd == member) {
            horde_steer_drop_agent(world, agent);
        }
    }
}

bool horde_world_has(const horde_world *world, const horde_crowd *crowd, horde_id id) {
    return world && horde_steer_find_agent(world, horde_steer_find_crowd(world, crowd), id);
}

horde_status horde_world_get_agent(const horde_world *world, const horde_crowd *crowd, horde_id id, horde_agent *agent,
                                   horde_error *error) {
    uint32_t member;
    HORDE_TRY(check_agents(world, crowd, &id, 1, &member, error));
    HORDE_REQUIRE(agent, "the horde_agent", error);
    const horde_agent_slot *slot = horde_steer_find_agent(world, member, id);
    horde_terrain terrain = horde_terrain_of(world);
    horde_xz point = horde_agent_position(world, slot), velocity = horde_agent_arc(world, slot).velocity;
    *agent = (horde_agent){.goal = horde_goal_id(world, slot->goal),
                           .state = (horde_agent_state)(slot->flags & HORDE_STATE_MASK),
                           .position = {point.x, horde_height_at(&terrain, point), point.z},
                           .yaw = (float)(int16_t)yaw_now(world, slot) * HORDE_ANGLE_UNIT,
                           .velocity = {velocity.x * world->tick_rate, velocity.z * world->tick_rate},
                           .speed = slot->speed,
                           .radius = horde_agent_radius(world, slot)};
    return HORDE_OK;
}

horde_status horde_world_set_goal(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                  horde_id goal, horde_error *error) {
    uint32_t member;
    uint16_t index;
    HORDE_TRY(check_agents(world, crowd, ids, count, &member, error));
    HORDE_TRY(horde_steer_find_goal(world, goal, &index, error));
    for (size_t i = 0; i < count; i++) {
        uint32_t size_class = horde_size_class_of(horde_steer_find_agent(world, member, ids[i])->radius);
        HORDE_TRY(horde_steer_reserve_field(world, index, size_class, error));
    }
    for (size_t i = 0; i < count; i++) {
        horde_steer_assign_goal(world, horde_steer_find_agent(world, member, ids[i]), index);
    }
    return HORDE_OK;
}

horde_status horde_world_set_speed(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                   const float *speeds, size_t stride, horde_error *error) {
    uint32_t member;
    HORDE_TRY(check_agents(world, crowd, ids, count, &member, error));
    HORDE_REQUIRE(speeds || !count, "the array of speeds", error);
    for (size_t i = 0; i < count; i++) {
        HORDE_TRY(check_speed(world, *(const float *)horde_strided(speeds, i, stride), error));
    }
    for (size_t i = 0; i < count; i++) {
        horde_agent_slot *agent = horde_steer_find_agent(world, member, ids[i]);
        float speed = *(const float *)horde_strided(speeds, i, stride);
        if (speed != agent->speed) {
            agent->speed = speed;
            set_gait_unknown(agent);
            widen_class(world, agent);
        }
    }
    return HORDE_OK;
}

static void push(const horde_world *world, horde_agent_slot *agent, const float velocity[2]) {
    for (int axis = 0; axis < 2; axis++) {
        float sum = (float)agent->push[axis] + velocity[axis] * world->per_cell / HORDE_PUSH_UNIT;
        agent->push[axis] = (int16_t)horde_round(horde_clamp(sum, -INT16_MAX, INT16_MAX));
    }
}

horde_status horde_world_push(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                              const float *velocities, size_t stride, horde_error *error) {
    uint32_t member;
    HORDE_TRY(check_agents(world, crowd, ids, count, &member, error));
    HORDE_REQUIRE(velocities || !count, "the array of velocities", error);
    for (size_t i = 0; i < count; i++) {
        if (!horde_all_finite(horde_strided(velocities, i, stride), 2)) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a push takes finite numbers");
        }
    }
    for (size_t i = 0; i < count; i++) {
        push(world, horde_steer_find_agent(world, member, ids[i]), horde_strided(velocities, i, stride));
    }
    return HORDE_OK;
}

typedef struct explosion {
    horde_xz centre;
    float radius, speed;
} explosion;

static void throw_agent(horde_world *world, horde_agent_slot *agent, void *context) {
    const explosion *blast = context;
    horde_xz away = horde_xz_between(blast->centre, horde_agent_position(world, agent));
    float distance = horde_xz_length(away);
    if (distance < blast->radius) {
        horde_xz way = distance > 1e-12F ? (horde_xz){away.x / distance, away.z / distance}
                                         : horde_heading((float)agent->yaw * HORDE_ANGLE_UNIT + HORDE_PI);
        float speed = blast->speed * (1 - distance / blast->radius);
        push(world, agent, (float[]){way.x * speed, way.z * speed});
    }
}

horde_status horde_world_explode(horde_world *world, float x, float z, float radius, float speed, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    if (!horde_all_finite((float[]){x, z, radius, speed}, 4) || radius < 0) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "an explosion takes finite numbers, and a radius from 0");
    }
    explosion blast = {{x, z}, radius, speed};
    horde_steer_visit_agents(world, horde_box_around(blast.centre, radius, radius), throw_agent, &blast);
    return HORDE_OK;
}

typedef struct clearing {
    horde_box box;
    float jump;
    horde_status status;
    horde_error *error;
} clearing;

static bool is_near_box(const horde_world *world, const horde_agent_slot *agent, horde_box box) {
    horde_xz to_box = horde_xz_between(agent->start, horde_nearest_in_box(box, agent->start));
    return horde_xz_length(to_box) < horde_agent_radius(world, agent) + HORDE_ARC_REACH * horde_xz_length(agent->chord);
}

static void prepare_near_box(horde_world *world, horde_agent_slot *agent, void *context) {
    clearing *job = context;
    horde_crowd *crowd = horde_crowd_of(world, agent);
    if (job->status == HORDE_OK && is_near_box(world, agent, job->box) && horde_steer_can_move(crowd, agent->id)) {
        job->status = prepare_crowd(crowd, agent->id, job->error);
    }
}

static void stop_near_box(horde_world *world, horde_agent_slot *agent, void *context) {
    clearing *job = context;
    if (is_near_box(world, agent, job->box)) {
        horde_xz point = horde_agent_position(world, agent), room = point;
        horde_steer_find_room(world, &room, horde_agent_radius(world, agent));
        job->jump = horde_max(job->jump, horde_xz_length(horde_xz_between(point, room)));
        agent->yaw = yaw_now(world, agent);
        stand_at(world, agent, room);
    }
}

static horde_box around_box(const horde_world *world, horde_box box) {
    return horde_widen_box(box, HORDE_MAX_RADIUS * world->cell +
                                    HORDE_ARC_REACH * horde_max(world->strides[0], world->strides[1]));
}

horde_status horde_steer_prepare_area(horde_world *world, horde_box box, horde_error *error) {
    clearing job = {box, .error = error};
    horde_steer_visit_agents(world, around_box(world, box), prepare_near_box, &job);
    return job.status;
}

void horde_steer_clear_area(horde_world *world, horde_box box) {
    clearing job = {.box = box};
    horde_steer_visit_agents(world, around_box(world, box), stop_near_box, &job);
    world->strides[0] += job.jump;
}
