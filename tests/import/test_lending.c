/* Clips from further files, and the names of clips. */
#include "fixture.h"

/* The model is the document as it stands now; the test then changes it into the lender. */
static void keep_as_model(fixture *test) {
    write_document("model.gltf", test->document);
}

static horde_status lend(fixture *test) {
    write_document("run.fast.gltf", test->document);
    return IMPORT(test, "model.gltf", "run.fast.gltf");
}

static uint32_t lent_node(fixture *test) {
    assert_imported(test, lend(test));
    assert_int_equal(test->rig.clips[1].channel_count, 1);
    return test->rig.clips[1].channels[0].node;
}

static void single_clips_are_named_after_their_files(void **state) {
    fixture *test = *state;
    keep_as_model(test);
    put(test->document, "buffers/0/uri", "'a lenders mesh is never read.bin'");
    assert_imported(test, lend(test));
    assert_imported(test, IMPORT(test, "model.gltf", "run.fast.gltf", "./run.fast.gltf"));
    assert_string_equal(test->rig.clips[0].name, "model");
    assert_string_equal(test->rig.clips[1].name, "run.fast");
    assert_string_equal(test->rig.clips[2].name, "run.fast-2");
    assert_string_equal(test->messages,
                        "note: model.gltf: the first file's mesh is used; the others lend only their clips\n");
}

static void names_are_made_unique_without_taking_anothers(void **state) {
    fixture *test = *state;
    put(test->document, "animations", "[{'name': 'a'}, {'name': 'a'}, {'name': 'a-2'}, {}, {'name': 'a'}]");
    accept_document(test);
    static const char *const names[] = {"a", "a-3", "a-2", "clip3", "a-4"};
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(test->rig.clips[i].name, names[i]);
    }
}

static void names_match_across_prefixes(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/2/name", "'mixamorig:Upper.L'");
    keep_as_model(test);
    put(test->document, "nodes", "[{}]");
    put(test->document, "animations/0/channels/0/target/node", "0");
    static const char *const names[] = {"mixamorig1_Upper.L", "mixamorigUpperL",  "mixamorig12:Upper.L",
                                        "Armature|Upper.L",   "Armature_Upper_L", "upper.l"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        put(test->document, "nodes/0/name", "'%s'", names[i]);
        assert_int_equal(lent_node(test), 2);
    }
}

static void an_exact_name_beats_a_similar_one(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/1/name", "'other:spine'");
    keep_as_model(test);
    put(test->document, "nodes/1/name", "'pelvis'");
    assert_int_equal(lent_node(test), 2);
}

static void equal_names_are_told_apart_by_their_parents(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/0/name", "'spine'");
    keep_as_model(test);
    put(test->document, "nodes", "[{'name': 'hips', 'children': [1]}, {'name': 'spine'}]");
    put(test->document, "animations/0/channels/0/target/node", "1");
    assert_int_equal(lent_node(test), 2);
}

static void a_clip_for_another_skeleton_lists_both_sides(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/3", "{'name': 'Armature', 'children': [1]}");
    keep_as_model(test);
    put(test->document, "nodes/2/name", "'tail'");
    put(test->document, "animations/0/channels/1", "{'sampler': 0, 'target': {'node': 3, 'path': 'translation'}}");
    assert_int_equal(lend(test), HORDE_ERROR_FORMAT);
    assert_string_equal(test->error.message, "run.fast.gltf: clip \"run.fast\" matches no joint of model.gltf: it "
                                             "animates \"tail\"; the model has \"hips\", \"spine\"");
    put(test->document, "animations/0/channels/1/target/node", "1");
    assert_imported(test, lend(test));
    assert_contains(test->messages, "no match for \"tail\"");
}

static void morph_weights_match_by_name_or_else_by_place(void **state) {
    fixture *test = *state;
    put(test->document, PRIMITIVE "targets", "[{'POSITION': 0}, {'POSITION': 0}]");
    put(test->document, "meshes/0/weights", "[0.5, 0.25]");
    put(test->document, "meshes/0/extras/targetNames", "['smile', 'blink']");
    keep_as_model(test);
    put(test->document, PRIMITIVE "targets", "[{'POSITION': 0}]");
    put(test->document, "meshes/0/extras/targetNames", "['blink']");
    put(test->document, "animations/0/samplers/0/output", "%d", SAMPLE_TIMES);
    put(test->document, "animations/0/channels/0/target", "{'node': 0, 'path': 'weights'}");
    assert_int_equal(lent_node(test), 0);
    assert_floats(test->rig.clips[1].channels[0].values, 0.5F, 0, 0.5F, 1);
    put(test->document, "meshes", "%s", "");
    assert_int_equal(lent_node(test), 0);
    assert_floats(test->rig.clips[1].channels[0].values, 0, 0.25F, 1, 0.25F);
}

/* The hips stand 1 m up. In a second they move 1 m to the front, and the spine 1 m along X. */
static void give_walk(fixture *test, const char *hips, const float step[6], float metre) {
    put(test->document, "nodes/1", "{'name': 'hips', 'children': [2], %s}", hips);
    put(test->document, "nodes/2/translation", "[0, %d, 0]", (int)metre);
    put(test->document, "animations/0/samplers", "[{'input': 5, 'output': %d}]",
        ADD_FLOATS(test->document, "VEC3", 2, 0, metre, 0, metre, metre, 0));
    put(test->document, "animations/0/samplers/1", "{'input': 5, 'output': %d}",
        add_accessor(test->document, "VEC3", 5126, 2, step, 6 * sizeof *step));
    put(test->document, "animations/0/channels/1", "{'sampler': 1, 'target': {'node': 1, 'path': 'translation'}}");
}

