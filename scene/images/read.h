// Reads pictures, in whatever format their content shows.
#pragma once

#include "scene/image.h"

// PNG, JPEG, TGA and BMP give 8-bit pixels; PFM, HDR and EXR give floats, NaN and all. The content
// tells the format, not the name.
bool image_read(const char *path, image *picture, failure *why);
bool image_decode(const char *name, const void *bytes, size_t size, image *picture, failure *why);
// Refuses a picture with NaN or infinity in it, as a texture or an environment must, and frees it.
bool image_require_finite(const char *name, image *picture, failure *why);
// The memory that decoding would take, by the header alone.
bool image_measure(const char *name, const void *bytes, size_t size, size_t *decoded_bytes,
                   failure *why);
