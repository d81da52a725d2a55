/* Sorting ids in place, since libc's sort may allocate. */
#ifndef HORDE_BASE_SORT_H
#define HORDE_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* In rising order. */
void horde_sort_keys(uint64_t *keys, size_t count);

#endif
