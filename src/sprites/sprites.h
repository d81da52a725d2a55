/* An asset's sprites, as the tables that horde_sprite.glsl reads. That file gives their layout. */
#ifndef HORDE_SPRITES_SPRITES_H
#define HORDE_SPRITES_SPRITES_H

#include "asset/asset.h"

enum {
    HORDE_RING_COUNT = 6,
    HORDE_MAX_DIRECTIONS = 1024,
    HORDE_MAX_INTERVALS = 1 << 22, /* in a clip; the shader rounds a float to find one */
    HORDE_MAX_SPRITE_BYTES = 1 << 30,

    /* The texels of varied sprites. */
    HORDE_ENTRY_MASK = (1 << 15) - 1,
    HORDE_NORMAL_SHIFT = 15,
    HORDE_PIECE_SHIFT = 25,
    HORDE_MORE_LAYERS_SHIFT = 31,
    HORDE_LINK_MASK = (1 << 28) - 1,
    HORDE_LINK_TO_BODY = 1 << 28,
    HORDE_LINK = 1 << 29
};

struct horde_sprites {
    horde_host host;
    const horde_asset *asset;
    horde_sprites_info info;
    const uint32_t (*tiles)[4]; /* HORDE_TABLE_SPRITE_TILES */
    uint32_t tile_count;
    /* HORDE_TABLE_SPRITE_TEXELS, in whole rows of HORDE_TABLE_SIDE: the palette, the tiles' texels, and the layers. */
    const uint32_t *texels;
    uint32_t palette_end, first_layer, texel_count;
    uint32_t constants[2][4]; /* the last two rows of horde_draw_list.constants */
    horde_owned_bytes owned;  /* holds both tables, unless they are borrowed */
};

/* The GPU memory of a table as an array texture, which rounds it up to whole rows or layers. */
static inline uint64_t horde_table_bytes(uint64_t texel_count, uint32_t texel_bytes) {
    const uint64_t row = HORDE_TABLE_SIDE;
    uint64_t unit = texel_count > row * row ? row * row : texel_count > row ? row : 1;
    return (texel_count + unit - 1) / unit * unit * texel_bytes;
}

static inline uint64_t horde_sprites_bytes(uint64_t record_count, uint64_t texel_count) {
    return horde_table_bytes(record_count, sizeof(uint32_t[4])) + horde_table_bytes(texel_count, sizeof(uint32_t));
}

static inline uint64_t horde_whole_rows(uint64_t texel_count) {
    return (texel_count + HORDE_TABLE_SIDE - 1) / HORDE_TABLE_SIDE * HORDE_TABLE_SIDE;
}

/* Fills in `info.bytes` and `info.file_bytes`, from the sizes of the tables. */
void horde_sprites_count_bytes(horde_sprites *sprites);
/* Returns NULL, or what would take the shader's reads outside the tables. */
const char *horde_sprites_validate(const horde_sprites *sprites);

#endif
