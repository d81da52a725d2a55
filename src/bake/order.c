#include "bake/order.h"

#include "bake/reorder.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_VALENCE = 256 /* triangles at one vertex; above this, all optimisers but FIFO take quadratic time */
};

static bool has_high_valence(const uint32_t *indices, size_t index_count, uint32_t *scratch) {
    memset(scratch, 0, index_count * sizeof *scratch);
    bool crowded = false;
    for (size_t i = 0; i < index_count; i++) {
        crowded |= ++scratch[indices[i]] > MAX_VALENCE;
    }
    return crowded;
}

/* Tries each optimiser, since none is best on every mesh. `local` indexes `used`, and has room for a second list. */
static bool keep_best_order(uint32_t *indices, size_t index_count, uint32_t *local, const horde_list *used) {
    uint32_t *candidate = local + index_count;
    uint64_t least = 0;
    if (!horde_cost_of_order(local, index_count, used->count, &least)) {
        return false;
    }
    horde_reordering way =
        has_high_valence(local, index_count, candidate) ? HORDE_REORDER_FOR_FIFO : HORDE_REORDER_FOR_CACHE;
    for (; way < HORDE_REORDERING_COUNT; way++) {
        uint64_t cost = 0;
        if (!horde_reorder(way, local, index_count, used->count, candidate) ||
            !horde_cost_of_order(candidate, index_count, used->count, &cost)) {
            return false;
        }
        for (size_t i = 0; cost < least && i < index_count; i++) {
            indices[i] = ((const uint32_t *)used->items)[candidate[i]];
        }
        least = cost < least ? cost : least;
    }
    return true;
}

bool horde_order_triangles(uint32_t *indices, size_t index_count) {
    /* Numbering just the vertices in use keeps the cost of a small part of a large mesh small. */
    horde_list used = HORDE_LIST_OF(uint32_t);
    uint32_t *local = malloc((index_count * 2 + 1) * sizeof *local);
    for (size_t i = 0; local && i < index_count; i++) {
        local[i] = horde_list_intern(&used, &indices[i], 1);
    }
    bool ok = local && !used.failed && keep_best_order(indices, index_count, local, &used);
    free(local);
    horde_list_free(&used);
    return ok;
}

typedef struct triangle {
    uint32_t piece, material, place, indices[3];
} triangle;

static int compare_triangles(const void *left, const void *right) {
    const triangle *a = left;
    const triangle *b = right;
    if (a->piece != b->piece) {
        return a->piece + 1 < b->piece + 1 ? -1 : 1; /* HORDE_NONE wraps to the front */
    }
    return a->material != b->material ? (a->material < b->material ? -1 : 1) : (a->place < b->place ? -1 : 1);
}

static bool group_into_parts(horde_mesh *mesh) {
    triangle *triangles = calloc((size_t)mesh->triangle_count + 1, sizeof *triangles);
    if (!triangles) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        triangles[i] = (triangle){.piece = horde_triangle_piece(mesh, i), .material = mesh->materials[i], .place = i};
        memcpy(triangles[i].indices, mesh->indices + (size_t)i * 3, sizeof triangles[i].indices);
    }
    qsort(triangles, mesh->triangle_count, sizeof *triangles, compare_triangles);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        mesh->materials[i] = triangles[i].material;
        if (mesh->pieces) {
            mesh->pieces[i] = triangles[i].piece;
        }
        memcpy(mesh->indices + (size_t)i * 3, triangles[i].indices, sizeof triangles[i].indices);
    }
    free(triangles);
    return true;
}

bool horde_order_mesh(horde_mesh *mesh, bool keep_order) {
    if (!group_into_parts(mesh)) {
        return false;
    }
    if (keep_order) {
        return true;
    }
    for (uint32_t first = 0, end = 0; first < mesh->triangle_count; first = end) {
        end = horde_part_end(mesh, first);
        if (!horde_order_triangles(mesh->indices + (size_t)first * 3, (size_t)(end - first) * 3)) {
            return false;
        }
    }
    return horde_reorder_vertices(mesh->indices, (size_t)mesh->triangle_count * 3, mesh->vertices, &mesh->vertex_count);
}

bool horde_order_skinned_mesh(horde_skinned_mesh *skin, bool keep_order) {
    horde_mesh mesh = horde_skinned_mesh_triangles(skin);
    bool ok = horde_order_mesh(&mesh, keep_order);
    if (!ok || keep_order) {
        return ok;
    }
    horde_list ordered = HORDE_LIST_OF(horde_animated_vertex);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const horde_animated_vertex *animated =
            (const horde_animated_vertex *)skin->animated.items + mesh.vertices[i].animated;
        mesh.vertices[i].animated = horde_list_intern(&ordered, animated, 1);
    }
    horde_list_free(&skin->animated);
    skin->animated = ordered;
    skin->vertices.count = mesh.vertex_count;
    return !ordered.failed;
}
