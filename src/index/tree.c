/* The shape of the tree: where an instance goes, and when cells split and merge. */
#include "index/cells.h"

#include "base/bits.h"

#include <float.h>

enum {
    MERGED_CELL = HORDE_MAX_CELL * 5 / 8 /* two cells become one when they have no more than this together */
};

/* How far a walker may leave its cell, as a fraction of its size. More means fewer refreshes, and looser bounds. */
#define MAX_DRIFT 0.25F

/* From the lowest bit of each three. */
static const uint8_t axis_order[3] = {1, 2, 0};

typedef struct point {
    float position[3];
    uint32_t slot;
} point;

/* The rank of the smallest region that holds both. */
static uint32_t common_rank(const horde_key *a, const horde_key *b) {
    uint32_t rank = 0;
    for (uint32_t turn = 0; turn < 3; turn++) {
        uint32_t width = horde_bit_width(a->axes[axis_order[turn]] ^ b->axes[axis_order[turn]]);
        rank = width && 3 * width + turn - 2 > rank ? 3 * width + turn - 2 : rank;
    }
    return rank;
}

/* Which half of a region of this rank the key is in. */
static uint32_t side_of(const horde_key *key, uint32_t rank) {
    return key->axes[axis_order[(rank - 1) % 3]] >> (rank - 1) / 3 & 1;
}

static horde_cell *as_cell(const horde_tree *tree, uint32_t child) {
    return child & HORDE_CELL_BIT ? &tree->cells.items[child & ~HORDE_CELL_BIT] : NULL;
}

static uint32_t *parent_of(const horde_tree *tree, uint32_t child) {
    return child & HORDE_CELL_BIT ? &tree->cells.items[child & ~HORDE_CELL_BIT].parent
                                  : &tree->nodes.items[child].parent;
}

static void set_rank(horde_cell *cell, uint32_t rank) {
    cell->rank = (uint8_t)rank;
    for (uint32_t turn = 0; turn < 3; turn++) {
        cell->free_bits[axis_order[turn]] = (uint8_t)((rank + 2 - turn) / 3);
    }
}

/* These two return HORDE_NONE without memory. */
static uint32_t add_cell(horde_tree *tree, const float position[3], uint32_t rank, bool fast) {
    uint32_t index = tree->free_cell;
    if (index != HORDE_NONE) {
        tree->free_cell = tree->cells.items[index].parent;
    } else if (HORDE_RESERVE(tree->memory, tree->cells, tree->cells.count + 1) &&
               HORDE_RESERVE(tree->memory, tree->due, tree->cells.capacity)) {
        index = tree->cells.count++;
    } else {
        tree->built = false;
        return HORDE_NONE;
    }
    horde_cell *cell = &tree->cells.items[index];
    /* The first wait is of any length, so that the cells of a new crowd do not all fall due together. */
    *cell = (horde_cell){.key = horde_key_at(position),
                         .fast = fast,
                         .dirty = true,
                         .first_block = HORDE_NONE,
                         .parent = HORDE_NONE,
                         .patience = (float)((index + 1) * 0x9E3779B1U) / (float)HORDE_CLOCK_UNIT};
    set_rank(cell, rank);
    horde_refresh_cell(tree, cell, true, false);
    return index | HORDE_CELL_BIT;
}

static uint32_t add_node(horde_tree *tree, uint32_t rank, uint32_t low, uint32_t high) {
    uint32_t index = tree->free_node;
    if (!tree->built || (index == HORDE_NONE && !HORDE_RESERVE(tree->memory, tree->nodes, tree->nodes.count + 1))) {
        tree->built = false;
        return HORDE_NONE;
    }
    if (index == HORDE_NONE) {
        index = tree->nodes.count++;
    } else {
        tree->free_node = tree->nodes.items[index].parent;
    }
    tree->nodes.items[index] =
        (horde_tree_node){.children = {low, high}, .parent = HORDE_NONE, .rank = (uint8_t)rank, .dirty = true};
    *parent_of(tree, low) = *parent_of(tree, high) = index;
    return index;
}

