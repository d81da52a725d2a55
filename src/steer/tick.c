/* One tick of a run of agents: fetches them, runs the stages, and stores their next arcs and bodies. */
#include "base/prefetch.h"
#include "steer/batch.h"
#include "steer/ground.h"

#define LOOK_SECONDS 0.8F /* between looks at an instance, in case the game has played a clip or attached it */

static void fetch_bodies(horde_batch_of_agents *restrict b) {
    const horde_world *world = b->world;
    const horde_body *bodies = world->sorted + b->first;
    for (size_t i = 0; i < b->padded; i++) {
        const horde_body *body = &bodies[i < b->count ? i : b->count - 1];
        b->slot[i] = (int32_t)horde_body_slot(body);
        b->slots[i] = &world->slots[b->slot[i]];
        horde_prefetch_span(b->slots[i], sizeof(horde_agent_slot));
        b->body_x[i] = body->x;
        b->body_z[i] = body->z;
        b->body_radius[i] = (float)body->radius * horde_body_radius_unit(world, horde_body_class(body));
        b->tag[i] = body->tag;
    }
}

static void fetch_agents(horde_batch_of_agents *restrict b) {
    static const horde_goal no_goal = {0};
    const horde_goal *goals = b->world->goals;
    uint8_t now = (uint8_t)b->world->slice;
    for (size_t i = 0; i < b->padded; i++) {
        const horde_agent_slot *agent = b->slots[i];
        b->x[i] = agent->start.x;
        b->z[i] = agent->start.z;
        b->chord_x[i] = agent->chord.x;
        b->chord_z[i] = agent->chord.z;
        b->stride[i] = agent->speed;
        b->thrown[i] = (agent->push[0] | agent->push[1]) != 0;
        b->yaw[i] = agent->yaw;
        b->turn[i] = agent->turn;
        b->max_turn[i] = agent->agility;
        b->radius[i] = agent->radius;
        b->age[i] = (uint8_t)(now - agent->since);
        b->flags[i] = agent->flags;
        b->stall[i] = agent->stall;
        b->pace[i] = agent->pace;
        bool has_goal = (agent->flags & HORDE_STATE_MASK) != HORDE_AGENT_IDLE;
        const horde_goal *goal = has_goal ? &goals[agent->goal] : &no_goal;
        b->fields[i] = has_goal ? &goal->fields[horde_size_class_of(agent->radius)] : NULL;
        b->goal_x[i] = goal->position.x;
        b->goal_z[i] = goal->position.z;
        b->half_x[i] = goal->half_size.x;
        b->half_z[i] = goal->half_size.z;
        b->goal_radius[i] = goal->radius;
    }
}

static void follow_arcs(horde_batch_of_agents *restrict b) {
    const horde_xz low = {b->world->bounds.x0, b->world->bounds.z0}, high = {b->world->bounds.x1, b->world->bounds.z1};
    const float radius_unit = HORDE_RADIUS_UNIT * b->world->cell, seconds = 1 / b->world->tick_rate;
    for (size_t i = 0; i < b->padded; i++) {
        float ticks = (float)b->age[i] / HORDE_SLICES, turn = (float)b->turn[i];
        horde_xz offset = horde_arc_at((horde_xz){b->chord_x[i], b->chord_z[i]}, turn * HORDE_ANGLE_UNIT, ticks).offset;
        b->x[i] = horde_min(horde_max(b->x[i] + offset.x, low.x), high.x);
        b->z[i] = horde_min(horde_max(b->z[i] + offset.z, low.z), high.z);
        b->yaw[i] = (b->yaw[i] + horde_round(turn * ticks)) & UINT16_MAX;
        horde_xz face = horde_heading((float)b->yaw[i] * HORDE_ANGLE_UNIT);
        b->face_x[i] = face.x;
        b->face_z[i] = face.z;
        b->radius[i] *= radius_unit;
        b->stride[i] *= seconds;
        b->max_turn[i] *= b->max_turn[i] * (HORDE_PI / 2 / (UINT8_MAX * UINT8_MAX));
    }
}

/* What is stored, beside the batch's own arrays. */
typedef struct outputs {
    horde_floats height, climb;
    horde_floats x, z, velocity_x, velocity_z, yaw, turn_rate; /* at the crowds' time */
    horde_ints heading_x, heading_z;
} outputs;

