// Writes pictures, in the format that a file name's extension asks for.
#pragma once

#include "scene/image.h"

// The pixels that `path`'s format takes: 8-bit for .png and .jpg, linear floats for .pfm, .exr and
// .hdr. Any other extension fails with STATUS_USAGE, so ask before a long render.
bool image_file_pixels(const char *path, pixel_format *format, failure *why);

// Only PNG and EXR keep alpha, and they leave it out of an opaque picture. The same pixels always
// give the same bytes.
bool image_write(const char *path, const image *picture, failure *why);

typedef struct encoded_image {
    char *bytes; // the caller frees them
    size_t size;
} encoded_image;

// The bytes that image_write would put in a file called `name`.
bool image_encode(const char *name, const image *picture, encoded_image *encoded, failure *why);
