/* The models in assets/ are what tools/zombie writes. */
#include "support/check.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/wait.h>

#define FRESH_FOLDER BUILD_DIR "/tests/zombie"
/* Sines differ in their last bits from one C library to another, and nearly straight limbs magnify that. */
#define ROUNDING 1e-4

enum {
    FLOAT_COMPONENT = 5126
};

typedef struct glb {
    json_t *json;
    char *binary;
} glb;

static char *read_chunk(FILE *file, size_t *size) {
    uint32_t header[2] = {0};
    require(fread(header, sizeof header, 1, file) == 1);
    *size = header[0];
    char *bytes = malloc(*size);
    require(bytes && fread(bytes, *size, 1, file) == 1);
    return bytes;
}

static glb read_glb(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.glb", folder, name);
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 12, SEEK_SET) == 0);
    size_t size = 0;
    char *text = read_chunk(file, &size);
    glb result = {.json = json_loadb(text, size, 0, NULL)};
    require(result.json);
    result.binary = read_chunk(file, &size);
    free(text);
    fclose(file);
    return result;
}

static int run_generator(const char *arguments) {
    char command[4096];
    snprintf(command, sizeof command, "'%s/tools/make-zombie' %s", BUILD_DIR, arguments);
    int status = system(command);
    require(WIFEXITED(status));
    return WEXITSTATUS(status);
}

// NOLINTNEXTLINE(misc-no-recursion): JSON is a tree, and this one is a few levels deep.
static void check_same_json(json_t *actual, json_t *expected) {
    require(actual && json_typeof(actual) == json_typeof(expected));
    if (json_is_object(expected)) {
        assert_int_equal(json_object_size(actual), json_object_size(expected));
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(expected, key, value) {
            check_same_json(json_object_get(actual, key), value);
        }
    } else if (json_is_array(expected)) {
        assert_int_equal(json_array_size(actual), json_array_size(expected));
        for (size_t i = 0; i < json_array_size(expected); i++) {
            check_same_json(json_array_get(actual, i), json_array_get(expected, i));
        }
    } else if (json_is_real(expected)) {
        assert_near(json_real_value(actual), json_real_value(expected), ROUNDING);
    } else {
        assert_true(json_equal(actual, expected));
    }
}

static size_t integer_at(json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

static void check_same_view(const glb *actual, const glb *expected, size_t index) {
    json_t *view = json_array_get(json_object_get(expected->json, "bufferViews"), index);
    /* Each accessor has the view of the same index, and the image's comes last. */
    json_t *accessor = json_array_get(json_object_get(expected->json, "accessors"), index);
    size_t start = integer_at(view, "byteOffset"), size = integer_at(view, "byteLength");
    if (integer_at(accessor, "componentType") != FLOAT_COMPONENT) {
        assert_memory_equal(actual->binary + start, expected->binary + start, size);
        return;
    }
    for (size_t offset = start; offset < start + size; offset += sizeof(float)) {
        float actual_value, expected_value;
        memcpy(&actual_value, actual->binary + offset, sizeof(float));
        memcpy(&expected_value, expected->binary + offset, sizeof(float));
        assert_near(actual_value, expected_value, ROUNDING);
    }
}

static void check_same_file(const char *name) {
    glb fresh = read_glb(FRESH_FOLDER, name), committed = read_glb(SOURCE_DIR "/assets", name);
    check_same_json(fresh.json, committed.json);
    size_t view_count = json_array_size(json_object_get(committed.json, "bufferViews"));
    assert_true(view_count > 0);
    for (size_t i = 0; i < view_count; i++) {
        check_same_view(&fresh, &committed, i);
    }
    json_decref(fresh.json);
    json_decref(committed.json);
    free(fresh.binary);
    free(committed.binary);
}

static void it_writes_the_committed_files(void **state) {
    (void)state;
    assert_int_equal(run_generator("'" FRESH_FOLDER "'"), 0);
    check_same_file("zombie");
    check_same_file("zombie-varied");
    check_same_file("survivor");
    check_same_file("props");
}

static void it_tells_failure_from_wrong_usage(void **state) {
    (void)state;
    assert_int_equal(run_generator("'" BUILD_DIR "/no such folder'"), 1);
    assert_int_equal(run_generator(""), 2);
    assert_int_equal(run_generator("--help"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_writes_the_committed_files),
        cmocka_unit_test(it_tells_failure_from_wrong_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
