/* The calls of steer.h that take or return an id, which JavaScript holds as a double. */
#include <horde/steer.h>

double horde_web_add_block(horde_world *world, float x0, float z0, float x1, float z1, horde_error *error);
horde_status horde_web_remove_block(horde_world *world, double block, horde_error *error);
double horde_web_add_goal(horde_world *world, const horde_goal_desc *desc, horde_error *error);
horde_status horde_web_move_goal(horde_world *world, double goal, float x, float z, horde_error *error);
horde_status horde_web_remove_goal(horde_world *world, double goal, horde_error *error);
horde_status horde_web_get_goal(const horde_world *world, double goal, horde_goal_desc *desc, horde_error *error);
horde_status horde_web_set_goal(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                double goal, horde_error *error);
bool horde_web_has_agent(const horde_world *world, const horde_crowd *crowd, double id);
horde_status horde_web_get_agent(const horde_world *world, const horde_crowd *crowd, double id, horde_agent *agent,
                                 horde_error *error);

double horde_web_add_block(horde_world *world, float x0, float z0, float x1, float z1, horde_error *error) {
    return (double)horde_world_add_block(world, x0, z0, x1, z1, error);
}

horde_status horde_web_remove_block(horde_world *world, double block, horde_error *error) {
    return horde_world_remove_block(world, (horde_id)block, error);
}

double horde_web_add_goal(horde_world *world, const horde_goal_desc *desc, horde_error *error) {
    return (double)horde_world_add_goal(world, desc, error);
}

horde_status horde_web_move_goal(horde_world *world, double goal, float x, float z, horde_error *error) {
    return horde_world_move_goal(world, (horde_id)goal, x, z, error);
}

horde_status horde_web_remove_goal(horde_world *world, double goal, horde_error *error) {
    return horde_world_remove_goal(world, (horde_id)goal, error);
}

horde_status horde_web_get_goal(const horde_world *world, double goal, horde_goal_desc *desc, horde_error *error) {
    return horde_world_get_goal(world, (horde_id)goal, desc, error);
}

horde_status horde_web_set_goal(horde_world *world, const horde_crowd *crowd, const horde_id *ids, size_t count,
                                double goal, horde_error *error) {
    return horde_world_set_goal(world, crowd, ids, count, (horde_id)goal, error);
}

bool horde_web_has_agent(const horde_world *world, const horde_crowd *crowd, double id) {
    return horde_world_has(world, crowd, (horde_id)id);
}

horde_status horde_web_get_agent(const horde_world *world, const horde_crowd *crowd, double id, horde_agent *agent,
                                 horde_error *error) {
    return horde_world_get_agent(world, crowd, (horde_id)id, agent, error);
}
