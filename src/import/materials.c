#include "import/materials.h"

#include <stb_image.h>
#include <stb_image_resize.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

/* Moves the first `count` items of one of the rig's arrays into a new one, or returns from the calling function. */
#define GROW(source, array, count, capacity)                                                                           \
    do {                                                                                                               \
        const void *old = (array);                                                                                     \
        HORDE_KEEP(source, array, capacity);                                                                           \
        if (count) {                                                                                                   \
            memcpy((void *)(array), old, (count) * sizeof(__typeof__(*(array))));                                      \
        }                                                                                                              \
    } while (0)

horde_status horde_add_blank_image(horde_source *source, uint32_t width, uint32_t height, uint32_t *image) {
    horde_rig *rig = &source->rig;
    if (rig->image_count >= source->image_capacity) {
        source->image_capacity = rig->image_count * 2 + 1;
        GROW(source, rig->images, rig->image_count, source->image_capacity);
    }
    horde_rig_image blank = {width, height, NULL};
    HORDE_KEEP(source, blank.pixels, (size_t)width * height * 4);
    *image = rig->image_count++;
    rig->images[*image] = blank;
    return HORDE_OK;
}

horde_status horde_add_material(horde_source *source, const char *name, uint32_t *material) {
    horde_rig *rig = &source->rig;
    if (rig->material_count >= source->material_capacity) {
        source->material_capacity = rig->material_count * 2 + 1;
        GROW(source, rig->materials, rig->material_count, source->material_capacity);
        GROW(source, rig->material_names, rig->material_count, source->material_capacity);
    }
    HORDE_TRY(horde_source_name(source, name, &rig->material_names[rig->material_count]));
    *material = rig->material_count++;
    rig->materials[*material] = (horde_material){
        .base_color = {1, 1, 1, 1},
        .alpha_cutoff = 0.5F,
        .normal_scale = 1,
        .base_texture.image = HORDE_NONE,
        .normal_texture.image = HORDE_NONE,
        .emissive_texture.image = HORDE_NONE,
        .normal_transform = {1, 0, 0, 1, 0, 0},
        .emissive_transform = {1, 0, 0, 1, 0, 0},
    };
    return HORDE_OK;
}

static uint32_t scaled_side(uint32_t side, uint32_t longest) {
    uint32_t scaled = (uint32_t)((uint64_t)side * HORDE_MAX_IMAGE_SIDE / longest);
    return longest <= HORDE_MAX_IMAGE_SIDE ? side : scaled ? scaled : 1;
}

static horde_status keep_image(horde_source *source, const char *name, horde_image pixels, uint32_t *image) {
    uint32_t longest = pixels.width > pixels.height ? pixels.width : pixels.height;
    HORDE_TRY(
        horde_add_blank_image(source, scaled_side(pixels.width, longest), scaled_side(pixels.height, longest), image));
    horde_rig_image kept = source->rig.images[*image];
    if (longest <= HORDE_MAX_IMAGE_SIDE) {
        memcpy(kept.pixels, pixels.pixels, (size_t)kept.width * kept.height * 4);
    } else if (stbir_resize_uint8_generic(pixels.pixels, (int)pixels.width, (int)pixels.height, 0, kept.pixels,
                                          (int)kept.width, (int)kept.height, 0, 4, STBIR_ALPHA_CHANNEL_NONE, 0,
                                          STBIR_EDGE_CLAMP, STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR, NULL)) {
        horde_source_report(source, HORDE_BAKE_NOTE,
                            "image \"%.200s\" is scaled from %ux%u to %ux%u, which every device can draw", name,
                            pixels.width, pixels.height, kept.width, kept.height);
    } else {
        return HORDE_NO_MEMORY(source);
    }
    return HORDE_OK;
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
    HORDE_TRY(horde_source_charge(source, decoding_cost(file, (uint64_t)area), 1));
    HORDE_ZONE_BEGIN(import_decode_image);
    uint8_t *pixels = webp ? WebPDecodeRGBA(file.data, file.size, &width, &height)
                           : stbi_load_from_memory(file.data, size, &width, &height, &channels, 4);
    HORDE_ZONE_END(import_decode_image);
    if (!pixels) {
        const char *cause = webp ? NULL : stbi_failure_reason();
        return cause && strcmp(cause, "outofmem") == 0
                   ? HORDE_NO_MEMORY(source)
                   : HORDE_DAMAGED(source, "image \"%.200s\" is damaged or cut short", name);
    }
    horde_status status = keep_image(source, name, (horde_image){(uint32_t)width, (uint32_t)height, pixels}, image);
    (webp ? WebPFree : stbi_image_free)(pixels);
    return status;
}

/* The texel of `image` at the same UV as texel `index` of `grid`. */
static const uint8_t *sample_nearest(const horde_rig_image *image, const horde_rig_image *grid, size_t index) {
    size_t x = index % grid->width * image->width / grid->width, y = index / grid->width * image->height / grid->height;
    return image->pixels + (y * image->width + x) * 4;
}

