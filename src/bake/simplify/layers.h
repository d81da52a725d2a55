/* Keeps surfaces that lie on one another in order: skin under clothes, an eye on a face, a head under a helmet.
 *
 * A guard is a ray in the first pose, from a point of one layer to a face of another. If an edit moves that face behind
 * the ray's origin, the point has come through, and the depth counts as error. */
#ifndef HORDE_BAKE_SIMPLIFY_LAYERS_H
#define HORDE_BAKE_SIMPLIFY_LAYERS_H

#include "bake/simplify/source.h"

typedef struct horde_surface horde_surface;
typedef struct horde_patch horde_patch;

/* The points of the body or the pieces that are drawn together with the mesh being simplified. */
typedef struct horde_neighbors {
    const horde_source *source; /* welded and posed; NULL for none */
    const float *until;         /* one a point: the error from which levels no longer have it, or 0 to ignore it */
} horde_neighbors;

typedef struct horde_guard {
    horde_ray ray;
    float weight, until; /* its error is its depth times `weight`, and at most `until` */
    float error;         /* against its present face */
    uint32_t point;      /* it counts only while this is in use; HORDE_NONE for a neighbour's */
    uint32_t next;       /* of the same face */
} horde_guard;

typedef struct horde_layers {
    horde_guard *guards; /* two for each point, outwards and inwards, and then the neighbours' */
    uint32_t guard_count;
    uint32_t *first_guard; /* one a face */
    bool *covered;         /* one a point: it is under an opaque layer */
} horde_layers;

/* Casts the rays at the full mesh. False if out of memory. */
bool horde_layers_create(horde_layers *layers, const horde_source *source, const horde_neighbors *neighbors,
                         horde_scratch *scratch);
/* The squared error of the guards that a proposed edit would leave on the wrong side. */
float horde_layers_patch_error(const horde_surface *surface, const horde_patch *patch);
/* Hands the guards of a patch's old faces to its new ones. */
void horde_layers_apply(horde_surface *surface, const horde_patch *patch);
/* The largest error of the neighbours' guards. */
float horde_layers_neighbor_error(const horde_surface *surface);

#endif
