#include "stage/scene_siege.h"

#include "base/error.h"
#include "stage/timing.h"

#include <math.h>
#include <stdlib.h>

#define WALKING_SPEED 1.5F
#define GOAL_SPEED 5.0

/* The goals are evenly spaced on a circle that is half as wide as the square. */
static void place_goal(const horde_scene *scene, uint32_t goal, float position[2]) {
    double radius = scene->side / 4;
    double angle = 2 * M_PI * goal / HORDE_SIEGE_GOALS + GOAL_SPEED / radius * scene->step / HORDE_SCENE_RATE;
    position[0] = (float)(radius * sin(angle));
    position[1] = (float)(radius * cos(angle));
}

static horde_status add_hills(horde_world *world, float side, horde_error *error) {
    uint32_t squares = horde_hill_squares(side), samples = squares + 1;
    float *heights = calloc((size_t)samples * samples, sizeof *heights), spacing = side / (float)squares;
    if (!heights) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t row = 0; row < samples; row++) {
        for (uint32_t column = 0; column < samples; column++) {
            heights[(size_t)row * samples + column] =
                horde_hill_height((float)column * spacing - side / 2, (float)row * spacing - side / 2);
        }
    }
    horde_heights_desc desc = {.heights = heights, .columns = samples, .rows = samples};
    horde_status status = horde_world_set_heights(world, &desc, error);
    free(heights);
    return status;
}

horde_status horde_siege_create(horde_siege *siege, const horde_scene *scene, horde_host host, horde_error *error) {
    float side = scene->side, half = HORDE_WALL_SIDE / 2;
    /* The caller has checked the machine's memory. */
    horde_world_desc desc = {.host = host,
                             .min = {-side / 2, -side / 2},
                             .max = {side / 2, side / 2},
                             .capacity = scene->desc.count,
                             .max_bytes = UINT64_MAX};
    *siege = (horde_siege){.world = horde_world_create(&desc, error), .step = scene->step};
    HORDE_TRY(siege->world ? add_hills(siege->world, side, error) : error->status);
    for (uint32_t row = 0; row < horde_wall_rows(side); row++) {
        for (uint32_t column = 0; column < horde_wall_rows(side); column++) {
            float x = horde_wall_centre(side, column), z = horde_wall_centre(side, row);
            if (!horde_world_add_block(siege->world, x - half, z - half, x + half, z + half, error)) {
                return error->status;
            }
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
