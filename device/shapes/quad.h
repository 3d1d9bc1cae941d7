// A square in the plane y = 0, facing up.
#pragma once

#include "device/world/hittable.h"

DEVICE_FN local_hit quad_hit(const hittable *self, ray r, float t_min, float t_max) {
    (void)self, (void)t_max;
    float t = -r.origin.y / r.direction.y;
    vec3 point = ray_at(r, t);
    bool inside = fabsf(point.x) <= 1.0f && fabsf(point.z) <= 1.0f;
    return local_hit_at(inside && t > t_min ? t : INFINITY);
}

// An image lies with its top towards -z.
DEVICE_FN local_surface quad_surface(const hittable *self, surface_query query) {
    (void)self;
    vec3 point = v3(query.at.point.x, 0.0f, query.at.point.z);
    local_surface surface =
        plain_surface(point, v3(0.0f, 1.0f, 0.0f), v2(0.5f + 0.5f * point.x, 0.5f + 0.5f * point.z),
                      v3(2.0f, 0.0f, 0.0f), v3(0.0f, 0.0f, 2.0f));
    surface.error.y = 0.0f; // exact; and a flat shape's scale along y says nothing of its size
    return surface;
}

DEVICE_FN surface_point quad_sample(const emitter *source, vec3 viewer, bits2 u,
                                    const hittable *self) {
    (void)source, (void)viewer, (void)self;
    return shape_point(v3(2.0f * bits_to_unit(u.x) - 1.0f, 0.0f, 2.0f * bits_to_unit(u.y) - 1.0f));
}

DEVICE_FN float quad_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source, (void)viewer, (void)point;
    return 0.25f;
}

DEVICE_FN near_point quad_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    return nearest_on_square(self, offset, v3_all(0.0f), v3(1.0f, 0.0f, 0.0f), v3(0.0f, 0.0f, 1.0f),
                             0);
}
