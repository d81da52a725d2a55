/* Baked masks against a skeleton that takes its lower joints from one clip and its upper ones from another. */
#include "asset/asset.h"
#include "bake/oven.h"
#include "support/play.h"

enum {
    JOINTS = 4,
    WAIST = 1
};

static const worm shape = {.joints = JOINTS, .rings = 17, .sides = 4};
/* Each joint turns evenly from 0 to this in a second. The clips disagree about every joint. */
static const float bends[3][JOINTS] = {{0.9F, -0.7F, 0.3F, 0.2F}, {-1.2F, 1, -0.8F, 1.1F}, {2.6F, -0.2F, 0.6F, -1}};

static void write_model(void) {
    static const char *const names[] = {"run", "shoot", "wave"};
    model self;
    model_begin(&self, ".");
    worm_add(&self, shape);
    model_add_text(&self, "nodes", "{'name': 'apart'}");
    for (int i = 0; i < 3 * JOINTS; i++) {
        worm_bend(&self, names[i / JOINTS], i % JOINTS, 2, (float[]){0, 1},
                  (float[]){0, bends[i / JOINTS][i % JOINTS]});
    }
    oven_finish(&self);
}

#define MASKS(...)                                                                                                     \
    (&(horde_bake_extras){.masks = (horde_bake_mask[]){__VA_ARGS__},                                                   \
                          .mask_count = sizeof((horde_bake_mask[]){__VA_ARGS__}) / sizeof(horde_bake_mask)})
#define MASK(mask_name, mask_joint)                                                                                    \
    { .name = (mask_name), .joint = (mask_joint) }

static horde_crowd *bake_crowd(horde_store store, float tolerance) {
    const horde_asset *asset = oven_bake(
        (horde_bake_desc){.store = store,
                          .tolerance = tolerance,
                          .keep_order = true,
                          .no_levels = true,
                          .sockets = NAMES("joint0", "joint3"),
                          .extras = MASKS(MASK("tip", "joint2"), MASK("upper", "joint0"), MASK("upper", "joint1"))});
    assert_int_equal(horde_asset_get_info(asset)->mask_count, 3);
    assert_int_equal(horde_asset_find(asset, HORDE_NAME_MASK, "upper", NULL), 2);
    horde_crowd *crowd;
    assert_made(crowd = horde_crowd_create(asset, NULL, &error));
    return crowd;
}

static horde_play_desc still_at(uint32_t clip, float phase, uint32_t mask, float fade) {
    return (horde_play_desc){
        .clip = clip, .mode = HORDE_MODE_ONCE, .phase = phase, .speed = 1e-9F, .mask = mask, .fade = fade};
}

static void layer(uint32_t lower, float lower_phase, uint32_t upper, float upper_phase, double angles[JOINTS]) {
    for (int joint = 0; joint < JOINTS; joint++) {
        angles[joint] = joint <= WAIST ? bends[lower][joint] * lower_phase : bends[upper][joint] * upper_phase;
    }
}

static double distance(const float a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void every_vertex_and_socket_is_where_a_skeleton_puts_it(void **state) {
    (void)state;
    write_model();
    test_random random = {13};
    float posed[17 * 5][3], matrix[16];
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        const float tolerance = 0.2F;
        horde_crowd *crowd = bake_crowd(store, tolerance);
        /* The lower clip's error, the upper's, and the upper's joint's. */
        double allowed = 3 * tolerance / 100 * JOINTS, angles[JOINTS], expected[3];
        for (uint32_t trial = 0; trial < 90; trial++) {
            float below = random_between(&random, 0, 1), above = random_between(&random, 0, 1);
            horde_id id = spawn_one(crowd, (horde_spawn_desc){.play = still_at(trial % 3, below, 0, 0)});
            play_one(crowd, id, still_at(trial / 3 % 3, above, 2, 0));
            layer(trial % 3, below, trial / 3 % 3, above, angles);
            assert_ok(horde_crowd_pose(crowd, id, *posed, &error));
            for (int vertex = 0; vertex < worm_vertex_count(shape); vertex++) {
                worm_position(shape, angles, vertex, expected);
                assert_near(distance(posed[vertex], expected), 0, allowed);
            }
            for (uint32_t socket = 0; socket < 2; socket++) {
                assert_ok(horde_crowd_socket(crowd, id, socket, matrix, &error));
                worm_carry(angles, (int)socket * 3, (double[]){0, 1, 0}, expected);
                float end[3] = {matrix[12] + matrix[4], matrix[13] + matrix[5], matrix[14] + matrix[6]};
                assert_near(distance(end, expected), 0, allowed);
            }
        }
        horde_crowd_destroy(crowd);
    }
}

