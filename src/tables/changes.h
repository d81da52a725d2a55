/* Which rows of a table changed. Each reader has a cursor of its own, and sees each change once. */
#ifndef HORDE_TABLES_CHANGES_H
#define HORDE_TABLES_CHANGES_H

#include "base/array.h"

/* The writer's side. With no cursors, marking a row costs nothing. */
typedef struct horde_changes {
    struct horde_cursor *cursors;
} horde_changes;

/* A zeroed cursor has seen no rows. It must not move while it is attached. */
typedef struct horde_cursor {
    horde_changes *changes;
    struct horde_cursor *next;
    uint32_t seen;                 /* every row from this one on counts as changed */
    HORDE_ARRAY(uint64_t) bits;    /* a bit for each changed row */
    HORDE_ARRAY(uint64_t) summary; /* a bit for each word of `bits` that is not 0, so that a scan skips the rest */
    uint32_t first, end;           /* the words of `summary` outside this range are 0 */
} horde_cursor;

void horde_changes_mark(horde_changes *changes, uint32_t row);
/* Marks a row for each bit of `words`, which start at row `64 * first`. */
void horde_changes_mark_words(horde_changes *changes, uint32_t first, const uint64_t *words, uint32_t count);
/* After the table shrank to `count` rows. */
void horde_changes_truncate(horde_changes *changes, uint32_t count);
/* After the table was rewritten: all of its rows are new to every cursor. */
void horde_changes_reset(horde_changes *changes);
/* Detaches the cursors of a table that is going, so that they can still be released after it. */
void horde_changes_close(horde_changes *changes);

/* Does nothing if it is attached already. */
void horde_cursor_attach(horde_cursor *cursor, horde_changes *changes);
/* Makes room to track `rows` rows one by one. A change past the room is not lost, but takes all later rows with it. */
bool horde_cursor_reserve(horde_cursor *cursor, horde_memory *memory, uint32_t rows);
/* Takes the next run of changed rows of a table that has `count`, in rising order. False when there are no more. */
bool horde_cursor_next(horde_cursor *cursor, uint32_t count, horde_range *rows);
/* Takes changed rows one by one, in rising order, and returns how many. It leaves a long run, and the rows that are
 * new, to horde_cursor_next: 0 means that one of those, or nothing, comes next. `capacity` is at least 64. */
uint32_t horde_cursor_next_rows(horde_cursor *cursor, uint32_t *rows, uint32_t capacity);
/* How many runs of rows have changed, not counting new rows. It may stop counting at `enough`. */
uint32_t horde_cursor_count_runs(const horde_cursor *cursor, uint32_t enough);
/* How many rows are left to take, or a few more. */
uint32_t horde_cursor_pending(const horde_cursor *cursor, uint32_t count);
/* Takes them all, unread. */
void horde_cursor_skip(horde_cursor *cursor, uint32_t count);
void horde_cursor_release(horde_cursor *cursor, horde_memory *memory);
const char *horde_changes_validate(const horde_changes *changes);

#endif
