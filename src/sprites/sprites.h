/* An asset's sprites, as the tables that horde_sprite.glsl reads. That file gives their layout. */
#ifndef HORDE_SPRITES_SPRITES_H
#define HORDE_SPRITES_SPRITES_H

#include <horde/horde.h>

struct horde_sprites {
    horde_host host;
    const horde_asset *asset;
    horde_sprites_info info;
    uint32_t (*tiles)[4]; /* HORDE_TABLE_SPRITE_TILES */
    uint32_t tile_count;
    uint32_t *texels; /* HORDE_TABLE_SPRITE_TEXELS: whole rows of HORDE_TABLE_SIDE */
    uint32_t texel_count;
    uint32_t constants[2][4]; /* the last two rows of horde_draw_list.constants */
};

#endif
