/* Paths, arguments and locales as Windows has them. The tests' code page cannot spell these names. */
#include "windows/stand_ins/posix.h"

#include "cli/program.h"
#include "os/files.h"
#include "os/windows/wide.h"

#include <horde/bake.h>

#include <locale.h>

#define SQUARE (SOURCE_DIR "/tests/import/data/square.fbx")
#define QUICKLY "--clip", "walk", "--no-levels"

static void copy_file(const char *from, const char *to) {
    size_t size = 0;
    char *bytes = scratch_read(from, &size);
    scratch_write(to, bytes, size);
    free(bytes);
}

/* A triangle whose points are in the file that `uri`, as JSON, names. */
static void write_model(const char *path, const char *uri) {
    char text[1000];
    snprintf(text, sizeof text,
             "{\"asset\": {\"version\": \"2.0\"}, \"buffers\": [{\"uri\": \"%s\", \"byteLength\": 36}],"
             "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
             "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
             "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], \"nodes\": [{\"mesh\": 0}]}",
             uri);
    scratch_write_text(path, text);
}

static void write_points(const char *path) {
    scratch_write(path, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
}

static void names_and_arguments_may_be_in_any_script(void **state) {
    (void)state;
    require(GetACP() != CP_UTF8 && mkdir("Модели", 0) == 0);
    copy_file(ZOMBIE, "Модели/僵尸 🧟.glb");
    program_expect(0, "bake", "Модели\\僵尸 🧟.glb", QUICKLY, "--rename", "walk=歩く", "-o",
                   "Модели\\πλήθος.horde");
    assert_contains(program_output, "πλήθος.horde: ");
    assert_int_not_equal(GetFileAttributesW(L"Модели\\πλήθος.horde"), INVALID_FILE_ATTRIBUTES);
    program_expect(0, "pose", "Модели/πλήθος.horde", "--clip", "歩く", "-o", "姿勢.obj");
    char *pose = scratch_read("姿勢.obj", NULL);
    assert_contains(pose, "# clip '歩く' at 0 s, level 0\nv ");
    free(pose);
    program_expect(0, "export", "Модели\\πλήθος.horde", "--to", "vat", "-o", "出力\\新しい\\");
    assert_int_equal(access("出力/新しい/πλήθος-vat.glb", F_OK), 0);
    program_expect(1, "info", "нет.glb");
    assert_contains(program_errors, "нет.glb: cannot read: No such file");

    horde_error error;
    horde_asset *asset = horde_asset_load("Модели\\πλήθος.horde", NULL, &error);
    assert_int_equal(horde_asset_find_clip(asset, "歩く"), 0);
    horde_asset_destroy(asset);
    assert_null(horde_asset_load("caf\xE9.horde", NULL, &error));
    assert_contains(error.message, "the path is not UTF-8");
    assert_null(horde_bake(&(horde_bake_desc){.inputs = {(const char *[]){"caf\xE9.glb"}, 1}}, &error));
    assert_contains(error.message, "the path is not UTF-8");
}

static void paths_may_be_longer_than_260_characters(void **state) {
    (void)state;
    char folder[1000] = ".", model[1100], baked[1100];
    for (int i = 0; i < 4; i++) {
        snprintf(folder + strlen(folder), 200, "\\%0100d", i);
        require(mkdir(folder, 0) == 0);
    }
    snprintf(model, sizeof model, "%s\\a.bin", folder);
    write_points(model);
    snprintf(model, sizeof model, "%s\\a.gltf", folder);
    snprintf(baked, sizeof baked, "%s\\a.horde", folder);
    write_model(model, "a.bin");
    program_expect(0, "bake", model, "-o", baked);
    program_expect(0, "info", baked);
    assert_contains(program_output, " 1 triangle,");
}

static void a_recipe_finds_files_beside_it_and_on_a_drive(void **state) {
    (void)state;
    char model[HORDE_PATH_SIZE], recipe[HORDE_PATH_SIZE + 100];
    require(mkdir("рецепт", 0) == 0 && horde_resolve_path(SQUARE, model) == 0 && model[1] == ':');
    copy_file(SQUARE, "рецепт/квадрат.fbx");
    snprintf(recipe, sizeof recipe, "\xEF\xBB\xBF{\"inputs\":\r\n[\"квадрат.fbx\", \"%s\"]}", model);
    scratch_write_text("рецепт/a.json", recipe);
    program_expect(0, "info", "рецепт\\a.json");
    assert_contains(program_output, " square ");
}

static void wildcards_are_expanded_in_order(void **state) {
    (void)state;
    require(mkdir("клипы", 0) == 0);
    copy_file(SQUARE, "клипы/b.fbx");
    copy_file(SQUARE, "клипы/a.fbx");
    program_expect(0, "bake", "клипы\\*.fbx", "--once", "*", "-o", "a.horde");
    assert_contains(program_output, "   0  a ");
    assert_contains(program_output, "   1  b ");
    program_expect(1, "bake", "*.glb", "-o", "a.horde");
    assert_contains(program_errors, "*.glb: cannot read: No such file");
}

static void a_model_reads_only_ordinary_files_in_its_folder(void **state) {
    (void)state;
    char outside[HORDE_PATH_SIZE], uri[HORDE_PATH_SIZE + 10];
    require(mkdir("model", 0) == 0);
    write_points("outside.bin");
    write_points("model/Точки.bin");
    require(horde_resolve_path("outside.bin", outside) == 0);
    snprintf(uri, sizeof uri, "file:///%s", outside);
    const char *const uris[] = {"..\\\\outside.bin", outside, uri};
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        write_model("model/a.gltf", uris[i]);
        program_expect(1, "bake", "model\\a.gltf", "-o", "a.horde");
        assert_contains(program_errors, "outside the model's folder");
        program_expect(0, "bake", "model\\a.gltf", "-o", "a.horde", "--allow-outside-files");
    }
    write_model("model/a.gltf", "NUL");
    program_expect(1, "bake", "model\\a.gltf", "-o", "a.horde", "--allow-outside-files");
    assert_contains(program_errors, "cannot read \"NUL\"");
    write_model("model/a.gltf", "точки.BIN");
    program_expect(0, "bake", "MODEL\\a.gltf", "-o", "a.horde");
}

