/* Disjoint sets of indices (union-find, with path halving). A set is named by its root. */
#ifndef HORDE_BAKE_SIMPLIFY_SETS_H
#define HORDE_BAKE_SIMPLIFY_SETS_H

#include "bake/simplify/scratch.h"

/* Each index starts in a set of its own. NULL if out of memory. */
static inline uint32_t *horde_sets_create(uint32_t count, horde_scratch *scratch) {
    uint32_t *parents;
    HORDE_ALLOC(scratch, parents, count);
    for (uint32_t i = 0; parents && i < count; i++) {
        parents[i] = i;
    }
    return parents;
}

static inline uint32_t horde_sets_find(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) {
        index = parents[index] = parents[parents[index]];
    }
    return index;
}

static inline void horde_sets_join(uint32_t *parents, uint32_t kept, uint32_t other) {
    uint32_t root = horde_sets_find(parents, kept);
    parents[horde_sets_find(parents, other)] = root;
}

#endif
