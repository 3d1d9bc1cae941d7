// The viewer's other views, which look at first hits instead of tracing light.
#pragma once

#include "device/data/display.h"
#include "device/path/camera.h"
#include "device/world/list.h"

// Blue through green to red, for `level` from 0 to 1.
DEVICE_FN vec3 heat_color(float level) {
    float x = 4.0f * minf(level, 1.0f);
    vec3 color = v3(clampf(x - 2.0f, 0.0f, 1.0f), clampf(minf(x - 1.0f, 4.0f - x), 0.0f, 1.0f),
                    clampf(minf(x + 0.1f, 2.5f - x), 0.0f, 1.0f));
    return v3_mul(color, color);
}

DEVICE_FN vec3 inspect_ray(const inspect_rays_args *args, const ray_query *query) {
    traversal t = traverse_alone(&args->world, 0, query);
    if (args->mode == VIEW_BVH_COST)
        return heat_color((float)t.steps / 64.0f);
    ray_hit found = traversal_hit(&t);
    if (found.member == NO_INDEX)
        return v3_all(0.0f);
    if (args->mode == VIEW_DEPTH)
        return v3_all(srgb_to_linear(1.0f / (1.0f + square(found.t / args->depth_scale))));
    const material_library *library = &args->world.library;
    surface_hit hit = describe_hit(&args->world, query_ray(query), found, true);
    if (args->mode == VIEW_ALBEDO)
        return hit_albedo(&args->world, &hit);
    vec3 normal = bsdf_create(library, hit.look, &hit.record, v3_negate(query->direction)).normal;
    return display_to_linear(v3_add_scaled(v3_all(0.5f), normal, 0.5f));
}

DEVICE_FN void inspect_rays(const inspect_rays_args *args, uint32_t path) {
    vec3 color = inspect_ray(args, &args->rays[path]);
    args->radiance[path] = v4(color.x, color.y, color.z, 0.0f);
}
