#include "glb.h"

#include <jansson.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VARIANTS "KHR_materials_variants"

enum {
    UNSIGNED_BYTE = 5121,
    UNSIGNED_SHORT = 5123,
    FLOAT = 5126,
    NO_TARGET = 0,
    VERTEX_TARGET = 34962,
    INDEX_TARGET = 34963
};

typedef struct document {
    json_t *accessors, *views;
    FILE *binary;
} document;

typedef struct element {
    const char *type;
    int component;
    size_t size;
} element;

static const element scalar = {"SCALAR", FLOAT, 4}, vector2 = {"VEC2", FLOAT, 8}, vector3 = {"VEC3", FLOAT, 12},
                     vector4 = {"VEC4", FLOAT, 16}, matrix = {"MAT4", FLOAT, 64},
                     four_joints = {"VEC4", UNSIGNED_BYTE, 4}, vertex_index = {"SCALAR", UNSIGNED_SHORT, 2};

static size_t padding(size_t size) {
    return (4 - size % 4) % 4;
}

static json_t *vector_json(vec3s vector) {
    return json_pack("[fff]", (double)vector.x, (double)vector.y, (double)vector.z);
}

/* Makes a buffer view of what has been written since `start`, and returns its index. */
static int add_view(document *file, long start, int target) {
    size_t size = (size_t)(ftell(file->binary) - start);
    fwrite("\0\0\0", 1, padding(size), file->binary);
    json_array_append_new(file->views,
                          json_pack("{si si si so*}", "buffer", 0, "byteOffset", (int)start, "byteLength", (int)size,
                                    "target", target == NO_TARGET ? NULL : json_integer(target)));
    return (int)json_array_size(file->views) - 1;
}

static int add_accessor(document *file, element kind, const void *data, int count, int target) {
    long start = ftell(file->binary);
    fwrite(data, kind.size, (size_t)count, file->binary);
    json_array_append_new(file->accessors,
                          json_pack("{si si si ss}", "bufferView", add_view(file, start, target), "componentType",
                                    kind.component, "count", count, "type", kind.type));
    return (int)json_array_size(file->accessors) - 1;
}

static void set_range(document *file, int accessor, json_t *low, json_t *high) {
    json_object_update_new(json_array_get(file->accessors, (size_t)accessor),
                           json_pack("{so so}", "min", low, "max", high));
}

static bool is_textured(const model *source) {
    bool textured = false;
    for (const material *each = source->materials; each->name; each++) {
        textured |= each->glows_in_places;
    }
    return textured;
}

static json_t *attributes_json(document *file, const model *source, const mesh *body) {
    int count = body->vertex_count;
    int positions = add_accessor(file, vector3, body->positions, count, VERTEX_TARGET);
    int normals = add_accessor(file, vector3, body->normals, count, VERTEX_TARGET);
    int colors = add_accessor(file, vector3, body->colors, count, VERTEX_TARGET);
    json_t *attributes = json_pack("{si si si}", "POSITION", positions, "NORMAL", normals, "COLOR_0", colors);
    if (is_textured(source)) {
        int uvs = add_accessor(file, vector2, body->uvs, count, VERTEX_TARGET);
        json_object_set_new(attributes, "TEXCOORD_0", json_integer(uvs));
    }
    if (source->clips) {
        int joints = add_accessor(file, four_joints, body->joints, count, VERTEX_TARGET);
        int weights = add_accessor(file, vector4, body->weights, count, VERTEX_TARGET);
        json_object_update_new(attributes, json_pack("{si si}", "JOINTS_0", joints, "WEIGHTS_0", weights));
    }

    vec3s low = body->positions[0], high = low;
    for (int i = 1; i < count; i++) {
        low = glms_vec3_minv(low, body->positions[i]);
        high = glms_vec3_maxv(high, body->positions[i]);
    }
    set_range(file, positions, vector_json(low), vector_json(high));
    return attributes;
}

/* Returns the `extensions` that hold the list, or NULL if it is empty. */
static json_t *variants_extension(const char *key, json_t *list) {
    if (!json_array_size(list)) {
        json_decref(list);
        return NULL;
    }
    return json_pack("{s{so}}", VARIANTS, key, list);
}

static json_t *mappings_json(const model *source, int replaced) {
    json_t *mappings = json_array();
    for (int i = 0; source->materials[i].name; i++) {
        const material *other = &source->materials[i];
        if (other->variant && other->replaces == replaced) {
            json_array_append_new(mappings, json_pack("{si s[i]}", "material", i, "variants", other->variant - 1));
        }
    }
    return variants_extension("mappings", mappings);
}

