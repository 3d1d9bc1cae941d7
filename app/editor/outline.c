#include "app/editor/outline.h"

bool outline_trace(outline *traced, const uint32_t *objects, uint32_t width, uint32_t height,
                   const uint32_t *regions, failure *why) {
    traced->width = width;
    traced->height = height;
    traced->edges.count = 0;
    for (uint32_t y = 0; y < height; y++) {
        const uint32_t *row = objects + (size_t)y * width;
        const uint32_t *below = y + 1 < height ? row + width : row;
        for (uint32_t x = 0; x < width; x++) {
            uint32_t own = regions[row[x]];
            outline_edge side = {(uint16_t)x, (uint16_t)y, true}, bottom = {side.x, side.y, false};
            if ((own != regions[row[x + (x + 1 < width)]] && !ARRAY_PUSH(traced->edges, side)) ||
                (own != regions[below[x]] && !ARRAY_PUSH(traced->edges, bottom)))
                return FAIL_OUT_OF_MEMORY(why);
        }
    }
    return true;
}
