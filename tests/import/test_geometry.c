/* glTF's accessors, primitives, skins, nodes and clips. */
#include "fixture.h"

#include <meshoptimizer.h>

static void the_sample_leans(void **state) {
    fixture *test = *state;
    accept_document(test);
    assert_string_equal(test->messages, "");
    assert_string_equal(test->rig.clips[0].name, "lean");
    assert_bounds_at(test, FILES("model.gltf"), 0, 0.5, 0, 0, 0, 1.5F, 1, 0);
}

static void integers_are_read_plain_or_normalized(void **state) {
    fixture *test = *state;
    put(test->document, PRIMITIVE "attributes/POSITION", "%d",
        ADD(test->document, "VEC3", 5122, 4, int16_t, -32768, 32767, 100, [11] = 0));
    assert_floats(accept_document(test)->positions, -32768, 32767, 100);
    put(test->document, "accessors/8/normalized", "true");
    assert_floats(accept_document(test)->positions, -1, 1, 0.00305F);
    put(test->document, "accessors/8/componentType", "5120");
    assert_floats(accept_document(test)->positions, 0, -1, -1 / 127.0F, 1);
    put(test->document, "accessors/8/componentType", "5121");
    assert_floats(accept_document(test)->positions, 0, 128 / 255.0F, 1);
    put(test->document, "accessors/8/componentType", "5123");
    assert_floats(accept_document(test)->positions, 0.5F, 0.5F, 0.0015F);
}

static void interleaved_attributes_are_separated(void **state) {
    fixture *test = *state;
    ADD(test->document, "VEC3", 5121, 4, uint8_t, 9, 1, 2, 3, 9, 9, 9, 9, 9, 4, 5, 6, [27] = 7);
    put(test->document, PRIMITIVE "attributes/POSITION", "8");
    put(test->document, "accessors/8/byteOffset", "1");
    put(test->document, "bufferViews/8/byteStride", "8");
    assert_floats(accept_document(test)->positions, 1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 7);
}

static void sparse_values_replace_a_view_or_zeros(void **state) {
    fixture *test = *state;
    int indices = add_view(test->document, (uint8_t[]){2}, 1),
        values = add_view(test->document, (float[]){7, 8, 9}, 12);
    put(test->document, "accessors/0/sparse",
        "{'count': 1, 'indices': {'bufferView': %d, 'componentType': 5121}, 'values': {'bufferView': %d}}", indices,
        values);
    assert_floats(accept_document(test)->positions, 0, 0, 0, 1, 0, 0, 7, 8, 9, 1, 1, 0);
    put(test->document, "accessors/0/bufferView", "%s", "");
    assert_floats(accept_document(test)->positions, 0, 0, 0, 0, 0, 0, 7, 8, 9, 0, 0, 0);
}

static void strips_and_fans_keep_their_winding(void **state) {
    fixture *test = *state;
    put(test->document, PRIMITIVE "indices", "%s", "");
    put(test->document, PRIMITIVE "mode", "5");
    assert_memory_equal(accept_document(test)->indices, ((uint32_t[]){0, 1, 2, 1, 3, 2}), 24);
    put(test->document, PRIMITIVE "mode", "6");
    assert_memory_equal(accept_document(test)->indices, ((uint32_t[]){1, 2, 0, 2, 3, 0}), 24);
    put(test->document, "meshes/0/primitives/1", "{'mode': 1, 'attributes': {'POSITION': 0}}");
    accept_document(test);
    assert_int_equal(test->rig.mesh_count, 1);
    assert_contains(test->messages, "points or lines");
}

static void weights_of_several_sets_sum_to_one(void **state) {
    fixture *test = *state;
    put(test->document, PRIMITIVE "attributes/JOINTS_1", "%d",
        ADD(test->document, "VEC4", 5123, 4, uint16_t, 999, 0, 1, [15] = 0));
    put(test->document, PRIMITIVE "attributes/WEIGHTS_1", "%d",
        ADD_FLOATS(test->document, "VEC4", 4, 0, -1, 3, [15] = 0));
    const horde_rig_mesh *mesh = accept_document(test);
    assert_int_equal(mesh->influence_count, 2);
    assert_floats(mesh->weights, 0.25F, 0.75F, 1, 0);
    assert_int_equal(mesh->joints[1], 1);
    put(test->document, "accessors/3/bufferView", "%s", "");
    assert_floats(accept_document(test)->weights, 1, 1, 1, 1);
}

