/* Agents coming and going, arrivals, and bad arguments. */
#include "steer/fixture.h"

static size_t poll_one(field *self, horde_arrival *arrival) {
    size_t count;
    assert_ok(self, horde_world_poll(self->world, arrival, 1, &count, &self->error));
    return count;
}

static void each_arrival_is_one_event(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_goal_desc yard = {.position = {10, 0}, .size = {8, 20}, .radius = 1};
    horde_id goal = horde_world_add_goal(self->world, &yard, &self->error);
    add_walkers(self, 1, 100, (horde_box){-10, -10, 0, 10}, (horde_agent_desc){.goal = goal});
    uint32_t arrived = 0;
    for (int frame = 0; frame < 1500; frame++) {
        step(self, FRAME);
        for (horde_arrival arrival; poll_one(self, &arrival); arrived++) {
            float position[3];
            assert_true(arrival.crowd == self->crowds[1] && arrival.goal == goal);
            assert_int_equal(arrival.state, HORDE_AGENT_ARRIVED);
            assert_ok(self, horde_crowd_get(arrival.crowd, arrival.id, HORDE_POSITION, position, &self->error));
            assert_near(hypotf(fminf(position[0] - 6, 0), fmaxf(fabsf(position[2]) - 10, 0)), 1.2, 0.12);
        }
    }
    assert_int_equal(arrived, 100);

    /* One that waits goes with its goal. */
    horde_arrival arrival;
    assert_ok(self, horde_world_move_goal(self->world, goal, -10, 0, &self->error));
    step(self, 20);
    assert_int_equal(poll_one(self, &arrival), 1);
    assert_ok(self, horde_world_get_goal(self->world, goal, &yard, &self->error));
    assert_true(yard.position[0] == -10 && yard.size[1] == 20 && yard.radius == 1);
    assert_ok(self, horde_world_remove_goal(self->world, goal, &self->error));
    assert_int_equal(poll_one(self, &arrival), 0);
    assert_true(agent_of(self, 0).state == HORDE_AGENT_IDLE && agent_of(self, 0).goal == 0);
    close_field(self);
}

static void agents_go_when_removed_or_when_their_instances_do(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_crowd *crowd = self->crowds[0];
    horde_agent_desc desc = {.goal = add_goal(self, 30, 0)};
    horde_id removed = add_walker(self, 0, 0, desc), killed = add_walker(self, 0, 3, desc);
    horde_id carried = add_walker(self, 0, 6, desc), kept = add_walker(self, 0, 9, desc);
    horde_id sleeper = add_walker(self, 0, 12, (horde_agent_desc){0});
    play(self, 0.4);
    horde_motion before = motion_of(self, 0);
    assert_true(before.velocity[0] > 0 && before.turn_rate > 0);
    assert_ok(self, horde_world_remove(self->world, crowd, (horde_id[]){removed, removed, 99}, 3, &self->error));
    assert_ok(self, horde_crowd_remove_many(crowd, (horde_id[]){killed, sleeper}, 2, &self->error));
    assert_ok(self, horde_crowd_attach(crowd, kept, 0, crowd, carried, &self->error));
    horde_id heir = spawn_at(self, 0, -5, -5);
    play(self, 0.2);
    assert_int_equal(horde_world_get_info(self->world)->agent_count, 1);
    assert_true(horde_world_has(self->world, crowd, kept) && !horde_world_has(self->world, self->crowds[1], kept));
    assert_near(distance_to(self, 0, before.position[0], before.position[2]), 0, 1e-4);
    assert_near(motion_of(self, 0).yaw, before.yaw, 1e-3);
    self->walkers[1].id = heir;
    assert_near(distance_to(self, 1, -5, -5), 0, 0);
    assert_fails(self, horde_world_add(self->world, crowd, &carried, 1, NULL, 0, &self->error), HORDE_ERROR_ARGUMENT,
                 "attached");

    horde_world_remove_crowd(self->world, crowd);
    horde_crowd_destroy(crowd);
    self->crowds[0] = NULL;
    assert_ok(self, horde_world_step(self->world, 1, &self->error));
    close_field(self);
}

