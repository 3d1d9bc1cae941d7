// One encoder a file format. The caller has checked the picture's size and pixel format, and frees
// `out`, which starts empty, even after a failure.
#pragma once

#include <stdio.h>

#include "scene/image.h"

bool encode_png(const image *picture, encoded_image *out, failure *why);
bool encode_jpeg(const image *picture, encoded_image *out, failure *why);
bool encode_hdr(const image *picture, encoded_image *out, failure *why);
bool encode_pfm(const image *picture, encoded_image *out, failure *why);
bool encode_exr(const image *picture, encoded_image *out, failure *why);
bool encode_exr_layers(const image *picture, const pixel_map *layers, size_t layer_count,
                       encoded_image *out, failure *why);
bool encode_npy(const pixel_map *map, uint32_t width, uint32_t height, encoded_image *out,
                failure *why);
