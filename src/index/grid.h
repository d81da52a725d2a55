/* The spatial index: a hashed grid of square columns on the XZ plane, sized to the crowd's density.
 * It is built on first use, and from then on follows the changes to the table of records. A walker stays in its cell
 * until it may have drifted too far, and then the whole cell is refreshed at once. */
#ifndef HORDE_INDEX_GRID_H
#define HORDE_INDEX_GRID_H

#include "base/prefetch.h"
#include "tables/tables.h"

enum {
    HORDE_BLOCK = HORDE_GROUP_SIZE
};

/* A cell is a linked list of blocks of instances. An entry is a block's index times HORDE_BLOCK, plus a lane in it.
 * The parts of a block are in three arrays: shaders read the slots, queries the positions, and culling the links. */
typedef struct horde_block {
    uint32_t slots[HORDE_BLOCK];
} horde_block;

/* Where each instance was when the index last looked at it. */
typedef struct horde_block_positions {
    float x[HORDE_BLOCK], z[HORDE_BLOCK];
} horde_block_positions;

typedef struct horde_block_link {
    uint32_t next, cell;
} horde_block_link;

typedef struct horde_cell {
    int32_t column, row;
    uint32_t count;
    uint32_t first_block; /* the only one that may be part full */
    /* Bounds on all of its instances. They only loosen, until the cell is refreshed. */
    horde_bounds positions;
    float radius, min_scale, max_scale, speed;
    uint32_t any_layers, common_layers;
    bool any_mirrored, any_hidden;
    float drift; /* how far an instance can have walked from `positions` by the age `drift_age` */
    uint64_t drift_age;
    uint64_t due; /* the age at which to refresh it, if `speed` is not 0 */
} horde_cell;

typedef struct horde_grid {
    horde_memory *memory;
    horde_tables *tables;
    horde_cursor cursor; /* on the records */
    bool built;
    float cell_size, min_cell_size;
    float radius;        /* the largest of any instance */
    uint32_t occupied;   /* cells */
    uint64_t neighbours; /* the sum, over the instances, of how many are in the same cell */
    uint64_t built_load; /* the mean of that when the grid was built */
    uint32_t built_cells;
    uint64_t changes; /* insertions and removals since it was built */
    uint64_t age;     /* horde_walking_age, at the last update */
    uint32_t random;
    uint32_t free_block;
    HORDE_ARRAY(horde_cell) cells; /* empty ones stay until the next build */
    HORDE_ARRAY(horde_block) blocks;
    HORDE_ARRAY(horde_block_positions) positions;
    HORDE_ARRAY(horde_block_link) links;
    horde_words entries;         /* by slot: its entry plus one, or 0 */
    horde_words lookup;          /* a hash table of cells plus one; its count is a power of two */
    horde_changes block_changes; /* in texels, of four slots each */
} horde_grid;

/* Brings the grid up to date with the tables; culling and queries call it first. False without memory. */
bool horde_grid_update(horde_grid *grid);
void horde_grid_release(horde_grid *grid);
/* Holds after an update, until the crowd changes. */
const char *horde_grid_validate(const horde_grid *grid);

/* Visits each cell that may hold a position within `margin` of the box. */
void horde_grid_visit(const horde_grid *grid, const horde_bounds *box, float margin,
                      void (*visit)(void *context, const horde_cell *cell), void *context);

/* Walks a cell's blocks: for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(...)) */
typedef struct horde_chain {
    uint32_t block, count;
} horde_chain;

static inline horde_chain horde_chain_first(const horde_cell *cell) {
    return (horde_chain){cell->first_block, cell->count ? (cell->count - 1) % HORDE_BLOCK + 1 : 0};
}

static inline void horde_chain_next(const horde_grid *grid, horde_chain *chain) {
    chain->block = grid->links.items[chain->block].next;
    chain->count = chain->block == HORDE_NONE ? 0 : HORDE_BLOCK;
}

/* How far an instance of the cell can have walked from the cell's `positions` by now. */
static inline float horde_cell_drift(const horde_grid *grid, const horde_cell *cell) {
    /* Positions move in whole ticks, so they can be one ahead of the age. */
    float seconds = (float)(int64_t)(horde_walking_age(grid->tables) - cell->drift_age) / (float)HORDE_CLOCK_UNIT +
                    HORDE_TICK_SECONDS;
    return cell->drift + cell->speed * seconds;
}

/* A box that holds the current position of each instance of the cell, and `margin` around it. */
static inline horde_bounds horde_cell_bounds(const horde_grid *grid, const horde_cell *cell, float margin) {
    const float *min = cell->positions.min, *max = cell->positions.max;
    margin += horde_cell_drift(grid, cell);
    return (horde_bounds){{min[0] - margin, min[1] - margin, min[2] - margin},
                          {max[0] + margin, max[1] + margin, max[2] + margin}};
}

/* Prefetches all of the cell's records, so that their cache misses overlap. */
HORDE_PREFETCHER void horde_cell_prefetch(const horde_grid *grid, const horde_cell *cell) {
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        horde_prefetch_span(&grid->blocks.items[chain.block], sizeof(horde_block));
    }
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(grid, &chain)) {
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            HORDE_PREFETCH(&grid->tables->records.items[grid->blocks.items[chain.block].slots[lane]]);
        }
        const horde_texel *anchors = grid->tables->streams[HORDE_STREAM_ANCHORS].rows.items;
        for (uint32_t lane = 0; anchors && lane < chain.count; lane++) {
            HORDE_PREFETCH(&anchors[grid->blocks.items[chain.block].slots[lane]]);
        }
    }
}

#endif
