/* The glTF container: GLB chunks, the JSON text, the version and extensions. */
#include "import/gltf.h"

#include "import/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

horde_status horde_gltf_lookup(const horde_gltf *gltf, const json_t *reference, const char *list,
                               horde_gltf_item *item) {
    const json_t *items = json_object_get(gltf->root, list);
    uint64_t index = horde_gltf_size(reference, NULL, HORDE_GLTF_BAD_SIZE);
    if (index == HORDE_GLTF_BAD_SIZE) {
        return HORDE_DAMAGED(gltf->source, "an index into \"%s\" is missing, or out of range", list);
    }
    *item = (horde_gltf_item){json_array_get(items, (size_t)index), (uint32_t)index};
    if (!json_is_object(item->json)) {
        return HORDE_DAMAGED(gltf->source, "%s[%u] is out of range, or not an object: \"%s\" has %zu", list,
                             item->index, list, json_array_size(items));
    }
    return HORDE_OK;
}

horde_status horde_gltf_number(const horde_gltf *gltf, const json_t *json, const char *key, float *value) {
    if (json && !(json_is_number(json) && fabs(json_number_value(json)) <= HORDE_MAX_MAGNITUDE)) {
        return HORDE_DAMAGED(gltf->source, "a \"%s\" holds something that is not a number below 1e12", key);
    }
    *value = json ? (float)json_number_value(json) : *value;
    return HORDE_OK;
}

horde_status horde_gltf_numbers(const horde_gltf *gltf, const json_t *object, const char *key, float *values,
                                size_t count) {
    const json_t *list = json_object_get(object, key);
    if (list && !json_is_null(list) && (json_is_array(list) ? json_array_size(list) : 1) != count) {
        return HORDE_DAMAGED(gltf->source, "a \"%s\" is not %zu number%s", key, count, count > 1 ? "s" : "");
    }
    for (size_t i = 0; !json_is_null(list) && i < count; i++) {
        HORDE_TRY(horde_gltf_number(gltf, json_is_array(list) ? json_array_get(list, i) : list, key, &values[i]));
    }
    return HORDE_OK;
}

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static horde_status split_glb(horde_gltf *gltf, horde_bytes file, horde_bytes *text) {
    enum {
        FILE_HEADER = 12,
        CHUNK_HEADER = 8
    };
    if (file.size < FILE_HEADER + CHUNK_HEADER) {
        return HORDE_DAMAGED(gltf->source, "is cut short inside its GLB header");
    }
    if (word_at(file.data + 4) != 2) {
        return HORDE_REFUSE(gltf->source, HORDE_ERROR_UNSUPPORTED, "is GLB version %u; export it as glTF 2.0",
                            word_at(file.data + 4));
    }
    size_t size = word_at(file.data + 8);
    if (size > file.size) {
        return HORDE_DAMAGED(gltf->source, "is cut short: it has %zu of its %zu bytes", file.size, size);
    }
    *text = (horde_bytes){0};
    for (size_t at = FILE_HEADER; at + CHUNK_HEADER <= size;) {
        horde_bytes chunk = {file.data + at + CHUNK_HEADER, word_at(file.data + at)};
        if (chunk.size > size - at - CHUNK_HEADER) {
            return HORDE_DAMAGED(gltf->source, "a GLB chunk runs past the end of the file");
        }
        if (!text->data && memcmp(file.data + at + 4, "JSON", 4) == 0) {
            *text = chunk;
        } else if (!gltf->binary_chunk.data && memcmp(file.data + at + 4, "BIN", 4) == 0) {
            gltf->binary_chunk = chunk;
        }
        at += CHUNK_HEADER + chunk.size;
    }
    return text->data ? HORDE_OK : HORDE_DAMAGED(gltf->source, "is a GLB file with no JSON chunk");
}

