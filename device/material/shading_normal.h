// The normal that shading uses: normal maps, bump maps, and keeping the result in view.
#pragma once

#include "device/material/microfacet.h"
#include "device/material/texture.h"

// The directions in which an image's x and y grow along a surface, to a common but unknown scale.
typedef struct image_axes {
    vec3 right, down;
} image_axes;

// Maps describe the front of a surface; its back is the same relief seen from behind.
DEVICE_FN vec3 flip_on_back_face(const hit_record *hit, vec3 normal) {
    return hit->front_face ? normal : v3_negate(normal);
}

DEVICE_FN image_axes image_axes_at(const texture *map, const hit_record *hit) {
    // The UV transform is undone by its adjugate, since scale does not matter. Dividing by the
    // largest component keeps later products in range, whatever the size of the scene.
    const float *row_u = map->uv_transform[0], *row_v = map->uv_transform[1];
    vec3 right = v3_add_scaled(v3_scale(hit->dp_du, row_v[1]), hit->dp_dv, -row_v[0]);
    vec3 down = v3_add_scaled(v3_scale(hit->dp_dv, row_u[0]), hit->dp_du, -row_u[1]);
    float largest = maxf(v3_largest(v3_max(v3_abs(right), v3_abs(down))), 1e-37f);
    float scale = copysignf(1.0f / largest, row_u[0] * row_v[1] - row_u[1] * row_v[0]);
    image_axes axes = {v3_across(v3_scale(right, scale), hit->shading_normal),
                       v3_across(v3_scale(down, scale), hit->shading_normal)};
    return axes;
}

// The x and y of tangent space, as seen from the front. Zero where the UVs collapse.
typedef struct tangent_axes {
    vec3 right, up;
} tangent_axes;

DEVICE_FN tangent_axes tangent_axes_at(const texture *map, const hit_record *hit, vec3 front) {
    vec3 right = v3_across(v4_xyz(hit->tangent), front);
    float handedness = hit->tangent.w;
    if (!(v3_dot(right, right) > 0.0f)) {
        image_axes axes = image_axes_at(map, hit);
        right = axes.right;
        handedness = -v3_dot(v3_cross(front, right), axes.down);
    }
    right = v3_normalize_or(right, v3_all(0.0f));
    tangent_axes axes = {right, v3_scale(v3_cross(front, right), copysignf(1.0f, handedness))};
    return axes;
}

// The hit's shading normal as texture `index`, if there is one, tilts it.
DEVICE_FN vec3 normal_mapped(const material_library *library, uint32_t index,
                             const hit_record *hit) {
    if (index == NO_INDEX)
        return hit->shading_normal;
    const texture *map = &library->textures[index];
    vec3 tilt = v3_add_scaled(v3_all(-1.0f), texture_rgb(library, map, hit), 2.0f);

    vec3 front = flip_on_back_face(hit, hit->shading_normal);
    tangent_axes axes = tangent_axes_at(map, hit, front);
    vec3 lean = v3_add_scaled(v3_scale(axes.right, tilt.x), axes.up, tilt.y);
    vec3 mapped = v3_add_scaled(v3_scale(front, maxf(tilt.z, 0.0f)), lean, map->strength);
    return flip_on_back_face(hit, v3_normalize_or(mapped, front));
}

// `normal` as the heights in texture `index`, if there is one, tilt it.
DEVICE_FN vec3 bump_mapped(const material_library *library, uint32_t index, const hit_record *hit,
                           vec3 normal) {
    if (index == NO_INDEX)
        return normal;
    const texture *map = &library->textures[index];
    const device_image *image = &library->images[map->image];
    float rise_right = texture_channel(library, map, hit, v2(0.5f, 0.0f)) -
                       texture_channel(library, map, hit, v2(-0.5f, 0.0f));
    float rise_down = texture_channel(library, map, hit, v2(0.0f, 0.5f)) -
                      texture_channel(library, map, hit, v2(0.0f, -0.5f));

    vec3 front = flip_on_back_face(hit, hit->shading_normal);
    image_axes axes = image_axes_at(map, hit);
    float area = v3_dot(v3_cross(axes.right, axes.down), front);
    if (!(fabsf(area) > 1e-12f))
        return normal;
    // The height's gradient is `uphill` / area, and the image's side is the root of that area.
    vec3 contour = v3_add_scaled(v3_scale(axes.down, rise_right * (float)image->width), axes.right,
                                 -rise_down * (float)image->height);
    vec3 uphill = flip_on_back_face(hit, v3_cross(contour, front));
    float scale = map->strength * BUMP_HEIGHT / copysignf(sqrtf(fabsf(area)), area);
    return v3_normalize_or(v3_add_scaled(normal, uphill, -scale), normal);
}

// A shading normal can face away from the viewer, or mirror the view into the surface; either
// would show as black. This bends such a normal until the reflection just clears the surface.
DEVICE_FN vec3 normal_kept_in_view(vec3 normal, vec3 geometric, vec3 outgoing) {
    float clearance = clampf(0.5f * v3_dot(geometric, outgoing), 0.0f, 0.02f);
    vec3 reflected = reflect_about(outgoing, normal);
    if (v3_dot(reflected, geometric) >= clearance && v3_dot(normal, outgoing) > 0.0f)
        return normal;
    vec3 level = v3_across(reflected, geometric);
    float stretch = sqrtf((1.0f - square(clearance)) / maxf(v3_dot(level, level), 1e-12f));
    vec3 half = v3_add(outgoing, v3_add_scaled(v3_scale(geometric, clearance), level, stretch));
    return v3_dot(half, half) > 1e-8f ? v3_normalize(half) : geometric;
}
