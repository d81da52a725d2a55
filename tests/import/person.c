#include "person.h"

#include "fixture.h"

#include <stdio.h>

#define ANKLE_HEIGHT 0.08F
#define ABOUT(angle, x, y, z) glms_quatv(angle, (vec3s){{x, y, z}})

/* By convention and part. `?` stands for the side and `#` for the joint's number in its chain. */
static const char *const patterns[][PART_COUNT] = {
    [MIXAMO] = {"mixamorig7:Hips", "mixamorig7:Spine#", "mixamorig7:Neck#", "mixamorig7:Head", "mixamorig7:?UpLeg",
                "mixamorig7:?Leg", "mixamorig7:?Foot", "mixamorig7:?ToeBase", "mixamorig7:?Shoulder", "mixamorig7:?Arm",
                "mixamorig7:?ForeArm", "mixamorig7:?Hand", "mixamorig7:?HandIndex#", "mixamorig7:?HandPinky#",
                "mixamorig7:?ForeArmRoll"},
    [BIPED] = {"Bip01 Pelvis", "Bip01 Spine#", "Bip01 Neck#", "Bip01 Head", "Bip01 ? Thigh", "Bip01 ? Calf",
               "Bip01 ? Foot", "Bip01 ? Toe0", "Bip01 ? Clavicle", "Bip01 ? UpperArm", "Bip01 ? Forearm",
               "Bip01 ? Hand", "Bip01 ? Finger1_#", "Bip01 ? Finger4_#", "Bip01 ? ForeTwist"},
    [UNREAL] = {"pelvis", "spine_0#", "neck_0#", "head", "thigh_?", "calf_?", "foot_?", "ball_?", "clavicle_?",
                "upperarm_?", "lowerarm_?", "hand_?", "index_0#_?", "pinky_0#_?", "lowerarm_twist_01_?"},
    [RIGIFY] = {"DEF-spine", "DEF-spine.00#", "DEF-spine.00#", "DEF-spine.006", "DEF-thigh.?", "DEF-shin.?",
                "DEF-foot.?", "DEF-toe.?", "DEF-shoulder.?", "DEF-upper_arm.?", "DEF-forearm.?", "DEF-hand.?",
                "DEF-f_index.0#.?", "DEF-f_pinky.0#.?", "DEF-forearm.?.001"},
    [KAYKIT] = {"hips", "spine#", NULL, "head", "upperleg.?", "lowerleg.?", "foot.?", "toes.?", NULL, "upperarm.?",
                "lowerarm.?", "hand.?"},
    [QUATERNIUS] = {"Body", "Torso#", "Neck#", "Head", "UpperLeg.?", "LowerLeg.?", "Foot.?", NULL, "Shoulder.?",
                    "UpperArm.?", "LowerArm.?", "Fist.?", "Index#.?", "Pinky#.?"},
    [VRM_0] = {"hips", NULL, "neck", "head", "?UpperLeg", "?LowerLeg", "?Foot", "?Toes", "?Shoulder", "?UpperArm",
               "?LowerArm", "?Hand", "?IndexProximal", "?LittleProximal"},
};

static void fill_pattern(char name[48], const char *pattern, convention names, int side, int number) {
    static const char *const sides[][2] = {
        [MIXAMO] = {"Left", "Right"}, [BIPED] = {"L", "R"},      [UNREAL] = {"l", "r"},      [RIGIFY] = {"L", "R"},
        [KAYKIT] = {"l", "r"},        [QUATERNIUS] = {"L", "R"}, [VRM_0] = {"left", "right"}};
    for (int used = 0; *pattern; pattern++) {
        char letter[2] = {(char)(*pattern == '#' ? '1' + number : *pattern)};
        used += snprintf(name + used, 48 - (size_t)used, "%s", *pattern == '?' ? sides[names][side < 0] : letter);
    }
}

