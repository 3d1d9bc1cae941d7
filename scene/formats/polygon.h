// Splits polygons, concave ones too, into triangles.
#pragma once

#include "device/data/failure.h"
#include "device/math/vector.h"
#include "scene/util/array.h"

typedef struct polygon_corner {
    vec3 position; // the caller's to set; the rest is working space
    double x, y;
    uint32_t previous, next;
    bool is_reflex;
} polygon_corner;

// A zeroed one is empty. Reuse it from face to face, to keep its memory and its count of time.
typedef struct polygon {
    ARRAY(polygon_corner) corners;
    ARRAY(uint32_t) triangles; // three corner numbers each
    ARRAY(uint32_t) reflex;
    int64_t tests_spent; // of the file's MAX_EAR_TESTS, less those that its corners have earned
    bool gave_up;        // some polygon was too intricate to split in good time, and became a fan
} polygon;

#define POLYGON_LEFT_OUT "faces of fewer than three corners are left out"
#define POLYGON_GAVE_UP "a concave face has too many corners to split exactly, and may look wrong"

bool polygon_resize(polygon *face, size_t corner_count, failure *why);
// False when out of memory. n corners, at least 3, always give n - 2 triangles that wind as the
// polygon does; a convex one gives a fan about its first corner.
bool polygon_triangulate(polygon *face);
void polygon_free(polygon *face);
