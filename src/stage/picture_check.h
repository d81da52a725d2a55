/* Compares a frame drawn with culling, mesh levels and sprites to the same frame at full detail. */
#ifndef HORDE_STAGE_PICTURE_CHECK_H
#define HORDE_STAGE_PICTURE_CHECK_H

#include "stage/runner.h"

enum {
    HORDE_CHECK_BANDS = 8,
    HORDE_CHECK_SHRINK = 4
};

/* The pixels that show the crowd within a range of distances from the eye. */
typedef struct horde_band {
    double from, to;
    uint32_t pixels, full_detail_pixels;
} horde_band;

typedef struct horde_picture_check {
    double psnr; /* with both pictures shrunk HORDE_CHECK_SHRINK times */
    /* Spaced geometrically over the crowd at full detail. Whatever lies outside goes to the first or the last. */
    horde_band bands[HORDE_CHECK_BANDS];
    double worst_coverage_error; /* the largest horde_band_error, whatever its sign */
} horde_picture_check;

/* The stage must be headless, since a window's depth cannot be sampled. */
horde_status horde_check_picture(const horde_runner *runner, horde_picture_check *check, horde_error *error);
/* In percent of the pixels at full detail; below 0 where some are missing. */
double horde_band_error(const horde_band *band);

#endif
