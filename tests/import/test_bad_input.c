/* Damaged, hostile and oddly saved glTF. */
#include "fixture.h"
#include "os/locale.h"

typedef struct damage {
    const char *path, *value;
    horde_status status;
    const char *message;
} damage;

#define FORMAT HORDE_ERROR_FORMAT

static const damage damages[] = {
    {"asset", "", FORMAT, "not glTF"},
    {"asset/version", "'1.0'", HORDE_ERROR_UNSUPPORTED, "version 1.0"},
    {"extensionsRequired", "['KHR_materials_unlit', 'ACME_magic']", HORDE_ERROR_UNSUPPORTED, "ACME_magic"},
    {"scene", "3", FORMAT, "scenes[3] is out of range"},
    {"scenes/0/nodes", "[1]", FORMAT, "has no mesh with triangles on a visible node of its default scene"},
    {"nodes/2/children", "[1]", FORMAT, "cycle"},
    {"nodes/0/children", "[0]", FORMAT, "cycle"},
    {"nodes/0/children", "[2]", FORMAT, "two parents"},
    {"nodes/0/children", "[-1]", FORMAT, "out of range"},
    {"nodes/0/mesh", "0.5", FORMAT, "out of range"},
    {"nodes/2/translation", "[0, 1e300, 0]", FORMAT, "translation"},
    {"nodes/2/scale", "[1, 1]", FORMAT, "scale"},
    {"skins/0/joints", "[1]", FORMAT, "joint index that is out of range"},
    {"skins/0/joints", "[1, 2, 0]", FORMAT, "inverse bind matrices"},
    {"meshes/0", "{'weights': ['n/a'], 'primitives': [{'targets': [{}]}]}", FORMAT, "\"weights\" holds"},
    {PRIMITIVE "mode", "7", FORMAT, "mode"},
    {PRIMITIVE "material", "0", FORMAT, "materials[0]"},
    {PRIMITIVE "indices", "5", FORMAT, "wrong type for indices"},
    {PRIMITIVE "attributes/WEIGHTS_0", "", FORMAT, "no WEIGHTS_0"},
    {PRIMITIVE "attributes/NORMAL", "6", FORMAT, "count of 2 for NORMAL"},
    {PRIMITIVE "extensions/KHR_draco_mesh_compression/bufferView", "0", HAS_DRACO ? FORMAT : HORDE_ERROR_UNSUPPORTED,
     "Draco"},
    {"accessors/0/count", "4294967295", FORMAT, "past the end"},
    {"accessors/0/count", "1537228672809129302", FORMAT, "past the end"},
    {"accessors/0/byteOffset", "-4", FORMAT, "past the end"},
    {"accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 4000000000}", HORDE_ERROR_LIMIT, "limit"},
    {"accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 5000000}", HORDE_ERROR_LIMIT, "vertices"},
    {"accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 4000000}", HORDE_ERROR_LIMIT, "memory"},
    {"accessors/4", "{'type': 'MAT4', 'componentType': 5126, 'count': 20000000}", HORDE_ERROR_LIMIT, "memory"},
    {"accessors/0/sparse",
     "{'count': 1, 'values': {'bufferView': 0}, 'indices': {'bufferView': 1, 'byteOffset': 4,"
     " 'componentType': 5125}}",
     FORMAT, "sparse index"},
    {"accessors/6/count", "1", FORMAT, "2 key times"},
    {"bufferViews/0/byteStride", "4", FORMAT, "stride"},
    {"bufferViews/0/byteOffset", "4294967295", FORMAT, "past the end"},
    {"bufferViews/0/extensions/EXT_meshopt_compression",
     "{'buffer': 0, 'byteLength': 48, 'mode': 'TRIANGLES',"
     " 'count': 4, 'byteStride': 2}",
     FORMAT, "meshopt"},
    {"buffers/0/byteLength", "49", FORMAT, "cut short"},
    {"buffers/0/uri", "'data:;base64,AA*A'", FORMAT, "base64"},
    {"buffers/0/uri", "", FORMAT, "no data"},
    {"buffers/1/uri", "'data:;base64,AAABAAIAAgABAAQA'", FORMAT, "out of range: 4, with 4 vertices"},
    {"buffers/5/uri", "'data:;base64,AACAPwAAAAA='", FORMAT, "not sorted"},
    {"buffers/5/uri", "'data:;base64,AAAAAAAAwH8='", FORMAT, "NaN"},
    {"buffers/5/uri", "'data:;base64,AAAAAMCZ8Es='", HORDE_ERROR_LIMIT, "31536000 seconds long"},
    {"animations/0/samplers/0/interpolation", "'SMOOTH'", FORMAT, "SMOOTH"},
    {"animations/0/channels/0/sampler", "1", FORMAT, "sampler"},
    {"animations/0/channels/0/target/node", "3", FORMAT, "node that is out of range"},
};

static void each_damage_is_named(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < sizeof damages / sizeof *damages; i++) {
        json_decref(test->document);
        test->document = sample_document();
        put(test->document, damages[i].path, "%s", damages[i].value);
        horde_status status = import_document(test);
        assert_contains(test->error.message, damages[i].message);
        assert_contains(test->error.message, "model.gltf: ");
        assert_int_equal(status, damages[i].status);
    }
}