/* Adds a joint at an offset from its carrier, and returns it; or the carrier, if the convention has no such joint. */
static int add_joint(person *who, person_part part, int side, int number, int carrier, float x, float y, float z) {
    if (who->names < VRM_0 && !patterns[who->names][part]) {
        return carrier;
    }
    person_joint *joint = &who->joints[who->count];
    *joint = (person_joint){"", part, side, carrier, carrier, {{x * (float)side, y, z}}, GLMS_QUAT_IDENTITY_INIT};
    joint->place = carrier < 0 ? joint->place : glms_vec3_add(joint->place, who->joints[carrier].place);
    snprintf(joint->name, sizeof joint->name, "n%dx%d", (int)(who->seed % 1000), who->count);
    if (who->names < VRM_0) {
        fill_pattern(joint->name, patterns[who->names][part], who->names, side, number);
    }
    return who->count++;
}

static void add_limbs(person *who, int side, int chest, int neck) {
    int joint = add_joint(who, THIGH, side, 0, 0, 0.1F, -0.05F, 0);
    who->joints[joint].parent = who->names == BIPED ? 1 : who->names == RIGIFY ? -1 : 0;
    joint = add_joint(who, FOOT, side, 0, add_joint(who, SHIN, side, 0, joint, 0, -who->thigh, 0), 0, -who->shin, 0);
    who->joints[joint].parent = who->loose_feet ? -1 : who->joints[joint].parent;
    add_joint(who, TOES, side, 0, joint, 0, -0.06F, 0.12F);
    int clavicle = add_joint(who, CLAVICLE, side, 0, chest, 0.04F, 0.05F, 0);
    who->joints[clavicle].parent = who->names == BIPED ? neck : who->joints[clavicle].parent;
    int elbow =
        add_joint(who, FOREARM, side, 0, add_joint(who, UPPER_ARM, side, 0, clavicle, 0.14F, 0, 0), who->arm, 0, 0);
    int twist = add_joint(who, TWIST, side, 0, elbow, who->arm / 2, 0, 0);
    int hand = add_joint(who, HAND, side, 0, elbow, who->arm, 0, 0);
    who->joints[hand].parent = who->names == RIGIFY ? twist : elbow;
    for (person_part finger = INDEX; finger <= LITTLE; finger++) {
        joint = add_joint(who, finger, side, 0, hand, 0.08F, 0, finger == INDEX ? 0.03F : -0.03F);
        add_joint(who, finger, side, 2, add_joint(who, finger, side, 1, joint, 0.03F, 0, 0), 0.03F, 0, 0);
    }
}

static void build(person *who) {
    who->count = 0;
    int joint = add_joint(who, HIPS, 0, 0, -1, 0, who->thigh + who->shin + ANKLE_HEIGHT + 0.05F, 0);
    int spine = who->names == RIGIFY ? 3 : who->spine_joints, neck = who->names == RIGIFY ? 2 : who->neck_joints;
    for (int i = 0; i < spine; i++) {
        joint = add_joint(who, SPINE, 0, i, joint, 0, who->back / (float)spine, 0);
    }
    int chest = joint;
    for (int i = 0; i < neck; i++) {
        joint = add_joint(who, NECK, 0, who->names == RIGIFY ? i + 3 : i, joint, 0, 0.08F, 0);
    }
    add_joint(who, HEAD, 0, 0, joint, 0, 0.08F, 0);
    add_limbs(who, 1, chest, chest + 1);
    add_limbs(who, -1, chest, chest + 1);
    test_random random = {who->seed};
    versors shared = glms_quat_mul(ABOUT(GLM_PI_2f * (float)random_below(&random, 4), 0, 0, 1),
                                   ABOUT(GLM_PI_2f * (float)random_below(&random, 4), 0, 1, 0));
    for (int i = 0; who->axes != WORLD_AXES && i < who->count; i++) {
        versors any;
        for (int j = 0; j < 4; j++) {
            any.raw[j] = random_between(&random, -1, 1);
        }
        versors along = ABOUT(who->joints[i].part >= CLAVICLE ? -GLM_PI_2f * (float)who->joints[i].side : 0, 0, 0, 1);
        who->joints[i].axes = who->axes == RANDOM_AXES ? glms_quat_normalize(any) : glms_quat_mul(along, shared);
    }
}

