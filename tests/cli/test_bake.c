/* horde bake, info and pose. */
#include "cli/program.h"

static json_t *clip_of(json_t *info, size_t index) {
    return json_array_get(json_object_get(info, "clips"), index);
}

static double number(json_t *object, const char *key) {
    require(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static size_t count_lines(const char *text, const char *start) {
    size_t count = 0;
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        count += strncmp(line, start, strlen(start)) == 0;
    }
    return count;
}

static void flags_reach_the_file_and_its_report(void **state) {
    (void)state;
    program_expect(0, "bake", ZOMBIE, "-o", "z.horde", "--clip", "die", "--clip", "1", "--height", "3", "--fps", "10",
                   "--store", "bones", "--budget", "1M", "--rename", "walk=amble", "--trim", "die=0.25:0.75", "--once",
                   "amble", "--loop", "die", "--in-place", "*", "--marker", "die=thud@0.5", "--socket", "head",
                   "--no-levels", "--keep-order", "--threads", "1");
    assert_contains(program_output, "marker thud at 0.5 s");
    assert_contains(program_output, "once, ground speed 1.66");
    assert_contains(program_output, "sockets: head\n2 clips");
    char *report = strdup(program_output);
    program_expect(0, "info", "z.horde");
    assert_string_equal(program_output, report);
    free(report);

    program_expect(0, "info", "z.horde", "--json");
    json_t *info = program_json();
    assert_string_equal(json_string_value(json_object_get(info, "store")), "bones");
    assert_near(number(info, "size"), 3, 1e-5);
    assert_near(number(info, "vertices"), number(info, "animated_vertices"), 0);
    assert_near(number(json_array_get(json_object_get(info, "lods"), 0), "triangles"), number(info, "triangles"), 0);
    assert_int_equal(json_array_size(json_object_get(info, "lods")), 1);
    assert_string_equal(json_string_value(json_object_get(clip_of(info, 0), "name")), "amble");
    assert_true(json_is_false(json_object_get(clip_of(info, 0), "loop")));
    assert_true(json_is_true(json_object_get(clip_of(info, 1), "loop")));
    assert_near(number(clip_of(info, 0), "ground_speed"), 3 / 1.8, 0.01);
    assert_near(number(clip_of(info, 1), "start"), 0.25, 0);
    assert_near(number(clip_of(info, 1), "duration"), 0.5, 0);
    assert_near(number(clip_of(info, 1), "frames"), 6, 0);
    assert_near(number(json_array_get(json_object_get(clip_of(info, 1), "markers"), 0), "time"), 0.5, 0);
}

static void poses_are_whole_clamped_and_safe_from_odd_names(void **state) {
    (void)state;
    const char *odd = "a\"\\\nv 9 9 9\x1B\xE6\xAD\xBB";
    char rename[64];
    snprintf(rename, sizeof rename, "die=%s", odd);
    program_expect(0, "bake", ZOMBIE, "-o", "z.horde", "--clip", "die", "--rename", rename);
    assert_null(strchr(program_output, 0x1B));
    program_expect(0, "info", "--json", "z.horde");
    json_t *info = program_json();
    assert_string_equal(json_string_value(json_object_get(clip_of(info, 0), "name")), odd);

    program_expect(0, "pose", "z.horde", "--clip", odd, "--time", "100", "--lod", "1", "-o", "late.obj");
    char *text = scratch_read("late.obj", NULL);
    json_t *level = json_array_get(json_object_get(info, "lods"), 1);
    assert_near((double)count_lines(text, "v "), number(level, "vertices"), 0);
    assert_near((double)count_lines(text, "f "), number(level, "triangles"), 0);
    free(text);
    program_expect(0, "pose", "z.horde", "--clip", "0", "--time", "200", "--lod", "1", "-o", "later.obj");
    assert_true(scratch_same_files("late.obj", "later.obj"));
    program_expect(0, "pose", "z.horde", "--time", "0.3", "--lod", "1", "-o", "early.obj");
    assert_false(scratch_same_files("late.obj", "early.obj"));

    program_expect(1, "pose", "z.horde", "--clip", "1", "-o", "x.obj");
    assert_contains(program_errors, "z.horde: there is no clip '1'");
    program_expect(1, "pose", "z.horde", "--lod", "99", "-o", "x.obj");
    assert_contains(program_errors, "no level 99");
    program_expect(1, "pose", "z.horde", "-o", "z.horde");
    assert_contains(program_errors, "would be lost");
}

static void a_model_or_a_recipe_stands_for_a_baked_file(void **state) {
    (void)state;
    program_expect(0, "info", ZOMBIE);
    assert_contains(program_output, " walk ");
    require(symlink(ZOMBIE, "zombie.glb") == 0);
    scratch_write_text("Recipe.JSON", "{\"inputs\": \"zombie.glb\", \"keep_clips\": \"run\", \"no_levels\": true}");
    program_expect(0, "info", "Recipe.JSON");
    assert_contains(program_output, "\n1 clip, ");
    program_expect(0, "bake", "Recipe.JSON", "--clip", "idle", "--clip", "walk", "-o", "z.horde");
    assert_contains(program_output, "\n2 clips, ");
}

static void bad_files_are_named_and_the_output_stays(void **state) {
    (void)state;
    program_expect(0, "bake", ZOMBIE, "--no-levels", "-o", "z.horde");
    size_t size = 0;
    char *bytes = scratch_read("z.horde", &size);
    scratch_write("copy.horde", bytes, size);
    scratch_write("no-extension", bytes, size);
    scratch_write("cut", bytes, size / 2);
    free(bytes);
    bytes = scratch_read(ZOMBIE, &size);
    scratch_write("cut.glb", bytes, size / 2);
    free(bytes);
    scratch_write_text("notes.glb", "These are only some notes, and more of them than a header is long.");
    scratch_write_text("notes.horde", "These are only some notes, and more of them than a header is long.");

    program_expect(0, "info", "no-extension");
    static const char *const cases[][3] = {
        {"bake", "lost.glb", "No such file"},    {"bake", "cut.glb", "cut short"},       {"bake", "notes.glb", "not a"},
        {"bake", "copy.horde", "baked already"}, {"pose", "lost.horde", "No such file"}, {"pose", "cut", "cut short"},
        {"pose", "notes.horde", "not a"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        program_expect(1, cases[i][0], cases[i][1], "-o", "z.horde");
        assert_contains(program_errors, cases[i][1]);
        assert_contains(program_errors, cases[i][2]);
        assert_true(scratch_same_files("z.horde", "copy.horde"));
    }
}

static void wrong_usage_exits_with_two(void **state) {
    (void)state;
    static const char *const flags[] = {"--fps=0",        "--tolerance=nan", "--height=1,8",  "--store=atlas",
                                        "--budget=8X",    "--rename=walk",   "--trim=walk=1", "--trim=walk=2:1",
                                        "--marker=a=b",   "--marker=a@1",    "--threads=0",   "--colour",
                                        "--trim=walk=:0", "--height=",       "--marker=a=b@", "--dye=a=0",
                                        "--dye=a=5",      "--dye=a",         "--variant=a",   "--variant-of=a=b"};
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++) {
        program_expect(2, "bake", ZOMBIE, "-o", "z.horde", flags[i]);
    }
    program_expect(2, "bake", ZOMBIE, "-o", "z.horde", "--fps=30", "--tolerance=1");
    program_expect(2, "bake", ZOMBIE);
    program_expect(2, "bake", "-o", "z.horde");
    program_expect(2, "info", "--json");
    program_expect(2, "info", "a", "b");
    program_expect(2, "pose", ZOMBIE);
    program_expect(2, "pose", ZOMBIE, "-o", "a.obj", "--time", "soon");
    program_expect(2, "pose", ZOMBIE, "-o", "a.obj", "--lod", "-1");
    assert_int_not_equal(access("z.horde", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(flags_reach_the_file_and_its_report),
        scratch_test(poses_are_whole_clamped_and_safe_from_odd_names),
        scratch_test(a_model_or_a_recipe_stands_for_a_baked_file),
        scratch_test(bad_files_are_named_and_the_output_stays),
        scratch_test(wrong_usage_exits_with_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
