/* A mesh level and its materials as a binary glTF file. */
#include "base/error.h"
#include "cli/export/job.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    NEAREST = 9728,
    LINEAR = 9729,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    LOOKUP_UV_SET = 1
};

typedef struct document {
    const export_job *job;
    const horde_asset_info *info;
    const horde_level *level;
    uint32_t *point_of; /* for each of the level's vertices */
    uint32_t *image_of; /* for each of the asset's images: 1 + its place here, or 0 */
    json_t *root;
    json_t *attributes; /* that all primitives have */
    FILE *binary;
    bool failed; /* when out of memory */
} document;

/* Steals the reference to `value`, as the functions below do. */
static void set(document *self, json_t *object, const char *key, json_t *value) {
    self->failed |= json_object_set_new(object, key, value) != 0;
}

/* Appends to a top-level array, creating it on demand because glTF forbids empty ones. Returns the index. */
static int add(document *self, const char *key, json_t *value) {
    if (!json_object_get(self->root, key)) {
        set(self, self->root, key, json_array());
    }
    json_t *array = json_object_get(self->root, key);
    self->failed |= json_array_append_new(array, value) != 0;
    return (int)json_array_size(array) - 1;
}

/* Adds a buffer view of the bytes written since `start`, and returns its index. */
static int end_view(document *self, long start, int target) {
    json_int_t length = ftell(self->binary) - start;
    fwrite("\0\0\0", 1, (size_t)(-length & 3), self->binary);
    return add(self, "bufferViews",
               json_pack("{si sI sI so*}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength", length, "target",
                         target ? json_integer(target) : NULL));
}

static json_t *end_accessor(document *self, long start, int component, uint32_t count, const char *type) {
    int view = end_view(self, start, component == UNSIGNED_INT ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    return json_integer(add(self, "accessors",
                            json_pack("{si si sb si ss}", "bufferView", view, "componentType", component, "normalized",
                                      component == UNSIGNED_SHORT, "count", count, "type", type)));
}

/* `values` holds 2 or 3 floats for each point. */
static json_t *add_point_values(document *self, const void *values, size_t floats) {
    long start = ftell(self->binary);
    for (uint32_t i = 0; i < self->level->vertex_count; i++) {
        fwrite((const float *)values + self->point_of[i] * floats, sizeof(float), floats, self->binary);
    }
    return end_accessor(self, start, FLOAT, self->level->vertex_count, floats == 2 ? "VEC2" : "VEC3");
}

static json_t *add_positions(document *self) {
    horde_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < (size_t)self->job->mesh.point_count * 3; i++) {
        bounds.min[i % 3] = fminf(bounds.min[i % 3], self->job->positions[i / 3][i % 3]);
        bounds.max[i % 3] = fmaxf(bounds.max[i % 3], self->job->positions[i / 3][i % 3]);
    }
    json_t *index = add_point_values(self, self->job->positions, 3);
    json_t *accessor = json_array_get(json_object_get(self->root, "accessors"), (size_t)json_integer_value(index));
    set(self, accessor, "min", horde_vector_json(bounds.min));
    set(self, accessor, "max", horde_vector_json(bounds.max));
    return index;
}

static const float identity[6] = {1, 0, 0, 1, 0, 0};

static json_t *add_uvs(document *self, const float matrix[6]) {
    long start = ftell(self->binary);
    for (uint32_t i = 0; i < self->level->vertex_count; i++) {
        const float *uv = self->info->vertices[self->level->first_vertex + i].uv;
        float moved[2] = {matrix[0] * uv[0] + matrix[2] * uv[1] + matrix[4],
                          matrix[1] * uv[0] + matrix[3] * uv[1] + matrix[5]};
        fwrite(moved, sizeof moved, 1, self->binary);
    }
    return end_accessor(self, start, FLOAT, self->level->vertex_count, "VEC2");
}

static json_t *add_colors(document *self) {
    long start = ftell(self->binary);
    for (uint32_t i = 0; i < self->level->vertex_count; i++) {
        fwrite(self->info->vertices[self->level->first_vertex + i].color, sizeof(uint16_t), 4, self->binary);
    }
    return end_accessor(self, start, UNSIGNED_SHORT, self->level->vertex_count, "VEC4");
}

static int add_image(document *self, uint32_t image) {
    if (!self->image_of[image]) {
        long start = ftell(self->binary);
        self->failed |= !export_write_png(self->binary, &self->info->images[image], 4);
        json_t *entry = json_pack("{si ss}", "bufferView", end_view(self, start, 0), "mimeType", "image/png");
        self->image_of[image] = (uint32_t)add(self, "images", entry) + 1;
    }
    return (int)self->image_of[image] - 1;
}

