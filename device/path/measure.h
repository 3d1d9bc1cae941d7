// What camera rays first meet: ground truth from the centre ray.
#pragma once

#include "device/path/figure.h"

DEVICE_FN void measure_hits(const measure_hits_args *args, uint32_t index) {
    float depth = 0.0f, distance = 0.0f;
    vec3 normal = v3_all(0.0f), albedo = v3_all(0.0f), position = v3_all(0.0f);
    uint32_t id = 0, object = 0;
    ray_hit found = args->hits[index];
    if (found.member != NO_INDEX) {
        ray r = query_ray(&args->rays[index]);
        surface_hit hit = describe_hit(&args->world, r, found, false);
        distance = found.t;
        depth = distance * v3_dot(r.direction, (*args->world.d_camera)->forward);
        normal = hit.record.shading_normal;
        if (args->albedo)
            albedo = material_albedo(&args->world.library, hit.look, &hit.record);
        position = v3_add(hit.record.point, args->origin);
        surface_record surface = args->world.surfaces[hit.surface];
        id = surface.order + 1;
        object = surface.object;
    }
    uint32_t place =
        pixel_place(wave_pixel(&args->wave, index), args->wave.width, args->wave.height);
    if (args->depth)
        args->depth[place] = depth;
    if (args->distance)
        args->distance[place] = distance;
    if (args->normal)
        args->normal[place] = normal;
    if (args->albedo)
        args->albedo[place] = albedo;
    if (args->position)
        args->position[place] = position;
    if (args->id)
        args->id[place] = id;
    if (args->object)
        args->object[place] = object;
}