horde_status horde_merge_opacity_map(horde_source *source, uint32_t map, uint32_t base) {
    horde_rig_image white = {1, 1, (uint8_t[]){255, 255, 255, 255}}, *opacity = &source->rig.images[map];
    const horde_rig_image *color = base == HORDE_NONE ? &white : &source->rig.images[base];
    bool has_alpha = false, has_light = false;
    for (size_t i = 0; i < (size_t)opacity->width * opacity->height; i++) {
        has_alpha |= opacity->pixels[i * 4 + 3] < 255;
        has_light |= opacity->pixels[i * 4 + 1] > 127;
    }
    horde_rig_image both = {color->width > opacity->width ? color->width : opacity->width,
                            color->height > opacity->height ? color->height : opacity->height, NULL};
    HORDE_KEEP(source, both.pixels, (size_t)both.width * both.height * 4);
    for (size_t i = 0; i < (size_t)both.width * both.height; i++) {
        memcpy(both.pixels + i * 4, sample_nearest(color, &both, i), 4);
        if (has_alpha || has_light) { /* an all dark map must mean transparency, not opacity, so it hides nothing */
            both.pixels[i * 4 + 3] = sample_nearest(opacity, &both, i)[has_alpha ? 3 : 1];
        }
    }
    *opacity = both;
    return HORDE_OK;
}

horde_status horde_texture_error_to_warning(horde_source *source, horde_status status) {
    if (status == HORDE_OK || status == HORDE_ERROR_MEMORY) {
        return status;
    }
    const char *message = source->import->error->message;
    HORDE_WARN(source, "a texture is left out: %s", message + strnlen(source->path, HORDE_PATH_IN_MESSAGE) + 2);
    return HORDE_OK;
}

typedef struct alpha_counts {
    size_t total, holes, translucent;
} alpha_counts;

static void count_alpha(alpha_counts *counts, float alpha) {
    counts->total++;
    counts->holes += alpha < 1;
    counts->translucent += alpha > 0.1F && alpha < 0.9F;
}

/* An alpha test does well enough for soft edges, but not for large translucent areas. */
static bool is_translucent(alpha_counts counts) {
    return counts.translucent > counts.total / 10;
}

static alpha_counts count_image_alpha(const horde_rig_image *image) {
    alpha_counts counts = {0};
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        count_alpha(&counts, (float)image->pixels[i * 4 + 3] / 255);
    }
    return counts;
}

static void remove_blending(horde_source *source, const horde_rig_mesh *mesh, horde_material *material,
                            alpha_counts vertices, alpha_counts *of_images) {
    uint32_t image = material->base_texture.image;
    if (image != HORDE_NONE && !of_images[image].total) {
        of_images[image] = count_image_alpha(&source->rig.images[image]);
    }
    alpha_counts texels = image == HORDE_NONE ? (alpha_counts){0} : of_images[image];
    float opacity = material->base_color[3];
    material->flags &= ~HORDE_MATERIAL_BLENDED;
    material->flags |= texels.holes || vertices.holes || opacity == 0 ? HORDE_MATERIAL_MASKED : 0;
    /* Relative to the material's own opacity, so that glass turns solid and does not vanish. */
    material->alpha_cutoff = opacity > 0 ? opacity / 2 : 0.5F;
    if ((opacity > 0 && opacity < 0.9F) || is_translucent(texels) || is_translucent(vertices)) {
        HORDE_WARN(source,
                   "mesh \"%s\" is translucent, but Horde does not blend: it is solid where its alpha is "
                   "%.2g or more, and a hole elsewhere",
                   mesh->name, (double)material->alpha_cutoff);
    }
}

horde_status horde_remove_blending(horde_source *source) {
    horde_rig *rig = &source->rig;
    alpha_counts *of_images, *of_vertices;
    HORDE_SCRATCH(source, of_images, rig->image_count);
    HORDE_SCRATCH(source, of_vertices, rig->material_count);
    for (const horde_rig_mesh *mesh = rig->meshes; mesh < rig->meshes + rig->mesh_count; mesh++) {
        for (uint32_t variant = 0; mesh->colors && variant <= rig->variant_count; variant++) {
            uint32_t index = horde_rig_material(rig, mesh, variant);
            for (size_t i = 0; (rig->materials[index].flags & HORDE_MATERIAL_BLENDED) && i < mesh->vertex_count; i++) {
                count_alpha(&of_vertices[index], mesh->colors[i * 4 + 3]);
            }
        }
    }
    for (const horde_rig_mesh *mesh = rig->meshes; mesh < rig->meshes + rig->mesh_count; mesh++) {
        for (uint32_t variant = 0; variant <= rig->variant_count; variant++) {
            uint32_t index = horde_rig_material(rig, mesh, variant);
            if (rig->materials[index].flags & HORDE_MATERIAL_BLENDED) {
                remove_blending(source, mesh, &rig->materials[index], of_vertices[index], of_images);
            }
        }
    }
    return HORDE_OK;
}
