/* FBX's materials, with textures from inside the file or beside it. */
#include "import/materials.h"

#include "import/fbx/scene.h"
#include "import/files.h"
#include "import/parts.h"
#include "import/text.h"

#include <stdio.h>

enum {
    MAX_TEXTURE_NESTING = 8,
    MAX_PATH_BYTES = 4096
};

/* The properties that take each kind of texture: FBX's own first, then those of Maya's and 3ds Max's physically based
 * materials, without the prefix that ends in '|'. */
static const char *const base_slots[] = {"DiffuseColor",   "baseColor",  "TEX_color_map",
                                         "base_color_map", "base_color", NULL};
static const char *const normal_slots[] = {"NormalMap", "normalCamera", "TEX_normal_map", "norm_map", NULL};
static const char *const emissive_slots[] = {"EmissiveColor", "emissionColor", "TEX_emissive_map", "emit_color_map",
                                             NULL};
static const char *const opacity_slots[] = {"TransparentColor", "TransparencyFactor", "opacity",
                                            "opacity_map",      "cutout_map",         NULL};

/* A texture's file, under both of the names that FBX keeps. */
typedef struct image_file {
    horde_bytes relative, absolute;
    const horde_fbx_record *content; /* if it is embedded */
} image_file;

/* One attempt to load an image, or with `base` to merge an opacity map into one. */
typedef struct known_image {
    image_file file;
    bool merged;
    uint32_t base, image;
    struct known_image *next;
} known_image;

typedef struct material_reader {
    horde_fbx_scene *scene;
    known_image *images;
} material_reader;

/* ---- Images ---- */

static image_file file_of(horde_fbx_file *file, const horde_fbx_object *object) {
    const horde_fbx_record *record = object ? object->record : NULL;
    const horde_fbx_record *content = horde_fbx_child(file, record, "Content");
    const horde_fbx_record *absolute = horde_fbx_child(file, record, "FileName");
    return (image_file){
        horde_fbx_child_value(file, record, "RelativeFilename").bytes,
        horde_fbx_value_at(file, absolute ? absolute : horde_fbx_child(file, record, "Filename"), 0).bytes,
        horde_fbx_value_at(file, content, 0).bytes.size ? content : NULL};
}

static bool is_named(image_file image) {
    return image.relative.size || image.absolute.size;
}

static bool same_file(horde_fbx_file *file, image_file a, image_file b) {
    horde_fbx_spend(file, 4 + (a.relative.size + a.absolute.size) / 16);
    bool same_names = horde_fbx_same(a.relative, b.relative) && horde_fbx_same(a.absolute, b.absolute);
    return same_names && (is_named(a) || a.content == b.content);
}

/* A texture's file is that of its "video", if it has one. */
static image_file find_file(horde_fbx_file *file, const horde_fbx_object *texture) {
    image_file own = file_of(file, texture), video = file_of(file, horde_fbx_linked(file, texture, "Video", NULL));
    return video.content || is_named(video) ? video : own;
}

/* Of several videos that embed one file, only one holds its bytes. */
static const horde_fbx_record *find_content(const horde_fbx_scene *scene, image_file image) {
    for (uint32_t i = 0; !image.content && i < scene->objects.count && horde_fbx_spend(scene->file, 2); i++) {
        if (horde_fbx_is_a(&scene->objects.items[i], "Video", NULL)) {
            image_file other = file_of(scene->file, &scene->objects.items[i]);
            image.content = same_file(scene->file, image, other) ? other.content : NULL;
        }
    }
    return image.content;
}

/* Text holds it as base64, in pieces that may each end in padding. */
static horde_status load_content(horde_fbx_file *file, const horde_fbx_record *content, horde_bytes *bytes) {
    static const char scheme[] = "data:;base64,";
    if (file->binary) {
        *bytes = horde_fbx_value_at(file, content, 0).bytes;
        return HORDE_OK;
    }
    uint8_t *whole;
    char *uri;
    HORDE_FBX_TEMPORARY(file, whole, content->values.size);
    HORDE_FBX_TEMPORARY(file, uri, sizeof scheme + content->values.size);
    memcpy(uri, scheme, sizeof scheme);
    *bytes = (horde_bytes){whole, 0};
    horde_bytes rest = content->values, decoded;
    size_t size = strlen(scheme);
    for (horde_fbx_value piece; horde_fbx_take_value(file, &rest, &piece);) {
        memcpy(uri + size, piece.bytes.data, piece.bytes.size);
        size += piece.bytes.size;
        uri[size] = 0;
        if (uri[size - 1] == '=' || !rest.size) {
            HORDE_TRY(horde_load_reference(file->source, uri, true, &decoded));
            memcpy(whole + bytes->size, decoded.data, decoded.size);
            bytes->size += decoded.size;
            size = strlen(scheme);
        }
    }
    return HORDE_OK;
}

