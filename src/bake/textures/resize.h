/* Resizing RGBA images. Colours are averaged in linear light. */
#ifndef HORDE_BAKE_TEXTURES_RESIZE_H
#define HORDE_BAKE_TEXTURES_RESIZE_H

#include <horde/horde.h>

enum {
    HORDE_LINEAR_STEPS = 16383
};

typedef struct horde_resizer {
    bool srgb;
    uint16_t linear_of[256];
    uint8_t encoded_of[HORDE_LINEAR_STEPS + 1];
} horde_resizer;

void horde_resizer_init(horde_resizer *resizer, bool srgb);

/* Makes the next mipmap as a GPU does, with each channel by itself. Each side is even or 1. `to` may be the pixels of
 * `from`. */
horde_image horde_halve(const horde_resizer *resizer, horde_image from, uint8_t *to);

/* To any size. A `cutoff` above 0 marks a cut-out: its clear texels lend no colour, and as much of each region passes
 * the alpha test as before. Returns false when out of memory. */
bool horde_resize(const horde_resizer *resizer, horde_image from, float cutoff, uint32_t width, uint32_t height,
                  uint8_t *to);

#endif