static void free_cell(horde_tree *tree, horde_cell *cell) {
    *cell = (horde_cell){.parent = tree->free_cell};
    tree->free_cell = (uint32_t)(cell - tree->cells.items);
}

/* Puts `child` where `old` was, under `parent`, and marks its ancestors as dirty. */
static void replace(horde_tree *tree, uint32_t parent, uint32_t old, uint32_t child, bool fast) {
    uint32_t *children = parent == HORDE_NONE ? NULL : tree->nodes.items[parent].children;
    *(children ? &children[children[1] == old] : &tree->roots[fast]) = child;
    *parent_of(tree, child) = parent;
    for (; parent != HORDE_NONE; parent = tree->nodes.items[parent].parent) {
        tree->nodes.items[parent].dirty = true;
    }
}

static uint32_t rank_of_points(const point *points, uint32_t count) {
    horde_bounds box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = horde_min(box.min[axis], points[i].position[axis]);
            box.max[axis] = horde_max(box.max[axis], points[i].position[axis]);
        }
    }
    horde_key low = horde_key_at(box.min), high = horde_key_at(box.max);
    return common_rank(&low, &high);
}

/* Moves those in the lower half first, with no branch to mispredict, and returns how many they are. */
static uint32_t partition(point *points, uint32_t count, uint32_t rank) {
    uint32_t axis = axis_order[(rank - 1) % 3], shift = (rank - 1) / 3, low = 0;
    for (uint32_t i = 0; i < count; i++) {
        point each = points[i];
        points[i] = points[low];
        points[low] = each;
        low += !(horde_fixed_point(each.position[axis]) >> shift & 1);
    }
    return low;
}

/* Makes the cells for some points in a region of rank `room`. A stack of them at one point gets a region of just that
 * point, so that any who step off it leave its cell. */
/* NOLINTNEXTLINE(misc-no-recursion): at most HORDE_MAX_RANK deep */
static uint32_t build(horde_tree *tree, point *points, uint32_t count, uint32_t room, bool fast) {
    uint32_t rank = count > HORDE_MAX_CELL ? rank_of_points(points, count) : room;
    if (count > HORDE_MAX_CELL && rank > 0) {
        uint32_t low = partition(points, count, rank), first = build(tree, points, low, rank - 1, fast);
        return add_node(tree, rank, first, build(tree, points + low, count - low, rank - 1, fast));
    }
    uint32_t child = add_cell(tree, points->position, rank, fast);
    for (uint32_t i = 0; i < count && tree->built; i++) {
        HORDE_PREFETCH(&tree->entries.items[points[i + 16 < count ? i + 16 : i].slot]);
        horde_add_entry(tree, as_cell(tree, child), points[i].slot);
    }
    return child;
}

void horde_empty_tree(horde_tree *tree) {
    tree->nodes.count = tree->cells.count = tree->blocks.count = tree->count = 0;
    tree->roots[0] = tree->roots[1] = tree->free_node = tree->free_cell = tree->free_block = HORDE_NONE;
    if (tree->entries.items) {
        memset(tree->entries.items, 0, tree->entries.capacity * sizeof *tree->entries.items);
    }
    horde_changes_reset(&tree->block_changes);
    tree->built = true;
}

void horde_build_tree(horde_tree *tree) {
    const horde_tables *tables = tree->tables;
    HORDE_ARRAY(point) points = {0};
    horde_empty_tree(tree);
    if (!HORDE_RESERVE_RAW(tree->memory, points, tables->alive_count)) {
        tree->built = false;
        return;
    }
    uint32_t slow = 0, fast = 0; /* the fast ones fill the array from its end */
    for (uint32_t slot = 0; slot < tables->records.count; slot++) {
        if (horde_is_indexed(tables, slot)) {
            point each = {.slot = slot};
            bool is_fast = horde_is_fast(tables, slot, horde_slot_position(tables, slot, each.position));
            points.items[is_fast ? tables->alive_count - ++fast : slow++] = each;
        }
    }
    tree->roots[0] = slow ? build(tree, points.items, slow, HORDE_MAX_RANK, false) : HORDE_NONE;
    tree->roots[1] =
        fast ? build(tree, points.items + tables->alive_count - fast, fast, HORDE_MAX_RANK, true) : HORDE_NONE;
    HORDE_RELEASE(tree->memory, points);
}

