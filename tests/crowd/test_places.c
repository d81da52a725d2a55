/* Places, turn rates and motions, one at a time and in bulk. */
#include "crowd/crowd.h"
#include "crowd/fixture.h"

enum {
    COUNT = 40000
};

static horde_id ids[COUNT];
static horde_motion motions[COUNT], results[COUNT];

static horde_motion motion_of(horde_crowd *crowd, horde_id id) {
    horde_motion motion;
    assert_ok(horde_crowd_get(crowd, id, HORDE_MOTION, &motion, &error));
    return motion;
}

static void assert_motion(horde_motion found, horde_motion expected, double tolerance) {
    for (int axis = 0; axis < 3; axis++) {
        assert_near(found.position[axis], expected.position[axis], tolerance);
        assert_near(found.velocity[axis], expected.velocity[axis], tolerance);
    }
    assert_near(remainder(found.yaw - expected.yaw, 2 * M_PI), 0, tolerance);
    assert_near(found.turn_rate, expected.turn_rate, 0);
}

static void a_place_reads_back_exactly_and_turns_the_pose(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.transform.rotation = {1, 0, 0, 1}, .play.clip = PUPPET_JUMP});
    float place[4] = {1.1F, 2.2F, 3.3F, 0.1F}, found[4], matrix[16];
    set_one(crowd, id, HORDE_PLACE, place);
    assert_ok(horde_crowd_get(crowd, id, HORDE_PLACE, found, &error));
    assert_memory_equal(found, place, sizeof place);
    for (int step = -20; step <= 20; step++) {
        place[3] = (float)step * 0.7F;
        set_one(crowd, id, HORDE_PLACE, place);
        assert_ok(horde_crowd_socket(crowd, id, 0, matrix, &error));
        assert_near(matrix[8], sinf(place[3]), 1e-5);
        assert_near(matrix[10], cosf(place[3]), 1e-5);
        assert_near(matrix[13], 4.2, 1e-4);
        assert_near(get_one(crowd, id, HORDE_YAW, 0), remainder(place[3], 2 * M_PI), 1e-5);
    }
}

static void a_turn_rate_makes_a_circle_with_no_call(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.velocity = {0, 0.001F, 2}, .turn_rate = 0.5F});
    /* Long enough for its timestamp to be renewed a few times. */
    for (int step = 1; step <= 400; step++) {
        advance_by(crowd, 7.25);
        double angle = 0.5 * 7.25 * step;
        horde_motion expected = {{(float)(4 - 4 * cos(angle)), 0.00725F * (float)step, (float)(4 * sin(angle))},
                                 (float)remainder(angle, 2 * M_PI),
                                 {(float)(2 * sin(angle)), 0.001F, (float)(2 * cos(angle))},
                                 0.5F};
        assert_motion(motion_of(crowd, id), expected, 2e-3);
    }
}

static void timestamps_are_renewed_alike_whether_or_not_anyone_asks(void **state) {
    horde_crowd *crowds[2] = {crowd_of(state), horde_crowd_create(((fixture *)*state)->asset, NULL, NULL)};
    horde_motion motions_after[2];
    for (int side = 0; side < 2; side++) {
        const horde_spawn_desc desc = {.velocity = {0.3F, 0, 0.7F}, .turn_rate = 0.01F};
        assert_ok(horde_crowd_spawn_many(crowds[side], &desc, 100, 0, ids, &error));
        /* Past the nine hours after which a timestamp would wrap, and part of the way back. */
        for (int step = 0; step < 50000; step++) {
            if (step == 45000) {
                assert_ok(horde_crowd_set_speed(crowds[side], -1, &error));
            }
            advance_by(crowds[side], step == 9000 ? 700 : 0.9);
            motions_after[side] = side || step == 49999 ? motion_of(crowds[side], ids[99]) : (horde_motion){0};
        }
    }
    assert_memory_equal(&motions_after[0], &motions_after[1], sizeof *motions_after);
    assert_near(remainder(motions_after[0].yaw - 0.01 * (39999 * 0.9 + 700), 2 * M_PI), 0, 1e-3);
    horde_crowd_destroy(crowds[1]);
}

static void setting_one_part_of_a_motion_keeps_the_rest(void **state) {
    static const struct {
        horde_property property;
        size_t first, size;
    } parts[] = {{HORDE_POSITION, 0, 12},  {HORDE_YAW, 12, 4},       {HORDE_PLACE, 0, 16},
                 {HORDE_VELOCITY, 16, 12}, {HORDE_TURN_RATE, 28, 4}, {HORDE_MOTION, 0, 32}};
    horde_crowd *crowd = crowd_of(state);
    test_random random = {1};
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    for (int step = 0; step < 500; step++) {
        advance_by(crowd, random_between(&random, 0, 2));
        horde_motion expected = motion_of(crowd, id), other = random_motion(&random, 10);
        uint32_t part = random_below(&random, step < 20 ? 2 : 6);
        memcpy((char *)&expected + parts[part].first, (char *)&other + parts[part].first, parts[part].size);
        assert_ok(horde_crowd_set(crowd, id, parts[part].property, (char *)&other + parts[part].first, &error));
        assert_motion(motion_of(crowd, id), expected, 2e-4);
    }
}

