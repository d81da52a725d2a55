/* The selected meshes welded into one, with the joints and morph targets that deform it.
 *
 * A pose is an array of floats: a 4x4 matrix for each joint, then one for each socket and mask, then the animated morph
 * weights. Skinning is linear in the matrices, so interpolating two poses gives what the runtime shows between two
 * frames, whether it stores vertices or bones. */
#ifndef HORDE_BAKE_SKINNED_MESH_H
#define HORDE_BAKE_SKINNED_MESH_H

#include "bake/clips.h"
#include "bake/levels.h"
#include "bake/looks.h"

enum {
    HORDE_MATRIX_FLOATS = 16
};

typedef struct horde_influence {
    uint32_t joint;
    float weight;
} horde_influence;

typedef struct horde_morph {
    uint32_t weight; /* index among a pose's morph weights */
    float offset[3];
} horde_morph;

/* A rest position with its joint weights and morph offsets. Vertices that differ only in normal or UV share one. */
typedef struct horde_point {
    float position[3];
    horde_range influences; /* in the order of their joints */
    horde_range morphs;
    uint32_t piece;
    float dual_quaternion; /* as in horde_rig_mesh */
} horde_point;

/* A point with a normal: the unit that is stored in every frame. */
typedef struct horde_animated_vertex {
    uint32_t point;
    float normal[3];
    horde_range normal_morphs;
    uint32_t face[3]; /* flat shading: the points of the triangle that gives the normal; otherwise all 0 */
} horde_animated_vertex;

typedef struct horde_skinned_mesh {
    const horde_rig *rig;
    horde_work_limit *work_limit;
    uint64_t steps_to_skin; /* the work of skinning every animated vertex once */
    horde_list joints;      /* horde_rig_joint: `joint_count` that move points, then the sockets, then the masks' */
    horde_list weights;     /* uint32_t: for each weight of a pose, its place in horde_rig.weights */
    horde_list influences, morphs, points, animated;
    horde_list vertices, indices, materials, pieces; /* as in horde_mesh */
    uint32_t joint_count, socket_count;
    horde_names masks;
    const char *morphed_mesh, *morphing_clip; /* for messages: one mesh and clip with animated morphs, or NULL */
    const char *dual_quaternion_mesh; /* one mesh that is skinned that way, which also needs baked vertices; or NULL */
    bool *moves_joint;                /* for each node: it is a joint or socket, or above one */

    float scale; /* from the rig's units to the asset's */
    float turn;  /* likewise, in degrees about Y */
    float size;
    horde_bounds rest_bounds; /* of what the rest pose shows */
    float *rest_pose;         /* or a pose from a clip, where the rest pose is not what the clips show */
} horde_skinned_mesh;

/* Welds the meshes that are kept, adds the sockets and masks, and measures the rest pose. Free it even on failure. */
horde_status horde_skinned_mesh_build(horde_job *job, const horde_baked_clips *clips, const horde_looks *looks,
                                      horde_skinned_mesh *skin);
void horde_skinned_mesh_free(horde_skinned_mesh *skin);

/* Parts of horde_skinned_mesh_build: the first fills the lists, and the second what follows `scale`. */
horde_status horde_skinned_mesh_weld(horde_job *job, const horde_baked_clips *clips, const horde_looks *looks,
                                     horde_skinned_mesh *skin);
horde_status horde_skinned_mesh_size(horde_job *job, const horde_baked_clips *clips, horde_skinned_mesh *skin);

/* The joint with the most weight. */
static inline uint32_t horde_main_joint(const horde_skinned_mesh *skin, const horde_point *point) {
    const horde_influence *influences = (const horde_influence *)skin->influences.items + point->influences.first;
    uint32_t heaviest = 0;
    for (uint32_t i = 1; i < point->influences.count; i++) {
        heaviest = influences[i].weight > influences[heaviest].weight ? i : heaviest;
    }
    return influences[heaviest].joint;
}

static inline uint64_t horde_point_steps(const horde_point *point) {
    return 1 + (uint64_t)point->influences.count * (point->dual_quaternion > 0 ? 16 : 1) + point->morphs.count;
}

static inline horde_mesh horde_skinned_mesh_triangles(const horde_skinned_mesh *skin) {
    return (horde_mesh){.vertices = skin->vertices.items,
                        .indices = skin->indices.items,
                        .materials = skin->materials.items,
                        .pieces = skin->pieces.count ? skin->pieces.items : NULL,
                        .vertex_count = (uint32_t)skin->vertices.count,
                        .triangle_count = (uint32_t)skin->materials.count};
}

static inline size_t horde_pose_matrix_floats(const horde_skinned_mesh *skin) {
    return skin->joints.count * HORDE_MATRIX_FLOATS;
}

static inline size_t horde_pose_floats(const horde_skinned_mesh *skin) {
    return horde_pose_matrix_floats(skin) + skin->weights.count;
}

#endif
