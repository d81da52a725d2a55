/* The spatial index: a binary tree of boxes, whose leaves are cells of up to a few hundred instances.
 *
 * It is a crit-bit tree on the interleaved bits of x, z and y, so its shape follows the density of each place by
 * itself, and a change splits or merges a cell or two. It is built on first use, and from then on follows the tables'
 * changes. A walker stays in its cell until it may have drifted too far, and then the whole cell is refreshed at once.
 * Hidden instances are left out. */
#ifndef HORDE_INDEX_TREE_H
#define HORDE_INDEX_TREE_H

#include "tables/motion.h"

enum {
    HORDE_BLOCK = HORDE_GROUP_SIZE,
    HORDE_MAX_CELL = 320, /* instances, unless they are all at one point */
    HORDE_MAX_RANK = 3 * 63
};

/* A cell is a linked list of blocks of instances. An entry is a block's index times HORDE_BLOCK, plus a lane in it.
 * The parts of a block are in three arrays: shaders read the slots, queries the positions, and culling the links. */
typedef struct horde_block {
    uint32_t slots[HORDE_BLOCK];
} horde_block;

/* Where each instance was when the index last looked at it. */
typedef struct horde_block_positions {
    float x[HORDE_BLOCK], z[HORDE_BLOCK];
    uint32_t leaving; /* a bit for each lane that a refresh found outside the cell */
} horde_block_positions;

typedef struct horde_block_link {
    uint32_t next, cell;
} horde_block_link;

/* A position in fixed point. A region is all keys that differ from one in no more than its `rank` lowest bits, where
 * the bits of y, z and x take turns. */
typedef struct horde_key {
    uint64_t axes[3];
} horde_key;

typedef struct horde_cell {
    horde_key key;
    uint8_t rank, free_bits[3]; /* the second is the first, by axis */
    /* Bounds on all of its instances. They only loosen, until the cell is refreshed. */
    horde_bounds positions;
    float speed;
    uint32_t wear; /* grows with each change that may have left the bounds loose */
    bool fast;     /* it is in the second tree */
    bool dirty;    /* its ancestors' boxes are out of date */
    bool any_mirrored;
    uint32_t count;
    uint32_t first_block; /* the only one that may be part full */
    uint32_t parent;      /* in a free cell, the next free cell */
    float radius, min_scale, max_scale;
    uint32_t any_layers, common_layers;
    float drift; /* how far an instance can have walked from `positions` by the age `drift_age` */
    uint64_t drift_age;
    float max_drift; /* at which it is refreshed */
    float patience;  /* from 0 to 1: the part of the allowed drift that it waits for */
} horde_cell;

/* A node's index or, with this bit, a cell's. */
#define HORDE_CELL_BIT 0x80000000U

typedef struct horde_tree_node {
    horde_bounds positions; /* holds all below it, for as long as none of them is due for a refresh */
    float radius;
    uint32_t children[2]; /* by the highest bit that its region leaves free */
    uint32_t parent;      /* in a free node, the next free node */
    uint8_t rank;
    bool dirty;
} horde_tree_node;

typedef struct horde_tree {
    horde_memory *memory;
    horde_tables *tables;
    horde_cursor changed, moved; /* on the bounds and on the places */
    horde_changes homeless;      /* the slots that have yet to be given a cell */
    horde_cursor homeless_cursor;
    bool built;
    /* Fast instances have the second to themselves, or each would keep a cell of slow ones being refreshed. */
    uint32_t roots[2];
    uint32_t count;
    uint32_t changes; /* since the cells were last looked over */
    uint64_t age;     /* horde_walking_age, at the last update */
    uint32_t free_node, free_cell, free_block;
    HORDE_ARRAY(horde_tree_node) nodes;
    HORDE_ARRAY(horde_cell) cells; /* a free one is empty */
    HORDE_ARRAY(horde_block) blocks;
    HORDE_ARRAY(horde_block_positions) positions;
    HORDE_ARRAY(horde_block_link) links;
    horde_words entries;         /* by slot: its entry plus one, or 0 */
    horde_words due;             /* scratch: the cells to refresh */
    horde_changes block_changes; /* in texels, of four slots each */
} horde_tree;