static uint32_t newest_slot(const horde_tree *tree, const horde_cell *cell) {
    return tree->blocks.items[cell->first_block].slots[(cell->count - 1) % HORDE_BLOCK];
}

static void split(horde_tree *tree, uint32_t old) {
    horde_cell *cell = as_cell(tree, old);
    point points[HORDE_MAX_CELL + 1];
    uint32_t count = 0, parent = cell->parent, rank = cell->rank;
    bool fast = cell->fast;
    horde_cell_prefetch(tree, cell, true);
    while (cell->count) {
        point each = {.slot = newest_slot(tree, cell)};
        horde_slot_position(tree->tables, each.slot, each.position);
        if (horde_cell_covers(cell, each.position)) {
            horde_remove_entry(tree, each.slot);
            points[count++] = each;
        } else {
            horde_evict(tree, each.slot);
        }
    }
    free_cell(tree, cell);
    uint32_t child = build(tree, points, count, rank, fast); /* the newcomer at least is there */
    if (!tree->built) {
        return;
    }
    replace(tree, parent, old, child, fast);
    const uint32_t *cells = as_cell(tree, child) ? &child : tree->nodes.items[child].children;
    for (int side = 0; side < (cells == &child ? 1 : 2); side++) {
        horde_refresh_cell(tree, as_cell(tree, cells[side]), true, false);
    }
}

/* Finds the cell whose region holds a position, or else adds one. */
static uint32_t cell_at(horde_tree *tree, const float position[3], bool fast) {
    uint32_t at = tree->roots[fast];
    if (at == HORDE_NONE) {
        return tree->roots[fast] = add_cell(tree, position, HORDE_MAX_RANK, fast);
    }
    horde_key key = horde_key_at(position);
    while (!(at & HORDE_CELL_BIT)) {
        at = tree->nodes.items[at].children[side_of(&key, tree->nodes.items[at].rank)];
    }
    if (horde_cell_covers(as_cell(tree, at), position)) {
        return at;
    }
    uint32_t rank = common_rank(&key, &as_cell(tree, at)->key), parent = *parent_of(tree, at);
    for (; parent != HORDE_NONE && tree->nodes.items[parent].rank < rank; parent = tree->nodes.items[at].parent) {
        at = parent;
    }
    uint32_t cell = add_cell(tree, position, rank - 1, fast), high = side_of(&key, rank);
    uint32_t node = add_node(tree, rank, high ? at : cell, high ? cell : at);
    if (tree->built) {
        replace(tree, parent, at, node, fast);
    }
    return cell;
}

void horde_insert(horde_tree *tree, uint32_t slot) {
    float position[3], squared_speed = horde_slot_position(tree->tables, slot, position);
    uint32_t child = cell_at(tree, position, horde_is_fast(tree->tables, slot, squared_speed));
    uint32_t entry = tree->built ? horde_add_entry(tree, as_cell(tree, child), slot) : HORDE_NONE;
    if (entry == HORDE_NONE) {
        return;
    }
    horde_include(tree, entry, slot, position, squared_speed, true);
    if (as_cell(tree, child)->count > HORDE_MAX_CELL && as_cell(tree, child)->rank > 0) {
        split(tree, child);
    }
}

static void merge(horde_tree *tree, horde_cell *into, horde_cell *from, uint32_t rank) {
    while (from->count && tree->built) {
        uint32_t slot = newest_slot(tree, from);
        horde_remove_entry(tree, slot);
        horde_add_entry(tree, into, slot);
    }
    free_cell(tree, from);
    set_rank(into, rank);
    horde_refresh_cell(tree, into, true, false);
}

static void fit_cell(horde_cell *cell) {
    const horde_bounds *box = &cell->positions;
    float size = horde_max(horde_max(box->max[0] - box->min[0], box->max[2] - box->min[2]), 2 * cell->radius);
    cell->max_drift = cell->speed > 0 ? cell->patience * MAX_DRIFT * size : 0;
    cell->dirty = false;
}

