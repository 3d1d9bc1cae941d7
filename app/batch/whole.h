// A quick look at a file that we may have written. Our own writes are whole or absent, but a
// machine that lost power, or a copy that was cut short, can leave the start of one under its name.
#pragma once

#include "render/shot/shot.h"

// Whether `path` is there and ends as its format demands.
bool file_looks_whole(const char *path);

typedef struct picture_shape {
    uint32_t width, height;
    bool has_alpha;
    bool is_foreign; // a PNG, JPEG or HDR that is not laid out as our encoders do it
    map_set layers;
} picture_shape;

// From the header alone. Zero for whatever that does not say.
picture_shape picture_read_shape(const char *path);
