/* The full mesh as the simplifier sees it: welded by position, sampled in a few poses, and rendered from many
 * directions. It is read-only once built. */
#ifndef HORDE_BAKE_SIMPLIFY_SOURCE_H
#define HORDE_BAKE_SIMPLIFY_SOURCE_H

#include "bake/levels.h"
#include "bake/simplify/tree.h"
#include "raster/raster.h"

enum {
    HORDE_MAX_POSE_BLOCKS = 4,
    HORDE_VIEWS = 32,
    /* Searches through the corners, normals or drawn vertices at one point stop after this many: there may be
     * millions. */
    HORDE_MAX_AT_POINT = 64
};

/* A point in a view: x and y go from 0 to 1 across it, and nearness grows towards the eye. */
typedef struct horde_projected {
    float x, y, nearness;
} horde_projected;

typedef struct horde_source {
    const horde_levels_input *input;
    horde_work_limit *work_limit; /* charged for unusually costly work; once it is exceeded, results are discarded */

    /* A point stands for the animated vertices that share a position in every pose. These list them. */
    uint32_t point_count;
    uint32_t *first_vertex, *next_vertex;
    horde_shape shape;                    /* the input's triangles, in its order */
    uint32_t *first_corner, *next_corner; /* lists of the corners at each point */
    /* For each corner, its wedge: the first corner at that point with the same material, UV and colour. */
    uint32_t *wedges;

    /* A block is HORDE_LANES poses. The first pose is the most typical, and each next one the least like those
     * before. Simplification uses the first block; the final error is measured over all of them. */
    uint32_t block_count;
    horde_vec3_lanes *posed[HORDE_MAX_POSE_BLOCKS]; /* one a point; centred, and divided by `size` */
    horde_tree trees[HORDE_MAX_POSE_BLOCKS];
    float size;
    float (*normals)[3]; /* of the animated vertices, in the first pose */

    /* Each view shows one pose from one direction. */
    uint32_t resolution;
    horde_projected *projected; /* [view * point_count + point] */
    horde_raster_pixel *pixels; /* [(view * resolution + y) * resolution + x] */
    float (*colors)[4];         /* of those pixels */
    bool *visible;              /* one a triangle */
    float linear[256];          /* from sRGB */
} horde_source;

/* The steps that build a source, in this order. They return false when out of memory. */
bool horde_source_weld(horde_source *source, horde_scratch *scratch);
bool horde_source_choose_poses(horde_source *source, horde_scratch *scratch);
bool horde_source_render_views(horde_source *source, horde_scratch *scratch);

static inline const horde_material *horde_source_material(const horde_source *source, uint32_t triangle) {
    return &source->input->materials[source->input->mesh->materials[triangle]];
}

static inline const horde_vertex *horde_source_vertex(const horde_source *source, uint32_t corner) {
    return &source->input->mesh->vertices[source->input->mesh->indices[corner]];
}

static inline bool horde_source_double_sided(const horde_source *source, uint32_t triangle) {
    return horde_source_material(source, triangle)->flags & HORDE_MATERIAL_DOUBLE_SIDED;
}

/* The normal in the first pose, as long as twice the area. */
void horde_source_face_normal(const horde_source *source, const uint32_t *corners, float *normal);
/* The point's animated vertex whose normal has the greatest dot product with `direction`, and that product. */
uint32_t horde_source_best_normal(const horde_source *source, uint32_t point, const float *direction, float *product);

/* Sets up a rasteriser for a shape, with pixels of its own. False if out of memory. */
bool horde_source_raster(const horde_source *source, const horde_shape *shape, horde_raster *raster,
                         horde_scratch *scratch);
/* Draws the rasteriser's shape in one view, and charges the work. */
void horde_source_draw(const horde_source *source, horde_raster *raster, uint32_t view);
/* The barycentric weights of the second and third corner of the triangle that was drawn at a pixel. */
void horde_pixel_weights(const horde_raster *raster, uint32_t pixel, float *s, float *t);
/* The linear RGBA at (s, t) of a triangle with the UVs and colours of these three corners of the full mesh. */
void horde_source_color(const horde_source *source, const horde_material *material, const uint32_t *corners, float s,
                        float t, float *color);

/* The Hausdorff distance, over all the poses, between a shape and the visible part of the full mesh, as a fraction
 * of `size`. False if out of memory. */
bool horde_measure_shape(const horde_source *source, const horde_shape *shape, float *distance);

#endif
