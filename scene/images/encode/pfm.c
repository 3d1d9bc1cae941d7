// Portable float map: a line of text, then RGB floats from the bottom row up.
#include "scene/images/encode/encoders.h"

#include <stdlib.h>

bool encode_pfm(const image *picture, encoded_image *out, failure *why) {
    char header[48]; // the scale's sign gives the byte order
    snprintf(header, sizeof header, "PF\n%u %u\n%s\n", picture->width, picture->height,
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0");
    out->size = strlen(header) + sizeof(vec3) * picture->width * picture->height;
    out->bytes = malloc(out->size);
    if (!out->bytes)
        return FAIL_OUT_OF_MEMORY(why);
    char *end = stpcpy(out->bytes, header);
    for (size_t y = picture->height; y-- > 0;) {
        const float *rgba = (const float *)picture->pixels + y * picture->width * 4;
        for (size_t x = 0; x < picture->width; x++)
            end = mempcpy(end, rgba + x * 4, sizeof(vec3));
    }
    return true;
}
