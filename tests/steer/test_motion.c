/* What is seen between ticks: arcs, the ground, pushes and gaits. */
#include "steer/fixture.h"

static void the_trigonometry_is_close_to_the_c_librarys(void **state) {
    (void)state;
    for (int i = -2000; i <= 2000; i++) {
        float yaw = (float)i / 100;
        horde_xz heading = horde_heading(yaw);
        assert_near(heading.x, sin((double)yaw), 2e-5);
        assert_near(heading.z, cos((double)yaw), 2e-5);
        assert_near(remainder(horde_yaw_of((horde_xz){3 * sinf(yaw), 3 * cosf(yaw)}) - yaw, 2 * M_PI), 0, 2e-5);
    }
}

static horde_heights_desc hills(void) {
    static float heights[81 * 81];
    for (int row = 0; row < 81; row++) {
        for (int column = 0; column < 81; column++) {
            heights[row * 81 + column] = 2.5F * sinf((float)column / 6) * cosf((float)row / 5);
        }
    }
    return (horde_heights_desc){.heights = heights, .columns = 81, .rows = 81};
}

static horde_ground ground_at(field *self, float x, float z) {
    horde_ground ground;
    assert_ok(self, horde_world_get_ground(self->world, x, z, &ground, &self->error));
    return ground;
}

static void nothing_snaps_at_a_tick_and_feet_stay_on_the_ground(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_heights_desc ground = hills();
    assert_ok(self, horde_world_set_heights(self->world, &ground, &self->error));
    horde_id goal = add_goal(self, 0, 0);
    add_walkers(self, 0, 600, (horde_box){-20, -20, 20, 20},
                (horde_agent_desc){.goal = goal, .speed = 2, .turn_rate = 3, .lift = 0.5F});
    static horde_motion last[600];
    float fastest_turn = 0;
    for (int frame = 0; frame < 200; frame++) {
        assert_ok(self, horde_world_move_goal(self->world, goal, frame / 50 % 2 ? 30 : -30, 0, &self->error));
        step(self, FRAME);
        for (uint32_t i = 0; i < self->count; i++) {
            horde_motion now = motion_of(self, i);
            horde_agent agent = agent_of(self, i);
            assert_near(now.position[1], ground_at(self, now.position[0], now.position[2]).height + 0.5, 0.01);
            assert_near(distance_to(self, i, agent.position[0], agent.position[2]), 0, 1e-3);
            assert_near(remainder(now.yaw - agent.yaw, 2 * M_PI), 0, 1e-3);
            if (frame > 0) {
                float turn = fabsf(remainderf(now.yaw - last[i].yaw, 2 * HORDE_PI)) / (float)FRAME;
                fastest_turn = fmaxf(fastest_turn, turn);
                assert_true(distance_to(self, i, last[i].position[0], last[i].position[2]) < 2.05 * FRAME);
            }
            last[i] = now;
        }
    }
    assert_near(fastest_turn, 3, 0.05);
    close_field(self);
}

static void each_frame_steers_a_like_share(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){.min = {-60, -60}, .max = {60, 60}});
    add_walkers(self, 0, 12000, (horde_box){-60, -60, 60, 60}, (horde_agent_desc){0});
    for (uint64_t frame = 0, before = 0; frame < 12; frame++) {
        step(self, FRAME);
        uint64_t updates = horde_world_get_info(self->world)->updates;
        /* The first frame of each six also sorts. */
        assert_in_range(updates - before, frame % 6 ? 2000 : 900, frame % 6 ? 2400 : 1300);
        before = updates;
    }
    assert_int_equal(horde_world_get_info(self->world)->updates, 2 * 12000);
    close_field(self);
}

static void rotate(const float q[4], const float v[3], float result[3]) {
    float once[3], twice[3];
    horde_cross(q, v, once);
    horde_cross(q, once, twice);
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = v[axis] + 2 * (q[3] * once[axis] + twice[axis]);
    }
}

