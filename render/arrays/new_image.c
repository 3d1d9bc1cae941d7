#include "render/arrays/new_image.h"

#include "scene/images/read.h"
#include "scene/util/text.h"

// Spreads pixels of 1 or 3 channels, which lie packed at the start, into RGBA.
static void spread_channels(image *picture, uint32_t channels) {
    const float opaque_float = 1.0f;
    const uint8_t opaque_byte = 255;
    bool is_bytes = picture->format == PIXELS_RGBA8;
    size_t size = is_bytes ? 1 : sizeof(float);
    char *pixels = picture->pixels;
    for (size_t i = image_pixel_count(picture); channels < 4 && i--;) {
        memcpy(pixels + (4 * i + 3) * size, is_bytes ? (const void *)&opaque_byte : &opaque_float,
               size);
        for (size_t c = 3; c--;)
            memmove(pixels + (4 * i + c) * size, pixels + (channels * i + c % channels) * size,
                    size);
    }
}

// For integers of the wider types, which have come as floats.
static bool narrow_to_bytes(image *picture, uint32_t channels, failure *why) {
    image narrow;
    if (!image_create(&narrow, picture->width, picture->height, PIXELS_RGBA8, why))
        return false;
    const float *values = picture->pixels;
    bool ok = true;
    for (size_t i = 0; ok && i < image_pixel_count(&narrow) * channels; i++) {
        ok = check_range(values[i], 0, 255, why) ||
             FAIL_IN(why, "pixels: the integer in column %zu, row %zu from the top",
                     i / channels % narrow.width, i / channels / narrow.width);
        ((uint8_t *)narrow.pixels)[i] = ok ? (uint8_t)values[i] : 0;
    }
    image_free(picture);
    *picture = narrow;
    return ok;
}

bool image_from_array(depot *d, const caller_array *pixels, int64_t width, int64_t height,
                      bool is_integers, void *stream, image *picture, failure *why) {
    uint32_t channels = pixels->layout.width;
    bool is_bytes = pixels->layout.type == NUMBER_UINT8;
    if (!image_check_limits(width, height, why) ||
        !image_create(picture, (uint32_t)width, (uint32_t)height,
                      is_bytes ? PIXELS_RGBA8 : PIXELS_RGBA32F, why))
        return FAIL_IN(why, "%s", pixels->name);
    caller_array packed = host_array(
        picture->pixels, dense_layout(is_bytes ? NUMBER_UINT8 : NUMBER_FLOAT32, channels));
    if (!depot_copy(d, &packed, pixels, picture->width * picture->height, stream, why) ||
        (!is_bytes && is_integers && !narrow_to_bytes(picture, channels, why)))
        return false;
    spread_channels(picture, channels);
    return image_check_finite(pixels->name, picture, why);
}
