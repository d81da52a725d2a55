/* What a bake with no options makes of the habits of real files: still takes, parked props and open cycles. */
#include "bake/oven.h"

/* A node with one triangle, beside the worm. */
static int add_prop(model *file, const char *transform) {
    const float corners[] = {0.5F, 0, 0, 0.6F, 0, 0, 0.5F, 1, 0};
    int mesh =
        model_add(file, "meshes",
                  json_pack("{s[{s{si}}]}", "primitives", "attributes", "POSITION", model_floats(file, corners, 3, 3)));
    char text[200];
    snprintf(text, sizeof text, "{'name': 'prop', 'mesh': %d, %s}", mesh, transform);
    int node = model_add_text(file, "nodes", text);
    json_t *scene = json_array_get(json_object_get(file->root, "scenes"), 0);
    json_array_append_new(json_object_get(scene, "nodes"), json_integer(node));
    return node;
}

static void sway(model *file) {
    worm_bend(file, "sway", 1, 3, (float[]){0, 0.5F, 1}, (float[]){0, 0.3F, 0});
}

static void hold(model *file, int node, const char *path, const float *value) {
    model_channel(file, "sway", (model_keys){node, path, NULL, 1, (float[]){0}, value});
}

static float height_at(const horde_asset *asset, uint32_t clip, double seconds) {
    horde_bounds bounds = oven_bounds_at(asset, clip, seconds);
    return bounds.max[1] - bounds.min[1];
}

static void a_still_take_is_not_the_default_clip(void **state) {
    (void)state;
    model file = oven_begin_worm();
    worm_bend(&file, "T-pose", 1, 2, (float[]){0, 1.0F / 30}, (float[]){0, 0.01F});
    worm_bend(&file, "Take 001", 1, 2, (float[]){0, 3}, (float[]){0.2F, 0.2F});
    sway(&file);
    worm_bend(&file, "fall", 0, 2, (float[]){0, 1}, (float[]){0, 1});
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true});
    const char *order[] = {"sway", "T-pose", "Take 001", "fall"};
    for (uint32_t i = 0; i < 4; i++) {
        assert_string_equal(horde_asset_get_clip(asset, i)->name, order[i]);
    }
    assert_contains(oven_messages, "clip 'sway' comes first");
    asset = oven_bake((horde_bake_desc){.keep_clips = NAMES("0", "1"), .no_levels = true});
    assert_string_equal(horde_asset_get_clip(asset, 0)->name, "T-pose");
}

