/* Following the tables. Changes are followed one by one. When most instances have moved, the host's threads
 * refresh every cell instead, and when most are in the wrong cell, the tree is built again. */
#include "index/cells.h"

#include "base/debug.h"

enum {
    BATCH = 32,
    SMALL_CROWD = 4096, /* never worth the memory that a build borrows */
    CELLS_PER_TASK = 32,
    MAX_TASKS = 64
};

typedef enum follow_kind {
    FOLLOW_MOVES,
    FOLLOW_ALL,
    FOLLOW_HOMELESS
} follow_kind;

static void follow_slot(horde_tree *tree, uint32_t slot, follow_kind kind) {
    const horde_tables *tables = tree->tables;
    uint32_t entry = tree->entries.items[slot] - 1;
    if (kind != FOLLOW_MOVES && horde_is_indexed(tables, slot) != (entry != HORDE_NONE)) {
        if (entry != HORDE_NONE) {
            horde_remove_entry(tree, slot);
        } else if (kind == FOLLOW_HOMELESS) {
            horde_insert(tree, slot);
        } else {
            horde_changes_mark(&tree->homeless, slot);
        }
    } else if (entry != HORDE_NONE && kind != FOLLOW_HOMELESS) {
        horde_cell *cell = horde_cell_of(tree, entry);
        float position[3], squared_speed = horde_slot_position(tables, slot, position);
        if (!horde_cell_covers(cell, position) ||
            (squared_speed > cell->speed * cell->speed && horde_is_fast(tables, slot, squared_speed) != cell->fast)) {
            horde_evict(tree, slot);
        } else {
            cell->wear += kind == FOLLOW_ALL ? HORDE_HEAVY_WEAR : 1;
            horde_include(tree, entry, slot, position, squared_speed, kind == FOLLOW_ALL);
        }
    }
}

/* Each loop prefetches what the next one reads. */
static void follow_batch(horde_tree *tree, const uint32_t *slots, uint32_t count, follow_kind kind) {
    const uint32_t *entries = tree->entries.items;
    bool moves = kind != FOLLOW_HOMELESS;
    for (uint32_t i = 0; moves && i < count; i++) {
        uint32_t block = (entries[slots[i]] - 1) / HORDE_BLOCK, lane = (entries[slots[i]] - 1) % HORDE_BLOCK;
        if (entries[slots[i]]) {
            HORDE_PREFETCH(&tree->links.items[block]);
            HORDE_PREFETCH(&tree->positions.items[block].x[lane]);
            HORDE_PREFETCH(&tree->positions.items[block].z[lane]);
        }
    }
    for (uint32_t i = 0; moves && i < count; i++) {
        if (entries[slots[i]]) {
            horde_prefetch_span(horde_cell_of(tree, entries[slots[i]] - 1), offsetof(horde_cell, count));
        }
    }
    for (uint32_t i = 0; i < count && tree->built; i++) {
        follow_slot(tree, slots[i], kind);
    }
}

static void follow(horde_tree *tree, horde_cursor *cursor, follow_kind kind) {
    const horde_tables *tables = tree->tables;
    uint32_t slots[BATCH], count = 0;
    horde_range rows = {0};
    /* An insertion can list more as homeless, so this goes on until a whole batch is empty. */
    do {
        for (count = 0; count < BATCH && (rows.count || horde_cursor_next(cursor, tables->records.count, &rows));) {
            uint32_t slot = slots[count++] = rows.first++;
            rows.count--;
            HORDE_PREFETCH(&tree->entries.items[slot]);
            horde_prefetch_trajectory(tables, slot);
            if (kind != FOLLOW_MOVES) {
                HORDE_PREFETCH(&tables->records.items[slot].source_and_flags);
            }
        }
        follow_batch(tree, slots, count, kind);
    } while (count && tree->built);
}

typedef struct refresh_job {
    horde_tree *tree;
    bool whole; /* for every cell, and not only for those that are worn or have drifted */
    uint32_t task_count, leavers[MAX_TASKS];
} refresh_job;

static bool is_due(const horde_tree *tree, const horde_cell *cell) {
    return (float)cell->wear > (2 + 2 * cell->patience) * HORDE_HEAVY_WEAR * (float)cell->count ||
           (cell->speed > 0 && horde_cell_drift(tree, cell) > cell->max_drift);
}

static void refresh_task(void *context, uint32_t task) {
    refresh_job *job = context;
    horde_tree *tree = job->tree;
    uint32_t end = (uint32_t)((uint64_t)tree->due.count * (task + 1) / job->task_count), leavers = 0;
    for (uint32_t i = (uint32_t)((uint64_t)tree->due.count * task / job->task_count); i < end; i++) {
        horde_cell *cell = &tree->cells.items[tree->due.items[i]];
        bool due = is_due(tree, cell);
        cell->patience = due && cell->patience < 0.75F ? 0.75F + cell->patience / 3 : cell->patience;
        leavers += horde_refresh_cell(tree, cell, job->whole || due, true);
    }
    job->leavers[task] = leavers;
}

