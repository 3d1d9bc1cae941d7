// Optical flow: how far the point that a pixel sees has moved in the picture, a frame later.
#pragma once

#include "device/path/projection.h"
#include "device/world/surface.h"

// The copies of a mesh that bends have their primitives in the same places of their trees.
DEVICE_FN vec3 travel_within(const hittable *now, const hittable *later, surface_point at) {
    if (now->slots == later->slots)
        return v3_all(0.0f);
    if (now->table != &mesh_table)
        return v3_sub(v4_xyz(leaf_point(later, at.primitive)),
                      v4_xyz(leaf_point(now, at.primitive)));
    triangle before = leaf_triangle(now, at.primitive);
    vec2 weights = locate_on_triangle(before, at.point).weights;
    return v3_sub(triangle_point(leaf_triangle(later, at.primitive), weights),
                  triangle_point(before, weights));
}

// Exactly zero for what stands still.
DEVICE_FN vec3 travel_of_hit(const hittable_list *list, ray r, ray_hit hit) {
    const hittable *now = &list->members[hit.member], *later = now + list->member_count;
    surface_point at = {ray_at(ray_to_local(now, r), hit.t), hit.primitive};
    vec3 moved = v3_add(at.point, travel_within(now, later, at));
    return v3_add(v3_sub(mat3_apply(later->to_world, moved), mat3_apply(now->to_world, at.point)),
                  v3_sub(later->position, now->position));
}

// In pixels, right and down. Not a number if the point goes where the lens cannot project it.
DEVICE_COLD_FN vec2 flow_of_hit(const world_view *world, const wave_desc *wave,
                                const camera_record *view, ray r, ray_hit hit) {
    if (hit.member == NO_INDEX || wave->instants.last == wave->instants.blurred)
        return v2(0.0f, 0.0f);
    vec3 points[2] = {ray_at(r, hit.t), ray_at(r, hit.t)};
    if (wave->instants.have_worlds)
        points[1] = v3_add(points[0], travel_of_hit(*world->d_world, r, hit));
    vec2 seen[2];
    for (uint32_t instant = 0; instant < 2; instant++)
        if (!camera_project(view + instant, points[instant], &seen[instant]))
            return v2(NAN, NAN);
    float across = seen[1].x - seen[0].x;
    if (view->lens.kind == LENS_PANORAMA) // the shorter way round
        across -= roundf(across);
    return v2(across * (float)wave->width, (seen[1].y - seen[0].y) * (float)wave->height);
}
