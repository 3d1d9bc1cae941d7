#pragma once

#include "scene/space/transform.h"

typedef struct pick {
    uint32_t object;   // its id; 0 where the ray met nothing
    uint32_t material; // its index
    dvec3 point;
    double depth; // along the camera's line of sight: the focus distance that makes it sharp
} pick;
