/* What the files that maintain the tree share. A function that runs out of memory clears the tree's `built`. */
#ifndef HORDE_INDEX_CELLS_H
#define HORDE_INDEX_CELLS_H

#include "index/tree.h"
#include "tables/looks.h"

/* A move wears a cell by 1, and anything that may leave its other bounds loose by this. */
enum {
    HORDE_HEAVY_WEAR = 8
};

/* The bias puts 0 a third of the way across every region that holds it, so that no split follows the ground. */
static inline uint64_t horde_fixed_point(float value) {
    return (uint64_t)(int64_t)(horde_min(horde_max(value, -0x1p41F), 0x1p41F) * 0x1p20F) + UINT64_C(0x5555555555555555);
}

static inline horde_key horde_key_at(const float position[3]) {
    return (horde_key){
        {horde_fixed_point(position[0]), horde_fixed_point(position[1]), horde_fixed_point(position[2])}};
}

static inline bool horde_cell_covers(const horde_cell *cell, const float position[3]) {
    horde_key key = horde_key_at(position);
    return !((key.axes[0] ^ cell->key.axes[0]) >> cell->free_bits[0] |
             (key.axes[1] ^ cell->key.axes[1]) >> cell->free_bits[1] |
             (key.axes[2] ^ cell->key.axes[2]) >> cell->free_bits[2]);
}

/* Faster than anything runs: eight times its own size a second. */
static inline bool horde_is_fast(const horde_tables *tables, uint32_t slot, float squared_speed) {
    float limit = 8 * tables->asset->info.size * horde_record_scale(&tables->records.items[slot]);
    return squared_speed > limit * limit;
}

static inline bool horde_is_indexed(const horde_tables *tables, uint32_t slot) {
    return horde_record_alive(&tables->records.items[slot]) && horde_slot_layers(tables, slot);
}

static inline horde_cell *horde_cell_of(const horde_tree *tree, uint32_t entry) {
    return &tree->cells.items[tree->links.items[entry / HORDE_BLOCK].cell];
}

/* ---- cells.c ---- */

/* Returns the entry, or HORDE_NONE. It leaves the cell's bounds as they are. */
uint32_t horde_add_entry(horde_tree *tree, horde_cell *cell, uint32_t slot);
void horde_remove_entry(horde_tree *tree, uint32_t slot);
/* Removes it, and lists it as homeless. */
void horde_evict(horde_tree *tree, uint32_t slot);
/* Notes where an instance is now, and stretches its cell to hold it: if `whole`, its size and layers too. */
void horde_include(horde_tree *tree, uint32_t entry, uint32_t slot, const float position[3], float squared_speed,
                   bool whole);
/* Works out the cell's positions and speed afresh or, if `whole`, all its bounds. If it `evicts`, it leaves out those
 * who no longer belong, marks them as leaving, and returns how many. Different cells may be refreshed at once. */
uint32_t horde_refresh_cell(horde_tree *tree, horde_cell *cell, bool whole, bool evicts);
void horde_evict_leavers(horde_tree *tree, horde_cell *cell);
/* Marks the cell and its ancestors as dirty. */
void horde_touch_cell(horde_tree *tree, horde_cell *cell);

/* ---- tree.c ---- */

/* Starts again with no instances. */
void horde_empty_tree(horde_tree *tree);
/* Empties the tree and gives everyone a cell, whose bounds are left for a refresh. */
void horde_build_tree(horde_tree *tree);
/* Gives an instance a cell. If that splits, any who had left it are listed as homeless. */
void horde_insert(horde_tree *tree, uint32_t slot);
/* Merges the dirty cells that are small, and fits the boxes of their ancestors. */
void horde_fit_tree(horde_tree *tree);

#endif
