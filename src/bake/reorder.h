/* C wrappers for meshoptimizer, which throws when memory runs out. These return false instead. */
#ifndef HORDE_BAKE_REORDER_H
#define HORDE_BAKE_REORDER_H

#include <horde/horde.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum horde_reordering {
    HORDE_REORDER_FOR_CACHE,
    HORDE_REORDER_AS_STRIPS,
    HORDE_REORDER_FOR_FIFO,
    HORDE_REORDERING_COUNT
} horde_reordering;

bool horde_reorder(horde_reordering way, const uint32_t *indices, size_t index_count, size_t vertex_count,
                   uint32_t *out);

/* A weighted count of vertex shader runs on two kinds of GPU: batches of 32 vertices, and a FIFO cache of 16. */
bool horde_cost_of_order(const uint32_t *indices, size_t index_count, size_t vertex_count, uint64_t *cost);

/* Numbers the vertices as they are first used, and drops those that never are. */
bool horde_reorder_vertices(uint32_t *indices, size_t index_count, horde_vertex *vertices, uint32_t *vertex_count);

#ifdef __cplusplus
}
#endif

#endif
