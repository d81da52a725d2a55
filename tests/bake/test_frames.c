/* When frames are taken, and how far blending them strays from the source. */
#include "bake/oven.h"
#include "support/random.h"

enum {
    JOINTS = 4,
    MOST_KEYS = 200
};

typedef struct dance {
    size_t key_count;
    float times[MOST_KEYS], angles[JOINTS][MOST_KEYS];
} dance;

/* Calm keys at 30 a second, with now and then a turn of up to 150 degrees in one. */
static void write_dance(dance *self, uint64_t seed, size_t key_count) {
    test_random random = {seed};
    model file = oven_begin_worm();
    self->key_count = key_count;
    for (int joint = 0; joint < JOINTS; joint++) {
        for (size_t i = 0; i < key_count; i++) {
            float most = random_below(&random, 20) == 0 ? 2.6F : 0.1F;
            self->times[i] = (float)(i + 1) / 30;
            self->angles[joint][i] = (i ? self->angles[joint][i - 1] : 0) + random_between(&random, -most, most);
        }
        worm_bend(&file, "dance", joint, key_count, self->times, self->angles[joint]);
    }
    oven_finish(&file);
}

static void angles_at(const dance *self, double seconds, double angles[JOINTS]) {
    double time = seconds + self->times[0];
    size_t key = 0;
    while (key + 2 < self->key_count && self->times[key + 1] <= time) {
        key++;
    }
    double share = (time - self->times[key]) / (self->times[key + 1] - self->times[key]);
    for (int joint = 0; joint < JOINTS; joint++) {
        angles[joint] = self->angles[joint][key] * (1 - share) + self->angles[joint][key + 1] * share;
    }
}

static double distance(const float a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* In percent, over 100 instants a key. Also holds each pose against the clip's bounds. */
static double true_error(const dance *self, const horde_asset *asset) {
    const horde_clip *clip = horde_asset_get_clip(asset, 0);
    double worst = 0;
    size_t steps = (self->key_count - 1) * 100;
    for (size_t step = 0; step <= steps; step++) {
        double seconds = clip->duration * (double)step / (double)steps;
        double angles[JOINTS];
        angles_at(self, seconds, angles);
        oven_pose pose = oven_pose_at(asset, 0, seconds);
        for (int i = 0; i < worm_vertex_count(SMALL_WORM); i++) {
            double truth[3];
            worm_position(SMALL_WORM, angles, i, truth);
            worst = fmax(worst, distance(pose.positions[i], truth));
            assert_true(distance(pose.positions[i], (double[3]){0}) <= clip->radius);
            for (int axis = 0; axis < 3; axis++) {
                assert_true(pose.positions[i][axis] >= clip->bounds.min[axis]);
                assert_true(pose.positions[i][axis] <= clip->bounds.max[axis]);
            }
        }
    }
    return worst / horde_asset_get_info(asset)->size * 100;
}

static void tolerance_holds_at_any_instant(void **state) {
    (void)state;
    static dance self;
    for (uint64_t seed = 1; seed <= 7; seed++) {
        write_dance(&self, seed, seed == 7 ? 200 : 20);
        float tolerance = (float[]){0.1F, 1, 3}[seed % 3];
        const horde_asset *asset =
            oven_bake((horde_bake_desc){.tolerance = tolerance,
                                        .store = seed % 2 ? HORDE_STORE_VERTICES : HORDE_STORE_BONES,
                                        .keep_order = true,
                                        .no_levels = true});
        double error = true_error(&self, asset);
        float reported = horde_asset_get_clip(asset, 0)->error;
        assert_true(error <= reported && reported <= tolerance);
        assert_near(error, tolerance, tolerance * 0.15);
    }
}

static void even_frames_report_their_error(void **state) {
    (void)state;
    static dance self;
    write_dance(&self, 8, 100);
    for (int i = 0; i < 3; i++) {
        float rate = (float[]){7, 30, 45}[i];
        const horde_asset *asset =
            oven_bake((horde_bake_desc){.frames_per_second = rate, .keep_order = true, .no_levels = true});
        double error = true_error(&self, asset);
        assert_int_equal(horde_asset_get_clip(asset, 0)->frame_count, (uint32_t)ceil(3.3 * rate - 1e-9) + 1);
        assert_near(horde_asset_get_clip(asset, 0)->error, error, error * 0.03);
    }
}

static void sockets_keep_the_tolerance_too(void **state) {
    (void)state;
    model file = oven_begin_worm();
    /* It carries no vertex, so only the socket can ask for frames. */
    int wand = model_add_text(&file, "nodes", "{'name': 'wand', 'translation': [0, 1, 0]}");
    json_object_set_new(json_array_get(json_object_get(file.root, "nodes"), (size_t)wand - 1), "children",
                        json_pack("[i]", wand));
    worm_bend(&file, "wave", JOINTS, 2, (float[]){0, 1}, (float[]){0, 3});
    oven_finish(&file);
    const horde_asset *asset =
        oven_bake((horde_bake_desc){.sockets = NAMES("wand", "joint1", "wand"), .no_levels = true});
    assert_int_equal(horde_asset_get_info(asset)->socket_count, 2);
    horde_crowd *crowd = horde_crowd_create(asset, NULL, NULL);
    horde_id id = horde_crowd_spawn(crowd, NULL, NULL);
    for (int step = 0; step <= 100; step++) {
        float matrix[16];
        assert_int_equal(horde_crowd_socket(crowd, id, horde_asset_find_socket(asset, "wand"), matrix, NULL), HORDE_OK);
        double tip[3];
        worm_carry((double[JOINTS + 1]){[JOINTS] = step * 0.03}, JOINTS, (double[]){0, 1, 0}, tip);
        assert_near(distance((float[]){matrix[4] + matrix[12], matrix[5] + matrix[13], matrix[6] + matrix[14]}, tip), 0,
                    0.04);
        horde_crowd_advance(crowd, 0.01, NULL);
    }
    horde_crowd_destroy(crowd);
}

static void thirtieths_give_whole_frames(void **state) {
    (void)state;
    model file = oven_begin_worm();
    enum {
        CLIP_COUNT = 200
    };
    for (int k = 1; k <= CLIP_COUNT; k++) {
        char name[16];
        snprintf(name, sizeof name, "clip%d", k);
        int first = (int[]){0, 1, 90000}[k % 3];
        worm_bend(&file, name, 0, 2, (float[]){(float)first / 30, (float)(first + k) / 30}, (float[]){0, 1});
    }
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.frames_per_second = 30, .no_levels = true});
    for (uint32_t k = 1; k <= CLIP_COUNT; k++) {
        char name[16];
        snprintf(name, sizeof name, "clip%u", k);
        assert_int_equal(horde_asset_get_clip(asset, horde_asset_find_clip(asset, name))->frame_count, k + 1);
    }
}

