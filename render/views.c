#include "render/views.h"

#include "render/arrays/loans.h"
#include "render/film/lessons.h"
#include "render/renderer_state.h"
#include "render/world/copies.h"

enum {
    // At a time. Larger films gain little on small views, and the caller wants the memory.
    GPU_FILM_PIXELS = 1 << 22,
    GPU_MAP_PIXELS = 1 << 26,
    CPU_PIXELS = 1 << 18,
    MOST_BLURRED_VIEWS = 1 << 10 // each has hundreds of cameras
};

// Tells the caller of the whole batch, when the renderer tells of a part.
typedef struct batch_progress {
    const views_desc *desc;
    uint32_t views_done, views_under_way;
} batch_progress;

static bool report_progress(void *context, double samples) {
    const batch_progress *now = context;
    const views_desc *desc = now->desc;
    double total =
        (double)desc->settings.samples * now->views_done + samples * now->views_under_way;
    return !desc->progress || desc->progress(desc->context, total / desc->batch.view_count);
}

static bool wants_colour(const views_desc *desc) {
    return desc->into[CHANNEL_linear].data || desc->into[CHANNEL_display].data;
}

static uint32_t views_at_a_time(const renderer *r, const views_desc *desc) {
    const render_settings *settings = &desc->settings;
    if (wants_colour(desc) && (settings->denoise || settings->noise > 0.0f ||
                               settings->samples > lessons_first_sample(settings, &r->tracer)))
        return 1;
    uint32_t pixels = !device_describe(r->tracer.dev)->is_gpu            ? CPU_PIXELS
                      : wants_colour(desc) || desc->objects.object_count ? GPU_FILM_PIXELS
                                                                         : GPU_MAP_PIXELS;
    uint32_t most = settings->shutter > 0 ? MOST_BLURRED_VIEWS : UINT32_MAX;
    return minu(most, maxu((uint32_t)(pixels / ((uint64_t)settings->width * settings->height)), 1));
}

static bool render_part(renderer *r, const scene *s, batch_progress *now, batch_part part,
                        bool *cancelled, failure *why) {
    const views_desc *desc = now->desc;
    render_settings settings = desc->settings;
    settings.denoise &= wants_colour(desc);
    view_batch batch = {part.count, cameras_from_row(desc->batch.cameras, now->views_done),
                        part.worlds};
    bool is_short = desc->batch.view_count * settings_path_count(&settings) < LONG_JOB_PATHS;
    picture_desc picture = {.settings = &settings,
                            .batch = &batch,
                            .maps_only = !wants_colour(desc),
                            .most_wave_paths = is_short ? SMALL_WAVE_PATHS : 0,
                            .wants_flow = desc->into[CHANNEL_flow].data != NULL};
    render_goal goal = {settings.samples, .progress = report_progress, .context = now};
    caller_array into[CHANNEL_COUNT];
    for (channel c = 0; c < CHANNEL_COUNT; c++)
        into[c] = array_from_row(desc->into[c], now->views_done * settings.width * settings.height);
    object_arrays objects = desc->objects;
    for (object_fact fact = 0; fact < FACT_COUNT; fact++)
        objects.facts[fact] =
            array_from_row(objects.facts[fact], now->views_done * objects.object_count);
    now->views_under_way = part.count;
    if (!renderer_begin(r, s, &picture, why) ||
        (wants_colour(desc) && !renderer_advance(r, &goal, why)) ||
        (into[CHANNEL_category].data && !renderer_set_categories(r, s, desc->categories, why)) ||
        !renderer_read_labels(r, s, &part.worlds, into, &objects, NULL, why))
        return false;
    now->views_done += part.count;
    *cancelled = (wants_colour(desc) && r->stopped_short) || !report_progress(now, 0.0);
    return true;
}

static bool check_reach(const device *dev, const views_desc *desc, failure *why) {
    const view_batch *batch = &desc->batch;
    const caller_array inputs[] = {batch->cameras.intrinsics, batch->cameras.poses,
                                   batch->cameras.next_poses, batch->cameras.distortion,
                                   batch->worlds.poses,       batch->worlds.colors};
    return arrays_check_reach(dev, inputs, COUNT_OF(inputs), why) &&
           arrays_check_reach(dev, desc->into, CHANNEL_COUNT, why) &&
           arrays_check_reach(dev, desc->objects.facts, FACT_COUNT, why);
}

bool renderer_render_views(renderer *r, const scene *given, const views_desc *desc, bool *cancelled,
                           failure *why) {
    const scene timed = scene_as_timed_by(given, &desc->settings), *s = &timed;
    const view_batch *batch = &desc->batch;
    *cancelled = false;
    if (!check_reach(r->tracer.dev, desc, why) ||
        !renderer_sync_for_arrays(r, s, &batch->worlds, false, why))
        return false;
    device_follow_stream(r->tracer.dev, desc->stream);
    batch_progress now = {.desc = desc};
    film_progress sums = {0};
    bool ok = true;
    while (ok && !*cancelled && now.views_done < batch->view_count) {
        batch_part part =
            batch_part_from(&batch->worlds, batch->view_count, now.views_done,
                            views_at_a_time(r, desc), copies_that_fit(&r->tracer.world));
        ok = render_part(r, s, &now, part, cancelled, why);
        sums.samples = r->film.progress.samples;
        sums.rays += r->film.progress.rays;
        sums.non_finite_paths += r->film.progress.non_finite_paths;
        sums.seconds += r->film.progress.seconds;
    }
    r->film.progress = sums;
    return renderer_end_picture(r, ok, why);
}
