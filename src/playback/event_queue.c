/* The events that wait for a poll. */
#include "playback/playback.h"

enum {
    UNPOLLED_ADVANCES = 16, /* after this many, the caller is taken not to want events, and fewer are kept */
    UNPOLLED_EVENTS = 1 << 16
};

static uint64_t admissible(const horde_event_queue *queue, uint64_t count) {
    uint64_t limit = queue->advances_unpolled > UNPOLLED_ADVANCES ? UNPOLLED_EVENTS : HORDE_MAX_EVENTS;
    uint64_t room = queue->waiting < limit ? limit - queue->waiting : 0;
    return count < room ? count : room;
}

/* Events never take more entries than there are of them. */
bool horde_reserve_events(horde_playback *playback, uint64_t entries) {
    horde_event_queue *queue = &playback->events;
    return HORDE_RESERVE_RAW(playback->memory, queue->entries, queue->entries.count + admissible(queue, entries));
}

uint64_t horde_admit_events(horde_event_queue *queue, uint64_t count) {
    uint64_t admitted = admissible(queue, count);
    queue->waiting += (uint32_t)admitted;
    queue->lost += count - admitted;
    return admitted;
}

size_t horde_take_events(horde_event_queue *queue, horde_event *events, size_t capacity) {
    size_t count = 0;
    while (count < capacity && queue->first < queue->entries.count) {
        horde_event *entry = &queue->entries.items[queue->first];
        if (entry->kind != HORDE_EVENT_CYCLE) {
            events[count++] = *entry;
            queue->first++;
            continue;
        }
        events[count++] = entry[1 + entry->id % entry->clip];
        queue->first += ++entry->id == entry->user ? 1 + entry->clip : 0;
    }
    queue->waiting -= (uint32_t)count;
    uint32_t left = queue->entries.count - queue->first;
    if (count && left <= queue->first) {
        memmove(queue->entries.items, &queue->entries.items[queue->first], left * sizeof *events);
        queue->entries.count = left;
        queue->first = 0;
    }
    return count;
}