static int min_filter(uint8_t minify) {
    int nearest = minify & HORDE_MINIFY_NEAREST ? 1 : 0;
    if (minify & HORDE_MINIFY_NO_MIPMAPS) {
        return nearest ? NEAREST : LINEAR;
    }
    /* The four with mipmaps are numbered in the order of these two bits. */
    return LINEAR_MIPMAP_LINEAR - nearest - (minify & HORDE_MINIFY_NEAREST_MIPMAP ? 2 : 0);
}

/* Returns a reference to the texture, or NULL for none. One with its own transform gets a UV set in `attributes`. */
static json_t *add_texture(document *self, const horde_texture *texture, const float matrix[6], json_t *attributes) {
    static const int wraps[] = {REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT};
    if (texture->image == HORDE_NONE) {
        return NULL;
    }
    int sampler =
        add(self, "samplers",
            json_pack("{si si si si}", "magFilter", texture->nearest ? NEAREST : LINEAR, "minFilter",
                      min_filter(texture->minify), "wrapS", wraps[texture->wrap_u], "wrapT", wraps[texture->wrap_v]));
    int index =
        add(self, "textures", json_pack("{si si}", "sampler", sampler, "source", add_image(self, texture->image)));
    bool moved = false;
    for (int i = 0; i < 6; i++) {
        moved |= matrix[i] != identity[i];
    }
    int uv_set = 0;
    if (moved) {
        uv_set = LOOKUP_UV_SET + (json_object_get(attributes, "TEXCOORD_2") ? 2 : 1);
        set(self, attributes, uv_set == 2 ? "TEXCOORD_2" : "TEXCOORD_3", add_uvs(self, matrix));
    }
    json_t *reference = json_pack("{si si}", "index", index, "texCoord", uv_set);
    self->failed |= !reference;
    return reference;
}

static void extend(document *self, json_t *material, const char *name, json_t *value) {
    json_t *used = json_object_get(self->root, "extensionsUsed");
    bool listed = false;
    for (size_t i = 0; i < json_array_size(used); i++) {
        listed |= strcmp(json_string_value(json_array_get(used, i)), name) == 0;
    }
    if (!listed) {
        add(self, "extensionsUsed", json_string(name));
    }
    set(self, material, "extensions", json_pack("{so}", name, value));
}

static int add_material(document *self, const horde_material *source, json_t *attributes) {
    float strength = fmaxf(fmaxf(source->emissive[0], source->emissive[1]), fmaxf(source->emissive[2], 1));
    float base[4];
    float emissive[3];
    for (int i = 0; i < 4; i++) {
        base[i] = horde_clamp(source->base_color[i], 0, 1);
    }
    for (int i = 0; i < 3; i++) {
        emissive[i] = horde_clamp(source->emissive[i] / strength, 0, 1);
    }
    json_t *base_texture = add_texture(self, &source->base_texture, identity, attributes);
    json_t *normal_texture = add_texture(self, &source->normal_texture, source->normal_transform, attributes);
    json_t *emissive_texture = add_texture(self, &source->emissive_texture, source->emissive_transform, attributes);
    if (normal_texture) {
        set(self, normal_texture, "scale", json_real(source->normal_scale));
    }
    json_t *material =
        json_pack("{s{s[ffff] so* si} so* so* so sb}", "pbrMetallicRoughness", "baseColorFactor", base[0], base[1],
                  base[2], base[3], "baseColorTexture", base_texture, "metallicFactor", 0, "normalTexture",
                  normal_texture, "emissiveTexture", emissive_texture, "emissiveFactor", horde_vector_json(emissive),
                  "doubleSided", (source->flags & HORDE_MATERIAL_DOUBLE_SIDED) != 0);
    if (source->flags & HORDE_MATERIAL_MASKED) {
        set(self, material, "alphaMode", json_string("MASK"));
        set(self, material, "alphaCutoff", json_real(fmaxf(source->alpha_cutoff, 0)));
    }
    if (source->flags & HORDE_MATERIAL_UNLIT) {
        extend(self, material, "KHR_materials_unlit", json_object());
    } else if (strength > 1) {
        extend(self, material, "KHR_materials_emissive_strength", json_pack("{sf}", "emissiveStrength", strength));
    }
    return add(self, "materials", material);
}

