/* Materials, their textures and their images. */
#include "import/files.h"
#include "import/gltf.h"
#include "import/materials.h"
#include "import/parts.h"
#include "import/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FILTER_NEAREST = 9728,
    FILTER_LINEAR = 9729,
    FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    FILTER_LINEAR_MIPMAP_NEAREST = 9985,
    FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648
};

static horde_status decode_image(horde_gltf *gltf, horde_gltf_item image, uint32_t *index) {
    const char *uri = horde_gltf_text(image.json, "uri", NULL);
    horde_bytes file;
    HORDE_TRY(uri ? horde_load_reference(gltf->source, uri, true, &file)
                  : horde_gltf_view(gltf, json_object_get(image.json, "bufferView"), &file));
    char numbered[32];
    snprintf(numbered, sizeof numbered, "images[%u]", image.index);
    const char *name = uri && !horde_starts_with(uri, "data:") ? uri : horde_gltf_text(image.json, "name", numbered);
    return horde_add_image(gltf->source, name, file, index);
}

/* `owner` is a texture or its WebP extension. An image that cannot be read leaves `*index` alone. */
static horde_status read_image(horde_gltf *gltf, const json_t *owner, uint32_t *index) {
    if (!json_object_get(owner, "source") || *index != HORDE_NONE) {
        return HORDE_OK;
    }
    horde_gltf_item image;
    HORDE_TRY(horde_gltf_lookup(gltf, json_object_get(owner, "source"), "images", &image));
    horde_gltf_mapping *place = &gltf->images[image.index];
    if (!place->read) {
        *place = (horde_gltf_mapping){true, HORDE_NONE};
        HORDE_TRY(horde_texture_error_to_warning(gltf->source, decode_image(gltf, image, &place->index)));
    }
    *index = place->index;
    return HORDE_OK;
}

static uint8_t wrap_of(const json_t *sampler, const char *key) {
    uint64_t wrap = horde_gltf_size(sampler, key, 0);
    return wrap == WRAP_CLAMP ? HORDE_WRAP_CLAMP : wrap == WRAP_MIRROR ? HORDE_WRAP_MIRROR : HORDE_WRAP_REPEAT;
}

static uint8_t minify_of(const json_t *sampler) {
    switch (horde_gltf_size(sampler, "minFilter", 0)) {
    case FILTER_NEAREST:
        return HORDE_MINIFY_NO_MIPMAPS | HORDE_MINIFY_NEAREST;
    case FILTER_LINEAR:
        return HORDE_MINIFY_NO_MIPMAPS;
    case FILTER_NEAREST_MIPMAP_NEAREST:
        return HORDE_MINIFY_NEAREST_MIPMAP | HORDE_MINIFY_NEAREST;
    case FILTER_LINEAR_MIPMAP_NEAREST:
        return HORDE_MINIFY_NEAREST_MIPMAP;
    case FILTER_NEAREST_MIPMAP_LINEAR:
        return HORDE_MINIFY_NEAREST;
    default:
        return 0;
    }
}

static horde_status read_texture(horde_gltf *gltf, const json_t *use, horde_texture *result) {
    if (!use) {
        return HORDE_OK;
    }
    horde_gltf_item texture, sampler = {0};
    HORDE_TRY(horde_gltf_lookup(gltf, json_object_get(use, "index"), "textures", &texture));
    if (json_object_get(texture.json, "sampler")) {
        HORDE_TRY(horde_gltf_lookup(gltf, json_object_get(texture.json, "sampler"), "samplers", &sampler));
    }
    result->wrap_u = wrap_of(sampler.json, "wrapS");
    result->wrap_v = wrap_of(sampler.json, "wrapT");
    result->nearest = horde_gltf_size(sampler.json, "magFilter", 0) == FILTER_NEAREST;
    result->minify = minify_of(sampler.json);
    const json_t *webp = horde_gltf_extension(texture.json, "EXT_texture_webp");
    if (!webp && !json_object_get(texture.json, "source")) {
        HORDE_WARN(gltf->source, "textures[%u] is left out: it has no PNG, JPEG or WebP image", texture.index);
    }
    HORDE_TRY(read_image(gltf, webp, &result->image));
    return read_image(gltf, texture.json, &result->image);
}

static uint64_t uv_set_of(const json_t *use) {
    return horde_gltf_size(horde_gltf_extension(use, "KHR_texture_transform"), "texCoord",
                           horde_gltf_size(use, "texCoord", 0));
}

