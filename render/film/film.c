// Exposing the film, a wave at a time, and reading pictures from it.
#include "render/renderer_state.h"
#include "scene/space/view.h"
#include "scene/util/clock.h"

enum {
    // A wave's last paths leave most of a GPU idle, so waves are large; but each lasts only
    // milliseconds, and their size does not depend on the number of samples.
    GPU_WAVE_PATHS = 1 << 24,
    CPU_WAVE_PATHS_PER_THREAD = 1 << 15,
    MOST_SAMPLES_A_WAVE = 64
};

static uint32_t pixel_count(const renderer *r) {
    return r->settings.width * r->settings.height;
}

static uint32_t wave_capacity(const renderer *r) {
    const device_info *info = device_describe(r->dev);
    size_t most = info->is_gpu ? GPU_WAVE_PATHS : (size_t)CPU_WAVE_PATHS_PER_THREAD * info->threads;
    while (info->memory && most > 1 && most * wave_bytes_per_path() > info->memory / 8)
        most /= 2;
    size_t useful = (size_t)pixel_count(r) * MOST_SAMPLES_A_WAVE;
    return (uint32_t)(useful < most ? useful : most);
}

bool film_check_size(uint32_t width, uint32_t height, failure *why) {
    uint64_t pixels = (uint64_t)width * height;
    return (pixels > 0 && pixels <= MAX_IMAGE_PIXELS) ||
           FAIL(why, STATUS_USAGE, "a picture of %ux%u is not between 1 and %u pixels", width,
                height, (unsigned)MAX_IMAGE_PIXELS);
}

bool renderer_check_started(const renderer *r, failure *why) {
    return r->started || FAIL(why, STATUS_USAGE, "the renderer has not been started");
}

bool renderer_start(renderer *r, const scene *s, const camera *view,
                    const render_settings *settings, view_mode mode, failure *why) {
    uint64_t pixels = (uint64_t)settings->width * settings->height;
    if (!renderer_check_loaded(r, why) || !film_check_size(settings->width, settings->height, why))
        return false;
    r->view = *view;
    r->up = s->up;
    r->settings = *settings;
    r->mode = mode;
    r->progress = (film_progress){.live_pixels = (uint32_t)pixels};
    convergence_free(&r->convergence, r->dev);
    // The viewer switches between two sizes as it moves and rests, so the queues only grow.
    wave_buffers_resize(&r->waves, r->dev, maxu(r->waves.capacity, wave_capacity(r)));
    device_resize(r->dev, &r->film, pixels * sizeof(film_pixel));
    double aspect = (double)settings->width / settings->height;
    bool aimed = world_set_camera(&r->world, r->dev, s, view, aspect, why);
    figure_start(r, s);
    r->started = device_finish(r->dev, why) && aimed;
    if (!r->started) // or a smaller picture would ask for the same queues
        wave_buffers_resize(&r->waves, r->dev, 0);
    return r->started;
}

wave_job renderer_job(const renderer *r, uint32_t first_pixel, uint32_t pixel_count) {
    wave_desc desc = {.width = r->settings.width,
                      .height = r->settings.height,
                      .first_pixel = first_pixel,
                      .sample_count = 1,
                      .seed = r->settings.seed,
                      .bounces = r->settings.bounces};
    return (wave_job){world_get_view(&r->world), desc, pixel_count, r->queued_bounces};
}

film_view renderer_film(const renderer *r) {
    return (film_view){r->film.address, r->figure_film.address,
                       r->settings.transparent && r->mode == VIEW_SHADED};
}

// How many paths fit in `seconds`. Until a wave has been timed, the guess is a slow scene.
static uint32_t paths_within(const renderer *r, double seconds) {
    const device_info *info = device_describe(r->dev);
    double least = info->is_gpu ? 1 << 18 : 512.0 * info->threads;
    double guess = info->is_gpu ? 3e8 : 1e5 * info->threads;
    double rate = r->paths_per_second > 0.0 ? r->paths_per_second : guess;
    return (uint32_t)fmin(fmax(rate * seconds, least), r->waves.capacity);
}

