// A library caller's own rays and their hits, laid out as in raysmith.h.
#pragma once

#include "device/data/wave.h"
#include "device/data/world.h"

typedef struct probe_ray {
    double origin[3]; // in the scene's coordinates
    vec3 direction;
    float max_distance; // 0 is no limit
} probe_ray;
static_assert(sizeof(probe_ray) == 40, "shared by host and device");

typedef struct probe_hit {
    float distance;
    vec3 normal;
    uint32_t object; // its id in the scene; 0 for a miss
    uint32_t part, primitive, front_face;
} probe_hit;
static_assert(sizeof(probe_hit) == 32, "shared by host and device");

typedef struct probe_args {
    world_view world;
    double origin[3]; // of the device's coordinates, in the scene's
    float farthest;   // from there that a ray may start
    DEVICE_PTR(const probe_ray) given;
    DEVICE_PTR(ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(probe_hit) results;
} probe_args;
typedef probe_args start_probes_args, describe_probes_args;
