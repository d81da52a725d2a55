/* Buffers and their views, with meshopt compression undone. */
#include "import/files.h"
#include "import/gltf.h"

#include <meshoptimizer.h>
#include <string.h>

static horde_status load_buffer(horde_gltf *gltf, horde_gltf_item buffer, horde_bytes *bytes) {
    const char *uri = horde_gltf_text(buffer.json, "uri", NULL);
    horde_bytes loaded = gltf->binary_chunk;
    if (uri) {
        HORDE_TRY(horde_load_reference(gltf->source, uri, false, &loaded));
    } else if (buffer.index != 0 || !loaded.data) {
        return HORDE_DAMAGED(gltf->source, "buffers[%u] has no data", buffer.index);
    }
    uint64_t size = horde_gltf_size(buffer.json, "byteLength", loaded.size);
    if (size > loaded.size) {
        return HORDE_DAMAGED(gltf->source, "buffers[%u] (%.100s) is cut short: its %zu bytes are under its byteLength",
                             buffer.index, !uri || strchr(uri, ',') ? "embedded" : uri, loaded.size);
    }
    *bytes = loaded;
    return HORDE_OK;
}

/* `range` is a buffer view, or its meshopt extension, which has the same members. */
static horde_status slice(horde_gltf *gltf, const json_t *range, uint32_t view, horde_bytes *bytes) {
    horde_gltf_item buffer;
    HORDE_TRY(horde_gltf_lookup(gltf, json_object_get(range, "buffer"), "buffers", &buffer));
    horde_bytes *whole = &gltf->buffers[buffer.index];
    if (!whole->data) {
        HORDE_TRY(load_buffer(gltf, buffer, whole));
    }
    uint64_t offset = horde_gltf_size(range, "byteOffset", 0);
    uint64_t size = horde_gltf_size(range, "byteLength", HORDE_GLTF_BAD_SIZE);
    if (offset + size > whole->size) {
        return HORDE_DAMAGED(gltf->source, "bufferViews[%u] runs past the end of its buffer", view);
    }
    *bytes = (horde_bytes){whole->data + offset, (size_t)size};
    return HORDE_OK;
}

typedef void meshopt_filter(void *data, size_t count, size_t stride);
typedef int meshopt_decoder(void *data, size_t count, size_t stride, const unsigned char *packed, size_t size);

/* The library asserts on sizes that the extension forbids, so both of these refuse them first. */
static meshopt_decoder *find_decoder(const char *mode, uint64_t count, uint64_t stride) {
    bool index_sized = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride > 0 && stride <= 256 && stride % 4 == 0) {
        return meshopt_decodeVertexBuffer;
    }
    if (strcmp(mode, "TRIANGLES") == 0 && index_sized && count % 3 == 0) {
        return meshopt_decodeIndexBuffer;
    }
    return strcmp(mode, "INDICES") == 0 && index_sized ? meshopt_decodeIndexSequence : NULL;
}

static meshopt_filter *find_filter(const char *name, uint64_t stride) {
    if (strcmp(name, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8)) {
        return meshopt_decodeFilterOct;
    }
    if (strcmp(name, "QUATERNION") == 0 && stride == 8) {
        return meshopt_decodeFilterQuat;
    }
    return strcmp(name, "EXPONENTIAL") == 0 && stride % 4 == 0 ? meshopt_decodeFilterExp : NULL;
}

static horde_status decompress(horde_gltf *gltf, const json_t *compression, horde_gltf_item view, horde_bytes *bytes) {
    horde_bytes packed;
    HORDE_TRY(slice(gltf, compression, view.index, &packed));
    uint64_t count = horde_gltf_size(compression, "count", 0), stride = horde_gltf_size(compression, "byteStride", 0);
    const char *filter_name = horde_gltf_text(compression, "filter", "NONE");
    meshopt_decoder *decode = find_decoder(horde_gltf_text(compression, "mode", ""), count, stride);
    meshopt_filter *filter = find_filter(filter_name, stride);
    bool newer = strcmp(filter_name, "COLOR") == 0;
    if (!decode || !count || (!filter && !newer && strcmp(filter_name, "NONE") != 0)) {
        return HORDE_DAMAGED(gltf->source, "bufferViews[%u] has an invalid meshopt mode, filter, count or stride",
                             view.index);
    }
    HORDE_TRY(horde_check_limit(gltf->source, count * stride, HORDE_MAX_FILE_BYTES, "bytes in a buffer view"));
    uint8_t *data;
    HORDE_SCRATCH(gltf->source, data, count * stride);
    int result = newer ? -1 : decode(data, (size_t)count, (size_t)stride, packed.data, packed.size);
    if (newer || (result == -1 && packed.size && packed.data[0] == 0xA1)) {
        /* Version 1 of the vertex codec, or the colour filter. The file may hold a plain copy too. */
        return slice(gltf, view.json, view.index, bytes) == HORDE_OK
                   ? HORDE_OK
                   : HORDE_REFUSE(gltf->source, HORDE_ERROR_UNSUPPORTED,
                                  "uses a part of KHR_meshopt_compression that Horde does not read; compress it as "
                                  "EXT_meshopt_compression");
    }
    if (result != 0) {
        return HORDE_DAMAGED(gltf->source, "the meshopt data of bufferViews[%u] is damaged", view.index);
    }
    if (filter) {
        filter(data, (size_t)count, (size_t)stride);
    }
    *bytes = (horde_bytes){data, (size_t)(count * stride)};
    return HORDE_OK;
}

horde_status horde_gltf_view(horde_gltf *gltf, const json_t *reference, horde_bytes *bytes) {
    horde_gltf_item view;
    HORDE_TRY(horde_gltf_lookup(gltf, reference, "bufferViews", &view));
    horde_bytes *known = &gltf->views[view.index];
    if (!known->data) {
        const json_t *compression = horde_gltf_extension(view.json, "EXT_meshopt_compression");
        compression = compression ? compression : horde_gltf_extension(view.json, "KHR_meshopt_compression");
        HORDE_TRY(compression ? decompress(gltf, compression, view, known) : slice(gltf, view.json, view.index, known));
    }
    *bytes = *known;
    return HORDE_OK;
}