static void loops_close_without_a_doubled_frame(void **state) {
    (void)state;
    oven_write_two_clips();
    const horde_asset *asset = oven_bake((horde_bake_desc){.frames_per_second = 10, .no_levels = true});
    assert_true(horde_asset_get_clip(asset, 0)->loop);
    assert_int_equal(horde_asset_get_clip(asset, 0)->frame_count, 10);
    assert_near(oven_bounds_at(asset, 0, 0.95).min[0], oven_bounds_at(asset, 0, 0.05).min[0], 1e-4);
    assert_false(horde_asset_get_clip(asset, 1)->loop);
    assert_int_equal(horde_asset_get_clip(asset, 1)->frame_count, 21);
    assert_near(horde_asset_get_clip(asset, 1)->start, 1, 0);

    asset = oven_bake((horde_bake_desc){CLIPS({"sway", .loop = HORDE_BAKE_LOOP_NO}, {"1", .loop = HORDE_BAKE_LOOP_YES}),
                                        .no_levels = true});
    assert_false(horde_asset_get_clip(asset, 0)->loop);
    assert_true(horde_asset_get_clip(asset, 1)->loop);
    assert_contains(oven_messages, "clip 'fall' will jump as it loops");
}

static double shift_at(const horde_asset *asset, double seconds) {
    return oven_bounds_at(asset, 0, seconds).max[0] - 0.25;
}

static void step_keys_stay_sharp(void **state) {
    (void)state;
    enum {
        KEYS = 40
    };
    for (int closes = 0; closes < 2; closes++) {
        float times[KEYS];
        float shifts[KEYS][3] = {{0}};
        for (int i = 0; i < KEYS; i++) {
            times[i] = (float)(i + 7) / 3;
            shifts[i][0] = closes && i == KEYS - 1 ? 0 : (float)(i % 5);
        }
        model file = oven_begin_worm();
        model_channel(&file, "hop", (model_keys){WORM_FIRST_JOINT, "translation", "STEP", KEYS, times, shifts[0]});
        oven_finish(&file);
        const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true});
        assert_int_equal(horde_asset_get_clip(asset, 0)->loop, closes);
        assert_true(horde_asset_get_clip(asset, 0)->error < 0.01);
        for (int i = 1; i < KEYS; i++) {
            double typed = round(i / 3.0 * 1e6) / 1e6;
            assert_near(shift_at(asset, typed), shifts[i][0], 1e-3);
            assert_near(shift_at(asset, typed - 2e-5), shifts[i - 1][0], 1e-3);
        }
        asset = oven_bake((horde_bake_desc){.frames_per_second = 3, .no_levels = true});
        assert_near(horde_asset_get_clip(asset, 0)->error, 100, 0.1);
        for (int i = 1; i < KEYS; i++) {
            assert_near(shift_at(asset, i / 3.0), shifts[i][0], 1e-3);
        }
    }
}