static void corpses_lie_along_the_slope(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    /* The plane y = x / 2 - z / 4. */
    horde_heights_desc plane = {.heights = (float[]){-10, 30, -30, 10}, .columns = 2, .rows = 2};
    assert_ok(self, horde_world_set_heights(self->world, &plane, &self->error));
    add_block(self, 30, 30, 31, 31);
    horde_ground ground = ground_at(self, 4, -4);
    assert_near(ground.height, 3, 1e-5);
    assert_near(ground.normal[0] / ground.normal[1], -0.5, 1e-3);
    assert_true(!ground.blocked && ground_at(self, 30.5F, 30.5F).blocked && ground_at(self, 41, 0).blocked);
    add_walkers(self, 0, 20, (horde_box){-20, -20, 20, 20}, (horde_agent_desc){.goal = add_goal(self, 0, 0)});
    play(self, 1.5);
    for (uint32_t i = 0; i < self->count; i++) {
        horde_id id = self->walkers[i].id;
        horde_motion alive = motion_of(self, i);
        assert_ok(self, horde_world_lay(self->world, self->crowds[0], &id, 1, 1.8F, &self->error));
        play(self, 0.1);
        horde_transform laid;
        assert_ok(self, horde_crowd_get(self->crowds[0], id, HORDE_TRANSFORM, &laid, &self->error));
        float up[3], forward[3];
        rotate(laid.rotation, (float[]){0, 1, 0}, up);
        rotate(laid.rotation, (float[]){0, 0, 1}, forward);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(up[axis], ground.normal[axis], 2e-3);
            assert_near(laid.position[axis], alive.position[axis], 1e-3);
        }
        assert_near(remainder(atan2f(forward[0], forward[2]) - alive.yaw, 2 * M_PI), 0, 2e-3);
    }
    assert_int_equal(horde_world_get_info(self->world)->agent_count, 0);
    close_field(self);
}

static void an_explosion_throws_bodies_as_far_as_it_says(void **state) {
    (void)state;
    const float rates[] = {10, 60};
    for (int i = 0; i < 2; i++) {
        field *self = open_field((horde_world_desc){.tick_rate = rates[i]});
        add_block(self, -3.02F, -5, -3, 5);
        add_walker(self, 2, 0, (horde_agent_desc){0});
        add_walker(self, -2, 0, (horde_agent_desc){0});
        horde_id far = add_walker(self, 0, 4.1F, (horde_agent_desc){0});
        play(self, 0.5);
        add_walker(self, 0, -3, (horde_agent_desc){0});
        assert_ok(self, horde_world_explode(self->world, 0, 0, 4, 32, &self->error));
        play_clear_of_blocks(self, 3, 0.8F);
        assert_near(distance_to(self, 0, 2 + 16 / 4.0F, 0), 0, 0.1);
        assert_near(distance_to(self, 1, -2.7F, 0), 0, 0.05);
        assert_near(distance_to(self, 2, 0, 4.1F), 0, 0);
        assert_near(distance_to(self, 3, 0, -3 - 8 / 4.0F), 0, 0.1);
        assert_near(motion_of(self, 0).yaw, 0, 0);
        assert_ok(self, horde_world_push(self->world, self->crowds[0], &far, 1, (float[]){4, 8}, 0, &self->error));
        play(self, 3);
        assert_near(distance_to(self, 2, 1, 6.1F), 0, 0.1);
        close_field(self);
    }
}

static void assert_plays(field *self, uint32_t index, const char *clip, double rate) {
    horde_instance instance;
    float speed;
    const walker *one = &self->walkers[index];
    assert_ok(self, horde_crowd_get_instance(one->crowd, one->id, &instance, &self->error));
    assert_ok(self, horde_crowd_get(one->crowd, one->id, HORDE_SPEED, &speed, &self->error));
    assert_string_equal(horde_asset_get_clip(horde_crowd_get_info(one->crowd)->asset, instance.clip)->name, clip);
    assert_near(speed, rate, 0.02 * rate);
}

static void set_speed(field *self, horde_id id, float speed) {
    assert_ok(self, horde_world_set_speed(self->world, self->crowds[0], &id, 1, &speed, 0, &self->error));
    play(self, 2.5);
}

