#include "base/debug.h"
#include "index/cells.h"

static bool holds(const horde_bounds *box, const float position[3]) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside &= position[axis] >= box->min[axis] && position[axis] <= box->max[axis];
    }
    return inside;
}

static const char *validate_entry(const horde_tree *tree, const horde_cell *cell, uint32_t entry) {
    const horde_tables *tables = tree->tables;
    uint32_t slot = tree->blocks.items[entry / HORDE_BLOCK].slots[entry % HORDE_BLOCK];
    HORDE_INVARIANT(slot < tables->records.count && tree->entries.items[slot] == entry + 1);
    const horde_record *record = &tables->records.items[slot];
    uint32_t layers = horde_slot_layers(tables, slot);
    HORDE_INVARIANT(horde_is_indexed(tables, slot));
    HORDE_INVARIANT(horde_record_radius(tables, record) <= cell->radius);
    HORDE_INVARIANT(horde_record_scale(record) >= cell->min_scale && horde_record_scale(record) <= cell->max_scale);
    HORDE_INVARIANT(cell->any_mirrored || !horde_record_mirrored(record));
    HORDE_INVARIANT(!(layers & ~cell->any_layers) && !(cell->common_layers & ~layers));
    float position[3];
    horde_slot_position(tables, slot, position);
    horde_bounds box = horde_cell_bounds(tree, cell);
    HORDE_INVARIANT(holds(&box, position));
    return NULL;
}

static const char *validate_ancestors(const horde_tree *tree, uint32_t index) {
    const horde_cell *cell = &tree->cells.items[index];
    horde_bounds box = horde_cell_bounds(tree, cell);
    uint32_t child = index | HORDE_CELL_BIT, rank = cell->rank;
    HORDE_INVARIANT(!cell->dirty && (cell->count <= HORDE_MAX_CELL || cell->rank == 0));
    for (uint32_t at = cell->parent; at != HORDE_NONE; child = at, at = tree->nodes.items[at].parent) {
        HORDE_INVARIANT(at < tree->nodes.count);
        const horde_tree_node *node = &tree->nodes.items[at];
        HORDE_INVARIANT(!node->dirty && node->rank > rank &&
                        (node->children[0] == child) != (node->children[1] == child));
        HORDE_INVARIANT(cell->radius <= node->radius && holds(&node->positions, box.min) &&
                        holds(&node->positions, box.max));
        rank = node->rank;
    }
    HORDE_INVARIANT(child == tree->roots[cell->fast]);
    return NULL;
}

const char *horde_tree_validate(const horde_tree *tree) {
    uint64_t instances = 0;
    for (uint32_t index = 0; index < tree->cells.count; index++) {
        const horde_cell *cell = &tree->cells.items[index];
        uint64_t count = 0;
        for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
            HORDE_INVARIANT(chain.block < tree->blocks.count && tree->links.items[chain.block].cell == index);
            for (uint32_t lane = 0; lane < chain.count; lane++, count++) {
                HORDE_VALIDATE(validate_entry(tree, cell, chain.block * HORDE_BLOCK + lane));
            }
        }
        HORDE_INVARIANT(count == cell->count);
        HORDE_VALIDATE(count ? validate_ancestors(tree, index) : NULL);
        instances += count;
    }
    HORDE_INVARIANT(instances == tree->count);
    for (uint32_t slot = 0; slot < tree->tables->records.count; slot++) {
        instances -= horde_is_indexed(tree->tables, slot);
    }
    HORDE_INVARIANT(instances == 0);
    return horde_changes_validate(&tree->block_changes);
}
