/* Goals, and which of their flow fields is renewed when. */
#include "steer/goals.h"

#include "steer/agents.h"

#define MIN_FIELD_RATE 1e6F
#define FIELD_RATE_PER_AGENT 10.0F

static void free_fields(horde_world *world, horde_goal *goal) {
    for (uint32_t i = 0; i < HORDE_CLASSES; i++) {
        horde_steer_free(world, goal->fields[i].cells, horde_cell_count(world), sizeof(horde_flow));
        goal->fields[i] = (horde_field){0};
    }
}

static void free_marcher(horde_world *world, horde_marcher *marcher) {
    horde_steer_free(world, marcher->times, horde_cell_count(world), sizeof(float));
    horde_steer_free(world, marcher->links, horde_cell_count(world), sizeof(uint32_t));
    *marcher = (horde_marcher){0};
}

void horde_steer_destroy_goals(horde_world *world) {
    for (uint32_t i = 0; i < world->goal_count; i++) {
        free_fields(world, &world->goals[i]);
    }
    for (uint32_t i = 0; i < HORDE_MARCHERS; i++) {
        free_marcher(world, &world->marchers[i]);
    }
    horde_steer_free(world, world->goals, world->goal_capacity, sizeof *world->goals);
}

horde_status horde_steer_check_goal(const horde_world *world, const horde_goal_desc *desc, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_goal_desc", error));
    HORDE_TRY(horde_check_reserved(&desc->reserved_word, sizeof desc->reserved_word, "horde_goal_desc", error));
    float limit = 4 * HORDE_MAX_COORDINATE * world->cell;
    if (!horde_all_within(desc->size, 2, 0, limit) || !horde_all_within(&desc->radius, 1, 0, limit)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a goal's size and radius take numbers from 0 to %g", limit);
    }
    return horde_steer_check_point(world, (horde_xz){desc->position[0], desc->position[1]}, "a goal", error);
}

horde_status horde_steer_find_goal(const horde_world *world, horde_id id, uint16_t *index, horde_error *error) {
    uint32_t found = horde_id_index(id);
    if (id && (found >= world->goal_count || world->goals[found].generation % 2 == 0 ||
               horde_goal_id(world, (uint16_t)found) != id)) {
        return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "id %.0f is stale: the world has no such goal", (double)id);
    }
    *index = id ? (uint16_t)found : HORDE_NO_GOAL;
    return HORDE_OK;
}

static horde_status require_goal(const horde_world *world, horde_id id, uint16_t *index, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    if (!id) {
        return HORDE_FAIL(error, HORDE_ERROR_STALE_ID, "the goal is 0, which is none");
    }
    return horde_steer_find_goal(world, id, index, error);
}

static horde_status add_goal(horde_world *world, const horde_goal_desc *desc, horde_id *id, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    HORDE_TRY(horde_steer_check_goal(world, desc, error));
    uint32_t index = 0;
    while (index < world->goal_count && !horde_is_reusable(world->goals[index].generation)) {
        index++;
    }
    if (index == HORDE_MAX_GOALS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a world has %d goals at most", HORDE_MAX_GOALS);
    }
    HORDE_TRY(horde_steer_grow(world, &world->goals, &world->goal_capacity, index + 1, sizeof *world->goals, error));
    world->goals[index] = (horde_goal){.position = {desc->position[0], desc->position[1]},
                                       .half_size = {desc->size[0] / 2, desc->size[1] / 2},
                                       .radius = desc->radius,
                                       .generation = world->goals[index].generation + 1};
    world->goal_count += index == world->goal_count;
    world->info.goal_count++;
    *id = horde_goal_id(world, (uint16_t)index);
    return HORDE_OK;
}

horde_id horde_world_add_goal(horde_world *world, const horde_goal_desc *desc, horde_error *error) {
    horde_id id = 0;
    add_goal(world, desc ? desc : &(horde_goal_desc){0}, &id, error);
    return id;
}