static void copy_path(horde_bytes name, char path[MAX_PATH_BYTES]) {
    snprintf(path, MAX_PATH_BYTES, "%.*s", name.size < MAX_PATH_BYTES ? (int)name.size : MAX_PATH_BYTES,
             (const char *)name.data);
}

static horde_status decode_image(const horde_fbx_scene *scene, image_file from, uint32_t *image) {
    horde_source *source = scene->file->source;
    const horde_fbx_record *content = find_content(scene, from);
    char path[MAX_PATH_BYTES], other[MAX_PATH_BYTES];
    copy_path(from.relative.size ? from.relative : from.absolute, path);
    copy_path(from.absolute, other);
    horde_bytes bytes;
    horde_status status =
        content ? load_content(scene->file, content, &bytes) : horde_load_reference(source, path, true, &bytes);
    if (status != HORDE_OK && status != HORDE_ERROR_MEMORY && !content && *other && strcmp(path, other) != 0) {
        /* If neither is found, the relative name makes the better message. */
        horde_error first = *source->import->error;
        horde_status second = horde_load_reference(source, other, true, &bytes);
        status = second == HORDE_OK || second == HORDE_ERROR_MEMORY ? second : status;
        *source->import->error = second == HORDE_ERROR_MEMORY ? *source->import->error : first;
    }
    return status == HORDE_OK ? horde_add_image(source, horde_file_name(path), bytes, image) : status;
}

/* Sets wanted->image, to HORDE_NONE with a warning if the file cannot be had. */
static horde_status get_image(material_reader *self, known_image *wanted) {
    horde_fbx_file *file = self->scene->file;
    wanted->image = HORDE_NONE;
    for (const known_image *known = self->images; known && !file->exhausted; known = known->next) {
        if (same_file(file, known->file, wanted->file) && known->merged == wanted->merged &&
            known->base == wanted->base) {
            wanted->image = known->image;
            return HORDE_OK;
        }
    }
    HORDE_TRY(horde_texture_error_to_warning(file->source, decode_image(self->scene, wanted->file, &wanted->image)));
    horde_fbx_free_temporaries(file);
    if (wanted->merged && wanted->image != HORDE_NONE) {
        HORDE_TRY(horde_merge_opacity_map(file->source, wanted->image, wanted->base));
    }
    wanted->next = self->images;
    HORDE_SCRATCH(file->source, self->images, 1);
    *self->images = *wanted;
    return HORDE_OK;
}

/* ---- Textures ---- */

/* A layered texture, or a node that corrects colours, stands for the first file texture that feeds it. */
static const horde_fbx_object *file_texture(horde_fbx_file *file, const horde_fbx_object *texture) {
    for (int depth = 0; texture && depth < MAX_TEXTURE_NESTING; depth++) {
        image_file image = find_file(file, texture);
        if (is_named(image) || image.content) {
            return texture;
        }
        const horde_fbx_object *inner = horde_fbx_linked(file, texture, "Texture", NULL);
        texture = inner ? inner : horde_fbx_linked(file, texture, "LayeredTexture", NULL);
    }
    return NULL;
}

static bool names_slot(horde_bytes property, const char *slot) {
    size_t size = strlen(slot);
    return property.size >= size && memcmp(property.data + property.size - size, slot, size) == 0 &&
           (property.size == size || property.data[property.size - size - 1] == '|');
}

static const horde_fbx_object *find_texture(horde_fbx_file *file, const horde_fbx_object *material,
                                            const char *const *slots) {
    for (; *slots; slots++) {
        for (const horde_fbx_link *link = material->links; link && horde_fbx_spend(file, 2); link = link->next) {
            const horde_fbx_object *texture =
                names_slot(link->property, *slots) ? file_texture(file, link->from) : NULL;
            if (texture) {
                return texture;
            }
        }
    }
    return NULL;
}

static horde_status read_texture(material_reader *self, const horde_fbx_object *object, horde_texture *texture) {
    horde_fbx_file *file = self->scene->file;
    if (!object) {
        return HORDE_OK;
    }
    known_image wanted = {.file = find_file(file, object)};
    HORDE_TRY(get_image(self, &wanted));
    texture->image = wanted.image;
    texture->wrap_u = horde_fbx_number(file, object, "WrapModeU", 0) == 1 ? HORDE_WRAP_CLAMP : HORDE_WRAP_REPEAT;
    texture->wrap_v = horde_fbx_number(file, object, "WrapModeV", 0) == 1 ? HORDE_WRAP_CLAMP : HORDE_WRAP_REPEAT;
    return HORDE_OK;
}

