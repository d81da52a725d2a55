/* steer FILE.horde: a host of the runtime and steering. */
#include "host.h"

#include <horde/steer.h>

int main(int argc, char **argv) {
    static horde_world_desc bounds;
    static horde_goal_desc place;
    static horde_agent_desc walker;
    CHECK(argc == 2);
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    horde_crowd *crowd = horde_crowd_create(asset, NULL, &error);
    bounds.min[0] = bounds.min[1] = -10;
    bounds.max[0] = bounds.max[1] = 10;
    horde_world *world = horde_world_create(&bounds, &error);
    CHECK(crowd && world);
    place.position[0] = 3;
    walker.goal = horde_world_add_goal(world, &place, &error);
    horde_id id = horde_crowd_spawn(crowd, NULL, &error);
    CHECK(horde_world_add(world, crowd, &id, 1, &walker, 0, &error) == HORDE_OK);
    CHECK(horde_world_step(world, 5, &error) == HORDE_OK && horde_crowd_advance(crowd, 5, &error) == HORDE_OK);
    float position[3];
    CHECK(horde_crowd_get(crowd, id, HORDE_POSITION, position, &error) == HORDE_OK && position[0] > 2.5F);
    horde_world_destroy(world);
    horde_crowd_destroy(crowd);
    horde_asset_destroy(asset);
    return 0;
}