static void a_tilted_instance_turns_about_the_worlds_y(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
    set_one(crowd, id, HORDE_PLACE, (float[]){0, 0, 0, 2});
    set_one(crowd, id, HORDE_ROTATION, (float[]){1, 0, 0, 1}); /* its top points along +Z */
    set_one(crowd, id, HORDE_TURN_RATE, (float[]){(float)M_PI / 2});
    assert_near(tip_x(crowd, id), 0, 1e-3);
    advance_by(crowd, 1);
    assert_near(tip_x(crowd, id), 2, 1e-3);
    set_one(crowd, id, HORDE_TURN_RATE, (float[]){0});
    advance_by(crowd, 1);
    assert_near(tip_x(crowd, id), 2, 1e-3);
}

static void choose_ids(horde_crowd *crowd, test_random *random, uint32_t kind) {
    horde_crowd_list(crowd, ids, COUNT);
    for (uint32_t i = 0; kind > 0 && i < COUNT; i++) {
        uint32_t other = random_below(random, i + 1);
        horde_id id = ids[i];
        ids[i] = ids[other];
        ids[other] = kind == 2 && i % 100 == 0 ? ids[0] : id;
    }
}

static void a_bulk_call_does_what_single_calls_do(void **state) {
    static const horde_property properties[] = {HORDE_POSITION, HORDE_PLACE, HORDE_MOTION};
    fixture *self = *state;
    horde_crowd *crowds[2] = {self->crowd, horde_crowd_create(self->asset, NULL, NULL)};
    test_random random = {2};
    for (int side = 0; side < 2; side++) {
        assert_ok(horde_crowd_spawn_many(crowds[side], NULL, COUNT, 0, NULL, &error));
        assert_ok(horde_crowd_remove(crowds[side], horde_crowd_get_id(crowds[side], 700), &error));
        spawn_one(crowds[side], (horde_spawn_desc){0});
    }
    for (uint32_t step = 0; step < 18; step++) {
        horde_property property = properties[step / 3 % 3];
        uint32_t first = random_below(&random, 100), count = COUNT - 100 - random_below(&random, 100);
        choose_ids(crowds[0], &random, step % 3);
        advance_by(crowds[0], 0.4);
        advance_by(crowds[1], 0.4);
        for (uint32_t i = first; i < first + count; i++) {
            motions[i] = random_motion(&random, 100);
            assert_ok(horde_crowd_set(crowds[1], ids[i], property, &motions[i], &error));
        }
        size_t loops = self->counts.parallel_calls;
        assert_ok(
            horde_crowd_set_many(crowds[0], ids + first, count, property, motions + first, sizeof *motions, &error));
        assert_true(self->counts.parallel_calls > loops);
        horde_crowd_list(crowds[0], ids, COUNT);
        assert_ok(horde_crowd_get_many(crowds[0], ids, COUNT, HORDE_MOTION, motions, sizeof *motions, &error));
        assert_ok(horde_crowd_get_many(crowds[1], ids, COUNT, HORDE_MOTION, results, sizeof *results, &error));
        assert_memory_equal(motions, results, sizeof motions);
        assert_ok(horde_update_index(crowds[0], &error));
        assert_valid(horde_tree_validate(&crowds[0]->tree));
    }
    horde_crowd_destroy(crowds[1]);
}

static void a_bulk_call_with_one_fault_changes_nothing(void **state) {
    horde_crowd *crowd = crowd_of(state);
    assert_ok(horde_crowd_spawn_many(crowd, NULL, COUNT, 0, ids, &error));
    for (uint32_t i = 0; i < COUNT; i++) {
        motions[i] = (horde_motion){.position = {1}};
    }
    const horde_id wrong[] = {0, ids[30000] + (UINT64_C(1) << HORDE_SLOT_BITS), ids[30000] + COUNT, UINT64_MAX};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        ids[30000] = wrong[i];
        assert_refused(horde_crowd_set_many(crowd, ids, COUNT, HORDE_PLACE, motions, sizeof *motions, &error),
                       HORDE_ERROR_STALE_ID, "stale");
    }
    ids[30000] = ids[29999] + 1;
    for (size_t field = 0; field < 16; field++) {
        float value = field < 8 ? NAN : field == 15 ? -1001 : -2e12F;
        memcpy((char *)&motions[COUNT - 1] + field % 8 * sizeof value, &value, sizeof value);
        assert_refused(horde_crowd_set_many(crowd, ids, COUNT, HORDE_MOTION, motions, sizeof *motions, &error),
                       HORDE_ERROR_ARGUMENT, field == 15 ? "turn rate takes" : "motion takes");
        motions[COUNT - 1] = motions[0];
    }
    assert_near(get_one(crowd, ids[0], HORDE_POSITION, 0), 0, 0);
}

