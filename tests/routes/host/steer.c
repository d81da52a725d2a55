/* steer FILE.horde: a host of the runtime and steering. A crowd walks through a gate to its goal. */
#include "host.h"

#include <horde/steer.h>

enum {
    WALKERS = 40
};

int main(int argc, char **argv) {
    static horde_world_desc bounds;
    static horde_goal_desc place;
    static horde_agent_desc walker;
    static horde_spawn_desc spawn;
    CHECK(argc == 2);
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    horde_crowd *crowd = horde_crowd_create(asset, NULL, &error);
    bounds.min[0] = bounds.min[1] = -20;
    bounds.max[0] = bounds.max[1] = 20;
    horde_world *world = horde_world_create(&bounds, &error);
    CHECK(crowd && world);
    CHECK(horde_world_add_block(world, -1, -20, 1, 4, &error) && horde_world_add_block(world, -1, 8, 1, 20, &error));
    place.position[0] = 12;
    place.radius = 7;
    walker.goal = horde_world_add_goal(world, &place, &error);
    horde_id ids[WALKERS];
    spawn.transform.position[0] = -8;
    CHECK(horde_crowd_spawn_many(crowd, &spawn, WALKERS, 0, ids, &error) == HORDE_OK);
    CHECK(horde_world_add(world, crowd, ids, WALKERS, &walker, 0, &error) == HORDE_OK);
    for (int step = 0; step < 600; step++) {
        CHECK(horde_world_step(world, 0.1, &error) == HORDE_OK && horde_crowd_advance(crowd, 0.1, &error) == HORDE_OK);
    }
    for (int i = 0; i < WALKERS; i++) {
        float position[3];
        CHECK(horde_crowd_get(crowd, ids[i], HORDE_POSITION, position, &error) == HORDE_OK && position[0] > 4);
    }
    horde_world_destroy(world);
    horde_crowd_destroy(crowd);
    horde_asset_destroy(asset);
    return 0;
}
