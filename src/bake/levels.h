/* Generates levels of detail that keep their shape in every pose. */
#ifndef HORDE_BAKE_LEVELS_H
#define HORDE_BAKE_LEVELS_H

#include "bake/work_limit.h"
#include "import/rig.h"

/* Triangles over the asset's animated vertices. The arrays come from malloc. */
typedef struct horde_mesh {
    horde_vertex *vertices;
    uint32_t *indices;   /* three a triangle, into `vertices` */
    uint32_t *materials; /* one a triangle */
    /* One a triangle, HORDE_NONE for the body; NULL without pieces. No two pieces share an animated vertex, even
     * through `same_position`. */
    uint32_t *pieces;
    uint32_t vertex_count, triangle_count;
    float error; /* in the asset's units */
} horde_mesh;

typedef struct horde_levels_input {
    const horde_mesh *mesh; /* the full one */
    uint32_t animated_vertex_count;
    /* For each animated vertex, the first one that has the same position in every frame. */
    const uint32_t *same_position;
    uint32_t frame_count;
    /* Writes three floats for each animated vertex; `normals` may be NULL. Several threads may call it at once. */
    void (*decode_frame)(const void *context, uint32_t frame, float *positions, float *normals);
    const void *context;
    const horde_material *materials;
    const horde_rig_image *images;
    uint32_t material_count;
    /* For each material: it is dyed or has variants, so its triangles must keep it, and their UVs, at every level.
     * NULL if none does. */
    const bool *material_varies;
    /* Material `material_count` is there for the levels to use: white, opaque, untextured and single-sided.
     * `material_count + 1` is the same, double-sided. `material_count + 2 + i` is material i, single-sided. */
    uint32_t threads;
    horde_work_limit *work_limit; /* exceeding it gives HORDE_ERROR_LIMIT; NULL for no limit */
} horde_levels_input;

enum {
    HORDE_MAX_COARSE_LEVELS = 15
};

/* Makes successively coarser levels, with unordered indices; a tiny mesh gets none. On success the caller frees each
 * with horde_mesh_free. */
horde_status horde_make_levels(const horde_levels_input *input, horde_mesh levels[HORDE_MAX_COARSE_LEVELS],
                               uint32_t *level_count, horde_error *error);
void horde_mesh_free(horde_mesh *mesh);

#endif
