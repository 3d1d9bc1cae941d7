// Axis-aligned boxes.
#pragma once

#include "device/math/vector.h"

typedef struct aabb {
    vec3 min, max;
} aabb;

DEVICE_FN aabb aabb_make(vec3 min, vec3 max) {
    aabb box = {min, max};
    return box;
}
DEVICE_FN aabb aabb_empty(void) {
    return aabb_make(v3_all(INFINITY), v3_all(-INFINITY));
}
DEVICE_FN bool aabb_is_empty(aabb box) {
    return box.min.x > box.max.x;
}

DEVICE_FN aabb aabb_grow(aabb box, vec3 point) {
    return aabb_make(v3_min(box.min, point), v3_max(box.max, point));
}
DEVICE_FN aabb aabb_union(aabb a, aabb b) {
    return aabb_make(v3_min(a.min, b.min), v3_max(a.max, b.max));
}
DEVICE_FN vec3 aabb_center(aabb box) {
    return v3_scale(v3_add(box.min, box.max), 0.5f);
}
DEVICE_FN vec3 aabb_size(aabb box) {
    return v3_sub(box.max, box.min);
}
// Half the surface area, rounded alike at every call: builders compare these for equality.
DEVICE_FN float aabb_half_area(aabb box) {
    vec3 size = aabb_size(box);
    return product_plus(size.x, size.y + size.z, product(size.y, size.z));
}
