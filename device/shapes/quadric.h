// Where a ray crosses the unit sphere. Cylinders and points use it too.
#pragma once

#include "device/math/ray.h"

typedef struct crossings {
    float near, far; // both infinite for a miss
} crossings;

// Measured from the ray's closest approach, and with no subtraction of like terms, so it holds for
// a distant speck and for a ray that starts on the surface alike.
DEVICE_FN crossings cross_unit_sphere(ray r) {
    crossings found = {INFINITY, INFINITY};
    float inverse_length_squared = 1.0f / v3_dot(r.direction, r.direction);
    float closest = -v3_dot(r.origin, r.direction) * inverse_length_squared;
    vec3 nearest_point = ray_at(r, closest);
    float half_chord_squared = 1.0f - v3_dot(nearest_point, nearest_point);
    if (half_chord_squared > 0.0f) {
        float outer =
            closest + copysignf(sqrtf(half_chord_squared * inverse_length_squared), closest);
        float inner = (v3_dot(r.origin, r.origin) - 1.0f) / outer * inverse_length_squared;
        found.near = minf(inner, outer);
        found.far = maxf(inner, outer);
    }
    return found;
}

// Runs from 0 to 1 counter-clockwise about +y, starting at the back.
DEVICE_FN float turn_about_y(vec3 point) {
    return 0.5f + atan2f(point.x, point.z) * (0.5f / PI);
}

// How a point moves as that number grows.
DEVICE_FN vec3 turn_derivative(vec3 point) {
    return v3(2.0f * PI * point.z, 0.0f, -2.0f * PI * point.x);
}
