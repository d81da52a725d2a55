/* The zombie keeps the promises of assets/README.md. */
#include "support/check.h"

#include <horde/bake.h>

enum {
    IDLE,
    WALK,
    RUN,
    ATTACK,
    DIE,
    RISE,
    CLIP_COUNT,
    MAX_VERTICES = 350,
    FRAMES_PER_SECOND = 30
};

typedef struct shape {
    uint32_t count;
    float positions[MAX_VERTICES][3];
    float lowest, highest;
} shape;

/* With a frame at each of the model's keys, so that what is measured is the model and not the bake. */
static int bake_zombie(void **state) {
    const char *path = SOURCE_DIR "/assets/zombie.glb";
    horde_bake_desc desc = {.inputs = {&path, 1}, .frames_per_second = FRAMES_PER_SECOND, .no_levels = true};
    *state = horde_bake(&desc, NULL);
    return *state ? 0 : -1;
}

static int destroy_zombie(void **state) {
    horde_asset_destroy(*state);
    return 0;
}

static int last_frame(const horde_asset *zombie, uint32_t clip) {
    return (int)lroundf(horde_asset_get_clip(zombie, clip)->duration * FRAMES_PER_SECOND);
}

static shape shape_at(const horde_asset *zombie, uint32_t clip, int frame) {
    shape posed = {.count = horde_asset_get_info(zombie)->animated_vertex_count, .lowest = 9, .highest = -9};
    require(posed.count <= MAX_VERTICES);
    double seconds = (double)frame / FRAMES_PER_SECOND;
    require(horde_asset_pose(zombie, clip, seconds, posed.positions[0], NULL, NULL) == HORDE_OK);
    for (uint32_t i = 0; i < posed.count; i++) {
        posed.lowest = fminf(posed.lowest, posed.positions[i][1]);
        posed.highest = fmaxf(posed.highest, posed.positions[i][1]);
    }
    return posed;
}

static void it_is_small_and_life_sized(void **state) {
    const horde_asset_info *info = horde_asset_get_info(*state);
    assert_in_range(info->levels[0].vertex_count, 270, 330);
    assert_int_equal(info->levels[0].part_count, 1);
    assert_near(info->rest_bounds.min[1], 0, 1e-4);
    assert_near(info->rest_bounds.max[1], 1.8, 1e-4);
}

static void loops_close_without_a_recipe(void **state) {
    for (uint32_t clip = IDLE; clip <= RUN; clip++) {
        assert_true(horde_asset_get_clip(*state, clip)->loop);
    }
}

static void check_is_idle_pose(const horde_asset *zombie, uint32_t clip, int frame) {
    shape idle = shape_at(zombie, IDLE, 0), other = shape_at(zombie, clip, frame);
    for (uint32_t i = 0; i < 3 * idle.count; i++) {
        assert_near(other.positions[i / 3][i % 3], idle.positions[i / 3][i % 3], 0.001);
    }
}

static void actions_join_the_idle_pose(void **state) {
    check_is_idle_pose(*state, ATTACK, 0);
    check_is_idle_pose(*state, ATTACK, last_frame(*state, ATTACK));
    check_is_idle_pose(*state, DIE, 0);
    check_is_idle_pose(*state, RISE, last_frame(*state, RISE));
}

static void it_neither_sinks_nor_floats(void **state) {
    for (uint32_t clip = IDLE; clip <= DIE; clip++) {
        bool leaves_the_ground = clip == RUN || clip == DIE;
        for (int frame = 0; frame <= last_frame(*state, clip); frame++) {
            float lowest = shape_at(*state, clip, frame).lowest;
            assert_true(lowest > (clip == DIE ? -0.015f : -0.002f));
            assert_true(lowest < (leaves_the_ground ? 0.12f : 0.002f));
        }
    }
}

