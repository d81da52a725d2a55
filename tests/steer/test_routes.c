/* Finding the way: flow fields, blocks, and goals that move or cannot be reached. */
#include "steer/fixture.h"

static double seconds_to_arrive(field *self, uint32_t index, double limit) {
    double start = horde_world_get_info(self->world)->time, seconds = 0;
    while (agent_of(self, index).state != HORDE_AGENT_ARRIVED && seconds < limit) {
        play_clear_of_blocks(self, 0.1, 0.8F);
        seconds = horde_world_get_info(self->world)->time - start;
    }
    return seconds;
}

static void the_way_round_a_thin_wall_is_nearly_the_shortest(void **state) {
    (void)state;
    const float cells[] = {0.25F, 0.5F, 1};
    for (int i = 0; i < 3; i++) {
        field *self = open_field((horde_world_desc){.cell_size = cells[i]});
        add_block(self, 0.48F, -30, 0.49F, 12);
        add_walker(self, 0.1F, 0, (horde_agent_desc){.goal = add_goal(self, 16.5F, 0), .speed = 2});
        assert_near(seconds_to_arrive(self, 0, 30), (12 + 20) / 2.0 + 0.6, 0.8);
        close_field(self);
    }
}

static void a_maze_is_solved(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){.min = {0, 0}, .max = {20, 12}});
    for (int wall = 0; wall < 7; wall++) {
        float x = 2.3F * (float)(wall + 1), shift = wall % 2 ? 1.3F : -1.3F;
        add_block(self, x, shift, x + 0.4F, 12 + shift);
    }
    add_walker(self, 1, 1, (horde_agent_desc){.goal = add_goal(self, 19, 1), .speed = 4});
    assert_near(seconds_to_arrive(self, 0, 60), 25, 5);
    close_field(self);
}

static void blocks_that_come_and_go_change_the_way(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_block(self, -40, 0, -1, 1);
    add_block(self, 1, 0, 40, 1);
    add_walker(self, 5, -8, (horde_agent_desc){.goal = add_goal(self, 6, 9)});
    play(self, 2);
    horde_id door = add_block(self, -1, 0, 1, 1);
    play_clear_of_blocks(self, 12, 0.8F);
    assert_int_equal(agent_of(self, 0).state, HORDE_AGENT_BLOCKED);
    assert_near(distance_to(self, 0, 6, -0.3F), 0, 0.3);

    assert_ok(self, horde_world_remove_block(self->world, door, &self->error));
    self->box_count--;
    assert_near(seconds_to_arrive(self, 0, 20), 11.5, 1.5);
    assert_fails(self, horde_world_remove_block(self->world, door, &self->error), HORDE_ERROR_STALE_ID,
                 "no such block");
    assert_int_not_equal(add_block(self, -1, 0, 1, 1), door);
    close_field(self);
}

static void each_region_has_its_own_nearest_approach(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_block(self, -10, -10, 10, 10);
    add_block(self, 20, -40, 21, 40);
    horde_agent_desc desc = {.goal = add_goal(self, 2, 7), .speed = 3};
    add_walker(self, 0, -20, desc);
    add_walker(self, 30, -30, desc);
    play_clear_of_blocks(self, 22, 0.8F);
    assert_near(distance_to(self, 0, 2, 10.3F), 0, 0.3);
    assert_near(distance_to(self, 1, 21.3F, 7), 0, 0.5);
    horde_arrival arrivals[3];
    size_t count;
    assert_ok(self, horde_world_poll(self->world, arrivals, 3, &count, &self->error));
    assert_int_equal(count, 2);
    assert_int_equal(arrivals[1].state, HORDE_AGENT_BLOCKED);
    close_field(self);
}

static void the_wide_go_round_where_the_narrow_go_through(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_block(self, -12, 0, -0.7F, 1);
    add_block(self, 0.7F, 0, 12, 1);
    horde_goal_desc camp = {.position = {0, 8}, .radius = 3};
    horde_id goal = horde_world_add_goal(self->world, &camp, &self->error);
    add_walker(self, 0, -4, (horde_agent_desc){.goal = goal});
    add_walker(self, 0, -8, (horde_agent_desc){.goal = goal, .radius = 1.2F});
    assert_near(seconds_to_arrive(self, 0, 30), 6, 0.5);
    assert_near(seconds_to_arrive(self, 1, 30), 15, 2);
    close_field(self);
}