static void fit_node(const horde_tree *tree, horde_tree_node *node) {
    horde_bounds boxes[2];
    node->radius = 0;
    for (int side = 0; side < 2; side++) {
        const horde_cell *cell = as_cell(tree, node->children[side]);
        const horde_tree_node *below = cell ? NULL : &tree->nodes.items[node->children[side]];
        boxes[side] = cell ? horde_drifted_bounds(cell, horde_max(cell->max_drift, horde_cell_drift(tree, cell)))
                           : below->positions;
        node->radius = horde_max(node->radius, cell ? cell->radius : below->radius);
    }
    for (int axis = 0; axis < 3; axis++) {
        node->positions.min[axis] = horde_min(boxes[0].min[axis], boxes[1].min[axis]);
        node->positions.max[axis] = horde_max(boxes[0].max[axis], boxes[1].max[axis]);
    }
    node->dirty = false;
}

/* Returns what takes the child's place: HORDE_NONE if nobody is left in it. */
/* NOLINTNEXTLINE(misc-no-recursion): at most HORDE_MAX_RANK deep */
static uint32_t fit(horde_tree *tree, uint32_t child) {
    horde_cell *cell = as_cell(tree, child);
    if (cell && !cell->count) {
        free_cell(tree, cell);
        return HORDE_NONE;
    }
    if (cell && cell->dirty) {
        fit_cell(cell);
    }
    if (cell || !tree->nodes.items[child].dirty) {
        return child;
    }
    horde_tree_node *node = &tree->nodes.items[child];
    uint32_t low = fit(tree, node->children[0]), high = fit(tree, node->children[1]);
    if (low != HORDE_NONE && high != HORDE_NONE) {
        node->children[0] = low;
        node->children[1] = high;
        *parent_of(tree, low) = *parent_of(tree, high) = child;
        horde_cell *first = as_cell(tree, low), *second = as_cell(tree, high);
        if (!first || !second || first->count + second->count > MERGED_CELL) {
            fit_node(tree, node);
            return child;
        }
        merge(tree, first, second, node->rank);
        fit_cell(first);
    }
    node->parent = tree->free_node;
    tree->free_node = child;
    return low != HORDE_NONE ? low : high;
}

void horde_fit_tree(horde_tree *tree) {
    for (uint32_t *root = tree->roots; root < tree->roots + 2 && tree->built; root++) {
        *root = *root == HORDE_NONE ? HORDE_NONE : fit(tree, *root);
        if (*root != HORDE_NONE) {
            *parent_of(tree, *root) = HORDE_NONE;
        }
    }
}

typedef struct waiting {
    uint32_t child;
    float gap;
} waiting;

static waiting measure(const horde_tree *tree, const horde_visitor *visitor, uint32_t child) {
    if (child == HORDE_NONE) {
        return (waiting){child, NAN};
    }
    const horde_cell *cell = as_cell(tree, child);
    if (!cell) {
        const horde_tree_node *node = &tree->nodes.items[child];
        return (waiting){child, visitor->gap(visitor->context, &node->positions, node->radius)};
    }
    horde_bounds box = horde_cell_bounds(tree, cell);
    return (waiting){child,
                     cell->any_layers & visitor->layers ? visitor->gap(visitor->context, &box, cell->radius) : NAN};
}

void horde_tree_visit(const horde_tree *tree, const horde_visitor *visitor) {
    waiting stack[HORDE_MAX_RANK + 2];
    uint32_t count = 0;
    for (const uint32_t *children = tree->roots; children || count;) {
        if (children) {
            waiting low = measure(tree, visitor, children[0]), high = measure(tree, visitor, children[1]);
            stack[count++] = low.gap < high.gap ? high : low;
            stack[count++] = low.gap < high.gap ? low : high;
        }
        waiting next = stack[--count];
        bool wanted = next.gap <= *visitor->limit;
        children = wanted && !(next.child & HORDE_CELL_BIT) ? tree->nodes.items[next.child].children : NULL;
        if (wanted && !children) {
            visitor->visit(visitor->context, as_cell(tree, next.child));
        }
    }
}
