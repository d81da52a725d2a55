/* Measures each method on the same scenes. */
#ifndef HORDE_COMPARE_COMPARE_H
#define HORDE_COMPARE_COMPARE_H

#include "compare/sources.h"
#include "stage/timing.h"

typedef struct horde_row {
    const horde_method *method;
    uint32_t count;
    horde_error failure; /* why it did not run; if its status is HORDE_OK, the rest is filled in */
    horde_measurement measurement;
    double psnr;           /* against an exact rendering, both shrunk 4 times; below 0 if there was none */
    horde_picture picture; /* shrunk for the HTML page */
} horde_row;

typedef struct horde_compare_desc {
    horde_sources *sources;
    horde_scene_desc scene; /* its count is not used */
    const uint32_t *counts;
    size_t count_count;
    uint32_t methods; /* a bit for each of horde_methods to run; 0: all */
    float quality;
    bool full_detail;
    horde_path path; /* for the method `horde`; each of the others has its own */
    horde_host host;
    uint32_t frames;
    double seconds; /* for a row's timed frames. A method that would take longer over one frame is not run. */
    uint64_t memory_limit;
    void (*on_start)(const horde_row *row); /* may be NULL */
} horde_compare_desc;

/* Rows go by count, and then by method. */
typedef struct horde_comparison {
    horde_compare_desc desc;
    const horde_asset *asset;
    const char *renderer;
    int width, height;
    horde_row *rows;
    size_t row_count, method_count;
} horde_comparison;

/* A method's failure is recorded in its row, and the others still run. Destroy the comparison even when this fails. */
horde_status horde_compare(horde_comparison *comparison, const horde_compare_desc *desc, const horde_stage *stage,
                           horde_error *error);
void horde_comparison_destroy(horde_comparison *comparison);

static inline bool horde_row_ran(const horde_row *row) {
    return row && row->failure.status == HORDE_OK;
}

#endif
