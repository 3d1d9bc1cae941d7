// The edges of the selection in a picture.
#pragma once

#include "device/data/failure.h"
#include "scene/util/array.h"

// A side of the pixel at (x, y): its right side, or else its bottom.
typedef struct outline_edge {
    uint16_t x, y;
    bool upright;
} outline_edge;

// Edges and not a mask, so that drawing costs nothing where nothing is selected, and lines stay
// thin when a small picture is stretched.
typedef struct outline {
    uint32_t width, height;
    ARRAY(outline_edge) edges;
} outline;

// `objects` has the id of each pixel's object, and `regions` a number for each id. Edges part the
// pixels whose numbers differ.
bool outline_trace(outline *traced, const uint32_t *objects, uint32_t width, uint32_t height,
                   const uint32_t *regions, failure *why);
