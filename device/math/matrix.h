// Linear maps of space.
#pragma once

#include "device/math/vector.h"

typedef struct mat3 {
    vec3 x, y, z; // columns
} mat3;

// Rounds alike wherever it is inlined, so every kernel takes a ray to the same local ray.
DEVICE_FN vec3 mat3_apply(mat3 m, vec3 v) {
    vec3 first = v3(product(m.x.x, v.x), product(m.x.y, v.x), product(m.x.z, v.x));
    return v3_product_plus(m.z, v3_all(v.z), v3_product_plus(m.y, v3_all(v.y), first));
}

DEVICE_FN vec3 mat3_apply_transposed(mat3 m, vec3 v) {
    return v3(v3_dot(m.x, v), v3_dot(m.y, v), v3_dot(m.z, v));
}

// How far the map can take a vector that is within `reach` on each axis.
DEVICE_FN vec3 mat3_reach(mat3 m, vec3 reach) {
    mat3 magnitudes = {v3_abs(m.x), v3_abs(m.y), v3_abs(m.z)};
    return mat3_apply(magnitudes, reach);
}

DEVICE_FN float mat3_determinant(mat3 m) {
    return v3_dot(v3_cross(m.x, m.y), m.z);
}

DEVICE_FN mat3 mat3_identity(void) {
    mat3 identity = {v3(1.0f, 0.0f, 0.0f), v3(0.0f, 1.0f, 0.0f), v3(0.0f, 0.0f, 1.0f)};
    return identity;
}
