/* The full mesh as the simplifier sees it: welded by position, sampled in a few poses, and rendered from many
 * directions. It is read-only once built. */
#ifndef HORDE_BAKE_SIMPLIFY_SOURCE_H
#define HORDE_BAKE_SIMPLIFY_SOURCE_H

#include "bake/levels.h"
#include "bake/simplify/tree.h"
#include "raster/raster.h"

#define HORDE_FULL_CONTRAST 0.6f  /* the distance between two colours beyond which they look no more unlike */
#define HORDE_SPOT_CONTRAST 0.75f /* from which a small region stands out */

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

/* How a triangle of the full mesh looks. */
typedef struct horde_appearance {
    float color[3]; /* the square roots of linear values, which is close to sRGB */
    uint32_t region;
    float width, exposure; /* of its region, in the source's units */
    /* Multiplies errors here. It is above 1 for a spot: a small region that stands out from what is round it. */
    float emphasis;
    /* Triangles of different kinds cannot stand in for one another. A cut-out's kind, or that of a material which is
     * dyed or varies, is its material's own; all others' is HORDE_NONE. */
    uint32_t kind;
    bool cut_out; /* its region has holes */
} horde_appearance;

typedef struct horde_source {
    const horde_levels_input *input;
    horde_work_limit *work_limit; /* charged for unusually costly work; once it is exceeded, results are discarded */

    /* A point stands for the animated vertices that share a position in every pose. These list them. */
    uint32_t point_count;
    uint32_t *first_vertex, *next_vertex;
    uint32_t *point_of;                   /* of the animated vertices that `same_position` names */
    horde_shape shape;                    /* the input's triangles, in its order */
    uint32_t *first_corner, *next_corner; /* lists of the corners at each point */
    /* For each corner, its wedge: the first corner at that point with the same material, UV and colour. */
    uint32_t *wedges;
    uint32_t *components; /* one a triangle: equal for those that are connected */

    /* A block is HORDE_LANES poses. The first pose is the most typical, and each next one the least like those
     * before. Simplification uses the first block; the final error is measured over all of them. */
    uint32_t block_count;
    horde_vec3_lanes *posed[HORDE_MAX_POSE_BLOCKS]; /* one a point; centred, and divided by `size` */
    horde_tree trees[HORDE_MAX_POSE_BLOCKS];
    float size;
    float (*normals)[3]; /* of the animated vertices, in the first pose */

    /* For a piece, the whole character, whose body is always there to hide some of it; otherwise NULL. */
    const struct horde_source *wearer;
    horde_raster_pixel *backdrops; /* as `pixels`: the depths of that body, where no triangle is the piece's */

    /* Each view shows one pose from one direction. */
    uint32_t resolution;
    horde_projected *projected; /* [view * point_count + point] */
    horde_raster_pixel *pixels; /* [(view * resolution + y) * resolution + x] */
    float (*colors)[4];         /* of those pixels */
    bool *visible;              /* one a triangle */
    float
        *exposures; /* one a triangle: its area in a view, on average, times 4; so its whole area if nothing hides it */
    float linear[256]; /* from sRGB */
    float pixel_sizes[HORDE_VIEWS];
    /* The views with cut-outs' holes open: a colour as in horde_appearance, and 1 where it is covered. */
    float (*pictures)[4];

    horde_appearance *appearances; /* one a triangle */
} horde_source;

/* The steps that build a source, in this order. They return false when out of memory. */
bool horde_source_weld(horde_source *source, horde_scratch *scratch);
bool horde_source_choose_poses(horde_source *source, horde_scratch *scratch);
bool horde_source_survey(horde_source *source, horde_scratch *scratch);
/* In place of choosing them, takes the poses of a source that has all of this one's points. */
bool horde_source_copy_poses(horde_source *source, const horde_source *whole, horde_scratch *scratch);
/* The steps of horde_source_survey. */
bool horde_source_render_views(horde_source *source, horde_scratch *scratch);
bool horde_source_paint(horde_source *source, horde_scratch *scratch);
bool horde_source_find_regions(horde_source *source, horde_scratch *scratch);

static inline uint32_t horde_source_point(const horde_source *source, uint32_t animated) {
    return source->point_of[source->input->same_position[animated]];
}

static inline bool horde_source_varies(const horde_source *source, uint32_t material) {
    return source->input->material_varies && source->input->material_varies[material];
}

/* How plainly two colours, as in horde_appearance, differ: from 0 to 1. */
static inline float horde_contrast(const float *a, const float *b) {
    float step[3];
    horde_subtract(a, b, step);
    return horde_min(horde_length(step) / HORDE_FULL_CONTRAST, 1);
}

/* The same for two triangles. Within a region it is 0. */
static inline float horde_source_contrast(const horde_source *source, uint32_t triangle, uint32_t other) {
    const horde_appearance *a = &source->appearances[triangle], *b = &source->appearances[other];
    return a->region == b->region ? 0 : a->kind != b->kind ? 1 : horde_contrast(a->color, b->color);
}

/* The squared error of showing a triangle by a face that descends from `other`. It adds to their squared distance, so
 * a region is kept until levels are so coarse that its whole width may be lost. */
static inline float horde_source_mismatch(const horde_source *source, uint32_t triangle, uint32_t other) {
    float error = horde_source_contrast(source, triangle, other) * source->appearances[triangle].width;
    return error * error;
}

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
/* The linear RGBA at (s, t) of a triangle. */
void horde_vertices_color(const horde_source *source, const horde_material *material,
                          const horde_vertex *const vertices[3], float s, float t, float *color);
/* The same, with the UVs and colours of these three corners of the full mesh. */
void horde_source_color(const horde_source *source, const horde_material *material, const uint32_t *corners, float s,
                        float t, float *color);

/* The Hausdorff distance, over all the poses, between what is visible of a shape and of the full mesh, as a fraction
 * of `size`. `seen` has an entry for each face. False if out of memory. */
bool horde_measure_shape(const horde_source *source, const horde_shape *shape, const bool *seen, float *distance);

#endif
