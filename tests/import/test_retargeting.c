/* Clips from other skeletons. Each generated person can walk by itself, which shows what a retargeted walk should be.
 */
#include "fixture.h"
#include "person.h"
#include "posing.h"

#include <stdio.h>

#define LENT FILES("model.gltf", "clip.gltf")

static void lend(fixture *test, person *model, person *lender) {
    write_person(model, "model.gltf");
    write_person(lender, "clip.gltf");
    assert_imported(test, import_files(test, LENT));
}

static float rotation_error(const posed_rig *a, const posed_rig *b, const char *joint) {
    float most = 0;
    for (int axis = 0; axis < 3; axis++) {
        most = fmaxf(most, degrees_between(glms_vec3(joint_matrix(a, joint).col[axis]),
                                           glms_vec3(joint_matrix(b, joint).col[axis])));
    }
    return most;
}

static void check_limbs(const person *model, const posed_rig *own, const posed_rig *lent, float degrees) {
    static const person_part bones[] = {THIGH, SHIN, UPPER_ARM, FOREARM};
    for (int i = 0; i < 8; i++) {
        const char *joint = find_part(model, bones[i / 2], i % 2 * 2 - 1)->name;
        const char *tip = find_part(model, bones[i / 2] + 1, i % 2 * 2 - 1)->name;
        vec3s expected = joint_span(own, joint, tip), actual = joint_span(lent, joint, tip);
        assert_near(degrees_between(actual, expected), 0, degrees);
        assert_near(glms_vec3_norm(actual) / glms_vec3_norm(expected), 1, 0.002);
    }
}

/* Holds the lent walk, which is clip 1, against the model's own. `degrees` is for each joint's whole rotation. */
static void check_walk(const fixture *test, const person *model, const person *lender, float degrees) {
    static posed_rig own, lent;
    float leg = model->thigh + model->shin;
    for (int key = 0; key < WALK_KEYS; key += 3) {
        float time = (float)key / (WALK_KEYS - 1);
        pose_rig(&own, &test->rig, &test->rig.clips[0], time);
        pose_rig(&lent, &test->rig, &test->rig.clips[1], time);
        check_limbs(model, &own, &lent, 0.5F);
        assert_near(lowest_point(&lent) / leg, walk_height(time), 0.015);
        vec3s hips = joint_position(&lent, model->joints[0].name);
        assert_near(hips.x / leg, walk_distance(time) * sinf(model->heading), 0.01);
        assert_near(hips.z / leg, walk_distance(time) * cosf(model->heading), 0.01);
        for (const person_joint *joint = model->joints; joint < model->joints + model->count; joint++) {
            bool unshown = (joint->part == INDEX || joint->part == LITTLE) && !find_part(lender, joint->part, 1);
            unshown |= joint->part == TWIST && model->names >= VRM_0; /* nothing says what it is */
            /* Spines of other lengths bend in other places, and a fingertip has no direction to be measured by. */
            bool loose = (joint->part == SPINE && joint != find_part(model, SPINE, 0)) || joint->part == NECK ||
                         (joint->part >= INDEX && lender->rests_in_first_frame && lender->no_mesh);
            float error = rotation_error(&own, &lent, joint->name);
            if (!unshown && !(error < degrees + (loose ? 20 : 0))) {
                fail_msg("%s is %g degrees off at key %d, from %s", joint->name, error, key, lender->joints[0].name);
            }
        }
    }
}

static void every_convention_drives_every_other(void **state) {
    fixture *test = *state;
    test_random random = {1};
    for (int pairing = 0; pairing < NAMELESS * NAMELESS; pairing++) {
        person model = random_person(&random, (convention)(pairing / NAMELESS));
        person lender = random_person(&random, (convention)(pairing % NAMELESS));
        model.rests_in_first_frame = random_below(&random, 4) == 0;
        lender.no_mesh = random_below(&random, 2);
        lender.rests_in_first_frame = !lender.no_mesh && random_below(&random, 2);
        lend(test, &model, &lender);
        assert_contains(test->messages, "note: clip.gltf: its clips are retargeted as a humanoid's, since");
        assert_null(strstr(test->messages, "warning"));
        check_walk(test, &model, &lender, 1);
    }
}

static void a_file_with_no_neutral_pose_is_measured_by_its_clip(void **state) {
    fixture *test = *state;
    test_random random = {2};
    for (int i = 0; i < 16; i++) {
        person model = random_person(&random, (convention)((i + 3) % NAMELESS));
        person lender = random_person(&random, (convention)(i % NAMELESS));
        lender.axes = i < NAMELESS ? BONE_AXES : WORLD_AXES;
        lender.no_mesh = lender.rests_in_first_frame = true;
        lend(test, &model, &lender);
        check_walk(test, &model, &lender, 5);
    }
}

