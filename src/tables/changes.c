#include "tables/changes.h"

#include "base/bits.h"
#include "base/debug.h"

enum {
    LONG_RUN_WORDS = 8
};

static uint64_t bit_of(uint32_t index) {
    return UINT64_C(1) << index % 64;
}

static inline void mark_words(horde_cursor *cursor, uint32_t first, const uint64_t *words, uint32_t count) {
    uint32_t tracked = horde_least((cursor->seen + 63) / 64, cursor->bits.count), word = first, end = first + count;
    while (word < end && word < tracked) {
        uint32_t group = word / 64;
        uint64_t marked = 0;
        for (uint32_t stop = horde_least(horde_least(end, tracked), 64 * group + 64); word < stop; word++) {
            cursor->bits.items[word] |= words[word - first];
            marked |= (uint64_t)(words[word - first] != 0) << word % 64;
        }
        if (marked) {
            cursor->summary.items[group] |= marked;
            cursor->first = cursor->first == cursor->end || group < cursor->first ? group : cursor->first;
            cursor->end = group >= cursor->end ? group + 1 : cursor->end;
        }
    }
    for (; word < end && word * 64 < cursor->seen; word++) {
        cursor->seen = words[word - first] ? word * 64 : cursor->seen;
    }
}

void horde_changes_mark_words(horde_changes *changes, uint32_t first, const uint64_t *words, uint32_t count) {
    for (horde_cursor *cursor = changes->cursors; cursor; cursor = cursor->next) {
        mark_words(cursor, first, words, count);
    }
}

void horde_changes_mark(horde_changes *changes, uint32_t row) {
    const uint64_t bit = bit_of(row);
    for (horde_cursor *cursor = changes->cursors; cursor; cursor = cursor->next) {
        mark_words(cursor, row / 64, &bit, 1);
    }
}

void horde_changes_truncate(horde_changes *changes, uint32_t count) {
    for (horde_cursor *cursor = changes->cursors; cursor; cursor = cursor->next) {
        cursor->seen = cursor->seen < count ? cursor->seen : count;
    }
}

void horde_changes_reset(horde_changes *changes) {
    horde_changes_truncate(changes, 0);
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

/* Clears the run of set bits that starts at `row`, and returns where it ends. */
static uint32_t take_run(horde_cursor *cursor, uint32_t row) {
    for (uint32_t word = row / 64; word < cursor->bits.count; word++, row = word * 64) {
        uint64_t *bits = &cursor->bits.items[word], carried = *bits + bit_of(row);
        *bits &= carried;
        cursor->summary.items[word / 64] &= *bits ? UINT64_MAX : ~bit_of(word);
        uint64_t after = carried & ~*bits; /* the first bit that was not set */
        if (after) {
            return word * 64 + horde_lowest_bit(after);
        }
    }
    return row;
}

bool horde_cursor_next(horde_cursor *cursor, uint32_t count, horde_range *rows) {
    HORDE_ASSERT(cursor->seen <= count);
    while (cursor->first < cursor->end) {
        uint64_t words = cursor->summary.items[cursor->first];
        if (!words) {
            cursor->first++;
            continue;
        }
        uint32_t word = cursor->first * 64 + horde_lowest_bit(words);
        uint32_t first = word * 64 + horde_lowest_bit(cursor->bits.items[word]), end = take_run(cursor, first);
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

static bool starts_long_run(const horde_cursor *cursor, uint32_t word) {
    uint32_t end = word;
    while (end < word + LONG_RUN_WORDS && end < cursor->seen / 64 && end < cursor->bits.count &&
           cursor->bits.items[end] == UINT64_MAX) {
        end++;
    }
    return end == word + LONG_RUN_WORDS;
}

uint32_t horde_cursor_next_rows(horde_cursor *cursor, uint32_t *rows, uint32_t capacity) {
    uint32_t count = 0, seen = cursor->seen;
    for (; cursor->first < cursor->end; cursor->first++) {
        for (uint64_t *words = &cursor->summary.items[cursor->first]; *words; *words &= *words - 1) {
            uint32_t word = cursor->first * 64 + horde_lowest_bit(*words);
            if (count + 64 > capacity || starts_long_run(cursor, word)) {
                return count;
            }
            for (uint64_t bits = cursor->bits.items[word]; bits; bits &= bits - 1) {
                uint32_t row = word * 64 + horde_lowest_bit(bits);
                rows[count] = row;
                count += row < seen;
            }
            cursor->bits.items[word] = 0;
        }
    }
    return count;
}

uint32_t horde_cursor_count_runs(const horde_cursor *cursor, uint32_t enough) {
    uint32_t runs = 0;
    for (uint32_t group = cursor->first; group < cursor->end && runs < enough; group++) {
        for (uint64_t words = cursor->summary.items[group]; words; words &= words - 1) {
            uint32_t word = group * 64 + horde_lowest_bit(words);
            uint64_t bits = cursor->bits.items[word], carry = word ? cursor->bits.items[word - 1] >> 63 : 0;
            runs += horde_count_bits(bits & ~(bits << 1 | carry));
        }
    }
    return runs;
}

uint32_t horde_cursor_pending(const horde_cursor *cursor, uint32_t count) {
    uint32_t pending = count - cursor->seen;
    for (uint32_t group = cursor->first; group < cursor->end; group++) {
        for (uint64_t words = cursor->summary.items[group]; words; words &= words - 1) {
            pending += horde_count_bits(cursor->bits.items[group * 64 + horde_lowest_bit(words)]);
        }
    }
    return pending;
}

void horde_cursor_skip(horde_cursor *cursor, uint32_t count) {
    for (uint32_t group = cursor->first; group < cursor->end; group++) {
        for (uint64_t *words = &cursor->summary.items[group]; *words; *words &= *words - 1) {
            cursor->bits.items[group * 64 + horde_lowest_bit(*words)] = 0;
        }
    }
    cursor->first = cursor->end = 0;
    cursor->seen = count;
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
