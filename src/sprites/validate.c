/* Checks sprites, so that a shader reads only inside their tables whatever a file holds. */
#include "base/debug.h"
#include "sprites/sprites.h"

#include <math.h>
#include <string.h>

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *check_numbers(const horde_sprites *sprites) {
    float step = float_of(sprites->constants[1][3]), texel_size = sprites->info.texel_size;
    if (!(texel_size > 0 && isfinite(texel_size) && step >= 0 && isfinite(step) && sprites->info.error >= 0 &&
          isfinite(sprites->info.error))) {
        return "a size or an error is out of range";
    }
    uint32_t views = 0;
    for (int i = 0; i < HORDE_RING_COUNT; i++) {
        uint32_t ring = sprites->constants[i / 4][i % 4], directions = ring & 0xFFFF;
        if (directions == 0 || directions > HORDE_MAX_DIRECTIONS || ring >> 16 != views) {
            return "its rings of views do not follow each other";
        }
        views += directions;
    }
    bool in_rows = (sprites->palette_end | sprites->first_layer | sprites->texel_count) % HORDE_TABLE_SIDE == 0;
    bool in_order = sprites->palette_end < sprites->first_layer && sprites->first_layer <= sprites->texel_count;
    return in_rows && in_order && sprites->info.bytes <= HORDE_MAX_SPRITE_BYTES ? NULL
                                                                                : "its tables have impossible sizes";
}

static const char *check_records(const horde_sprites *sprites) {
    uint32_t clips = sprites->asset->info.clip_count, views = sprites->info.view_count;
    uint64_t record = clips;
    for (uint32_t clip = 0; clip < clips && record < sprites->tile_count; clip++) {
        float intervals = float_of(sprites->tiles[clip][1]) * 4294967296.0f;
        if (!(intervals >= 0 && intervals <= HORDE_MAX_INTERVALS && intervals == floorf(intervals)) ||
            sprites->tiles[clip][0] != record || sprites->tiles[clip][2] != views) {
            return "a clip's tiles are out of place";
        }
        record += ((uint64_t)intervals + 1) * views;
        if (clip + 1 == clips && record == sprites->tile_count) {
            return NULL;
        }
    }
    return "its tiles do not match the asset's clips";
}

static const char *check_tiles(const horde_sprites *sprites) {
    for (uint32_t i = sprites->asset->info.clip_count; i < sprites->tile_count; i++) {
        uint32_t column = sprites->tiles[i][0] % HORDE_TABLE_SIDE, row = sprites->tiles[i][0] / HORDE_TABLE_SIDE;
        uint32_t width = sprites->tiles[i][1] & 2047, height = sprites->tiles[i][1] >> 11 & 2047;
        if (column + width > HORDE_TABLE_SIDE || row % HORDE_TABLE_SIDE + height > HORDE_TABLE_SIDE ||
            row < sprites->palette_end / HORDE_TABLE_SIDE ||
            row + (height ? height : 1) > sprites->first_layer / HORDE_TABLE_SIDE) {
            return "a tile lies outside the texels";
        }
    }
    return NULL;
}

/* The loops have no branches, because there are millions of texels. */
static const char *check_plain_texels(const horde_sprites *sprites) {
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < sprites->texel_count; i++) {
        wrong |= sprites->texels[i] - 1 < (1u << 30) - 1;
    }
    bool tiles_only = sprites->palette_end == 0 && sprites->first_layer == sprites->texel_count;
    return tiles_only && !wrong ? NULL : "a texel needs a palette, and the asset has one look";
}

static const char *check_varied_texels(const horde_sprites *sprites) {
    const uint32_t *texels = sprites->texels;
    uint32_t entries = texels[0], first_layer = sprites->first_layer, count = sprites->texel_count, wrong = 0;
    if (entries == 0 || (uint64_t)entries * sprites->asset->info.variant_count > sprites->palette_end) {
        return "its palette does not hold the asset's variants";
    }
    /* The table ends with a spare word, so that even the last layer has a next one to read. */
    uint32_t layers = count > first_layer ? count - first_layer - 1 : 0;
    wrong |= layers && texels[count - 2] >> HORDE_MORE_LAYERS_SHIFT;
    for (uint32_t i = sprites->palette_end; i < first_layer; i++) {
        uint32_t outside = (texels[i] & HORDE_LINK_MASK) - first_layer >= layers;
        wrong |= (texels[i] >> 30) | (texels[i] & HORDE_LINK ? outside : (texels[i] & HORDE_ENTRY_MASK) >= entries);
    }
    for (uint32_t i = first_layer; i < count; i++) {
        wrong |= (texels[i] & HORDE_ENTRY_MASK) >= entries;
    }
    return wrong ? "a texel points outside the palette or the layers" : NULL;
}

const char *horde_sprites_validate(const horde_sprites *sprites) {
    HORDE_VALIDATE(check_numbers(sprites));
    HORDE_VALIDATE(check_records(sprites));
    HORDE_VALIDATE(check_tiles(sprites));
    return horde_is_varied(&sprites->asset->info) ? check_varied_texels(sprites) : check_plain_texels(sprites);
}
