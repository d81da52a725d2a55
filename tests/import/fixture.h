/* Small models that tests write, change and import, in a temporary folder. */
#ifndef HORDE_TESTS_IMPORT_FIXTURE_H
#define HORDE_TESTS_IMPORT_FIXTURE_H

#include "import/rig.h"
#include "support/check.h"
#include "support/outside.h"

#include <jansson.h>

#ifdef HORDE_WITHOUT_DRACO
#define HAS_DRACO false
#else
#define HAS_DRACO true
#endif

typedef struct fixture {
    char folder[64];
    json_t *document; /* starts as sample_document() */
    horde_bake_desc desc;
    horde_rig rig;
    horde_error error;
    char messages[8192]; /* of the last import, a line each */
} fixture;

/* Each test runs in a folder of its own, "model", inside another. */
int fixture_setup(void **state);
int fixture_teardown(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_setup, fixture_teardown)

/* A unit square, "body", whose bottom follows the joint "hips" and whose top follows "spine". In the clip "lean" the
 * spine moves 1 along X in a second. */
json_t *sample_document(void);

enum {
    SAMPLE_POSITIONS,
    SAMPLE_INDICES,
    SAMPLE_JOINTS,
    SAMPLE_WEIGHTS,
    SAMPLE_MATRICES,
    SAMPLE_TIMES,
    SAMPLE_MOVES,
    SAMPLE_UVS
};

#define PRIMITIVE "meshes/0/primitives/0/"

/* Sets the member at a path such as "nodes/0/name" to JSON written with single quotes; empty text removes it. */
HORDE_PRINTF(3) void put(json_t *document, const char *path, const char *format, ...);
/* These return the index of what they add. */
int add_view(json_t *document, const void *data, size_t size);
int add_accessor(json_t *document, const char *type, int component, int count, const void *data, size_t size);
#define ADD(document, type, component, count, element, ...)                                                            \
    add_accessor(document, type, component, count, (element[]){__VA_ARGS__}, sizeof((element[]){__VA_ARGS__}))
#define ADD_FLOATS(document, type, count, ...) ADD(document, type, 5126, count, float, __VA_ARGS__)

void write_bytes(const char *path, const void *data, size_t size);
void write_document(const char *path, const json_t *document);
void write_png(const char *path, int width, int height, uint32_t abgr);
/* Free the result, which has a zero after it. */
char *read_bytes(const char *path, size_t *size);
/* With the first `old` replaced; frees `text`. */
char *replaced(char *text, const char *old, const char *new);
/* Writes a copy with each pair of `edits` replaced; they end with NULL. Returns `to`. */
const char *edited(const char *from, const char *to, const char *const *edits);

/* `paths` ends with NULL. Fails the test if the files load as a rig that is not valid. */
horde_status import_files(fixture *test, const char *const *paths);
#define IMPORT(test, ...) import_files(test, (const char *[]){__VA_ARGS__, NULL})
/* Writes test->document as "model.gltf", and imports that. */
horde_status import_document(fixture *test);
/* The same, for a document that must be accepted. Returns its first mesh. */
const horde_rig_mesh *accept_document(fixture *test);
#define assert_imported(test, call) check_imported(test, call, __FILE__, __LINE__)
void check_imported(const fixture *test, horde_status status, const char *file, int line);

#define assert_floats(actual, ...)                                                                                     \
    check_floats(actual, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float), __FILE__,       \
                 __LINE__)
void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line);

typedef struct baked_pose {
    uint32_t count;
    float *positions; /* free these */
    float bounds[6];  /* the least corner, then the greatest */
} baked_pose;

/* Bakes the files, and poses the result. */
baked_pose bake_pose(fixture *test, const char *const *paths, uint32_t clip, double seconds);
#define assert_bounds_at(test, paths, clip, seconds, ...)                                                              \
    do {                                                                                                               \
        baked_pose pose = bake_pose(test, paths, clip, seconds);                                                       \
        free(pose.positions);                                                                                          \
        assert_floats(pose.bounds, __VA_ARGS__);                                                                       \
    } while (0)
#define FILES(...) ((const char *[]){__VA_ARGS__, NULL})

#endif
