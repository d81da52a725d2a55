/* Memory and threads, through the host's callbacks where it gave any. */
#ifndef HORDE_BASE_HOST_H
#define HORDE_BASE_HOST_H

#include <horde/horde.h>

#include <stdlib.h>
#include <string.h>

/* Returns NULL, with `memory` still good, if there is no room. `new_size` is not 0. */
static inline void *horde_reallocate(const horde_host *host, void *memory, size_t old_size, size_t new_size) {
    return host->reallocate ? host->reallocate(host->user, memory, old_size, new_size) : realloc(memory, new_size);
}

/* Empty arrays still get a byte, so that NULL always means failure. */
static inline size_t horde_array_bytes(size_t count, size_t size) {
    size_t bytes = count * size;
    return bytes ? bytes : 1;
}

/* A zeroed array. */
static inline void *horde_allocate(const horde_host *host, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) {
        return NULL;
    }
    size_t bytes = horde_array_bytes(count, size);
    void *memory = horde_reallocate(host, NULL, 0, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static inline void horde_free(const horde_host *host, void *memory, size_t count, size_t size) {
    if (!host->reallocate) {
        free(memory);
    } else if (memory) {
        host->reallocate(host->user, memory, horde_array_bytes(count, size), 0);
    }
}

static inline void horde_parallel_for(const horde_host *host, uint32_t count, void (*task)(void *, uint32_t),
                                      void *context) {
    if (host->parallel_for && count > 1) {
        host->parallel_for(host->user, count, task, context);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        task(context, i);
    }
}

#endif
