#include "steer/fixture.h"

/* A world gives out the same ids every time, and so does one that was restored. */
#define HUNTED horde_make_id(0, 1)
#define CAMP horde_make_id(1, 1)

field *open_battle(horde_world_desc desc, uint32_t count) {
    float half = sqrtf((float)count) / 2 + 2;
    desc.min[0] = desc.min[1] = -half;
    desc.max[0] = desc.max[1] = half;
    field *self = open_field(desc);
    float heights[5 * 4];
    for (int i = 0; i < 5 * 4; i++) {
        heights[i] = random_between(&self->random, 0, 2);
    }
    horde_heights_desc hills = {.heights = heights, .columns = 5, .rows = 4};
    assert_ok(self, horde_world_set_heights(self->world, &hills, &self->error));
    add_block(self, 0, -half / 2, 0.5F, half / 2);
    add_block(self, half - 2.5F, half - 2.5F, half, half - 2);
    add_block(self, half - 2.5F, half - 2.5F, half - 2, half);
    require(add_goal(self, half / 2, 0) == HUNTED);
    horde_goal_desc camp = {.position = {-half / 2, 0}, .size = {1, 3}, .radius = 0.5F};
    require(horde_world_add_goal(self->world, &camp, &self->error) == CAMP);
    horde_box all = {-half, -half, half, half};
    add_walkers(self, 0, count / 2, all, (horde_agent_desc){.goal = HUNTED, .gait.clips = {"still"}});
    add_walkers(self, 1, count / 3, all, (horde_agent_desc){.goal = CAMP, .speed = 2.5F, .radius = 0.25F, .lift = 1});
    add_walkers(self, 1, count / 20, all, (horde_agent_desc){.goal = HUNTED, .radius = 0.6F, .gait.manual = true});
    return self;
}

void fight(field *self, uint32_t frame) {
    horde_world *world = self->world;
    horde_error *error = &self->error;
    float half = horde_world_get_info(world)->max[0];
    float x = random_between(&self->random, -half, half), z = random_between(&self->random, -half, half);
    walker *one = &self->walkers[random_below(&self->random, self->count)];
    uint32_t act = horde_world_has(world, one->crowd, one->id) && horde_crowd_has(one->crowd, one->id) ? frame % 12 : 0;
    horde_arrival arrivals[2];
    size_t count;
    if (act == 1) {
        assert_ok(self, horde_world_move_goal(world, HUNTED, x, z, error));
    } else if (act == 2) {
        assert_ok(self, horde_world_explode(world, x, z, 3, 8, error));
    } else if (act == 3) {
        assert_ok(self, horde_world_remove(world, one->crowd, &one->id, 1, error));
    } else if (act == 4) {
        assert_ok(self, horde_crowd_remove(one->crowd, one->id, error));
    } else if (act == 5) {
        add_walkers(self, 0, 3, (horde_box){x, z, x, z}, (horde_agent_desc){.goal = CAMP});
    } else if (act == 6) {
        assert_ok(self, horde_world_set_goal(world, one->crowd, &one->id, 1, x > 0 ? CAMP : 0, error));
    } else if (act == 7) {
        assert_ok(self, horde_world_set_speed(world, one->crowd, &one->id, 1, &(float){x > 0 ? 3 : 0}, 0, error));
    } else if (act == 8) {
        horde_id block = horde_world_add_block(world, x, z, x + 1, z + 0.5F, error);
        assert_ok(self, frame / 12 % 4 ? horde_world_remove_block(world, block, error) : HORDE_OK);
    } else if (act == 9) {
        assert_ok(self, horde_world_lay(world, one->crowd, &one->id, 1, 1.8F, error));
    } else if (act == 10) {
        assert_ok(self, horde_world_poll(world, arrivals, 2, &count, error));
    } else if (act == 11) {
        assert_ok(self, horde_world_push(world, one->crowd, &one->id, 1, (float[]){x, z}, 0, error));
    }
    step(self, random_between(&self->random, 0, 0.04F));
}
