#include "sprites/builder.h"

#include <string.h>

const char *horde_sprites_validate(const horde_sprites *sprites) {
    uint32_t views = 0, record = sprites->asset->info.clip_count;
    for (int i = 0; i < HORDE_RING_COUNT; i++) {
        uint32_t ring = sprites->constants[i / 4][i % 4];
        HORDE_INVARIANT((ring & 0xFFFF) > 0 && ring >> 16 == views);
        views += ring & 0xFFFF;
    }
    for (uint32_t clip = 0; clip < sprites->asset->info.clip_count; clip++) {
        float intervals;
        memcpy(&intervals, &sprites->tiles[clip][1], sizeof intervals);
        HORDE_INVARIANT(sprites->tiles[clip][0] == record && sprites->tiles[clip][2] == views);
        record += ((uint32_t)(intervals * 4294967296.0f) + 1) * views;
    }
    HORDE_INVARIANT(record == sprites->tile_count && sprites->texel_count % HORDE_TABLE_SIDE == 0);
    for (uint32_t i = sprites->asset->info.clip_count; i < record; i++) {
        uint32_t column = sprites->tiles[i][0] % HORDE_TABLE_SIDE, row = sprites->tiles[i][0] / HORDE_TABLE_SIDE;
        uint32_t width = sprites->tiles[i][1] & 2047, height = sprites->tiles[i][1] >> 11 & 2047;
        HORDE_INVARIANT(column + width <= HORDE_TABLE_SIDE && row % HORDE_TABLE_SIDE + height <= HORDE_TABLE_SIDE);
        HORDE_INVARIANT(row + height <= sprites->texel_count / HORDE_TABLE_SIDE);
    }
    return NULL;
}
