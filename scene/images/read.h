// Reads pictures, in whatever format their content shows.
#pragma once

#include "scene/image.h"
#include "scene/util/warnings.h"

// Pixels keep the file's depth: 8 bits, 16 bits, or floats, NaN and all. The content tells the
// format, not the name.
bool image_read(const char *path, image *picture, failure *why);
bool image_decode(const char *name, const void *bytes, size_t size, image *picture, failure *why);
// Names the first pixel with NaN or infinity.
bool image_check_finite(const char *name, const image *picture, failure *why);
// For a texture or an environment: replaces NaN and infinity, and warns of what it cannot honour.
void image_ready_for_rendering(const char *name, image *picture, warning_list *warnings);
// The memory that decoding would take, by the header alone.
bool image_measure(const char *name, const void *bytes, size_t size, size_t *decoded_bytes,
                   failure *why);
