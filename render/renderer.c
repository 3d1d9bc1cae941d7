#include "render/renderer.h"

#include "render/arrays/loans.h"
#include "render/film/develop.h"
#include "render/film/expose.h"
#include "render/film/measure.h"
#include "render/query/probe.h"
#include "render/renderer_state.h"
#include "scene/util/clock.h"
#include "scene/util/parallel.h"

#define PROGRESS_SECONDS 0.1

enum {
    GPU_QUEUED_BOUNCES = 8,
    LESSON_PATHS = 1 << 18
};

static bool open_device(renderer *r, const raysmith_renderer_desc *desc, failure *why) {
    if ((unsigned)desc->device > RAYSMITH_DEVICE_CUDA)
        return FAIL(why, STATUS_USAGE, "there is no kind of device %d", (int)desc->device);
    if (desc->threads > MOST_THREADS)
        return FAIL(why, STATUS_USAGE, "threads must be at most %d, not %u", MOST_THREADS,
                    desc->threads);
    if (desc->device == RAYSMITH_DEVICE_CUDA)
        return device_open_cuda(desc->gpu_index, &r->tracer.dev, why);
    if (desc->device == RAYSMITH_DEVICE_AUTO &&
        device_open_cuda(desc->gpu_index, &r->tracer.dev, &r->why_not_gpu))
        return true;
    return device_open_cpu(desc->threads ? desc->threads : parallel_core_count(), &r->tracer.dev,
                           why);
}

bool renderer_create(const raysmith_renderer_desc *desc, renderer **created, failure *why) {
    renderer *r = calloc(1, sizeof *r);
    if (!r)
        return FAIL_OUT_OF_MEMORY(why);
    if (!open_device(r, desc, why)) {
        free(r);
        return false;
    }
    // A CPU has no warps to keep full, and its threads would only contend for the queues.
    r->tracer.queued_bounces = device_describe(r->tracer.dev)->is_gpu ? GPU_QUEUED_BOUNCES : 0;
    r->tracer.lesson_paths = LESSON_PATHS;
    r->threads = desc->threads;
    *created = r;
    return true;
}

static void drop_films(renderer *r, uint32_t kept) {
    while (r->films.count > kept)
        film_free(&r->films.items[--r->films.count], r->tracer.dev);
}

static void close_denoiser(renderer *r) {
    denoiser_close(r->denoiser);
    r->denoiser = NULL;
}

void renderer_destroy(renderer *r) {
    if (!r)
        return;
    renderer_forget(r);
    drop_films(r, 0);
    ARRAY_FREE(r->films);
    wave_buffers_resize(&r->tracer.waves, r->tracer.dev, 0);
    close_denoiser(r);
    device_close(r->tracer.dev);
    free(r);
}

// The one with the fewest samples, or NULL if there is none.
static film *neediest_film(const renderer *r) {
    film *neediest = r->films.count ? r->films.items : NULL;
    for (uint32_t i = 1; i < r->films.count; i++)
        if (r->films.items[i].progress.samples < neediest->progress.samples)
            neediest = &r->films.items[i];
    return neediest;
}

renderer_stats renderer_get_stats(const renderer *r) {
    const device_info *info = device_describe(r->tracer.dev);
    renderer_stats stats = {.device = info->id,
                            .device_name = info->name,
                            .why_not_gpu =
                                r->why_not_gpu.status == STATUS_OK ? NULL : r->why_not_gpu.message,
                            .build_ms = r->build_ms,
                            .threads = r->threads,
                            .stopped_short = r->stopped_short,
                            .device_bytes = info->allocated_bytes,
                            .peak_device_bytes = info->peak_bytes,
                            .meshes_built = r->tracer.world.geometries.parts.count,
                            .layouts = r->tracer.world.layouts,
                            .samples = r->films.count ? neediest_film(r)->progress.samples : 0};
    if (r->denoiser) {
        stats.denoises_on_gpu = denoiser_is_on_gpu(r->denoiser);
        stats.denoise_ms = denoiser_last_seconds(r->denoiser) * 1e3;
    }
    for (uint32_t i = 0; i < r->films.count; i++) {
        stats.render_ms += r->films.items[i].progress.seconds * 1e3;
        stats.rays += r->films.items[i].progress.rays;
        stats.non_finite_paths += r->films.items[i].progress.non_finite_paths;
        stats.mean_samples += film_mean_samples(&r->films.items[i]) / r->films.count;
    }
    return stats;
}

