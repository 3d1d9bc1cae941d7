// One decoder for each family of image files. Their messages give the cause alone; on failure the
// caller frees `picture`.
#pragma once

#include "scene/image.h"

typedef struct image_source {
    const uint8_t *bytes;
    size_t size;
    size_t *measured; // if set, a decoder stops after the header, which has given this
} image_source;

// Checks the size that a header claims, and makes a picture of it. When only measuring, it gives
// the picture no pixels.
bool decoder_begin(image_source file, int64_t width, int64_t height, pixel_format format,
                   image *picture, failure *why);
// The first half of that, for a library that allocates the pixels itself.
bool decoder_check_size(image_source file, int64_t width, int64_t height, pixel_format format,
                        failure *why);

// Each names the picture's colour space, unless it is sRGB's. `xy` is red, green, blue and white.
void decoder_note_primaries(image *picture, const double xy[8]);
void decoder_note_profile(image *picture, const void *profile, size_t size);

typedef bool image_decoder(image_source file, image *picture, failure *why);

image_decoder decode_png, decode_jpeg, decode_webp, decode_tiff, decode_exr, decode_pfm;
image_decoder decode_tga, decode_bmp, decode_radiance;
// Heeds no checksum, and knows Apple's variant. It gives 8 bits, and no colour space.
image_decoder decode_png_leniently;
