#include "stage/scene_siege.h"

#include "base/error.h"
#include "stage/timing.h"

#include <math.h>

#define WALKING_SPEED 1.5F
#define GOAL_SPEED 5.0

/* The goals are evenly spaced on a circle that is half as wide as the square. */
static void place_goal(const horde_scene *scene, uint32_t goal, float position[2]) {
    double radius = scene->side / 4;
    double angle = 2 * M_PI * goal / HORDE_SIEGE_GOALS + GOAL_SPEED / radius * scene->step / HORDE_SCENE_RATE;
    position[0] = (float)(radius * sin(angle));
    position[1] = (float)(radius * cos(angle));
}

horde_status horde_siege_create(horde_siege *siege, const horde_scene *scene, horde_host host, horde_error *error) {
    float side = scene->side;
    /* The caller has checked the machine's memory. */
    horde_world_desc desc = {.host = host,
                             .min = {-side / 2, -side / 2},
                             .max = {side / 2, side / 2},
                             .capacity = scene->desc.count,
                             .max_bytes = UINT64_MAX};
    *siege = (horde_siege){.world = horde_world_create(&desc, error), .step = scene->step};
    const horde_landscape *land = &scene->landscape;
    horde_heights_desc hills = {.heights = land->heights, .columns = land->columns, .rows = land->rows};
    HORDE_TRY(siege->world ? horde_world_set_heights(siege->world, &hills, error) : error->status);
    for (const horde_wall *wall = land->walls; wall < land->walls + land->wall_count; wall++) {
        if (!horde_world_add_block(siege->world, wall->min[0], wall->min[2], wall->max[0], wall->max[2], error)) {
            return error->status;
        }
    }
    for (uint32_t i = 0; i < HORDE_SIEGE_GOALS; i++) {
        horde_goal_desc goal = {0};
        place_goal(scene, i, goal.position);
        siege->goals[i] = horde_world_add_goal(siege->world, &goal, error);
        HORDE_TRY(siege->goals[i] ? HORDE_OK : error->status);
    }
    return HORDE_OK;
}

void horde_siege_destroy(horde_siege *siege) {
    horde_world_destroy(siege->world);
    *siege = (horde_siege){0};
}

horde_status horde_siege_add(horde_siege *siege, const horde_scene *scene, horde_crowd *crowd, const horde_id *ids,
                             horde_error *error) {
    /* The scene mixes the clips itself, as field does. */
    horde_agent_desc desc = {
        .speed = WALKING_SPEED, .radius = HORDE_SIEGE_RADIUS, .lift = scene->lift, .gait.manual = true};
    for (size_t i = 0, count = scene->desc.count; i < HORDE_SIEGE_GOALS; i++) {
        size_t first = count * i / HORDE_SIEGE_GOALS, end = count * (i + 1) / HORDE_SIEGE_GOALS;
        desc.goal = siege->goals[i];
        HORDE_TRY(horde_world_add(siege->world, crowd, ids + first, end - first, &desc, 0, error));
    }
    return horde_world_finish_fields(siege->world, error);
}

horde_status horde_siege_step(horde_siege *siege, const horde_scene *scene, double seconds, horde_error *error) {
    double start = horde_seconds();
    HORDE_TRY(horde_world_step(siege->world, seconds, error));
    /* Goals move only at the scene's own steps, so it plays the same at any frame rate. */
    for (uint32_t i = 0; i < HORDE_SIEGE_GOALS && siege->step != scene->step; i++) {
        float position[2];
        place_goal(scene, i, position);
        HORDE_TRY(horde_world_move_goal(siege->world, siege->goals[i], position[0], position[1], error));
    }
    siege->step = scene->step;
    siege->seconds += horde_seconds() - start;
    return HORDE_OK;
}
