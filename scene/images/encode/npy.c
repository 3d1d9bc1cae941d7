// NumPy's .npy, version 1: a Python dictionary padded to 64 bytes, then the values row by row.
#include "scene/images/encode/encoders.h"

enum {
    PREFIX_BYTES = 10,
    HEADER_BYTES = 128
};

void encode_npy(const pixel_map *map, uint32_t width, uint32_t height, FILE *out) {
    char depth[16] = "", dictionary[HEADER_BYTES];
    if (map->channel_count > 1)
        snprintf(depth, sizeof depth, ", %u", map->channel_count);
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%c%c4', 'fortran_order': False, 'shape': (%u, %u%s)}",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', map->is_integer ? 'u' : 'f',
             height, width, depth);
    fprintf(out, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_BYTES - PREFIX_BYTES, 0,
            HEADER_BYTES - PREFIX_BYTES - 1, dictionary);
    fwrite(map->values, sizeof(float) * map->channel_count, (size_t)width * height, out);
}
