// The layer of the panels, the outline and the gizmos. It keeps what was drawn as figures, and a
// hash of those that touch each tile. Only tiles whose hashes have changed ever become pixels.
#pragma once

#include "app/web/patch.h"
#include "app/web/raster.h"

typedef struct tile {
    uint64_t drawn, sent; // hashes; 0 is clear
} tile;

// Zeroed, it is empty.
typedef struct canvas {
    SDL_Rect all;
    ARRAY(figure) figures;
    ARRAY(tile) tiles;
    int columns;
    screen_texture *retired; // that the figures may still show
    uint64_t textures_made;
} canvas;

screen_texture *canvas_make_texture(canvas *c, const void *pixels, uint32_t width, uint32_t height,
                                    bool is_smooth);
void canvas_retire_texture(canvas *c, screen_texture *unwanted);

// The page clears its own when the size changes.
bool canvas_begin(canvas *c, int width, int height, failure *why);
// Out of memory, these two leave things out.
void canvas_fill(canvas *c, SDL_Rect area, ui_color color);
void canvas_draw(canvas *c, const screen_triangles *batch);

// For a page that shows nothing yet.
void canvas_forget_sent(canvas *c);
// Adds what the page lacks, and takes it for sent.
bool canvas_add_patches(canvas *c, patch_list *patches, failure *why);
void canvas_free(canvas *c);