/* An opacity map that is a file of its own, as hair and lashes often have, becomes the base texture's alpha. */
static horde_status read_opacity(material_reader *self, const horde_fbx_object *map, const horde_fbx_object *base,
                                 horde_material *material) {
    horde_fbx_file *file = self->scene->file;
    known_image wanted = {.file = find_file(file, map), .merged = true, .base = material->base_texture.image};
    material->flags |= HORDE_MATERIAL_BLENDED;
    if (!base || !same_file(file, wanted.file, find_file(file, base))) {
        HORDE_TRY(get_image(self, &wanted));
        material->base_texture.image = wanted.image == HORDE_NONE ? wanted.base : wanted.image;
    }
    return HORDE_OK;
}

static void read_placement(horde_fbx_file *file, const horde_fbx_object *texture, horde_fbx_material *material) {
    double move[2] = {0}, degrees[3] = {0}, scale[2] = {1, 1};
    horde_fbx_numbers(file, texture, "Translation", move, 2);
    horde_fbx_numbers(file, texture, "Rotation", degrees, 3);
    horde_fbx_numbers(file, texture, "Scaling", scale, 2);
    double cosine = cos(degrees[2] * (GLM_PI / 180)), sine = sin(degrees[2] * (GLM_PI / 180));
    const double rows[6] = {cosine * scale[0], -sine * scale[1], move[0], sine * scale[0], cosine * scale[1], move[1]};
    memcpy(material->uv_transform, rows, sizeof rows);
    material->uv_set = horde_fbx_string(file, texture, "UVSet");
}

/* ---- Materials ---- */

static void read_color(horde_fbx_file *file, const horde_fbx_object *material, const char *name, const char *factor,
                       float color[3]) {
    double rgb[3] = {color[0], color[1], color[2]};
    double scale = horde_fbx_numbers(file, material, name, rgb, 3) ? horde_fbx_number(file, material, factor, 1) : 1;
    for (int i = 0; i < 3; i++) {
        color[i] = horde_saturate((float)(rgb[i] * scale));
    }
}

static horde_status read_material(material_reader *self, const horde_fbx_object *object, horde_fbx_material *result) {
    horde_fbx_file *file = self->scene->file;
    char *name;
    HORDE_TRY(horde_fbx_copy_text(file, object->name, &name));
    HORDE_TRY(horde_add_material(file->source, name, &result->index));
    horde_material *material = &file->source->rig.materials[result->index];
    const horde_fbx_object *base = find_texture(file, object, base_slots),
                           *glow = find_texture(file, object, emissive_slots);
    HORDE_TRY(read_texture(self, base, &material->base_texture));
    HORDE_TRY(read_texture(self, find_texture(file, object, normal_slots), &material->normal_texture));
    HORDE_TRY(read_texture(self, glow, &material->emissive_texture));

    /* Here a texture takes the place of a colour, where in glTF it multiplies it. The colour stands in for a missing
     * texture, unless it is the black that 3ds Max leaves under one. */
    result->textured = base != NULL;
    if (material->base_texture.image == HORDE_NONE) {
        read_color(file, object, "DiffuseColor", "DiffuseFactor", material->base_color);
        read_color(file, object, "Maya|baseColor", "Maya|base", material->base_color);
        read_color(file, object, "3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight", material->base_color);
    }
    if (base && glm_vec3_max(material->base_color) < 0.01F) {
        glm_vec3_fill(material->base_color, 0.5F);
    }
    if (material->emissive_texture.image != HORDE_NONE) {
        glm_vec3_one(material->emissive);
    } else if (!glow) {
        read_color(file, object, "EmissiveColor", "EmissiveFactor", material->emissive);
    }
    /* Exporters disagree on which end of a plain opacity is clear, so only a texture's is believed. */
    const horde_fbx_object *opacity = find_texture(file, object, opacity_slots);
    if (base || opacity) {
        read_placement(file, base ? base : opacity, result);
    }
    return opacity ? read_opacity(self, opacity, base, material) : HORDE_OK;
}

horde_status horde_fbx_read_materials(horde_fbx_scene *scene, horde_fbx_material **materials) {
    static const horde_fbx_material plain = {.index = HORDE_NONE, .uv_transform = {1, 0, 0, 0, 1, 0}};
    material_reader self = {scene, NULL};
    uint32_t count = 1;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        count += horde_fbx_is_a(&scene->objects.items[i], "Material", NULL);
    }
    HORDE_SCRATCH(scene->file->source, *materials, count);
    (*materials)[0] = plain;
    count = 1;
    for (const horde_fbx_model *model = scene->models; model < scene->models + scene->model_count; model++) {
        if (!model->geometry) {
            continue;
        }
        HORDE_FBX_EACH_LINK(scene->file, link, model->object, "Material", NULL) {
            if (link->from->index == HORDE_NONE) {
                (*materials)[link->from->index = count++] = plain;
                HORDE_TRY(read_material(&self, link->from, &(*materials)[link->from->index]));
            }
        }
    }
    return HORDE_OK;
}
