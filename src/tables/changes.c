#include "tables/changes.h"

#include "base/debug.h"

static uint64_t bit_of(uint32_t index) {
    return UINT64_C(1) << index % 64;
}

void horde_changes_mark(horde_changes *changes, uint32_t row) {
    uint32_t word = row / 64, group = word / 64;
    for (horde_cursor *cursor = changes->cursors; cursor; cursor = cursor->next) {
        if (row < cursor->seen && word >= cursor->bits.count) {
            cursor->seen = row;
        } else if (row < cursor->seen) {
            cursor->bits.items[word] |= bit_of(row);
            cursor->summary.items[group] |= bit_of(word);
            cursor->first = cursor->first == cursor->end || group < cursor->first ? group : cursor->first;
            cursor->end = group >= cursor->end ? group + 1 : cursor->end;
        }
    }
}

void horde_changes_reset(horde_changes *changes) {
    for (horde_cursor *cursor = changes->cursors; cursor; cursor = cursor->next) {
        cursor->seen = 0;
    }
}

void horde_changes_close(horde_changes *changes) {
    for (; changes->cursors; changes->cursors = changes->cursors->next) {
        changes->cursors->changes = NULL;
    }
}

void horde_cursor_attach(horde_cursor *cursor, horde_changes *changes) {
    HORDE_ASSERT(!cursor->changes || cursor->changes == changes);
    if (!cursor->changes) {
        cursor->changes = changes;
        cursor->next = changes->cursors;
        changes->cursors = cursor;
    }
}

bool horde_cursor_reserve(horde_cursor *cursor, horde_memory *memory, uint32_t rows) {
    uint32_t words = (rows + 63) / 64;
    if (!HORDE_RESERVE(memory, cursor->summary, (words + 63) / 64) || !HORDE_RESERVE(memory, cursor->bits, words)) {
        return false;
    }
    cursor->bits.count = words > cursor->bits.count ? words : cursor->bits.count;
    return true;
}

/* The index of the lowest set bit. A power of two is exact as a double, so its exponent is the answer. */
static uint32_t lowest_bit(uint64_t bits) {
    double lowest = (double)(bits & (0 - bits));
    memcpy(&bits, &lowest, sizeof bits);
    return (uint32_t)(bits >> 52) - 1023;
}

/* Clears a row's bit, and returns whether it was set. */
static bool take_row(horde_cursor *cursor, uint32_t row) {
    uint32_t word = row / 64;
    if (word >= cursor->bits.count || !(cursor->bits.items[word] & bit_of(row))) {
        return false;
    }
    cursor->bits.items[word] &= ~bit_of(row);
    if (!cursor->bits.items[word]) {
        cursor->summary.items[word / 64] &= ~bit_of(word);
    }
    return true;
}

bool horde_cursor_next(horde_cursor *cursor, uint32_t count, horde_range *rows) {
    HORDE_ASSERT(cursor->seen <= count);
    while (cursor->first < cursor->end) {
        uint64_t words = cursor->summary.items[cursor->first];
        if (!words) {
            cursor->first++;
            continue;
        }
        uint32_t word = cursor->first * 64 + lowest_bit(words);
        uint32_t first = word * 64 + lowest_bit(cursor->bits.items[word]), end = first;
        while (take_row(cursor, end)) {
            end++;
        }
        if (first < cursor->seen) {
            *rows = (horde_range){first, (end < cursor->seen ? end : cursor->seen) - first};
            return true;
        }
    }
    cursor->first = cursor->end = 0;
    *rows = (horde_range){cursor->seen, count - cursor->seen};
    cursor->seen = count;
    return rows->count > 0;
}

void horde_cursor_release(horde_cursor *cursor, horde_memory *memory) {
    if (cursor->changes) {
        horde_cursor **link = &cursor->changes->cursors;
        while (*link != cursor) {
            link = &(*link)->next;
        }
        *link = cursor->next;
    }
    HORDE_RELEASE(memory, cursor->bits);
    HORDE_RELEASE(memory, cursor->summary);
    *cursor = (horde_cursor){0};
}

const char *horde_changes_validate(const horde_changes *changes) {
    for (const horde_cursor *cursor = changes->cursors; cursor; cursor = cursor->next) {
        HORDE_INVARIANT(cursor->changes == changes);
        for (uint32_t word = 0; word < cursor->bits.count; word++) {
            bool changed = cursor->bits.items[word] != 0;
            HORDE_INVARIANT(changed == ((cursor->summary.items[word / 64] & bit_of(word)) != 0));
            HORDE_INVARIANT(!changed || (word / 64 >= cursor->first && word / 64 < cursor->end));
        }
    }
    return NULL;
}
