// Portable float map: a line of text, then RGB floats from the bottom row up.
#include "scene/images/encode/encoders.h"

#include <stdlib.h>

bool encode_pfm(const image *picture, FILE *out, failure *why) {
    vec3 *row = malloc(picture->width * sizeof *row);
    if (!row)
        return FAIL_OUT_OF_MEMORY(why);
    // The scale's sign gives the byte order.
    fprintf(out, "PF\n%u %u\n%s\n", picture->width, picture->height,
            __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0");
    for (size_t y = picture->height; y-- > 0;) {
        const float *rgba = (const float *)picture->pixels + y * picture->width * 4;
        for (size_t x = 0; x < picture->width; x++)
            memcpy(&row[x], rgba + x * 4, sizeof *row);
        fwrite(row, sizeof *row, picture->width, out);
    }
    free(row);
    return true;
}
