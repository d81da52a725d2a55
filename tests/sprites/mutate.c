#include "sprites/mutate.h"

#include "asset/packing.h"
#include "sprites/format.h"
#include "sprites/lookup.h"
#include "support/dressed.h"

horde_asset *small_asset(bool varied) {
    const puppet_desc model = {.clip_count = 2};
    return varied ? dressed_asset(&model, false) : puppet_asset(&model);
}

void *small_sprite_file(const horde_asset *asset, size_t *size) {
    horde_sprites *sprites;
    const horde_sprites_desc desc = {.frames_per_second = 1, .directions = 1, .max_resolution = 3};
    assert_made(sprites = horde_sprites_create(asset, &desc, &error));
    *size = (size_t)horde_sprites_get_info(sprites)->file_bytes;
    void *bytes = malloc(*size);
    assert_ok(horde_sprites_save(sprites, bytes, *size, &error));
    horde_sprites_destroy(sprites);
    return bytes;
}

/* Most of a file is empty texels, so this prefers the header, the records, and words that are not zero. */
void mutate_sprites(void *bytes, size_t size, test_random *random) {
    uint32_t *words = bytes, count = (uint32_t)(size / 4);
    if (count == 0) {
        return;
    }
    const uint32_t ends[] = {sizeof(horde_sprite_file) / 4, 200, count, count};
    uint32_t index = random_below(random, ends[random_below(random, 4)]) % count;
    while (words[index] == 0 && index > 0) {
        index--;
    }
    index = (index - random_below(random, index < 40 ? 1 : 16)) % count;
    uint32_t word = words[index];
    const uint32_t choices[] = {0, UINT32_MAX, word + 1, word - 1, word ^ 1u << random_below(random, 32), word + 2047};
    words[index] = choices[random_below(random, sizeof choices / sizeof *choices)];
}

static void read_tiles(const horde_sprites *sprites) {
    const horde_asset_info *info = &sprites->asset->info;
    for (uint32_t i = 0; i < info->clip_count * 6 * 3; i++) {
        uint32_t ring = i % 6, phase = i / 6 % 3 * (HORDE_PHASE_END / 2), clip = i / 18;
        sprite_query query = sprite_query_of(clip, phase + (phase > 0), i * 50, -20 + 22.0 * ring);
        sprite_corner first = sprite_corner_of(sprites, &query, 0), last = sprite_corner_of(sprites, &query, 3);
        for (uint32_t look = 0; look < 4; look++) {
            query.pieces = look;
            query.variant = info->variant_count - 1;
            for (int y = (int)first.texel[1]; (float)y + 0.5f < last.texel[1]; y++) {
                for (int x = (int)first.texel[0]; (float)x + 0.5f < last.texel[0]; x++) {
                    sprite_texel_at(sprites, &query, (float[]){(float)x, (float)y, first.texel[2]});
                }
            }
        }
    }
}

bool use_or_refuse_sprites(const horde_asset *asset, const void *bytes, size_t size) {
    size -= size % HORDE_FILE_ALIGNMENT;
    if (size < sizeof(horde_sprite_file)) {
        return false;
    }
    horde_sprite_file *file = malloc(size);
    require(file);
    memcpy(file, bytes, size);
    file->asset_checksum = asset->checksum;
    file->header.size = size;
    file->header.checksum = horde_checksum(file, size);
    horde_error error = {0};
    horde_sprites *sprites = horde_sprites_open(asset, file, size, NULL, &error);
    free(file);
    if (!sprites) {
        require(error.status != HORDE_OK && error.message[0]);
        return false;
    }
    read_tiles(sprites);
    horde_sprites_destroy(sprites);
    return true;
}
