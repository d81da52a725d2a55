/* Instances near a point. */
#include "index/queries.h"

enum {
    MAX_CANDIDATES = 256
};

typedef struct search {
    const horde_query *query;
    horde_found *found; /* NULL when looking for the nearest */
    horde_hit nearest;  /* its distance is the radius that is still being searched */
    uint32_t candidates[MAX_CANDIDATES], candidate_count;
} search;

static void examine_candidates(search *self) {
    const horde_query *query = self->query;
    for (uint32_t i = 0; i < self->candidate_count; i++) {
        uint32_t slot = self->candidates[i];
        float position[3], offset[3];
        horde_instance_position(query->playback, slot, position);
        horde_subtract(position, query->point, offset);
        float distance = horde_length(offset);
        horde_id id = horde_slot_id(query->playback, slot);
        if (!horde_is_better(distance, id, &self->nearest) || !horde_query_accepts(query, slot)) {
            continue;
        }
        if (self->found) {
            horde_add_found(self->found, id);
        } else {
            self->nearest = (horde_hit){id, distance, .position = {position[0], position[1], position[2]}};
        }
    }
    self->candidate_count = 0;
}

/* The block's positions are out of date by up to `drift`, so they only choose the records that are worth reading. */
static void search_block(search *self, horde_chain chain, float drift) {
    const horde_tree *tree = self->query->tree;
    const horde_block_positions *at = &tree->positions.items[chain.block];
    float x = self->query->point[0], z = self->query->point[2], squared[HORDE_BLOCK];
    float reach = (self->nearest.distance + drift) * 1.0001F + (fabsf(x) + fabsf(z)) * 1e-6F;
    for (int lane = 0; lane < HORDE_BLOCK; lane++) {
        squared[lane] = (at->x[lane] - x) * (at->x[lane] - x) + (at->z[lane] - z) * (at->z[lane] - z);
    }
    uint32_t count = self->candidate_count;
    for (uint32_t lane = 0; lane < chain.count; lane++) {
        self->candidates[count] = tree->blocks.items[chain.block].slots[lane];
        count += squared[lane] <= reach * reach;
    }
    for (; self->candidate_count < count; self->candidate_count++) {
        horde_prefetch_trajectory(tree->tables, self->candidates[self->candidate_count]);
        HORDE_PREFETCH(&self->query->playback->identities.items[self->candidates[self->candidate_count]]);
    }
    if (count > MAX_CANDIDATES - HORDE_BLOCK || !self->found) {
        examine_candidates(self);
    }
}

/* The index has an attached instance at its root's position. This is how far from there it may be. */
static float slack_of(const search *self, float radius) {
    return self->query->playback->attachments.count ? radius : 0;
}

static float gap_to(void *context, const horde_bounds *positions, float radius) {
    const search *self = context;
    horde_bounds box = horde_padded(positions, slack_of(self, radius));
    float gap[3];
    for (int axis = 0; axis < 3; axis++) {
        float center = self->query->point[axis];
        gap[axis] = horde_max(horde_max(box.min[axis] - center, center - box.max[axis]), 0);
    }
    return horde_length(gap);
}

static void search_cell(void *context, const horde_cell *cell) {
    search *self = context;
    const horde_tree *tree = self->query->tree;
    horde_chain chain = horde_chain_first(cell);
    for (; chain.count && cell->count <= HORDE_MAX_CELL; horde_chain_next(tree, &chain)) {
        horde_prefetch_span(&tree->positions.items[chain.block], sizeof(horde_block_positions));
        horde_prefetch_span(&tree->blocks.items[chain.block], sizeof(horde_block));
    }
    float drift = horde_cell_drift(tree, cell) + 1.002F * slack_of(self, cell->radius);
    for (chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
        search_block(self, chain, drift);
    }
}

static horde_hit run(const horde_query *query, horde_found *found) {
    search self = {query, found, .nearest.distance = query->distance};
    horde_tree_visit(query->tree, &(horde_visitor){gap_to, search_cell, &self.nearest.distance, query->layers, &self});
    examine_candidates(&self);
    return self.nearest.id ? self.nearest : (horde_hit){0};
}

void horde_find_within(const horde_query *query, horde_found *found) {
    run(query, found);
}

horde_hit horde_find_nearest(const horde_query *query) {
    return run(query, NULL);
}
