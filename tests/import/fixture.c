#include "fixture.h"

#include <ftw.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void record_message(void *user, horde_bake_message kind, const char *text) {
    fixture *test = user;
    size_t used = strlen(test->messages);
    snprintf(test->messages + used, sizeof test->messages - used, "%s: %s\n",
             kind == HORDE_BAKE_WARNING ? "warning" : "note", text);
}

int fixture_setup(void **state) {
    fixture *test = malloc(sizeof *test);
    require(test);
    *test = (fixture){.folder = "/tmp/horde-import-XXXXXX",
                      .document = sample_document(),
                      .desc = {.on_message = record_message, .user = test}};
    *state = test;
    return !mkdtemp(test->folder) || chdir(test->folder) || mkdir("model", 0700) || chdir("model");
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int fixture_teardown(void **state) {
    fixture *test = *state;
    int failed = chdir("/") || nftw(test->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    horde_rig_free(&test->rig);
    json_decref(test->document);
    free(test);
    return failed;
}

void write_bytes(const char *path, const void *data, size_t size) {
    remove(path); /* some file systems wait for the disk when a file is overwritten */
    FILE *file = fopen(path, "wb");
    require(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_png(const char *path, int width, int height, uint32_t abgr) {
    uint32_t *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
    require(pixels);
    for (int i = 0; i < width * height; i++) {
        pixels[i] = abgr;
    }
    assert_true(stbi_write_png(path, width, height, 4, pixels, 0));
    free(pixels);
}

char *read_bytes(const char *path, size_t *size) {
    struct stat facts;
    FILE *file = fopen(path, "rb");
    require(file && fstat(fileno(file), &facts) == 0);
    char *data = calloc((size_t)facts.st_size + 1, 1);
    require(data);
    *size = fread(data, 1, (size_t)facts.st_size, file);
    fclose(file);
    return data;
}

const char *edited(const char *from, const char *to, const char *const *edits) {
    size_t size;
    char *text = read_bytes(from, &size);
    for (; *edits; edits += 2) {
        text = replaced(text, edits[0], edits[1]);
    }
    write_bytes(to, text, strlen(text));
    free(text);
    return to;
}

char *replaced(char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    char *result;
    require(at && asprintf(&result, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old)) >= 0);
    free(text);
    return result;
}

static horde_bake_desc describe(fixture *test, const char *const *paths) {
    horde_bake_desc desc = test->desc;
    desc.inputs.names = paths;
    while (paths[desc.inputs.count]) {
        desc.inputs.count++;
    }
    test->messages[0] = 0;
    test->error = (horde_error){0};
    return desc;
}

horde_status import_files(fixture *test, const char *const *paths) {
    horde_bake_desc desc = describe(test, paths);
    horde_rig_free(&test->rig);
    horde_status status = horde_rig_import(&desc, &test->rig, &test->error);
    const char *broken = status == HORDE_OK ? horde_rig_validate(&test->rig) : NULL;
    if (broken) {
        fail_msg("%s", broken);
    }
    return status;
}

horde_status import_document(fixture *test) {
    write_document("model.gltf", test->document);
    return IMPORT(test, "model.gltf");
}

void check_imported(const fixture *test, horde_status status, const char *file, int line) {
    if (status != HORDE_OK) {
        print_error("%s\n", test->error.message);
        _fail(file, line);
    }
}

const horde_rig_mesh *accept_document(fixture *test) {
    assert_imported(test, import_document(test));
    return test->rig.meshes;
}

void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line) {
    require(actual);
    for (size_t i = 0; i < count; i++) {
        check_near(actual[i], expected[i], 1e-3, file, line);
    }
}

baked_pose bake_pose(fixture *test, const char *const *paths, uint32_t clip, double seconds) {
    assert_imported(test, import_files(test, paths)); /* for the validator */
    horde_bake_desc desc = describe(test, paths);
    desc.frames_per_second = 120;
    desc.no_levels = true;
    desc.threads = 1;
    desc.store = HORDE_STORE_VERTICES;
    char index[16];
    snprintf(index, sizeof index, "%u", clip);
    desc.keep_clips = (horde_names){(const char *[]){index}, 1};
    horde_asset *asset = horde_bake(&desc, &test->error);
    assert_imported(test, asset ? HORDE_OK : test->error.status);
    baked_pose pose = {.count = horde_asset_get_info(asset)->animated_vertex_count,
                       .bounds = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    pose.positions = calloc(pose.count, 3 * sizeof(float));
    require(pose.positions);
    assert_int_equal(horde_asset_pose(asset, 0, seconds, pose.positions, NULL, NULL), HORDE_OK);
    horde_asset_destroy(asset);
    for (uint32_t i = 0; i < pose.count * 3; i++) {
        pose.bounds[i % 3] = fminf(pose.bounds[i % 3], pose.positions[i]);
        pose.bounds[3 + i % 3] = fmaxf(pose.bounds[3 + i % 3], pose.positions[i]);
    }
    return pose;
}