/* Refreshes the cells that are due, or `all` of them, and returns how many instances are leaving theirs. */
static uint32_t refresh_cells(horde_tree *tree, bool all, bool whole) {
    tree->due.count = tree->changes = 0;
    for (uint32_t index = 0; index < tree->cells.count; index++) {
        horde_cell *cell = &tree->cells.items[index];
        if (cell->count && (all || is_due(tree, cell))) {
            tree->due.items[tree->due.count++] = index;
            horde_touch_cell(tree, cell);
        }
    }
    uint32_t tasks = tree->due.count / CELLS_PER_TASK + 1, leavers = 0;
    refresh_job job = {tree, whole, .task_count = tasks < MAX_TASKS ? tasks : MAX_TASKS};
    horde_parallel_for(&tree->memory->host, job.task_count, refresh_task, &job);
    for (uint32_t task = 0; task < job.task_count; task++) {
        leavers += job.leavers[task];
    }
    return leavers;
}

static void follow_tables(horde_tree *tree, uint32_t changed, uint32_t moved) {
    const uint32_t slots = tree->tables->records.count;
    bool all = moved > tree->count / 2;
    tree->changes += changed + moved;
    follow(tree, &tree->changed, FOLLOW_ALL);
    if (all) {
        horde_cursor_skip(&tree->moved, slots);
    } else {
        follow(tree, &tree->moved, FOLLOW_MOVES);
    }
    bool looks_over = all || tree->age != horde_walking_age(tree->tables) || tree->changes > tree->cells.count;
    uint32_t leavers = looks_over ? refresh_cells(tree, all, false) : 0;
    uint32_t homeless = leavers + horde_cursor_pending(&tree->homeless_cursor, slots);
    if (homeless > SMALL_CROWD && homeless > tree->count - leavers) {
        horde_cursor_skip(&tree->homeless_cursor, slots);
        horde_build_tree(tree);
        if (tree->built) {
            refresh_cells(tree, true, true);
        }
        return;
    }
    for (uint32_t i = 0; leavers && i < tree->due.count; i++) {
        horde_evict_leavers(tree, &tree->cells.items[tree->due.items[i]]);
    }
    follow(tree, &tree->homeless_cursor, FOLLOW_HOMELESS);
}

bool horde_tree_update(horde_tree *tree) {
    horde_tables *tables = tree->tables;
    uint32_t slots = tables->records.count, room = tables->records.capacity;
    uint32_t changed = tree->built ? horde_cursor_pending(&tree->changed, slots) : slots;
    uint32_t moved = tree->built ? horde_cursor_pending(&tree->moved, slots) : 0;
    if (tree->built && !changed && !moved && tree->age == horde_walking_age(tables)) {
        return true;
    }
    if (!HORDE_RESERVE(tree->memory, tree->entries, room) ||
        !horde_cursor_reserve(&tree->changed, tree->memory, room) ||
        !horde_cursor_reserve(&tree->moved, tree->memory, tables->places ? room : 0) ||
        !horde_cursor_reserve(&tree->homeless_cursor, tree->memory, room)) {
        return false;
    }
    HORDE_ZONE_BEGIN(index_update);
    horde_cursor_attach(&tree->changed, &tables->bounds_changes);
    horde_cursor_attach(&tree->moved, &tables->place_changes);
    horde_cursor_attach(&tree->homeless_cursor, &tree->homeless);
    horde_cursor_skip(&tree->homeless_cursor, slots);
    if (!tree->built) {
        horde_empty_tree(tree);
        tree->changed.seen = 0;
        horde_cursor_skip(&tree->moved, slots);
    }
    follow_tables(tree, changed, moved);
    horde_fit_tree(tree);
    tree->age = horde_walking_age(tables);
    HORDE_ZONE_END(index_update);
    return tree->built;
}

void horde_tree_clear(horde_tree *tree) {
    horde_cursor_release(&tree->changed, tree->memory);
    horde_cursor_release(&tree->moved, tree->memory);
    horde_cursor_release(&tree->homeless_cursor, tree->memory);
    horde_changes_reset(&tree->block_changes);
    HORDE_RELEASE(tree->memory, tree->nodes);
    HORDE_RELEASE(tree->memory, tree->cells);
    HORDE_RELEASE(tree->memory, tree->blocks);
    HORDE_RELEASE(tree->memory, tree->positions);
    HORDE_RELEASE(tree->memory, tree->links);
    HORDE_RELEASE(tree->memory, tree->entries);
    HORDE_RELEASE(tree->memory, tree->due);
    tree->built = false;
}

void horde_tree_release(horde_tree *tree) {
    horde_tree_clear(tree);
    horde_changes_close(&tree->block_changes);
}