/* The two clips' waists are 150 degrees apart, so the inverse of their blend would be four times too large. */
static void a_fade_above_the_joint_blends_the_two_layered_poses(void **state) {
    (void)state;
    write_model();
    horde_crowd *crowd = bake_crowd(HORDE_STORE_VERTICES, 0.2F);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play = still_at(0, 1, 0, 0)});
    play_one(crowd, id, still_at(1, 1, 2, 0));
    play_one(crowd, id, still_at(2, 1, 2, 1));
    advance_by(crowd, 0.5);
    float posed[17 * 5][3];
    assert_ok(horde_crowd_pose(crowd, id, *posed, &error));
    for (int vertex = 0; vertex < worm_vertex_count(shape); vertex++) {
        double angles[JOINTS], one[3], mean[3] = {0};
        for (uint32_t upper = 1; upper <= 2; upper++) {
            layer(0, 1, upper, 1, angles);
            worm_position(shape, angles, vertex, one);
            for (int axis = 0; axis < 3; axis++) {
                mean[axis] += one[axis] / 2;
            }
        }
        assert_near(distance(posed[vertex], mean), 0, 0.002);
    }
    horde_crowd_destroy(crowd);
}

static void the_radius_holds_any_clips_at_any_aim(void **state) {
    (void)state;
    write_model();
    horde_crowd *crowd = bake_crowd(HORDE_STORE_BONES, 5);
    const horde_file_mask *masks = horde_crowd_get_info(crowd)->asset->contents.masks;
    test_random random = {2};
    float posed[17 * 5][3], fullest = 0;
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    for (int trial = 0; trial < 2000; trial++) {
        uint32_t mask = 1 + random_below(&random, 2);
        for (uint32_t side = 0; side < 2; side++) {
            horde_play_desc play = still_at(random_below(&random, 3), 0, side * mask, 0);
            play.phase = random_between(&random, 0, 1);
            play.fade = (float)random_below(&random, 2);
            play_one(crowd, id, play);
        }
        float yaw = random_between(&random, -3, 3);
        set_one(crowd, id, HORDE_AIM, (float[]){yaw, random_between(&random, -1.5F, 1.5F)});
        advance_by(crowd, 0.4);
        assert_ok(horde_crowd_pose(crowd, id, *posed, &error));
        for (int vertex = 0; vertex < worm_vertex_count(shape); vertex++) {
            fullest = fmaxf(fullest, (float)distance(posed[vertex], (double[3]){0}) / masks[mask - 1].radius);
        }
    }
    assert_true(fullest > 0.9F && fullest <= 1);
    horde_crowd_destroy(crowd);
}

/* A stub turns on the spot, so its vertices would need few frames. Its joint must hold a far larger pose steady. */
static void frames_keep_the_joint_within_the_tolerance(void **state) {
    (void)state;
    model self;
    model_begin(&self, ".");
    const worm rod = {.joints = 8, .rings = 17, .sides = 4};
    worm_add(&self, rod);
    worm_bend(&self, "twitch", 6, 2, (float[]){0, 1}, (float[]){0, 2});
    worm_bend(&self, "twitch", 7, 2, (float[]){0, 1}, (float[]){0, -2});
    oven_finish(&self);
    uint32_t plain = horde_asset_get_info(oven_bake((horde_bake_desc){.no_levels = true}))->frame_count;
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true, .extras = MASKS(MASK("neck", "joint6"))});
    assert_true(asset->info.frame_count > plain);
    for (uint32_t frame = 0; frame + 1 < asset->info.frame_count; frame++) {
        const horde_affine *a = &asset->contents.mask_frames[frame], *b = a + 1;
        float halfway = hypotf(a->rows[0][0] + b->rows[0][0], a->rows[1][0] + b->rows[1][0]) / 2;
        assert_near(halfway * asset->info.size / 2, asset->info.size / 2, asset->info.size / 100);
    }
}

static void bad_masks_are_refused(void **state) {
    (void)state;
    write_model();
    const horde_status bad = HORDE_ERROR_ARGUMENT;
    assert_contains(oven_refuse((horde_bake_desc){.extras = MASKS(MASK("upper", "spine"))}, bad),
                    "no joint 'spine' for a mask");
    assert_contains(oven_refuse((horde_bake_desc){.extras = MASKS(MASK("upper", "spine"))}, bad), "joint3");
    assert_contains(oven_refuse((horde_bake_desc){.extras = MASKS(MASK("upper", NULL))}, bad), "lacks its joint");
    assert_contains(oven_refuse((horde_bake_desc){.extras = MASKS(MASK("body", "joint1"))}, bad), "whole body");
    assert_contains(oven_refuse((horde_bake_desc){.extras = MASKS(MASK("upper", "apart"))}, bad), "no vertex follows");
    static const char *const names[HORDE_MAX_MASKS + 1] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    horde_bake_mask masks[HORDE_MAX_MASKS + 1];
    for (int i = 0; i <= HORDE_MAX_MASKS; i++) {
        masks[i] = (horde_bake_mask)MASK(names[i], "joint1");
    }
    horde_bake_extras extras = {.masks = masks, .mask_count = HORDE_MAX_MASKS + 1};
    assert_contains(oven_refuse((horde_bake_desc){.extras = &extras}, HORDE_ERROR_LIMIT), "at most 8 masks");
    extras.mask_count--;
    assert_int_equal(oven_bake((horde_bake_desc){.extras = &extras})->info.mask_count, HORDE_MAX_MASKS + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vertex_and_socket_is_where_a_skeleton_puts_it),
        cmocka_unit_test(a_fade_above_the_joint_blends_the_two_layered_poses),
        cmocka_unit_test(the_radius_holds_any_clips_at_any_aim),
        cmocka_unit_test(frames_keep_the_joint_within_the_tolerance),
        cmocka_unit_test(bad_masks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