static json_t *mesh_json(document *file, const model *source, const mesh *body, int piece) {
    json_t *primitives = json_array();
    for (int i = 0; source->materials[i].name; i++) {
        mesh own = {0};
        mesh_extract(body, (part){piece, i}, &own);
        if (own.index_count) {
            json_t *attributes = attributes_json(file, source, &own);
            int indices = add_accessor(file, vertex_index, own.indices, own.index_count, INDEX_TARGET);
            json_array_append_new(primitives, json_pack("{so si si so*}", "attributes", attributes, "indices", indices,
                                                        "material", i, "extensions", mappings_json(source, i)));
        }
    }
    return json_pack("{ss so}", "name", source->pieces[piece], "primitives", primitives);
}

static void append_bytes(void *stream, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, stream);
}

static void add_glow_texture(document *file, json_t *root, const uint8_t glow[3]) {
    const uint8_t texels[] = {0, 0, 0, glow[0], glow[1], glow[2]};
    long start = ftell(file->binary);
    stbi_write_png_to_func(append_bytes, file->binary, 2, 1, 3, texels, 0);
    json_object_set_new(
        root, "images",
        json_pack("[{si ss}]", "bufferView", add_view(file, start, NO_TARGET), "mimeType", "image/png"));
    json_object_set_new(root, "textures", json_pack("[{si}]", "source", 0));
}

static void add_materials(document *file, json_t *root, const model *source) {
    json_t *materials = json_array();
    for (const material *each = source->materials; each->name; each++) {
        vec3s rgb = each->color;
        json_t *color = rgb.r > 0 ? json_pack("[ffff]", (double)rgb.r, (double)rgb.g, (double)rgb.b, 1.0) : NULL;
        json_t *texture = each->glows_in_places ? json_pack("{si}", "index", 0) : NULL;
        json_array_append_new(materials, json_pack("{ss s{si so*} so so*}", "name", each->name, "pbrMetallicRoughness",
                                                   "metallicFactor", 0, "baseColorFactor", color, "emissiveFactor",
                                                   vector_json(each->glow), "emissiveTexture", texture));
    }
    if (is_textured(source)) {
        add_glow_texture(file, root, source->glow_texel);
    }
    json_object_set_new(root, "materials", materials);
    if (source->variants) {
        json_t *names = json_array();
        for (const char *const *name = source->variants; *name; name++) {
            json_array_append_new(names, json_pack("{ss}", "name", *name));
        }
        json_object_update_new(root, json_pack("{s[s] so}", "extensionsUsed", VARIANTS, "extensions",
                                               variants_extension("variants", names)));
    }
}

static json_t *joints_json(void) {
    json_t *nodes = json_array();
    for (int i = 0; i < JOINT_COUNT; i++) {
        json_t *node =
            json_pack("{ss so}", "name", skeleton[i].name, "translation", vector_json(offset_from_parent(i)));
        json_array_append_new(nodes, node);
        if (skeleton[i].parent != NO_PARENT) {
            json_t *parent = json_array_get(nodes, (size_t)skeleton[i].parent);
            json_object_update_missing_new(parent, json_pack("{s[]}", "children"));
            json_array_append_new(json_object_get(parent, "children"), json_integer(i));
        }
    }
    return nodes;
}

static json_t *skin_json(document *file) {
    mat4s inverse_binds[JOINT_COUNT];
    json_t *joints = json_array();
    for (int i = 0; i < JOINT_COUNT; i++) {
        inverse_binds[i] = glms_translate_make(glms_vec3_negate(skeleton[i].rest));
        json_array_append_new(joints, json_integer(i));
    }
    return json_pack("{so si}", "joints", joints, "inverseBindMatrices",
                     add_accessor(file, matrix, inverse_binds, JOINT_COUNT, NO_TARGET));
}

typedef struct keyframes {
    float times[MAX_FRAMES];
    vec3s positions[MAX_FRAMES];
    versors rotations[JOINT_COUNT][MAX_FRAMES];
} keyframes;

