/* An asset's colour textures, filtered as a GPU filters them: trilinear, in linear light. */
#ifndef HORDE_RASTER_MIPMAPS_H
#define HORDE_RASTER_MIPMAPS_H

#include "base/vector.h"

#include <horde/horde.h>

enum {
    HORDE_MAX_MIPMAPS = 17,
    HORDE_MIPMAP_STEP = 4096, /* the pixels made in one step */
    HORDE_SRGB_STEPS = 4095
};

typedef struct horde_mipmap_chain {
    horde_image levels[HORDE_MAX_MIPMAPS];
    uint32_t count; /* 0 for an image that holds no colours */
    uint8_t *pixels;
    size_t pixel_count; /* of all levels but the first, which is the asset's */
    uint32_t first_step;
} horde_mipmap_chain;

typedef struct horde_mipmaps {
    horde_mipmap_chain *chains; /* one an image */
    uint32_t chain_count, step_count;
    float linear_of[256];
    uint8_t srgb_of[HORDE_SRGB_STEPS + 1];
} horde_mipmaps;

/* A UV, and its derivatives with respect to the pixel's x and y. */
typedef struct horde_footprint {
    float uv[2];
    float steps[2][2];
} horde_footprint;

/* Starts from a zeroed struct, and returns false when out of memory. Free it either way. */
bool horde_mipmaps_build(horde_mipmaps *mipmaps, const horde_asset_info *info, const horde_host *host);
/* The same in parts: allocate, and then fill the steps from 0 to `step_count`, in order. */
bool horde_mipmaps_allocate(horde_mipmaps *mipmaps, const horde_asset_info *info, const horde_host *host);
void horde_mipmaps_fill(horde_mipmaps *mipmaps, uint32_t first_step, uint32_t end_step, const horde_host *host);
void horde_mipmaps_free(horde_mipmaps *mipmaps, const horde_host *host);
/* Writes linear RGBA. `texture` must be a material's base or emissive texture, and have an image. */
void horde_mipmaps_sample(const horde_mipmaps *mipmaps, const horde_texture *texture, const horde_footprint *footprint,
                          float color[4]);
/* The same for a masked material's base texture. As in draw_mesh.glsl, alpha comes from one place in the full image, so
 * that thin strands keep their coverage and colour however small they are drawn. */
void horde_mipmaps_sample_cut_out(const horde_mipmaps *mipmaps, const horde_texture *texture,
                                  const horde_footprint *footprint, float color[4]);

/* Applies the wrap mode; the result is from 0 to 1. */
static inline float horde_wrap_uv(float coordinate, uint8_t mode) {
    if (coordinate >= 0 && coordinate <= 1) {
        return coordinate;
    }
    if (mode == HORDE_WRAP_REPEAT) {
        coordinate -= floorf(coordinate);
    } else if (mode == HORDE_WRAP_MIRROR) {
        coordinate = fabsf(coordinate - 2 * roundf(coordinate / 2));
    }
    return horde_clamp(coordinate, 0, 1);
}

static inline float horde_from_srgb(uint8_t byte) {
    float encoded = (float)byte / 255;
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static inline uint8_t horde_to_srgb(const horde_mipmaps *mipmaps, float linear) {
    return mipmaps->srgb_of[(int)lrintf(horde_clamp(linear, 0, 1) * HORDE_SRGB_STEPS)];
}

#endif