static void give_plain_walk(fixture *test) {
    give_walk(test, "'translation': [0, 1, 0]", (float[]){0, 1, 0, 0, 1, 1}, 1);
}

static void hold_key(fixture *test, int index, int node, const char *path, int accessor) {
    char place[64];
    snprintf(place, sizeof place, "animations/0/samplers/%d", index);
    put(test->document, place, "{'input': %d, 'output': %d}", ADD_FLOATS(test->document, "SCALAR", 1, 0), accessor);
    snprintf(place, sizeof place, "animations/0/channels/%d", index);
    put(test->document, place, "{'sampler': %d, 'target': {'node': %d, 'path': '%s'}}", index, node, path);
}

#define QUARTER 0.70710678F
#define LENT FILES("model.gltf", "run.fast.gltf")

static void other_units_and_axes_are_converted(void **state) {
    fixture *test = *state;
    give_plain_walk(test);
    put(test->document, "nodes/3", "{'name': 'Armature', 'children': [1]}");
    keep_as_model(test);
    give_walk(test, "'translation': [0, 0, -100], 'rotation': [-1, 0, 0, 1]", (float[]){0, 0, -100, 0, 100, -100}, 100);
    put(test->document, "nodes/3/rotation", "[1, 0, 0, 1]");
    put(test->document, "nodes/3/scale", "[0.01, 0.01, 0.01]");
    hold_key(test, 2, 1, "rotation", ADD_FLOATS(test->document, "VEC4", 1, -QUARTER, 0, 0, QUARTER));
    assert_imported(test, lend(test));
    assert_contains(test->messages, "converted to the model's units and axes");
    assert_null(strstr(test->messages, "warning"));
    assert_bounds_at(test, LENT, 1, 1, 0, 1, 1, 2, 2, 1);
    /* Blender's FBX has keys on the armature too. */
    hold_key(test, 3, 3, "rotation", ADD_FLOATS(test->document, "VEC4", 1, QUARTER, 0, 0, QUARTER));
    hold_key(test, 4, 3, "scale", ADD_FLOATS(test->document, "VEC3", 1, 0.01F, 0.01F, 0.01F));
    assert_imported(test, lend(test));
    assert_bounds_at(test, LENT, 1, 1, 0, 1, 1, 2, 2, 1);
}

static void a_model_turned_and_scaled_as_a_whole_stays_so(void **state) {
    fixture *test = *state;
    give_plain_walk(test);
    write_document("run.fast.gltf", test->document);
    put(test->document, "nodes/3", "{'children': [1], 'rotation': [0, 1, 0, 0], 'scale': [3, 3, 3]}");
    keep_as_model(test);
    assert_bounds_at(test, LENT, 1, 1, -6, 3, -3, 0, 6, -3);
    assert_null(strstr(test->messages, "axes"));
}

static void what_cannot_be_converted_is_warned_of(void **state) {
    fixture *test = *state;
    give_plain_walk(test);
    keep_as_model(test);
    put(test->document, "nodes/2/translation", "[1, 0, 0]");
    assert_imported(test, lend(test));
    assert_contains(test->messages, "retargeted by joint name, since its skeleton has other joint axes");
    test->desc.extras = &(horde_bake_extras){.retarget = HORDE_BAKE_RETARGET_OFF};
    assert_imported(test, lend(test));
    assert_contains(test->messages, "warning: run.fast.gltf: its skeleton has other joint axes");
    test->desc.extras = NULL;
    put(test->document, "nodes/2/translation", "[0, 0, 0]");
    put(test->document, "nodes/3", "{'children': [1], 'rotation': [1, 0, 0, 1]}");
    assert_imported(test, lend(test));
    assert_contains(test->messages, "\"hips\" has other units or axes");
}

static void an_empty_take_beside_the_one_clip_is_dropped(void **state) {
    fixture *test = *state;
    keep_as_model(test);
    json_array_insert_new(json_object_get(test->document, "animations"), 0, json_pack("{ss}", "name", "Take 001"));
    assert_int_equal(lent_node(test), 2);
    assert_int_equal(test->rig.clip_count, 2);
    assert_string_equal(test->rig.clips[1].name, "run.fast");
}

static void the_model_must_come_first(void **state) {
    fixture *test = *state;
    put(test->document, "nodes/0/mesh", "%s", "");
    put(test->document, "meshes", "%s", "");
    assert_int_equal(import_document(test), HORDE_ERROR_FORMAT);
    assert_contains(test->error.message, "name the model first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(single_clips_are_named_after_their_files),
        FIXTURE_TEST(names_are_made_unique_without_taking_anothers),
        FIXTURE_TEST(names_match_across_prefixes),
        FIXTURE_TEST(an_exact_name_beats_a_similar_one),
        FIXTURE_TEST(equal_names_are_told_apart_by_their_parents),
        FIXTURE_TEST(a_clip_for_another_skeleton_lists_both_sides),
        FIXTURE_TEST(morph_weights_match_by_name_or_else_by_place),
        FIXTURE_TEST(other_units_and_axes_are_converted),
        FIXTURE_TEST(a_model_turned_and_scaled_as_a_whole_stays_so),
        FIXTURE_TEST(what_cannot_be_converted_is_warned_of),
        FIXTURE_TEST(an_empty_take_beside_the_one_clip_is_dropped),
        FIXTURE_TEST(the_model_must_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