static void the_gait_and_its_rate_follow_the_speed(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_agent_desc desc = {.goal = add_goal(self, 0, 39), .gait.clips = {"still"}};
    horde_id id = add_walker(self, 0, -39, desc);
    const float speeds[] = {0.3F, 1.8F, 2, 1.7F, 1.5F, 4.5F};
    for (int i = 0; i < 6; i++) {
        /* The two meet at 1.73, and each holds on a little past that. */
        bool runs = i == 2 || i == 3 || i == 5;
        set_speed(self, id, speeds[i]);
        assert_plays(self, 0, runs ? "run" : "walk", speeds[i] / (runs ? RUN_SPEED : WALK_SPEED));
    }
    assert_ok(self, horde_crowd_set(self->crowds[0], id, HORDE_SCALE, (float[]){2, 2, 2}, &self->error));
    set_speed(self, id, 2.5F);
    assert_plays(self, 0, "walk", 1.25);
    assert_ok(self, horde_crowd_set(self->crowds[0], id, HORDE_SCALE, (float[]){4, 4, 4}, &self->error));
    play(self, 1);
    assert_plays(self, 0, "walk", 0.625);

    /* Clips are found again by name. */
    horde_asset *other = walking_puppet(2);
    assert_ok(self, horde_crowd_set_asset(self->crowds[0], other, NULL, &self->error));
    horde_asset_destroy(self->asset);
    self->asset = other;
    horde_crowd_destroy(self->crowds[1]);
    self->crowds[1] = horde_crowd_create(other, NULL, NULL);
    set_speed(self, id, 0);
    assert_plays(self, 0, "still", 1);

    desc.gait = (horde_gait_desc){.clips = {"", "jump", ""}, .speeds = {0, 0.5F}};
    add_walker(self, 10, -39, desc);
    desc.gait = (horde_gait_desc){.manual = true};
    add_walker(self, 20, -39, desc);
    play(self, 2);
    assert_plays(self, 1, "jump", 3);
    assert_plays(self, 2, "attack", 1);
    close_field(self);
}

static void gaits_do_not_flicker_in_a_queue(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    add_block(self, 0, -40, 1, -1);
    add_block(self, 0, 1, 1, 40);
    horde_agent_desc desc = {.goal = add_goal(self, 30, 0), .gait.clips = {"still"}};
    add_walkers(self, 0, 200, (horde_box){-15, -7, -1, 7}, desc);
    step(self, 5);
    uint32_t clips[200], changes = 0;
    for (int tick = 0; tick < 200; tick++) {
        step(self, 0.1);
        for (uint32_t i = 0; i < 200; i++) {
            horde_instance instance;
            assert_ok(self, horde_crowd_get_instance(self->crowds[0], self->walkers[i].id, &instance, &self->error));
            changes += tick > 0 && instance.clip != clips[i];
            clips[i] = instance.clip;
        }
    }
    /* They do stop and start, but no more than once in three seconds. */
    assert_in_range(changes, 200, 200 * 20 / 3);
    close_field(self);
}

static void the_games_own_clips_are_left_alone(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    horde_crowd *crowd = self->crowds[0];
    horde_id id = add_walker(self, 0, -39, (horde_agent_desc){.goal = add_goal(self, 0, 39), .gait.clips = {"still"}});
    play(self, 1);
    assert_ok(self, horde_crowd_play(crowd, id, &(horde_play_desc){.clip = PUPPET_JUMP, .speed = 1}, &self->error));
    set_speed(self, id, 3);
    assert_plays(self, 0, "jump", 1);

    horde_play_desc attack = {.clip = PUPPET_ATTACK, .mode = HORDE_MODE_THEN, .next_clip = PUPPET_WALK};
    assert_ok(self, horde_crowd_play(crowd, id, &attack, &self->error));
    play(self, 0.7);
    assert_plays(self, 0, "attack", 1);
    play(self, 0.3);
    assert_plays(self, 0, "run", 1);

    /* A one-shot holds its end for as long as the agent stands. */
    assert_ok(self, horde_crowd_play(crowd, id, &(horde_play_desc){.clip = PUPPET_DIE}, &self->error));
    set_speed(self, id, 0);
    assert_ok(self, horde_world_explode(self->world, 1, -25, 30, 20, &self->error));
    play(self, 3);
    assert_plays(self, 0, "die", 1);
    set_speed(self, id, 1.2F);
    assert_plays(self, 0, "walk", 1.2);
    close_field(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trigonometry_is_close_to_the_c_librarys),
        cmocka_unit_test(nothing_snaps_at_a_tick_and_feet_stay_on_the_ground),
        cmocka_unit_test(each_frame_steers_a_like_share),
        cmocka_unit_test(corpses_lie_along_the_slope),
        cmocka_unit_test(an_explosion_throws_bodies_as_far_as_it_says),
        cmocka_unit_test(the_gait_and_its_rate_follow_the_speed),
        cmocka_unit_test(gaits_do_not_flicker_in_a_queue),
        cmocka_unit_test(the_games_own_clips_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
