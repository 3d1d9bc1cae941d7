// A part of one of the page's two layers, as a PNG or a JPEG.
#pragma once

#include <SDL_rect.h>

#include "scene/image.h"
#include "scene/util/array.h"

typedef enum layer {
    LAYER_PICTURE,  // at the size that it was traced at; the page stretches it over the view
    LAYER_INTERFACE // above that, pixel for pixel, and clear where nothing is drawn
} layer;

typedef struct patch {
    layer layer;
    SDL_Rect area;      // which its image is stretched over
    encoded_image file; // empty if there was no memory to make it
} patch;

typedef ARRAY(patch) patch_list;
