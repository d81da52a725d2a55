/* Decoded poses, against the puppet's formulas. */
#include "asset/asset.h"
#include "asset/packing.h"
#include "support/check.h"
#include "support/puppet.h"
#include "support/random.h"

enum {
    VERTICES = 40
};

typedef struct decoded {
    float positions[VERTICES * 3], normals[VERTICES * 3];
} decoded;

static void assert_pose(const puppet *model, const decoded *result, puppet_pose pose, double normal_tolerance) {
    assert_int_equal(model->contents.info.animated_vertex_count, VERTICES);
    for (size_t i = 0; i < VERTICES; i++) {
        float position[3];
        float normal[3];
        puppet_move(pose, model->rest[i], position);
        puppet_normal(pose, model->rest[i], normal);
        for (size_t axis = 0; axis < 3; axis++) {
            assert_near(result->positions[i * 3 + axis], position[axis], PUPPET_TOLERANCE);
            assert_near(result->normals[i * 3 + axis], normal[axis], normal_tolerance);
        }
    }
}

static void check_store(horde_store store, double normal_tolerance) {
    puppet *model = puppet_create(&(puppet_desc){.store = store});
    horde_asset *asset = contents_open(&model->contents, NULL);
    require(asset);
    for (uint32_t clip = 0; clip < PUPPET_CLIP_COUNT; clip++) {
        for (int step = -1; step <= 220; step++) {
            double seconds = step / 100.0;
            decoded result;
            assert_int_equal(horde_asset_pose(asset, clip, seconds, result.positions, NULL, NULL), HORDE_OK);
            assert_int_equal(horde_asset_pose(asset, clip, seconds, NULL, result.normals, NULL), HORDE_OK);
            assert_pose(model, &result, puppet_pose_at(clip, seconds), normal_tolerance);
        }
    }
    horde_asset_destroy(asset);
    puppet_destroy(model);
}

static void stored_vertices_follow_the_formula(void **state) {
    (void)state;
    check_store(HORDE_STORE_VERTICES, 0.07);
}

static void stored_bones_follow_the_formula(void **state) {
    (void)state;
    check_store(HORDE_STORE_BONES, 1e-3);
}

static void three_clips_blend_with_their_socket(void **state) {
    (void)state;
    puppet *model = puppet_create(&(puppet_desc){.store = HORDE_STORE_BONES});
    horde_asset *asset = contents_open(&model->contents, NULL);
    horde_blend blend = {0};
    horde_blend_add(&blend, asset, PUPPET_WALK, 1u << 30, 0.5f);
    horde_blend_add(&blend, asset, PUPPET_ATTACK, 1u << 30, 0.25f);
    horde_blend_add(&blend, asset, PUPPET_DIE, HORDE_PHASE_END, 0.25f);
    decoded result;
    horde_blend_vertices(&blend, asset, result.positions, result.normals);
    assert_pose(model, &result, (puppet_pose){.slide = 0.8125, .squash = 0.225, .lean = 0.375}, 1e-3);
    horde_affine tip = horde_blend_socket(&blend, asset, 0);
    assert_near(tip.rows[0][3], 0.8125, 1e-6);
    assert_near(tip.rows[1][3], 1.55, 1e-6);
    assert_near(tip.rows[2][3], 0.375, 1e-6);
    assert_near(tip.rows[1][1], 1, 1e-6);
    horde_asset_destroy(asset);
    puppet_destroy(model);
}

static void normals_stay_outside_when_a_joint_mirrors(void **state) {
    (void)state;
    puppet *model = puppet_create(&(puppet_desc){.store = HORDE_STORE_BONES});
    ((horde_affine *)model->frames)[0].rows[0][0] = -2;
    horde_asset *asset = contents_open(&model->contents, NULL);
    decoded result;
    assert_int_equal(horde_asset_pose(asset, 0, 0, result.positions, result.normals, NULL), HORDE_OK);
    assert_near(result.positions[0], -0.5, 1e-6);
    assert_near(result.normals[0], -1 / sqrt(5), 1e-4);
    assert_near(result.normals[2], 2 / sqrt(5), 1e-4);
    horde_asset_destroy(asset);
    puppet_destroy(model);
}

static void bad_clips_and_times_are_errors(void **state) {
    (void)state;
    horde_asset *asset = puppet_asset(NULL);
    horde_error error;
    assert_int_equal(horde_asset_pose(asset, PUPPET_CLIP_COUNT, 0, NULL, NULL, &error), HORDE_ERROR_ARGUMENT);
    assert_contains(error.message, "no clip 6");
    assert_int_equal(horde_asset_pose(asset, 0, NAN, NULL, NULL, &error), HORDE_ERROR_ARGUMENT);
    assert_int_equal(horde_asset_pose(NULL, 0, 0, NULL, NULL, &error), HORDE_ERROR_ARGUMENT);
    horde_asset_destroy(asset);
}

static void normals_survive_packing(void **state) {
    (void)state;
    test_random random = {1};
    for (int i = 0; i < 10000; i++) {
        float normal[3];
        for (int axis = 0; axis < 3; axis++) {
            normal[axis] = random_below(&random, 4) ? random_between(&random, -1, 1) : 0;
        }
        int8_t coarse[2];
        int16_t fine[2];
        horde_pack_normal8(normal, coarse);
        horde_pack_normal16(normal, fine);
        horde_normalize(normal);
        float from_coarse[3];
        float from_fine[3];
        horde_unpack_normal(coarse[0], coarse[1], INT8_MAX, from_coarse);
        horde_unpack_normal(fine[0], fine[1], INT16_MAX, from_fine);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(from_coarse[axis], normal[axis], 0.017);
            assert_near(from_fine[axis], normal[axis], 1e-4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_vertices_follow_the_formula),
        cmocka_unit_test(stored_bones_follow_the_formula),
        cmocka_unit_test(three_clips_blend_with_their_socket),
        cmocka_unit_test(normals_stay_outside_when_a_joint_mirrors),
        cmocka_unit_test(bad_clips_and_times_are_errors),
        cmocka_unit_test(normals_survive_packing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
