/* Working memory that is freed all at once, so that a run of allocations needs one check. */
#ifndef HORDE_BAKE_SIMPLIFY_SCRATCH_H
#define HORDE_BAKE_SIMPLIFY_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    HORDE_CACHE_LINE = 64
};

typedef struct horde_scratch_block {
    struct horde_scratch_block *previous;
} horde_scratch_block;

typedef struct horde_scratch {
    horde_scratch_block *last;
    bool failed;
} horde_scratch;

/* A zeroed array that starts on a cache line, or NULL with `failed` set. */
static inline void *horde_scratch_allocate(horde_scratch *scratch, size_t count, size_t size) {
    horde_scratch_block *block =
        count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + HORDE_CACHE_LINE + count * size) : NULL;
    if (!block) {
        scratch->failed = true;
        return NULL;
    }
    block->previous = scratch->last;
    scratch->last = block;
    return (char *)(block + 1) + (HORDE_CACHE_LINE - (uintptr_t)(block + 1) % HORDE_CACHE_LINE);
}

#define HORDE_ALLOC(scratch, array, count) ((array) = horde_scratch_allocate(scratch, count, sizeof *(array)))

static inline void horde_scratch_free(horde_scratch *scratch) {
    while (scratch->last) {
        horde_scratch_block *block = scratch->last;
        scratch->last = block->previous;
        free(block);
    }
}

static inline void horde_fill_with_none(uint32_t *values, size_t count) {
    memset(values, 0xff, count * sizeof *values);
}

#endif
