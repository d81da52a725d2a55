/* A comparison, written out for people or for programs. */
#ifndef HORDE_COMPARE_REPORT_H
#define HORDE_COMPARE_REPORT_H

#include "compare/compare.h"

#include <stdio.h>

typedef struct horde_recommendation {
    const horde_row *best; /* NULL if no animated method ran */
    char text[192];
    char bake_flags[64]; /* empty if `best` is NULL */
} horde_recommendation;

/* Picks the fastest animated method with a good picture, at the largest count at which any ran. */
horde_recommendation horde_recommend(const horde_comparison *comparison);

enum {
    HORDE_COLUMN_COUNT = 8
};

extern const char *const horde_column_titles[HORDE_COLUMN_COUNT];

horde_short_text horde_format_cell(const horde_row *row, int column);
/* Such as "100,000". */
horde_short_text horde_format_count(double count);
/* To about three figures, with no unit. */
horde_short_text horde_format_milliseconds(double milliseconds);

void horde_write_table(const horde_comparison *comparison, FILE *out);
/* NULL if out of memory. */
json_t *horde_comparison_json(const horde_comparison *comparison);
/* One HTML file that needs no other, and runs no script. */
horde_status horde_write_page(const horde_comparison *comparison, const char *path, horde_error *error);

#endif
