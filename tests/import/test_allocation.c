/* Imports of each format, and retargeting, that run out of memory. test_fbx_scenes.c does the same with its scenes. */
#include "person.h"
#include "starve.h"

static void each_format_may_run_out(void **state) {
    fixture *test = *state;
    static const char *const models[] = {
        SOURCE_DIR "/tests/fuzz/gltf/features.glb", SOURCE_DIR "/tests/fuzz/gltf/meshopt.gltf",
        SOURCE_DIR "/tests/fuzz/gltf/draco.gltf",   SOURCE_DIR "/tests/fuzz/gltf/instances.gltf",
        SOURCE_DIR "/tests/fuzz/gltf/square.iqm",   SOURCE_DIR "/tests/import/data/square.fbx"};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        assert_imported(test, starve_import(test, FILES(models[i], models[i])));
    }
}

static void retargeting_may_run_out(void **state) {
    fixture *test = *state;
    test_random random = {1};
    for (int humanoid = 0; humanoid < 2; humanoid++) {
        person model = random_person(&random, humanoid ? VRM_1 : NAMELESS);
        person lender = humanoid ? random_person(&random, MIXAMO) : model;
        lender.thigh *= 1.6F;
        model.still = lender.no_mesh = true;
        write_person(&model, "model.gltf");
        write_person(&lender, "clip.gltf");
        assert_imported(test, starve_import(test, FILES("model.gltf", "clip.gltf")));
        assert_contains(test->messages, "retargeted");
        assert_int_equal(strstr(test->messages, "by joint name") == NULL, humanoid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_format_may_run_out),
        FIXTURE_TEST(retargeting_may_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