static void each_skin_and_rigid_node_has_its_own_joints(void **state) {
    fixture *test = *state;
    put(test->document, "skins/1", "{'joints': [2, 1]}");
    put(test->document, "nodes/3", "{'mesh': 0, 'skin': 1}");
    put(test->document, "nodes/4", "{'mesh': 0}");
    put(test->document, "nodes/5", "{'mesh': 0, 'name': 'not in the scene'}");
    put(test->document, "nodes/2/children", "[3, 4]");
    const horde_rig_mesh *meshes = accept_document(test);
    assert_int_equal(test->rig.mesh_count, 3);
    assert_int_equal(test->rig.joints[meshes[1].joints[0]].node, 2);
    assert_floats(test->rig.joints[meshes[1].joints[0]].inverse_bind + 12, 0, 0, 0, 1);
    assert_false(meshes[2].skinned);
    assert_int_equal(test->rig.joints[meshes[2].joints[3]].node, 4);
}

static void parents_come_first_and_matrices_are_taken_apart(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/3",
        "{'name': 'top', 'children': [0, 1], 'matrix': [0,-2,0,0, -3,0,0,0, 0,0,4,0, 5,6,7,1]}");
    put(test->document, "scenes", "%s", "");
    accept_document(test);
    const horde_rig_node *top = test->rig.nodes;
    assert_string_equal(top->name, "top");
    assert_true(top->has_matrix && test->rig.nodes[1].parent == 0);
    assert_floats(top->scale, -2, 3, 4);
    assert_floats(top->rotation, 0, 0, 0.7071F, 0.7071F);
    assert_bounds_at(test, FILES("model.gltf"), 0, 0, 2, 4, 7, 5, 6, 7);
}

static void morph_targets_have_weights_for_each_node(void **state) {
    fixture *test = *state;
    put(test->document, PRIMITIVE "attributes/NORMAL", "0");
    put(test->document, PRIMITIVE "targets", "[{'NORMAL': 0}, {'POSITION': 0}]");
    put(test->document, "meshes/0/weights", "[0.5, 0.25]");
    put(test->document, "nodes/2/mesh", "0");
    put(test->document, "nodes/2/weights", "[1, 2]");
    const horde_rig_mesh *mesh = accept_document(test);
    assert_floats(test->rig.weights, 0.5F, 0.25F, 1, 2);
    assert_floats(mesh->target_positions + 9, 0, 0, 0, 0, 0, 0, 1, 0, 0);
    assert_floats(mesh->target_normals + 9, 1, 1, 0, 0, 0, 0, 0, 0, 0);
}

static void hidden_nodes_are_left_out_with_their_children(void **state) {
    fixture *test = *state;
    put(test->document, "extensionsRequired", "['KHR_node_visibility']");
    put(test->document, "nodes/2/mesh", "0");
    for (uint32_t visible = 0; visible < 2; visible++) {
        put(test->document, "nodes/1/extensions/KHR_node_visibility/visible", "%s", visible ? "true" : "false");
        accept_document(test);
        assert_int_equal(test->rig.mesh_count, 1 + visible);
    }
}

static void animation_pointers_move_nodes(void **state) {
    fixture *test = *state;
    static const char target[] = "{'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '%s'}}}";
    put(test->document, "animations/0/channels/0/target", target, "/nodes/2/translation");
    put(test->document, "animations/0/channels/1", "{'sampler': 0}");
    put(test->document, "animations/0/channels/1/target", target, "/materials/0/emissiveFactor");
    accept_document(test);
    assert_contains(test->messages, "/materials/0/emissiveFactor");
    assert_bounds_at(test, FILES("model.gltf"), 0, 1, 0, 0, 0, 2, 1, 0);
}

