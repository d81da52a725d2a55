#include "import/images.h"

#include <stb_image.h>
#include <stdlib.h>
#include <webp/decode.h>

static horde_status append(horde_source *source, horde_rig_image added, uint32_t *image) {
    horde_rig *rig = &source->rig;
    if (rig->image_count >= source->image_capacity) {
        source->image_capacity = rig->image_count * 2 + 1;
        HORDE_GROW(source, rig->images, rig->image_count, source->image_capacity);
    }
    *image = rig->image_count++;
    rig->images[*image] = added;
    return HORDE_OK;
}

horde_status horde_add_blank_image(horde_source *source, uint32_t width, uint32_t height, uint32_t *image) {
    horde_rig_image blank = {width, height, .name = ""};
    HORDE_KEEP(source, blank.pixels, (size_t)width * height * 4);
    return append(source, blank, image);
}

/* stb also reads formats that models do not use; their decoders are kept from untrusted bytes. */
static bool is_allowed_stb_format(horde_bytes file) {
    if (file.size < 18) {
        return false;
    }
    const uint8_t *head = file.data;
    bool targa = head[1] == 0 && (head[2] == 2 || head[2] == 3 || head[2] == 10 || head[2] == 11);
    return targa || memcmp(head, "\x89PNG", 4) == 0 || memcmp(head, "\xFF\xD8", 2) == 0 || memcmp(head, "BM", 2) == 0;
}

/* Bounds the time that decoding may take, in budget bytes. Many images may name the same bytes, a PNG's bytes may
 * unpack to far more than its pixels, and each scan of a JPEG, ten bytes long, passes over the whole picture. */
static uint64_t decoding_cost(horde_bytes file, uint64_t area) {
    uint64_t scans = 0;
    for (size_t i = 1; file.data[0] == 0xFF && i < file.size; i++) {
        scans += file.data[i - 1] == 0xFF && file.data[i] == 0xDA;
    }
    return area + area * (scans / 32) + (uint64_t)file.size * HORDE_MEMORY_PER_FILE_BYTE / 2;
}

horde_status horde_image_open(const horde_rig_image *image, horde_open_image *opened) {
    *opened = (horde_open_image){.image = {image->width, image->height, image->pixels}};
    if (image->pixels) {
        return HORDE_OK;
    }
    int width = 0, height = 0, channels = 0;
    bool webp = WebPGetInfo(image->file, image->file_size, NULL, NULL);
    HORDE_ZONE_BEGIN(import_decode_image);
    opened->image.pixels =
        webp ? WebPDecodeRGBA(image->file, image->file_size, &width, &height)
             : stbi_load_from_memory(image->file, (int)image->file_size, &width, &height, &channels, 4);
    HORDE_ZONE_END(import_decode_image);
    if (!opened->image.pixels) {
        const char *cause = webp ? NULL : stbi_failure_reason();
        return cause && strcmp(cause, "outofmem") == 0 ? HORDE_ERROR_MEMORY : HORDE_ERROR_FORMAT;
    }
    opened->release = webp ? WebPFree : stbi_image_free;
    if ((uint32_t)width != image->width || (uint32_t)height != image->height) {
        horde_image_close(opened);
        return HORDE_ERROR_FORMAT;
    }
    return HORDE_OK;
}

void horde_image_close(horde_open_image *opened) {
    if (opened->release) {
        opened->release((void *)opened->image.pixels);
    }
    *opened = (horde_open_image){0};
}

static horde_status charge_decoding(horde_source *source, const horde_rig_image *image) {
    horde_bytes file = {image->file, image->file_size};
    return image->pixels ? HORDE_OK
                         : horde_source_charge(source, decoding_cost(file, (uint64_t)image->width * image->height), 1);
}

static horde_status open_charged(horde_source *source, const horde_rig_image *image, horde_open_image *opened) {
    *opened = (horde_open_image){0};
    HORDE_TRY(charge_decoding(source, image));
    horde_status status = horde_image_open(image, opened);
    if (status == HORDE_ERROR_MEMORY) {
        return HORDE_NO_MEMORY(source);
    }
    return status == HORDE_OK ? HORDE_OK : HORDE_DAMAGED(source, HORDE_DAMAGED_IMAGE, image->name);
}

horde_status horde_source_open_image(horde_source *source, uint32_t image, horde_open_image *opened) {
    return open_charged(source, &source->rig.images[image], opened);
}

static horde_status decode_now(horde_source *source, horde_rig_image *image) {
    size_t size = (size_t)image->width * image->height * 4;
    uint8_t *pixels;
    horde_open_image opened;
    HORDE_KEEP(source, pixels, size);
    HORDE_TRY(open_charged(source, image, &opened));
    image->pixels = memcpy(pixels, opened.image.pixels, size);
    image->file = NULL;
    horde_image_close(&opened);
    return HORDE_OK;
}

/* The bake will decode it once, and may store it uncompressed at the largest size. */
static horde_status decode_later(horde_source *source, horde_rig_image *image) {
    const uint64_t area = (uint64_t)image->width * image->height,
                   most = (uint64_t)HORDE_MAX_IMAGE_SIDE * HORDE_MAX_IMAGE_SIDE;
    horde_bytes file = {image->file, image->file_size};
    HORDE_TRY(charge_decoding(source, image));
    HORDE_TRY(horde_source_charge(source, area < most ? area : most, 4));
    HORDE_TRY(horde_keep_image_file(source, &file));
    image->file = file.data;
    return HORDE_OK;
}

horde_status horde_add_image(horde_source *source, const char *name, horde_bytes file, uint32_t *image) {
    int width = 0, height = 0, channels = 0, size = (int)file.size;
    bool webp = WebPGetInfo(file.data, file.size, &width, &height);
    if (!webp && !(is_allowed_stb_format(file) && stbi_info_from_memory(file.data, size, &width, &height, &channels))) {
        return HORDE_DAMAGED(source, "image \"%.200s\" is damaged, or is not PNG, JPEG, WebP, TGA or BMP", name);
    }
    int64_t area = llabs((int64_t)width * height);
    if (area == 0 || area > HORDE_MAX_IMAGE_PIXELS || width > UINT16_MAX || llabs(height) > UINT16_MAX) {
        return HORDE_REFUSE(source, HORDE_ERROR_LIMIT, "image \"%.200s\" is %dx%d: the limit is 8192x8192", name, width,
                            height);
    }
    horde_rig_image added = {(uint32_t)width, (uint32_t)llabs(height), .file = file.data, .file_size = file.size};
    HORDE_TRY(horde_source_name(source, name, &added.name));
    HORDE_TRY((area > HORDE_MAX_SMALL_IMAGE_PIXELS ? decode_later : decode_now)(source, &added));
    return append(source, added, image);
}
