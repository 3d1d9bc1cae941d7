// Writes pictures, in the format that a file name's extension asks for.
#pragma once

#include "scene/image.h"
#include "scene/util/files.h"

// The pixels that `path`'s format takes: 8-bit for .png and .jpg, linear floats for .pfm, .exr and
// .hdr. Any other extension fails with STATUS_USAGE, so ask before a long render.
bool image_file_pixels(const char *path, pixel_format *format, failure *why);

// Only PNG and EXR keep alpha, and they leave it out of an opaque picture unless `keeps_alpha` is
// set. The same pixels always give the same bytes.
bool image_write(const char *path, const image *picture, failure *why);

// The bytes that image_write would put in a file called `name`.
bool image_encode(const char *name, const image *picture, encoded_image *encoded, failure *why);

// Adds the picture to `set`. With layers, which are maps of its size, it is a linear one for an
// EXR.
bool image_write_layers(file_set *set, const char *path, const image *picture,
                        const pixel_map *layers, size_t layer_count, failure *why);
// Adds a NumPy file.
bool pixel_map_write(file_set *set, const char *path, const pixel_map *map, uint32_t width,
                     uint32_t height, failure *why);
