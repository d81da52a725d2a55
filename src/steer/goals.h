/* Goals, and the flow fields that lead to them. */
#ifndef HORDE_STEER_GOALS_H
#define HORDE_STEER_GOALS_H

#include "steer/world.h"

/* goals.c */
void horde_steer_destroy_goals(horde_world *world);
horde_status horde_steer_check_goal(const horde_world *world, const horde_goal_desc *desc, horde_error *error);
/* An id of 0 gives HORDE_NO_GOAL. */
horde_status horde_steer_find_goal(const horde_world *world, horde_id id, uint16_t *index, horde_error *error);
horde_status horde_steer_reserve_marchers(horde_world *world, uint32_t count, horde_error *error);
/* Allocates a field, which does nothing until it is used. */
horde_status horde_steer_reserve_field(horde_world *world, uint16_t goal, uint32_t size_class, horde_error *error);
/* Gives an agent a goal, whose field has been reserved. */
void horde_steer_assign_goal(horde_world *world, horde_agent_slot *agent, uint16_t goal);
void horde_steer_outdate_fields(horde_world *world);
uint32_t horde_steer_count_stale_fields(const horde_world *world);
/* Does one slice's share of the work on stale fields. */
void horde_steer_renew_fields(horde_world *world);

static inline horde_id horde_goal_id(const horde_world *world, uint16_t goal) {
    return goal == HORDE_NO_GOAL ? 0 : horde_make_id(goal, world->goals[goal].generation);
}

static inline horde_field *horde_field_at(const horde_world *world, uint32_t field) {
    return &world->goals[field / HORDE_CLASSES].fields[field % HORDE_CLASSES];
}

/* march.c. Works on the marcher's field for about as long as `cells` take. */
void horde_steer_march(const horde_world *world, horde_marcher *marcher, int64_t cells);
/* Of a busy one. */
const char *horde_steer_validate_marcher(const horde_world *world, const horde_marcher *marcher);

/* How many of a busy marcher's times belong to this renewal. */
static inline uint32_t horde_cleared_cells(const horde_world *world, const horde_marcher *marcher) {
    uint32_t count = (uint32_t)horde_cell_count(world);
    return marcher->stage == HORDE_MARCH_CLEAR && marcher->cursor < count ? marcher->cursor : count;
}

#endif