/* Brings the tree up to date with the tables; culling and queries call it first. It writes nothing if it is already.
 * False without memory. */
bool horde_tree_update(horde_tree *tree);
/* Frees all of its memory. The next update builds it again. */
void horde_tree_clear(horde_tree *tree);
void horde_tree_release(horde_tree *tree);
/* Holds after an update, until the crowd changes. */
const char *horde_tree_validate(const horde_tree *tree);

typedef struct horde_visitor {
    /* No more than how far along the search is anything within `radius` of the box. NaN if none of it can count. */
    float (*gap)(void *context, const horde_bounds *positions, float radius);
    void (*visit)(void *context, const horde_cell *cell);
    const float *limit; /* which a visit may lower */
    uint32_t layers;
    void *context;
} horde_visitor;

/* Visits each cell whose gap is within the limit, the nearer of two first. */
void horde_tree_visit(const horde_tree *tree, const horde_visitor *visitor);

/* Walks a cell's blocks: for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(...)) */
typedef struct horde_chain {
    uint32_t block, count;
} horde_chain;

static inline horde_chain horde_chain_first(const horde_cell *cell) {
    return (horde_chain){cell->first_block, cell->count ? (cell->count - 1) % HORDE_BLOCK + 1 : 0};
}

static inline void horde_chain_next(const horde_tree *tree, horde_chain *chain) {
    chain->block = tree->links.items[chain->block].next;
    chain->count = chain->block == HORDE_NONE ? 0 : HORDE_BLOCK;
}

/* How far an instance of the cell can have walked from the cell's `positions` by now. */
static inline float horde_cell_drift(const horde_tree *tree, const horde_cell *cell) {
    /* With a millisecond for the rounding of a walker's time. */
    float seconds = (float)(int64_t)(horde_walking_age(tree->tables) - cell->drift_age) / (float)HORDE_CLOCK_UNIT;
    return cell->drift + cell->speed * (seconds + 1e-3F);
}

/* The cell's `positions`, and `drift` around them with room for rounding. */
static inline horde_bounds horde_drifted_bounds(const horde_cell *cell, float drift) {
    horde_bounds box = cell->positions;
    for (int axis = 0; axis < 3 && drift > 0; axis++) {
        box.min[axis] -= drift + 4e-7F * fabsf(box.min[axis]);
        box.max[axis] += drift + 4e-7F * fabsf(box.max[axis]);
    }
    return box;
}

/* A box that holds the current position of each instance of the cell. */
static inline horde_bounds horde_cell_bounds(const horde_tree *tree, const horde_cell *cell) {
    return horde_drifted_bounds(cell, horde_cell_drift(tree, cell));
}

/* Prefetches where the cell's instances are, and perhaps their records, so that the cache misses overlap. */
HORDE_PREFETCHER void horde_cell_prefetch(const horde_tree *tree, const horde_cell *cell, bool records) {
    const horde_texel *anchors = tree->tables->streams[HORDE_STREAM_ANCHORS].rows.items;
    if (cell->count > HORDE_MAX_CELL) {
        return; /* they would be gone again before their use */
    }
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
        horde_prefetch_span(&tree->blocks.items[chain.block], sizeof(horde_block));
    }
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
        const uint32_t *slots = tree->blocks.items[chain.block].slots;
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            horde_prefetch_trajectory(tree->tables, slots[lane]);
        }
        for (uint32_t lane = 0; records && tree->tables->places && lane < chain.count; lane++) {
            HORDE_PREFETCH(&tree->tables->records.items[slots[lane]].scale_x);
        }
        for (uint32_t lane = 0; anchors && lane < chain.count; lane++) {
            HORDE_PREFETCH(&anchors[slots[lane]]);
        }
    }
}

#endif
