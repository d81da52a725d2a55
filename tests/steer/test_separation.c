/* Crowds that meet, queue and stand. */
#include "steer/fixture.h"

static uint32_t count_beyond(field *self, uint32_t first, uint32_t end, float x, float sign) {
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        count += (motion_of(self, i).position[0] - x) * sign > 0;
    }
    return count;
}

/* Plays on, and returns the mean of `crowding`. */
static double mean_crowding(field *self, int seconds) {
    double sum = 0;
    for (int second = 0; second < seconds; second++) {
        step(self, 1.013);
        sum += crowding(self);
    }
    return sum / seconds;
}

static horde_id add_finish_line(field *self, float x) {
    return horde_world_add_goal(self->world, &(horde_goal_desc){.position = {x, 0}, .size = {4, 80}}, &self->error);
}

static void a_crowd_queues_at_a_gate(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_block(self, 0, -40, 1, -1.5F);
    add_block(self, 0, 1.5F, 1, 40);
    add_walkers(self, 0, 300, (horde_box){-19, -9, -2, 9}, (horde_agent_desc){.goal = add_goal(self, 30, 0)});
    play_clear_of_blocks(self, 8, 0.8F);
    uint32_t through = count_beyond(self, 0, 300, 1, 1);
    assert_true(mean_crowding(self, 20) < 0.01);
    /* A gate of 3 m passes 4 to 6 people a second, and could not pass 13 without their overlapping. */
    assert_in_range(count_beyond(self, 0, 300, 1, 1) - through, 4 * 20, 13 * 20);
    assert_true(mean_crowding(self, 50) < 0.01);
    assert_int_equal(count_beyond(self, 0, 300, 1, 1), 300);
    close_field(self);
}

/* Of the pairs that are in file, within 3 m along X and 0.3 m across, the part that go the same way. */
static double lane_order(field *self, uint32_t half) {
    uint32_t same = 0, all = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        horde_motion a = motion_of(self, i);
        for (uint32_t j = 0; j < i && fabsf(a.position[0]) < 5; j++) {
            horde_motion b = motion_of(self, j);
            bool in_file = fabsf(a.position[0] - b.position[0]) < 3 && fabsf(a.position[2] - b.position[2]) < 0.3F;
            all += in_file;
            same += in_file && (i < half) == (j < half);
        }
    }
    return (double)same / all;
}

static void counter_flow_forms_lanes(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_box area = {-25, -8, 25, 8};
    add_walkers(self, 0, 400, area, (horde_agent_desc){.goal = add_finish_line(self, 36)});
    add_walkers(self, 1, 400, area, (horde_agent_desc){.goal = add_finish_line(self, -36)});
    assert_true(lane_order(self, 400) < 0.6);
    step(self, 3);
    assert_true(mean_crowding(self, 9) < 0.01);
    assert_true(lane_order(self, 400) > 0.8);
    step(self, 20);
    assert_int_equal(count_beyond(self, 0, 400, 0, 1) + count_beyond(self, 400, 800, 0, -1), 800);
    close_field(self);
}

static void two_crowds_pass_head_on_in_a_street(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){.min = {-60, -5}, .max = {60, 5}});
    add_walkers(self, 0, 200, (horde_box){-22, -5, -2, 5}, (horde_agent_desc){.goal = add_finish_line(self, 55)});
    add_walkers(self, 1, 200, (horde_box){2, -5, 22, 5}, (horde_agent_desc){.goal = add_finish_line(self, -55)});
    step(self, 3);
    assert_true(mean_crowding(self, 60) < 0.01);
    assert_int_equal(count_beyond(self, 0, 200, 0, 1) + count_beyond(self, 200, 400, 0, -1), 400);
    close_field(self);
}

static void crowds_of_three_sizes_share_a_world(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_box area = {-15, -15, 15, 15};
    horde_id east = add_finish_line(self, 36), west = add_finish_line(self, -36);
    add_walkers(self, 0, 300, area, (horde_agent_desc){.goal = east, .radius = 0.2F});
    add_walkers(self, 1, 100, area, (horde_agent_desc){.goal = west, .radius = 0.6F});
    add_walkers(self, 1, 5, area, (horde_agent_desc){.goal = west, .radius = 2.1F});
    step(self, 4);
    assert_true(mean_crowding(self, 28) < 0.01);
    assert_int_equal(count_beyond(self, 0, 300, 0, 1) + count_beyond(self, 300, 405, 0, -1), 405);
    close_field(self);
}

