// Scattered rays among splats. They are cast as if there were none, and then pass through the veil
// in front of what they hit. So the kernels that cast and shade need know nothing of splats.
#pragma once

#include "device/glass/media.h"
#include "device/kernel_list.h"
#include "device/light/environment.h"
#include "device/path/bounce.h"
#include "device/path/cast.h"
#include "device/splat/veil.h"

// Gives the light that the path gains, and dims it. If none gets through, it hits nothing at all.
DEVICE_FN vec3 cross_veil(const world_view *world, veil found, const ray_query *query, ray_hit *hit,
                          path_state *path) {
    if (found.passing == 1.0f)
        return v3_all(0.0f);
    veil_light light = hit->member == NO_INDEX
                           ? veil_over(&found, eval_environment(&(*world->d_lights)->environment,
                                                                query->direction, false)
                                                   .radiance)
                           : veil_over_anything(&found);
    vec3 carried = v3_mul(path->throughput, transmittance(world, path->medium, found.middle.t));
    path->throughput = v3_scale(path->throughput, light.passing);
    ray_hit nothing = {0.0f, NO_INDEX, 0, 0};
    if (light.passing == 0.0f)
        *hit = nothing;
    return v3_mul(carried, light.emitted);
}

DEVICE_FN void cross_on_path(const cross_splats_args *args, uint32_t item) {
    ray_query query = args->rays[item];
    ray_hit hit = args->hits[item];
    path_state path = args->paths[item];
    veil found = find_veil(&args->world, path_world(&args->wave, path.id), &query, hit.t);
    pending_light gained = {cross_veil(&args->world, found, &query, &hit, &path), path.id};
    args->gained[item] = gained;
    args->hits[item] = hit;
    args->paths[item] = path;
}

DEVICE_FN void cross_splats(const cross_splats_args *args, work_queue *queue) {
    FOR_EACH_TAKEN (item, queue) {
        cross_on_path(args, item);
    }
}

// A guide must learn it as light that the ray found, and not as that of the last shadow ray.
DEVICE_FN void record_splat_light(const guide_view *guide, uint32_t bounce, uint32_t path,
                                  vec3 gained) {
    if (is_recorded(guide, bounce))
        guide->vertices[bounce * guide->vertices_a_bounce + path].found += v3_mean(gained);
}

// After shading, which makes that record.
DEVICE_FN void add_splat_light(const add_splat_light_args *args, uint32_t item) {
    pending_light gained = args->gained[item];
    if (v3_equal(gained.radiance, v3_all(0.0f)))
        return;
    record_splat_light(&args->guide, args->bounce, gained.path, gained.radiance);
    add_radiance(&args->radiance[gained.path], gained.radiance);
}
