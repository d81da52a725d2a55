/* Ids, properties, bulk calls and bad arguments. */
#include "crowd/fixture.h"

static void a_stale_id_is_never_another_instance(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id old = spawn_one(crowd, (horde_spawn_desc){0});
    assert_ok(horde_crowd_remove(crowd, old, &error));
    assert_false(horde_crowd_has(crowd, old));
    horde_id successor = spawn_one(crowd, (horde_spawn_desc){0}), listed[2] = {0};
    assert_true(horde_crowd_has(crowd, successor) && !horde_crowd_has(crowd, old) && !horde_crowd_has(crowd, 0));
    assert_false(horde_crowd_has(crowd, successor | UINT64_C(1) << 60));
    assert_refused(horde_crowd_play(crowd, old, &(horde_play_desc){0}, &error), HORDE_ERROR_STALE_ID, "stale");
    assert_refused(horde_crowd_remove(crowd, old, &error), HORDE_ERROR_STALE_ID, "stale");
    assert_int_equal(horde_crowd_list(crowd, listed, 2), 1);
    assert_int_equal(listed[0], successor);
}

static void properties_read_back(void **state) {
    static const struct {
        horde_property property;
        int width;
        float value[10], tolerance;
    } cases[] = {
        {HORDE_TRANSFORM, 10, {1, 2, 3, 0.5F, -0.5F, 0.5F, 0.5F, 4, 5, 6}, 2e-5F},
        {HORDE_POSITION, 3, {-7, 8, 9}, 0},
        {HORDE_ROTATION, 4, {0.6F, 0, 0, 0.8F}, 2e-5F},
        {HORDE_YAW, 1, {-2.5F}, 1e-4F},
        {HORDE_SCALE, 3, {-1, 0, 1.1F}, 0},
        {HORDE_VELOCITY, 3, {0.1F, 0.2F, 1.3F}, 0},
        {HORDE_TINT, 3, {0, 1, 15}, 0.02F},
        {HORDE_SPEED, 1, {-0.3F}, 0},
        {HORDE_PHASE, 1, {0.7F}, 1e-7F},
    };
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.user = 1});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set_one(crowd, id, cases[i].property, cases[i].value);
        for (int component = 0; component < cases[i].width; component++) {
            assert_near(get_one(crowd, id, cases[i].property, component), cases[i].value[component],
                        cases[i].tolerance);
        }
    }
    assert_ok(horde_crowd_set_user(crowd, id, UINT64_MAX, &error));
    assert_int_equal(instance_of(crowd, id).user, UINT64_MAX);
}

static void a_socket_is_scaled_then_turned_then_moved(void **state) {
    horde_crowd *crowd = crowd_of(state);
    /* A quarter turn about X lays the tip along Z, and the yaw swings it round to X. */
    horde_id id = spawn_one(
        crowd, (horde_spawn_desc){.transform = {{10, 20, 30}, {1, 0, 0, 1}, {1, 3, 1}}, .yaw = (float)M_PI / 2});
    const float expected[16] = {0, 0, -1, 0, 3, 0, 0, 0, 0, -1, 0, 0, 16, 20, 30, 1};
    float matrices[2][20];
    assert_ok(horde_crowd_socket_many(crowd, (horde_id[]){id, id}, 2, 0, matrices[0], sizeof *matrices, &error));
    for (int i = 0; i < 16; i++) {
        assert_near(matrices[1][i], expected[i], 1e-3);
    }
}

static void bulk_calls_stride_and_do_all_or_nothing(void **state) {
    horde_crowd *crowd = crowd_of(state);
    struct {
        char tag;
        float position[3];
    } rows[3] = {{'a', {1}}, {'b', {2}}, {'c', {NAN}}};
    horde_id ids[3];
    assert_ok(horde_crowd_spawn_many(crowd, NULL, 3, 0, ids, &error));
    assert_refused(horde_crowd_set_many(crowd, ids, 3, HORDE_POSITION, rows[0].position, sizeof *rows, &error),
                   HORDE_ERROR_ARGUMENT, "position");
    assert_near(get_one(crowd, ids[0], HORDE_POSITION, 0), 0, 0);
    assert_ok(horde_crowd_set_many(crowd, ids + 1, 2, HORDE_POSITION, rows[0].position, sizeof *rows, &error));
    assert_ok(horde_crowd_get_many(crowd, ids, 3, HORDE_POSITION, rows[0].position, sizeof *rows, &error));
    assert_true(rows[0].position[0] == 0 && rows[2].position[0] == 2 && rows[2].tag == 'c');

    horde_play_desc plays[2] = {{.clip = PUPPET_DIE}, {.clip = 99}};
    assert_refused(horde_crowd_play_many(crowd, ids, 2, plays, sizeof *plays, &error), HORDE_ERROR_ARGUMENT, "clip 99");
    assert_int_equal(instance_of(crowd, ids[0]).clip, PUPPET_WALK);
    assert_refused(horde_crowd_remove_many(crowd, (horde_id[]){ids[0], ids[1], ids[0]}, 3, &error),
                   HORDE_ERROR_STALE_ID, "twice");
    assert_ok(horde_crowd_remove_many(crowd, ids, 3, &error));
    assert_int_equal(horde_crowd_get_info(crowd)->count, 0);
}

#define assert_bad(call, words) assert_refused(call, HORDE_ERROR_ARGUMENT, words)

