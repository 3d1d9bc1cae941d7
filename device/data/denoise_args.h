// The arguments of the kernels that run before and after the denoiser's filter.
#pragma once

#include "device/data/figure_args.h"
#include "device/data/trace_args.h"

// ---- What tells the filter detail from noise: denoise/features.h

// Means over a pixel's first samples.
typedef struct feature_pixel {
    vec3 albedo, normal;
} feature_pixel;
static_assert(sizeof(feature_pixel) == 24, "shared by host and device");

typedef struct add_to_features_args {
    world_view world;
    wave_desc wave;
    figure_style style;
    uint32_t has_splats;
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(feature_pixel) features; // in the picture's rows
} add_to_features_args;

typedef struct list_edges_args {
    uint32_t width, height;
    DEVICE_PTR(const feature_pixel) features;
    DEVICE_PTR(uint32_t) edges; // pixels, numbered as in a wave, in no particular order
    DEVICE_PTR(uint32_t) edge_count;
} list_edges_args;

// ---- Alpha and the tone map: denoise/develop.h

// The filter neither reads nor writes a pixel's fourth channel. All are in the picture's rows.
typedef struct develop_denoised_args {
    develop_film_args develop;
    uint32_t has_catchers;
    DEVICE_PTR(const vec4) noisy;
    DEVICE_PTR(const vec4) clean;
    // Null unless there is a shadow on a transparent ground.
    DEVICE_PTR(vec4) noisy_shadow;
    DEVICE_PTR(const vec4) clean_shadow;
    DEVICE_PTR(feature_pixel) shadow_features;
} develop_denoised_args;
typedef develop_denoised_args draw_shadow_args;