horde_status horde_world_move_goal(horde_world *world, horde_id goal, float x, float z, horde_error *error) {
    uint16_t index;
    HORDE_TRY(require_goal(world, goal, &index, error));
    HORDE_TRY(horde_steer_check_point(world, (horde_xz){x, z}, "a goal", error));
    horde_goal *moved = &world->goals[index];
    moved->position = (horde_xz){x, z};
    for (horde_field *field = moved->fields; field < moved->fields + HORDE_CLASSES; field++) {
        field->stale |= horde_xz_length(horde_xz_between(field->target, moved->position)) > world->cell / 4;
    }
    return HORDE_OK;
}

horde_status horde_world_remove_goal(horde_world *world, horde_id goal, horde_error *error) {
    uint16_t index;
    HORDE_TRY(require_goal(world, goal, &index, error));
    horde_goal *removed = &world->goals[index];
    for (horde_agent_slot *agent = world->slots; removed->users; agent++) {
        if (agent->id && agent->goal == index) {
            horde_steer_assign_goal(world, agent, HORDE_NO_GOAL);
        }
    }
    for (uint32_t i = 0; i < HORDE_MARCHERS; i++) {
        if (world->marchers[i].field / HORDE_CLASSES == index) {
            world->marchers[i].stage = HORDE_MARCH_IDLE;
        }
    }
    free_fields(world, removed);
    removed->generation++;
    world->info.goal_count--;
    return HORDE_OK;
}

horde_status horde_world_get_goal(const horde_world *world, horde_id goal, horde_goal_desc *desc, horde_error *error) {
    uint16_t index;
    HORDE_TRY(require_goal(world, goal, &index, error));
    HORDE_REQUIRE(desc, "the horde_goal_desc", error);
    const horde_goal *found = &world->goals[index];
    *desc = (horde_goal_desc){.position = {found->position.x, found->position.z},
                              .size = {found->half_size.x * 2, found->half_size.z * 2},
                              .radius = found->radius};
    return HORDE_OK;
}

static uint32_t count_fields(const horde_world *world, bool (*counts)(const horde_goal *, const horde_field *)) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->goal_count * HORDE_CLASSES; i++) {
        count += counts(&world->goals[i / HORDE_CLASSES], horde_field_at(world, i));
    }
    return count;
}

static bool is_allocated(const horde_goal *goal, const horde_field *field) {
    (void)goal;
    return field->cells;
}

static bool is_used(const horde_goal *goal, const horde_field *field) {
    (void)goal;
    return field->clearance;
}

static bool is_waiting(const horde_goal *goal, const horde_field *field) {
    return goal->users && field->clearance && field->stale && !field->active;
}

static bool is_behind(const horde_goal *goal, const horde_field *field) {
    return field->active || is_waiting(goal, field);
}

horde_status horde_steer_reserve_marchers(horde_world *world, uint32_t count, horde_error *error) {
    for (uint32_t i = 0; i < count && i < HORDE_MARCHERS; i++) {
        horde_marcher *marcher = &world->marchers[i];
        if (!marcher->times) {
            HORDE_TRY(horde_steer_allocate(world, &marcher->times, horde_cell_count(world), sizeof(float), error));
        }
        if (!marcher->links) {
            HORDE_TRY(horde_steer_allocate(world, &marcher->links, horde_cell_count(world), sizeof(uint32_t), error));
        }
    }
    return HORDE_OK;
}

horde_status horde_steer_reserve_field(horde_world *world, uint16_t goal, uint32_t size_class, horde_error *error) {
    if (goal == HORDE_NO_GOAL || world->goals[goal].fields[size_class].cells) {
        return HORDE_OK;
    }
    HORDE_TRY(horde_steer_reserve_marchers(world, count_fields(world, is_allocated) + 1, error));
    return horde_steer_allocate(world, &world->goals[goal].fields[size_class].cells, horde_cell_count(world),
                                sizeof(horde_flow), error);
}

