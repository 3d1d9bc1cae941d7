// Finds the picture among the parts and layers of an EXR.
#pragma once

#include <stddef.h>

#include "device/data/failure.h"

typedef struct exr_channel {
    int part;
    const char *part_name; // "" in a file of one part
    const char *name;      // such as "ViewLayer.Combined.R"
} exr_channel;

typedef struct exr_layer {
    int part;
    const char *channels[4]; // red, green, blue and alpha. Grey has only red; alpha may be NULL
    bool has_chroma;         // the grey is a luminance, with colour differences beside it
} exr_layer;

// Where no layer is clearly the picture, the failure lists them. Sorts `channels`.
bool exr_choose_layer(exr_channel *channels, size_t count, exr_layer *chosen, failure *why);