static void those_who_have_arrived_stand_still_and_cost_no_writes(void **state) {
    (void)state;
    const float rates[] = {5, 10, 30};
    for (int i = 0; i < 3; i++) {
        field *self = open_field((horde_world_desc){.tick_rate = rates[i]});
        horde_id goal = add_goal(self, 0, 0);
        add_walkers(self, 0, 300, (horde_box){-15, -15, 5, 5}, (horde_agent_desc){.goal = goal});
        step(self, 45);
        uint64_t writes = horde_world_get_info(self->world)->writes, before = digest(self);
        play(self, 3);
        assert_int_equal(horde_world_get_info(self->world)->writes, writes);
        assert_int_equal(digest(self), before);
        assert_true(crowding(self) == 0);
        for (uint32_t index = 0; index < self->count; index++) {
            horde_motion motion = motion_of(self, index);
            assert_true(motion.velocity[0] == 0 && motion.velocity[2] == 0 && motion.turn_rate == 0);
            assert_true(distance_to(self, index, 0, 0) < 12);
            assert_int_not_equal(agent_of(self, index).state, HORDE_AGENT_MOVING);
        }

        /* When those in front go, the rest move up. */
        for (uint32_t index = 0; index < self->count; index++) {
            if (distance_to(self, index, 0, 0) < 3) {
                assert_ok(self, horde_crowd_remove(self->crowds[0], self->walkers[index].id, &self->error));
                self->walkers[index--] = self->walkers[--self->count];
            }
        }
        step(self, 8);
        assert_int_equal(horde_world_get_info(self->world)->agent_count, self->count);
        float nearest = INFINITY;
        for (uint32_t index = 0; index < self->count; index++) {
            nearest = fminf(nearest, distance_to(self, index, 0, 0));
        }
        assert_true(nearest < 0.6F);
        close_field(self);
    }
}

static void those_who_stand_make_way(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){.min = {-20, -3}, .max = {20, 3}});
    add_walkers(self, 0, 70, (horde_box){-3, -3, 3, 3}, (horde_agent_desc){0});
    add_walker(self, -10, 0, (horde_agent_desc){.goal = add_goal(self, 10, 0)});
    step(self, 55);
    assert_int_equal(agent_of(self, 70).state, HORDE_AGENT_ARRIVED);
    close_field(self);
}

static void those_with_nobody_ahead_keep_their_speed(void **state) {
    (void)state;
    /* In one row, so that the one with no neighbours shares its lanes with two that have. */
    for (int side = -1; side <= 1; side += 2) {
        field *self = open_field((horde_world_desc){0});
        add_walker(self, 0, 0.5F, (horde_agent_desc){.goal = add_goal(self, (float)side * 10, 0.5F)});
        add_walker(self, (float)side * -2, 0.5F, (horde_agent_desc){0});
        add_walker(self, (float)side * -2.7F, 0.5F, (horde_agent_desc){0});
        step(self, 3);
        assert_near(motion_of(self, 0).velocity[0], side * 1.5, 0.01);
        close_field(self);
    }
}

static void a_pile_spreads_out(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_walkers(self, 0, 300, (horde_box){30, 30, 30, 30}, (horde_agent_desc){0});
    step(self, 25);
    assert_true(crowding(self) == 0);
    close_field(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_queues_at_a_gate),
        cmocka_unit_test(counter_flow_forms_lanes),
        cmocka_unit_test(two_crowds_pass_head_on_in_a_street),
        cmocka_unit_test(crowds_of_three_sizes_share_a_world),
        cmocka_unit_test(those_who_have_arrived_stand_still_and_cost_no_writes),
        cmocka_unit_test(those_who_stand_make_way),
        cmocka_unit_test(those_with_nobody_ahead_keep_their_speed),
        cmocka_unit_test(a_pile_spreads_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