static void an_agent_that_stands_goes_too_when_it_is_attached(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_id rider = add_walker(self, 0, 0, (horde_agent_desc){0});
    play(self, 1);
    assert_ok(self,
              horde_crowd_attach(self->crowds[1], spawn_at(self, 1, 5, 5), 0, self->crowds[0], rider, &self->error));
    play(self, 1);
    assert_false(horde_world_has(self->world, self->crowds[0], rider));
    close_field(self);
}

static void a_block_far_outside_leaves_no_trace(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0}), *plain = open_field((horde_world_desc){0});
    add_block(self, 38, 0, 40, 2);
    add_block(plain, 38, 0, 40, 2);
    assert_ok(self, horde_world_remove_block(self->world, add_block(self, 500, -9, 510, 9), &self->error));
    assert_memory_equal(self->world->clearances, plain->world->clearances, horde_cell_count(self->world));
    close_field(self);
    close_field(plain);
}

static void adding_again_teleports(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_id id = add_walker(self, 0, 0, (horde_agent_desc){.goal = add_goal(self, 0, 30)});
    play(self, 1);
    assert_ok(self, horde_crowd_set(self->crowds[0], id, HORDE_PLACE, (float[]){-30, 0, 20, 1}, &self->error));
    horde_agent_desc giant = {.radius = 2};
    assert_ok(self, horde_world_add(self->world, self->crowds[0], (horde_id[]){id, id}, 2, &giant, 0, &self->error));
    assert_ok(self, horde_world_explode(self->world, -31, 20, 2, 16, &self->error));
    play(self, 3);
    horde_agent agent = agent_of(self, 0);
    assert_near(agent.position[0], -28, 0.3);
    assert_near(agent.yaw, 1, 1e-3);
    assert_true(agent.radius == 2 && horde_world_get_info(self->world)->agent_count == 1);
    close_field(self);
}

static void any_agent_can_be_found_through_churn(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    static bool present[500];
    for (uint32_t i = 0; i < 500; i++) {
        self->walkers[i] = (walker){self->crowds[i % 2], spawn_at(self, i % 2, (float)i / 20, (float)(i % 20)), 0};
    }
    for (int round = 0; round < 6000; round++) {
        uint32_t i = random_below(&self->random, 500);
        const walker *one = &self->walkers[i];
        assert_int_equal(horde_world_has(self->world, one->crowd, one->id), present[i]);
        assert_ok(self, present[i] ? horde_world_remove(self->world, one->crowd, &one->id, 1, &self->error)
                                   : horde_world_add(self->world, one->crowd, &one->id, 1, NULL, 0, &self->error));
        present[i] = !present[i];
        step(self, 0.002);
        assert_valid(round % 50 ? NULL : horde_world_validate(self->world));
    }
    close_field(self);
}

static void bad_worlds_are_refused(void **state) {
    (void)state;
    const horde_world_desc descs[] = {{.max = {0, 1}},
                                      {.max = {NAN, 1}},
                                      {.max = {1, INFINITY}},
                                      {.max = {1, 1}, .cell_size = NAN},
                                      {.max = {1, 1}, .tick_rate = 1000},
                                      {.max = {1, 1}, .field_rate = -1},
                                      {.max = {1, 1}, .reserved = {1}}};
    horde_error error;
    for (size_t i = 0; i <= sizeof descs / sizeof *descs; i++) {
        assert_null(horde_world_create(i ? &descs[i - 1] : NULL, &error));
        assert_int_equal(error.status, HORDE_ERROR_ARGUMENT);
    }
    assert_int_equal(horde_world_step(NULL, 0, NULL), HORDE_ERROR_ARGUMENT);
    horde_world_destroy(NULL);
}

