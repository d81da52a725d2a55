/* Assimp's materials, with textures from inside the file or beside it. */
#include "import/assimp.h"
#include "import/files.h"
#include "import/materials.h"
#include "import/parts.h"
#include "import/text.h"

#include <stdlib.h>

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    const struct aiTexture *same_name = NULL;
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (strcmp(own, path) == 0 || (path[0] == '*' && strtoul(path + 1, NULL, 10) == i)) {
            return scene->mTextures[i];
        }
        same_name = strcmp(horde_file_name(own), horde_file_name(path)) == 0 ? scene->mTextures[i] : same_name;
    }
    return same_name;
}

static horde_status decode_image(const horde_assimp *assimp, const char *path, uint32_t *image) {
    const struct aiTexture *embedded = find_embedded(assimp->scene, path);
    horde_bytes file;
    if (embedded && embedded->mHeight == 0) { /* a whole image file, as both formats embed them */
        file = (horde_bytes){(const uint8_t *)embedded->pcData, embedded->mWidth};
    } else {
        HORDE_TRY(horde_load_reference(assimp->source, path, true, &file));
    }
    return horde_add_image(assimp->source, horde_file_name(path), file, image);
}

typedef struct texture_use {
    bool present;
    enum aiTextureType type;
    unsigned uv_set;
} texture_use;

static uint8_t wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Clamp    ? HORDE_WRAP_CLAMP
           : mode == aiTextureMapMode_Mirror ? HORDE_WRAP_MIRROR
                                             : HORDE_WRAP_REPEAT;
}

static uint32_t find_image(const horde_rig *rig, const char *const *paths, const char *path) {
    for (uint32_t i = 0; i < rig->image_count; i++) {
        if (strcmp(paths[i], path) == 0) {
            return i;
        }
    }
    return HORDE_NONE;
}

/* Classic and physically based materials keep the same texture under different types. */
static horde_status read_texture(horde_assimp *assimp, const struct aiMaterial *from, const char **paths,
                                 const enum aiTextureType types[2], horde_texture *texture, texture_use *use) {
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    *use = (texture_use){.type = types[aiGetMaterialTextureCount(from, types[0]) == 0]};
    use->present = aiGetMaterialTexture(from, use->type, 0, &path, NULL, &use->uv_set, NULL, NULL, modes, NULL) ==
                       aiReturn_SUCCESS &&
                   path.data[0];
    if (!use->present) {
        return HORDE_OK;
    }
    texture->wrap_u = wrap_of(modes[0]);
    texture->wrap_v = wrap_of(modes[1]);
    horde_source *source = assimp->source;
    char *name;
    HORDE_TRY(horde_source_name(source, path.data, &name));
    texture->image = find_image(&source->rig, paths, name);
    if (texture->image != HORDE_NONE) {
        return HORDE_OK;
    }
    paths[source->rig.image_count] = name;
    return horde_texture_error_to_warning(source, decode_image(assimp, path.data, &texture->image));
}

/* An opacity map that is a file of its own, as hair and lashes often have, becomes the base texture's alpha. */
static horde_status read_opacity(horde_assimp *assimp, const struct aiMaterial *from, const char **paths,
                                 horde_texture *base) {
    horde_source *source = assimp->source;
    struct aiString path;
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0), &path) != aiReturn_SUCCESS ||
        !path.data[0]) {
        return HORDE_OK;
    }
    const char *base_path = base->image == HORDE_NONE ? "" : paths[base->image];
    char *name, *both;
    HORDE_TRY(horde_source_name(source, path.data, &name));
    if (strcmp(name, base_path) == 0) {
        return HORDE_OK;
    }
    size_t size = strlen(base_path) + strlen(name) + 2;
    HORDE_KEEP(source, both, size);
    snprintf(both, size, "%s\n%s", base_path, name);
    uint32_t image = find_image(&source->rig, paths, both);
    if (image == HORDE_NONE) {
        paths[source->rig.image_count] = both;
        HORDE_TRY(horde_texture_error_to_warning(source, decode_image(assimp, path.data, &image)));
        HORDE_TRY(image == HORDE_NONE ? HORDE_OK : horde_merge_opacity_map(source, image, base->image));
    }
    base->image = image == HORDE_NONE ? base->image : image;
    return HORDE_OK;
}

