// A film gathers the samples of one view or many, and a tracer takes them.
#pragma once

#include "render/film/wave.h"
#include "render/guide/guide.h"
#include "render/world/world.h"

// What outlasts a picture.
typedef struct tracer {
    device *dev;
    world world;
    wave_buffers waves;
    uint32_t queued_bounces;
    uint32_t lesson_paths;   // in the shortest lesson; see lessons.h
    uint32_t trial_paths;    // at least, in a trial
    double paths_per_second; // lately; sizes the waves of a time slice
} tracer;

// A pass adds the same samples to every pixel, a wave of pixels at a time.
typedef struct film_progress {
    uint32_t samples;      // that every pixel has
    uint32_t pass_samples; // that the pixels before `next_pixel` have on top of those
    uint32_t next_pixel;
    uint32_t live_pixels; // that have not converged; the others take no part in passes
    uint64_t rays, non_finite_paths;
    double seconds;
} film_progress;

// Empty until the first check of a picture that has a noise threshold. See converge_args.
typedef struct convergence {
    device_buffer live_pixels, earlier, squared_errors;
} convergence;

// Samples over which a way of tracing is judged.
typedef struct trial {
    device_buffer swings; // see add_to_film_args
    float rays_a_path;
} trial;

// See lessons.h.
typedef enum learning_stage {
    STAGE_SETTLED,
    STAGE_UNGUIDED_TRIAL,
    STAGE_WAITING,
    STAGE_LESSON,
    STAGE_GUIDED_TRIAL
} learning_stage;

typedef struct lesson_plan {
    learning_stage stage;
    uint32_t lessons_begun, unit_paths, trial_samples;
    uint32_t end_sample;         // of the stage; the last ends at UINT32_MAX
    uint64_t rays_before, paths; // likewise
    float first_variance, sample_weight;
    trial unguided, guided;
} lesson_plan;

// A zeroed one is empty.
typedef struct film {
    camera view; // if a batch has its own cameras: the first eye, and the middle of the scene
    uint32_t view_count, views_a_world; // the latter is 0 if there is just one world
    instant_plan instants;
    up_axis up;
    render_settings settings;
    view_mode mode;
    film_progress progress;
    device_buffer pixels;
    convergence convergence;
    film_guide guide;
    lesson_plan lessons;
    figure_style style;
    device_buffer figure_pixels;
    device_buffer categories; // by an object's id; may be empty
} film;

static inline uint32_t film_pixel_count(const film *f) {
    return f->view_count * f->settings.width * f->settings.height;
}

// A background colour is laid under the film as that is developed.
static inline bool film_has_alpha(const film *f) {
    return f->mode == VIEW_SHADED &&
           (f->settings.transparent || settings_have_background_color(&f->settings));
}

// Counting a pass that is under way.
double film_mean_samples(const film *f);

// One sample of pixels [first_pixel, first_pixel + pixel_count).
wave_job film_job(const film *f, const tracer *t, uint32_t first_pixel, uint32_t pixel_count);
film_view film_get_view(const film *f);

void convergence_free(convergence *state, device *dev);
void film_forget_guide(film *f, device *dev);
void film_free(film *f, device *dev);
