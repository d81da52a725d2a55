/* Writes humanoids of any build and convention as glTF, each performing the same walk. */
#ifndef HORDE_TESTS_IMPORT_PERSON_H
#define HORDE_TESTS_IMPORT_PERSON_H

#include "support/random.h"

#include <cglm/struct.h>
#include <jansson.h>
#include <stdbool.h>

typedef enum convention {
    MIXAMO,
    BIPED,
    UNREAL,
    RIGIFY,
    KAYKIT,
    QUATERNIUS,
    VRM_0, /* this and the next two have names that say nothing */
    VRM_1,
    NAMELESS,
} convention;

typedef enum person_part {
    HIPS,
    SPINE,
    NECK,
    HEAD,
    /* These have sides. */
    THIGH,
    SHIN,
    FOOT,
    TOES,
    CLAVICLE,
    UPPER_ARM,
    FOREARM,
    HAND,
    INDEX,
    LITTLE,
    TWIST, /* halfway down the forearm */
    PART_COUNT
} person_part;

typedef enum joint_axes {
    WORLD_AXES,
    BONE_AXES, /* one runs along the bone, with any quarter turn of roll */
    RANDOM_AXES
} joint_axes;

typedef struct person_joint {
    char name[48];
    person_part part;
    int side;    /* 1 for left, -1 for right */
    int carrier; /* the joint that it moves with */
    int parent;  /* in the file; -1 for the armature */
    vec3s place; /* in a T pose */
    versors axes;
} person_joint;

typedef struct person {
    convention names;
    joint_axes axes;
    float thigh, shin, arm, back; /* lengths in metres */
    float droop;                  /* of the arms at rest: 0 for a T pose */
    float units;                  /* in a metre, below the armature */
    float heading;
    int spine_joints, neck_joints;
    bool loose_feet; /* they hang from the armature */
    bool no_mesh;
    bool rests_in_first_frame;
    bool still; /* it has no clip */
    uint64_t seed;

    int count; /* of joints; write_person fills them in */
    person_joint joints[64];
} person;

enum {
    WALK_KEYS = 31 /* over a second */
};

person random_person(test_random *random, convention names);
/* Free the result with json_decref. Joint i is node i. */
json_t *person_document(person *who);
void write_person(person *who, const char *path);
/* The last joint of a part, or NULL. */
const person_joint *find_part(const person *who, person_part part, int side);
/* How far its soles are off the ground, and how far it has walked, in lengths of its leg. */
float walk_height(float time);
float walk_distance(float time);

#endif