void renderer_forget(renderer *r) {
    world_free(&r->tracer.world, r->tracer.dev);
    r->tracer.paths_per_second = 0.0;
    r->begun = false;
}

// Ends each call that gave the device work. A failure may have left the world half made.
static bool finish_work(renderer *r, bool ok, failure *why) {
    if (device_finish(r->tracer.dev, why) && ok)
        return true;
    renderer_forget(r);
    // Or a smaller picture would ask for the same queues.
    wave_buffers_resize(&r->tracer.waves, r->tracer.dev, 0);
    close_denoiser(r);
    return false;
}

// Refining costs about as much for each triangle as it saves on this many paths.
static bool refining_pays(const scene *s, double paths) {
    const double paths_to_repay = 256.0;
    double primitives = 0.0;
    for (uint32_t i = 0; i < s->meshes.count; i++)
        primitives += mesh_item_count(&s->meshes.items[i]);
    // Below this size a refinement's launches take longer than its work.
    return paths > paths_to_repay * fmax(primitives, 1 << 17);
}

bool renderer_sync(renderer *r, const scene *s, double paths, failure *why) {
    world *w = &r->tracer.world;
    unsigned changes = scene_changes_since(s, w->version);
    if (!changes)
        return true;
    if (changes & CHANGED_SCENE) {
        renderer_forget(r);
        w->geometries.refine = refining_pays(s, paths);
        w->origin = world_origin_for(&s->camera);
    }
    double start = clock_seconds();
    r->begun = false;
    bool ok = finish_work(r, world_follow(w, r->tracer.dev, s, why), why);
    r->build_ms = (clock_seconds() - start) * 1e3;
    return ok;
}

bool renderer_open_denoiser(renderer *r, failure *why) {
    return r->denoiser || denoiser_open(r->tracer.dev, r->threads, &r->denoiser, why);
}

bool renderer_begin(renderer *r, const scene *s, const picture_desc *desc, failure *why) {
    const render_settings *settings = desc->settings ? desc->settings : &s->settings;
    uint32_t count = maxu(desc->view_count, 1);
    uint64_t pixels = (uint64_t)settings->width * settings->height;
    if (pixels == 0 || pixels > MAX_IMAGE_PIXELS)
        return FAIL(why, STATUS_USAGE, "a picture of %ux%u is not between 1 and %u pixels",
                    settings->width, settings->height, (unsigned)MAX_IMAGE_PIXELS);
    // A denoiser that is missing should be known before the render, and not after it.
    if ((settings->denoise && !renderer_open_denoiser(r, why)) ||
        !renderer_sync(r, s, count * settings_path_count(settings), why))
        return false;
    drop_films(r, count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        if (i == r->films.count && !ARRAY_PUSH(r->films, (film){0}))
            return finish_work(r, FAIL_OUT_OF_MEMORY(why), why);
        film *f = &r->films.items[i];
        f->view = desc->views ? desc->views[i] : s->camera;
        f->up = s->up;
        f->settings = *settings;
        f->mode = desc->mode;
        ok = film_start(f, &r->tracer, s, why);
        r->aimed = f;
    }
    return r->begun = finish_work(r, ok, why);
}

static bool check_begun(const renderer *r, failure *why) {
    return r->begun || FAIL(why, STATUS_USAGE, "the renderer holds no picture; render one first");
}

static bool turn_to(renderer *r, const film *f, failure *why) {
    bool is_aimed = r->aimed == f;
    r->aimed = f;
    return is_aimed || film_aim(f, &r->tracer, why);
}

// Those that the views have once their passes are finished, and at least one.
static uint32_t samples_under_way(const renderer *r) {
    double most = 1.0;
    for (uint32_t i = 0; i < r->films.count; i++)
        most = fmax(most, ceil(film_mean_samples(&r->films.items[i])));
    return (uint32_t)most;
}

