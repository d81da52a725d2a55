#include "base/sort.h"

#include "base/bits.h"

#include <stdbool.h>

static void insertion_sort(uint64_t *keys, size_t count) {
    for (size_t next = 1; next < count; next++) {
        uint64_t key = keys[next];
        size_t at = next;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

/* Radix exchange: it splits at the highest bit in which the keys differ, so no input is a bad case. */
/* NOLINTNEXTLINE(misc-no-recursion): at most 64 deep */
void horde_sort_keys(uint64_t *keys, size_t count) {
    if (count <= 12) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= keys[i] ^ keys[0];
        sorted &= keys[i] >= keys[i - 1];
    }
    if (sorted || !differing) {
        return;
    }
    uint32_t shift = horde_bit_width(differing) - 1;
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        keys[i] = keys[low];
        keys[low] = key;
        low += !(key >> shift & 1);
    }
    horde_sort_keys(keys, low);
    horde_sort_keys(keys + low, count - low);
}
