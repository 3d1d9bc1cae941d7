// Portable float maps: "PF" (RGB) or "Pf" (grey), width, height, and a scale whose sign gives the
// byte order; then the rows, bottom first.
#include <stdio.h>
#include <stdlib.h>

#include "scene/images/decode/decoders.h"
#include "scene/util/memory.h"

static float read_float(const uint8_t *bytes, bool little_endian) {
    uint32_t bits = load_u32(bytes);
    return bits_to_float(little_endian ? bits : __builtin_bswap32(bits));
}

bool decode_pfm(image_source file, image *picture, failure *why) {
    char header[128] = {0}, width_text[12], height_text[12], scale[40];
    memcpy(header, file.bytes, file.size < sizeof header ? file.size : sizeof header - 1);
    int end = 0;
    if (sscanf(header + 2, " %11[0-9] %11[0-9] %39[-+.eE0-9]%n", width_text, height_text, scale,
               &end) != 3)
        return FAIL(why, STATUS_INPUT, "the header lacks a width, a height or a scale");
    int64_t width = strtoll(width_text, NULL, 10), height = strtoll(height_text, NULL, 10);
    if (!image_check_limits(width, height, why))
        return false;

    size_t channels = header[1] == 'F' ? 3 : 1;
    size_t row_size = (size_t)width * channels * sizeof(float);
    size_t start = 2 + (size_t)end + 1, needed = row_size * (size_t)height;
    if (start + needed < file.size && header[start - 1] == '\r' && file.bytes[start] == '\n')
        start++;
    if (start + needed > file.size)
        return FAIL(why, STATUS_INPUT, "cut short: %zu bytes of %zu", file.size, start + needed);
    if (!decoder_begin(file, width, height, PIXELS_RGBA32F, picture, why))
        return false;
    if (file.measured)
        return true;

    float *out = picture->pixels;
    for (size_t y = picture->height; y-- > 0;) {
        const uint8_t *in = file.bytes + start + y * row_size;
        for (uint32_t x = 0; x < picture->width; x++, in += channels * sizeof(float), out += 4) {
            for (size_t c = 0; c < 3; c++)
                out[c] = read_float(in + c % channels * sizeof(float), scale[0] == '-');
            out[3] = 1.0f;
        }
    }
    return true;
}
