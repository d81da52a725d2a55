/* Clip settings, root motion, budgets and recipes. */
#include "bake/oven.h"

#include <sys/stat.h>

static void clips_are_kept_renamed_and_cut(void **state) {
    (void)state;
    oven_write_two_clips();
    const horde_asset *asset = oven_bake((horde_bake_desc){.keep_clips = NAMES("fall", "0", "1"), .no_levels = true});
    assert_int_equal(horde_asset_get_info(asset)->clip_count, 2);
    assert_string_equal(horde_asset_get_clip(asset, 0)->name, "sway");
    float halfway = oven_bounds_at(asset, 1, 1).min[0];

    asset = oven_bake((horde_bake_desc){
        CLIPS({"fall", "tip", .to = 1}, {"1", "land", .from = 1}, {"land", .loop = HORDE_BAKE_LOOP_YES}),
        .keep_clips = NAMES("fall")});
    assert_int_equal(horde_asset_get_info(asset)->clip_count, 2);
    const horde_clip *land = horde_asset_get_clip(asset, horde_asset_find_clip(asset, "land"));
    assert_true(land->start == 2 && land->duration == 1 && land->loop);
    assert_false(horde_asset_get_clip(asset, 0)->loop);
    assert_near(oven_bounds_at(asset, 0, 1).min[0], halfway, 0.04);
    assert_near(oven_bounds_at(asset, 1, 0).min[0], halfway, 0.04);
}

static void markers_are_sorted_and_kept_once(void **state) {
    (void)state;
    oven_write_two_clips();
    const horde_bake_marker markers[] = {{"end", 1.0004F}, {"step", 0.25F}, {"end", 1.0004F}};
    const horde_asset *asset =
        oven_bake((horde_bake_desc){CLIPS({"*", .markers = markers, .marker_count = 3}), .no_levels = true});
    assert_int_equal(horde_asset_get_info(asset)->marker_count, 4);
    assert_string_equal(horde_asset_get_marker(asset, 0)->name, "step");
    assert_near(horde_asset_get_marker(asset, 1)->time, 1, 0);
    assert_int_equal(horde_asset_get_marker(asset, 2)->clip, 1);
}

static void root_motion_comes_out_and_the_bob_stays(void **state) {
    (void)state;
    model file = oven_begin_worm();
    model_channel(&file, "walk",
                  (model_keys){WORM_FIRST_JOINT, "translation", NULL, 3, (float[]){1, 2, 3},
                               (float[]){0, 0, 0, 4, 0.5F, -4, 6, 0, -8}});
    worm_bend(&file, "topple", 0, 2, (float[]){0, 1}, (float[]){0, 1});
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.no_levels = true});
    assert_false(horde_asset_get_clip(asset, 0)->loop);
    assert_near(horde_asset_get_clip(asset, 0)->ground_velocity[0], 0, 0);
    assert_contains(oven_messages, "clip 'walk' travels");

    asset = oven_bake((horde_bake_desc){CLIPS({"*", .in_place = true}), .height = 2, .no_levels = true});
    const horde_clip *walk = horde_asset_get_clip(asset, 0);
    assert_true(walk->loop);
    assert_near(walk->ground_velocity[0], 1.5, 1e-5);
    assert_near(walk->ground_velocity[1], 0, 0);
    assert_near(walk->ground_velocity[2], -2, 1e-5);
    horde_bounds middle = oven_bounds_at(asset, 0, 1);
    assert_near(middle.min[1], 0.25, 0.02);
    assert_near(middle.max[0] - 0.125, 0.5, 0.02);
    assert_near(horde_asset_get_clip(asset, 1)->ground_velocity[0], 0, 0);
}

static void a_budget_chooses_the_store_or_names_the_least_size(void **state) {
    (void)state;
    oven_write_two_clips();
    horde_bake_desc desc = {.frames_per_second = 30, .no_levels = true};
    uint64_t as_vertices = horde_asset_get_info(oven_bake(desc))->animation_bytes;
    desc.budget = as_vertices;
    assert_int_equal(horde_asset_get_info(oven_bake(desc))->store, HORDE_STORE_VERTICES);
    assert_contains(oven_messages, "chose to store vertices");
    desc.budget--;
    const horde_asset_info *info = horde_asset_get_info(oven_bake(desc));
    assert_int_equal(info->store, HORDE_STORE_BONES);
    assert_contains(oven_messages, "chose to store bones");

    char least[64];
    snprintf(least, sizeof least, "least possible size is %u bytes", (unsigned)info->animation_bytes);
    desc.budget = 1000;
    assert_contains(oven_refuse(desc, HORDE_ERROR_LIMIT), least);
    desc.store = HORDE_STORE_VERTICES;
    assert_contains(oven_refuse(desc, HORDE_ERROR_LIMIT), "as bones it would be");
}

