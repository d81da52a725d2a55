/* Holds what culling, mesh levels and sprites draw against the same instant at full detail. */
#ifndef HORDE_STAGE_PICTURE_CHECK_H
#define HORDE_STAGE_PICTURE_CHECK_H

#include "stage/player.h"

enum {
    HORDE_CHECK_BANDS = 8,
    HORDE_CHECK_SHRINK = 4
};

/* The pixels that show the crowd at some distances from the eye. */
typedef struct horde_band {
    double from, to;
    uint32_t pixels, full_detail_pixels;
} horde_band;

typedef struct horde_picture_check {
    double psnr; /* with both shrunk */
    /* Spaced geometrically over the crowd at full detail. Whatever lies outside goes to the first or the last. */
    horde_band bands[HORDE_CHECK_BANDS];
    double worst_coverage_error; /* the largest horde_band_error, whatever its sign */
} horde_picture_check;

/* The playback's target is off screen. */
horde_status horde_check_picture(const horde_playback *playback, horde_picture_check *check, horde_error *error);
/* In percent of the pixels at full detail; below 0 where some are missing. */
double horde_band_error(const horde_band *band);

#endif
