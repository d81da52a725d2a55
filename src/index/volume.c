/* Instances inside a convex volume, such as a box or part of a camera's view, and the box around one instance. */
#include "index/queries.h"

#include <float.h>

typedef struct selection {
    const horde_query *query;
    const horde_volume *volume;
    float *posed;
    horde_id *ids;
    size_t capacity, count;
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

/* Calls `visit` with the world corners of each triangle that the instance wears, until it returns true. */
static bool any_triangle(const horde_playback *playback, uint32_t slot, float *posed,
                         bool (*visit)(void *context, const float *const corners[3]), void *context) {
    const horde_asset_info *info = &playback->tables->asset->info;
    uint64_t pieces = horde_look_pieces(horde_slot_look(playback->tables, slot));
    horde_affine matrix = horde_instance_matrix(playback, slot);
    horde_instance_vertices(playback, slot, &matrix, posed);
    for (uint32_t part = 0; part < info->levels->part_count; part++) {
        const uint32_t *indices = &info->indices[info->parts[part].first_depth_index];
        uint32_t count = horde_wears(pieces, horde_part_piece(info, part)) ? info->parts[part].index_count : 0;
        for (const uint32_t *at = indices; at < indices + count; at += 3) {
            const float *const corners[3] = {&posed[3 * (size_t)at[0]], &posed[3 * (size_t)at[1]],
                                             &posed[3 * (size_t)at[2]]};
            if (visit(context, corners)) {
                return true;
            }
        }
    }
    return false;
}

/* A triangle that just passes an edge of the volume counts too. */
static bool triangle_touches(void *context, const float *const corners[3]) {
    const horde_volume *volume = ((const selection *)context)->volume;
    return !(outside(volume, corners[0], 0) & outside(volume, corners[1], 0) & outside(volume, corners[2], 0));
}

static bool is_selected(selection *self, uint32_t slot) {
    const horde_playback *playback = self->query->playback;
    const horde_record *record = horde_slot_record(playback, slot);
    float position[3], radius = 1.001F * horde_record_radius(playback->tables, record);
    horde_record_position(playback->tables, record, position);
    if (outside(self->volume, position, radius)) {
        return false;
    }
    if (!outside(self->volume, position, -radius)) {
        return true;
    }
    if (self->volume->touching) {
        return any_triangle(playback, slot, self->posed, triangle_touches, self);
    }
    horde_instance_position(playback, slot, position); /* an attached instance's record has only its root's */
    return !outside(self->volume, position, 0);
}

static bool misses_cell(const selection *self, const horde_cell *cell) {
    horde_bounds bounds = horde_cell_bounds(self->query->grid, cell, cell->radius);
    uint32_t planes = UINT32_MAX;
    for (int corner = 0; corner < 8 && planes; corner++) {
        const float point[3] = {(corner & 1 ? bounds.max : bounds.min)[0], (corner & 2 ? bounds.max : bounds.min)[1],
                                (corner & 4 ? bounds.max : bounds.min)[2]};
        planes &= outside(self->volume, point, 0);
    }
    return planes;
}

static void select_in_cell(void *context, const horde_cell *cell) {
    selection *self = context;
    const horde_grid *grid = self->query->grid;
    if (misses_cell(self, cell)) {
        return;
    }
    horde_cell_prefetch(grid, cell);
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            uint32_t slot = grid->blocks.items[chain.block].slots[lane];
            if (is_selected(self, slot) && horde_query_accepts(self->query, slot) && self->count++ < self->capacity) {
                self->ids[self->count - 1] = horde_slot_id(self->query->playback, slot);
            }
        }
    }
}

size_t horde_find_in_volume(const horde_query *query, const horde_volume *volume, float *posed, horde_id *ids,
                            size_t capacity) {
    selection self = {query, volume, .capacity = capacity};
    self.posed = posed;
    self.ids = ids;
    horde_grid_visit(query->grid, &volume->bounds, query->grid->radius, select_in_cell, &self);
    return self.count;
}

static bool stretch(void *context, const float *const corners[3]) {
    horde_bounds *bounds = context;
    for (int index = 0; index < 9; index++) {
        bounds->min[index % 3] = horde_min(bounds->min[index % 3], corners[index / 3][index % 3]);
        bounds->max[index % 3] = horde_max(bounds->max[index % 3], corners[index / 3][index % 3]);
    }
    return false;
}

horde_bounds horde_posed_bounds(const horde_playback *playback, uint32_t slot, float *posed) {
    horde_bounds bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    any_triangle(playback, slot, posed, stretch, &bounds);
    return bounds;
}
