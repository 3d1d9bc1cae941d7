// Pixels on the host: textures, environments and finished pictures.
#pragma once

#include "device/data/failure.h"
#include "device/data/material.h"

// RGBA with straight alpha, top row first. 8-bit pixels are as the file had them; floats are
// linear.
typedef struct image {
    uint32_t width, height;
    pixel_format format;
    void *pixels;
} image;

// The pixels start as zero.
bool image_create(image *picture, uint32_t width, uint32_t height, pixel_format format,
                  failure *why);
void image_free(image *picture);
size_t image_byte_count(const image *picture);

// PNG, JPEG, TGA and BMP give 8-bit pixels; PFM, HDR and EXR give floats, NaN and all. The content
// tells the format, not the name.
bool image_read(const char *path, image *picture, failure *why);
bool image_decode(const char *name, const void *bytes, size_t size, image *picture, failure *why);
// Refuses a picture with NaN or infinity in it, as a texture or an environment must, and frees it.
bool image_require_finite(const char *name, image *picture, failure *why);
// The memory that decoding would take, by the header alone.
bool image_measure(const char *name, const void *bytes, size_t size, size_t *decoded_bytes,
                   failure *why);
