/* Reads a dye mask in whichever way it was painted: with a slot in each channel, in colour on black or on nothing, or
 * in grey. */
#include "bake/looks.h"

enum {
    NOISE = 24 /* of lossy compression, in a channel's 255 steps */
};

static int color_sum(const uint8_t *texel) {
    return texel[0] + texel[1] + texel[2];
}

static bool is_grey(const uint8_t *texel) {
    return texel[0] - texel[1] <= NOISE && texel[1] - texel[0] <= NOISE && texel[2] - texel[1] <= NOISE &&
           texel[1] - texel[2] <= NOISE;
}

bool horde_convert_dye_mask(horde_rig_image *image) {
    uint8_t *end = image->pixels + (size_t)image->width * image->height * 4;
    bool opaque = true, grey = true, shares = true, marks = false;
    for (const uint8_t *texel = image->pixels; texel < end; texel += 4) {
        opaque &= texel[3] == UINT8_MAX;
        grey &= is_grey(texel) || texel[3] == 0;
        shares &= color_sum(texel) + texel[3] <= UINT8_MAX + NOISE;
    }
    /* Alpha is the fourth slot only where the four channels can be shares of one whole. Otherwise it is opacity. */
    bool packed = shares && !opaque;
    for (uint8_t *texel = image->pixels; texel < end; texel += 4) {
        if (!packed) {
            for (int i = 0; i < 3; i++) {
                texel[i] = (uint8_t)(grey && i ? 0 : texel[i] * texel[3] / UINT8_MAX);
            }
            texel[3] = 0;
        }
        int sum = color_sum(texel) + texel[3];
        for (int i = 0; sum > UINT8_MAX && i < 4; i++) {
            texel[i] = (uint8_t)(texel[i] * UINT8_MAX / sum);
        }
        marks |= sum > 0;
    }
    return marks;
}
