#include "render/renderer.h"

#include "render/arrays/loans.h"
#include "render/film/develop.h"
#include "render/film/expose.h"
#include "render/film/measure.h"
#include "render/renderer_state.h"
#include "render/world/cameras.h"
#include "render/world/centre.h"
#include "scene/animate/cameras.h"
#include "scene/util/clock.h"
#include "scene/util/parallel.h"

#define PROGRESS_SECONDS 0.1
#define PASS_SECONDS 0.25 // for which a part of the picture may be ahead of the rest

enum {
    GPU_QUEUED_BOUNCES = 10,
    LESSON_PATHS = 1 << 18,
    // A small picture's lessons would leave a GPU idle, and could not be shared with other views.
    GPU_TRIAL_PATHS = 1 << 22,
    SPARE_BYTES = 1 << 30 // enough for a short batch to find its queues again
};

static uint32_t thread_count(const raysmith_renderer_desc *desc) {
    return desc->threads ? desc->threads : parallel_core_count();
}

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
    return device_open_cpu(thread_count(desc), &r->tracer.dev, why);
}

bool renderer_create(const raysmith_renderer_desc *desc, renderer **created, failure *why) {
    renderer *r = calloc(1, sizeof *r);
    if (!r)
        return FAIL_OUT_OF_MEMORY(why);
    if (!open_device(r, desc, why)) {
        free(r);
        return false;
    }
    bool is_gpu = device_describe(r->tracer.dev)->is_gpu;
    // A CPU has no warps to keep full, and its threads would only contend for the queues.
    r->tracer.queued_bounces = is_gpu ? GPU_QUEUED_BOUNCES : 0;
    r->tracer.lesson_paths = LESSON_PATHS;
    r->tracer.trial_paths = is_gpu ? GPU_TRIAL_PATHS : LESSON_PATHS;
    r->threads = desc->threads;
    device_lend_threads(r->tracer.dev, thread_count(desc));
    *created = r;
    return true;
}

static void close_denoiser(renderer *r) {
    denoiser_close(r->denoiser);
    r->denoiser = NULL;
}

void renderer_destroy(renderer *r) {
    if (!r)
        return;
    renderer_forget(r);
    film_free(&r->film, r->tracer.dev);
    wave_buffers_resize(&r->tracer.waves, r->tracer.dev, 0);
    failure inherited;
    if (device_check_process(r->tracer.dev,
                             &inherited)) // or it would wait for threads that are gone
        close_denoiser(r);
    device_close(r->tracer.dev);
    free(r);
}

renderer_stats renderer_get_stats(const renderer *r) {
    const device_info *info = device_describe(r->tracer.dev);
    const film_progress *progress = &r->film.progress;
    renderer_stats stats = {.device = info->id,
                            .device_name = info->name,
                            .why_not_gpu =
                                r->why_not_gpu.status == STATUS_OK ? NULL : r->why_not_gpu.message,
                            .build_ms = r->build_ms,
                            .threads = r->threads,
                            .stopped_short = r->stopped_short,
                            .device_bytes = info->allocated_bytes,
                            .peak_device_bytes = info->peak_bytes,
                            .gpu_memory = info->is_gpu ? info->memory : 0,
                            .meshes_built = r->tracer.world.geometries.meshes_built,
                            .layouts = r->tracer.world.layouts,
                            .render_ms = progress->seconds * 1e3,
                            .rays = progress->rays,
                            .non_finite_paths = progress->non_finite_paths,
                            .samples = progress->samples,
                            .mean_samples = film_mean_samples(&r->film)};
    if (r->denoiser) {
        stats.denoises_on_gpu = denoiser_is_on_gpu(r->denoiser);
        stats.denoise_ms = denoiser_last_seconds(r->denoiser) * 1e3;
    }
    return stats;
}

void renderer_share_device(renderer *r, uint32_t ways) {
    device_share(r->tracer.dev, ways);
}

void renderer_forget(renderer *r) {
    world_free(&r->tracer.world, r->tracer.dev);
    r->tracer.paths_per_second = 0.0;
    r->begun = false;
}

// A failure may have left the world half made.
bool renderer_finish(renderer *r, bool ok, failure *why) {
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
    if (!device_check_process(r->tracer.dev, why))
        return false;
    if (world_is_current(w, s))
        return true;
    if (changes & CHANGED_SCENE) {
        world_start_over(w, r->tracer.dev);
        r->tracer.paths_per_second = 0.0;
        w->geometries.refine = refining_pays(s, paths);
        w->origin = origin_for_camera(&s->camera);
    }
    w->threads = r->threads;
    double start = clock_seconds();
    r->begun = false;
    bool ok = renderer_finish(r, world_follow(w, r->tracer.dev, s, why), why);
    r->build_ms = (clock_seconds() - start) * 1e3;
    return ok;
}

bool renderer_open_denoiser(renderer *r, failure *why) {
    return r->denoiser || denoiser_open(r->tracer.dev, r->threads, &r->denoiser, why);
}

