// Turns Dear ImGui's triangles into pixels. SDL2 could, but brings X's libraries with it.
#pragma once

#include "app/viewer/screen.h"
#include "scene/image.h"

struct screen_texture {
    image picture;
    uint64_t serial; // since an address may be used again
    bool is_smooth;
    screen_texture *next_retired;
};

typedef struct figure {
    const screen_texture *texture; // NULL is white
    SDL_Rect box;                  // of its pixels, within its clip
    screen_vertex corners[3];
    uint32_t is_rectangle; // of one colour, from its first corner to its second
} figure;

// Draws those parts of the figures that lie in `area`, into as many pixels of straight RGBA, which
// start as zero.
void raster_draw(const figure *figures, uint32_t count, SDL_Rect area, uint32_t *pixels);

// `top` over `below`, which is opaque. Both are straight.
uint32_t raster_lay_over(uint32_t top, uint32_t below);

// Has no width or no height if they do not meet.
static inline SDL_Rect common_area(SDL_Rect a, SDL_Rect b) {
    int x = SDL_max(a.x, b.x), y = SDL_max(a.y, b.y);
    int width = SDL_min(a.x + a.w, b.x + b.w) - x, height = SDL_min(a.y + a.h, b.y + b.h) - y;
    return (SDL_Rect){x, y, SDL_max(width, 0), SDL_max(height, 0)};
}
