// Orthonormal frames, and warps from the unit square to common distributions.
#pragma once

#include "device/math/matrix.h"

// A right-handed frame whose z is the unit vector given (Duff et al. 2017).
DEVICE_FN mat3 frame_around(vec3 z) {
    float sign = copysignf(1.0f, z.z);
    float scale = -1.0f / (sign + z.z);
    float mixed = z.x * z.y * scale;
    mat3 axes = {v3(1.0f + sign * z.x * z.x * scale, sign * mixed, -sign * z.x),
                 v3(mixed, sign + z.y * z.y * scale, -z.y), z};
    return axes;
}
DEVICE_FN vec3 frame_to_world(mat3 axes, vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(axes.x, v.x), axes.y, v.y), axes.z, v.z);
}

// The point of a circle at `turn` in [0, 1). The GPU's fast sine is exact enough within ±π.
DEVICE_FN vec2 circle_point(float radius, float turn) {
    float angle = (turn - 0.5f) * (2.0f * PI);
    return v2(radius * cosf(angle), radius * sinf(angle));
}

DEVICE_FN vec2 sample_disk(vec2 u) {
    return circle_point(sqrtf(u.x), u.y);
}

// Around +z, with density z / π.
DEVICE_FN vec3 sample_cosine_hemisphere(vec2 u) {
    vec2 disk = sample_disk(u);
    return v3(disk.x, disk.y, safe_sqrt(1.0f - u.x));
}

// Uniform within a cone around +z. `height` is 1 - cos(half angle), so 2 gives the whole sphere.
DEVICE_FN vec3 sample_cone(vec2 u, float height) {
    float drop = u.x * height;
    vec2 ring = circle_point(safe_sqrt(drop * (2.0f - drop)), u.y);
    return v3(ring.x, ring.y, 1.0f - drop);
}

// Uniform barycentric weights of a triangle's second and third corners.
DEVICE_FN vec2 sample_triangle(vec2 u) {
    float root = sqrtf(u.x);
    return v2(root * (1.0f - u.y), root * u.y);
}