static void bad_arguments_are_named_and_change_nothing(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_world *world = self->world;
    horde_crowd *crowd = self->crowds[0];
    horde_error *error = &self->error;
    horde_id goal = add_goal(self, 0, 0), gone = add_goal(self, 1, 1);
    horde_id ids[] = {add_walker(self, 5, 5, (horde_agent_desc){.goal = goal}), spawn_at(self, 0, 1, 1)};
    horde_id outside[] = {ids[1], spawn_at(self, 0, 41, 0)};
    assert_ok(self, horde_world_remove_goal(world, gone, error));
    play(self, 0.25);
    size_t size, size_after;
    void *before = save_world(self, &size);

    const horde_status bad = HORDE_ERROR_ARGUMENT, stale = HORDE_ERROR_STALE_ID;
    const struct {
        horde_agent_desc desc;
        const char *words;
    } agents[] = {{{.speed = NAN}, "speed"},          {{.speed = 65}, "speed"},
                  {{.radius = -1}, "radius"},         {{.radius = 4.1F}, "radius"},
                  {{.turn_rate = NAN}, "turn_rate"},  {{.lift = INFINITY}, "lift"},
                  {{.gait.fade = -1}, "fade"},        {{.gait.speeds = {0, NAN}}, "speeds"},
                  {{.gait.clips = {"nap"}}, "'nap'"}, {{.reserved = {1}}, "zeroed"},
                  {{.gait.reserved = {1}}, "zeroed"}};
    for (size_t i = 0; i < sizeof agents / sizeof *agents; i++) {
        const horde_agent_desc descs[] = {{.radius = 1, .goal = goal, .lift = 2}, agents[i].desc};
        assert_fails(self, horde_world_add(world, crowd, ids, 2, descs, sizeof *descs, error), bad, agents[i].words);
    }
    assert_fails(self, horde_world_add(world, crowd, outside, 2, NULL, 0, error), bad, "41, 0 is outside the world");
    assert_fails(self, horde_world_add(world, crowd, (horde_id[]){ids[1], 99}, 2, NULL, 0, error), stale, "99");
    assert_fails(self, horde_world_add(world, NULL, ids, 1, NULL, 0, error), bad, "crowd");
    assert_fails(self, horde_world_set_goal(world, crowd, ids, 2, 0, error), stale, "no such agent");
    assert_fails(self, horde_world_set_goal(world, crowd, ids, 1, gone, error), stale, "no such goal");
    assert_fails(self, horde_world_set_speed(world, crowd, ids, 1, &(float){NAN}, 0, error), bad, "speed");
    assert_fails(self, horde_world_push(world, crowd, ids, 1, (float[]){0, NAN}, 0, error), bad, "finite");
    assert_fails(self, horde_world_explode(world, 5, 5, NAN, 1, error), bad, "finite");
    assert_fails(self, horde_world_lay(world, crowd, ids, 1, NAN, error), bad, "length");
    assert_fails(self, horde_world_move_goal(world, goal, NAN, 0, error), bad, "outside the world");
    assert_fails(self, horde_world_move_goal(world, goal, 0, -40.5F, error), bad, "outside the world");
    assert_fails(self, horde_world_move_goal(world, 0, 0, 0, error), stale, "goal");
    assert_fails(self, horde_world_step(world, NAN, error), bad, "step");
    assert_fails(self, horde_world_step(world, -1, error), bad, "step");
    assert_fails(self, horde_world_get_ground(world, NAN, 0, &(horde_ground){0}, error), bad, "nan");
    horde_heights_desc heights = {.heights = (float[]){0, 0, NAN, 0}, .columns = 2, .rows = 2};
    assert_fails(self, horde_world_set_heights(world, &heights, error), bad, "heights");
    heights.rows = 1;
    assert_fails(self, horde_world_set_heights(world, &heights, error), bad, "2 by 1");
    assert_false(horde_world_add_goal(world, &(horde_goal_desc){.position = {99, 0}}, error));
    assert_false(horde_world_add_goal(world, &(horde_goal_desc){.radius = NAN}, error));
    assert_false(horde_world_add_block(world, 0, 0, NAN, 1, error) ||
                 horde_world_add_block(world, NAN, 0, 1, 1, error));
    assert_false(horde_world_add_block(world, 0, 0, 0, 1, error));

    void *after = save_world(self, &size_after);
    assert_int_equal(size_after, size);
    assert_memory_equal(after, before, size);
    free(before);
    free(after);
    close_field(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_arrival_is_one_event),
        cmocka_unit_test(agents_go_when_removed_or_when_their_instances_do),
        cmocka_unit_test(an_agent_that_stands_goes_too_when_it_is_attached),
        cmocka_unit_test(a_block_far_outside_leaves_no_trace),
        cmocka_unit_test(adding_again_teleports),
        cmocka_unit_test(any_agent_can_be_found_through_churn),
        cmocka_unit_test(bad_worlds_are_refused),
        cmocka_unit_test(bad_arguments_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
