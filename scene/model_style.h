// Choices that change what is made of a mesh file.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "device/data/failure.h"

// Zeroed, it leaves the file as it is.
typedef struct model_style {
    char color_by[64];  // the property of a PLY file's vertices that colours them
    uint32_t color_map; // these two as color_map_apply takes them
    double color_range[2];
    float point_radius; // in the file's units; 0 suits the points' spacing
} model_style;

bool model_styles_equal(const model_style *a, const model_style *b);
bool model_style_is_plain(const model_style *style);

// Fails with STATUS_USAGE and the cause alone.
bool model_style_color_by(model_style *style, const char *property, failure *why);
