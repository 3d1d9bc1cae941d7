#include "scene/formats/draco/decoder.h"

#include <draco/compression/decode.h>

bool draco_decode(const void *bytes, size_t size, draco_mesh *out, failure *why) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    bool has_faces = type.ok() && type.value() == draco::TRIANGULAR_MESH;
    auto decoded = std::make_unique<draco::Mesh>();
    draco::Status result = has_faces
                               ? draco::Decoder().DecodeBufferToGeometry(&buffer, decoded.get())
                               : draco::Decoder().DecodeBufferToGeometry(
                                     &buffer, static_cast<draco::PointCloud *>(decoded.get()));
    if (!result.ok())
        return FAIL(why, STATUS_INPUT, "damaged or cut short (%s)", result.error_msg());
    out->vertex_count = decoded->num_points();
    out->triangle_count = decoded->num_faces();
    out->decoded = decoded.release();
    return true;
} catch (const std::exception &) {
    return FAIL_OUT_OF_MEMORY(why);
}

void draco_free(draco_mesh *compressed) {
    delete static_cast<draco::Mesh *>(compressed->decoded);
    *compressed = {};
}

void draco_copy_indices(const draco_mesh *compressed, uint32_t *indices) {
    const auto *decoded = static_cast<const draco::Mesh *>(compressed->decoded);
    for (draco::FaceIndex face(0); face < compressed->triangle_count; ++face)
        for (draco::PointIndex corner : decoded->face(face))
            *indices++ = corner.value();
}

bool draco_copy_attribute(const draco_mesh *compressed, uint32_t id, uint32_t width,
                          float full_scale, float *values) {
    auto *decoded = static_cast<draco::Mesh *>(compressed->decoded);
    int index = decoded->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : decoded->attribute(index);
    if (!attribute || attribute->num_components() != width)
        return false;
    attribute->set_normalized(false); // encoders disagree on this flag; the accessor decides
    float divisor = draco::IsDataTypeIntegral(attribute->data_type()) ? full_scale : 1.0f;
    for (draco::PointIndex point(0); point < compressed->vertex_count; ++point) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, values))
            return false;
        for (uint32_t c = 0; c < width; c++)
            *values++ /= divisor;
    }
    return true;
}
