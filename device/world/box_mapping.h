// Gives UVs to a mesh that has none. Each face of a cube around it bears the whole image, upright
// as seen from outside, and a point takes its UVs from the face that it looks towards.
#pragma once

#include "device/world/hittable.h"

DEVICE_FN void map_from_box(local_surface *surface, const box_mapping *box) {
    vec3 normal = mat3_apply_transposed(box->from_box,
                                        v3_normalize_or(surface->shading_normal, surface->normal));
    vec3 lean = v3_abs(normal);
    vec3 right = v3(1.0f, 0.0f, 0.0f), down = v3(0.0f, -1.0f, 0.0f);
    if (lean.y >= lean.x && lean.y >= lean.z)
        down = v3(0.0f, 0.0f, copysignf(1.0f, normal.y));
    else if (lean.x > lean.z)
        right = v3(0.0f, 0.0f, -copysignf(1.0f, normal.x));
    else
        right.x = copysignf(1.0f, normal.z);
    vec3 point = mat3_apply(box->to_box, v3_sub(surface->point, box->centre));
    surface->uv[0] = surface->uv[1] = v2(0.5f + v3_dot(point, right), 0.5f + v3_dot(point, down));

    // A step across the face, and then straight back onto the surface.
    vec3 outwards = v3_cross(down, right), slope = v3_scale(normal, 1.0f / v3_largest(lean));
    surface->dp_du =
        mat3_apply(box->from_box, v3_add_scaled(right, outwards, -v3_dot(slope, right)));
    surface->dp_dv = mat3_apply(box->from_box, v3_add_scaled(down, outwards, -v3_dot(slope, down)));
}
