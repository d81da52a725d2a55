/* A growable array, which can also deduplicate what is added to it. */
#ifndef HORDE_BAKE_LIST_H
#define HORDE_BAKE_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Once memory has run out, `failed` is set and nothing more is added, so one check can follow many additions. */
typedef struct horde_list {
    void *items;
    size_t item_size, count, capacity;
    bool failed;
    struct horde_list_slot *slots; /* the hash table of horde_list_intern */
    size_t slot_count, used_slots;
} horde_list;

#define HORDE_LIST_OF(type) ((horde_list){.item_size = sizeof(type)})

/* Appends `count` uninitialised items, and returns them, or NULL. Earlier items may move. */
void *horde_list_grow(horde_list *list, size_t count);
/* Appends a copy of the items, and returns the index of the first; 0 on failure. */
uint32_t horde_list_add(horde_list *list, const void *items, size_t count);
/* The same, but if this function was given the same bytes before, returns their index and appends nothing. */
uint32_t horde_list_intern(horde_list *list, const void *items, size_t count);
void horde_list_free(horde_list *list);

#endif
