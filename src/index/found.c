/* The ids that a search finds. Once there are more than fit, they are a heap with the highest on top. */
#include "base/sort.h"
#include "index/queries.h"

static void sink(horde_id *heap, size_t count, size_t at, horde_id id) {
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= id) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = id;
}

void horde_add_found(horde_found *found, horde_id id) {
    size_t capacity = found->capacity, before = found->count++;
    if (before < capacity) {
        found->ids[before] = id;
        return;
    }
    for (size_t at = capacity / 2; before == capacity && at-- > 0;) {
        sink(found->ids, capacity, at, found->ids[at]);
    }
    if (capacity && id < found->ids[0]) {
        sink(found->ids, capacity, 0, id);
    }
}

void horde_sort_found(horde_found *found) {
    horde_sort_keys(found->ids, found->count < found->capacity ? found->count : found->capacity);
}