static horde_status read_uv_transform(const horde_gltf *gltf, const json_t *use, float transform[6]) {
    const json_t *extension = horde_gltf_extension(use, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1}, rotation = 0;
    HORDE_TRY(horde_gltf_numbers(gltf, extension, "offset", offset, 2));
    HORDE_TRY(horde_gltf_numbers(gltf, extension, "scale", scale, 2));
    HORDE_TRY(horde_gltf_numbers(gltf, extension, "rotation", &rotation, 1));
    float cosine = cosf(rotation), sine = sinf(rotation);
    memcpy(transform,
           (float[]){cosine * scale[0], 0 - sine * scale[0], sine * scale[1], cosine * scale[1], offset[0], offset[1]},
           6 * sizeof(float));
    return HORDE_OK;
}

bool horde_gltf_relative_transform(const float own[6], const float base[6], float relative[6]) {
    float determinant = base[0] * base[3] - base[1] * base[2], result[6];
    for (int row = 0; row < 2; row++) {
        result[row] = (own[row] * base[3] - own[2 + row] * base[1]) / determinant;
        result[2 + row] = (own[2 + row] * base[0] - own[row] * base[2]) / determinant;
        result[4 + row] = own[4 + row] - result[row] * base[4] - result[2 + row] * base[5];
    }
    if (!horde_all_finite(result, 6)) {
        return false;
    }
    memcpy(relative, result, sizeof result);
    return true;
}

/* A vertex has one UV, so a normal or emissive texture must use the same UV set as the base texture. */
static horde_status read_secondary_texture(horde_gltf *gltf, const json_t *json, const char *key,
                                           const horde_gltf_material *material, horde_texture *texture,
                                           float transform[6]) {
    const json_t *use = json_object_get(json, key);
    if (!use) {
        return HORDE_OK;
    }
    float own[6];
    HORDE_TRY(read_uv_transform(gltf, use, own));
    if (uv_set_of(use) != material->uv_set || !horde_gltf_relative_transform(own, material->uv_transform, transform)) {
        HORDE_WARN(gltf->source,
                   "the %s of material \"%s\" is left out: Horde keeps one set of UVs, and it needs another", key,
                   horde_gltf_text(json, "name", ""));
        return HORDE_OK;
    }
    return read_texture(gltf, use, texture);
}

static horde_status read_factors(const horde_gltf *gltf, const json_t *json, horde_material *result) {
    float strength = 1;
    HORDE_TRY(horde_gltf_numbers(gltf, json, "emissiveFactor", result->emissive, 3));
    HORDE_TRY(horde_gltf_numbers(gltf, horde_gltf_extension(json, "KHR_materials_emissive_strength"),
                                 "emissiveStrength", &strength, 1));
    HORDE_TRY(horde_gltf_numbers(gltf, json, "alphaCutoff", &result->alpha_cutoff, 1));
    HORDE_TRY(horde_gltf_numbers(gltf, json_object_get(json, "normalTexture"), "scale", &result->normal_scale, 1));
    for (int i = 0; i < 3; i++) {
        result->emissive[i] = horde_saturate(result->emissive[i]) * fmaxf(strength, 0);
    }
    const char *alpha_mode = horde_gltf_text(json, "alphaMode", "");
    result->flags = (json_is_true(json_object_get(json, "doubleSided")) ? HORDE_MATERIAL_DOUBLE_SIDED : 0U) |
                    (strcmp(alpha_mode, "MASK") == 0 ? HORDE_MATERIAL_MASKED : 0U) |
                    (strcmp(alpha_mode, "BLEND") == 0 ? HORDE_MATERIAL_BLENDED : 0U) |
                    (horde_gltf_extension(json, "KHR_materials_unlit") ? HORDE_MATERIAL_UNLIT : 0U);
    return HORDE_OK;
}

/* Light that passes through a surface shows what is behind it, as blending does. Metal lets none through, and a dark
 * tint little. */
