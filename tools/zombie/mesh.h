/* A skinned, vertex-coloured mesh, and the shapes that it is built from. Shapes are described on the left side. */
#ifndef ZOMBIE_MESH_H
#define ZOMBIE_MESH_H

#include "skeleton.h"

#include <stdint.h>

enum {
    MAX_VERTICES = 2048,
    MAX_INDICES = 3 * 1024
};

/* Indices into a model's lists. */
typedef struct part {
    int piece, material;
} part;

typedef struct mesh {
    int vertex_count, index_count;
    vec3s positions[MAX_VERTICES];
    vec3s normals[MAX_VERTICES];
    vec3s colors[MAX_VERTICES]; /* linear */
    vec2s uvs[MAX_VERTICES];    /* into the emissive texture, whose left texel is dark and whose right one glows */
    uint8_t joints[MAX_VERTICES][4];
    float weights[MAX_VERTICES][4];
    part parts[MAX_VERTICES];
    uint16_t indices[MAX_INDICES];
    part current;
} mesh;

typedef struct point {
    float x, y, z;
    uint32_t color; /* sRGB, as 0xRRGGBB */
    int joint;
    float parent_weight; /* how much it follows the joint's parent instead */
} point;

/* A level cross-section of a tube. One of no width closes the tube with a single vertex. */
typedef struct ring {
    point center;
    float half_width, half_depth;
    float tatters; /* how far every other vertex hangs down */
} ring;

/* Faces are triples of indices into the points, anticlockwise from outside. */
typedef struct patch {
    const point *points;
    int point_count;
    const int (*faces)[3];
    int face_count;
} patch;

#define PATCH(points, faces) ((patch){points, COUNT(points), faces, COUNT(faces)})

/* The shapes that follow belong to this piece, and have this material. */
void mesh_begin(mesh *body, int piece, int material);
/* Rings go from top to bottom. A flat side faces forward. */
void mesh_add_tube(mesh *body, body_side side, int corners, const ring *rings, int ring_count);
void mesh_add_patch(mesh *body, body_side side, patch shape);
void mesh_add_box(mesh *body, point center, float half_x, float half_y, float half_z);
/* Adds both sides, joined at the points where x is 0. */
void mesh_add_symmetric(mesh *body, patch half);
/* Lays a patch on the front (facing 1) or back (facing -1) of the mesh. A point's z is its height above the surface. */
void mesh_add_decal(mesh *body, float facing, patch shape);
/* Blends the colour of `center` into the vertices from `first` on, fading out towards the radius. */
void mesh_stain(mesh *body, int first, point center, float radius);
/* Makes the vertices from `first` on give off light. */
void mesh_make_glow(mesh *body, int first);
/* Gives each triangle vertices of its own, so that its normal is flat. */
void mesh_make_faceted(mesh *body);
/* Copies one part to an empty mesh. */
void mesh_extract(const mesh *body, part wanted, mesh *out);
/* Computes smooth normals, and mottles the colours. */
void mesh_finish(mesh *body);

#endif