/* Whatever touches the ground in two frames running goes back at the ground speed. */
static void check_grip(const horde_asset *zombie, uint32_t clip, double speed) {
    int contacts = 0;
    for (int frame = 0; frame < last_frame(zombie, clip); frame++) {
        shape before = shape_at(zombie, clip, frame), after = shape_at(zombie, clip, frame + 1);
        for (uint32_t i = 0; i < before.count; i++) {
            const float *from = before.positions[i], *to = after.positions[i];
            if (from[1] < 0.001f && to[1] < 0.001f) {
                assert_near(to[0] - from[0], 0, 0.002);
                assert_near(to[2] - from[2], -speed / FRAMES_PER_SECOND, 0.002);
                contacts++;
            }
        }
    }
    assert_true(contacts > last_frame(zombie, clip));
}

static void planted_feet_do_not_slide(void **state) {
    check_grip(*state, IDLE, 0);
    check_grip(*state, WALK, 1);
    check_grip(*state, RUN, 2.5);
    check_grip(*state, ATTACK, 0);
}

static void it_rises_from_below_and_dies_flat(void **state) {
    assert_true(shape_at(*state, RISE, 0).highest < 0);
    shape corpse = shape_at(*state, DIE, last_frame(*state, DIE));
    assert_near(corpse.lowest, 0, 0.01);
    assert_true(corpse.highest < 0.36f);
}

static void the_build_bakes_the_recipe(void **state) {
    (void)state;
    static const char *const names[CLIP_COUNT] = {"idle", "walk", "run", "attack", "die", "rise"};
    horde_asset *zombie = horde_asset_load(BUILD_DIR "/zombie.horde", NULL, NULL);
    require(zombie && horde_asset_get_info(zombie)->clip_count == CLIP_COUNT);
    for (uint32_t clip = 0; clip < CLIP_COUNT; clip++) {
        assert_string_equal(horde_asset_get_clip(zombie, clip)->name, names[clip]);
        assert_int_equal(horde_asset_get_clip(zombie, clip)->loop, clip <= RUN);
    }
    assert_int_not_equal(horde_asset_find_socket(zombie, "hand.R"), HORDE_NONE);
    assert_int_not_equal(horde_asset_find_socket(zombie, "head"), HORDE_NONE);

    int markers[CLIP_COUNT] = {0};
    for (uint32_t i = 0; i < horde_asset_get_info(zombie)->marker_count; i++) {
        const horde_marker *marker = horde_asset_get_marker(zombie, i);
        assert_string_equal(marker->name, marker->clip == ATTACK ? "hit" : "step");
        markers[marker->clip]++;
    }
    assert_memory_equal(markers, ((int[CLIP_COUNT]){[WALK] = 2, [RUN] = 2, [ATTACK] = 1}), sizeof markers);
    horde_asset_destroy(zombie);
}

static void the_varied_one_has_its_looks(void **state) {
    (void)state;
    horde_asset *zombie = horde_asset_load(BUILD_DIR "/zombie-varied.horde", NULL, NULL);
    require(zombie);
    const horde_asset_info *info = horde_asset_get_info(zombie);
    assert_int_equal(info->piece_count, 6);
    assert_int_equal(info->variant_count, 4);
    assert_non_null(info->dyeings);
    assert_int_not_equal(horde_asset_find(zombie, HORDE_NAME_MASK, "upper", NULL), HORDE_NONE);
    assert_near(horde_asset_get_clip(zombie, WALK)->ground_velocity[2], 1, 0.05);
    assert_true(horde_asset_get_clip(zombie, horde_asset_find_clip(zombie, "thrown"))->bounds.max[1] > 3);
    horde_asset_destroy(zombie);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_small_and_life_sized), cmocka_unit_test(loops_close_without_a_recipe),
        cmocka_unit_test(actions_join_the_idle_pose), cmocka_unit_test(it_neither_sinks_nor_floats),
        cmocka_unit_test(planted_feet_do_not_slide),  cmocka_unit_test(it_rises_from_below_and_dies_flat),
        cmocka_unit_test(the_build_bakes_the_recipe), cmocka_unit_test(the_varied_one_has_its_looks),
    };
    return cmocka_run_group_tests(tests, bake_zombie, destroy_zombie);
}