static horde_status read_transmission(horde_gltf *gltf, const json_t *json, const horde_gltf_material *material,
                                      horde_material *result) {
    const json_t *extension = horde_gltf_extension(json, "KHR_materials_transmission");
    const json_t *surface = json_object_get(json, "pbrMetallicRoughness");
    float factor = 0, metallic = 1;
    HORDE_TRY(horde_gltf_numbers(gltf, extension, "transmissionFactor", &factor, 1));
    if (!(factor > 0) || (result->flags & HORDE_MATERIAL_UNLIT)) {
        return HORDE_OK;
    }
    HORDE_TRY(horde_gltf_numbers(gltf, surface, "metallicFactor", &metallic, 1));
    metallic = json_object_get(surface, "metallicRoughnessTexture") ? 0 : horde_saturate(metallic);
    factor = horde_saturate(factor) * (1 - metallic) *
             fmaxf(result->base_color[0], fmaxf(result->base_color[1], result->base_color[2]));
    if (factor <= 0.5F) {
        return HORDE_OK;
    }
    if (!json_object_get(extension, "transmissionTexture")) {
        result->base_color[3] = fmaxf(result->base_color[3] * (1 - factor), FLT_MIN);
        result->flags |= HORDE_MATERIAL_BLENDED;
        return HORDE_OK;
    }
    horde_texture map = {.image = HORDE_NONE};
    float transform[6];
    HORDE_TRY(read_secondary_texture(gltf, extension, "transmissionTexture", material, &map, transform));
    if (map.image == HORDE_NONE) {
        return HORDE_OK;
    }
    if (result->base_texture.image == HORDE_NONE) {
        result->base_texture = map;
        result->base_texture.image = HORDE_NONE;
    }
    result->base_color[3] = 1;
    result->flags |= HORDE_MATERIAL_BLENDED;
    return horde_merge_transmission_map(gltf->source, map.image, factor, &result->base_texture.image);
}

static horde_status convert_material(horde_gltf *gltf, const json_t *json, horde_gltf_material *material,
                                     horde_material *result) {
    const json_t *glossy = horde_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *surface = glossy ? glossy : json_object_get(json, "pbrMetallicRoughness");
    const json_t *base = json_object_get(surface, glossy ? "diffuseTexture" : "baseColorTexture");
    HORDE_TRY(horde_gltf_numbers(gltf, surface, glossy ? "diffuseFactor" : "baseColorFactor", result->base_color, 4));
    for (int i = 0; i < 4; i++) {
        result->base_color[i] = horde_saturate(result->base_color[i]);
    }
    HORDE_TRY(read_factors(gltf, json, result));
    const json_t *emissive = json_object_get(json, "emissiveTexture");
    const json_t *leading = base ? base : emissive ? emissive : json_object_get(json, "normalTexture");
    if (!leading) {
        leading = json_object_get(horde_gltf_extension(json, "KHR_materials_transmission"), "transmissionTexture");
    }
    material->textured = leading != NULL;
    material->uv_set = uv_set_of(leading);
    HORDE_TRY(read_uv_transform(gltf, leading, material->uv_transform));
    HORDE_TRY(read_texture(gltf, base, &result->base_texture));
    HORDE_TRY(read_transmission(gltf, json, material, result));
    if (result->flags & HORDE_MATERIAL_UNLIT) {
        memset(result->emissive, 0, sizeof result->emissive);
        return HORDE_OK;
    }
    if (emissive && result->emissive[0] + result->emissive[1] + result->emissive[2] > 0) {
        HORDE_TRY(read_secondary_texture(gltf, json, "emissiveTexture", material, &result->emissive_texture,
                                         result->emissive_transform));
        if (result->emissive_texture.image == HORDE_NONE) { /* or the whole surface would glow */
            memset(result->emissive, 0, sizeof result->emissive);
        }
    }
    return read_secondary_texture(gltf, json, "normalTexture", material, &result->normal_texture,
                                  result->normal_transform);
}

horde_status horde_gltf_read_material(horde_gltf *gltf, const json_t *reference, horde_gltf_material *material) {
    horde_rig *rig = &gltf->source->rig;
    horde_gltf_item item = {NULL, (uint32_t)horde_gltf_count(gltf->root, "materials")};
    if (reference) {
        HORDE_TRY(horde_gltf_lookup(gltf, reference, "materials", &item));
    }
    horde_gltf_material *known = &gltf->materials[item.index];
    if (!known->read) {
        known->read = true;
        HORDE_TRY(horde_add_material(gltf->source, horde_gltf_text(item.json, "name", NULL), &known->index));
        HORDE_TRY(convert_material(gltf, item.json, known, &rig->materials[known->index]));
    }
    *material = *known;
    return HORDE_OK;
}