static json_t *add_primitive(document *self, const horde_part *part) {
    long start = ftell(self->binary);
    for (uint32_t i = 0; i < part->index_count; i++) {
        uint32_t index = self->info->indices[part->first_index + i] - self->level->first_vertex;
        fwrite(&index, sizeof index, 1, self->binary);
    }
    json_t *indices = end_accessor(self, start, UNSIGNED_INT, part->index_count, "SCALAR");
    json_t *attributes = json_copy(self->attributes);
    int material = add_material(self, &self->info->materials[part->material], attributes);
    return json_pack("{so so si}", "attributes", attributes, "indices", indices, "material", material);
}

static void add_mesh(document *self, float (*lookups)[2]) {
    const horde_level_mesh *mesh = &self->job->mesh;
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        self->point_of[mesh->sources[i / 3].indices[i % 3] - self->level->first_vertex] =
            mesh->triangles[i / 3].points[i % 3];
    }
    set(self, self->attributes, "POSITION", add_positions(self));
    set(self, self->attributes, "NORMAL", add_point_values(self, self->job->normals, 3));
    set(self, self->attributes, "TEXCOORD_0", add_uvs(self, identity));
    set(self, self->attributes, "TEXCOORD_1", add_point_values(self, lookups, 2));
    set(self, self->attributes, "COLOR_0", add_colors(self));
    json_t *primitives = json_array();
    for (uint32_t i = 0; i < self->level->part_count; i++) {
        const horde_part *part = &self->info->parts[self->level->first_part + i];
        if (part->index_count > 0) {
            self->failed |= json_array_append_new(primitives, add_primitive(self, part)) != 0;
        }
    }
    add(self, "meshes", json_pack("{so}", "primitives", primitives));
    add(self, "buffers", json_pack("{sI}", "byteLength", (json_int_t)ftell(self->binary)));
}

static horde_status write_container(export_job *job, export_name name, const char *text, const char *binary,
                                    size_t binary_size, horde_error *error) {
    size_t text_size = strlen(text);
    size_t padded = (text_size + 3) / 4 * 4;
    uint32_t start[] = {0x46546C67 /* glTF */, 2, 0, (uint32_t)padded, 0x4E4F534A /* JSON */};
    uint32_t middle[] = {(uint32_t)binary_size, 0x004E4942 /* BIN */};
    size_t size = sizeof start + padded + sizeof middle + binary_size;
    if (size > UINT32_MAX) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "%s: the mesh is too large for a GLB file", job->options->path);
    }
    start[2] = (uint32_t)size;
    char *bytes = malloc(size);
    if (!bytes) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    memcpy(bytes, start, sizeof start);
    memset(bytes + sizeof start, ' ', padded);
    memcpy(bytes + sizeof start, text, text_size); /* NOLINT(bugprone-not-null-terminated-result) */
    memcpy(bytes + sizeof start + padded, middle, sizeof middle);
    memcpy(bytes + size - binary_size, binary, binary_size);
    horde_status status = export_add_file(&job->folder, name, bytes, size, error);
    free(bytes);
    return status;
}

horde_status export_glb(export_job *job, export_name name, float (*lookups)[2], horde_error *error) {
    const horde_asset_info *info = job->mesh.info;
    const horde_level *level = info->levels;
    horde_memory_stream binary;
    document self = {
        .job = job,
        .info = info,
        .level = level,
        .point_of = calloc(level->vertex_count, sizeof *self.point_of),
        .image_of = calloc((size_t)info->image_count + 1, sizeof *self.image_of),
        .root = json_pack("{s{ss ss} si s[{s[i]}] s[{si ss}]}", "asset", "version", "2.0", "generator", "Horde",
                          "scene", 0, "scenes", "nodes", 0, "nodes", "mesh", 0, "name", job->folder.stem),
        .attributes = json_object(),
        .binary = horde_open_memory_stream(&binary),
    };
    self.failed = !self.point_of || !self.image_of || !self.binary;
    if (!self.failed) {
        add_mesh(&self, lookups);
    }
    self.failed |= !horde_close_memory_stream(&binary);
    char *text = self.failed ? NULL : json_dumps(self.root, JSON_COMPACT);
    horde_status status = text ? write_container(job, name, text, binary.bytes, binary.size, error)
                               : (horde_status)HORDE_OUT_OF_MEMORY(error);
    free(text);
    free(binary.bytes);
    free(self.point_of);
    free(self.image_of);
    json_decref(self.root);
    json_decref(self.attributes);
    return status;
}
