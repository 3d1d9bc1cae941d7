// What an image's pixels show of its purpose, for the formats that do not say.
#pragma once

#include "scene/model.h"

enum {
    ALPHA_CHANNEL = 3
};

typedef struct image_traits {
    bool is_normal_map; // mostly unit vectors that point out of the surface
    bool has_alpha;
    bool has_cutouts; // both clear and solid pixels
} image_traits;

// From a sample of the pixels. An image of floats has none of the traits.
image_traits image_examine(const image *picture);

// If its colour map has cut-outs, makes that the opacity map too. False when out of memory.
bool material_cut_out_by_color(material *m, model *loaded);
