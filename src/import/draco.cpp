#include "import/draco.h"

#include "base/error.h"
#include "import/gltf_components.h"
#include "import/model_limits.h"

#include <algorithm>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct horde_draco_mesh {
    draco::Mesh decoded;
};

namespace {

/* Draco allocates what a stream's counts ask for, so they are checked before it runs. */
bool counts_are_within_limits(draco::DecoderBuffer stream) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok()) {
        return true; /* the decoder says what is wrong */
    }
    stream.set_bitstream_version(static_cast<uint16_t>(header.version_major * 256U + header.version_minor));
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata)) {
        return false;
    }
    bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    uint8_t traversal = 0;
    uint32_t first = 0, second = 0;
    int64_t most = HORDE_DRACO_ELEMENTS_BASE + stream.remaining_size() * HORDE_DRACO_ELEMENTS_PER_BYTE;
    return stream.bitstream_version() >= DRACO_BITSTREAM_VERSION(2, 2) && (!edgebreaker || stream.Decode(&traversal)) &&
           draco::DecodeVarint(&first, &stream) && draco::DecodeVarint(&second, &stream) &&
           std::max(first, second) <= most && (edgebreaker ? first : second) <= HORDE_MAX_VERTICES &&
           (edgebreaker ? second : first) <= HORDE_MAX_TRIANGLES;
}

template <typename Component>
bool copy_values(const draco::PointAttribute &attribute, uint32_t count, uint32_t width, void *values) {
    for (uint32_t i = 0; i < count; i++) {
        draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(i));
        if (index.value() >= attribute.size() ||
            !attribute.ConvertValue(index, static_cast<int8_t>(width),
                                    static_cast<Component *>(values) + size_t{i} * width)) {
            return false;
        }
    }
    return true;
}

} // namespace

horde_status horde_draco_decode(const uint8_t *data, size_t size, horde_draco_mesh **mesh, horde_error *error) {
    try {
        draco::DecoderBuffer stream;
        stream.Init(reinterpret_cast<const char *>(data), size);
        if (!counts_are_within_limits(stream)) {
            return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "it is damaged, too large, or older than Draco 1.2");
        }
        auto result = std::make_unique<horde_draco_mesh>();
        draco::Status status = draco::Decoder().DecodeBufferToGeometry(&stream, &result->decoded);
        if (!status.ok()) {
            return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "%s", status.error_msg());
        }
        *mesh = result.release();
        return HORDE_OK;
    } catch (const std::bad_alloc &) {
        return HORDE_OUT_OF_MEMORY(error);
    } catch (const std::exception &fault) {
        return HORDE_FAIL(error, HORDE_ERROR_FORMAT, "%s", fault.what());
    }
}

void horde_draco_destroy(horde_draco_mesh *mesh) {
    delete mesh;
}

uint32_t horde_draco_vertex_count(const horde_draco_mesh *mesh) {
    return mesh->decoded.num_points();
}

uint32_t horde_draco_triangle_count(const horde_draco_mesh *mesh) {
    return mesh->decoded.num_faces();
}

void horde_draco_copy_indices(const horde_draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->decoded.face(face)) {
            *indices++ = corner.value();
        }
    }
}

bool horde_draco_copy_attribute(const horde_draco_mesh *mesh, uint32_t id, uint32_t component, uint32_t width,
                                void *values) {
    const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(id);
    uint32_t count = mesh->decoded.num_points();
    if (!attribute || !width || (!attribute->is_mapping_identity() && attribute->indices_map_size() < count)) {
        return false;
    }
    switch (component) {
    case HORDE_GLTF_BYTE:
        return copy_values<int8_t>(*attribute, count, width, values);
    case HORDE_GLTF_UNSIGNED_BYTE:
        return copy_values<uint8_t>(*attribute, count, width, values);
    case HORDE_GLTF_SHORT:
        return copy_values<int16_t>(*attribute, count, width, values);
    case HORDE_GLTF_UNSIGNED_SHORT:
        return copy_values<uint16_t>(*attribute, count, width, values);
    case HORDE_GLTF_UNSIGNED_INT:
        return copy_values<uint32_t>(*attribute, count, width, values);
    default:
        return copy_values<float>(*attribute, count, width, values);
    }
}