static void sample(const clip *source, keyframes *keys) {
    for (int frame = 0; frame <= source->intervals; frame++) {
        /* A loop's last frame is its first, to the bit. */
        int posed_frame = source->loops && frame == source->intervals ? 0 : frame;
        pose controls = source->pose_at((float)posed_frame / (float)source->intervals);
        versors rotations[JOINT_COUNT];
        pose_solve(&controls, rotations);
        keys->times[frame] = (float)frame / FRAMES_PER_SECOND;
        keys->positions[frame] = controls.position;
        keys->positions[frame].y += controls.lift;
        for (int i = 0; i < JOINT_COUNT; i++) {
            keys->rotations[i][frame] = rotations[i];
        }
    }
}

static void add_channel(json_t *animation, int node, const char *path, int times, int values) {
    json_t *samplers = json_object_get(animation, "samplers");
    json_array_append_new(
        json_object_get(animation, "channels"),
        json_pack("{si s{si ss}}", "sampler", (int)json_array_size(samplers), "target", "node", node, "path", path));
    json_array_append_new(samplers, json_pack("{si si}", "input", times, "output", values));
}

static json_t *animation_json(document *file, const clip *source) {
    keyframes keys = {0};
    sample(source, &keys);
    int count = source->intervals + 1;
    int times = add_accessor(file, scalar, keys.times, count, NO_TARGET);
    set_range(file, times, json_pack("[f]", 0.0), json_pack("[f]", (double)keys.times[count - 1]));
    json_t *animation = json_pack("{ss s[] s[]}", "name", source->name, "samplers", "channels");
    add_channel(animation, HIPS, "translation", times, add_accessor(file, vector3, keys.positions, count, NO_TARGET));
    for (int i = 0; i < JOINT_COUNT; i++) {
        add_channel(animation, i, "rotation", times, add_accessor(file, vector4, keys.rotations[i], count, NO_TARGET));
    }
    return animation;
}

static json_t *gltf_json(FILE *binary, const model *source) {
    mesh body = {0};
    source->build(&body);
    mesh_finish(&body);

    document file = {json_array(), json_array(), binary};
    json_t *nodes = source->clips ? joints_json() : json_array(), *meshes = json_array();
    json_t *roots = source->clips ? json_pack("[i]", HIPS) : json_array();
    for (int piece = 0; source->pieces[piece]; piece++) {
        json_array_append_new(roots, json_integer((json_int_t)json_array_size(nodes)));
        json_array_append_new(nodes, json_pack("{ss si so*}", "name", source->pieces[piece], "mesh", piece, "skin",
                                               source->clips ? json_integer(0) : NULL));
        json_array_append_new(meshes, mesh_json(&file, source, &body, piece));
    }
    json_t *root = json_pack("{s{ss ss} si s[{so}] so so}", "asset", "version", "2.0", "generator", "Horde make-zombie",
                             "scene", 0, "scenes", "nodes", roots, "nodes", nodes, "meshes", meshes);
    if (source->clips) {
        json_object_update_new(root, json_pack("{s[o] s[]}", "skins", skin_json(&file), "animations"));
        for (const clip *const *each = source->clips; *each; each++) {
            json_array_append_new(json_object_get(root, "animations"), animation_json(&file, *each));
        }
    }
    add_materials(&file, root, source);
    json_object_update_new(root, json_pack("{so so s[{si}]}", "accessors", file.accessors, "bufferViews", file.views,
                                           "buffers", "byteLength", (int)ftell(binary)));
    return root;
}

static bool write_chunks(const char *path, const char *text, const char *binary, size_t binary_size) {
    FILE *output = fopen(path, "wb");
    if (!output) {
        return false;
    }
    size_t text_size = strlen(text) + padding(strlen(text));
    const uint32_t header[] = {0x46546c67, 2, (uint32_t)(28 + text_size + binary_size), (uint32_t)text_size,
                               0x4e4f534a};
    const uint32_t binary_header[] = {(uint32_t)binary_size, 0x004e4942};
    fwrite(header, sizeof header, 1, output);
    fprintf(output, "%-*s", (int)text_size, text);
    fwrite(binary_header, sizeof binary_header, 1, output);
    fwrite(binary, 1, binary_size, output);
    bool written = !ferror(output);
    return fclose(output) == 0 && written;
}

bool glb_write(const char *path, const model *source) {
    char *binary = NULL;
    size_t binary_size = 0;
    FILE *stream = open_memstream(&binary, &binary_size);
    if (!stream) {
        return false;
    }
    json_t *root = gltf_json(stream, source);
    char *text = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(9));
    bool written = fclose(stream) == 0 && text && write_chunks(path, text, binary, binary_size);
    free(text);
    free(binary);
    json_decref(root);
    return written;
}
