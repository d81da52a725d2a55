/* Vertex cache and vertex fetch optimisation. */
#ifndef HORDE_BAKE_ORDER_H
#define HORDE_BAKE_ORDER_H

#include "bake/skinned_mesh.h"

/* These return false when memory runs out. */

/* Reorders a triangle list in place; each triangle keeps its winding. */
bool horde_order_triangles(uint32_t *indices, size_t index_count);

/* Groups the triangles by piece, the body first, then by material. Unless `keep_order`, also orders each group, and
 * numbers the vertices as they are first used, dropping those that never are. */
bool horde_order_mesh(horde_mesh *mesh, bool keep_order);

/* As horde_order_mesh, and also renumbers the animated vertices in order of first use. */
bool horde_order_skinned_mesh(horde_skinned_mesh *skin, bool keep_order);

static inline uint32_t horde_triangle_piece(const horde_mesh *mesh, uint32_t triangle) {
    return mesh->pieces ? mesh->pieces[triangle] : HORDE_NONE;
}

/* Returns the end of the run of triangles that have the same piece and material as triangle `first`. */
static inline uint32_t horde_part_end(const horde_mesh *mesh, uint32_t first) {
    uint32_t end = first;
    while (end < mesh->triangle_count && mesh->materials[end] == mesh->materials[first] &&
           horde_triangle_piece(mesh, end) == horde_triangle_piece(mesh, first)) {
        end++;
    }
    return end;
}

#endif