static void a_parked_prop_is_no_part_of_the_size(void **state) {
    (void)state;
    const struct {
        const char *rest;
        bool brought;
    } cases[] = {{"'translation': [0, -1000, 0]", true},
                 {"'translation': [0, -1000, 0]", false},
                 {"'translation': [0, -3, 0]", true},
                 {"'translation': [0, 9, 0], 'scale': [0, 0, 0]", false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        model file = oven_begin_worm();
        int prop = add_prop(&file, cases[i].rest);
        sway(&file);
        if (cases[i].brought) {
            hold(&file, prop, "translation", (float[]){0, 0, 0});
        }
        oven_finish(&file);
        const horde_asset *asset = oven_bake((horde_bake_desc){.height = 2, .no_levels = true});
        assert_near(horde_asset_get_info(asset)->size, 2, 1e-4);
        assert_near(oven_bounds_at(asset, 0, 0.5).min[0], -0.57, 0.05);
    }
}

static void a_rest_pose_that_no_clip_shows_does_not_set_the_height(void **state) {
    (void)state;
    const char *rests[] = {"{'scale': [0.01, 0.01, 0.01]}", "{'scale': [100, 100, 100]}",
                           "{'rotation': [0.7071, 0, 0, 0.7071]}"};
    for (size_t i = 0; i < sizeof rests / sizeof *rests; i++) {
        model file = oven_begin_worm();
        json_t *nodes = json_object_get(file.root, "nodes");
        json_object_update(json_array_get(nodes, 0),
                           json_array_get(nodes, (size_t)model_add_text(&file, "nodes", rests[i])));
        sway(&file);
        hold(&file, 0, "scale", (float[]){1, 1, 1});
        hold(&file, 0, "rotation", (float[]){0, 0, 0, 1});
        oven_finish(&file);
        assert_near(height_at(oven_bake((horde_bake_desc){.height = 2, .no_levels = true}), 0, 0), 2, 0.03);
    }
}

static void a_character_that_only_crawls_keeps_its_standing_height(void **state) {
    (void)state;
    model file = oven_begin_worm();
    worm_bend(&file, "crawl", 0, 3, (float[]){0, 0.5F, 1}, (float[]){1.5F, 1.4F, 1.5F});
    oven_finish(&file);
    const horde_asset_info *info = horde_asset_get_info(oven_bake((horde_bake_desc){.height = 2, .no_levels = true}));
    assert_near(info->rest_bounds.max[1] - info->rest_bounds.min[1], 2, 1e-5);
    assert_near(info->size, 2, 1e-5);
}

static void write_stroll(float x, float z) {
    model file = oven_begin_worm();
    model_channel(
        &file, "walk",
        (model_keys){WORM_FIRST_JOINT, "translation", NULL, 2, (float[]){0, 4}, (float[]){x, 0, z, x, 0, z + 8}});
    model_channel(&file, "idle",
                  (model_keys){WORM_FIRST_JOINT, "translation", NULL, 3, (float[]){0, 1, 2},
                               (float[]){x, 0, z, x, 1, z, x, 0, z}});
    oven_finish(&file);
}

static void a_clip_in_place_stands_at_its_instance(void **state) {
    (void)state;
    write_stroll(7, -30);
    const horde_asset *asset =
        oven_bake((horde_bake_desc){CLIPS({"*", .from = 1, .in_place = true}), .no_levels = true});
    assert_near(horde_asset_get_clip(asset, 0)->ground_velocity[2], 2, 1e-4);
    for (uint32_t clip = 0; clip < 2; clip++) {
        horde_bounds bounds = oven_bounds_at(asset, clip, 0.5);
        assert_near(bounds.min[0] + bounds.max[0], 0, 0.01);
        assert_near(bounds.min[2] + bounds.max[2], 0, 0.01);
    }
    assert_near(oven_bounds_at(oven_bake((horde_bake_desc){.no_levels = true}), 1, 0).max[0], 7.25, 0.01);
}

static void scale_and_turn_apply_to_poses_and_velocity(void **state) {
    (void)state;
    write_stroll(1, 0);
    const horde_asset *asset = oven_bake(
        (horde_bake_desc){CLIPS({"walk", .in_place = true}), .no_levels = true, EXTRAS(.scale = 0.5F, .turn = 90)});
    assert_near(horde_asset_get_info(asset)->size, 2, 1e-5);
    assert_near(horde_asset_get_clip(asset, 0)->ground_velocity[0], 1, 1e-4);
    assert_near(oven_bounds_at(asset, 1, 0).min[2], -0.625, 0.01);
    assert_contains(oven_refuse((horde_bake_desc){.height = 1, EXTRAS(.scale = 2)}, HORDE_ERROR_ARGUMENT), "not both");
}

static void an_early_vrm_is_turned_to_face_z(void **state) {
    (void)state;
    model file = oven_begin_worm();
    sway(&file);
    json_object_set_new(file.root, "extensions", json_pack("{s{}}", "VRM"));
    oven_finish(&file);
    assert_near(oven_bounds_at(oven_bake((horde_bake_desc){.no_levels = true}), 0, 0.5).max[0], 1.13, 0.05);
}

static void a_cycle_without_its_last_key_loops_evenly(void **state) {
    (void)state;
    float times[12], angles[12], places[12][3];
    for (int i = 0; i < 12; i++) {
        times[i] = (float)i / 12;
        angles[i] = times[i] * 6.283185F;
        memcpy(places[i], (float[]){0, 0, times[i] * 3}, sizeof places[i]);
    }
    model file = oven_begin_worm();
    worm_bend(&file, "spin", 0, 12, times, angles);
    model_channel(&file, "spin", (model_keys){WORM_FIRST_JOINT, "translation", NULL, 12, times, places[0]});
    worm_bend(&file, "half", 0, 7, times, angles);
    oven_finish(&file);
    const horde_asset *asset =
        oven_bake((horde_bake_desc){CLIPS({"*", .loop = HORDE_BAKE_LOOP_YES, .in_place = true}), .no_levels = true});
    assert_near(horde_asset_get_clip(asset, 0)->duration, 1, 1e-6);
    assert_near(horde_asset_get_clip(asset, 0)->ground_velocity[2], 3, 1e-4);
    horde_bounds seam = oven_bounds_at(asset, 0, 23.0 / 24);
    assert_near(seam.max[0], 4 * sin(0.2618) + 0.25 * cos(0.2618), 0.05);
    assert_near(seam.min[2] + seam.max[2], 0, 0.05);
    assert_near(horde_asset_get_clip(asset, 1)->duration, 0.5, 1e-6);
    assert_contains(oven_messages, "clip 'half' will jump");
}

static void clips_of_different_objects_merge(void **state) {
    (void)state;
    model file = oven_begin_worm();
    int prop = add_prop(&file, "'translation': [0, 0, 0]");
    sway(&file);
    model_channel(&file, "throw",
                  (model_keys){prop, "translation", NULL, 2, (float[]){0, 2}, (float[]){0, 0, 0, 0, 0, 8}});
    oven_finish(&file);
    horde_bake_merge merge = {.clip = "sway", .with = "throw"};
    horde_bake_desc desc = {.no_levels = true, EXTRAS(.merges = &merge, .merge_count = 1)};
    const horde_asset *asset = oven_bake(desc);
    assert_int_equal(horde_asset_get_info(asset)->clip_count, 1);
    assert_near(horde_asset_get_clip(asset, 0)->duration, 2, 0);
    assert_near(oven_bounds_at(asset, 0, 0.5).max[2], 2, 0.05);
    assert_near(oven_bounds_at(asset, 0, 0.5).min[0], -1.13, 0.05);
    merge.with = "0";
    assert_contains(oven_refuse(desc, HORDE_ERROR_ARGUMENT), "itself");
    merge.with = "catch";
    assert_contains(oven_refuse(desc, HORDE_ERROR_ARGUMENT), "no clip 'catch'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_still_take_is_not_the_default_clip),
        scratch_test(a_parked_prop_is_no_part_of_the_size),
        scratch_test(a_rest_pose_that_no_clip_shows_does_not_set_the_height),
        scratch_test(a_character_that_only_crawls_keeps_its_standing_height),
        scratch_test(a_clip_in_place_stands_at_its_instance),
        scratch_test(scale_and_turn_apply_to_poses_and_velocity),
        scratch_test(an_early_vrm_is_turned_to_face_z),
        scratch_test(a_cycle_without_its_last_key_loops_evenly),
        scratch_test(clips_of_different_objects_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
