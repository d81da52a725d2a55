/* A cell's instances, and the bounds on them. */
#include "index/cells.h"

#include "base/bits.h"

#include <float.h>

/* So that each walker who is faster by a rounding error does not count as faster. */
#define SPEED_MARGIN 1.02F

void horde_touch_cell(horde_tree *tree, horde_cell *cell) {
    cell->dirty = true;
    for (uint32_t at = cell->parent; at != HORDE_NONE && !tree->nodes.items[at].dirty;) {
        tree->nodes.items[at].dirty = true;
        at = tree->nodes.items[at].parent;
    }
}

static bool add_block(horde_tree *tree, horde_cell *cell) {
    uint32_t block = tree->free_block;
    if (block != HORDE_NONE) {
        tree->free_block = tree->links.items[block].next;
    } else if (HORDE_RESERVE_RAW(tree->memory, tree->blocks, tree->blocks.count + 1) &&
               HORDE_RESERVE_RAW(tree->memory, tree->positions, tree->blocks.count + 1) &&
               HORDE_RESERVE_RAW(tree->memory, tree->links, tree->blocks.count + 1)) {
        block = tree->blocks.count++;
        tree->blocks.items[block] = (horde_block){{0}};
        tree->positions.items[block] = (horde_block_positions){.leaving = 0};
    } else {
        return false;
    }
    tree->links.items[block] = (horde_block_link){cell->first_block, (uint32_t)(cell - tree->cells.items)};
    cell->first_block = block;
    return true;
}

static void write_entry(horde_tree *tree, uint32_t slot, uint32_t entry) {
    tree->blocks.items[entry / HORDE_BLOCK].slots[entry % HORDE_BLOCK] = slot;
    tree->entries.items[slot] = entry + 1;
    horde_changes_mark(&tree->block_changes, entry / 4);
}

uint32_t horde_add_entry(horde_tree *tree, horde_cell *cell, uint32_t slot) {
    if (cell->count % HORDE_BLOCK == 0 && !add_block(tree, cell)) {
        tree->built = false;
        return HORDE_NONE;
    }
    uint32_t entry = cell->first_block * HORDE_BLOCK + cell->count++ % HORDE_BLOCK;
    write_entry(tree, slot, entry);
    tree->count++;
    return entry;
}

/* The cell's newest entry fills the hole. */
void horde_remove_entry(horde_tree *tree, uint32_t slot) {
    uint32_t entry = tree->entries.items[slot] - 1;
    horde_cell *cell = horde_cell_of(tree, entry);
    uint32_t head = cell->first_block, last = --cell->count % HORDE_BLOCK;
    uint32_t block = entry / HORDE_BLOCK, lane = entry % HORDE_BLOCK;
    write_entry(tree, tree->blocks.items[head].slots[last], entry);
    tree->entries.items[slot] = 0;
    tree->positions.items[block].x[lane] = tree->positions.items[head].x[last];
    tree->positions.items[block].z[lane] = tree->positions.items[head].z[last];
    if (last == 0) {
        cell->first_block = tree->links.items[head].next;
        tree->links.items[head].next = tree->free_block;
        tree->free_block = head;
    }
    cell->wear += HORDE_HEAVY_WEAR;
    tree->count--;
    if (cell->count <= HORDE_MAX_CELL / 2) {
        horde_touch_cell(tree, cell); /* it may be time to merge it */
    }
}

void horde_evict(horde_tree *tree, uint32_t slot) {
    horde_remove_entry(tree, slot);
    horde_changes_mark(&tree->homeless, slot);
}

static void note_position(horde_tree *tree, uint32_t entry, const float position[3], horde_bounds *box) {
    horde_block_positions *block = &tree->positions.items[entry / HORDE_BLOCK];
    block->x[entry % HORDE_BLOCK] = position[0];
    block->z[entry % HORDE_BLOCK] = position[2];
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = horde_min(box->min[axis], position[axis]);
        box->max[axis] = horde_max(box->max[axis], position[axis]);
    }
}

static void note_record(const horde_tables *tables, uint32_t slot, horde_cell *cell) {
    const horde_record *record = &tables->records.items[slot];
    float scale = horde_record_scale(record);
    uint32_t layers = horde_slot_layers(tables, slot);
    cell->radius = horde_max(cell->radius, horde_record_radius(tables, record));
    cell->min_scale = horde_min(cell->min_scale, scale);
    cell->max_scale = horde_max(cell->max_scale, scale);
    cell->any_mirrored |= horde_record_mirrored(record);
    cell->any_layers |= layers;
    cell->common_layers &= layers;
}

void horde_include(horde_tree *tree, uint32_t entry, uint32_t slot, const float position[3], float squared_speed,
                   bool whole) {
    horde_cell *cell = horde_cell_of(tree, entry);
    bool grew = false;
    for (int axis = 0; axis < 3; axis++) {
        grew |= (position[axis] < cell->positions.min[axis]) | (position[axis] > cell->positions.max[axis]);
    }
    note_position(tree, entry, position, &cell->positions);
    if (whole) {
        float radius = cell->radius;
        note_record(tree->tables, slot, cell);
        grew |= cell->radius > radius;
    }
    if (squared_speed > cell->speed * cell->speed) {
        cell->drift = horde_cell_drift(tree, cell);
        cell->drift_age = horde_walking_age(tree->tables);
        cell->speed = sqrtf(squared_speed) * SPEED_MARGIN;
        grew = true;
    }
    if (grew && !cell->dirty) {
        horde_touch_cell(tree, cell);
    }
}

uint32_t horde_refresh_cell(horde_tree *tree, horde_cell *cell, bool whole, bool evicts) {
    const horde_tables *tables = tree->tables;
    horde_cell_prefetch(tree, cell, whole);
    if (whole) {
        cell->radius = cell->max_scale = 0;
        cell->min_scale = FLT_MAX;
        cell->any_mirrored = false;
        cell->any_layers = cell->wear = 0;
        cell->common_layers = UINT32_MAX;
    }
    horde_bounds box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    float fastest = 0, known = whole ? -1 : cell->speed * cell->speed;
    uint32_t leavers = 0;
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
        uint32_t leaving = 0;
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            uint32_t slot = tree->blocks.items[chain.block].slots[lane];
            float position[3], squared_speed = horde_slot_position(tables, slot, position);
            if (evicts && (!horde_cell_covers(cell, position) ||
                           (squared_speed > known && horde_is_fast(tables, slot, squared_speed) != cell->fast))) {
                leaving |= 1U << lane;
                leavers++;
                continue;
            }
            note_position(tree, chain.block * HORDE_BLOCK + lane, position, &box);
            fastest = horde_max(fastest, squared_speed);
            if (whole) {
                note_record(tables, slot, cell);
            }
        }
        tree->positions.items[chain.block].leaving = leaving;
    }
    cell->positions = box;
    cell->speed = sqrtf(fastest) * SPEED_MARGIN;
    cell->drift = 0;
    cell->drift_age = horde_walking_age(tables);
    return leavers;
}

/* From the newest entry to the oldest, so that the entry that fills a hole is one that stays. */
void horde_evict_leavers(horde_tree *tree, horde_cell *cell) {
    for (horde_chain next = horde_chain_first(cell); next.count;) {
        uint32_t block = next.block;
        horde_chain_next(tree, &next);
        for (uint32_t leaving = tree->positions.items[block].leaving; leaving;) {
            uint32_t lane = horde_bit_width(leaving) - 1;
            leaving ^= 1U << lane;
            horde_evict(tree, tree->blocks.items[block].slots[lane]);
        }
    }
}
