// The arguments of the kernels that trace paths and develop the film.
#pragma once

#include "device/data/film.h"
#include "device/data/guide.h"
#include "device/data/wave.h"
#include "device/data/world.h"

// ---- Tracing: path/

typedef struct start_paths_args {
    world_view world;
    wave_desc wave;
    DEVICE_PTR(ray_query) rays;
} start_paths_args;

typedef struct cast_args {
    world_view world;
    wave_desc wave; // needed only where there are several worlds, to tell which a ray is in
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(const path_state) paths; // of those rays; null if they are in the paths' order
    DEVICE_PTR(ray_hit) hits;
    DEVICE_PTR(const pending_light) pending; // of shadow rays
    DEVICE_PTR(vec4) radiance;
    DEVICE_PTR(uint32_t) glass_count; // of the shadow rays that are left in `hits`
} cast_args;
typedef cast_args cast_rays_args, cast_camera_rays_args, cast_any_args, cast_shadows_args,
    cast_shadows_to_glass_args;

// "Glass" takes in extended materials here: they go through the same queue.
typedef struct shade_args {
    world_view world;
    wave_desc wave;
    uint32_t bounce; // how many times these paths have scattered
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(const path_state) paths; // not read at bounce 0
    DEVICE_PTR(ray_query) next_rays;
    DEVICE_PTR(path_state) next_paths;
    DEVICE_PTR(ray_query) shadow_rays;
    DEVICE_PTR(pending_light) pending;
    DEVICE_PTR(uint32_t) next_count; // finish_paths adds all its rays to this
    DEVICE_PTR(uint32_t) shadow_count;
    DEVICE_PTR(vec4) radiance;        // of each path of the wave
    DEVICE_PTR(glass_trail) trails;   // likewise; unused in a world with no glass
    DEVICE_PTR(shadow_aim) aims;      // of shadow rays; null unless they go through glass
    DEVICE_PTR(uint32_t) glass_items; // the hits left for shade_glass_hits; null with no glass
    DEVICE_PTR(uint32_t) glass_count;
    guide_view guide;
    DEVICE_PTR(const uint32_t) cells; // of the guide, where each path last scattered
    DEVICE_PTR(uint32_t) next_cells;
} shade_args;
typedef shade_args shade_hits_args, shade_basic_hits_args, shade_bare_hits_args,
    shade_guided_basic_hits_args, open_bare_paths_args, finish_bare_paths_args,
    shade_guided_hits_args, finish_paths_args, finish_simple_paths_args, shade_glass_hits_args,
    follow_shadows_args, shade_extended_hits_args, follow_extended_shadows_args,
    finish_extended_paths_args, finish_paths_among_splats_args;

typedef struct inspect_rays_args {
    world_view world;
    uint32_t mode;     // a view_mode
    float depth_scale; // the distance that shows as middle grey
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(vec4) radiance;
} inspect_rays_args;

typedef struct add_to_film_args {
    wave_desc wave;
    float clamp;
    DEVICE_PTR(const vec4) radiance;
    DEVICE_PTR(film_pixel) film;
    DEVICE_PTR(uint32_t) non_finite_count;
    // In a trial: each pixel's samples before `half_way` less those after. Else null.
    DEVICE_PTR(float) swings;
    uint32_t half_way;
} add_to_film_args;

typedef struct develop_film_args {
    uint32_t width, height;
    uint32_t exposed_pixels; // the rest have no sample yet
    uint32_t curve;          // a tonemap
    float gain;
    film_view film;
    vec3 background; // under a transparent film, as it is to be shown
    uint32_t has_background;
    DEVICE_PTR(vec4) linear; // either of these two may be null
    DEVICE_PTR(uint32_t) display;
} develop_film_args;

// ---- Scattered rays among splats: splat/cross.h

typedef struct cross_splats_args {
    world_view world;
    wave_desc wave;
    guide_view guide;
    uint32_t bounce;
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(ray_hit) hits;
    DEVICE_PTR(path_state) paths;
    DEVICE_PTR(pending_light) gained; // of each ray
    DEVICE_PTR(vec4) radiance;
} cross_splats_args;
typedef cross_splats_args add_splat_light_args;

// ---- Benchmarking and checking: path/bench_rays.h

typedef struct bounce_rays_args {
    world_view world;
    uint32_t seed;
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(uint32_t) ranks; // of the rays that hit, among themselves
    DEVICE_PTR(ray_query) next_rays;
} bounce_rays_args;
typedef bounce_rays_args mark_hits_args;

typedef struct member_primitives {
    DEVICE_PTR(const uint32_t) leaves; // as emitter.triangle_leaves; null for a shape
    uint32_t count;
} member_primitives;

typedef struct cast_brute_force_args {
    world_view world;
    DEVICE_PTR(const ray_query) rays;
    uint32_t ray_count;
    uint32_t threads_per_ray;
    DEVICE_PTR(const member_primitives) members;
    DEVICE_PTR(uint32_t) inverted_distances; // ~bits of t, so that zero is a miss
} cast_brute_force_args;