float walk_height(float time) {
    return time > 0.6F ? 0.2F * sinf((time - 0.6F) / 0.4F * GLM_PIf) : 0;
}

float walk_distance(float time) {
    return 1.5F * time;
}

static int count_joints(const person *who, person_part part) {
    int count = 0;
    for (int i = 0; i < who->count; i++) {
        count += who->joints[i].part == part;
    }
    return count;
}

/* A joint's rotation from the T pose, against its carrier. */
static versors bend(const person *who, const person_joint *joint, float time) {
    float side = (float)joint->side, wave = sinf(time * 2 * GLM_PIf + 0.8F + (side < 0 ? GLM_PIf : 0));
    switch (joint->part) {
    case HIPS:
        return ABOUT(0.2F * wave, 0, 1, 0);
    case SPINE:
        return ABOUT(-0.4F * wave / (float)count_joints(who, SPINE), 0.5F, 1, 0);
    case HEAD:
        return ABOUT(0.3F * wave, 0.3F, 1, 0);
    case THIGH:
        return ABOUT(0.5F * wave - 0.3F, 1, 0, 0);
    case SHIN:
        return ABOUT(0.6F - 0.5F * wave, 1, 0, 0);
    case UPPER_ARM:
        return glms_quat_mul(ABOUT(-0.7F * wave, 1, 0, 0), ABOUT(-1.2F * side, 0, 0, 1));
    case FOREARM:
        return ABOUT(-side * (0.8F + 0.5F * wave), 0, 1, 0);
    case HAND:
        return ABOUT(0.6F * wave, 1, 0, 0);
    case TWIST:
        return ABOUT(0.3F * wave, 1, 0, 0);
    case INDEX:
    case LITTLE:
        return ABOUT(-side * (0.4F + 0.3F * wave), 0, 0, 1);
    default:
        return GLMS_QUAT_IDENTITY;
    }
}

typedef struct person_pose {
    versors rotations[64]; /* in the world, facing +Z */
    vec3s places[64];
} person_pose;

/* A negative time gives the neutral pose. The feet stay flat. */
static person_pose pose_person(const person *who, float time) {
    person_pose pose;
    float lowest = INFINITY, leg = who->thigh + who->shin;
    for (int i = 0; i < who->count; i++) {
        const person_joint *joint = &who->joints[i];
        float droop = joint->part == UPPER_ARM ? -who->droop * (float)joint->side : 0;
        pose.rotations[i] = time < 0 ? ABOUT(droop, 0, 0, 1) : bend(who, joint, time);
        pose.places[i] = joint->place;
        if (i > 0) {
            versors carrier = pose.rotations[joint->carrier];
            vec3s offset = glms_vec3_sub(joint->place, who->joints[joint->carrier].place);
            pose.rotations[i] = joint->part == FOOT ? pose.rotations[0] : glms_quat_mul(carrier, pose.rotations[i]);
            pose.places[i] = glms_vec3_add(pose.places[joint->carrier], glms_quat_rotatev(carrier, offset));
        }
        lowest = joint->part == FOOT ? fminf(lowest, pose.places[i].y - ANKLE_HEIGHT) : lowest;
    }
    for (int i = 0; i < who->count; i++) {
        pose.places[i].y += walk_height(time) * leg - lowest;
        pose.places[i].z += walk_distance(fmaxf(time, 0)) * leg;
        pose.rotations[i] = glms_quat_mul(pose.rotations[i], who->joints[i].axes);
    }
    return pose;
}

