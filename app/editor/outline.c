#include "app/editor/outline.h"

#include "scene/edit/tree.h"

// Which selected subtree holds the object, or 0 for none.
static uint32_t region_of(const index_list *bounds, uint32_t object) {
    uint32_t passed = object == NO_INDEX ? 0 : index_list_search(bounds, object + 1);
    return passed % 2 ? passed : 0;
}

static bool add_if_parted(outline *traced, const index_list *bounds, uint32_t a, uint32_t b,
                          outline_edge edge) {
    return a == b || region_of(bounds, a) == region_of(bounds, b) ||
           ARRAY_PUSH(traced->edges, edge);
}

bool outline_trace(outline *traced, const uint32_t *objects, uint32_t width, uint32_t height,
                   const index_list *bounds, failure *why) {
    traced->width = width;
    traced->height = height;
    traced->edges.count = 0;
    for (uint32_t y = 0; y < height; y++) {
        const uint32_t *row = objects + (size_t)y * width;
        const uint32_t *below = y + 1 < height ? row + width : row;
        for (uint32_t x = 0; x < width; x++) {
            uint32_t right = row[x + (x + 1 < width)];
            if (row[x] == right && row[x] == below[x])
                continue;
            outline_edge side = {(uint16_t)x, (uint16_t)y, true}, bottom = {side.x, side.y, false};
            if (!add_if_parted(traced, bounds, row[x], right, side) ||
                !add_if_parted(traced, bounds, row[x], below[x], bottom))
                return FAIL_OUT_OF_MEMORY(why);
        }
    }
    return true;
}
