// The arguments of the kernels that dress a picture as a figure.
#pragma once

#include "device/data/display.h"
#include "device/data/film.h"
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

// ---- A blurred background: light/blur_sky.h

typedef struct blur_sky_args {
    device_image source;
    uint32_t width, height; // of the result
    float deviation;        // radians
    uint32_t along_rows;    // or else down the columns
    DEVICE_PTR(vec4) result;
} blur_sky_args;
