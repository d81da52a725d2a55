#include "base/debug.h"
#include "index/grid.h"

static const char *validate_entry(const horde_grid *grid, const horde_cell *cell, uint32_t entry) {
    uint32_t slot = grid->blocks.items[entry / HORDE_BLOCK].slots[entry % HORDE_BLOCK];
    HORDE_INVARIANT(slot < grid->tables->records.count && grid->entries.items[slot] == entry + 1);
    const horde_record *record = &grid->tables->records.items[slot];
    HORDE_INVARIANT(horde_record_alive(record));
    HORDE_INVARIANT(horde_record_radius(grid->tables, record) <= cell->radius && cell->radius <= grid->radius);
    HORDE_INVARIANT(horde_record_scale(record) >= cell->min_scale && horde_record_scale(record) <= cell->max_scale);
    HORDE_INVARIANT(cell->any_mirrored || !horde_record_mirrored(record));
    float position[3];
    horde_record_position(grid->tables, record, position);
    horde_bounds box = horde_cell_bounds(grid, cell, 1e-6F * (horde_length(position) + horde_length(record->position)));
    for (int axis = 0; axis < 3; axis++) {
        HORDE_INVARIANT(position[axis] >= box.min[axis] && position[axis] <= box.max[axis]);
    }
    return NULL;
}

const char *horde_grid_validate(const horde_grid *grid) {
    uint64_t instances = 0, occupied = 0, neighbours = 0;
    for (uint32_t index = 0; index < grid->cells.count; index++) {
        const horde_cell *cell = &grid->cells.items[index];
        uint64_t count = 0;
        for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
            HORDE_INVARIANT(chain.block < grid->blocks.count && grid->links.items[chain.block].cell == index);
            for (uint32_t lane = 0; lane < chain.count; lane++, count++) {
                HORDE_VALIDATE(validate_entry(grid, cell, chain.block * HORDE_BLOCK + lane));
            }
        }
        HORDE_INVARIANT(count == cell->count);
        instances += count;
        occupied += count > 0;
        neighbours += count * count;
    }
    HORDE_INVARIANT(instances == grid->tables->alive_count);
    HORDE_INVARIANT(occupied == grid->occupied && neighbours == grid->neighbours);
    return horde_changes_validate(&grid->block_changes);
}