static void a_moving_goal_takes_bounded_work_and_is_caught(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){.field_rate = 30000});
    add_block(self, -20, 5, 20, 6);
    horde_id goal = add_goal(self, -30, -30);
    add_walker(self, 0, 10, (horde_agent_desc){.goal = goal, .speed = 4});
    add_walker(self, 25, -5, (horde_agent_desc){.goal = goal});
    assert_ok(self, horde_world_finish_fields(self->world, &self->error));
    assert_int_equal(horde_world_get_info(self->world)->stale_fields, 0);

    /* The field has 26,000 cells. One who sees the goal does not wait for it. */
    assert_ok(self, horde_world_move_goal(self->world, goal, 25, 4, &self->error));
    play(self, 0.6);
    assert_int_equal(horde_world_get_info(self->world)->stale_fields, 1);
    assert_near(motion_of(self, 1).velocity[2], 1.5, 0.05);
    play(self, 0.6);
    assert_int_equal(horde_world_get_info(self->world)->stale_fields, 0);
    for (int frame = 0; frame < 900; frame++) {
        assert_ok(self, horde_world_move_goal(self->world, goal, 25 - (float)frame / 30, 0, &self->error));
        play_clear_of_blocks(self, FRAME, 0.8F);
    }
    assert_near(distance_to(self, 0, -5, 0), 0, 1);
    close_field(self);
}

static void nobody_enters_a_block_whatever_happens(void **state) {
    (void)state;
    const float rates[] = {2, 10, 60};
    for (int i = 0; i < 3; i++) {
        field *self = open_field((horde_world_desc){.min = {-15, -15}, .max = {15, 15}, .tick_rate = rates[i]});
        horde_id goal = add_goal(self, 0, 0);
        horde_agent_desc desc = {.goal = goal, .speed = 6, .turn_rate = 50};
        for (int round = 0; round < 24; round++) {
            float x = random_between(&self->random, -13, 13), z = random_between(&self->random, -13, 13);
            /* Growing the crowd changes when each agent's tick comes. */
            desc.radius = round % 3 ? 0.1F : 0.55F;
            add_walkers(self, round % 2, round % 8 ? 5 : 250, (horde_box){-15, -15, 15, 15}, desc);
            add_block(self, x, z, x + (round % 2 ? 0.01F : 4), z + (round % 2 ? 6 : 1));
            assert_ok(self, horde_world_move_goal(self->world, goal, z, x, &self->error));
            assert_ok(self, horde_world_explode(self->world, -x, z, 10, 60, &self->error));
            play_clear_of_blocks(self, 0.2, 0);
        }
        for (uint32_t index = 0; index < self->count; index++) {
            horde_motion motion = motion_of(self, index);
            assert_true(fabsf(motion.position[0]) < 15 && fabsf(motion.position[2]) < 15);
        }
        close_field(self);
    }
}

static void those_in_a_block_are_put_beside_it(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_block(self, 0, 0, 10, 10);
    add_block(self, 10, -5, 20, 15);
    add_walker(self, 9, 6, (horde_agent_desc){0});
    assert_near(distance_to(self, 0, 9, 10.3F), 0, 0.02);
    play(self, 1);
    add_block(self, 8, 9, 12, 20);
    assert_near(distance_to(self, 0, 7.7F, 10.3F), 0, 0.03);

    horde_id all = add_block(self, -50, -50, 50, 50), late = spawn_at(self, 0, 0, 0);
    assert_fails(self, horde_world_add(self->world, self->crowds[0], &late, 1, NULL, 0, &self->error),
                 HORDE_ERROR_ARGUMENT, "no room");
    add_block(self, 5, 9, 9, 12);
    play(self, 1);
    assert_near(distance_to(self, 0, 7.7F, 10.3F), 0, 0.03);
    assert_ok(self, horde_world_remove_block(self->world, all, &self->error));
    play(self, 0.2);
    assert_near(distance_to(self, 0, 7.7F, 12.3F), 0, 0.03);
    close_field(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_round_a_thin_wall_is_nearly_the_shortest),
        cmocka_unit_test(a_maze_is_solved),
        cmocka_unit_test(blocks_that_come_and_go_change_the_way),
        cmocka_unit_test(each_region_has_its_own_nearest_approach),
        cmocka_unit_test(the_wide_go_round_where_the_narrow_go_through),
        cmocka_unit_test(a_moving_goal_takes_bounded_work_and_is_caught),
        cmocka_unit_test(nobody_enters_a_block_whatever_happens),
        cmocka_unit_test(those_in_a_block_are_put_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
