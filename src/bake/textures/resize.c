#include "bake/textures/resize.h"

#include "base/compiler.h"

#include "raster/mipmaps.h"

#include <stb_image_resize.h>
#include <string.h>

enum {
    TILE = 8,       /* coverage is matched in squares of this many texels */
    DITHER = 24,    /* the range of the noise, in alpha's 255 steps */
    SUBSAMPLES = 3, /* for each texel */
    FLAT_ALPHA = 8  /* a texel this near to clear or solid is left alone */
};

void horde_resizer_init(horde_resizer *resizer, bool srgb) {
    resizer->srgb = srgb;
    for (int i = 0; i < 256; i++) {
        float linear = srgb ? horde_from_srgb((uint8_t)i) : (float)i / UINT8_MAX;
        resizer->linear_of[i] = (uint16_t)lrintf(linear * HORDE_LINEAR_STEPS);
    }
    for (int i = 0, nearest = 0; i <= HORDE_LINEAR_STEPS; i++) {
        while (nearest < UINT8_MAX && resizer->linear_of[nearest] + resizer->linear_of[nearest + 1] < 2 * i) {
            nearest++;
        }
        resizer->encoded_of[i] = (uint8_t)nearest;
    }
}

/* Averages boxes of whole texels. Inlined, so that halving has constant loops. */
HORDE_ALWAYS_INLINE void shrink(const horde_resizer *resizer, horde_image from, size_t columns, size_t rows,
                                bool by_alpha, uint8_t *to) {
    for (size_t y = 0; y < from.height; y += rows) {
        for (size_t x = 0; x < from.width; x += columns, to += 4) {
            uint64_t sums[4] = {0}, weights = 0, count = rows * columns;
            for (size_t row = y; row < y + rows; row++) {
                const uint8_t *texel = from.pixels + (row * from.width + x) * 4;
                for (size_t column = 0; column < columns; column++, texel += 4) {
                    /* Never 0, so that a clear region keeps its colour. */
                    uint64_t weight = by_alpha ? texel[3] * 16U + 1 : 1;
                    sums[0] += resizer->linear_of[texel[0]] * weight;
                    sums[1] += resizer->linear_of[texel[1]] * weight;
                    sums[2] += resizer->linear_of[texel[2]] * weight;
                    sums[3] += texel[3];
                    weights += weight;
                }
            }
            /* NOLINTBEGIN(clang-analyzer-core.*): a box has at least one texel */
            for (int i = 0; i < 3; i++) {
                to[i] = resizer->encoded_of[(sums[i] + weights / 2) / weights];
            }
            to[3] = (uint8_t)((sums[3] + count / 2) / count);
            /* NOLINTEND(clang-analyzer-core.*) */
        }
    }
}

horde_image horde_halve(const horde_resizer *resizer, horde_image from, uint8_t *to) {
    uint32_t columns = from.width > 1 ? 2 : 1, rows = from.height > 1 ? 2 : 1;
    if (columns == 2 && rows == 2) {
        shrink(resizer, from, 2, 2, false, to);
    } else {
        shrink(resizer, from, columns, rows, false, to);
    }
    return (horde_image){from.width / columns, from.height / rows, to};
}

/* From 0 to 1, and evenly spread over any run of x and y: Roberts's R2 sequence. */
static float noise(uint32_t x, uint32_t y) {
    return (float)((x * 0xC13FA9A9U + y * 0x91E10DA6U) >> 8) / (1 << 24);
}

typedef struct tile {
    uint32_t x, y, width, height;
    uint8_t alphas[TILE][TILE]; /* as averaged */
} tile;

static float source_coverage(horde_image from, horde_image to, const tile *self, float threshold) {
    size_t left = (size_t)self->x * from.width / to.width, top = (size_t)self->y * from.height / to.height;
    size_t right = ((size_t)(self->x + self->width) * from.width + to.width - 1) / to.width;
    size_t bottom = ((size_t)(self->y + self->height) * from.height + to.height - 1) / to.height, solid = 0;
    for (size_t y = top; y < bottom; y++) {
        for (size_t x = left; x < right; x++) {
            solid += (float)from.pixels[(y * from.width + x) * 4 + 3] >= threshold;
        }
    }
    return (float)solid / (float)((right - left) * (bottom - top));
}