void horde_steer_assign_goal(horde_world *world, horde_agent_slot *agent, uint16_t goal) {
    if (agent->goal != goal) {
        if (agent->goal != HORDE_NO_GOAL) {
            world->goals[agent->goal].users--;
        }
        if (goal != HORDE_NO_GOAL) {
            world->goals[goal].users++;
        }
        agent->goal = goal;
        agent->stall = 0;
        agent->flags &= (uint8_t) ~(HORDE_STATE_MASK | HORDE_RESTING);
        agent->flags |= goal == HORDE_NO_GOAL ? HORDE_AGENT_IDLE : HORDE_AGENT_MOVING;
        horde_steer_cancel_arrival(world, agent);
    }
    if (goal == HORDE_NO_GOAL) {
        return;
    }
    /* With half a cell of clearance, no wall is thin enough to pass between two neighbours. */
    horde_field *field = &world->goals[goal].fields[horde_size_class_of(agent->radius)];
    float cells = horde_max((float)agent->radius * HORDE_RADIUS_UNIT, 0.5F);
    uint8_t clearance = (uint8_t)ceilf(cells / HORDE_CLEARANCE_UNIT);
    if (clearance > field->clearance) {
        field->clearance = clearance;
        field->stale = true;
        /* Counted by the fields in use: those that a failed call allocated must not change what happens. */
        uint32_t used = count_fields(world, is_used);
        world->marcher_count += world->marcher_count < used && world->marcher_count < HORDE_MARCHERS;
    }
}

void horde_steer_outdate_fields(horde_world *world) {
    for (uint32_t i = 0; i < world->goal_count * HORDE_CLASSES; i++) {
        horde_field_at(world, i)->stale = true;
    }
}

uint32_t horde_steer_count_stale_fields(const horde_world *world) {
    return count_fields(world, is_behind);
}

/* Gives an idle marcher the next field that waits, in rotation. */
static void employ(horde_world *world, horde_marcher *marcher) {
    uint32_t count = world->goal_count * HORDE_CLASSES;
    for (uint32_t tried = 0; tried < count && marcher->stage == HORDE_MARCH_IDLE; tried++) {
        uint32_t index = (world->next_field + tried) % count;
        const horde_goal *goal = &world->goals[index / HORDE_CLASSES];
        horde_field *field = horde_field_at(world, index);
        if (is_waiting(goal, field)) {
            *field = (horde_field){field->cells, goal->position, field->clearance, .active = true};
            *marcher = (horde_marcher){marcher->times, marcher->links, .stage = HORDE_MARCH_CLEAR, .field = index};
            world->next_field = index + 1;
        }
    }
}

typedef struct marching {
    const horde_world *world;
    horde_marcher *busy[HORDE_MARCHERS];
    int64_t cells;
} marching;

static void march_task(void *context, uint32_t index) {
    const marching *job = context;
    horde_steer_march(job->world, job->busy[index], job->cells);
}

/* Shares `cells` among the marchers. False if they had nothing to do. */
static bool march_all(horde_world *world, int64_t cells) {
    marching job = {.world = world};
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->marcher_count; i++) {
        employ(world, &world->marchers[i]);
        if (world->marchers[i].stage != HORDE_MARCH_IDLE) {
            job.busy[count++] = &world->marchers[i];
        }
    }
    if (!count) {
        return false;
    }
    job.cells = cells / count + 1;
    HORDE_ZONE_BEGIN(steer_fields);
    horde_parallel_for(&world->host, count, march_task, &job);
    HORDE_ZONE_END(steer_fields);
    return true;
}

void horde_steer_renew_fields(horde_world *world) {
    float automatic = horde_max(MIN_FIELD_RATE, FIELD_RATE_PER_AGENT * (float)world->sorted_count);
    float rate = world->field_rate > 0 ? world->field_rate : automatic;
    march_all(world, (int64_t)(rate / (world->tick_rate * HORDE_SLICES)));
}

horde_status horde_world_finish_fields(horde_world *world, horde_error *error) {
    HORDE_REQUIRE(world, "the world", error);
    while (march_all(world, INT32_MAX)) {
    }
    return HORDE_OK;
}