static void bad_arguments_are_named(void **state) {
    fixture *self = *state;
    horde_crowd *crowd = self->crowd;
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    float zeros[16] = {0};
    horde_hit hit;
    assert_bad(horde_crowd_create(NULL, NULL, &error), "asset");
    assert_bad(horde_crowd_create(self->asset, &(horde_crowd_desc){.reserved = {0, 1}}, &error), "not zeroed");
    assert_bad(horde_crowd_spawn(crowd, &(horde_spawn_desc){.velocity = {INFINITY}}, &error), "velocity");
    assert_bad(horde_crowd_spawn(crowd, &(horde_spawn_desc){.tint = {-1}}, &error), "tint");
    assert_bad(horde_crowd_play(crowd, id, &(horde_play_desc){.clip = HORDE_NONE}, &error), "no clip of that name");
    assert_bad(horde_crowd_play(crowd, id, &(horde_play_desc){.fade = -1}, &error), "fade");
    assert_bad(horde_crowd_play(crowd, id, &(horde_play_desc){.phase = NAN}, &error), "phase");
    assert_bad(horde_crowd_play(crowd, id, &(horde_play_desc){.mode = (horde_mode)9}, &error), "mode");
    assert_bad(horde_crowd_play(crowd, id, &(horde_play_desc){.mode = HORDE_MODE_THEN, .next_clip = 6}, &error),
               "clip 6");
    assert_bad(horde_crowd_set(crowd, id, (horde_property)99, zeros, &error), "property");
    assert_bad(horde_crowd_advance(crowd, -1, &error), "backwards");
    assert_bad(horde_crowd_advance(crowd, NAN, &error), "step");
    assert_bad(horde_crowd_set_speed(crowd, 1e9F, &error), "speed");
    assert_bad(horde_crowd_set_clip_time(crowd, 0, NAN, &error), "time");
    assert_bad(horde_crowd_add_marker(crowd, 0, 1.5, "late", &error), "outside clip 'walk'");
    assert_bad(horde_crowd_socket(crowd, id, 1, zeros, &error), "socket");
    assert_bad(horde_crowd_nearest(crowd, zeros, -1, NULL, &hit, &error), "distance");
    assert_bad(horde_crowd_pick(crowd, zeros, zeros, 1, NULL, &hit, &error), "direction");
    assert_refused(horde_crowd_spawn_many(crowd, NULL, SIZE_MAX, 0, NULL, &error), HORDE_ERROR_LIMIT, "at most");
}

static void a_missing_crowd_is_an_error(void **state) {
    (void)state;
    float numbers[16] = {1};
    size_t count;
    horde_hit hit;
    assert_bad(horde_crowd_set_asset(NULL, NULL, NULL, &error), "crowd is NULL");
    assert_bad(horde_crowd_advance(NULL, 1, &error), "crowd is NULL");
    assert_bad(horde_crowd_spawn(NULL, NULL, &error), "crowd is NULL");
    assert_bad(horde_crowd_remove(NULL, 1, &error), "crowd is NULL");
    assert_bad(horde_crowd_set(NULL, 1, HORDE_YAW, numbers, &error), "crowd is NULL");
    assert_bad(horde_crowd_set_speed(NULL, 1, &error), "crowd is NULL");
    assert_bad(horde_crowd_set_clip_speed(NULL, 0, 1, &error), "crowd is NULL");
    assert_bad(horde_crowd_poll(NULL, NULL, 0, &count, &error), "crowd is NULL");
    assert_bad(horde_crowd_socket(NULL, 1, 0, numbers, &error), "crowd is NULL");
    assert_bad(horde_crowd_pick(NULL, numbers, numbers, 1, NULL, &hit, &error), "crowd is NULL");
    assert_bad(horde_view_create(NULL, &error), "crowd is NULL");
    assert_bad(horde_view_cull(NULL, NULL, &error), "view is NULL");
}

static void a_missing_input_or_result_is_an_error(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    const float point[3] = {1};
    size_t count;
    horde_hit hit;
    assert_bad(horde_crowd_get_instance(crowd, id, NULL, &error), "instance is NULL");
    assert_bad(horde_crowd_pose(crowd, id, NULL, &error), "positions is NULL");
    assert_bad(horde_crowd_socket(crowd, id, 0, NULL, &error), "matrix is NULL");
    assert_bad(horde_crowd_poll(crowd, NULL, 1, &count, &error), "events is NULL");
    assert_bad(horde_crowd_poll(crowd, NULL, 0, NULL, &error), "count is NULL");
    assert_bad(horde_crowd_within(crowd, NULL, 9, NULL, &id, 1, &count, &error), "point is NULL");
    assert_bad(horde_crowd_within(crowd, point, 9, NULL, NULL, 1, &count, &error), "ids is NULL");
    assert_bad(horde_crowd_within(crowd, point, 9, NULL, &id, 1, NULL, &error), "count is NULL");
    assert_bad(horde_crowd_nearest(crowd, point, 9, NULL, NULL, &error), "hit is NULL");
    assert_bad(horde_crowd_pick(crowd, point, NULL, 9, NULL, &hit, &error), "direction is NULL");
    assert_bad(horde_crowd_pick(crowd, point, point, 9, NULL, NULL, &error), "hit is NULL");
    assert_int_equal(horde_crowd_list(crowd, NULL, 1), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_stale_id_is_never_another_instance),
        crowd_test(properties_read_back),
        crowd_test(a_socket_is_scaled_then_turned_then_moved),
        crowd_test(bulk_calls_stride_and_do_all_or_nothing),
        crowd_test(bad_arguments_are_named),
        cmocka_unit_test(a_missing_crowd_is_an_error),
        crowd_test(a_missing_input_or_result_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
