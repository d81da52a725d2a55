/* The sizes that real characters must fit, and which of their clips have a ground speed. */
#include "bake/oven.h"
#include "support/outside.h"

#include <glob.h>

/* The clips with "walk" or "run" in their names have a ground speed, and no others. */
static void assert_only_gaits_move(const horde_asset *asset) {
    for (uint32_t i = 0; i < horde_asset_get_info(asset)->clip_count; i++) {
        const horde_clip *clip = horde_asset_get_clip(asset, i);
        bool is_gait = strcasestr(clip->name, "walk") || strcasestr(clip->name, "run");
        int sign = (clip->ground_velocity[2] > 0) - (clip->ground_velocity[2] < 0);
        assert_int_equal(sign, strstr(clip->name, "Backwards") ? -1 : is_gait);
    }
}

static const horde_asset *bake_matches(const char *pattern, uint64_t budget) {
    glob_t found = {0};
    char path[512];
    require(glob(outside_model(pattern, path), 0, NULL, &found) == 0);
    horde_names inputs = {(const char *const *)found.gl_pathv, found.gl_pathc};
    const horde_asset *asset = oven_bake((horde_bake_desc){.inputs = inputs, .budget = budget, .no_levels = true});
    globfree(&found);
    for (uint32_t i = 0; i < horde_asset_get_info(asset)->clip_count; i++) {
        assert_true(horde_asset_get_clip(asset, i)->error <= 1);
    }
    assert_only_gaits_move(asset);
    return asset;
}

static void thirteen_zombie_clips_are_small(void **state) {
    (void)state;
    const horde_asset_info *info = horde_asset_get_info(bake_matches("ant-zombies/*.glb", 0));
    assert_int_equal(info->clip_count, 13);
    assert_int_equal(info->store, HORDE_STORE_VERTICES);
    assert_int_equal(info->animated_vertex_count, 249);
    assert_true(info->animation_bytes < 640000);
}

static void the_knight_fits_its_budget(void **state) {
    (void)state;
    const horde_asset_info *info = horde_asset_get_info(bake_matches("kaykit/adventurers/Knight.glb", 8 << 20));
    assert_int_equal(info->clip_count, 76);
    assert_int_equal(info->store, HORDE_STORE_BONES);
    assert_true(info->animation_bytes < 2 << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirteen_zombie_clips_are_small),
        cmocka_unit_test(the_knight_fits_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
