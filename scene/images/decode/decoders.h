// One decoder for each family of image files. Their messages give the cause alone; on failure the
// caller frees `picture`.
#pragma once

#include "scene/image.h"

typedef struct image_source {
    const uint8_t *bytes;
    size_t size;
    size_t most_pixels; // more than its format could pack into `size` bytes
    size_t *measured;   // if set, a decoder stops after the header, which has given this
} image_source;

// Checks the size that a header claims, before anything is allocated for it, and fills `measured`.
bool image_check_size(image_source file, int64_t width, int64_t height, size_t pixel_size,
                      failure *why);

bool decode_png(image_source file, image *picture, failure *why);
bool decode_8_bit(image_source file, image *picture, failure *why);
bool decode_jpeg(image_source file, image *picture, failure *why);
bool decode_radiance(image_source file, image *picture, failure *why);
bool decode_pfm(image_source file, image *picture, failure *why);
bool decode_exr(image_source file, image *picture, failure *why);