static void animation_pointers_drive_single_weights(void **state) {
    fixture *test = *state;
    static const char channel[] = "{'sampler': %d, 'target': {'path': 'pointer', 'extensions': "
                                  "{'KHR_animation_pointer': {'pointer': '/nodes/%d/weights/%d'}}}}";
    int body = 0;
    while (!json_object_get(json_array_get(json_object_get(test->document, "nodes"), (size_t)body), "mesh")) {
        body++;
    }
    put(test->document, PRIMITIVE "targets", "[{'POSITION': 0}, {'POSITION': 0}, {'POSITION': 0}]");
    put(test->document, "meshes/0/weights", "[0, 0.5, 0]");
    put(test->document, "animations/0/samplers/0/output", "%d", ADD_FLOATS(test->document, "SCALAR", 2, 0, 2));
    put(test->document, "animations/0/samplers/1", "{'input': %d, 'output': %d, 'interpolation': 'STEP'}", SAMPLE_TIMES,
        ADD_FLOATS(test->document, "SCALAR", 2, 4, 8));
    put(test->document, "animations/0/channels/0", channel, 0, body, 2);
    put(test->document, "animations/0/channels/1", channel, 1, body, 0);
    accept_document(test);
    assert_bounds_at(test, FILES("model.gltf"), 0, 0.5, 0, 0, 0, 6.5F, 6.5F, 0);
    put(test->document, "animations/0/channels/1", channel, 1, body, 3);
    assert_int_equal(import_document(test), HORDE_ERROR_FORMAT);
}

static void a_file_that_lends_clips_may_require_any_texture_format(void **state) {
    fixture *test = *state;
    accept_document(test);
    put(test->document, "extensionsRequired", "['KHR_texture_basisu']");
    write_document("clips.gltf", test->document);
    assert_imported(test, IMPORT(test, "model.gltf", "clips.gltf"));
    assert_int_equal(IMPORT(test, "clips.gltf"), HORDE_ERROR_UNSUPPORTED);
}

static void compress_view(json_t *document, const char *path, const uint8_t *packed, size_t size, const char *members) {
    put(document, path, "{'buffer': %d, 'byteLength': %zu, %s}", add_view(document, packed, size), size, members);
}

static void meshopt_views_are_decoded_and_filtered(void **state) {
    fixture *test = *state;
    uint8_t packed[1024];
    uint32_t exponential[12] = {0xFF000003, 0x01000005, 7}; /* 3 / 2, 5 * 2 and 7 */
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, exponential, 4, 12);
    static const char vertices[] = "'mode': 'ATTRIBUTES', 'count': 4, 'byteStride': 12, 'filter': 'EXPONENTIAL'";
    compress_view(test->document, "bufferViews/0/extensions/KHR_meshopt_compression", packed, size, vertices);
    assert_floats(accept_document(test)->positions, 1.5F, 10, 7, 0);

    packed[0] = 0xA2; /* no such version */
    compress_view(test->document, "bufferViews/0/extensions/KHR_meshopt_compression", packed, size, vertices);
    assert_int_equal(import_document(test), HORDE_ERROR_FORMAT);
    put(test->document, "bufferViews/0/extensions/KHR_meshopt_compression/filter", "'COLOR'");
    assert_floats(accept_document(test)->positions, 0, 0, 0, 1); /* from the plain copy */

    size = meshopt_encodeIndexSequence(packed, sizeof packed, (unsigned[]){3, 2, 1, 0, 1, 2}, 6);
    compress_view(test->document, "bufferViews/1/extensions/EXT_meshopt_compression", packed, size,
                  "'mode': 'INDICES', 'count': 6, 'byteStride': 2");
    assert_int_equal(accept_document(test)->indices[0], 3);
    put(test->document, "buffers/0/uri", "%s", "");
    assert_int_equal(import_document(test), HORDE_ERROR_UNSUPPORTED);
    assert_contains(test->error.message, "compress it as EXT_meshopt_compression");
}

