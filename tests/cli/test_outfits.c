/* What info, pose and export make of pieces, dyes and variants. */
#include "cli/program.h"

/* Two triangles, "mesh#0" and "hat", with three variants. */
#define MODEL (SOURCE_DIR "/tests/fuzz/gltf/variants.gltf")

static void assert_json(json_t *value, const char *expected) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    require(text);
    assert_string_equal(text, expected);
    free(text);
}

static void info_lists_the_names_that_flags_take(void **state) {
    (void)state;
    program_expect(0, "bake", MODEL, "--piece=hat", "--dye=material#0=3", "-o", "a.horde");
    assert_contains(program_output, "\nmeshes: mesh#0, hat\n");
    assert_contains(program_output, "\npieces: hat\nvariants: a, a#1, variant#2\ndye slots: 3\n");
    program_expect(0, "info", "a.horde", "--json");
    json_t *info = program_json();
    json_t *names = json_object_get(info, "names");
    assert_int_equal(json_object_size(names), 6);
    assert_json(json_object_get(names, "pieces"), "[\"hat\"]");
    assert_json(json_object_get(info, "variants"), "[\"a\",\"a#1\",\"variant#2\"]");
    assert_json(json_object_get(info, "masks"), "[]");
    assert_json(json_object_get(info, "dye_slots"), "[3]");
    assert_true(json_is_integer(json_object_get(info, "materials")) &&
                json_is_integer(json_object_get(info, "joints")));

    program_expect(0, "bake", MODEL, "--no-variety", "-o", "a.horde");
    program_expect(0, "info", "a.horde", "--json");
    assert_json(json_object_get(program_json(), "texture_bytes"), "84"); /* 4x4, 2x2 and 1x1 */

    const char *released = SOURCE_DIR "/tests/releases/1.0/bones.horde";
    program_expect(0, "info", released, "--json");
    assert_json(json_object_get(program_json(), "meshes"), "[]");
}

static void assert_pose_ends(const char *flag, const char *expected) {
    program_expect(0, "pose", "a.horde", flag, "-o", "a.obj");
    char *text = scratch_read("a.obj", NULL);
    assert_string_equal(strstr(text, "\ng ") + 1, expected);
    free(text);
}

static void pose_and_export_write_one_outfit(void **state) {
    (void)state;
    program_expect(0, "bake", MODEL, "--piece=hat", "--piece=mesh#0", "-o", "a.horde");
    assert_pose_ends("--time=0", "g material_0\nf 1/1/1 2/2/2 3/3/3\no mesh#0\ng material_1\nf 4/4/4 5/5/5 6/6/6\n");
    assert_pose_ends("--piece=mesh#0", "g material_1\nf 1/1/1 2/2/2 3/3/3\n");
    program_expect(1, "pose", "a.horde", "--no-pieces", "-o", "a.obj");
    assert_contains(program_errors, "no triangle is worn");
    program_expect(1, "pose", "a.horde", "--piece=cap", "-o", "a.obj");
    assert_contains(program_errors, "a.horde: there is no piece 'cap': the asset has 'hat', 'mesh#0'");
    program_expect(2, "pose", "a.horde", "--piece=hat", "--no-pieces", "-o", "a.obj");

    program_expect(0, "export", "a.horde", "--to=vat", "-o", "all");
    program_expect(0, "export", "a.horde", "--to=vat", "--piece=hat", "-o", "hat");
    program_expect(0, "export", "a.horde", "--to=vat", "--piece=hat", "--variant=a", "-o", "same");
    program_expect(0, "export", "a.horde", "--to=vat", "--piece=hat", "--variant=a#1", "-o", "other");
    assert_false(scratch_same_files("hat/a-vat.glb", "all/a-vat.glb"));
    assert_true(scratch_same_files("hat/a-vat.glb", "same/a-vat.glb"));
    assert_false(scratch_same_files("hat/a-vat.glb", "other/a-vat.glb"));
    program_expect(1, "export", "a.horde", "--to=sprites", "--variant=b", "-o", "none");
    assert_contains(program_errors, "no variant 'b'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(info_lists_the_names_that_flags_take),
        scratch_test(pose_and_export_write_one_outfit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
