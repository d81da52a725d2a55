/* Finished sprites, and their files; docs/format.md describes those. */
#include "sprites/sprites.h"

#include "asset/packing.h"
#include "asset/reader.h"
#include "base/host.h"
#include "sprites/format.h"

static uint64_t file_bytes(uint32_t record_count, uint32_t texel_count) {
    return sizeof(horde_sprite_file) + (uint64_t)record_count * sizeof(uint32_t[4]) +
           (uint64_t)texel_count * sizeof(uint32_t);
}

void horde_sprites_count_bytes(horde_sprites *sprites) {
    sprites->info.bytes = horde_sprites_bytes(sprites->tile_count, sprites->texel_count);
    sprites->info.file_bytes = file_bytes(sprites->tile_count, sprites->texel_count);
}

horde_status horde_sprites_save(const horde_sprites *sprites, void *bytes, size_t size, horde_error *error) {
    HORDE_REQUIRE(sprites, "`sprites`", error);
    HORDE_REQUIRE(bytes, "`bytes`", error);
    if (size < sprites->info.file_bytes) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the sprites take %lu bytes to save, and there is room for %lu",
                          (unsigned long)sprites->info.file_bytes, (unsigned long)size);
    }
    horde_sprite_file start = {
        .header = {.major = HORDE_SPRITE_FILE_MAJOR, .size = sprites->info.file_bytes},
        .asset_checksum = sprites->asset->checksum,
        .error = sprites->info.error,
        .frame_count = sprites->info.frame_count,
        .record_count = sprites->tile_count,
        .palette_end = sprites->palette_end,
        .first_layer = sprites->first_layer,
        .texel_count = sprites->texel_count,
    };
    memcpy(start.header.magic, HORDE_SPRITE_FILE_MAGIC, sizeof start.header.magic);
    memcpy(start.constants, sprites->constants, sizeof start.constants);
    size_t record_bytes = sprites->tile_count * sizeof *sprites->tiles;
    memcpy(bytes, &start, sizeof start);
    memcpy((char *)bytes + sizeof start, sprites->tiles, record_bytes);
    memcpy((char *)bytes + sizeof start + record_bytes, sprites->texels,
           sprites->texel_count * sizeof *sprites->texels);
    start.header.checksum = horde_checksum(bytes, (size_t)start.header.size);
    memcpy(bytes, &start.header, sizeof start.header);
    return HORDE_OK;
}

static horde_status read_header(const void *bytes, size_t size, horde_file_header *header, horde_error *error) {
    if (size == 0) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the file is empty");
    }
    if (memcmp(bytes, HORDE_SPRITE_FILE_MAGIC, size < sizeof header->magic ? size : sizeof header->magic) != 0) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "not a file of sprites");
    }
    if (size < sizeof *header) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "the file is cut short, inside its header");
    }
    memcpy(header, bytes, sizeof *header);
    if (header->major != HORDE_SPRITE_FILE_MAJOR) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED,
                          "the sprites have format version %d, and Horde " HORDE_VERSION " reads %d; make them again",
                          header->major, HORDE_SPRITE_FILE_MAJOR);
    }
    if (header->size % HORDE_FILE_ALIGNMENT != 0 || header->size < sizeof(horde_sprite_file)) {
        return HORDE_DAMAGED(error, "its header is impossible");
    }
    return HORDE_OK;
}

static horde_status read_in_place(horde_sprites *sprites, const void *bytes, size_t size, horde_error *error) {
    horde_sprite_file start;
    HORDE_TRY(read_header(bytes, size, &start.header, error));
    HORDE_TRY(horde_check_whole(bytes, size, &start.header, error));
    memcpy(&start, bytes, sizeof start);
    if (start.asset_checksum != sprites->asset->checksum) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the sprites were made from another asset, or another bake of this one; make them again");
    }
    if (file_bytes(start.record_count, start.texel_count) != size) {
        return HORDE_DAMAGED(error, "its tables do not fill it");
    }
    sprites->tiles = (const uint32_t(*)[4])((const char *)bytes + sizeof start);
    sprites->tile_count = start.record_count;
    sprites->texels = (const void *)(sprites->tiles + start.record_count);
    sprites->palette_end = start.palette_end;
    sprites->first_layer = start.first_layer;
    sprites->texel_count = start.texel_count;
    memcpy(sprites->constants, start.constants, sizeof start.constants);
    uint32_t top_ring = start.constants[1][1];
    sprites->info = (horde_sprites_info){
        .error = start.error, .frame_count = start.frame_count, .view_count = (top_ring >> 16) + (top_ring & 0xFFFF)};
    memcpy(&sprites->info.texel_size, &start.constants[1][2], sizeof sprites->info.texel_size);
    horde_sprites_count_bytes(sprites);
    const char *fault = horde_sprites_validate(sprites);
    return fault ? HORDE_DAMAGED(error, "%s", fault) : HORDE_OK;
}

static horde_status create(const horde_asset *asset, const horde_asset_desc *desc, horde_sprites **sprites,
                           horde_error *error) {
    HORDE_REQUIRE(asset, "the asset", error);
    horde_host host = {0};
    if (desc) {
        HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_asset_desc", error));
        host = desc->host;
    }
    *sprites = horde_allocate(&host, 1, sizeof **sprites);
    if (!*sprites) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    **sprites = (horde_sprites){.host = host, .asset = asset};
    return HORDE_OK;
}

static horde_status load(const horde_asset *asset, const char *path, const horde_asset_desc *desc,
                         horde_sprites **sprites, horde_error *error) {
    HORDE_TRY(create(asset, desc, sprites, error));
    horde_owned_bytes *owned = &(*sprites)->owned;
    HORDE_TRY(horde_read_file(&(*sprites)->host, path, read_header, owned, error));
    return read_in_place(*sprites, owned->bytes, owned->size, error);
}

horde_sprites *horde_sprites_load(const horde_asset *asset, const char *path, const horde_asset_desc *desc,
                                  horde_error *error) {
    if (!path) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "there is no path to load");
        return NULL;
    }
    horde_sprites *sprites = NULL;
    horde_error cause;
    if (load(asset, path, desc, &sprites, &cause) == HORDE_OK) {
        return sprites;
    }
    horde_set_file_error(error, path, &cause);
    horde_sprites_destroy(sprites);
    return NULL;
}

static horde_status open_bytes(const horde_asset *asset, const void *bytes, size_t size, const horde_asset_desc *desc,
                               horde_sprites **sprites, horde_error *error) {
    if (!bytes) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there are no bytes to open");
    }
    horde_file_header header;
    HORDE_TRY(read_header(bytes, size, &header, error));
    HORDE_TRY(create(asset, desc, sprites, error));
    HORDE_TRY(horde_take_bytes(desc, &bytes, size, &(*sprites)->owned, error));
    return read_in_place(*sprites, bytes, size, error);
}

horde_sprites *horde_sprites_open(const horde_asset *asset, const void *bytes, size_t size,
                                  const horde_asset_desc *desc, horde_error *error) {
    horde_sprites *sprites = NULL;
    if (open_bytes(asset, bytes, size, desc, &sprites, error) != HORDE_OK) {
        horde_sprites_destroy(sprites);
        return NULL;
    }
    return sprites;
}

void horde_sprites_destroy(horde_sprites *sprites) {
    if (!sprites) {
        return;
    }
    horde_host host = sprites->host;
    horde_free(&host, sprites->owned.bytes, sprites->owned.size, 1);
    horde_free(&host, sprites, 1, sizeof *sprites);
}

const horde_sprites_info *horde_sprites_get_info(const horde_sprites *sprites) {
    return &sprites->info;
}
