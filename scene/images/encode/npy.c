// NumPy's .npy, version 1: a Python dictionary padded to 64 bytes, then the values row by row.
#include "scene/images/encode/encoders.h"

#include <stdlib.h>

enum {
    PREFIX_BYTES = 10,
    HEADER_BYTES = 128
};

bool encode_npy(const pixel_map *map, uint32_t width, uint32_t height, encoded_image *out,
                failure *why) {
    size_t value_bytes = sizeof(float) * map->channel_count * width * height;
    *out = (encoded_image){malloc(HEADER_BYTES + value_bytes + 1), HEADER_BYTES + value_bytes};
    if (!out->bytes)
        return FAIL_OUT_OF_MEMORY(why);
    char depth[16] = "", dictionary[HEADER_BYTES - PREFIX_BYTES];
    if (map->channel_count > 1)
        snprintf(depth, sizeof depth, ", %u", map->channel_count);
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%c%c4', 'fortran_order': False, 'shape': (%u, %u%s)}",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', map->is_integer ? 'u' : 'f',
             height, width, depth);
    snprintf(out->bytes, HEADER_BYTES + 1, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0,
             HEADER_BYTES - PREFIX_BYTES, 0, HEADER_BYTES - PREFIX_BYTES - 1, dictionary);
    memcpy(out->bytes + HEADER_BYTES, map->values, value_bytes);
    return true;
}
