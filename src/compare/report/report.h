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
    HORDE_RIVAL_COUNT = 2
};

/* The methods that Horde's lead is quoted over: a good engine's, and the one that Horde grew from. */
extern const horde_method *const horde_rivals[HORDE_RIVAL_COUNT];

typedef struct horde_lead {
    double over[HORDE_RIVAL_COUNT]; /* the rival's frame time over the row's; 0 if the rival did not run */
    char text[128];                 /* empty unless the row is one of Horde's paths, and it and a rival both ran */
} horde_lead;

/* Of one of the `count` rows that share a number of characters. */
horde_lead horde_lead_of(const horde_row *row, const horde_row *rows, size_t count);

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