static void assert_same_clips(const horde_rig *rig) {
    const horde_rig_clip *own = &rig->clips[0], *lent = &rig->clips[1];
    assert_int_equal(lent->channel_count, own->channel_count);
    for (uint32_t i = 0; i < own->channel_count; i++) {
        assert_int_equal(lent->channels[i].node, own->channels[i].node);
        assert_memory_equal(lent->channels[i].values, own->channels[i].values,
                            WALK_KEYS * own->channels[i].width * sizeof(float));
    }
}

static void the_same_skeleton_lends_its_keys_untouched(void **state) {
    fixture *test = *state;
    test_random random = {3};
    for (int i = 0; i < 27; i++) {
        person model = random_person(&random, (convention)(i / 3)), lender = model;
        lender.no_mesh = i % 3 == 1;
        lender.rests_in_first_frame = i % 3 > 0;
        lend(test, &model, &lender);
        assert_null(strstr(test->messages, "retargeted"));
        assert_same_clips(&test->rig);
    }
}

static void each_difference_is_found_and_named(void **state) {
    fixture *test = *state;
    test_random random = {4};
    person model = random_person(&random, MIXAMO);
    model.axes = WORLD_AXES;
    model.loose_feet = false;
    person lenders[] = {model, model, model, model, model};
    lenders[0].names = UNREAL;
    lenders[1].arm *= 1.1F;
    lenders[2].thigh *= 0.9F;
    lenders[3].axes = RANDOM_AXES;
    lenders[4].loose_feet = true;
    static const char *const reasons[] = {"other joint names", "other proportions", "other proportions",
                                          "other joint axes", "another hierarchy"};
    for (int i = 0; i < 5; i++) {
        lend(test, &model, &lenders[i]);
        assert_contains(test->messages, reasons[i]);
        check_walk(test, &model, &lenders[i], 1);
    }
}

static void on_and_off_overrule_the_comparison(void **state) {
    fixture *test = *state;
    test_random random = {5};
    person model = random_person(&random, UNREAL), lender = model;
    horde_bake_extras extras = {.retarget = HORDE_BAKE_RETARGET_ON};
    test->desc.extras = &extras;
    lend(test, &model, &lender);
    assert_contains(test->messages, "retargeted as a humanoid's\n");
    check_walk(test, &model, &lender, 1);
    extras.retarget = HORDE_BAKE_RETARGET_OFF;
    lender.arm *= 1.5F;
    lend(test, &model, &lender);
    assert_contains(test->messages, "warning: clip.gltf: its skeleton has other proportions");
    static posed_rig pose;
    pose_rig(&pose, &test->rig, &test->rig.clips[1], 0);
    assert_near(glms_vec3_norm(joint_span(&pose, "upperarm_l", "lowerarm_l")), lender.arm, 1e-4);
}

static void options_name_the_bones_of_both_skeletons(void **state) {
    fixture *test = *state;
    test_random random = {6};
    person people[] = {random_person(&random, NAMELESS), random_person(&random, NAMELESS)};
    write_person(&people[0], "model.gltf");
    write_person(&people[1], "clip.gltf");
    assert_int_equal(import_files(test, LENT), HORDE_ERROR_FORMAT);
    static const char *const names[] = {"leftUpperLeg", "rightUpperLeg", "leftLowerLeg", "rightLowerLeg",
                                        "leftFoot",     "rightFoot",     "leftUpperArm", "rightUpperArm",
                                        "leftLowerArm", "rightLowerArm", "head"};
    static const person_part parts[] = {THIGH, SHIN, FOOT, UPPER_ARM, FOREARM, HEAD};
    horde_bake_bone bones[22];
    for (int i = 0; i < 22; i++) {
        int entry = i / 2;
        bones[i] = (horde_bake_bone){.bone = names[entry],
                                     .joint = find_part(&people[i % 2], parts[entry / 2], entry % 2 ? -1 : 1)->name};
    }
    test->desc.extras = &(horde_bake_extras){.bones = bones, .bone_count = 22};
    assert_imported(test, import_files(test, LENT));
    static posed_rig own, lent;
    pose_rig(&own, &test->rig, &test->rig.clips[0], 0.5);
    pose_rig(&lent, &test->rig, &test->rig.clips[1], 0.5);
    check_limbs(&people[0], &own, &lent, 0.5F);
    bones[21].joint = "skull";
    assert_int_equal(import_files(test, LENT), HORDE_ERROR_ARGUMENT);
    assert_contains(test->error.message, "no input has the joint 'skull'");
    bones[0].bone = "leftThigh";
    assert_int_equal(import_files(test, LENT), HORDE_ERROR_ARGUMENT);
    assert_contains(test->error.message, "there is no bone 'leftThigh'");
    test->desc.extras = NULL;
    people[1].names = MIXAMO;
    write_person(&people[1], "clip.gltf");
    assert_int_equal(import_files(test, LENT), HORDE_ERROR_FORMAT);
    assert_contains(test->messages, "the model has no joint that is known as leftUpperArm; name one with --bone");
}

