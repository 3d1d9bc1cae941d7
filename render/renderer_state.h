// The inside of a renderer, for the files of this layer and for their tests.
#pragma once

#include "render/film/wave.h"
#include "render/renderer.h"
#include "render/world/world.h"

// A pass adds the same samples to every pixel, a wave of pixels at a time.
typedef struct film_progress {
    uint32_t samples;      // that every pixel has
    uint32_t pass_samples; // that the pixels before `next_pixel` have on top of those
    uint32_t next_pixel;
    uint32_t live_pixels; // that have not converged; the others take no part in passes
    uint64_t rays;
    double seconds;
} film_progress;

// Empty until the first check of a picture that has a noise threshold. See converge_args.
typedef struct convergence {
    device_buffer live_pixels, earlier, squared_errors;
} convergence;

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

    convergence convergence;
    figure_style style;
    device_buffer figure_film;
    dbox bounds; // of the scene, found when a ground first needs them
    bool knows_bounds;
};

// As renderer_load, but the caller decides whether meshes' BVHs are refined.
bool renderer_load_world(renderer *r, const scene *s, bool refine, failure *why);

// One sample of pixels [first_pixel, first_pixel + pixel_count) of the started picture.
wave_job renderer_job(const renderer *r, uint32_t first_pixel, uint32_t pixel_count);

bool renderer_check_loaded(const renderer *r, failure *why);
// Fails unless renderer_start has been called since the world last changed.
bool renderer_check_started(const renderer *r, failure *why);

film_view renderer_film(const renderer *r);

// figure.c. The second follows wave_trace. It takes over the queues' counters, and returns the
// rays that wave_count_rays will therefore miss.
void figure_start(renderer *r, const scene *s);
uint64_t figure_dress_wave(renderer *r, const wave_job *job);

// converge.c. A pass must end at the next check's number of samples, and the check then be made.
uint32_t converge_next_check(const renderer *r);
void converge_check(renderer *r);
void convergence_free(convergence *state, device *dev);
