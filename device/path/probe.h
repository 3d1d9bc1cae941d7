// The kernels on either side of cast_rays, for a library caller's own rays.
#pragma once

#include "device/data/probe.h"
#include "device/world/surface.h"

DEVICE_FN void start_probes(const probe_args *args, uint32_t index) {
    probe_ray given = args->given[index];
    vec3 origin =
        v3((float)(given.origin[0] - args->origin[0]), (float)(given.origin[1] - args->origin[1]),
           (float)(given.origin[2] - args->origin[2]));
    // Scaled first, so that its square neither overflows nor vanishes.
    float size = v3_largest(v3_abs(given.direction));
    float rescale = size > 0x1p40f ? 0x1p-80f : size < 0x1p-40f ? 0x1p80f : 1.0f;
    vec3 direction = v3_normalize(v3_scale(given.direction, rescale));
    bool unlimited = given.max_distance == 0.0f || given.max_distance > FAR_AWAY;
    ray_query query = {origin, unlimited ? FAR_AWAY : given.max_distance, direction, 0};
    // From the ray itself, so that its place in a batch does not decide which cut-outs it passes.
    uint32_t key = hash_pair(hash_pair(float_to_bits(origin.x), float_to_bits(origin.y)),
                             hash_pair(float_to_bits(origin.z), float_to_bits(direction.x)));
    query.key = hash_pair(key, hash_pair(float_to_bits(direction.y), float_to_bits(direction.z))) &
                ~RAY_FROM_CAMERA;
    bool is_sound = v3_is_finite(origin) && v3_largest(v3_abs(origin)) <= args->farthest &&
                    v3_is_finite(direction) && query.t_max > 0.0f;
    ray_query none = {v3_all(0.0f), 0.0f, v3(0.0f, 0.0f, 1.0f), 0};
    args->rays[index] = is_sound ? query : none;
}

DEVICE_FN void describe_probes(const probe_args *args, uint32_t index) {
    probe_hit result = {INFINITY, v3_all(0.0f), 0, 0, 0, 0};
    ray_hit found = args->hits[index];
    if (found.member != NO_INDEX) {
        surface_hit hit = describe_hit(&args->world, query_ray(&args->rays[index]), found, false);
        surface_record surface = args->world.surfaces[surface_index(hit.object, found.primitive)];
        result.distance = found.t;
        result.normal = hit.record.normal;
        result.object = surface.object;
        result.part = surface.part;
        result.primitive = primitive_index(hit.object, found.primitive);
        result.front_face = hit.record.front_face;
    }
    args->results[index] = result;
}
