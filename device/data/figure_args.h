// The arguments of the kernels that an ordinary render never launches.
#pragma once

#include "device/data/display.h"
#include "device/data/guide.h"
#include "device/data/wave.h"
#include "device/data/world.h"

// ---- Backgrounds, wires, the ground and catchers: path/figure.h, path/catcher.h, splat/lay.h

typedef struct figure_style {
    uint32_t has_ground;
    float ground_level;   // along `up`
    float wire_width;     // in pixels; 0 for no wires
    uint32_t transparent; // as in a film_view
    vec3 up;
    vec3 background; // as in develop_film_args
    uint32_t has_background;
    device_image blurred_sky; // stands in for the environment's image, unless its width is 0
} figure_style;

typedef struct figure_args {
    world_view world;
    wave_desc wave;
    figure_style style;
    uint32_t at_lamps; // the ground aims twice: at the sky, and at what light sampling chooses
    DEVICE_PTR(ray_query) rays; // from the camera
    DEVICE_PTR(ray_hit) hits;
    DEVICE_PTR(vec4) radiance;
    DEVICE_PTR(vec4) marks;
    DEVICE_PTR(caught_path) caught;
    DEVICE_PTR(veiled_path) veiled; // null in a world with no splats
    DEVICE_PTR(ray_query) shadow_rays;
    DEVICE_PTR(pending_light) pending;
    DEVICE_PTR(uint32_t) shadow_count;
} figure_args;
typedef figure_args mirror_paths_args, mark_paths_args, aim_from_ground_args, lay_splats_args;

typedef struct add_to_figure_args {
    wave_desc wave;
    float clamp;
    DEVICE_PTR(const vec4) radiance;
    DEVICE_PTR(const vec4) marks;
    DEVICE_PTR(const caught_path) caught;
    DEVICE_PTR(const veiled_path) veiled;
    DEVICE_PTR(figure_pixel) figure;
} add_to_figure_args;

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

// ---- A blurred background: light/blur_sky.h

typedef struct blur_sky_args {
    device_image source;
    uint32_t width, height; // of the result
    float deviation;        // radians
    uint32_t along_rows;    // or else down the columns
    DEVICE_PTR(vec4) result;
} blur_sky_args;

// ---- First hits: path/measure.h

typedef struct measure_args {
    world_view world;
    wave_desc wave;
    vec2 point;  // for AIM_POINT
    vec3 origin; // of the device's coordinates, in the scene's
    // In the pictures' rows. Those that are not wanted are null.
    DEVICE_PTR(float) depth;
    DEVICE_PTR(float) distance;
    DEVICE_PTR(uint32_t) id;
    DEVICE_PTR(uint32_t) object;
    DEVICE_PTR(int32_t) triangle;
    // Only measure_surfaces writes these.
    DEVICE_PTR(vec3) normal;
    DEVICE_PTR(vec3) albedo;
    DEVICE_PTR(vec3) position;
    DEVICE_PTR(vec3) barycentric;
    DEVICE_PTR(vec3) camera_normal;
    DEVICE_PTR(vec2) uv;
    DEVICE_PTR(vec2) flow;
    DEVICE_PTR(uint32_t) category;
    DEVICE_PTR(const uint32_t) categories; // by an object's id
    uint32_t category_count;
} measure_args;
typedef measure_args measure_depths_args, measure_surfaces_args;

// ---- Stopping pixels early: path/converge.h

typedef struct converge_args {
    wave_desc wave; // of all the pixels that are still sampled
    film_view film;
    float gain, threshold;
    uint32_t is_first;
    DEVICE_PTR(vec4) earlier;         // each pixel at the last check
    DEVICE_PTR(float) squared_errors; // in the picture's rows; a stopped pixel keeps its last
    DEVICE_PTR(uint32_t) ranks;       // 1 for each noisy pixel, until they are scanned
    DEVICE_PTR(uint32_t) noisy;
} converge_args;
typedef converge_args measure_noise_args, mark_noisy_args, list_noisy_args;
