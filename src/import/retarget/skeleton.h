/* One side of a retargeting: a rig's nodes in world space, at rest and in its clips, and what they are as a body. */
#ifndef HORDE_IMPORT_RETARGET_SKELETON_H
#define HORDE_IMPORT_RETARGET_SKELETON_H

#include "import/retarget/bones.h"
#include "import/retarget/geometry.h"
#include "import/source.h"

/* A node in world space. A pose is one of these for each node. */
typedef struct horde_placement {
    mat4s matrix;
    versors rotation; /* without scale, so it is defined at a scale of zero too */
} horde_placement;

enum {
    HORDE_MAX_CHAIN = 32,
    HORDE_FINGER_JOINTS = 3
};

typedef struct horde_chain {
    uint32_t count;
    uint32_t nodes[HORDE_MAX_CHAIN]; /* parents first */
} horde_chain;

typedef struct horde_skeleton {
    const horde_rig *rig;
    horde_placement *rest, *pose;
    horde_placement *bind; /* in the mesh's own units and axes; NULL if the file has no skin */
    const horde_rig_channel *(*channels)[HORDE_RIG_WEIGHTS]; /* by node and path, of the chosen clip */
    vec3s *scales;                                           /* by node: its own, in `pose` */
    bool *deforms;     /* some vertex follows the node. All false for a lender, whose meshes are not read. */
    bool *keyed;       /* some clip has keys for its transform */
    bool *is_joint;    /* of a skin */
    bool *carries;     /* the node or a descendant deforms */
    bool *in_mesh;     /* an ancestor deforms or holds a rigid mesh, so the node's offset is a bone and not motion */
    uint32_t *child;   /* the one with the most descendants, or HORDE_NONE */
    uint32_t *entered; /* a node's descendants are those with entered[node] < entered[other] < left[node] */
    uint32_t *left;

    /* From horde_find_humanoid. */
    const char *lacks;                /* a bone that it would need to be a humanoid, by its name in VRM; or NULL */
    uint32_t bones[HORDE_BONE_COUNT]; /* nodes, or HORDE_NONE */
    horde_chain spine, neck;          /* without the hips and the head */

    /* From horde_measure_anatomy. Lengths are in the world's units. */
    const horde_placement *neutral; /* the bind or rest pose if that is a plain standing one; otherwise NULL */
    bool rests_neutrally;
    /* By node, for a humanoid's joints: anatomical axes in the node's space. They mean the same in any skeleton. */
    versors *axes;
    versors heading;                 /* takes +Z to where it faces */
    float leg_length, hip_width;     /* from hip to ankle; between the thighs' joints */
    float ankle_height, toes_height; /* when it stands */
} horde_skeleton;

/* All memory is the lender's scratch. */
horde_status horde_skeleton_init(horde_skeleton *skeleton, horde_source *lender, const horde_rig *rig);

/* `clip` may be NULL, for the rest pose. */
void horde_choose_clip(horde_skeleton *skeleton, const horde_rig_clip *clip);
/* Sets skeleton->pose from the chosen clip. */
void horde_pose_skeleton(horde_skeleton *skeleton, double time, horde_side side);
/* Goes through a bounded number of poses, for index 0, 1...: the rest pose, then some from all over the clips. Sets
 * skeleton->pose, or returns false after the last. */
bool horde_survey_pose(horde_skeleton *skeleton, uint32_t index);

/* What a scale with negative parts adds to a node's rotation, if a mirror is taken as a scale of -1 on every axis. */
versors horde_scale_rotation(const float scale[3]);
/* `parent` is NULL for a root. */
horde_placement horde_place_node(const horde_placement *parent, const horde_rig_node *node);

/* Finds the bones by the options, the file's own list, and their names. */
horde_status horde_find_humanoid(horde_skeleton *skeleton, horde_source *lender, const horde_source *source);
/* The joints of a finger, from its knuckle. */
horde_chain horde_finger_chain(const horde_skeleton *skeleton, uint32_t bone);
/* For a humanoid. */
horde_status horde_measure_anatomy(horde_skeleton *skeleton, horde_source *lender);

static inline vec3s horde_position(const horde_placement *pose, uint32_t node) {
    return vector_of(pose[node].matrix.raw[3]);
}

static inline vec3s horde_span(const horde_placement *pose, uint32_t from, uint32_t to) {
    return glms_vec3_sub(horde_position(pose, to), horde_position(pose, from));
}

/* The span along the axes of `from`, in the world's units. */
static inline vec3s horde_local_span(const horde_placement *pose, uint32_t from, uint32_t to) {
    return rotate(invert(pose[from].rotation), horde_span(pose, from, to));
}

/* Halfway between a bone of the left side and its twin. */
static inline vec3s horde_between_sides(const horde_skeleton *skeleton, const horde_placement *pose, horde_bone bone) {
    return midpoint(horde_position(pose, skeleton->bones[bone]),
                    horde_position(pose, skeleton->bones[bone + HORDE_RIGHT]));
}

/* False if either is HORDE_NONE. */
static inline bool horde_is_below(const horde_skeleton *skeleton, uint32_t node, uint32_t ancestor) {
    return node != HORDE_NONE && ancestor != HORDE_NONE && skeleton->entered[ancestor] < skeleton->entered[node] &&
           skeleton->entered[node] < skeleton->left[ancestor];
}

#endif
