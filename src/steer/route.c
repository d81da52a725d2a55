/* Which way an agent should go: straight to a goal that it can see, or else along the flow field. */
#include "base/compiler.h"
#include "steer/batch.h"
#include "steer/blocks.h"

#define SIGHT_CELLS 32.0F
#define BRAKING_SECONDS 0.25F /* to the middle of the goal, at the speed that is left */

/* An agent beside a wall may stand in a cell that the field avoids. This is the nearest one that it can see and the
 * field has, or HORDE_NONE. */
static uint32_t nearest_open_cell(const horde_world *world, const horde_field *field, horde_xz point, float radius) {
    uint32_t best = HORDE_NONE;
    float limit = ((float)field->clearance * HORDE_CLEARANCE_UNIT + 2) * world->cell;
    for (float reach = world->cell; best == HORDE_NONE && reach < 2 * limit; reach *= 2) {
        horde_box area = horde_box_around(point, reach, reach);
        uint32_t column0 = horde_column_at(world, area.x0), column1 = horde_column_at(world, area.x1);
        float least = INFINITY;
        for (uint32_t row = horde_row_at(world, area.z0), last = horde_row_at(world, area.z1); row <= last; row++) {
            for (uint32_t column = column0; column <= column1; column++) {
                uint32_t cell = row * world->columns + column;
                if (world->clearances[cell] < field->clearance) {
                    continue;
                }
                horde_xz centre = horde_cell_centre(world, column, row);
                float distance = horde_xz_length(horde_xz_between(point, centre));
                float room = (float)world->clearances[cell] * HORDE_CLEARANCE_UNIT * world->cell;
                if (distance < least &&
                    (distance < room + radius / 2 || horde_steer_line_is_clear(world, point, centre, 0))) {
                    least = distance;
                    best = cell;
                }
            }
        }
    }
    return best;
}

static horde_xz normalise(horde_xz v) {
    float scale = 1 / horde_max(horde_xz_length(v), 1e-20F);
    return (horde_xz){v.x * scale, v.z * scale};
}

/* Leaves the straight way to each goal in `way`, and the distance to its middle in `wanted`. */
static void aim(horde_batch_of_agents *restrict b) {
    const horde_world *world = b->world;
    const horde_xz origin = {world->bounds.x0, world->bounds.z0};
    const float per_cell = world->per_cell, last_column = (float)world->columns - 3, last_row = (float)world->rows - 3;
    const int32_t columns = (int32_t)world->columns;
    for (size_t i = 0; i < b->padded; i++) {
        /* The middle of a box is the line along its longer side, so those who arrive leave room for the rest. */
        float x = b->goal_x[i] - b->x[i], z = b->goal_z[i] - b->z[i], inset = horde_min(b->half_x[i], b->half_z[i]);
        float out_x = fabsf(x) - b->half_x[i], out_z = fabsf(z) - b->half_z[i];
        horde_xz to_box = {horde_max(out_x, 0), horde_max(out_z, 0)};
        horde_xz to_middle = {horde_max(out_x + inset, 0), horde_max(out_z + inset, 0)};
        b->to_goal[i] = horde_xz_length(to_box) - b->goal_radius[i] - b->radius[i];
        b->wanted[i] = horde_xz_length(to_middle);
        b->way_x[i] = copysignf(b->to_goal[i] > 0 ? to_box.x : to_middle.x, x);
        b->way_z[i] = copysignf(b->to_goal[i] > 0 ? to_box.z : to_middle.z, z);
        b->cell[i] = ((int32_t)horde_min((b->z[i] - origin.z) * per_cell, last_row) + 1) * columns +
                     (int32_t)horde_min((b->x[i] - origin.x) * per_cell, last_column) + 1;
    }
}

static bool sees_goal(const horde_batch_of_agents *b, size_t i) {
    if (b->to_goal[i] <= 0 || b->to_goal[i] + b->radius[i] < b->room[i]) {
        return true;
    }
    horde_xz way = normalise((horde_xz){b->way_x[i], b->way_z[i]}), point = {b->x[i], b->z[i]};
    horde_xz touch = {point.x + way.x * b->to_goal[i], point.z + way.z * b->to_goal[i]};
    return horde_steer_line_is_clear(b->world, point, touch, b->radius[i] * 0.9F);
}

static void follow(horde_batch_of_agents *b, size_t i, horde_flow flow, horde_xz detour) {
    b->dead_end[i] = flow.x == HORDE_DEAD_END;
    if (flow.x != HORDE_DEAD_END && (flow.x | flow.z)) {
        b->way_x[i] = (float)flow.x + detour.x;
        b->way_z[i] = (float)flow.z + detour.z;
    }
}

static void follow_from_beside(horde_batch_of_agents *b, size_t i) {
    const horde_world *world = b->world;
    horde_xz point = {b->x[i], b->z[i]};
    uint32_t cell = nearest_open_cell(world, b->fields[i], point, b->radius[i]);
    if (cell == HORDE_NONE) {
        b->dead_end[i] = true;
        return;
    }
    horde_xz centre = horde_cell_centre(world, cell % world->columns, cell / world->columns);
    horde_xz way = normalise(horde_xz_between(point, centre));
    follow(b, i, b->fields[i]->cells[cell], (horde_xz){way.x * 64, way.z * 64});
}

static void read_fields(horde_batch_of_agents *restrict b) {
    const horde_world *world = b->world;
    float sight = SIGHT_CELLS * world->cell;
    for (size_t i = 0; i < b->count; i++) {
        if (b->fields[i]) {
            HORDE_PREFETCH(&b->fields[i]->cells[b->cell[i]]);
        }
    }
    for (size_t i = 0; i < b->padded; i++) {
        uint32_t cell = (uint32_t)b->cell[i];
        const horde_field *field = b->fields[i];
        b->room[i] = horde_room_in(world, cell);
        b->dead_end[i] = false;
        if (!field) {
            b->wanted[i] = b->to_goal[i] = 0;
        } else if (b->to_goal[i] < sight && sees_goal(b, i)) {
            continue;
        } else if (world->clearances[cell] >= field->clearance) {
            follow(b, i, field->cells[cell], (horde_xz){0, 0});
        } else {
            follow_from_beside(b, i);
        }
    }
}

static void set_off(horde_batch_of_agents *restrict b) {
    float braking = horde_min(1 / (b->world->tick_rate * BRAKING_SECONDS), 0.5F);
    float creep = b->world->cell * braking / 2; /* at a dead end, so as not to run through it */
    for (size_t i = 0; i < b->padded; i++) {
        float near_enough = b->radius[i] * (0.25F + (float)(b->flags[i] & HORDE_RESTING) * (0.5F / HORDE_RESTING));
        float going = b->wanted[i] < near_enough ? 0.0F : 1.0F;
        float scale = going / horde_max(horde_xz_length((horde_xz){b->way_x[i], b->way_z[i]}), 1e-20F);
        b->way_x[i] *= scale;
        b->way_z[i] *= scale;
        float most = horde_min(b->stride[i], creep + (float)(1 - b->dead_end[i]) * b->stride[i]);
        b->wanted[i] = horde_min(most, b->wanted[i] * braking) * going;
    }
}

HORDE_MULTIVERSION(horde_steer_find_routes)
void horde_steer_find_routes(horde_batch_of_agents *batch) {
    aim(batch);
    read_fields(batch);
    set_off(batch);
}
