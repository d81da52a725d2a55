/* All that the rest of the library relies on. A restored world is held to it too. */
#include "steer/agents.h"
#include "steer/blocks.h"
#include "steer/goals.h"
#include "steer/ground.h"

static bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

static bool is_in(horde_box box, horde_xz point) {
    return within(point.x, box.x0, box.x1) && within(point.z, box.z0, box.z1);
}

/* A step at the top speed and the strongest push, with room to spare. */
static float longest_chord(const horde_world *world) {
    return 4 * HORDE_TOP_SPEED * world->cell / world->tick_rate + HORDE_MAX_RADIUS * world->cell;
}

static const char *validate_goal(const horde_world *world, uint32_t index, uint32_t *used_fields) {
    const horde_goal *goal = &world->goals[index];
    horde_goal_desc desc = {.position = {goal->position.x, goal->position.z},
                            .size = {goal->half_size.x * 2, goal->half_size.z * 2},
                            .radius = goal->radius};
    bool exists = goal->generation % 2;
    HORDE_INVARIANT(exists ? horde_steer_check_goal(world, &desc, NULL) == HORDE_OK : !goal->users);
    for (uint32_t size_class = 0; size_class < HORDE_CLASSES; size_class++) {
        const horde_field *field = &goal->fields[size_class];
        uint32_t marchers = 0;
        for (uint32_t i = 0; i < HORDE_MARCHERS; i++) {
            marchers += world->marchers[i].stage != HORDE_MARCH_IDLE &&
                        world->marchers[i].field == index * HORDE_CLASSES + size_class;
        }
        HORDE_INVARIANT(marchers == field->active);
        HORDE_INVARIANT(field->clearance ? exists && field->cells : !field->active);
        HORDE_INVARIANT(horde_all_finite((float[]){field->target.x, field->target.z}, 2));
        *used_fields += field->clearance != 0;
    }
    return NULL;
}

static const char *validate_goals(const horde_world *world) {
    uint32_t goals = 0, used_fields = 0;
    for (uint32_t i = 0; i < world->goal_count; i++) {
        HORDE_VALIDATE(validate_goal(world, i, &used_fields));
        goals += world->goals[i].generation % 2;
    }
    HORDE_INVARIANT(goals == world->info.goal_count);
    HORDE_INVARIANT(world->marcher_count == HORDE_MARCHERS || world->marcher_count >= used_fields);
    HORDE_INVARIANT(world->next_field <= world->goal_count * HORDE_CLASSES);
    for (uint32_t i = 0; i < HORDE_MARCHERS; i++) {
        const horde_marcher *marcher = &world->marchers[i];
        HORDE_INVARIANT(i < world->marcher_count ? marcher->times && marcher->links
                                                 : marcher->stage == HORDE_MARCH_IDLE);
        if (marcher->stage != HORDE_MARCH_IDLE) {
            HORDE_INVARIANT(marcher->field < world->goal_count * HORDE_CLASSES);
            HORDE_VALIDATE(horde_steer_validate_marcher(world, marcher));
        }
    }
    return NULL;
}

static const char *validate_styles(const horde_world *world) {
    uint64_t users = 0, styles = 0;
    for (const horde_style *style = world->styles; style && style < world->styles + world->style_count; style++) {
        users += style->users;
        styles += style->users != 0;
        HORDE_INVARIANT(!style->held);
        HORDE_INVARIANT(!style->users || (style->crowd < world->crowd_count && world->crowds[style->crowd].crowd));
        HORDE_INVARIANT(!style->users || horde_steer_check_style(style, NULL) == HORDE_OK);
    }
    for (uint32_t i = 0; i < world->crowd_count; i++) {
        const horde_member_crowd *member = &world->crowds[i];
        HORDE_INVARIANT(member->crowd ? member->users && horde_steer_find_crowd(world, member->crowd) == i
                                      : !member->users);
        styles -= member->users;
    }
    HORDE_INVARIANT(users == world->info.agent_count && styles == 0);
    return NULL;
}

static const char *validate_agent(const horde_world *world, const horde_agent_slot *agent) {
    float chord = longest_chord(world);
    HORDE_INVARIANT(agent->flags & HORDE_IN_USE);
    HORDE_INVARIANT(is_in(world->bounds, agent->start));
    HORDE_INVARIANT(is_in((horde_box){-chord, -chord, chord, chord}, agent->chord));
    HORDE_INVARIANT(within(agent->speed, 0, HORDE_TOP_SPEED * world->cell));
    HORDE_INVARIANT(within((float)agent->radius * HORDE_RADIUS_UNIT, HORDE_MIN_RADIUS, HORDE_MAX_RADIUS));
    HORDE_INVARIANT(agent->pace <= HORDE_FULL_PACE && abs(agent->turn) <= HORDE_QUARTER_TURN);
    HORDE_INVARIANT(agent->style < world->style_count && world->styles[agent->style].users);
    HORDE_INVARIANT(horde_steer_find_agent(world, world->styles[agent->style].crowd, agent->id) == agent);
    uint32_t size_class = horde_size_class_of(agent->radius);
    HORDE_INVARIANT(world->classes[size_class].max_radius >= horde_agent_radius(world, agent));
    HORDE_INVARIANT((agent->goal == HORDE_NO_GOAL) == ((agent->flags & HORDE_STATE_MASK) == HORDE_AGENT_IDLE));
    HORDE_INVARIANT(agent->goal == HORDE_NO_GOAL ||
                    (agent->goal < world->goal_count && world->goals[agent->goal].fields[size_class].clearance));
    return NULL;
}

