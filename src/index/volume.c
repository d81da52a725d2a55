/* Instances inside a convex volume, such as a box or part of a camera's view, and the box around one instance. */
#include "index/queries.h"

#include <float.h>

typedef struct selection {
    const horde_query *query;
    const horde_volume *volume;
    horde_found *found;
} selection;

/* A bit for each plane that the point is more than `margin` outside. */
static uint32_t outside(const horde_volume *volume, const float point[3], float margin) {
    float local[3];
    horde_subtract(point, volume->origin, local);
    uint32_t planes = 0;
    for (uint32_t index = 0; index < HORDE_VOLUME_PLANES; index++) {
        planes |= (uint32_t)(horde_dot(volume->planes[index], local) + volume->planes[index][3] < -margin) << index;
    }
    return planes;
}

static void pose_in_world(horde_poser *poser, horde_triangles *walk, const horde_playback *playback, uint32_t slot) {
    horde_affine matrix = horde_instance_matrix(playback, slot);
    horde_start_poser(poser, playback, slot, &matrix);
    horde_start_triangles(walk, poser);
}

/* A triangle that just passes an edge of the volume counts too. */
static bool touches(const selection *self, uint32_t slot) {
    horde_poser poser;
    horde_triangles walk;
    for (pose_in_world(&poser, &walk, self->query->playback, slot); horde_next_triangle(&walk);) {
        if (!(outside(self->volume, walk.corners[0], 0) & outside(self->volume, walk.corners[1], 0) &
              outside(self->volume, walk.corners[2], 0))) {
            return true;
        }
    }
    return false;
}

static bool is_selected(selection *self, uint32_t slot) {
    const horde_playback *playback = self->query->playback;
    const horde_record *record = horde_slot_record(playback, slot);
    float position[3], radius = 1.001F * horde_record_radius(playback->tables, record);
    horde_slot_position(playback->tables, slot, position);
    if (outside(self->volume, position, radius)) {
        return false;
    }
    if (!outside(self->volume, position, -radius)) {
        return true;
    }
    if (self->volume->touching) {
        return touches(self, slot);
    }
    horde_instance_position(playback, slot, position); /* an attached instance's record has only its root's */
    return !outside(self->volume, position, 0);
}

static float gap_to(void *context, const horde_bounds *positions, float radius) {
    const selection *self = context;
    horde_bounds bounds = horde_padded(positions, radius);
    uint32_t planes = UINT32_MAX;
    for (int corner = 0; corner < 8 && planes; corner++) {
        const float point[3] = {(corner & 1 ? bounds.max : bounds.min)[0], (corner & 2 ? bounds.max : bounds.min)[1],
                                (corner & 4 ? bounds.max : bounds.min)[2]};
        planes &= outside(self->volume, point, 0);
    }
    return planes ? NAN : 0;
}

static void select_in_cell(void *context, const horde_cell *cell) {
    selection *self = context;
    const horde_tree *tree = self->query->tree;
    horde_cell_prefetch(tree, cell, true);
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            uint32_t slot = tree->blocks.items[chain.block].slots[lane];
            if (is_selected(self, slot) && horde_query_accepts(self->query, slot)) {
                horde_add_found(self->found, horde_slot_id(self->query->playback, slot));
            }
        }
    }
}

void horde_find_in_volume(const horde_query *query, const horde_volume *volume, horde_found *found) {
    selection self = {query, volume, found};
    horde_tree_visit(query->tree, &(horde_visitor){gap_to, select_in_cell, &(float){0}, query->layers, &self});
}

horde_bounds horde_posed_bounds(const horde_playback *playback, uint32_t slot) {
    horde_bounds bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    horde_poser poser;
    horde_triangles walk;
    for (pose_in_world(&poser, &walk, playback, slot); horde_next_triangle(&walk);) {
        for (int index = 0; index < 9; index++) {
            bounds.min[index % 3] = horde_min(bounds.min[index % 3], walk.corners[index / 3][index % 3]);
            bounds.max[index % 3] = horde_max(bounds.max[index % 3], walk.corners[index / 3][index % 3]);
        }
    }
    return bounds;
}
