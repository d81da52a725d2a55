/* The fuzzer's inputs as they are, and a quick seeded pass of changes to them. */
#include "fixture.h"
#include "mutate.h"

#include <glob.h>

enum {
    ROUNDS = 200,
    CAPACITY = 1 << 16
};

static void mutate_and_bake(fixture *test, const char *path, test_random *random) {
    static uint8_t data[CAPACITY];
    size_t original_size;
    char *original = read_bytes(path, &original_size);
    require(original_size < CAPACITY);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        size_t size = original_size;
        memcpy(data, original, size);
        for (uint32_t change = 0; change < round % 4; change++) {
            size = mutate_model(data, size, CAPACITY, random);
        }
        write_bytes("mutant", data, size);
        IMPORT(test, "mutant"); /* validates whatever loads */
        if (!bake_or_refuse("mutant", random_bits(random), &test->error)) {
            fail_msg("%s, round %u: %s", path, round, test->error.message);
        }
    }
    free(original);
}

static void changed_models_bake_or_are_refused(void **state) {
    glob_t found;
    require(glob(SOURCE_DIR "/tests/fuzz/gltf/*", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        mutate_and_bake(*state, found.gl_pathv[i], &(test_random){1});
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(changed_models_bake_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
