/* The mesh being simplified. Samples of the full mesh stay attached to its nearest faces, so the distance between the
 * two can be measured for any small edit before it is made. */
#ifndef HORDE_BAKE_SIMPLIFY_SURFACE_H
#define HORDE_BAKE_SIMPLIFY_SURFACE_H

#include "bake/simplify/layers.h"
#include "bake/simplify/spots.h"

enum {
    /* A point with more faces than this is not edited until collapses nearby have reduced them. */
    HORDE_MAX_PATCH = 64
};

typedef struct horde_sample {
    horde_vec3_lanes lanes;
    horde_lanes fallback; /* squared distances to larger components, which remain if its own vanishes */
    float area;
    float importance; /* scales its squared distance: less than 1 where it is hidden, more on a spot */
    float mean;       /* of its squared distances as last measured */
    float largest;
    uint32_t point;      /* of the source, or HORDE_NONE inside a triangle */
    uint32_t triangle;   /* of the source, whose look it has */
    uint32_t face, next; /* `face` is HORDE_NONE once its component has vanished */
} horde_sample;

struct horde_surface {
    const horde_source *source;
    horde_shape faces; /* a face that is gone has HORDE_NONE for its first corner */
    uint32_t live_count;
    uint32_t *first_corner, *next_corner; /* lists of the corners at each point */
    uint32_t *previous_corner;
    uint32_t *valences;
    uint32_t *first_sample; /* one a face */
    horde_sample *samples;
    uint32_t sample_count;
    horde_layers layers;
    horde_spots spots;
    float area;  /* of the full mesh */
    float error; /* an estimate of the largest distance */
};

/* A proposed edit: some faces, and the triangles that would replace them. */
struct horde_patch {
    horde_facet facets[HORDE_MAX_PATCH], old_facets[HORDE_MAX_PATCH];
    uint32_t old_count, old_faces[HORDE_MAX_PATCH];
    uint32_t sample_count, *samples; /* those of the old faces */
    /* Triangle i is face `slots[i]`. Those from `new_count` on are existing neighbours, which may take over samples. */
    uint32_t new_count, total_count;
    uint32_t slots[HORDE_MAX_PATCH], corners[HORDE_MAX_PATCH][3];
    float old_area, new_area, old_energy;
    uint32_t placed; /* the point that a move puts in use or leaves in use, or HORDE_NONE */
    uint32_t folds;  /* triangles whose normal would reverse */
};

/* The distance from the full mesh's samples to a patch. */
typedef struct horde_fit_error {
    float largest; /* squared */
    float energy;  /* squared distance times area */
} horde_fit_error;

static inline bool horde_surface_is_live(const horde_surface *surface, uint32_t face) {
    return surface->faces.corners[3 * face] != HORDE_NONE;
}

static inline float horde_surface_squared_distance(const horde_surface *surface, uint32_t point, uint32_t other) {
    return horde_max_squared_distance(&surface->source->posed[0][point], &surface->source->posed[0][other]);
}

/* Starts as the full mesh, without faces that are degenerate, duplicate, or always under another layer. Functions here
 * that allocate return false or NULL when out of memory. */
bool horde_surface_create(horde_surface *surface, const horde_source *source, const horde_neighbors *neighbors,
                          horde_scratch *scratch);
void horde_surface_add_face(horde_surface *surface, uint32_t face, const uint32_t *corners);
void horde_surface_remove_face(horde_surface *surface, uint32_t face);
/* Whether a face already has these corners, in this winding or double-sided. */
bool horde_surface_covers(const horde_surface *surface, const uint32_t *corners);
/* Returns NULL, or the first broken invariant of the corner and sample lists. */
const char *horde_surface_validate(const horde_surface *surface);
/* Copies the live faces. */
bool horde_surface_snapshot(const horde_surface *surface, horde_shape *shape, horde_scratch *scratch);

bool horde_samples_create(horde_surface *surface, horde_scratch *scratch);
void horde_sample_attach(horde_surface *surface, uint32_t sample, uint32_t face, const horde_lanes *squared);
/* Reduces the samples to suit the number of faces, and finds each one's nearest face and fallback again. */
bool horde_samples_reattach(horde_surface *surface);

horde_patch *horde_patch_create(const horde_surface *surface, horde_scratch *scratch);
/* Begins an edit of the faces at `point`, or of those that also have `other`. False if there are none or too many. */
bool horde_patch_open(horde_patch *patch, const horde_surface *surface, uint32_t point, uint32_t other);
/* Proposes to move a point. Moving it to a neighbour collapses their edge; moving it to itself changes nothing. */
void horde_patch_move(horde_patch *patch, const horde_surface *surface, uint32_t from, uint32_t to);
/* Proposes to flip the edge between the patch's two faces. False if it cannot be flipped. */
bool horde_patch_flip(horde_patch *patch, const horde_surface *surface, uint32_t from, uint32_t to);
/* Measures from the samples to the proposal. Returns false as soon as either measure exceeds its limit. */
bool horde_patch_fit(horde_patch *patch, const horde_surface *surface, horde_fit_error limit, horde_fit_error *fit);
/* Measures from the proposal to the full mesh. Returns the largest squared distance, or `floor` if that is more. */
float horde_patch_reverse_error(const horde_patch *patch, const horde_surface *surface, float floor);
void horde_patch_apply(const horde_patch *patch, horde_surface *surface);

/* Collapses edges, cheapest first, until at most `target` faces are left or none can go. */
bool horde_surface_collapse(horde_surface *surface, uint32_t target);

#endif