bool renderer_advance(renderer *r, const render_goal *goal, failure *why) {
    if (!check_begun(r, why))
        return false;
    double step = goal->slice > 0.0                       ? goal->slice
                  : goal->progress || goal->seconds > 0.0 ? PROGRESS_SECONDS
                                                          : INFINITY;
    double left = goal->seconds > 0.0 ? goal->seconds : INFINITY;
    double step_began = clock_seconds(), deadline = step_began + left;
    uint32_t wanted = goal->samples;
    bool ok = true, goes_on = neediest_film(r)->progress.samples < wanted;
    while (goes_on && (ok = turn_to(r, neediest_film(r), why))) {
        film_expose(neediest_film(r), &r->tracer, wanted, left > 0.0 ? fmin(left, step) : step);
        double now = clock_seconds();
        left = deadline - now;
        if (left <= 0.0)
            wanted = minu(wanted, samples_under_way(r));
        goes_on = neediest_film(r)->progress.samples < wanted && !device_failed(r->tracer.dev);
        // A wave is sized to take a whole step, so none starts after half of one.
        if (goes_on && now - step_began < step / 2.0)
            continue;
        if (goal->progress && !goal->progress(goal->context, renderer_get_stats(r).mean_samples))
            break;
        goes_on &= goal->slice == 0.0;
        step_began = now;
    }
    r->stopped_short = neediest_film(r)->progress.samples < wanted;
    return finish_work(r, ok, why);
}

bool renderer_read(renderer *r, const caller_array into[CHANNEL_COUNT],
                   const render_settings *finish, failure *why) {
    if (!check_begun(r, why))
        return false;
    device *dev = r->tracer.dev;
    const render_settings *begun = &r->films.items[0].settings;
    finish = finish ? finish : begun;
    bool denoises = finish->denoise && (into[CHANNEL_linear].data || into[CHANNEL_display].data);
    if (denoises && !renderer_open_denoiser(r, why))
        return false;
    uint32_t pixels = film_pixel_count(r->films.items);
    bool ok = true;
    for (uint32_t view = 0; ok && view < r->films.count; view++) {
        const film *f = &r->films.items[view];
        array_loans loans = {.dev = dev};
        device_buffer results[CHANNEL_COUNT];
        for (channel c = 0; c < CHANNEL_COUNT; c++) {
            caller_array rest = array_from_row(into[c], view * pixels);
            results[c] = loan_dense_output(&loans, &rest, pixels, channel_layout(c));
        }
        ok = turn_to(r, f, why) &&
             film_develop(f, &r->tracer, finish, denoises ? r->denoiser : NULL, results, why);
        loans_return(&loans);
    }
    return finish_work(r, ok, why);
}

bool renderer_read_image(renderer *r, pixel_format format, const render_settings *finish,
                         image *picture, failure *why) {
    sized_camera shown;
    if (!renderer_get_view(r, NULL, &shown, why))
        return false;
    uint32_t height = shown.height * r->films.count;
    if (picture->width != shown.width || picture->height != height || picture->format != format) {
        image_free(picture);
        if (!image_create(picture, shown.width, height, format, why))
            return false;
    }
    caller_array into[CHANNEL_COUNT] = {0};
    into[channel_of_format(format)].data = picture->pixels;
    return renderer_read(r, into, finish, why);
}

bool renderer_get_view(const renderer *r, const scene *s, sized_camera *shown, failure *why) {
    if (!check_begun(r, why))
        return false;
    const film *first = r->films.items;
    *shown = (sized_camera){first->view, first->settings.width, first->settings.height};
    render_settings now = s ? s->settings : first->settings;
    now.width = shown->width;
    now.height = shown->height;
    bool is_edited = s && scene_changes_since(s, r->tracer.world.version);
    return (!is_edited && settings_compare(&now, &first->settings) < EFFECT_FILM) ||
           FAIL(why, STATUS_USAGE,
                "the picture is not of this scene as it now is; render it again");
}

bool renderer_query(renderer *r, const scene *s, caller_array rays, size_t count, caller_array hits,
                    failure *why) {
    r->aimed = NULL;
    return renderer_sync(r, s, (double)count, why) &&
           finish_work(r, world_probe(&r->tracer.world, r->tracer.dev, rays, count, hits, why),
                       why);
}

bool renderer_pick(renderer *r, double x, double y, pick *picked, failure *why) {
    if (!check_begun(r, why))
        return false;
    bool ok = turn_to(r, r->films.items, why);
    if (ok)
        *picked = film_pick(r->films.items, &r->tracer, v2((float)x, (float)y));
    return finish_work(r, ok, why);
}
