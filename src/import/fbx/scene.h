/* The parts of the FBX reader, which turn a file's objects into a rig. */
#ifndef HORDE_IMPORT_FBX_SCENE_H
#define HORDE_IMPORT_FBX_SCENE_H

#include "import/fbx/objects.h"

#include <cglm/cglm.h>

/* The properties, of three numbers each, that make a model's transform. */
typedef enum horde_fbx_factor {
    HORDE_FBX_TRANSLATION,
    HORDE_FBX_ROTATION,
    HORDE_FBX_SCALING,
    HORDE_FBX_PRE_ROTATION,
    HORDE_FBX_POST_ROTATION,
    HORDE_FBX_ROTATION_OFFSET,
    HORDE_FBX_ROTATION_PIVOT,
    HORDE_FBX_SCALING_OFFSET,
    HORDE_FBX_SCALING_PIVOT,
    HORDE_FBX_FACTORS
} horde_fbx_factor;

extern const char *const horde_fbx_factor_names[HORDE_FBX_FACTORS];

/* FBX's InheritType. */
typedef enum horde_fbx_inheritance {
    HORDE_FBX_SCALE_BY_AXIS,      /* RrSs: scales multiply, each along its own axes */
    HORDE_FBX_SCALE_PLAINLY,      /* RSrs: matrices multiply */
    HORDE_FBX_SCALE_NOT_BY_PARENT /* Rrs: Maya's segment scale compensation */
} horde_fbx_inheritance;

/* A shape of a blend channel, which is a morph target of the rig. */
typedef struct horde_fbx_shape {
    const horde_fbx_object *object;
    double full_percent; /* the channel's value at which this shape alone is seen */
} horde_fbx_shape;

typedef struct horde_fbx_blend_channel {
    const horde_fbx_object *object;
    horde_fbx_shape *shapes; /* by rising full_percent */
    uint32_t shape_count;
    double percent; /* at rest */
    bool masked;    /* its "FullWeights" scale each vertex of its one shape, as Blender writes a vertex group */
} horde_fbx_blend_channel;

/* A node of the file's hierarchy. The first stands for the scene's root, and has no object. */
typedef struct horde_fbx_model {
    const horde_fbx_object *object, *geometry;
    uint32_t parent, depth;
    uint32_t node;
    uint32_t unscaling_node; /* before `node`, to undo a parent's uneven scale; or HORDE_NONE */
    horde_fbx_inheritance inheritance;
    uint32_t rotation_order;
    bool oriented; /* its rotations before and after its own apply */
    bool coarse;   /* in a level of detail other than the finest */
    double factors[HORDE_FBX_FACTORS][3];
    double world_scale; /* roughly, at rest */
    horde_fbx_blend_channel *channels;
    uint32_t channel_count;
} horde_fbx_model;

typedef struct horde_fbx_scene {
    horde_fbx_file *file;
    horde_fbx_objects objects;
    horde_fbx_model *models; /* parents come first */
    uint32_t model_count, blend_channel_count;
    double size; /* of the largest mesh, in the file's units; 0 if none was read */
    double ticks_per_second;
    bool warned_of_velocity, warned_of_limits, warned_of_quaternions;
} horde_fbx_scene;

/* How a warning about motion ends. */
#define HORDE_FBX_WAY_OUT "; bake the animation when you export"

/* ---- Nodes ---- */

/* The local transforms of a model's rig nodes. */
typedef struct horde_fbx_pose {
    float translation[3], rotation[4], scale[3], unscale[3];
} horde_fbx_pose;

/* Gives one of a model's factors, in the pose that `context` stands for. */
typedef void horde_fbx_factor_reader(void *context, uint32_t model, horde_fbx_factor factor, double value[3]);

horde_status horde_fbx_read_nodes(horde_fbx_scene *scene);
/* `order` is FBX's RotationOrder, in which 0 turns about X, then Y, then Z. */
void horde_fbx_quaternion(const double degrees[3], uint32_t order, versor rotation);
/* By the shorter way, as the baker interpolates a channel. */
void horde_fbx_slerp(const float from[4], const float to[4], double fraction, float between[4]);
/* `rotation` stands for the model's own, since layers of animation may blend that as a quaternion. */
horde_fbx_pose horde_fbx_pose_model(const horde_fbx_scene *scene, uint32_t index, versor rotation,
                                    horde_fbx_factor_reader *read, void *context);
/* The transform that moves a model's mesh but not its children. */
void horde_fbx_geometric_matrix(horde_fbx_file *file, const horde_fbx_model *model, mat4 matrix);

/* ---- Meshes ---- */

/* One rig mesh, and the control point that each of its vertices came from. */
typedef struct horde_fbx_part {
    horde_rig_mesh *mesh;
    uint32_t *points;
} horde_fbx_part;

/* A model's mesh, in one part for each material. */
typedef struct horde_fbx_parts {
    horde_fbx_part *items;
    uint32_t count, point_count;
} horde_fbx_parts;

typedef struct horde_fbx_material {
    uint32_t index;
    bool textured;
    horde_bytes uv_set;
    double uv_transform[6]; /* two rows of three */
} horde_fbx_material;

/* Reads the materials that meshes use. `(*materials)[object->index]` is an object's; the first is for faces with none,
 * and is not yet in the rig. */
horde_status horde_fbx_read_materials(horde_fbx_scene *scene, horde_fbx_material **materials);
horde_status horde_fbx_read_meshes(horde_fbx_scene *scene);

/* Writes `count` - 2 triangles of indices into `corners`, which are the positions of a polygon that may be concave.
 * Overwrites `corners`. `ring` has room for `count`. */
void horde_fbx_triangulate(horde_fbx_file *file, double (*corners)[3], uint32_t count, uint32_t *ring,
                           uint32_t *triangles);

/* Gives the parts their joints and weights, whether or not the model has a skin. */
horde_status horde_fbx_bind(horde_fbx_scene *scene, const horde_fbx_model *model, horde_fbx_parts parts);

/* Lists every model's blend channels, and gives the rig their weights. */
horde_status horde_fbx_read_blend_channels(horde_fbx_scene *scene);
horde_status horde_fbx_read_shapes(horde_fbx_scene *scene, const horde_fbx_model *model, horde_fbx_parts parts);
/* Writes the weight of each of the channel's shapes. */
void horde_fbx_weigh_shapes(const horde_fbx_blend_channel *channel, double percent, float *weights);

/* ---- Clips ---- */

horde_status horde_fbx_read_clips(horde_fbx_scene *scene);

#endif
