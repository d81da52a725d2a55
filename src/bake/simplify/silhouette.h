/* Compares the silhouette of the mesh being simplified with the full mesh's, in each of the source's views. */
#ifndef HORDE_BAKE_SIMPLIFY_SILHOUETTE_H
#define HORDE_BAKE_SIMPLIFY_SILHOUETTE_H

#include "bake/simplify/surface.h"

typedef struct horde_silhouette horde_silhouette;

typedef struct horde_coverage {
    float missing, extra; /* as fractions of the full mesh's pixels */
} horde_coverage;

/* Starts with no faces. `scratch` owns it; NULL if out of memory. */
horde_silhouette *horde_silhouette_create(const horde_source *source, horde_scratch *scratch);
/* Replaces its faces with the surface's. */
void horde_silhouette_reset(horde_silhouette *silhouette, const horde_surface *surface);
/* Adds or takes away a face. */
void horde_silhouette_change(horde_silhouette *silhouette, const horde_surface *surface, uint32_t face, bool add);
/* What the coverage would be with the patch's new triangles added; `patch` may be NULL. */
horde_coverage horde_silhouette_with(const horde_silhouette *silhouette, const horde_patch *patch);

/* Moves points and flips edges, keeping the number of faces, to bring the surface and its silhouette closer to the
 * full mesh's. False if out of memory. */
bool horde_surface_refine(horde_surface *surface, horde_silhouette *silhouette);

#endif