static void draco_meshes_bake_like_plain_ones(void **state) {
    if (!HAS_DRACO) {
        skip();
    }
    assert_bounds_at(*state, FILES(SOURCE_DIR "/tests/fuzz/gltf/draco.gltf"), 0, 0.5, 0, 0, 0, 1.5F, 1, 0);
}

#define INSTANCES "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/"

static void instances_are_placed_within_their_node(void **state) {
    fixture *test = *state;
    put(test->document, "extensionsRequired", "['EXT_mesh_gpu_instancing']");
    put(test->document, INSTANCES "TRANSLATION", "%d", ADD_FLOATS(test->document, "VEC3", 2, 0, 0, 1, 5, 0, 0));
    accept_document(test);
    assert_contains(test->messages, "instances are left out");
    put(test->document, "nodes/0/skin", "%s", "");
    put(test->document, "nodes/0/scale", "[2, 1, 1]");
    put(test->document, INSTANCES "ROTATION", "%d", ADD_FLOATS(test->document, "VEC4", 2, 0, 0, 0, 1, 0, 0, 1, 0));
    put(test->document, INSTANCES "SCALE", "%d", ADD_FLOATS(test->document, "VEC3", 2, 1, 1, 1, 1, 3, 1));
    accept_document(test);
    assert_int_equal(test->rig.mesh_count, 2);
    assert_bounds_at(test, FILES("model.gltf"), 0, 0, 0, -3, 0, 10, 1, 1);
    put(test->document, INSTANCES "SCALE", "%d", SAMPLE_POSITIONS);
    assert_int_equal(import_document(test), HORDE_ERROR_FORMAT);
    assert_contains(test->error.message, "wrong count of 4 for SCALE");
}

static void a_mirrored_skin_is_wound_to_suit_its_normals(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/0/scale", "[-1, 1, 1]");
    assert_int_equal(accept_document(test)->indices[1], 1);
    put(test->document, PRIMITIVE "attributes/NORMAL", "%d",
        ADD_FLOATS(test->document, "VEC3", 4, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1));
    assert_int_equal(accept_document(test)->indices[1], 2);
    put(test->document, "nodes/0/scale", "[1, 1, 1]");
    assert_int_equal(accept_document(test)->indices[1], 1);
    put(test->document, "materials", "[{'doubleSided': true}]");
    put(test->document, PRIMITIVE "material", "0");
    assert_int_equal(accept_document(test)->indices[1], 2);
}

static void an_unknown_extension_that_is_only_used_gets_a_note(void **state) {
    fixture *test = *state;
    put(test->document, "extensionsUsed", "['KHR_materials_ior', 'KHR_texture_basisu', 'VRMC_springBone']");
    accept_document(test);
    assert_string_equal(
        test->messages,
        "note: model.gltf: is baked without its extension VRMC_springBone, which Horde does not read\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_sample_leans),
        FIXTURE_TEST(integers_are_read_plain_or_normalized),
        FIXTURE_TEST(interleaved_attributes_are_separated),
        FIXTURE_TEST(sparse_values_replace_a_view_or_zeros),
        FIXTURE_TEST(strips_and_fans_keep_their_winding),
        FIXTURE_TEST(weights_of_several_sets_sum_to_one),
        FIXTURE_TEST(each_skin_and_rigid_node_has_its_own_joints),
        FIXTURE_TEST(parents_come_first_and_matrices_are_taken_apart),
        FIXTURE_TEST(morph_targets_have_weights_for_each_node),
        FIXTURE_TEST(hidden_nodes_are_left_out_with_their_children),
        FIXTURE_TEST(animation_pointers_move_nodes),
        FIXTURE_TEST(animation_pointers_drive_single_weights),
        FIXTURE_TEST(a_file_that_lends_clips_may_require_any_texture_format),
        FIXTURE_TEST(meshopt_views_are_decoded_and_filtered),
        FIXTURE_TEST(draco_meshes_bake_like_plain_ones),
        FIXTURE_TEST(instances_are_placed_within_their_node),
        FIXTURE_TEST(a_mirrored_skin_is_wound_to_suit_its_normals),
        FIXTURE_TEST(an_unknown_extension_that_is_only_used_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
