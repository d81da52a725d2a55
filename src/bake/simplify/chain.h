/* Simplifies the body, or one piece, into its own series of coarser meshes. */
#ifndef HORDE_BAKE_SIMPLIFY_CHAIN_H
#define HORDE_BAKE_SIMPLIFY_CHAIN_H

#include "bake/simplify/layers.h"

typedef struct horde_chain {
    horde_mesh levels[HORDE_MAX_COARSE_LEVELS]; /* their errors never fall; the caller frees them, even on failure */
    uint32_t count;
} horde_chain;

static inline bool horde_worth_simplifying(uint32_t triangles, uint32_t coarsest) {
    return triangles >= coarsest + coarsest / 2;
}

/* Reduces a welded and posed source's triangles, step by step, to about `coarsest`, using the threads of the OpenMP
 * team that it is called in. False if out of memory. */
bool horde_chain_build(horde_chain *chain, horde_source *source, const horde_neighbors *neighbors, uint32_t coarsest);

#endif
