/* Accessors of every layout, as plain arrays of floats or integers. */
#include "import/draco.h"
#include "import/gltf.h"
#include "import/gltf_components.h"
#include "import/parts.h"

#include <math.h>
#include <string.h>

typedef struct element_format {
    uint64_t component;
    uint32_t component_size, width;
    bool normalized;
} element_format;

static uint32_t size_of_component(uint64_t component) {
    switch (component) {
    case HORDE_GLTF_BYTE:
    case HORDE_GLTF_UNSIGNED_BYTE:
        return 1;
    case HORDE_GLTF_SHORT:
    case HORDE_GLTF_UNSIGNED_SHORT:
        return 2;
    case HORDE_GLTF_UNSIGNED_INT:
    case HORDE_GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

/* The width is 0 for a type that nothing here reads. */
static element_format format_of(const json_t *accessor, const char *type) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    static const uint32_t widths[] = {1, 2, 3, 4, 16};
    element_format format = {.component = horde_gltf_size(accessor, "componentType", 0),
                             .normalized = json_is_true(json_object_get(accessor, "normalized"))};
    format.component_size = size_of_component(format.component);
    for (size_t i = 0; format.component_size && i < sizeof types / sizeof *types; i++) {
        format.width = strcmp(type, types[i]) == 0 ? widths[i] : format.width;
    }
    return format;
}

static uint32_t read_integer(const uint8_t *bytes, uint32_t size) {
    uint32_t low = size == 1 ? bytes[0] : bytes[0] | (uint32_t)bytes[1] << 8;
    return size == 4 ? low | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24 : low;
}

static float to_float(uint32_t bits, const element_format *format) {
    float value;
    switch (format->component) {
    case HORDE_GLTF_FLOAT:
        memcpy(&value, &bits, sizeof value);
        return value;
    case HORDE_GLTF_BYTE:
        return format->normalized ? fmaxf((float)(int8_t)bits / INT8_MAX, -1) : (float)(int8_t)bits;
    case HORDE_GLTF_SHORT:
        return format->normalized ? fmaxf((float)(int16_t)bits / INT16_MAX, -1) : (float)(int16_t)bits;
    default:
        return (float)bits / (format->normalized ? (float)(UINT32_MAX >> (32 - 8 * format->component_size)) : 1);
    }
}

/* Writes one element to array->floats, or to array->integers if that is the one allocated. */
static void convert(const uint8_t *element, const element_format *format, const horde_gltf_array *array, size_t index) {
    for (size_t i = 0; i < format->width; i++) {
        uint32_t bits = read_integer(element + i * format->component_size, format->component_size);
        if (array->floats) {
            array->floats[index * format->width + i] = to_float(bits, format);
        } else {
            array->integers[index * format->width + i] = bits;
        }
    }
}

typedef struct strided_bytes {
    const uint8_t *data;
    size_t stride;
} strided_bytes;

/* Finds and bounds-checks the bytes of `range`: the accessor itself, or its sparse indices or values. */
static horde_status locate(horde_gltf *gltf, uint32_t accessor, const json_t *range, uint64_t count,
                           const element_format *format, strided_bytes *elements) {
    const json_t *reference = json_object_get(range, "bufferView");
    horde_gltf_item view;
    horde_bytes bytes;
    HORDE_TRY(horde_gltf_lookup(gltf, reference, "bufferViews", &view));
    HORDE_TRY(horde_gltf_view(gltf, reference, &bytes));
    uint64_t size = (uint64_t)format->component_size * format->width;
    uint64_t offset = horde_gltf_size(range, "byteOffset", 0), stride = horde_gltf_size(view.json, "byteStride", 0);
    stride = stride ? stride : size;
    if (!size || stride < size || stride > 256) {
        return HORDE_DAMAGED(gltf->source, "accessors[%u] has an invalid stride or component type", accessor);
    }
    if (count && offset + (count - 1) * stride + size > bytes.size) {
        return HORDE_DAMAGED(gltf->source, "accessors[%u] runs past the end of its buffer view: check its count",
                             accessor);
    }
    *elements = (strided_bytes){bytes.data + (count ? offset : 0), (size_t)stride};
    return HORDE_OK;
}

static horde_status apply_sparse(horde_gltf *gltf, horde_gltf_item accessor, const element_format *format,
                                 const horde_gltf_array *array) {
    const json_t *sparse = json_object_get(accessor.json, "sparse");
    uint64_t count = horde_gltf_size(sparse, "count", 0);
    if (!count) {
        return HORDE_OK;
    }
    const json_t *index_range = json_object_get(sparse, "indices");
    element_format index_format = format_of(index_range, "SCALAR");
    strided_bytes indices, values;
    HORDE_TRY(locate(gltf, accessor.index, index_range, count, &index_format, &indices));
    HORDE_TRY(locate(gltf, accessor.index, json_object_get(sparse, "values"), count, format, &values));
    for (size_t i = 0; i < count; i++) {
        uint32_t index = read_integer(indices.data + i * indices.stride, index_format.component_size);
        if (index >= array->count || i >= array->count) {
            return HORDE_DAMAGED(gltf->source, "accessors[%u] has a sparse index that is out of range", accessor.index);
        }
        convert(values.data + i * values.stride, format, array, index);
    }
    return HORDE_OK;
}

static horde_status decode(horde_gltf *gltf, horde_gltf_item accessor, const element_format *format, bool as_floats,
                           horde_gltf_array *array) {
    const horde_gltf_array *known = &gltf->arrays[accessor.index];
    uint64_t count = known->unpacked ? known->count : horde_gltf_size(accessor.json, "count", HORDE_GLTF_BAD_SIZE);
    strided_bytes elements = {known->unpacked, (size_t)format->component_size * format->width};
    if (!elements.data && json_object_get(accessor.json, "bufferView")) {
        HORDE_TRY(locate(gltf, accessor.index, accessor.json, count, format, &elements));
    }
    HORDE_TRY(horde_check_limit(gltf->source, count, HORDE_MAX_TRIANGLES * 3, "elements in an accessor's count"));
    *array = (horde_gltf_array){.count = (uint32_t)count, .width = format->width};
    if (as_floats) {
        HORDE_KEEP(gltf->source, array->floats, count * format->width);
    } else {
        HORDE_KEEP(gltf->source, array->integers, count * format->width);
    }
    for (size_t i = 0; elements.data && i < count; i++) {
        convert(elements.data + i * elements.stride, format, array, i);
    }
    return apply_sparse(gltf, accessor, format, array);
}

static horde_status read_array(horde_gltf *gltf, const json_t *reference, const char *use, uint32_t width,
                               bool as_floats, horde_gltf_array *array) {
    horde_gltf_item accessor;
    HORDE_TRY(horde_gltf_lookup(gltf, reference, "accessors", &accessor));
    element_format format = format_of(accessor.json, horde_gltf_text(accessor.json, "type", ""));
    if (!format.width || (width && format.width != width) || (!as_floats && format.component == HORDE_GLTF_FLOAT)) {
        return HORDE_DAMAGED(gltf->source, "accessors[%u] has the wrong type for %s", accessor.index, use);
    }
    horde_gltf_array *known = &gltf->arrays[accessor.index];
    if (as_floats ? !known->floats : !known->integers) {
        HORDE_TRY(decode(gltf, accessor, &format, as_floats, array));
        *known = (horde_gltf_array){array->count,
                                    array->width,
                                    as_floats ? array->floats : known->floats,
                                    as_floats ? known->integers : array->integers,
                                    known->unpacked,
                                    as_floats ? horde_all_finite(array->floats, (size_t)array->count * array->width)
                                              : known->finite};
    }
    *array = *known;
    return HORDE_OK;
}

horde_status horde_gltf_floats(horde_gltf *gltf, const json_t *reference, const char *use, uint32_t width,
                               horde_gltf_array *array) {
    HORDE_TRY(read_array(gltf, reference, use, width, true, array));
    if (!array->finite) {
        return HORDE_DAMAGED(gltf->source, "accessors[%.0f] (%s) holds " HORDE_BAD_NUMBER, json_number_value(reference),
                             use);
    }
    return HORDE_OK;
}

horde_status horde_gltf_integers(horde_gltf *gltf, const json_t *reference, const char *use, uint32_t width,
                                 horde_gltf_array *array) {
    return read_array(gltf, reference, use, width, false, array);
}

/* ---- KHR_draco_mesh_compression ---- */

#ifdef HORDE_WITHOUT_DRACO
horde_status horde_gltf_unpack_draco(horde_gltf *gltf, const json_t *primitive, horde_gltf_array *triangles) {
    (void)triangles;
    return horde_gltf_extension(primitive, "KHR_draco_mesh_compression")
               ? HORDE_REFUSE(gltf->source, HORDE_ERROR_UNSUPPORTED,
                              "has Draco meshes, which this build of Horde cannot read; export it without compression")
               : HORDE_OK;
}
#else
static horde_status take_draco_mesh(horde_gltf *gltf, const json_t *primitive, json_t *ids,
                                    const horde_draco_mesh *mesh, horde_gltf_array *triangles) {
    uint32_t vertex_count = horde_draco_vertex_count(mesh);
    const char *name;
    json_t *id;
    json_object_foreach(ids, name, id) {
        const json_t *reference = json_object_get(json_object_get(primitive, "attributes"), name);
        if (!reference) {
            continue;
        }
        horde_gltf_item accessor;
        HORDE_TRY(horde_gltf_lookup(gltf, reference, "accessors", &accessor));
        element_format format = format_of(accessor.json, horde_gltf_text(accessor.json, "type", ""));
        uint8_t *data;
        HORDE_SCRATCH(gltf->source, data, (uint64_t)vertex_count * format.width * format.component_size);
        if (!horde_draco_copy_attribute(mesh, (uint32_t)horde_gltf_size(id, NULL, 0), (uint32_t)format.component,
                                        format.width, data)) {
            return HORDE_DAMAGED(gltf->source, "a Draco mesh lacks %s, or has it in another type", name);
        }
        gltf->arrays[accessor.index] = (horde_gltf_array){.count = vertex_count, .unpacked = data};
    }
    triangles->count = horde_draco_triangle_count(mesh) * 3;
    HORDE_KEEP(gltf->source, triangles->integers, triangles->count);
    horde_draco_copy_indices(mesh, triangles->integers);
    return HORDE_OK;
}

horde_status horde_gltf_unpack_draco(horde_gltf *gltf, const json_t *primitive, horde_gltf_array *triangles) {
    const json_t *extension = horde_gltf_extension(primitive, "KHR_draco_mesh_compression");
    if (!extension) {
        return HORDE_OK;
    }
    horde_bytes packed;
    HORDE_TRY(horde_gltf_view(gltf, json_object_get(extension, "bufferView"), &packed));
    horde_draco_mesh *mesh = NULL;
    horde_error cause;
    horde_status status = horde_draco_decode(packed.data, packed.size, &mesh, &cause);
    if (status != HORDE_OK) {
        return HORDE_REFUSE(gltf->source, status, "cannot decode a Draco mesh: %s", cause.message);
    }
    status = take_draco_mesh(gltf, primitive, json_object_get(extension, "attributes"), mesh, triangles);
    horde_draco_destroy(mesh);
    return status;
}
#endif
