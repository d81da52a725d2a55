/* The mesh with a method's own way of posing it. Buffers, textures and the rest of the shaders are those of a
 * horde_gl, so that the methods differ in nothing else. */
#ifndef HORDE_COMPARE_MESH_H
#define HORDE_COMPARE_MESH_H

#include "compare/device.h"
#include "compare/method.h"

#include <horde/render.h>

/* Vertex attributes; the first four are those of horde_draw.glsl. */
enum {
    HORDE_LIST_LOCATION = 0,
    HORDE_ANIMATED_LOCATION = 1,
    HORDE_UV_LOCATION = 2,
    HORDE_COLOR_LOCATION = 3,
    HORDE_INSTANCE_LOCATION = 4, /* and the next */
    HORDE_METHOD_LOCATION = 6    /* and all after it */
};

enum {
    HORDE_METHOD_UNIT = HORDE_GL_TEXTURE_UNITS /* the first that a method may use */
};

typedef struct horde_mesh_desc {
    const char *pose[6]; /* GLSL for horde_pose and horde_pose_vertex, as horde_pose.glsl has them */
    bool no_welding;     /* depth passes use the same indices as the colour pass */
} horde_mesh_desc;

typedef struct horde_mesh {
    horde_crowd *crowd; /* of one character */
    horde_gl *gl;
    horde_draw *draws;                  /* two for each of the asset's parts: of the colour pass, and of a depth pass */
    uint32_t *two_sided_counts;         /* for each part, how many of its last indices cast a shadow from both sides */
    uint32_t *programs;                 /* by shader */
    uint32_t drawn_array, welded_array; /* vertex arrays, for the method to add its attributes to */
    uint32_t part_count, vertex_count;  /* of the full mesh */
    bool no_welding;
    uint64_t gpu_bytes; /* without any animation */
} horde_mesh;

typedef struct horde_mesh_part {
    uint32_t number, program;
    uint32_t index_count, index_type;
    size_t index_offset;
    uint32_t cloth_count; /* the last indices, which this pass draws from both sides */
} horde_mesh_part;

/* Destroy it even when this fails. */
horde_status horde_mesh_create(horde_mesh *mesh, const horde_asset *asset, const horde_mesh_desc *desc,
                               horde_error *error);
void horde_mesh_destroy(horde_mesh *mesh);
/* Sets up everything but the pose, for one of the asset's parts. */
horde_mesh_part horde_mesh_bind_part(const horde_mesh *mesh, uint32_t number, const horde_camera *camera,
                                     const horde_gl_pass *pass);
void horde_mesh_draw_part(const horde_mesh_part *part, uint32_t instances);
void horde_mesh_unbind(void);

#endif