/* The armature lays its children on their backs, as Blender's does. */
static void local_transform(const person *who, const person_pose *pose, int joint, float place[3], float rotation[4]) {
    int parent = who->joints[joint].parent;
    versors back = glms_quat_conjugate(parent < 0 ? ABOUT(GLM_PI_2f, 1, 0, 0) : pose->rotations[parent]);
    vec3s offset = parent < 0 ? pose->places[joint] : glms_vec3_sub(pose->places[joint], pose->places[parent]);
    memcpy(place, glms_vec3_scale(glms_quat_rotatev(back, offset), who->units).raw, 3 * sizeof(float));
    memcpy(rotation, glms_quat_mul(back, pose->rotations[joint]).raw, 4 * sizeof(float));
}

static void append(json_t *object, const char *key, json_t *item) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    json_array_append_new(json_object_get(object, key), item);
}

static json_t *node_json(const char *name, const float *place, const float *rotation, float scale) {
    return json_pack("{sss[fff]s[ffff]s[fff]}", "name", name, "translation", place[0], place[1], place[2], "rotation",
                     rotation[0], rotation[1], rotation[2], rotation[3], "scale", scale, scale, scale);
}

static void add_nodes(const person *who, json_t *document) {
    person_pose rest = pose_person(who, who->rests_in_first_frame ? 0 : -1);
    for (int i = 0; i < who->count; i++) {
        float place[3], rotation[4];
        local_transform(who, &rest, i, place, rotation);
        append(document, "nodes", node_json(who->joints[i].name, place, rotation, 1));
    }
    versors turn = glms_quat_mul(ABOUT(who->heading, 0, 1, 0), ABOUT(GLM_PI_2f, 1, 0, 0));
    append(document, "nodes", node_json("Armature", (float[3]){0}, turn.raw, 1 / who->units));
    for (int i = 0; i < who->count; i++) {
        int parent = who->joints[i].parent < 0 ? who->count : who->joints[i].parent;
        append(json_array_get(json_object_get(document, "nodes"), (size_t)parent), "children", json_integer(i));
    }
}

/* A level triangle at each joint, or for a foot at its sole. */
static void add_mesh(const person *who, json_t *document) {
    person_pose bind = pose_person(who, -1);
    float positions[64][3][3], weights[64][3][4] = {0};
    uint8_t joints[64][3][4] = {0};
    mat4s inverses[64];
    json_t *skin = json_object();
    for (int i = 0; i < who->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            memcpy(positions[i][corner], bind.places[i].raw, sizeof positions[i][corner]);
            positions[i][corner][corner] += corner == 1 ? 0 : 0.02F;
            positions[i][corner][1] -= who->joints[i].part == FOOT ? ANKLE_HEIGHT : 0;
            joints[i][corner][0] = (uint8_t)i;
            weights[i][corner][0] = 1;
        }
        mat4s world = glms_mat4_mul(glms_translate_make(bind.places[i]), glms_quat_mat4(bind.rotations[i]));
        inverses[i] = glms_mat4_inv(glms_scale_uni(world, 1 / who->units));
        append(skin, "joints", json_integer(i));
    }
    size_t count = (size_t)who->count;
    int matrices = add_accessor(document, "MAT4", 5126, who->count, inverses, count * sizeof *inverses);
    json_object_set_new(skin, "inverseBindMatrices", json_integer(matrices));
    append(document, "skins", skin);
    int first = add_accessor(document, "VEC3", 5126, who->count * 3, positions, count * sizeof *positions);
    add_accessor(document, "VEC4", 5121, who->count * 3, joints, count * sizeof *joints);
    add_accessor(document, "VEC4", 5126, who->count * 3, weights, count * sizeof *weights);
    put(document, "meshes", "[{'primitives': [{'attributes': {'POSITION': %d, 'JOINTS_0': %d, 'WEIGHTS_0': %d}}]}]",
        first, first + 1, first + 2);
    append(document, "nodes", json_pack("{sssisi}", "name", "Head_Mesh", "mesh", 0, "skin", 0));
}

