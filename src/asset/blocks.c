#include "asset/blocks.h"

#include <math.h>
#include <string.h>

enum {
    TEXELS = HORDE_BLOCK_SIDE * HORDE_BLOCK_SIDE
};

static void expand_565(uint32_t packed, uint8_t color[4]) {
    uint32_t red = packed >> 11, green = packed >> 5 & 63, blue = packed & 31;
    color[0] = (uint8_t)(red << 3 | red >> 2);
    color[1] = (uint8_t)(green << 2 | green >> 4);
    color[2] = (uint8_t)(blue << 3 | blue >> 2);
    color[3] = UINT8_MAX;
}

/* Two end colours, and two bits a texel. In BC1 alone, ends in rising order mean one colour between them, and black. */
static void decode_colors(const uint8_t *block, bool is_bc1, uint8_t texels[TEXELS][4]) {
    uint32_t first = block[0] | (uint32_t)block[1] << 8, second = block[2] | (uint32_t)block[3] << 8;
    uint8_t palette[4][4] = {[2][3] = UINT8_MAX, [3][3] = UINT8_MAX};
    expand_565(first, palette[0]);
    expand_565(second, palette[1]);
    bool thirds = !is_bc1 || first > second;
    for (int i = 0; i < 3; i++) {
        int a = palette[0][i], b = palette[1][i];
        palette[2][i] = (uint8_t)(thirds ? (2 * a + b) / 3 : (a + b) / 2);
        palette[3][i] = (uint8_t)(thirds ? (a + 2 * b) / 3 : 0);
    }
    for (int i = 0; i < TEXELS; i++) {
        memcpy(texels[i], palette[block[4 + i / 4] >> i % 4 * 2 & 3], 4);
    }
}

/* Two end values, and three bits a texel. Ends in rising order mean four values between them, 0 and 255. */
static void decode_channel(const uint8_t *block, int channel, uint8_t texels[TEXELS][4]) {
    uint8_t palette[8] = {block[0], block[1], [7] = UINT8_MAX};
    int steps = block[0] > block[1] ? 7 : 5;
    for (int i = 1; i < steps; i++) {
        palette[1 + i] = (uint8_t)(((steps - i) * block[0] + i * block[1] + steps / 2) / steps);
    }
    uint64_t bits = 0;
    for (int i = 0; i < 6; i++) {
        bits |= (uint64_t)block[2 + i] << 8 * i;
    }
    for (int i = 0; i < TEXELS; i++) {
        texels[i][channel] = palette[bits >> 3 * i & 7];
    }
}

static void decode_normals(const uint8_t *block, uint8_t texels[TEXELS][4]) {
    decode_channel(block, 0, texels);
    decode_channel(block + 8, 1, texels);
    for (int i = 0; i < TEXELS; i++) {
        int x = 2 * texels[i][0] - UINT8_MAX, y = 2 * texels[i][1] - UINT8_MAX;
        int square = UINT8_MAX * UINT8_MAX - x * x - y * y;
        texels[i][2] = (uint8_t)(128 + (square > 0 ? (int)(sqrtf((float)square) / 2) : 0));
        texels[i][3] = UINT8_MAX;
    }
}

void horde_decode_blocks(uint32_t format, const uint8_t *blocks, uint32_t width, uint32_t height, uint8_t *pixels) {
    for (size_t y = 0; y < height; y += HORDE_BLOCK_SIDE) {
        for (size_t x = 0; x < width; x += HORDE_BLOCK_SIDE, blocks += horde_block_bytes(format)) {
            uint8_t texels[TEXELS][4];
            if (format == HORDE_IMAGE_BC1) {
                decode_colors(blocks, true, texels);
            } else if (format == HORDE_IMAGE_BC3) {
                decode_colors(blocks + 8, false, texels);
                decode_channel(blocks, 3, texels);
            } else {
                decode_normals(blocks, texels);
            }
            for (size_t row = 0; row < HORDE_BLOCK_SIDE; row++) {
                memcpy(pixels + ((y + row) * width + x) * 4, (const uint8_t *)texels + row * sizeof texels / 4,
                       sizeof texels / 4);
            }
        }
    }
}
