/* A rig: a model in memory, the same for every file format. It is fully decoded, and every index is in range. */
#ifndef HORDE_IMPORT_RIG_H
#define HORDE_IMPORT_RIG_H

#include "base/compiler.h"

#include <horde/bake.h>

typedef struct horde_rig_node {
    char *name;      /* valid UTF-8 and never NULL, like every name here */
    uint32_t parent; /* an earlier node, or HORDE_NONE */
    float translation[3], rotation[4], scale[3];
    bool has_matrix; /* use `matrix`, which may have shear, unless a clip animates this node's transform */
    float matrix[16];
    uint32_t first_weight, weight_count; /* its morph weights, in horde_rig.weights */
} horde_rig_node;

/* Moves vertices by world(node) * inverse_bind. A rigid mesh has one joint: its own node. */
typedef struct horde_rig_joint {
    uint32_t node;
    float inverse_bind[16];
} horde_rig_joint;

/* Triangles of one material, on one node. A mesh that several nodes use is listed once for each. */
typedef struct horde_rig_mesh {
    char *name;
    uint32_t node;
    uint32_t material;
    uint32_t *variant_materials; /* one for each of the rig's variants; NULL if it is `material` in all */
    bool skinned;
    uint32_t vertex_count;
    float *positions; /* 3 a vertex */
    float *normals;   /* 3 a vertex, or NULL: flat shading */
    float *tangents;  /* 4 a vertex, as in glTF; NULL if they follow from the UVs */
    float *uvs;       /* 2 a vertex, already through the base texture's transform; or NULL */
    float *colors;    /* 4 a vertex, linear; or NULL */
    uint32_t influence_count;
    uint32_t *joints;       /* influence_count a vertex, into horde_rig.joints */
    float *weights;         /* influence_count a vertex, none negative, summing to 1 */
    float *dual_quaternion; /* for each vertex, from 0 for linear blending to 1 for dual quaternions; or NULL */
    uint32_t index_count;
    uint32_t *indices;       /* a triangle list, wound as in the file: a mirroring transform reverses it */
    uint32_t target_count;   /* morph target t has the weight `first_weight + t` of `node` */
    float *target_positions; /* offsets: [(t * vertex_count + vertex) * 3] */
    float *target_normals;   /* the same, or NULL */
} horde_rig_mesh;

typedef enum horde_rig_path {
    HORDE_RIG_TRANSLATION,
    HORDE_RIG_ROTATION,
    HORDE_RIG_SCALE,
    HORDE_RIG_WEIGHTS
} horde_rig_path;

typedef enum horde_rig_interpolation {
    HORDE_RIG_STEP,
    HORDE_RIG_LINEAR,
    HORDE_RIG_CUBIC /* a key is an in-tangent, a value and an out-tangent, as in glTF */
} horde_rig_interpolation;

typedef struct horde_rig_channel {
    uint32_t node;
    horde_rig_path path;
    horde_rig_interpolation interpolation;
    uint32_t width; /* floats a value: 3, 4, or the node's weight_count */
    uint32_t key_count;
    float *times;          /* in the source's seconds; sorted, and at least one */
    float *values;         /* rotations need not be of unit length */
    uint32_t first_weight; /* among the node's; a channel of the model's own may drive a single weight */
} horde_rig_channel;

typedef struct horde_rig_clip {
    char *name;       /* unique in the rig */
    float start, end; /* seconds; in most formats the times of the first and last key */
    uint32_t channel_count;
    horde_rig_channel *channels; /* where two drive the same thing, the later wins */
} horde_rig_clip;

typedef struct horde_rig_image {
    uint32_t width, height;
    uint8_t *pixels; /* as in horde_image; NULL for a large image, which images.h decodes from `file` */
    char *name;      /* for messages */
    const uint8_t *file;
    size_t file_size;
    bool required; /* an option named it, so damage is an error */
} horde_rig_image;

/* The alpha_cutoff of a material such as glass, which is nearer to clear than to solid. No alpha reaches it. */
#define HORDE_CLEAR_CUTOFF 2.0F

/* In glTF's space; formats with other units or axes get a root node that converts them to metres, Y up. */
typedef struct horde_rig {
    uint32_t node_count, joint_count, mesh_count, clip_count, weight_count, material_count, image_count;
    horde_rig_node *nodes;
    horde_rig_joint *joints;
    horde_rig_mesh *meshes; /* those of the default scene */
    horde_rig_clip *clips;
    float *weights; /* at rest */
    horde_material *materials;
    char **material_names;
    horde_rig_image *images;
    uint32_t variant_count;         /* below HORDE_MAX_VARIANTS */
    char **variant_names;           /* each is unique, and not empty */
    float turn;                     /* degrees about Y that make it face +Z, where its format says which way it faces */
    uint64_t file_bytes;            /* of all the files that were read */
    bool reads_output;              /* horde_bake_desc.output is one of the files that were read */
    char **weight_names;            /* of the morph targets; empty where the file gives none */
    struct horde_rig_block *memory; /* owns every array and name above; meshes and channels may share arrays */
} horde_rig;

/* Variant 0 is the model's own look, as is any past the rig's last. */
static inline uint32_t horde_rig_material(const horde_rig *rig, const horde_rig_mesh *mesh, size_t variant) {
    bool mapped = mesh->variant_materials && variant > 0 && variant <= rig->variant_count;
    return mapped ? mesh->variant_materials[variant - 1] : mesh->material;
}

/* For horde_bake_extras.cancel, which may be NULL, and which another thread may write. */
static inline bool horde_flag_is_set(const volatile uint32_t *flag) {
    return flag && HORDE_LOAD_RELAXED(flag);
}

/* Reads `desc->inputs`. The first file gives the nodes and meshes; every file gives clips, which drive those nodes.
 * Also uses `allow_outside_files`, `no_variety`, `output` and `on_message`. The rig has at least one mesh, but may have
 * no clip. On failure it is left zeroed. */
horde_status horde_rig_import(const horde_bake_desc *desc, horde_rig *rig, horde_error *error);
/* Reads an image file that an option names, and appends it to the rig's images. Uses `output` and `on_message`. */
horde_status horde_rig_add_image(const horde_bake_desc *desc, horde_rig *rig, const char *path, uint32_t *image,
                                 horde_error *error);
void horde_rig_free(horde_rig *rig);
/* Returns NULL, or the first invariant of an imported rig that is broken. It reads every vertex and key. */
const char *horde_rig_validate(const horde_rig *rig);

#endif