static const char *validate_slots(const horde_world *world) {
    static const horde_agent_slot removed = {.flags = HORDE_IN_USE}, unused = {0};
    uint32_t agents = 0, in_use = 0, arrivals = 0, with_goals = 0;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        const horde_agent_slot *agent = &world->slots[slot];
        bool is_free = horde_bit(world->free_slots, slot);
        HORDE_INVARIANT(!is_free || (!agent->id && slot >= world->first_free_slot));
        if (agent->id) {
            HORDE_VALIDATE(validate_agent(world, agent));
        } else {
            HORDE_INVARIANT(memcmp((const char *)agent, (const char *)(is_free ? &unused : &removed), sizeof *agent) ==
                            0);
        }
        bool has_goal = agent->id && agent->goal != HORDE_NO_GOAL;
        HORDE_INVARIANT(has_goal || !horde_bit(world->arrivals, slot));
        agents += agent->id != 0;
        in_use += !is_free;
        arrivals += horde_bit(world->arrivals, slot);
        with_goals += has_goal;
    }
    for (uint32_t i = 0; i < world->goal_count; i++) {
        with_goals -= world->goals[i].users;
    }
    HORDE_INVARIANT(agents == world->info.agent_count && in_use == world->body_count);
    HORDE_INVARIANT(arrivals == world->arrival_count && with_goals == 0);
    return NULL;
}

static const char *validate_body(const horde_world *world, const horde_body *body) {
    uint32_t slot = horde_body_slot(body), size_class = horde_body_class(body);
    HORDE_INVARIANT(slot < world->slot_count && !horde_bit(world->free_slots, slot));
    if (size_class >= HORDE_CLASSES) {
        HORDE_INVARIANT(size_class == HORDE_CLASSES && !world->slots[slot].id && body->z == 0);
    } else {
        HORDE_INVARIANT(world->classes[size_class].max_radius > 0 && body->radius > 0);
        HORDE_INVARIANT(is_in(horde_widen_box(world->bounds, 2 * longest_chord(world)), (horde_xz){body->x, body->z}));
    }
    return NULL;
}

static const char *validate_bodies(const horde_world *world) {
    for (const horde_size_class *each = world->classes; each < world->classes + HORDE_CLASSES; each++) {
        float least = each->max_radius != 0 ? HORDE_MIN_RADIUS * world->cell : 0;
        HORDE_INVARIANT(within(each->max_radius, least, HORDE_MAX_RADIUS * world->cell));
        HORDE_INVARIANT(within(each->min_radius, least, each->max_radius));
        HORDE_INVARIANT(within(each->max_speed, 0, HORDE_TOP_SPEED * world->cell));
        HORDE_INVARIANT(within(each->rows_per_unit * world->cell, world->sorted_count ? 1e-3F : 0, 1.01F));
    }
    HORDE_INVARIANT(horde_all_within(world->strides, 3, 0, 1e30F));
    uint32_t steered = horde_steered_count(world);
    for (uint32_t i = 0; i < world->sorted_count; i++) {
        const horde_body *body = &world->sorted[i];
        HORDE_VALIDATE(validate_body(world, body));
        uint32_t row = horde_row_of_body(world, body);
        HORDE_INVARIANT(horde_body_class(body) < HORDE_CLASSES);
        HORDE_INVARIANT(i >= world->row_starts[row] && i < world->row_starts[row + 1]);
        HORDE_INVARIANT(i == world->row_starts[row] || body[-1].x <= body->x + 2 * horde_sort_slack(world));
        HORDE_INVARIANT(i >= steered || horde_body_slot(&world->next[i]) == horde_body_slot(body));
    }
    for (uint32_t i = 0; i < world->body_count; i++) {
        HORDE_VALIDATE(i < steered || i >= world->sorted_count ? validate_body(world, &world->next[i]) : NULL);
    }
    return NULL;
}

const char *horde_world_validate(const horde_world *world) {
    HORDE_INVARIANT(world->sorted_count <= world->body_count && world->body_count <= world->slot_count);
    HORDE_INVARIANT(world->slot_count <= world->capacity && world->info.bytes <= world->max_bytes);
    HORDE_INVARIANT(world->marcher_count <= HORDE_MARCHERS && world->writes.count == 0);
    uint32_t blocks = 0;
    for (uint32_t i = HORDE_EDGE_BLOCKS; i < world->block_count; i++) {
        bool exists = world->blocks[i].generation % 2;
        HORDE_INVARIANT(i >= world->first_free_block || !horde_is_reusable(world->blocks[i].generation));
        HORDE_INVARIANT(!exists || horde_steer_check_box(world->blocks[i].box, NULL) == HORDE_OK);
        blocks += exists;
    }
    HORDE_INVARIANT(blocks == world->info.block_count);
    for (size_t i = 0; i < (size_t)world->height_columns * world->height_rows; i++) {
        HORDE_INVARIANT(within(world->heights[i], -HORDE_MAX_HEIGHT, HORDE_MAX_HEIGHT));
    }
    HORDE_VALIDATE(validate_goals(world));
    HORDE_VALIDATE(validate_styles(world));
    HORDE_VALIDATE(validate_slots(world));
    return validate_bodies(world);
}
