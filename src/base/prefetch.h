/* Asking for memory ahead of its use. A large crowd's costs are nearly all cache misses, and these overlap them. */
#ifndef HORDE_BASE_PREFETCH_H
#define HORDE_BASE_PREFETCH_H

#include "base/compiler.h"

/* GCC takes a function that only prefetches for one with no effect, and drops the call unless it was inlined. */
#define HORDE_PREFETCHER HORDE_ALWAYS_INLINE

HORDE_PREFETCHER void horde_prefetch_span(const void *first, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        HORDE_PREFETCH((const char *)first + offset);
    }
    HORDE_PREFETCH((const char *)first + size - 1);
}

#endif