static void a_short_draco_stream_cannot_claim_a_million_triangles(void **state) {
    fixture *test = *state;
    static const uint8_t stream[] = {'D', 'R', 'A', 'C', 'O', 2, 2, 1, 1, 0, 0, 0, 3, 0xC0, 0x84, 0x3D};
    put(test->document, PRIMITIVE "extensions/KHR_draco_mesh_compression/bufferView", "%d",
        add_view(test->document, stream, sizeof stream));
    assert_int_equal(import_document(test), HAS_DRACO ? HORDE_ERROR_FORMAT : HORDE_ERROR_UNSUPPORTED);
    assert_contains(test->error.message, HAS_DRACO ? "too large" : "this build of Horde cannot read");
}

static void deep_hierarchies_are_refused(void **state) {
    fixture *test = *state;
    json_t *nodes = json_object_get(test->document, "nodes");
    static const int depths[] = {1000, 1100, 100000};
    for (size_t i = 0; i < 3; i++) {
        for (int count = (int)json_array_size(nodes); count < depths[i]; count++) {
            json_object_set_new(json_array_get(nodes, (size_t)count - 1), "children", json_pack("[i]", count));
            json_array_append_new(nodes, json_object());
        }
        assert_int_equal(import_document(test), i ? HORDE_ERROR_LIMIT : HORDE_OK);
        assert_contains(test->error.message, i ? "hierarchy" : "");
    }
}

static void refuse_every_cut(fixture *test, const char *path) {
    size_t size;
    char *bytes = read_bytes(path, &size);
    assert_imported(test, IMPORT(test, path));
    for (size_t cut = 0; cut < size; cut++) {
        write_bytes("cut", bytes, cut);
        assert_int_equal(IMPORT(test, "cut"), HORDE_ERROR_FORMAT);
        assert_contains(test->error.message, cut >= 4 ? "cut short" : "cut: ");
    }
    free(bytes);
}

static void every_truncation_is_refused(void **state) {
    fixture *test = *state;
    assert_int_equal(json_dump_file(test->document, "model.gltf", JSON_COMPACT), 0);
    refuse_every_cut(test, "model.gltf");
    refuse_every_cut(test, SOURCE_DIR "/tests/fuzz/gltf/features.glb");
}

static void foreign_files_are_named_for_what_they_are(void **state) {
    fixture *test = *state;
    static const char *const cases[][2] = {{"", "is empty"},
                                           {"v 0 0 0\n", "is not a glTF"},
                                           {"{\"a\": tru, \"b\": 1}", "not valid JSON: line 1"},
                                           {"{\"a\": 1,}", "not valid JSON"},
                                           {"glTF\1\1\1\1 and twenty more bytes", "GLB version"},
                                           {"version https://git-lfs", "git lfs pull"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_bytes("a.glb", cases[i][0], strlen(cases[i][0]));
        assert_int_not_equal(IMPORT(test, "a.glb"), HORDE_OK);
        assert_contains(test->error.message, cases[i][1]);
    }
    assert_int_equal(IMPORT(test, "missing.glb"), HORDE_ERROR_IO);
    assert_int_equal(import_files(test, (const char *[]){NULL}), HORDE_ERROR_ARGUMENT);
}

static void text_is_read_as_people_save_it(void **state) {
    fixture *test = *state;
    char *text = replaced(json_dumps(test->document, JSON_INDENT(1)), "{\n", "\xEF\xBB\xBF\r\n{\r\n");
    text = replaced(text, "lean", "caf\xE9 \xED\xA0\x80 \xF0\x9F\xA7\x9F");
    text = replaced(text, "\"mesh\": 0", "\"mesh\": 0.0");
    write_bytes("MODEL.GLTF", text, strlen(text) + 1);
    free(text);
    assert_imported(test, IMPORT(test, "MODEL.GLTF"));
    assert_string_equal(test->rig.clips[0].name, "café í\xC2\xA0\xC2\x80 🧟");
}

static void messages_hold_no_control_characters(void **state) {
    fixture *test = *state;
    put(test->document, "extensionsRequired", "['a\\u001b[2J\\nb']");
    assert_int_not_equal(import_document(test), HORDE_OK);
    assert_contains(test->error.message, "a?[2J?b");
}

static void the_hosts_locale_is_put_back(void **state) {
    horde_locale *own = horde_create_neutral_locale(), *before = horde_use_locale(own);
    accept_document(*state);
    assert_ptr_equal(horde_use_locale(before), own);
    horde_destroy_locale(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_damage_is_named),
        FIXTURE_TEST(deep_hierarchies_are_refused),
        FIXTURE_TEST(every_truncation_is_refused),
        FIXTURE_TEST(foreign_files_are_named_for_what_they_are),
        FIXTURE_TEST(text_is_read_as_people_save_it),
        FIXTURE_TEST(messages_hold_no_control_characters),
        FIXTURE_TEST(the_hosts_locale_is_put_back),
        FIXTURE_TEST(a_short_draco_stream_cannot_claim_a_million_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