static void find_heights(const horde_batch_of_agents *restrict b, outputs *restrict out) {
    const horde_terrain terrain = horde_terrain_of(b->world);
    if (!terrain.heights) {
        memset(out->height, 0, sizeof out->height);
        memset(out->climb, 0, sizeof out->climb);
        return;
    }
    horde_ints places;
    horde_floats across, along, corners[4];
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < b->padded; i++) {
            horde_xz point = {b->x[i] + b->chord_x[i] * (float)end, b->z[i] + b->chord_z[i] * (float)end};
            places[i] = horde_terrain_square(&terrain, point, &across[i], &along[i]);
        }
        for (size_t i = 0; i < b->padded; i++) {
            const float *near = terrain.heights + places[i], *far = near + terrain.columns;
            corners[0][i] = near[0];
            corners[1][i] = near[1];
            corners[2][i] = far[0];
            corners[3][i] = far[1];
        }
        float *heights = end ? out->climb : out->height;
        for (size_t i = 0; i < b->padded; i++) {
            heights[i] =
                horde_bilinear(corners[0][i], corners[1][i], corners[2][i], corners[3][i], across[i], along[i]);
        }
    }
    for (size_t i = 0; i < b->padded; i++) {
        out->climb[i] -= out->height[i];
    }
}

/* The crowds' clocks are `lead` ticks behind, so they get each arc as it would have been then. */
static void find_motions(horde_batch_of_agents *restrict b, outputs *restrict out, float lead) {
    const float rate = b->world->tick_rate;
    for (size_t i = 0; i < b->padded; i++) {
        float turn = (float)b->turn[i] * HORDE_ANGLE_UNIT;
        horde_arc_point at = horde_arc_at((horde_xz){b->chord_x[i], b->chord_z[i]}, turn, -lead);
        out->x[i] = b->x[i] + at.offset.x;
        out->z[i] = b->z[i] + at.offset.z;
        out->velocity_x[i] = at.velocity.x * rate;
        out->velocity_z[i] = at.velocity.z * rate;
        out->yaw[i] = (float)b->yaw[i] * HORDE_ANGLE_UNIT - turn * lead;
        out->turn_rate[i] = turn * rate;
        out->height[i] -= out->climb[i] * lead;
        out->climb[i] *= rate;

        /* Agents at the same point could not tell which way to part, so each body is off by a hair of its own. */
        uint32_t hash = (uint32_t)b->slot[i] * 0x9E3779B9U;
        hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
        float hair = b->radius[i] * 0x1p-22F;
        b->body_x[i] = b->x[i] + b->chord_x[i] + (float)((int32_t)(hash & UINT16_MAX) - 32768) * hair;
        b->body_z[i] = b->z[i] + b->chord_z[i] + (float)((int32_t)(hash >> 16) - 32768) * hair;
        horde_xz heading = {b->way_x[i] + b->own_x[i], b->way_z[i] + b->own_z[i]};
        int32_t stands = ((b->flags[i] & HORDE_RESTING) != 0) | (b->wanted[i] == 0);
        float scale = (float)(1 - stands) * (INT8_MAX / 2.0F);
        b->tag[i] = stands * HORDE_BODY_STANDS;
        out->heading_x[i] = (int32_t)(heading.x * scale);
        out->heading_z[i] = (int32_t)(heading.z * scale);
    }
}

/* Whether an instance's clip needs a look. Small changes of pace wait for its turn, since a crowd takes them slowly. */
static bool needs_gait(const horde_agent_slot *agent, bool is_its_turn) {
    int change = abs(agent->pace - agent->shown_pace);
    return is_its_turn | (horde_gait_of(agent) == HORDE_GAIT_UNKNOWN) | (change > 14 + agent->shown_pace / 12) |
           ((agent->pace == 0) & (change > 0) & ((agent->flags & HORDE_RESTING) != 0));
}

