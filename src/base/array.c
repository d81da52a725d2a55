#if defined(__linux__)
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): libc's switch for madvise */
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "base/array.h"

/* A large crowd is read at random, so TLB misses cost it as much as cache misses do. */
static void ask_for_huge_pages(char *memory, size_t size) {
#if defined(MADV_HUGEPAGE)
    /* For all of its pages: advice for a part would split the mapping, and realloc could then only copy it. */
    const size_t huge_page = 2 << 20, before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= 2 * huge_page) {
        madvise(memory - before, before + size + 2 * sizeof(size_t), MADV_HUGEPAGE);
    }
#else
    (void)memory;
    (void)size;
#endif
}

bool horde_array_resize(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size, uint64_t count) {
    if (count > UINT32_MAX || count > SIZE_MAX / size) {
        return false;
    }
    char *items;
    memcpy(&items, items_field, sizeof items);
    size_t old_size = *capacity * size, new_size = (size_t)count * size;
    items = horde_reallocate(&memory->host, items, old_size, new_size);
    if (!items) {
        return false;
    }
    if (!memory->host.reallocate) {
        ask_for_huge_pages(items, new_size);
    }
    memcpy(items_field, &items, sizeof items);
    memory->bytes = memory->bytes - old_size + new_size;
    *capacity = (uint32_t)count;
    return true;
}

bool horde_array_grow(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size, uint64_t wanted) {
    size_t old_size = *capacity * size;
    if (!horde_array_resize(memory, items_field, capacity, size, horde_grown_capacity(*capacity, wanted))) {
        return false;
    }
    char *items;
    memcpy(&items, items_field, sizeof items);
    memset(items + old_size, 0, *capacity * size - old_size);
    return true;
}

void horde_array_shrink(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size, uint64_t wanted) {
    if (*capacity > wanted && *capacity > 1) {
        (void)horde_array_resize(memory, items_field, capacity, size, wanted ? wanted : 1);
    }
}

void horde_array_release(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size) {
    void *items;
    memcpy(&items, items_field, sizeof items);
    horde_free(&memory->host, items, *capacity, size);
    memory->bytes -= *capacity * size;
    items = NULL;
    memcpy(items_field, &items, sizeof items);
    *capacity = 0;
}
