/* Block-compressed images: their sizes, and a decoder. The layouts are those of S3TC and RGTC in the Khronos Data
 * Format Specification. */
#ifndef HORDE_ASSET_BLOCKS_H
#define HORDE_ASSET_BLOCKS_H

#include <horde/horde.h>

enum {
    HORDE_BLOCK_SIDE = 4
};

static inline uint32_t horde_block_bytes(uint32_t format) {
    return format == HORDE_IMAGE_BC1 ? 8 : 16;
}

static inline uint32_t horde_mipmap_side(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

/* Down to one pixel, the image itself included. */
static inline uint32_t horde_mipmap_count(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    while ((width | height) >> count) {
        count++;
    }
    return count;
}

/* Of the first `levels` levels together. `format` is a horde_image_format. */
static inline uint64_t horde_image_bytes(uint32_t format, uint32_t width, uint32_t height, uint32_t levels) {
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < levels; level++) {
        uint64_t across = horde_mipmap_side(width, level), down = horde_mipmap_side(height, level);
        bytes += format == HORDE_IMAGE_RGBA ? across * down * 4
                                            : (across + 3) / 4 * ((down + 3) / 4) * horde_block_bytes(format);
    }
    return bytes;
}

/* What a file holds: a compressed image comes with its mipmaps, since a GPU cannot make them. */
static inline uint64_t horde_stored_image_bytes(uint32_t format, uint32_t width, uint32_t height) {
    return horde_image_bytes(format, width, height, format == HORDE_IMAGE_RGBA ? 1 : horde_mipmap_count(width, height));
}

/* The levels that a GPU needs to sample an image in this way. */
static inline uint32_t horde_sampled_levels(const horde_texture *sampling, uint32_t width, uint32_t height) {
    return sampling->minify & HORDE_MINIFY_NO_MIPMAPS ? 1 : horde_mipmap_count(width, height);
}

/* Writes one level as RGBA. Its sides are multiples of HORDE_BLOCK_SIDE. Any bytes are valid blocks. */
void horde_decode_blocks(uint32_t format, const uint8_t *blocks, uint32_t width, uint32_t height, uint8_t *pixels);

#endif