static void store(horde_batch_of_agents *restrict b, const outputs *restrict out, uint32_t output) {
    const horde_world *world = b->world;
    size_t base = (size_t)output * HORDE_TASK_AGENTS;
    horde_body *restrict bodies = world->next + b->first;
    horde_id *restrict ids = world->writes.ids + world->writes.count + base;
    horde_motion *restrict motions = world->writes.motions + world->writes.count + base;
    uint16_t *restrict crowds = world->writes.crowds + world->writes.count + base;
    const horde_style *styles = world->styles;
    uint32_t look_ticks = (uint32_t)(LOOK_SECONDS * world->tick_rate) + 1;
    uint32_t look_turn = (uint32_t)(world->slice / HORDE_SLICES % look_ticks);
    uint8_t now = (uint8_t)world->slice;
    horde_task_result result = {0};
    for (size_t i = 0, count = b->count; i < count; i++) {
        horde_agent_slot *restrict agent = b->slots[i];
        uint32_t slot = (uint32_t)b->slot[i];
        if (!agent->id) {
            bodies[i] = (horde_body){.slot_and_class = slot | HORDE_CLASSES << HORDE_BODY_CLASS_SHIFT};
            continue;
        }
        agent->start = (horde_xz){b->x[i], b->z[i]};
        agent->chord = (horde_xz){b->chord_x[i], b->chord_z[i]};
        agent->yaw = (uint16_t)b->yaw[i];
        agent->turn = (int16_t)b->turn[i];
        agent->since = now;
        agent->flags = (uint8_t)(b->flags[i] | HORDE_WRITTEN);
        agent->stall = (uint8_t)b->stall[i];
        agent->pace = (uint8_t)b->pace[i];
        bodies[i] = horde_make_body(agent, slot, (horde_xz){b->body_x[i], b->body_z[i]});
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it cannot see that `padded` is above `count` */
        bodies[i].heading[0] = (int8_t)out->heading_x[i];
        bodies[i].heading[1] = (int8_t)out->heading_z[i];
        bodies[i].tag |= (uint8_t)b->tag[i];
        result.updates++;
        result.longest_chord = horde_max(result.longest_chord, fabsf(b->chord_x[i]) + fabsf(b->chord_z[i]));
        const horde_style *style = &styles[agent->style];
        const horde_crowd *crowd = world->crowds[style->crowd].crowd;
        bool is_its_turn = slot % look_ticks == look_turn;
        int32_t notes = b->notes[i];
        if (!(b->flags[i] & HORDE_WRITTEN)) {
            ids[result.writes] = agent->id;
            motions[result.writes] = (horde_motion){{out->x[i], out->height[i] + style->lift, out->z[i]},
                                                    out->yaw[i],
                                                    {out->velocity_x[i], out->climb[i], out->velocity_z[i]},
                                                    out->turn_rate[i]};
            crowds[result.writes++] = (uint16_t)style->crowd;
            result.mixed |= style->crowd != crowds[0];
        } else if (!(is_its_turn ? horde_steer_can_move(crowd, agent->id) : horde_crowd_has(crowd, agent->id))) {
            notes = HORDE_NOTE_GONE;
        }
        if (style->animated && needs_gait(agent, is_its_turn)) {
            notes |= HORDE_NOTE_GAIT;
        }
        if (notes) {
            world->notes[base + result.notes++] = (horde_note){slot, (uint8_t)notes};
        }
    }
    result.longest_chord += b->jump;
    world->results[output] = result;
}

HORDE_MULTIVERSION(horde_steer_task)
void horde_steer_task(horde_world *world, uint32_t task, uint32_t output, float lead) {
    horde_batch_of_agents batch;
    batch.world = world;
    batch.first = task * HORDE_TASK_AGENTS;
    batch.count = world->sorted_count - batch.first;
    batch.count = batch.count < HORDE_TASK_AGENTS ? batch.count : HORDE_TASK_AGENTS;
    /* The last agent may be the first of its lanes. */
    batch.padded = (size_t)((batch.count + HORDE_LANES - 1) / HORDE_LANES + 1) * HORDE_LANES;
    batch.jump = 0;
    fetch_bodies(&batch);
    fetch_agents(&batch);
    follow_arcs(&batch);
    horde_steer_find_routes(&batch);
    horde_steer_avoid(&batch);
    horde_steer_decide(&batch);
    outputs out;
    find_heights(&batch, &out);
    find_motions(&batch, &out, lead);
    store(&batch, &out, output);
}
