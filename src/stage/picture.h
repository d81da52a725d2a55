/* Pictures in main memory. */
#ifndef HORDE_STAGE_PICTURE_H
#define HORDE_STAGE_PICTURE_H

#include <horde/horde.h>

/* RGBA, 8 bits each, sRGB, top row first. */
typedef struct horde_picture {
    int width, height;
    uint8_t *pixels;
} horde_picture;

/* What horde_picture_psnr gives for equal pictures, as JSON has no infinity. */
#define HORDE_PSNR_EQUAL 99.0

horde_status horde_picture_create(horde_picture *picture, int width, int height, horde_error *error);
void horde_picture_destroy(horde_picture *picture);

/* Averages each square of `factor` pixels a side into one, in place. */
void horde_picture_shrink(horde_picture *picture, int factor);
/* In decibels, over red, green and blue. The pictures have one size. */
double horde_picture_psnr(const horde_picture *a, const horde_picture *b);
horde_status horde_picture_write_png(const horde_picture *picture, const char *path, horde_error *error);

#endif
