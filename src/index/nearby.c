/* Instances near a point. */
#include "index/queries.h"

enum {
    MAX_CANDIDATES = 256
};

typedef struct search {
    horde_query query; /* its distance is the radius being searched */
    void (*found)(struct search *self, uint32_t slot, float distance);
    horde_id *ids;
    size_t capacity, count;
    uint32_t nearest;
    uint32_t candidates[MAX_CANDIDATES], candidate_count;
} search;

static void examine_candidates(search *self) {
    for (uint32_t i = 0; i < self->candidate_count; i++) {
        uint32_t slot = self->candidates[i];
        float offset[3];
        horde_instance_position(self->query.playback, slot, offset);
        horde_subtract(offset, self->query.point, offset);
        float distance = horde_length(offset);
        if (distance <= self->query.distance && horde_query_accepts(&self->query, slot)) {
            self->found(self, slot, distance);
        }
    }
    self->candidate_count = 0;
}

/* The block's positions are out of date by up to `drift`, so they only choose the records that are worth reading. */
static void search_block(search *self, horde_chain chain, float drift) {
    const horde_grid *grid = self->query.grid;
    const horde_block_positions *at = &grid->positions.items[chain.block];
    float x = self->query.point[0], z = self->query.point[2], squared[HORDE_BLOCK];
    float reach = (self->query.distance + drift) * 1.0001F + (fabsf(x) + fabsf(z)) * 1e-6F;
    for (int lane = 0; lane < HORDE_BLOCK; lane++) {
        squared[lane] = (at->x[lane] - x) * (at->x[lane] - x) + (at->z[lane] - z) * (at->z[lane] - z);
    }
    uint32_t count = self->candidate_count;
    for (uint32_t lane = 0; lane < chain.count; lane++) {
        self->candidates[count] = grid->blocks.items[chain.block].slots[lane];
        count += squared[lane] <= reach * reach;
    }
    for (; self->candidate_count < count; self->candidate_count++) {
        HORDE_PREFETCH(&grid->tables->records.items[self->candidates[self->candidate_count]]);
        HORDE_PREFETCH(&self->query.playback->identities.items[self->candidates[self->candidate_count]]);
    }
    if (count > MAX_CANDIDATES - HORDE_BLOCK) {
        examine_candidates(self);
    }
}

static void search_cell(void *context, const horde_cell *cell) {
    search *self = context;
    const horde_grid *grid = self->query.grid;
    float slack = horde_query_slack(&self->query, cell->radius);
    horde_bounds bounds = horde_cell_bounds(grid, cell, slack);
    float gap[3];
    for (int axis = 0; axis < 3; axis++) {
        float center = self->query.point[axis];
        gap[axis] = horde_max(horde_max(bounds.min[axis] - center, center - bounds.max[axis]), 0);
    }
    if (horde_length(gap) > self->query.distance) {
        return;
    }
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        horde_prefetch_span(&grid->positions.items[chain.block], sizeof(horde_block_positions));
        horde_prefetch_span(&grid->blocks.items[chain.block], sizeof(horde_block));
    }
    float drift = horde_cell_drift(grid, cell) + slack;
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        search_block(self, chain, drift);
    }
}

static void run(search *self) {
    const float *at = self->query.point;
    horde_bounds point = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
    float margin = self->query.distance + horde_query_slack(&self->query, self->query.grid->radius);
    horde_grid_visit(self->query.grid, &point, margin, search_cell, self);
    examine_candidates(self);
}

static void collect(search *self, uint32_t slot, float distance) {
    (void)distance;
    if (self->count < self->capacity) {
        self->ids[self->count] = horde_slot_id(self->query.playback, slot);
    }
    self->count++;
}

size_t horde_find_within(const horde_query *query, horde_id *ids, size_t capacity) {
    search self = {*query, collect, .ids = ids, .capacity = capacity};
    run(&self);
    return self.count;
}

static void keep_nearest(search *self, uint32_t slot, float distance) {
    self->nearest = slot;
    self->query.distance = distance;
}

horde_hit horde_find_nearest(const horde_query *query) {
    search self = {*query, keep_nearest, .nearest = HORDE_NONE};
    float reach = query->grid->cell_size / 4;
    do {
        self.query.distance = horde_min(reach, query->distance);
        run(&self);
        reach = horde_next_reach(query->grid, reach);
    } while (self.nearest == HORDE_NONE && self.query.distance < query->distance);
    horde_hit hit = {0};
    if (self.nearest != HORDE_NONE) {
        hit = (horde_hit){.id = horde_slot_id(query->playback, self.nearest), .distance = self.query.distance};
        horde_instance_position(query->playback, self.nearest, hit.position);
    }
    return hit;
}
