/* Draws a finished level as a renderer would, and compares it with the full mesh. */
#ifndef HORDE_BAKE_SIMPLIFY_PICTURE_H
#define HORDE_BAKE_SIMPLIFY_PICTURE_H

#include "bake/simplify/source.h"

typedef struct horde_comparison {
    /* As a fraction of the size. It grows with the width and contrast of the worst spot or stripe that has the wrong
     * colour, or is wrongly solid or clear. */
    float error;
    bool *seen, *seen_from_behind; /* one a face */
} horde_comparison;

/* `mesh` has the shape's triangles, in order. False if out of memory. */
bool horde_compare_pictures(const horde_source *source, const horde_shape *shape, const horde_mesh *mesh,
                            horde_comparison *comparison, horde_scratch *scratch);

/* Gives double-sided faces whose backs are never seen the one-sided form of their material, so that a GPU can cull
 * them. False if out of memory. */
bool horde_drop_back_sides(const horde_source *source, const horde_shape *shape, const bool *seen_from_behind,
                           horde_mesh *mesh, horde_scratch *scratch);

#endif