static uint32_t changed_bytes(horde_crowd *crowd) {
    uint32_t texels = 0;
    for (horde_range range; horde_crowd_take_changes(crowd, HORDE_TABLE_INSTANCES, &range, 1);) {
        texels += range.count;
    }
    return 16 * texels;
}

static void placing_everyone_uploads_twenty_bytes_each_at_most(void **state) {
    horde_crowd *crowd = crowd_of(state);
    test_random random = {3};
    assert_ok(horde_crowd_spawn_many(crowd, NULL, COUNT, 0, NULL, &error));
    for (uint32_t step = 0; step < 4; step++) {
        choose_ids(crowd, &random, step % 2);
        set_one(crowd, ids[0], step < 2 ? HORDE_PLACE : HORDE_VELOCITY, (float[4]){1});
        advance_by(crowd, 0.1);
        changed_bytes(crowd);
        assert_ok(horde_crowd_set_many(crowd, ids, COUNT, HORDE_PLACE, (float[4]){(float)step}, 0, &error));
        assert_int_equal(changed_bytes(crowd), COUNT * (step < 2 ? 16 : 20));
    }
    assert_ok(horde_crowd_set_many(crowd, ids, COUNT, HORDE_POSITION, (float[3]){5}, 0, &error));
    assert_ok(horde_crowd_set_many(crowd, ids, COUNT, HORDE_YAW, (float[]){1}, 0, &error));
    assert_int_equal(changed_bytes(crowd), COUNT * 20);
    assert_motion(motion_of(crowd, ids[5]), (horde_motion){.position = {5}, .yaw = 1}, 0);
}

static void an_attached_instance_takes_a_place_as_its_offset_and_no_motion(void **state) {
    horde_crowd *crowd = crowd_of(state);
    assert_ok(horde_crowd_spawn_many(crowd, &(horde_spawn_desc){.play.clip = PUPPET_STILL}, 2000, 0, ids, &error));
    assert_ok(horde_crowd_attach(crowd, ids[0], 0, crowd, ids[1], &error));
    assert_ok(horde_crowd_set_many(crowd, ids, 2000, HORDE_PLACE, (float[]){0, 0, 3, (float)M_PI / 2}, 0, &error));
    assert_motion(motion_of(crowd, ids[1]), (horde_motion){.position = {3, 2, 3}, .yaw = (float)M_PI}, 1e-3);
    assert_refused(horde_crowd_set_many(crowd, ids, 2000, HORDE_MOTION, &(horde_motion){0}, 0, &error),
                   HORDE_ERROR_ARGUMENT, "attached");
    assert_refused(horde_crowd_set(crowd, ids[1], HORDE_TURN_RATE, (float[]){1}, &error), HORDE_ERROR_ARGUMENT,
                   "attached");
}

static void results_may_not_overlap(void **state) {
    horde_crowd *crowd = crowd_of(state);
    float values[32];
    assert_ok(horde_crowd_spawn_many(crowd, NULL, 2, 0, ids, &error));
    assert_refused(horde_crowd_get_many(crowd, ids, 2, HORDE_POSITION, values, 0, &error), HORDE_ERROR_ARGUMENT,
                   "stride");
    assert_refused(horde_crowd_get_many(crowd, ids, 2, HORDE_DYES, values, 60, &error), HORDE_ERROR_ARGUMENT, "stride");
    assert_refused(horde_crowd_socket_many(crowd, ids, 2, 0, values, 0, &error), HORDE_ERROR_ARGUMENT, "stride");
    assert_ok(horde_crowd_get_many(crowd, ids, 1, HORDE_POSITION, values, 0, &error));
}

static void a_transform_of_no_size_can_be_read_and_set_back(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    horde_transform transform;
    set_one(crowd, id, HORDE_SCALE, (float[3]){0});
    assert_ok(horde_crowd_get(crowd, id, HORDE_TRANSFORM, &transform, &error));
    assert_ok(horde_crowd_set(crowd, id, HORDE_TRANSFORM, &transform, &error));
    assert_near(get_one(crowd, id, HORDE_SCALE, 1), 0, 0);
    assert_ok(horde_crowd_set(crowd, id, HORDE_TRANSFORM, &(horde_transform){.scale = {-0.0F}}, &error));
    assert_near(get_one(crowd, id, HORDE_SCALE, 1), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_place_reads_back_exactly_and_turns_the_pose),
        crowd_test(a_turn_rate_makes_a_circle_with_no_call),
        crowd_test(timestamps_are_renewed_alike_whether_or_not_anyone_asks),
        crowd_test(setting_one_part_of_a_motion_keeps_the_rest),
        crowd_test(a_tilted_instance_turns_about_the_worlds_y),
        crowd_test(a_bulk_call_does_what_single_calls_do),
        crowd_test(a_bulk_call_with_one_fault_changes_nothing),
        crowd_test(placing_everyone_uploads_twenty_bytes_each_at_most),
        crowd_test(an_attached_instance_takes_a_place_as_its_offset_and_no_motion),
        crowd_test(results_may_not_overlap),
        crowd_test(a_transform_of_no_size_can_be_read_and_set_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