static void splines_are_followed_between_equal_keys(void **state) {
    (void)state;
    model file = oven_begin_worm();
    const float keys[2][9] = {{[6] = 4}, {[0] = 4}}; /* an S that is 0 at both ends and in the middle */
    model_channel(&file, "s",
                  (model_keys){WORM_FIRST_JOINT, "translation", "CUBICSPLINE", 2, (float[]){0, 2}, keys[0]});
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.tolerance = 0.2F, .no_levels = true});
    for (int step = 0; step <= 200; step++) {
        double s = step / 200.0;
        assert_near(shift_at(asset, 2 * s), 8 * s * (1 - s) * (1 - 2 * s), 0.008);
    }
}

static void slight_motion_is_kept_and_none_is_a_warning(void **state) {
    (void)state;
    model file = oven_begin_worm();
    worm_bend(&file, "breathe", 0, 3, (float[]){0, 1, 2}, (float[]){0, -0.008F, 0});
    worm_bend(&file, "freeze", 1, 3, (float[]){0, 1, 2}, (float[]){1, 1, 1});
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true});
    assert_near(shift_at(asset, 1), 0.032, 0.011);
    assert_int_equal(horde_asset_get_clip(asset, 1)->frame_count, 1);
    assert_near(horde_asset_get_clip(asset, 1)->duration, 2, 0);
    assert_string_equal(oven_messages, WORM_NOTE "warning: model.gltf: nothing moves in clip 'freeze'\n");
}

static void write_journey(float length) {
    model file = oven_begin_worm();
    model_channel(&file, "go",
                  (model_keys){WORM_FIRST_JOINT, "translation", NULL, 2, (float[]){0, 1}, (float[6]){[3] = length}});
    worm_bend(&file, "go", 1, 2, (float[]){0, 1}, (float[]){0, 2});
    oven_finish(&file);
}

static void far_travel_leaves_room_for_rounding(void **state) {
    (void)state;
    write_journey(1500);
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true});
    assert_int_equal(horde_asset_get_info(asset)->store, HORDE_STORE_VERTICES);
    assert_true(horde_asset_get_clip(asset, 0)->error <= 1);

    write_journey(8000);
    asset = oven_bake((horde_bake_desc){.no_levels = true});
    assert_int_equal(horde_asset_get_info(asset)->store, HORDE_STORE_BONES);
    assert_true(horde_asset_get_clip(asset, 0)->error <= 1);
    oven_bake((horde_bake_desc){.store = HORDE_STORE_VERTICES, .no_levels = true});
    assert_contains(oven_messages, "over the tolerance");

    write_journey(1e8F);
    assert_contains(oven_refuse((horde_bake_desc){.height = 1e6F}, HORDE_ERROR_LIMIT),
                    "clip 'go' moves the model farther");
}

static void too_many_frames_are_refused_at_once(void **state) {
    (void)state;
    model file = oven_begin_worm();
    worm_bend(&file, "long", 0, 2, (float[]){0, 3000}, (float[]){0, 1});
    oven_finish(&file);
    assert_contains(oven_refuse((horde_bake_desc){.frames_per_second = 10000}, HORDE_ERROR_LIMIT), "2097152 frames");
}

static void threads_do_not_change_the_bytes(void **state) {
    (void)state;
    static dance self;
    write_dance(&self, 9, MOST_KEYS);
    for (int even = 0; even < 2; even++) {
        horde_bake_desc desc = oven_desc((horde_bake_desc){.frames_per_second = even ? 30 : 0, .no_levels = !even});
        assert_int_equal(horde_bake_to_file(&desc, "one.horde", NULL), HORDE_OK);
        desc.threads = 5;
        assert_int_equal(horde_bake_to_file(&desc, "five.horde", NULL), HORDE_OK);
        assert_true(scratch_same_files("one.horde", "five.horde"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(tolerance_holds_at_any_instant),
        scratch_test(even_frames_report_their_error),
        scratch_test(sockets_keep_the_tolerance_too),
        scratch_test(thirtieths_give_whole_frames),
        scratch_test(loops_close_without_a_doubled_frame),
        scratch_test(step_keys_stay_sharp),
        scratch_test(splines_are_followed_between_equal_keys),
        scratch_test(slight_motion_is_kept_and_none_is_a_warning),
        scratch_test(far_travel_leaves_room_for_rounding),
        scratch_test(too_many_frames_are_refused_at_once),
        scratch_test(threads_do_not_change_the_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
