// The inside of a renderer, for the files of this layer and for their tests.
#pragma once

#include "render/renderer.h"
#include "render/wave.h"
#include "render/world/world.h"

// A pass adds the same samples to every pixel, a wave of pixels at a time.
typedef struct film_progress {
    uint32_t samples;      // that every pixel has
    uint32_t pass_samples; // that the pixels before `next_pixel` have on top of those
    uint32_t next_pixel;
    uint64_t rays;
    double seconds;
} film_progress;

struct renderer {
    device *dev;
    failure why_not_gpu;
    uint32_t queued_bounces;

    world world;
    bool loaded, started;
    double build_ms, bvh_ms;

    camera view;
    up_axis up;
    render_settings settings;
    view_mode mode;
    wave_buffers waves;
    device_buffer film;
    film_progress progress;
    double paths_per_second; // lately; sizes the waves of a time slice
};

// As renderer_load, but the caller decides whether meshes' BVHs are refined.
bool renderer_load_world(renderer *r, const scene *s, bool refine, failure *why);

// One sample of pixels [first_pixel, first_pixel + pixel_count) of the started picture.
wave_job renderer_job(const renderer *r, uint32_t first_pixel, uint32_t pixel_count);

// Fails unless renderer_start has been called since the world last changed.
bool renderer_check_started(const renderer *r, failure *why);
