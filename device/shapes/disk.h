// A disk of radius 1 in the plane y = 0, facing up.
#pragma once

#include "device/math/sampling.h"
#include "device/shapes/quad.h"

DEVICE_FN local_hit disk_hit(const hittable *self, ray r, float t_min, float t_max) {
    local_hit hit = quad_hit(self, r, t_min, t_max);
    vec3 point = ray_at(r, hit.t);
    return square(point.x) + square(point.z) <= 1.0f ? hit : local_hit_at(INFINITY);
}

DEVICE_FN local_surface disk_surface(const hittable *self, surface_query query) {
    return quad_surface(self, query);
}

DEVICE_FN surface_point disk_sample(const emitter *source, vec3 viewer, bits2 u,
                                    const hittable *self) {
    (void)source, (void)viewer, (void)self;
    vec2 point = sample_disk(bits2_to_unit(u));
    return shape_point(v3(point.x, 0.0f, point.y));
}

DEVICE_FN float disk_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source, (void)viewer, (void)point;
    return 1.0f / PI;
}

DEVICE_FN near_point disk_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    return near_point_at(self, offset, nearest_on_round(self->to_world, offset, ROUND_DISK), 0);
}