bool renderer_sync_for_arrays(renderer *r, const scene *s, const world_arrays *worlds,
                              bool needs_whole_trees, failure *why) {
    world *w = &r->tracer.world;
    bool is_gpu = device_describe(r->tracer.dev)->is_gpu;
    if (!renderer_sync(r, s, is_gpu ? INFINITY : 0.0, why))
        return false;
    uint32_t layouts = w->layouts;
    bool ok = world_set_apart(w, r->tracer.dev, s, worlds, needs_whole_trees, why);
    w->geometries.refine = false; // later meshes may last only a step
    r->begun &= w->layouts == layouts;
    return (ok && w->layouts == layouts) || renderer_finish(r, ok, why);
}

bool renderer_end_picture(renderer *r, bool ok, failure *why) {
    r->begun = false;
    film_free(&r->film, r->tracer.dev);
    wave_buffers_resize(&r->tracer.waves, r->tracer.dev, 0);
    device_trim(r->tracer.dev, SPARE_BYTES);
    return renderer_finish(r, ok, why);
}

static const view_batch one_view = {.view_count = 1};

// `s` is needed only for a batch, or for several instants.
static bool aim(renderer *r, const scene *s, const view_batch *batch, camera_path path,
                failure *why) {
    film *f = &r->film;
    world *w = &r->tracer.world;
    device *dev = r->tracer.dev;
    bool has_cameras = batch->cameras.poses.data;
    world_sketch sketch = has_cameras ? world_get_sketch(w, s) : (world_sketch){0};
    dvec3 origin = has_cameras ? world_origin_for(w, dev, s, &batch->cameras.poses,
                                                  batch->view_count, &batch->worlds)
                               : origin_for_camera(&f->view);
    r->is_aimed =
        (f->instants.counts.have_worlds
             ? world_arrange_instants(w, dev, s, origin, &f->instants, why)
             : world_arrange(w, dev, s, origin, &batch->worlds, why)) &&
        cameras_create(w, dev, &f->view, path, &f->instants, batch, &f->settings, f->up, why);
    if (r->is_aimed && has_cameras && batch->view_count == 1) // a guide wants to know how far
        f->view = (camera){.eye = cameras_first_eye(w, dev),
                           .target = d3_scale(d3_add(sketch.bounds.min, sketch.bounds.max), 0.5)};
    return r->is_aimed;
}

static camera scene_camera_later(const void *context, double frames) {
    const scene *s = context;
    scene then = scene_at(s, s->settings.at + frames / s->settings.fps);
    return scene_camera_now(&then);
}

static camera_path path_of_view(const scene *s, const picture_desc *desc) {
    if (desc->view)
        return (camera_path){desc->view_later, desc->context};
    return (camera_path){scene_camera_moves(s) ? scene_camera_later : NULL, s};
}

static instant_plan plan_instants(const world *w, const picture_desc *desc, const view_batch *batch,
                                  render_settings settings, camera_path path) {
    const camera_arrays *given = &batch->cameras;
    if (desc->maps_only)
        settings.shutter = 0;
    return instants_plan(&w->plan, w->troupes.primitives, &settings,
                         given->poses.data ? given->next_poses.data != NULL : path.later != NULL,
                         desc->wants_flow);
}

bool renderer_begin(renderer *r, const scene *given, const picture_desc *desc, failure *why) {
    const render_settings *settings = desc->settings ? desc->settings : &given->settings;
    const scene timed = scene_as_timed_by(given, settings), *s = &timed;
    const view_batch *batch = desc->batch ? desc->batch : &one_view;
    uint64_t pixels = (uint64_t)settings->width * settings->height;
    if (pixels == 0 || pixels > MAX_IMAGE_PIXELS)
        return FAIL(why, STATUS_USAGE, "a picture of %ux%u is not between 1 and %u pixels",
                    settings->width, settings->height, (unsigned)MAX_IMAGE_PIXELS);
    // A denoiser that is missing should be known before the render, and not after it.
    if (!device_check_process(r->tracer.dev, why) ||
        (settings->denoise && !renderer_open_denoiser(r, why)) ||
        !renderer_sync(r, s, settings_path_count(settings), why))
        return false;
    film *f = &r->film;
    camera_path path = path_of_view(s, desc);
    instant_plan instants = plan_instants(&r->tracer.world, desc, batch, *settings, path);
    if (instants.counts.have_worlds && batch->worlds.count)
        return FAIL(
            why, STATUS_USAGE,
            "a batch of worlds can have no blur or flow while clips or keys move its objects");
    f->instants = instants;
    f->view = desc->view ? *desc->view : scene_camera_now(s);
    f->view_count = batch->view_count;
    f->views_a_world = batch->worlds.count > 1 ? batch->view_count / batch->worlds.count : 0;
    f->up = s->up;
    f->settings = *settings;
    f->mode = desc->mode;
    f->progress = (film_progress){0};
    bool ok = aim(r, s, batch, path, why);
    if (ok && !desc->maps_only)
        film_start(f, &r->tracer, s, desc->most_wave_paths);
    return r->begun = renderer_finish(r, ok, why);
}

