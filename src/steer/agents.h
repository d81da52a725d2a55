/* Agents: their slots, their bodies, and their styles. */
#ifndef HORDE_STEER_AGENTS_H
#define HORDE_STEER_AGENTS_H

#include "steer/world.h"

/* slots.c */
uint64_t horde_steer_agent_bytes(uint32_t capacity);
horde_status horde_steer_reserve_agents(horde_world *world, uint64_t wanted, horde_error *error);
/* NULL if there is none. `crowd` may be HORDE_NONE. */
horde_agent_slot *horde_steer_find_agent(const horde_world *world, uint32_t crowd, horde_id id);
/* Enters a slot in the lookup table. */
void horde_steer_list_agent(horde_world *world, uint32_t slot);
/* Takes the lowest free slot, of those reserved, for an agent with no goal and no body yet. */
horde_agent_slot *horde_steer_new_agent(horde_world *world, horde_id id, uint16_t style);
void horde_steer_drop_agent(horde_world *world, horde_agent_slot *agent);
/* Once its body has gone. */
void horde_steer_free_slot(horde_world *world, uint32_t slot);

/* agents.c */
/* Checks that the crowd has each instance, unattached. */
horde_status horde_steer_check_instances(const horde_world *world, horde_crowd *crowd, const horde_id *ids,
                                         size_t count, horde_error *error);
bool horde_steer_can_move(const horde_crowd *crowd, horde_id id);
/* The second stops the agents whose arcs could enter a new block, and moves those that it covers. The first makes
 * sure that their crowds have the memory for that. */
horde_status horde_steer_prepare_area(horde_world *world, horde_box box, horde_error *error);
void horde_steer_clear_area(horde_world *world, horde_box box);

/* arrivals.c */
void horde_steer_post_arrival(horde_world *world, uint32_t slot);
void horde_steer_cancel_arrival(horde_world *world, const horde_agent_slot *agent);

/* bodies.c */
void horde_steer_sort_bodies(horde_world *world);
/* Calls `visit` for every agent that is in `area`, and for some that are near it. */
void horde_steer_visit_agents(horde_world *world, horde_box area,
                              void (*visit)(horde_world *, horde_agent_slot *, void *), void *context);
/* The widest gap at which agents of two classes heed each other. */
float horde_steer_look_distance(const horde_world *world, const horde_size_class *a, const horde_size_class *b);

/* styles.c */
uint32_t horde_steer_find_crowd(const horde_world *world, const horde_crowd *crowd);
/* Finds or makes the style that a desc asks for, and keeps it until horde_steer_release_held_styles. */
horde_status horde_steer_hold_style(horde_world *world, horde_crowd *crowd, const horde_agent_desc *desc,
                                    uint16_t *style, horde_error *error);
bool horde_steer_same_style(const horde_agent_desc *a, const horde_agent_desc *b);
void horde_steer_release_held_styles(horde_world *world);
void horde_steer_release_style(horde_world *world, uint16_t style);
/* Finds the clips of a crowd's styles, in the asset that it now has. */
void horde_steer_find_clips(horde_world *world, uint32_t crowd);
horde_status horde_steer_check_style(const horde_style *style, horde_error *error);

/* gait.c. Plays the clip that suits each agent's pace, unless the game is playing its own. It takes at most
 * HORDE_TASK_AGENTS, and overwrites the list. */
horde_status horde_steer_update_gaits(horde_world *world, horde_agent_slot **agents, uint32_t count,
                                      horde_error *error);

/* tick.c. Steers one run of the sorted bodies, and leaves its results in the slice's place `output`. `lead` is how
 * many ticks the slice is ahead of the crowds' clocks. */
void horde_steer_task(horde_world *world, uint32_t task, uint32_t output, float lead);

/* A pace is a speed, as a part of the agent's own: this much is all of it. */
#define HORDE_FULL_PACE 128.0F
/* Of an agent that has never been animated. Whatever loop its instance plays is taken over. */
#define HORDE_NEW_PACE UINT8_MAX

static inline float horde_agent_radius(const horde_world *world, const horde_agent_slot *agent) {
    return (float)agent->radius * (HORDE_RADIUS_UNIT * world->cell);
}

static inline uint32_t horde_size_class_of(uint16_t radius) {
    const uint32_t cell = (uint32_t)(1 / HORDE_RADIUS_UNIT);
    return radius <= cell ? 0 : radius <= 2 * cell ? 1 : radius <= 4 * cell ? 2 : 3;
}

static inline bool horde_bit(const uint64_t *bits, uint32_t slot) {
    return bits[slot / 64] >> slot % 64 & 1;
}

static inline uint32_t horde_gait_of(const horde_agent_slot *agent) {
    return (uint32_t)(agent->flags & HORDE_GAIT_MASK) >> HORDE_GAIT_SHIFT;
}

static inline horde_crowd *horde_crowd_of(const horde_world *world, const horde_agent_slot *agent) {
    return world->crowds[world->styles[agent->style].crowd].crowd;
}

/* At the world's time. */
static inline horde_arc_point horde_agent_arc(const horde_world *world, const horde_agent_slot *agent) {
    return horde_arc_at(agent->chord, (float)agent->turn * HORDE_ANGLE_UNIT, horde_ticks_after(world, agent->since));
}

static inline horde_xz horde_agent_position(const horde_world *world, const horde_agent_slot *agent) {
    horde_xz offset = horde_agent_arc(world, agent).offset;
    return (horde_xz){agent->start.x + offset.x, agent->start.z + offset.z};
}

static inline uint32_t horde_body_slot(const horde_body *body) {
    return body->slot_and_class & (HORDE_MAX_AGENTS - 1);
}

static inline uint32_t horde_body_class(const horde_body *body) {
    return body->slot_and_class >> HORDE_BODY_CLASS_SHIFT;
}

static inline horde_body horde_make_body(const horde_agent_slot *agent, uint32_t slot, horde_xz point) {
    uint32_t size_class = horde_size_class_of(agent->radius);
    return (horde_body){.x = point.x,
                        .z = point.z,
                        .slot_and_class = slot | size_class << HORDE_BODY_CLASS_SHIFT,
                        .radius = (uint8_t)((agent->radius * 255U + (2048U << size_class)) >> (12 + size_class)),
                        .tag = (uint8_t)(agent->goal % HORDE_BODY_STANDS)};
}

static inline float horde_body_radius_unit(const horde_world *world, uint32_t size_class) {
    return world->cell * (1.0F / UINT8_MAX) * (float)(1 << size_class);
}

/* In a class's rows. */
static inline uint32_t horde_body_row_at(const horde_world *world, uint32_t size_class, float z) {
    float row = (z - world->bounds.z0) * world->classes[size_class].rows_per_unit;
    return size_class * world->class_rows + (uint32_t)(int32_t)horde_clamp(row, 0, (float)world->class_rows - 1);
}

static inline uint32_t horde_row_of_body(const horde_world *world, const horde_body *body) {
    uint32_t size_class = horde_body_class(body);
    return size_class < HORDE_CLASSES ? horde_body_row_at(world, size_class, body->z)
                                      : HORDE_CLASSES * world->class_rows;
}

/* How far out of order a sorted row's X can be. */
static inline float horde_sort_slack(const horde_world *world) {
    return (world->bounds.x1 - world->bounds.x0) / 65000;
}

#endif
