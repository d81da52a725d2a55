/* A file of sprites: this, the tile table, and the texel table. */
#ifndef HORDE_SPRITES_FORMAT_H
#define HORDE_SPRITES_FORMAT_H

#include "asset/format.h"

#define HORDE_SPRITE_FILE_MAGIC "\x89HSPRT\r\n"

enum {
    HORDE_SPRITE_FILE_MAJOR = 1 /* raise it with any change to the layouts in horde_sprite.glsl */
};

typedef struct horde_sprite_file {
    horde_file_header header; /* with no sections */
    uint64_t asset_checksum;
    float error;
    uint32_t frame_count, record_count;
    uint32_t palette_end, first_layer, texel_count;
    uint32_t constants[2][4];
} horde_sprite_file;

_Static_assert(sizeof(horde_sprite_file) == 96, "files hold this struct as it is");

#endif
