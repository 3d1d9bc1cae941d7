// The textures of the library's materials, made from noise. Each tiles without a seam.
#pragma once

#include "scene/image.h"

// An sRGB colour, for a point of the unit square.
typedef vec3 pattern(float u, float v);

pattern pattern_oak, pattern_marble, pattern_concrete, pattern_tiles;

bool pattern_draw(pattern *color_at, image *picture, failure *why);