static horde_status parse(horde_gltf *gltf, horde_bytes bytes) {
    bytes = horde_skip_byte_order_mark(bytes);
    const char *text = (const char *)bytes.data;
    size_t size = bytes.size;
    while (size && (text[size - 1] == 0 || text[size - 1] == '\x1A')) { /* padding, or DOS's end of file */
        size--;
    }
    size_t repaired_size = horde_repair_utf8(text, size, NULL);
    if (repaired_size != size) {
        char *repaired;
        HORDE_SCRATCH(gltf->source, repaired, repaired_size);
        size = horde_repair_utf8(text, size, repaired);
        text = repaired;
    }
    json_error_t fault;
    errno = 0;
    gltf->root = json_loadb(text, size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    if (gltf->root) {
        return HORDE_OK;
    }
    if (errno == ENOMEM || !fault.text[0]) { /* Jansson reports running out of memory in both ways */
        return HORDE_NO_MEMORY(gltf->source);
    }
    bool cut = json_error_code(&fault) == json_error_premature_end_of_input ||
               ((size_t)fault.position >= size && size && text[size - 1] != '}');
    return HORDE_DAMAGED(gltf->source, "%s: line %d, column %d: %s", cut ? "is cut short" : "is not valid JSON",
                         fault.line, fault.column, fault.text);
}

static bool is_known(const char *extension) {
    static const char *const known[] = {
        "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression", "KHR_mesh_quantization",
        "KHR_texture_transform", "EXT_texture_webp", "KHR_animation_pointer", "KHR_materials_unlit",
        "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness", "KHR_node_visibility",
        "EXT_mesh_gpu_instancing", "KHR_materials_variants",
        /* These refine shading that Horde does not do, or are notes about the file. */
        "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
        "KHR_materials_diffuse_transmission", "KHR_materials_dispersion", "KHR_materials_ior",
        "KHR_materials_iridescence", "KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission",
        "KHR_materials_volume", "KHR_xmp_json_ld", "KHR_node_hoverability", "KHR_node_selectability"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(extension, known[i]) == 0) {
            return true;
        }
    }
    return false;
}

static horde_status check_version_and_extensions(const horde_gltf *gltf) {
    const json_t *asset = json_object_get(gltf->root, "asset");
    const char *version = horde_gltf_text(asset, "version", NULL);
    if (!version) {
        return HORDE_DAMAGED(gltf->source, "is JSON but not glTF: it has no asset.version");
    }
    const char *least = horde_gltf_text(asset, "minVersion", "2.0");
    if (strtol(version, NULL, 10) != 2 || strcmp(least, "2.0") != 0) {
        return HORDE_REFUSE(gltf->source, HORDE_ERROR_UNSUPPORTED, "is glTF version %s; export it as glTF 2.0",
                            version);
    }
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        /* A file that lends its clips is not drawn. */
        bool unused = name && gltf->source->lender && (strstr(name, "_texture_") || strstr(name, "_materials_"));
        if (name && !is_known(name) && !unused) {
            return HORDE_REFUSE(gltf->source, HORDE_ERROR_UNSUPPORTED,
                                "requires the extension %s, which Horde does not read; export it without", name);
        }
    }
    const json_t *used = json_object_get(gltf->root, "extensionsUsed");
    for (size_t i = 0; !gltf->source->lender && i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        /* Texture formats get no note here: the material reader warns if one has no fallback. */
        if (name && !is_known(name) && !strstr(name, "_texture_")) {
            horde_source_report(gltf->source, HORDE_BAKE_NOTE,
                                "is baked without its extension %.100s, which Horde does not read", name);
        }
    }
    return HORDE_OK;
}

static horde_status read_document(horde_gltf *gltf) {
    horde_source *source = gltf->source;
    HORDE_TRY(check_version_and_extensions(gltf));
    HORDE_SCRATCH(source, gltf->buffers, horde_gltf_count(gltf->root, "buffers"));
    HORDE_SCRATCH(source, gltf->views, horde_gltf_count(gltf->root, "bufferViews"));
    HORDE_SCRATCH(source, gltf->arrays, horde_gltf_count(gltf->root, "accessors"));
    source->has_meshes = horde_gltf_count(gltf->root, "meshes") > 0;
    source->rig.turn = horde_gltf_extension(gltf->root, "VRM") ? 180 : 0; /* before version 1, VRM faces -Z */
    HORDE_TRY(horde_gltf_read_nodes(gltf));
    HORDE_TRY(horde_gltf_read_humanoid(gltf));
    HORDE_TRY_IN_ZONE(gltf_meshes, source->lender ? horde_gltf_read_bind_pose(gltf) : horde_gltf_read_meshes(gltf));
    HORDE_TRY_IN_ZONE(gltf_clips, horde_gltf_read_clips(gltf));
    return HORDE_OK;
}

horde_status horde_read_gltf(horde_source *source, horde_bytes file) {
    horde_gltf gltf = {.source = source};
    horde_bytes text = file;
    if (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0) {
        HORDE_TRY(split_glb(&gltf, file, &text));
    }
    HORDE_TRY_IN_ZONE(gltf_parse_json, parse(&gltf, text));
    horde_status status = read_document(&gltf);
    json_decref(gltf.root);
    return status;
}
