#include "render/film/expose.h"

#include "render/film/converge.h"
#include "render/film/figure.h"
#include "render/film/lessons.h"
#include "render/film/wave_size.h"
#include "scene/space/view.h"
#include "scene/util/clock.h"

enum {
    CPU_WAVE_PATHS_PER_THREAD = 1 << 15,
    MOST_SAMPLES_A_WAVE = 64,
    // Rays go most alike when a warp has just one pixel.
    BEST_SAMPLES_A_PASS = 32
};

static uint32_t wave_capacity(const film *f, const tracer *t, uint32_t most_paths) {
    const device_info *info = device_describe(t->dev);
    size_t gpu_paths =
        settings_path_count(&f->settings) < LONG_JOB_PATHS ? USUAL_WAVE_PATHS : LARGE_WAVE_PATHS;
    size_t most = info->is_gpu ? gpu_paths : (size_t)CPU_WAVE_PATHS_PER_THREAD * info->threads;
    most = most_paths && most_paths < most ? most_paths : most;
    most = wave_paths_that_fit(t->dev, most, wave_bytes_per_path(), 8);
    size_t useful =
        (size_t)film_pixel_count(f) * minu(maxu(f->settings.samples, 1), MOST_SAMPLES_A_WAVE);
    return (uint32_t)(useful < most ? useful : most);
}

void film_start(film *f, tracer *t, const scene *s, uint32_t most_wave_paths) {
    f->progress = (film_progress){.live_pixels = film_pixel_count(f)};
    convergence_free(&f->convergence, t->dev);
    // The viewer switches between two sizes as it moves and rests, so the queues only grow.
    wave_buffers_resize(&t->waves, t->dev,
                        maxu(t->waves.capacity, wave_capacity(f, t, most_wave_paths)));
    if (world_has_glass(&t->world))
        wave_buffers_admit_glass(&t->waves, t->dev);
    lessons_start(f, t);
    device_resize(t->dev, &f->pixels, film_pixel_count(f) * sizeof(film_pixel));
    figure_start(f, t, s);
}

// How many paths fit in `seconds`. Until a wave has been timed, the guess is a slow scene.
static double paths_within(const tracer *t, double seconds) {
    const device_info *info = device_describe(t->dev);
    double least = info->is_gpu ? 1 << 18 : 512.0 * info->threads;
    double guess = info->is_gpu ? 3e8 : 1e5 * info->threads;
    double rate = t->paths_per_second > 0.0 ? t->paths_per_second : guess;
    return fmax(rate * seconds, least);
}

static uint32_t samples_of_pass(uint32_t pixels, uint32_t wave_paths, double pass_paths) {
    uint32_t samples = BEST_SAMPLES_A_PASS;
    while (samples > 1 && (samples > wave_paths || (double)samples * pixels > pass_paths))
        samples /= 2;
    return maxu(samples, wave_paths / pixels);
}

// A pass gives every live pixel the same samples, in one wave or several.
static wave_job next_job(film *f, const tracer *t, uint32_t sample_goal, uint32_t most_paths,
                         double pass_paths) {
    film_progress *progress = &f->progress;
    uint32_t pixels = progress->live_pixels;
    uint32_t pause = minu(minu(sample_goal, converge_next_check(f)), f->lessons.end_sample);
    if (progress->next_pixel == 0)
        progress->pass_samples =
            minu(pause - progress->samples, samples_of_pass(pixels, most_paths, pass_paths));
    uint32_t most_pixels = maxu(most_paths / maxu(progress->pass_samples, 1), 1);
    wave_job job =
        film_job(f, t, progress->next_pixel, minu(pixels - progress->next_pixel, most_pixels));
    job.desc.pixels = f->convergence.live_pixels.address;
    job.desc.first_sample = progress->samples;
    job.desc.sample_count = progress->pass_samples;
    lessons_guide_job(f, &job);
    return job;
}

static void expose_wave(film *f, tracer *t, const wave_job *job) {
    film_progress *progress = &f->progress;
    progress->rays += figure_mirror_wave(f, t, job);
    if (f->mode == VIEW_SHADED)
        wave_trace(&t->waves, t->dev, job);
    else
        wave_inspect(&t->waves, t->dev, job, f->mode, (float)camera_distance(&f->view));
    lessons_take(f, t, job);
    progress->rays += figure_dress_wave(f, t, job);
    add_to_film_args args = {.wave = job->desc,
                             .clamp = f->settings.clamp,
                             .radiance = t->waves.radiance.address,
                             .film = f->pixels.address,
                             .non_finite_count = wave_non_finite_count(&t->waves).address};
    lessons_watch_film(f, &args);
    launch_add_to_film(t->dev, work_exactly(job->pixel_count), &args);
    wave_counts counts = wave_read_counts(&t->waves, t->dev);
    progress->rays += wave_path_count(job) + counts.rays;
    progress->non_finite_paths += counts.non_finite;
}

static void advance_pass(film *f, const tracer *t, uint32_t pixels) {
    film_progress *progress = &f->progress;
    progress->next_pixel += pixels;
    if (progress->next_pixel < progress->live_pixels)
        return;
    uint32_t next_check = converge_next_check(f);
    progress->samples += progress->pass_samples;
    progress->next_pixel = 0;
    if (progress->samples == next_check)
        converge_check(f, t);
}

void film_expose(film *f, tracer *t, uint32_t sample_goal, double wave_seconds,
                 double pass_seconds) {
    if (!f->progress.live_pixels) {
        f->progress.samples = sample_goal;
        return;
    }
    double start = clock_seconds();
    lessons_catch_up(f, t);
    uint32_t most_paths = (uint32_t)fmin(paths_within(t, wave_seconds),
                                         minu(t->waves.capacity, lessons_most_paths(f)));
    wave_job job = next_job(f, t, sample_goal, most_paths,
                            pass_seconds > 0.0 ? paths_within(t, pass_seconds) : 0.0);
    expose_wave(f, t, &job);
    uint32_t paths = wave_path_count(&job);
    double taken = clock_seconds() - start;
    f->progress.seconds += taken;
    if (2 * paths >= most_paths || paths > t->paths_per_second * taken)
        t->paths_per_second = paths / taken;
    advance_pass(f, t, job.pixel_count);
}