static void expose_wave(renderer *r, uint32_t sample_goal, uint32_t most_paths) {
    film_progress *progress = &r->progress;
    uint32_t pixels = progress->live_pixels, next_check = converge_next_check(r);
    if (progress->next_pixel == 0)
        progress->pass_samples =
            minu(minu(sample_goal, next_check) - progress->samples, maxu(most_paths / pixels, 1));
    uint32_t most_pixels = maxu(most_paths / maxu(progress->pass_samples, 1), 1);
    wave_job job =
        renderer_job(r, progress->next_pixel, minu(pixels - progress->next_pixel, most_pixels));
    job.desc.pixels = r->convergence.live_pixels.address;
    job.desc.first_sample = progress->samples;
    job.desc.sample_count = progress->pass_samples;

    double start = clock_seconds();
    wave_start(&r->waves, r->dev, &job, AIM_SAMPLED, v2(0.0f, 0.0f));
    if (r->mode == VIEW_SHADED)
        wave_trace(&r->waves, r->dev, &job);
    else
        wave_inspect(&r->waves, r->dev, &job, r->mode, (float)camera_distance(&r->view));
    progress->rays += figure_dress_wave(r, &job);
    add_to_film_args args = {job.desc, r->settings.clamp, r->waves.radiance.address,
                             r->film.address};
    launch_add_to_film(r->dev, work_exactly(job.pixel_count), &args);
    uint32_t paths = job.pixel_count * job.desc.sample_count;
    progress->rays += paths + wave_count_rays(&r->waves, r->dev);
    double seconds = clock_seconds() - start;
    progress->seconds += seconds;
    if (2 * paths >= most_paths || paths > r->paths_per_second * seconds)
        r->paths_per_second = paths / seconds;

    progress->next_pixel += job.pixel_count;
    if (progress->next_pixel == pixels) {
        progress->samples += progress->pass_samples;
        progress->next_pixel = 0;
        if (progress->samples == next_check)
            converge_check(r);
    }
}

bool renderer_advance(renderer *r, uint32_t samples, double seconds, failure *why) {
    if (!renderer_check_started(r, why))
        return false;
    // A wave is sized to take the whole time, so none starts after half of it.
    double last_start = clock_seconds() + seconds / 2.0;
    while (r->progress.samples < samples && !device_failed(r->dev)) {
        if (r->progress.live_pixels)
            expose_wave(r, samples, paths_within(r, seconds));
        else
            r->progress.samples = samples;
        if (clock_seconds() > last_start)
            break;
    }
    return device_finish(r->dev, why);
}

static bool develop(renderer *r, pixel_format format, float exposure, tonemap curve, image *picture,
                    failure *why) {
    uint32_t width = r->settings.width, height = r->settings.height;
    if (!renderer_check_started(r, why))
        return false;
    if (picture->width != width || picture->height != height || picture->format != format) {
        image_free(picture);
        if (!image_create(picture, width, height, format, why))
            return false;
    }
    device_buffer pixels = device_alloc(r->dev, image_byte_count(picture));
    bool shaded = r->mode == VIEW_SHADED;
    develop_film_args args = {.width = width,
                              .height = height,
                              .exposed_pixels =
                                  r->progress.samples ? pixel_count(r) : r->progress.next_pixel,
                              .curve = shaded ? curve : TONEMAP_NONE,
                              .gain = shaded ? exp2f(exposure) : 1.0f,
                              .film = renderer_film(r)};
    *(format == PIXELS_RGBA8 ? &args.display : &args.linear) = pixels.address;
    launch_develop_film(r->dev, work_exactly(pixel_count(r)), &args);
    device_download(r->dev, picture->pixels, pixels, image_byte_count(picture));
    device_free(r->dev, &pixels);
    return device_finish(r->dev, why);
}

bool renderer_read_linear(renderer *r, image *picture, failure *why) {
    return develop(r, PIXELS_RGBA32F, 0.0f, TONEMAP_NONE, picture, why);
}

bool renderer_read_display(renderer *r, float exposure, tonemap curve, image *picture,
                           failure *why) {
    return develop(r, PIXELS_RGBA8, exposure, curve, picture, why);
}
