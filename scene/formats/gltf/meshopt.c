#include "scene/formats/gltf/meshopt.h"

#include <meshoptimizer.h>

#include "scene/util/text.h"

enum meshopt_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
};

enum meshopt_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
};

// The library would abort on any others.
static bool sizes_suit(int mode, int filter, size_t count, size_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_QUATERNION)
        return stride == 8 || (stride == 4 && filter == FILTER_OCTAHEDRAL);
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bool gltf_decode_meshopt(gltf_value extension, byte_span packed, byte_span *bytes) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static __typeof__(meshopt_decodeVertexBuffer) *const decoders[] = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static __typeof__(meshopt_decodeFilterOct) *const unfilters[] = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};

    int mode = word_index(modes, gltf_text(extension, "mode", ""));
    int filter = word_index(filters, gltf_text(extension, "filter", "NONE"));
    size_t count = gltf_size(extension, "count", 0), stride = gltf_size(extension, "byteStride", 0);
    if (mode < 0 || filter < 0)
        return GLTF_FAIL(extension, "meshopt's \"mode\" or \"filter\" is missing or unknown");
    if (!sizes_suit(mode, filter, count, stride))
        return GLTF_FAIL(extension,
                         "%zu elements of %zu bytes do not suit meshopt's %s with filter %s", count,
                         stride, modes[mode], filters[filter]);
    uint8_t *decoded = gltf_scratch(extension.file, count, stride);
    if (!decoded)
        return false;
    if (decoders[mode](decoded, count, stride, packed.bytes, packed.size) != 0)
        return GLTF_FAIL(extension, "its meshopt data is damaged or cut short");
    if (unfilters[filter])
        unfilters[filter](decoded, count, stride);
    *bytes = (byte_span){decoded, count * stride};
    return true;
}
