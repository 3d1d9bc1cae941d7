// What both screens need in drawing.
#pragma once

#include "app/viewer/screen.h"

// A transparent picture is shown as it would look on paper. Lays the colours of `shown` over white,
// in whatever order they are, by the alphas of `picture`.
static inline void lay_over_white(uint32_t *shown, const uint32_t *picture, size_t count) {
    for (size_t x = 0; x < count; x++) {
        uint32_t alpha = picture[x] >> 24, blended = 0xff000000;
        for (uint32_t shift = 0; shift < 24; shift += 8)
            blended |= (255 - (255 - (shown[x] >> shift & 0xff)) * alpha / 255) << shift;
        shown[x] = blended;
    }
}

// Whether these six indices are an upright rectangle of one colour, as Dear ImGui writes one. The
// first and the third are then opposite corners.
static inline bool is_rectangle(const screen_vertex *vertices, const uint16_t *at) {
    const screen_vertex *a = &vertices[at[0]], *b = &vertices[at[1]], *c = &vertices[at[2]],
                        *d = &vertices[at[5]];
    return at[3] == at[0] && at[4] == at[2] && a->color == b->color && a->color == c->color &&
           a->color == d->color && b->at.x == c->at.x && b->at.y == a->at.y && d->at.x == a->at.x &&
           d->at.y == c->at.y;
}