static void add_walk(const person *who, json_t *document) {
    static float times[WALK_KEYS], places[64][WALK_KEYS][3], rotations[64][WALK_KEYS][4];
    for (int key = 0; key < WALK_KEYS; key++) {
        times[key] = (float)key / (WALK_KEYS - 1);
        person_pose pose = pose_person(who, times[key]);
        for (int i = 0; i < who->count; i++) {
            local_transform(who, &pose, i, places[i][key], rotations[i][key]);
        }
    }
    json_t *clip = json_object();
    int input = add_accessor(document, "SCALAR", 5126, WALK_KEYS, times, sizeof times);
    for (int i = 0; i < who->count * 2; i++) {
        int output = i % 2 ? add_accessor(document, "VEC4", 5126, WALK_KEYS, rotations[i / 2], sizeof *rotations)
                           : add_accessor(document, "VEC3", 5126, WALK_KEYS, places[i / 2], sizeof *places);
        append(clip, "samplers", json_pack("{sisi}", "input", input, "output", output));
        append(clip, "channels",
               json_pack("{sis{siss}}", "sampler", i, "target", "node", i / 2, "path",
                         i % 2 ? "rotation" : "translation"));
    }
    append(document, "animations", clip);
}

static void add_vrm_bones(const person *who, json_t *document) {
    json_t *list = json_pack("[{sssi}]", "bone", "jaw", "node", -1), *map = json_object();
    for (int i = 0; i < who->count; i++) {
        const person_joint *joint = &who->joints[i];
        if (patterns[VRM_0][joint->part] && (i == 0 || who->joints[joint->carrier].part != joint->part)) {
            char bone[48];
            fill_pattern(bone, patterns[VRM_0][joint->part], VRM_0, joint->side, 0);
            json_array_append_new(list, json_pack("{sssi}", "bone", bone, "node", i));
            json_object_set_new(map, bone, json_pack("{si}", "node", i));
        }
    }
    json_object_set_new(document, "extensions",
                        json_pack("{s{s{sO}}}", who->names == VRM_0 ? "VRM" : "VRMC_vrm", "humanoid", "humanBones",
                                  who->names == VRM_0 ? list : map));
    json_decref(list);
    json_decref(map);
}

json_t *person_document(person *who) {
    build(who);
    json_t *document = json_pack("{s{ss}s[]s[]s[]}", "asset", "version", "2.0", "buffers", "bufferViews", "accessors");
    add_nodes(who, document);
    if (!who->no_mesh) {
        add_mesh(who, document);
    }
    if (!who->still) {
        add_walk(who, document);
    }
    if (who->names == VRM_0 || who->names == VRM_1) {
        add_vrm_bones(who, document);
    }
    return document;
}

void write_person(person *who, const char *path) {
    json_t *document = person_document(who);
    write_document(path, document);
    json_decref(document);
}

const person_joint *find_part(const person *who, person_part part, int side) {
    for (int i = who->count; i--;) {
        if (who->joints[i].part == part && who->joints[i].side == (part < THIGH ? 0 : side)) {
            return &who->joints[i];
        }
    }
    return NULL;
}

person random_person(test_random *random, convention names) {
    person who = {.names = names, .seed = random_bits(random)};
    who.axes = (joint_axes)random_below(random, 3);
    who.thigh = random_between(random, 0.25F, 0.55F);
    who.shin = who.thigh * random_between(random, 0.8F, 1.2F);
    who.arm = random_between(random, 0.18F, 0.32F);
    who.back = random_between(random, 0.3F, 0.5F);
    who.droop = random_below(random, 2) ? random_between(random, 0.5F, 1) : 0;
    who.units = random_below(random, 2) ? 100 : 1;
    who.heading = GLM_PI_2f * (float)random_below(random, 4);
    who.spine_joints = 1 + (int)random_below(random, 5);
    who.neck_joints = 1 + (int)random_below(random, 2);
    who.loose_feet = names == QUATERNIUS || random_below(random, 4) == 0;
    return who;
}
