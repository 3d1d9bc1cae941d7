#pragma once

#include "device/math/vector.h"

// The direction need not be a unit vector, so a distance `t` means the same in every object's
// space.
typedef struct ray {
    vec3 origin, direction;
} ray;

DEVICE_FN ray ray_make(vec3 origin, vec3 direction) {
    ray r = {origin, direction};
    return r;
}

DEVICE_FN vec3 ray_at(ray r, float t) {
    return v3_add_scaled(r.origin, r.direction, t);
}

// Never infinite, so that a ray along an axis makes no NaN.
DEVICE_FN vec3 safe_inverse(vec3 direction) {
    float least = v3_largest(v3_abs(direction)) * 0x1p-50f;
    return v3(1.0f / (fabsf(direction.x) < least ? least : direction.x),
              1.0f / (fabsf(direction.y) < least ? least : direction.y),
              1.0f / (fabsf(direction.z) < least ? least : direction.z));
}
