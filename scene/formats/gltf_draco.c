// KHR_draco_mesh_compression. Only the decoding is Assimp's; all else is read as usual.
#include "scene/assimp/assimp.h"
#include "scene/formats/gltf_buffer.h"
#include "scene/formats/gltf_mesh.h"

static_assert(GLTF_ATTRIBUTE_COUNT == (int)DRACO_ATTRIBUTE_COUNT && GLTF_POSITION == 0 &&
                  GLTF_NORMAL == 1,
              "attributes are handed over index for index");

static void *give_storage(gltf_accessor *accessor, gltf_component component) {
    size_t stride = accessor->width * sizeof(float);
    void *storage = gltf_scratch(accessor->source.file, accessor->count, stride);
    accessor->elements = storage;
    accessor->stride = stride;
    accessor->component = component;
    accessor->normalized = false;
    accessor->sparse_count = 0;
    return storage;
}

// Draco scales whole numbers itself only if the encoder marked them as normalised there too.
static void normalize(float *values, size_t count, float full_scale) {
    bool whole = false;
    for (size_t i = 0; i < count; i++)
        whole |= fabsf(values[i]) >= 2.0f;
    for (size_t i = 0; whole && i < count; i++)
        values[i] = maxf(values[i] / full_scale, -1.0f);
}

bool gltf_decode_draco(gltf_primitive *primitive, gltf_value draco) {
    byte_span bytes;
    if (!gltf_require(draco, "bufferView") || !gltf_require(primitive->source, "indices") ||
        !gltf_view_bytes(gltf_follow(draco, "bufferView", "bufferViews"), &bytes))
        return false;
    draco_mesh compressed = {.bytes = bytes.bytes,
                             .size = bytes.size,
                             .vertex_count = primitive->vertices.count,
                             .index_count = primitive->indices.count,
                             .indices = give_storage(&primitive->indices, GLTF_UINT32)};
    gltf_value ids = gltf_object(draco, "attributes");
    gltf_require(ids, "POSITION");
    float full_scales[GLTF_ATTRIBUTE_COUNT] = {0};
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        gltf_accessor *accessor = &primitive->attributes[i];
        uint64_t id = gltf_size(ids, gltf_attribute_types[i].name, UINT64_MAX);
        if (!accessor->source.json || id == UINT64_MAX)
            continue;
        full_scales[i] = accessor->normalized ? gltf_full_scale(accessor->component) : 0.0f;
        accessor->count = compressed.vertex_count;
        compressed.attributes[i] =
            (draco_attribute){(uint32_t)id, accessor->width, give_storage(accessor, GLTF_FLOAT)};
    }
    if (draco.file->failed)
        return false;
    failure why;
    if (!assimp_decode_draco(&compressed, &why))
        return GLTF_FAIL(draco, "KHR_draco_mesh_compression: %s", why.message);
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        if (full_scales[i] > 0.0f)
            normalize(compressed.attributes[i].values,
                      (size_t)compressed.vertex_count * compressed.attributes[i].width,
                      full_scales[i]);
    return true;
}