static bool count_name(void *count, const char *name) {
    *(int *)count += strstr(name, ".horde") != NULL;
    return true;
}

static void an_output_that_cannot_be_replaced_stays(void **state) {
    (void)state;
    scratch_write_text("a.horde", "old");
    HANDLE held = CreateFileW(L"a.horde", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    program_expect(1, "bake", SQUARE, "-o", "a.horde");
    assert_contains(program_errors, "a.horde: cannot be written: another program has it open");
    CloseHandle(held);
    SetFileAttributesW(L"a.horde", FILE_ATTRIBUTE_READONLY);
    program_expect(1, "bake", SQUARE, "-o", "a.horde");
    assert_contains(program_errors, "it is read-only");
    SetFileAttributesW(L"a.horde", FILE_ATTRIBUTE_NORMAL);
    char *kept = scratch_read("a.horde", NULL);
    assert_string_equal(kept, "old");
    free(kept);

    program_expect(0, "bake", SQUARE, "-o", "a.horde");
    program_expect(1, "pose", "a.horde", "-o", ".\\A.HORDE");
    assert_contains(program_errors, "would be lost");
    program_expect(1, "bake", SQUARE, "-o", "missing\\a.horde");
    assert_contains(program_errors, "cannot be written: No such file");
    int count = 0;
    assert_int_equal(horde_visit_folder(".", count_name, &count), 0);
    assert_int_equal(count, 1);
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    horde_bake_desc desc = {.inputs = {(const char *[]){SQUARE, ZOMBIE}, 1}, .no_levels = true};
    for (int model = 0; model < 2; model++, desc.inputs.names++) {
        assert_int_equal(horde_bake_to_file(&desc, "plain.horde", NULL), HORDE_OK);
        require(setlocale(LC_ALL, "German") && *localeconv()->decimal_point == ',');
        horde_status status = horde_bake_to_file(&desc, "german.horde", NULL);
        setlocale(LC_ALL, "C");
        assert_int_equal(status, HORDE_OK);
        assert_true(scratch_same_files("plain.horde", "german.horde"));
    }
}

static void formats_that_were_left_out_are_named(void **state) {
    (void)state;
    program_expect(1, "info", SOURCE_DIR "/tests/import/data/square.dae");
    assert_contains(program_errors, "square.dae: is Collada, which this build of Horde cannot read; export glTF");
    program_expect(1, "info", SOURCE_DIR "/tests/fuzz/gltf/draco.gltf");
    assert_contains(program_errors, "has Draco meshes, which this build of Horde cannot read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(names_and_arguments_may_be_in_any_script),
        scratch_test(paths_may_be_longer_than_260_characters),
        scratch_test(a_recipe_finds_files_beside_it_and_on_a_drive),
        scratch_test(wildcards_are_expanded_in_order),
        scratch_test(a_model_reads_only_ordinary_files_in_its_folder),
        scratch_test(an_output_that_cannot_be_replaced_stays),
        scratch_test(a_decimal_comma_changes_nothing),
        scratch_test(formats_that_were_left_out_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