static void steps_stay_sharp(void **state) {
    fixture *test = *state;
    test_random random = {7};
    person model = random_person(&random, KAYKIT), lender = random_person(&random, BIPED);
    write_person(&model, "model.gltf");
    json_t *document = person_document(&lender);
    for (int i = 0; i < lender.count * 2; i++) {
        char path[64];
        snprintf(path, sizeof path, "animations/0/samplers/%d/interpolation", i);
        put(document, path, "'STEP'");
    }
    write_document("clip.gltf", document);
    json_decref(document);
    assert_imported(test, import_files(test, LENT));
    static posed_rig own, lent;
    for (int key = 0; key + 1 < WALK_KEYS; key++) {
        pose_rig(&own, &test->rig, &test->rig.clips[0], key / (WALK_KEYS - 1.0));
        pose_rig(&lent, &test->rig, &test->rig.clips[1], (key + 0.99) / (WALK_KEYS - 1.0));
        check_limbs(&model, &own, &lent, 0.1F);
    }
}

/* With no names that a humanoid has, so the joints are matched as any creature's are. */
static void other_creatures_keep_their_lengths(void **state) {
    fixture *test = *state;
    test_random random = {8};
    for (int i = 0; i < 12; i++) {
        person model = random_person(&random, NAMELESS);
        model.loose_feet = false;
        person lender = model;
        lender.thigh *= 1.6F;
        lender.shin *= 1.6F;
        lender.back *= 1.3F;
        lender.axes = i % 3 ? model.axes : RANDOM_AXES;
        lender.rests_in_first_frame = i % 3 == 1;
        lender.units = i % 2 ? 100 : 1;
        lender.heading = i % 3 == 2 ? 0 : model.heading;
        lend(test, &model, &lender);
        assert_contains(test->messages, "retargeted by joint name");
        static posed_rig own, lent;
        for (int key = 0; key < WALK_KEYS; key += 5) {
            pose_rig(&own, &test->rig, &test->rig.clips[0], key / (WALK_KEYS - 1.0));
            pose_rig(&lent, &test->rig, &test->rig.clips[1], key / (WALK_KEYS - 1.0));
            check_limbs(&model, &own, &lent, 0.5F);
            /* With no rest pose to compare, the ankle's height is scaled too, though here it is the same in both. */
            double lift = lender.rests_in_first_frame ? 0.05 : 0.03;
            assert_near(lowest_point(&lent), lowest_point(&own),
                        lift + 0.1 * lowest_point(&own)); /* a jump is travel too */
            assert_near(
                glms_vec3_distance(joint_position(&lent, model.joints[0].name),
                                   joint_position(&own, model.joints[0].name)),
                0, lift + 0.1 * key / WALK_KEYS); /* the leg is measured from the root, so travel is a little off */
        }
    }
}

static void a_retargeted_walk_bakes_with_its_ground_speed(void **state) {
    fixture *test = *state;
    test_random random = {9};
    person model = random_person(&random, QUATERNIUS), lender = random_person(&random, MIXAMO);
    model.still = true;
    lend(test, &model, &lender);
    horde_bake_desc desc = {
        .inputs = {LENT, 2}, .clips = &(horde_bake_clip){.source = "clip", .in_place = true}, .clip_count = 1};
    horde_asset *asset = horde_bake(&desc, &test->error);
    require(asset);
    const horde_clip *clip = horde_asset_get_clip(asset, 0);
    assert_true(clip->loop);
    assert_near(hypotf(clip->ground_velocity[0], clip->ground_velocity[2]),
                walk_distance(1) * (model.thigh + model.shin), 0.01);
    horde_asset_destroy(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_convention_drives_every_other),
        FIXTURE_TEST(a_file_with_no_neutral_pose_is_measured_by_its_clip),
        FIXTURE_TEST(the_same_skeleton_lends_its_keys_untouched),
        FIXTURE_TEST(each_difference_is_found_and_named),
        FIXTURE_TEST(on_and_off_overrule_the_comparison),
        FIXTURE_TEST(options_name_the_bones_of_both_skeletons),
        FIXTURE_TEST(steps_stay_sharp),
        FIXTURE_TEST(other_creatures_keep_their_lengths),
        FIXTURE_TEST(a_retargeted_walk_bakes_with_its_ground_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
