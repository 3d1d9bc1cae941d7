// KHR_draco_mesh_compression: decoded data takes the place of the accessors' own.
#include "scene/formats/draco/decoder.h"
#include "scene/formats/gltf/buffer.h"
#include "scene/formats/gltf/mesh.h"

#ifdef RAYSMITH_DRACO

// The decoder's count is the true one: exporters often give the count before compression.
static void *give_storage(gltf_accessor *accessor, gltf_component component, uint32_t count) {
    size_t stride = accessor->width * sizeof(float);
    void *storage = gltf_scratch(accessor->source.file, count, stride);
    *accessor = (gltf_accessor){.source = accessor->source,
                                .count = count,
                                .width = accessor->width,
                                .component = component,
                                .elements = storage,
                                .stride = stride};
    return storage;
}

static void replace_accessors(gltf_primitive *primitive, gltf_value draco, const draco_mesh *from) {
    primitive->vertices = gltf_select_first(from->vertex_count);
    if (from->triangle_count) {
        primitive->indices = (gltf_accessor){.source = draco, .width = 1};
        if (from->triangle_count > MAX_MESH_ITEMS)
            gltf_fail(draco, "%u triangles are past the limit of %d", from->triangle_count,
                      MAX_MESH_ITEMS);
        uint32_t *indices =
            give_storage(&primitive->indices, GLTF_UINT32, 3 * from->triangle_count);
        if (indices)
            draco_copy_indices(from, indices);
    }
    gltf_value ids = gltf_object(draco, "attributes");
    gltf_require(ids, "POSITION");
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        gltf_accessor *accessor = &primitive->attributes[i];
        const char *name = gltf_attribute_types[i].name;
        uint64_t id = gltf_size(ids, name, UINT64_MAX);
        if (!accessor->source.json || id == UINT64_MAX)
            continue;
        float full_scale = accessor->normalized ? gltf_full_scale(accessor->component) : 1.0f;
        float *values = give_storage(accessor, GLTF_FLOAT, from->vertex_count);
        if (values &&
            !draco_copy_attribute(from, (uint32_t)id, accessor->width, full_scale, values))
            gltf_fail(draco, "the Draco data has no %s that suits its accessor", name);
    }
}

bool gltf_needs_draco(gltf *file) {
    bool needed = false;
    for (uint32_t m = 0; m < gltf_list_count(file, "meshes"); m++) {
        gltf_value primitives = gltf_array(gltf_item(file, "meshes", m), "primitives");
        for (uint32_t p = 0; p < gltf_count(primitives); p++) {
            gltf_value draco =
                gltf_extension(gltf_element(primitives, p), "KHR_draco_mesh_compression");
            byte_span bytes;
            needed |= draco.json && gltf_view_bytes(draco, &bytes);
        }
    }
    return needed && !file->failed;
}

bool gltf_decode_draco(gltf_primitive *primitive, gltf_value draco) {
    byte_span bytes;
    if (!gltf_view_bytes(draco, &bytes))
        return false;
    draco_mesh decoded;
    failure why;
    if (!draco_decode(bytes.bytes, bytes.size, &decoded, &why)) {
        failure_prefix(&why, "Draco data");
        return gltf_pass_on(draco, &why);
    }
    replace_accessors(primitive, draco, &decoded);
    draco_free(&decoded);
    return !draco.file->failed;
}

#else

bool gltf_needs_draco(gltf *file) {
    (void)file;
    return false;
}

bool gltf_decode_draco(gltf_primitive *primitive, gltf_value draco) {
    (void)primitive;
    return GLTF_FAIL(draco, "KHR_draco_mesh_compression needs the Draco library, which this build "
                            "lacks; install it (libdraco-dev, which comes with libassimp-dev on "
                            "Debian and Ubuntu) and build again");
}

#endif
