// The edges of the selection in a picture.
#pragma once

#include "scene/edit/history.h"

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

// `objects` has the object of each pixel. `bounds` is ascending: the first object of each selected
// subtree, and one past its last.
bool outline_trace(outline *traced, const uint32_t *objects, uint32_t width, uint32_t height,
                   const index_list *bounds, failure *why);
