// The arguments of the kernels that measure a picture: its maps, and its noise.
#pragma once

#include "device/data/film.h"
#include "device/data/wave.h"
#include "device/data/world.h"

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
