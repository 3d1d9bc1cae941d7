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
    bool keeps_alpha; // in a file that can hold it, even if every pixel is opaque
} image;

bool image_check_limits(int64_t width, int64_t height, failure *why);
// The pixels start as zero.
bool image_create(image *picture, uint32_t width, uint32_t height, pixel_format format,
                  failure *why);
void image_free(image *picture);
size_t image_byte_count(const image *picture);

// A picture's file, in memory.
typedef struct encoded_image {
    char *bytes; // the caller frees them
    size_t size;
} encoded_image;

// Data beside a picture: 32-bit values, pixel by pixel from the top left.
typedef struct pixel_map {
    const char *name, *letters; // in an EXR, "normal" and "XYZ" make normal.X, normal.Y, normal.Z
    uint32_t channel_count;
    bool is_integer; // unsigned; otherwise float
    const void *values;
} pixel_map;
