/* Growing arrays, with a count of the bytes that they hold. */
#ifndef HORDE_BASE_ARRAY_H
#define HORDE_BASE_ARRAY_H

#include "base/host.h"

typedef struct horde_memory {
    horde_host host;
    uint64_t bytes;
} horde_memory;

#define HORDE_ARRAY(type)                                                                                              \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

typedef HORDE_ARRAY(uint32_t) horde_words;

/* Makes room for `wanted` items in all; new room is zeroed. False if there is no memory. */
#define HORDE_RESERVE(memory, array, wanted)                                                                           \
    ((wanted) <= (array).capacity ||                                                                                   \
     horde_array_grow(memory, &(array).items, &(array).capacity, sizeof *(array).items, wanted))

/* The same, but new room is left as it comes. Touching a large array's at once would stall a frame. */
#define HORDE_RESERVE_RAW(memory, array, wanted)                                                                       \
    ((wanted) <= (array).capacity ||                                                                                   \
     horde_array_resize(memory, &(array).items, &(array).capacity, sizeof *(array).items,                              \
                        horde_grown_capacity((array).capacity, wanted)))

/* Gives back the room past `wanted` items, and keeps one at least. If that fails, the array stays as it was. */
#define HORDE_SHRINK(memory, array, wanted)                                                                            \
    horde_array_shrink(memory, &(array).items, &(array).capacity, sizeof *(array).items, wanted)

#define HORDE_RELEASE(memory, array)                                                                                   \
    ((array).count = 0, horde_array_release(memory, &(array).items, &(array).capacity, sizeof *(array).items))

/* The macros' helpers. `items_field` is the address of an array's `items`. Resizing takes an exact `count` above 0,
 * and zeroes nothing. */
bool horde_array_resize(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size, uint64_t count);
bool horde_array_grow(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size, uint64_t wanted);
void horde_array_shrink(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size, uint64_t wanted);
void horde_array_release(horde_memory *memory, void *items_field, uint32_t *capacity, size_t size);

/* A sixteenth at a time keeps the bytes for each instance low, and is still amortised. */
static inline uint64_t horde_grown_capacity(uint32_t capacity, uint64_t wanted) {
    uint64_t roomy = (uint64_t)capacity + capacity / 16 + 16;
    return wanted > roomy ? wanted : roomy;
}

/* Item `index` of a caller's array whose items are `stride` bytes apart. */
static inline const void *horde_element(const void *base, size_t index, size_t stride) {
    return (const char *)base + index * stride;
}

#endif