static bool check_begun(const renderer *r, failure *why) {
    return device_check_process(r->tracer.dev, why) &&
           (r->begun || FAIL(why, STATUS_USAGE, "the renderer holds no picture; render one first"));
}

// To aim at several instants again would take the scene, which reading a picture does not have.
void renderer_lose_aim(renderer *r) {
    r->is_aimed = false;
    r->begun &= !r->film.instants.counts.last;
}

static bool aim_again(renderer *r, failure *why) {
    return r->is_aimed || aim(r, NULL, &one_view, (camera_path){0}, why);
}

// Long passes are quicker. But one that has begun must end before a time limit can, and a picture
// that is stopped should have some samples everywhere.
static double pass_seconds(const film *f, const render_goal *goal) {
    bool is_hurried =
        goal->slice > 0.0 || goal->seconds > 0.0 || (goal->progress && !f->progress.samples);
    return is_hurried ? 0.0 : PASS_SECONDS;
}

bool renderer_advance(renderer *r, const render_goal *goal, failure *why) {
    if (!check_begun(r, why))
        return false;
    film *f = &r->film;
    double step = goal->slice > 0.0                       ? goal->slice
                  : goal->progress || goal->seconds > 0.0 ? PROGRESS_SECONDS
                                                          : INFINITY;
    double left = goal->seconds > 0.0 ? goal->seconds : INFINITY;
    double step_began = clock_seconds(), deadline = step_began + left;
    uint32_t wanted = goal->samples;
    bool ok = aim_again(r, why), goes_on = ok && f->progress.samples < wanted;
    while (goes_on) {
        film_expose(f, &r->tracer, wanted, left > 0.0 ? fmin(left, step) : step,
                    pass_seconds(f, goal));
        double now = clock_seconds();
        left = deadline - now;
        if (left <= 0.0) // the pass under way is finished
            wanted = minu(wanted, (uint32_t)fmax(ceil(film_mean_samples(f)), 1.0));
        goes_on = f->progress.samples < wanted && !device_failed(r->tracer.dev);
        // A wave is sized to take a whole step, so none starts after half of one.
        if (goes_on && now - step_began < step / 2.0)
            continue;
        if (goal->progress && !goal->progress(goal->context, film_mean_samples(f)))
            break;
        goes_on &= goal->slice == 0.0;
        step_began = now;
    }
    r->stopped_short = f->progress.samples < wanted;
    return renderer_finish(r, ok, why);
}

bool renderer_read(renderer *r, const caller_array into[CHANNEL_COUNT],
                   const render_settings *finish, failure *why) {
    if (!check_begun(r, why))
        return false;
    finish = finish ? finish : &r->film.settings;
    bool denoises = finish->denoise && (into[CHANNEL_linear].data || into[CHANNEL_display].data);
    if (denoises && !renderer_open_denoiser(r, why))
        return false;
    array_loans loans = {.dev = r->tracer.dev};
    device_buffer results[CHANNEL_COUNT];
    for (channel c = 0; c < CHANNEL_COUNT; c++)
        results[c] =
            loan_dense_output(&loans, &into[c], film_pixel_count(&r->film), channel_layout(c));
    bool ok = aim_again(r, why) && film_develop(&r->film, &r->tracer, finish,
                                                denoises ? r->denoiser : NULL, results, why);
    loans_return(&loans);
    return renderer_finish(r, ok, why);
}

bool renderer_read_image(renderer *r, pixel_format format, const render_settings *finish,
                         image *picture, failure *why) {
    sized_camera shown;
    if (!renderer_get_view(r, NULL, &shown, why))
        return false;
    if (picture->width != shown.width || picture->height != shown.height ||
        picture->format != format) {
        image_free(picture);
        if (!image_create(picture, shown.width, shown.height, format, why))
            return false;
    }
    caller_array into[CHANNEL_COUNT] = {0};
    into[channel_of_format(format)].data = picture->pixels;
    return renderer_read(r, into, finish, why);
}

bool renderer_get_view(const renderer *r, const scene *s, sized_camera *shown, failure *why) {
    if (!check_begun(r, why))
        return false;
    const film *f = &r->film;
    *shown = (sized_camera){f->view, f->settings.width, f->settings.height};
    render_settings now = s ? s->settings : f->settings;
    now.width = shown->width;
    now.height = shown->height;
    bool is_edited = s && scene_changes_since(s, r->tracer.world.version);
    return (!is_edited && settings_compare(&now, &f->settings) < EFFECT_FILM) ||
           FAIL(why, STATUS_USAGE,
                "the picture is not of this scene as it now is; render it again");
}

bool renderer_pick(renderer *r, double x, double y, pick *picked, failure *why) {
    if (!check_begun(r, why))
        return false;
    bool ok = aim_again(r, why);
    if (ok)
        *picked = film_pick(&r->film, &r->tracer, v2((float)x, (float)y));
    return renderer_finish(r, ok, why);
}
