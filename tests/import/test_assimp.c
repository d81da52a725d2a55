/* Collada. */
#include "fixture.h"

#define COLLADA SOURCE_DIR "/tests/import/data/square.dae"

/* Assimp 5.2 leaks its morph keys, and its parse tree when it gives up. */
/* NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer looks for this name. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libassimp";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void collada_animations_play_together(void **state) {
    fixture *test = *state;
    assert_imported(test, IMPORT(test, COLLADA));
    assert_int_equal(test->rig.clip_count, 1);
    assert_string_equal(test->messages, "");
    assert_bounds_at(test, FILES(COLLADA), 0, 0.5, 0, 0.125F, 0, 1.5F, 1.125F, 0);
}

static void a_collada_skin_keeps_its_own_bind_shape(void **state) {
    const char *path =
        edited(COLLADA, "a.dae",
               FILES("<source id=\"joints\">",
                     "<bind_shape_matrix>3 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix><source id=\"joints\">"));
    assert_bounds_at(*state, FILES(path), 0, 0, 0, 0, 0, 3, 1, 0);
}

static void an_emissive_texture_gets_its_uv_set_or_a_warning(void **state) {
    fixture *test = *state;
    const char *source = SOURCE_DIR "/tests/import/data/two_uv_sets.dae";
    write_png("a.png", 1, 1, 0xFFFFFFFF);
    assert_imported(test, IMPORT(test, edited(source, "a.dae", FILES(NULL))));
    assert_floats(test->rig.meshes->uvs, 0.75F);
    assert_string_equal(test->messages, "");
    const char *textured = "<texture texture='sampler' texcoord='UV0'/>";
    assert_imported(test, IMPORT(test, edited(source, "a.dae", FILES("<color>0 0 0 1</color>", textured))));
    assert_floats(test->rig.meshes->uvs, 0.25F);
    assert_floats(test->rig.materials->emissive, 0, 0, 0);
    assert_contains(test->messages, "the emissive texture of material");
}

static void collada_animations_of_one_joint_stay_apart(void **state) {
    fixture *test = *state;
    static const char library[] = "<library_animation_clips><animation_clip name='a'/><animation_clip "
                                  "name='b'/></library_animation_clips><scene>";
    const char *path =
        edited(COLLADA, "a.dae", FILES("Rig_hips/location.Z", "Rig_spine/location.X", "<scene>", library));
    assert_bounds_at(test, FILES(path), 0, 1, 0, 0, 0, 2, 1, 0);
    assert_bounds_at(test, FILES(path), 1, 1, 0, 0, 0, 1.25F, 1, 0);
    assert_contains(test->messages, "library of clips is not read");
}

static void a_file_named_as_gltf_or_fbx_never_reaches_assimp(void **state) {
    fixture *test = *state;
    assert_int_equal(IMPORT(test, edited(COLLADA, "mod.GLB", FILES(NULL))), HORDE_ERROR_FORMAT);
    assert_contains(test->error.message, "is Collada");
    assert_int_equal(IMPORT(test, edited(COLLADA, "mod.fbx", FILES(NULL))), HORDE_ERROR_FORMAT);
}

static void cut_files_are_refused(void **state) {
    fixture *test = *state;
    size_t size;
    char *text = read_bytes(COLLADA, &size);
    for (size_t cut = 1; cut < size - 2; cut += 23) {
        write_bytes("cut", text, cut);
        if (IMPORT(test, "cut") != HORDE_ERROR_FORMAT) {
            fail_msg("cut at %zu: %s", cut, test->error.message);
        }
    }
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(collada_animations_play_together),
        FIXTURE_TEST(a_collada_skin_keeps_its_own_bind_shape),
        FIXTURE_TEST(an_emissive_texture_gets_its_uv_set_or_a_warning),
        FIXTURE_TEST(collada_animations_of_one_joint_stay_apart),
        FIXTURE_TEST(a_file_named_as_gltf_or_fbx_never_reaches_assimp),
        FIXTURE_TEST(cut_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