/* Between texel (x, y) of the tile and the next. The tile wraps round, since its neighbours are yet to be changed. */
static float filtered_alpha(horde_image image, const tile *self, uint32_t x, uint32_t y, float across, float down) {
    float rows[2];
    for (uint32_t i = 0; i < 2; i++) {
        const uint8_t *row = image.pixels + ((size_t)(self->y + (y + i) % self->height) * image.width + self->x) * 4;
        float left = row[x * 4 + 3], right = row[(x + 1) % self->width * 4 + 3];
        rows[i] = left + (right - left) * across;
    }
    return rows[0] + (rows[1] - rows[0]) * down;
}

/* What passes the alpha test after bilinear filtering. */
static float filtered_coverage(horde_image image, const tile *self, float threshold) {
    uint32_t solid = 0, sample = 0;
    for (uint32_t y = 0; y < self->height; y++) {
        for (uint32_t x = 0; x < self->width; x++) {
            for (int i = 0; i < SUBSAMPLES; i++, sample++) {
                solid += filtered_alpha(image, self, x, y, noise(sample, 0), noise(0, sample)) >= threshold;
            }
        }
    }
    return (float)solid / (float)sample;
}

static bool is_partial(uint8_t alpha) {
    return alpha > FLAT_ALPHA && alpha < UINT8_MAX - FLAT_ALPHA;
}

/* The noise lets an even grey, which is what fine strands average to, pass in part. */
static void offset_alphas(const tile *self, float offset, uint32_t width, uint8_t *pixels) {
    for (uint32_t y = 0; y < self->height; y++) {
        for (uint32_t x = 0; x < self->width; x++) {
            float alpha = (float)self->alphas[y][x] + offset + DITHER * (noise(self->x + x, self->y + y) - 0.5F);
            if (is_partial(self->alphas[y][x])) {
                pixels[((size_t)(self->y + y) * width + self->x + x) * 4 + 3] =
                    (uint8_t)horde_clamp(alpha, 0, UINT8_MAX);
            }
        }
    }
}

/* Averaging takes thin strands below the cutoff, or their gaps above it. After Castano, "Computing Alpha Mipmaps"
 * (2010), this searches for the change of alpha that restores the coverage, but for each tile by itself. */
static void keep_coverage(horde_image from, horde_image to, tile *self, float threshold, uint8_t *pixels) {
    bool any_partial = false;
    for (uint32_t y = 0; y < self->height; y++) {
        for (uint32_t x = 0; x < self->width; x++) {
            self->alphas[y][x] = pixels[((size_t)(self->y + y) * to.width + self->x + x) * 4 + 3];
            any_partial |= is_partial(self->alphas[y][x]);
        }
    }
    float wanted = any_partial ? source_coverage(from, to, self, threshold) : 0;
    if (!any_partial || fabsf(filtered_coverage(to, self, threshold) - wanted) < 0.02F) {
        return;
    }
    float offset = 0;
    for (int eighths = 128 * 8; eighths > 0; eighths /= 2) { /* a whole step moves an even grey by a tenth */
        offset_alphas(self, offset, to.width, pixels);
        float missing = wanted - filtered_coverage(to, self, threshold);
        if (fabsf(missing) < 0.01F) {
            return;
        }
        offset += copysignf((float)eighths / 8, missing);
    }
}

bool horde_resize(const horde_resizer *resizer, horde_image from, float cutoff, uint32_t width, uint32_t height,
                  uint8_t *to) {
    if (width == from.width && height == from.height) {
        memcpy(to, from.pixels, (size_t)width * height * 4);
        return true;
    }
    if (from.width == 2 * width && from.height == 2 * height && cutoff == 0) {
        horde_halve(resizer, from, to);
    } else if (from.width % width == 0 && from.height % height == 0) {
        shrink(resizer, from, from.width / width, from.height / height, cutoff > 0, to);
    } else if (!stbir_resize_uint8_generic(from.pixels, (int)from.width, (int)from.height, 0, to, (int)width,
                                           (int)height, 0, 4, 3, cutoff > 0 ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED,
                                           STBIR_EDGE_CLAMP,
                                           width * 3 < from.width * 2 ? STBIR_FILTER_BOX : STBIR_FILTER_CATMULLROM,
                                           resizer->srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, NULL)) {
        return false;
    }
    for (uint32_t y = 0; cutoff > 0 && y < height; y += TILE) {
        for (uint32_t x = 0; x < width; x += TILE) {
            tile self = {x, y, width - x < TILE ? width - x : TILE, height - y < TILE ? height - y : TILE, {{0}}};
            keep_coverage(from, (horde_image){width, height, to}, &self, cutoff * UINT8_MAX, to);
        }
    }
    return true;
}