static void read_color(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, float rgb[3]) {
    struct aiColor4D color;
    if (aiGetMaterialColor(from, key, type, index, &color) == aiReturn_SUCCESS) {
        memcpy(rgb, (float[]){horde_saturate(color.r), horde_saturate(color.g), horde_saturate(color.b)},
               3 * sizeof(float));
    }
}

/* A vertex has one UV, so a normal or emissive texture must use the material's set. */
static void require_uv_set(horde_source *source, const horde_assimp_material *material, const char *role,
                           const texture_use *use, horde_texture *texture) {
    if (texture->image != HORDE_NONE && use->uv_set != material->uv_set) {
        HORDE_WARN(source,
                   "the %s texture of material \"%s\" is left out: Horde keeps one set of UVs, and it needs another",
                   role, source->rig.material_names[material->index]);
        texture->image = HORDE_NONE;
    }
}

horde_status horde_assimp_read_material(horde_assimp *assimp, const struct aiMaterial *from, const char **paths,
                                        horde_assimp_material *material) {
    static const enum aiTextureType base_types[] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR};
    static const enum aiTextureType normal_types[] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA};
    static const enum aiTextureType emissive_types[] = {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR};
    horde_rig *rig = &assimp->source->rig;
    *material = (horde_assimp_material){.read = true, .uv_transform.mScaling = {1, 1}};
    struct aiString name;
    bool named = aiGetMaterialString(from, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS;
    HORDE_TRY(horde_add_material(assimp->source, named ? name.data : NULL, &material->index));
    horde_material *result = &rig->materials[material->index];
    texture_use base, normal, emissive;
    HORDE_TRY(read_texture(assimp, from, paths, base_types, &result->base_texture, &base));
    HORDE_TRY(read_texture(assimp, from, paths, normal_types, &result->normal_texture, &normal));
    HORDE_TRY(read_texture(assimp, from, paths, emissive_types, &result->emissive_texture, &emissive));

    /* Here a texture takes the place of a colour, where in glTF it multiplies it. */
    material->textured = result->base_texture.image != HORDE_NONE;
    const texture_use *leading = material->textured                             ? &base
                                 : result->emissive_texture.image != HORDE_NONE ? &emissive
                                                                                : &normal;
    material->uv_set = leading->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? leading->uv_set : 0;
    aiGetMaterialUVTransform(from, AI_MATKEY_UVTRANSFORM(leading->type, 0), &material->uv_transform);
    require_uv_set(assimp->source, material, "normal", &normal, &result->normal_texture);
    require_uv_set(assimp->source, material, "emissive", &emissive, &result->emissive_texture);
    if (!material->textured) {
        read_color(from, AI_MATKEY_COLOR_DIFFUSE, result->base_color);
    }
    if (result->emissive_texture.image != HORDE_NONE) {
        glm_vec3_one(result->emissive);
    } else if (!emissive.present) {
        read_color(from, AI_MATKEY_COLOR_EMISSIVE, result->emissive);
    }
    int two_sided = 0;
    aiGetMaterialIntegerArray(from, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    /* Exporters disagree on which end of a plain opacity is clear, so only a texture's is believed. */
    result->flags = (two_sided ? HORDE_MATERIAL_DOUBLE_SIDED : 0U) |
                    (aiGetMaterialTextureCount(from, aiTextureType_OPACITY) ? HORDE_MATERIAL_BLENDED : 0U);
    return read_opacity(assimp, from, paths, &result->base_texture);
}