static void large_animation_becomes_bones(void **state) {
    (void)state;
    model file;
    model_begin(&file, ".");
    worm_add(&file, (worm){2, 50, 40});
    worm_bend(&file, "long", 1, 2, (float[]){0, 40}, (float[]){0, 1});
    oven_finish(&file);
    const horde_asset *asset = oven_bake((horde_bake_desc){.frames_per_second = 30, .no_levels = true});
    assert_int_equal(horde_asset_get_info(asset)->store, HORDE_STORE_BONES);
}

static void wrong_options_name_the_cause(void **state) {
    (void)state;
    oven_write_two_clips();
    const struct {
        horde_bake_desc desc;
        const char *message;
    } cases[] = {
        {{.keep_clips = NAMES("run")}, "model.gltf: there is no clip 'run'; clips 0 to 1 are 'sway', 'fall'"},
        {{CLIPS({"2", .in_place = true})}, "no clip '2'"},
        {{CLIPS({"sway", .name = "fall"})}, "two clips would be named 'fall'"},
        {{CLIPS({"sway", .name = "\xFF"})}, "UTF-8"},
        {{CLIPS({"sway", .to = 1.5F})}, "lasts 1 s"},
        {{CLIPS({"sway", .from = 0.5F, .to = 0.25F})}, "earlier"},
        {{CLIPS({"sway", .markers = &(horde_bake_marker){"late", 2}, .marker_count = 1})}, "marker 'late'"},
        {{CLIPS({.name = "lost"})}, "lacks its source"},
        {{.sockets = NAMES("hand")}, "no joint 'hand'"},
        {{.meshes = NAMES("")}, "empty"},
        {{.tolerance = NAN}, "the tolerance"},
        {{.height = -1}, "the height"},
        {{.tolerance = 1, .frames_per_second = 30}, "not both"},
        {{.store = (horde_store)3}, "unknown store"},
        {{CLIPS({"sway", .loop = (horde_bake_loop)3})}, "unknown loop setting"},
        {{CLIPS({"sway", .marker_count = 1})}, "a marker lacks its name"},
        {{CLIPS({"sway", .markers = &(horde_bake_marker){"", 0}, .marker_count = 1})}, "the name of a marker"},
        {{.clip_count = 1}, "a clip lacks its source"},
        {{.sockets.count = 1}, "name 1 of the sockets is missing"},
        {{.threads = 1025}, "the number of threads is 1025"},
        {{CLIPS({"sway", .reserved = {1}})}, "horde_bake_clip was not zeroed"},
        {{.reserved = {1}}, "not zeroed"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_contains(oven_refuse(cases[i].desc, HORDE_ERROR_ARGUMENT), cases[i].message);
    }
    assert_null(horde_bake(NULL, NULL));
}

static void assert_same_bake(horde_bake_desc first, horde_bake_desc second) {
    first = oven_desc(first);
    second = oven_desc(second);
    assert_int_equal(horde_bake_to_file(&first, "first.horde", NULL), HORDE_OK);
    assert_int_equal(horde_bake_to_file(&second, "second.horde", NULL), HORDE_OK);
    assert_true(scratch_same_files("first.horde", "second.horde"));
}

static void a_recipe_from_windows_equals_the_same_options(void **state) {
    (void)state;
    oven_write_two_clips();
    assert_int_equal(mkdir("recipes", 0777), 0);
    scratch_write_text(
        "recipes/worm.json",
        "\xEF\xBB\xBF{\r\n\"inputs\": [\"..\\\\model.gltf\"], \"height\": 2, \"fps\": 12,\r\n"
        "\"store\": \"bones\", \"budget\": \"1.5 MiB\", \"sockets\": \"joint2\", \"keep_clips\": [1],\r\n"
        "\"meshes\": [\"worm\"], \"skip_meshes\": null, \"no_levels\": true, \"threads\": 2,\r\n"
        "\"clips\": [{\"source\": 1, \"name\": \"d\xC3\xA9g\xC3\xA2t\", \"from\": 0.5, \"to\": 1.5,\r\n"
        "\"loop\": true, \"in_place\": true, \"markers\": [{\"name\": \"thud\", \"time\": 1}]}]}\r\n");
    horde_bake_clip clip = {"fall", "d\xC3\xA9g\xC3\xA2t",           0.5F, 1.5F, HORDE_BAKE_LOOP_YES,
                            true,   &(horde_bake_marker){"thud", 1}, 1,    {0}};
    horde_bake_desc same = {.clips = &clip,
                            .clip_count = 1,
                            .keep_clips = NAMES("fall"),
                            .sockets = NAMES("joint2"),
                            .height = 2,
                            .frames_per_second = 12,
                            .store = HORDE_STORE_BONES,
                            .no_levels = true};
    assert_same_bake((horde_bake_desc){.recipe = "recipes/worm.json"}, same);

    same.frames_per_second = 0;
    same.tolerance = 2;
    clip.loop = HORDE_BAKE_LOOP_NO;
    assert_same_bake(
        (horde_bake_desc){.recipe = "recipes/worm.json", .tolerance = 2, CLIPS({"fall", .loop = HORDE_BAKE_LOOP_NO})},
        same);
}

static void wrong_recipes_name_the_file_and_the_key(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"tolerence\": 1}", "recipe.json: unknown key \"tolerence\"; the keys here are 'inputs'"},
        {"{\"clips\": [{\"source\": 0, \"looping\": true}]}", "unknown key \"looping\""},
        {"{\"clips\": [{\"name\": \"a\"}]}", "each have a \"source\""},
        {"{\"clips\": {}}", "must be a list"},
        {"{\"clips\": [{\"source\": 0, \"from\": -1}]}", "\"from\" must be"},
        {"{\"fps\": \"30\"}", "\"fps\" must be a number"},
        {"{\"no_levels\": 1}", "true or false"},
        {"{\"budget\": \"8X\"}", "such as \"8M\""},
        {"{\"store\": \"atlas\"}", "\"store\" must be"},
        {"{\"fps\": 30,\n\"fps\": 60}", "line 2"},
        {"{\"inputs\": [\"\"]}", "\"inputs\" must be a path"},
        {"{\"keep_clips\": [0.5]}", "a clip's name or index"},
        {"{\"threads\": 0}", "\"threads\" must be a whole number from 1 to 1024"},
        {"{\"fps\": 30 // smooth\n}", "JSON has no comments"},
        {"{\"fps\": 30,}", "no comma after the last"},
        {"{\"meshes\": [\"worm\",]}", "no comma after the last"},
        {"[]", "one JSON object"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        scratch_write_text("recipe.json", cases[i][0]);
        assert_contains(oven_refuse((horde_bake_desc){.recipe = "recipe.json"}, HORDE_ERROR_FORMAT), cases[i][1]);
    }
    scratch_write_text("recipe.json", "{\"tolerance\": 500}");
    assert_contains(oven_refuse((horde_bake_desc){.recipe = "recipe.json"}, HORDE_ERROR_ARGUMENT),
                    "recipe.json: the tolerance is 500");
    assert_contains(oven_refuse((horde_bake_desc){.recipe = "lost.json"}, HORDE_ERROR_IO), "lost.json: No such file");
}

static void follow_progress(void *user, float done) {
    float *last = user;
    assert_true(done > *last && done <= 1);
    *last = done;
}

static void progress_rises_to_one(void **state) {
    (void)state;
    oven_write_two_clips();
    float last = -1;
    oven_bake((horde_bake_desc){.on_progress = follow_progress, .user = &last, .threads = 3});
    assert_near(last, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(clips_are_kept_renamed_and_cut),
        scratch_test(markers_are_sorted_and_kept_once),
        scratch_test(root_motion_comes_out_and_the_bob_stays),
        scratch_test(a_budget_chooses_the_store_or_names_the_least_size),
        scratch_test(large_animation_becomes_bones),
        scratch_test(wrong_options_name_the_cause),
        scratch_test(a_recipe_from_windows_equals_the_same_options),
        scratch_test(wrong_recipes_name_the_file_and_the_key),
        scratch_test(progress_rises_to_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
