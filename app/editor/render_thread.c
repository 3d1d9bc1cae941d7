#include "app/editor/render_thread.h"

#include <pthread.h>

#include "app/editor/navigation.h"
#include "app/editor/scene_mirror.h"
#include "render/denoise.h"
#include "scene/util/clock.h"

#define MOVING_FRAME_SECONDS (1.0 / 25) // a view that moves is made small enough to take this long
#define SETTLE_SECONDS 0.2              // a view that has stood this long is no longer moving
#define SLICE_SECONDS 0.008             // between looks at the mail
#define REFRESH_SECONDS 0.05            // between pictures of a view that is being refined

enum {
    FIRST_DIVISOR = 4,
    MAX_DIVISOR = 32,
    DENOISE_GROWTH = 4 // denoising is slow, so it waits for this many times the samples
};

typedef struct mail {
    view_request request;
    scene_change change;
    bool load, reselected;
} mail;

struct render_thread {
    pthread_t thread;
    void (*wake)(void *);
    void *context;

    pthread_mutex_t lock; // guards this group, and is never held for long
    pthread_cond_t changed;
    mail inbox;
    bool has_mail, has_news, quitting;
    bool has_scene, reading_scene; // the next two are written only while nobody reads them
    scene scene;
    index_list selection;
    view_frame ready;

    // The thread's own.
    renderer *renderer;
    denoiser *denoiser;        // NULL until it is first needed
    uint32_t denoised_samples; // of the last picture; 0 if that was not denoised
    view_request request;
    view_frame frame;
    uint32_t divisor, width, height; // of the film
    double seconds_per_pixel;        // of one sample; 0 until measured
    double moved_at, published_at;
    bool just_moved, picture_is_stale, outline_is_stale;
    index_list selected_bounds;
    index_list objects; // of each pixel; empty until an outline needs them
};

static bool needs_restart(const view_request *a, const view_request *b) {
    const render_settings *x = &a->settings, *y = &b->settings;
    return !cameras_equal(&a->camera, &b->camera) || a->mode != b->mode || x->width != y->width ||
           x->height != y->height || x->bounces != y->bounces || x->seed != y->seed ||
           x->clamp != y->clamp || x->noise != y->noise ||
           (x->noise > 0 && x->exposure != y->exposure) || x->transparent != y->transparent ||
           x->ground != y->ground || x->clay != y->clay || x->wireframe != y->wireframe;
}

bool view_requests_equal(const view_request *a, const view_request *b) {
    const render_settings *x = &a->settings, *y = &b->settings;
    return !needs_restart(a, b) && x->samples == y->samples && x->exposure == y->exposure &&
           x->tonemap == y->tonemap && x->denoise == y->denoise && a->paused == b->paused &&
           a->pick_number == b->pick_number;
}

// Buffers change hands; no pixel is copied.
static void hand_over(view_frame *from, view_frame *to) {
    view_frame old = *to;
    to->status = from->status;
    if (from->new_picture) {
        to->picture = from->picture;
        from->picture = old.picture;
    }
    if (from->new_outline) {
        to->outline = from->outline;
        from->outline = old.outline;
    }
    to->new_picture |= from->new_picture;
    to->new_outline |= from->new_outline;
    from->new_picture = from->new_outline = false;
}

static void publish(render_thread *t) {
    pthread_mutex_lock(&t->lock);
    hand_over(&t->frame, &t->ready);
    t->has_news = true;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
    if (t->wake)
        t->wake(t->context);
}

static uint32_t moving_divisor(const render_thread *t) {
    if (t->seconds_per_pixel == 0)
        return FIRST_DIVISOR;
    double seconds = t->seconds_per_pixel * t->request.settings.width * t->request.settings.height;
    return (uint32_t)fmin(fmax(ceil(sqrt(seconds / MOVING_FRAME_SECONDS)), 1), MAX_DIVISOR);
}

static bool start_film(render_thread *t, uint32_t divisor, failure *why) {
    render_settings settings = t->request.settings;
    t->divisor = divisor;
    t->width = settings.width = (settings.width + divisor - 1) / divisor;
    t->height = settings.height = (settings.height + divisor - 1) / divisor;
    t->objects.count = 0;
    t->picture_is_stale = t->outline_is_stale = true;
    return renderer_start(t->renderer, &t->scene, &t->request.camera, &settings, t->request.mode,
                          why);
}

static bool note_selection(render_thread *t, failure *why) {
    t->selected_bounds.count = 0;
    t->outline_is_stale = true;
    for (uint32_t i = 0; i < t->selection.count; i++)
        if (!ARRAY_PUSH(t->selected_bounds, t->selection.items[i]) ||
            !ARRAY_PUSH(t->selected_bounds, scene_subtree_end(&t->scene, t->selection.items[i])))
            return FAIL_OUT_OF_MEMORY(why);
    return true;
}

static bool read_mail(render_thread *t, const mail *news, failure *why) {
    bool restart = news->load || news->change.flags || needs_restart(&t->request, &news->request) ||
                   news->request.settings.samples < t->request.settings.samples;
    bool load = news->load || news->request.settings.clay != t->request.settings.clay;
    t->request = news->request;
    t->picture_is_stale = true;
    t->frame.status.finished = false;
    if (load ? !renderer_load(t->renderer, &t->scene, why)
             : news->change.flags && !renderer_update(t->renderer, &t->scene, news->change, why))
        return false;
    if ((news->load || news->reselected) && !note_selection(t, why))
        return false;
    t->just_moved = restart;
    return !restart || start_film(t, moving_divisor(t), why);
}

static bool answer_pick(render_thread *t, failure *why) {
    view_status *status = &t->frame.status;
    if (status->pick_number == t->request.pick_number)
        return true;
    if (!renderer_pick(t->renderer, t->request.pick_x, t->request.pick_y, &status->picked, why))
        return false;
    status->pick_number = t->request.pick_number;
    publish(t);
    return true;
}

static bool trace_outline(render_thread *t, failure *why) {
    t->outline_is_stale = false;
    t->frame.new_outline = true;
    t->frame.outline.edges.count = 0;
    if (!t->selected_bounds.count)
        return true;
    if (!t->objects.count) {
        if (!ARRAY_RESERVE(t->objects, (size_t)t->width * t->height))
            return FAIL_OUT_OF_MEMORY(why);
        if (!renderer_read_objects(t->renderer, t->objects.items, why))
            return false;
        t->objects.count = t->width * t->height;
    }
    return outline_trace(&t->frame.outline, t->objects.items, t->width, t->height,
                         &t->selected_bounds, why);
}

// A moving view is never denoised, and so stays quick.
static bool read_picture(render_thread *t, uint32_t samples, failure *why) {
    const render_settings *settings = &t->request.settings;
    bool denoised = settings->denoise && t->divisor == 1 && t->request.mode == VIEW_SHADED &&
                    (t->request.paused || samples >= minu(DENOISE_GROWTH, settings->samples));
    t->denoised_samples = denoised ? samples : 0;
    if (!denoised)
        return renderer_read_display(t->renderer, settings->exposure, settings->tonemap,
                                     &t->frame.picture, why);
    noisy_picture noisy = {0};
    bool ok = (t->denoiser || denoiser_open(&t->denoiser, why)) &&
              noisy_picture_read(t->renderer, settings, &noisy, why) &&
              denoise(t->denoiser, &noisy, PIXELS_RGBA8, &t->frame.picture, why);
    noisy_picture_free(&noisy);
    return ok;
}

// Renders for one slice. The first sample of a view that moved gets longer and is not cut short by
// mail, or a view in steady motion would never be seen.
static bool advance(render_thread *t, failure *why) {
    renderer_stats before = renderer_get_stats(t->renderer);
    uint32_t goal = t->request.paused || t->just_moved
                        ? maxu(1, (uint32_t)ceil(before.mean_samples))
                        : t->request.settings.samples;
    double seconds = t->just_moved ? 4 * MOVING_FRAME_SECONDS : SLICE_SECONDS;
    if (before.samples < goal && !renderer_advance(t->renderer, goal, seconds, why))
        return false;
    renderer_stats stats = renderer_get_stats(t->renderer);
    if (!before.samples && (t->just_moved || stats.samples) && stats.mean_samples > 0) {
        double measured = stats.render_ms / 1e3 / (stats.mean_samples * t->width * t->height);
        t->seconds_per_pixel =
            t->seconds_per_pixel ? (t->seconds_per_pixel + measured) / 2 : measured;
    }
    double now = clock_seconds();
    if (t->just_moved)
        t->moved_at = now;
    t->just_moved = false;

    // Until every pixel has a sample, the last picture is the better one.
    bool finished = t->divisor == 1 && stats.samples >= goal &&
                    (t->request.paused || goal == t->request.settings.samples);
    bool refined = stats.samples > t->frame.status.stats.samples &&
                   now - t->published_at > REFRESH_SECONDS &&
                   stats.samples >= DENOISE_GROWTH * t->denoised_samples;
    if (!stats.samples || !(t->picture_is_stale || finished || refined))
        return true;
    if ((t->outline_is_stale && !trace_outline(t, why)) || !read_picture(t, stats.samples, why))
        return false;
    view_status *status = &t->frame.status;
    status->request = t->request.number;
    status->starts += !before.samples;
    status->full_size = t->divisor == 1;
    status->finished = finished;
    status->stats = renderer_get_stats(t->renderer);
    t->frame.new_picture = true;
    t->picture_is_stale = false;
    t->published_at = now;
    publish(t);
    return true;
}

// A small picture with all its samples has nothing left to wait for.
static bool has_settled(const render_thread *t) {
    return t->divisor > 1 && !t->just_moved &&
           (t->request.paused || clock_seconds() - t->moved_at > SETTLE_SECONDS ||
            renderer_get_stats(t->renderer).samples >= t->request.settings.samples);
}

static void set_reading_scene(render_thread *t, bool reading) {
    pthread_mutex_lock(&t->lock);
    t->reading_scene = reading;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
}

static bool work(render_thread *t, const mail *news, failure *why) {
    bool ok = (!news || read_mail(t, news, why)) && (!has_settled(t) || start_film(t, 1, why));
    set_reading_scene(t, false);
    ok = ok && answer_pick(t, why);
    // A click shows at once, though the first sample at full size may be seconds away.
    if (ok && news && news->reselected && !t->just_moved) {
        ok = trace_outline(t, why);
        publish(t);
    }
    return ok && advance(t, why);
}

static void *run(void *context) {
    render_thread *t = context;
    view_status *status = &t->frame.status;
    for (;;) {
        pthread_mutex_lock(&t->lock);
        while (!t->quitting && !t->has_mail &&
               (!t->has_scene || status->finished || status->error.status))
            pthread_cond_wait(&t->changed, &t->lock);
        mail news = t->inbox;
        bool has_mail = t->has_mail, quitting = t->quitting;
        t->inbox = (mail){0};
        t->has_mail = false;
        t->reading_scene = true;
        pthread_mutex_unlock(&t->lock);
        if (quitting)
            return NULL;

        // After a failure the world is unsound, and only another scene is worth a try.
        bool gave_up_denoising =
            has_mail && t->request.settings.denoise && !news.request.settings.denoise;
        if (status->error.status && (news.load || news.change.flags || gave_up_denoising)) {
            status->error.status = STATUS_OK;
            news.load = true;
        }
        if (!status->error.status && work(t, has_mail ? &news : NULL, &status->error))
            continue;
        set_reading_scene(t, false);
        status->request = has_mail ? news.request.number : t->request.number;
        publish(t);
    }
}

bool render_thread_start(renderer *r, void (*wake)(void *), void *context, render_thread **started,
                         failure *why) {
    render_thread *t = malloc(sizeof *t);
    if (t) {
        *t = (render_thread){.wake = wake,
                             .context = context,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER,
                             .has_news = true,
                             .ready.status.stats = renderer_get_stats(r),
                             .frame.status.stats = renderer_get_stats(r),
                             .renderer = r};
        if (pthread_create(&t->thread, NULL, run, t) == 0) {
            *started = t;
            return true;
        }
    }
    free(t);
    renderer_destroy(r);
    return FAIL(why, STATUS_DEVICE, "cannot start the rendering thread: out of memory or threads");
}

void view_frame_free(view_frame *frame) {
    image_free(&frame->picture);
    ARRAY_FREE(frame->outline.edges);
}

void render_thread_stop(render_thread *t) {
    if (!t)
        return;
    pthread_mutex_lock(&t->lock);
    t->quitting = true;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
    pthread_join(t->thread, NULL);
    renderer_destroy(t->renderer);
    denoiser_close(t->denoiser);
    view_frame_free(&t->frame);
    view_frame_free(&t->ready);
    scene_mirror_free(&t->scene);
    ARRAY_FREE(t->selection);
    ARRAY_FREE(t->selected_bounds);
    ARRAY_FREE(t->objects);
    free(t);
}

static bool copy_draft(render_thread *t, draft *d, bool reselected) {
    failure why;
    if (!scene_mirror_update(&t->scene, &d->scene, t->has_scene ? d->change : WHOLE_SCENE, &why) ||
        (reselected && !index_list_copy(&t->selection, &d->selection))) {
        t->has_scene = t->has_mail = false;
        t->ready.status.error = (failure){STATUS_DEVICE, "out of memory"};
        t->has_news = true;
        return false;
    }
    scene_change_merge(&t->inbox.change, d->change);
    d->change = (scene_change){0};
    t->inbox.load |= !t->has_scene;
    t->inbox.reselected |= reselected;
    t->has_scene = true;
    return true;
}

bool render_thread_post(render_thread *t, draft *d, bool reselected, const view_request *request) {
    pthread_mutex_lock(&t->lock);
    reselected |= !t->has_scene || (d->change.flags & CHANGED_OBJECTS);
    bool posted =
        !(reselected || d->change.flags) || (!t->reading_scene && copy_draft(t, d, reselected));
    if (posted) {
        t->inbox.request = *request;
        t->has_mail = true;
        pthread_cond_broadcast(&t->changed);
    }
    pthread_mutex_unlock(&t->lock);
    return posted;
}

void render_thread_release_scene(render_thread *t) {
    pthread_mutex_lock(&t->lock);
    t->has_scene = t->has_mail = false;
    while (t->reading_scene)
        pthread_cond_wait(&t->changed, &t->lock);
    pthread_mutex_unlock(&t->lock);
}

bool render_thread_take(render_thread *t, view_frame *shown, double seconds) {
    double end = clock_seconds() + seconds;
    struct timespec deadline = {(time_t)end, (long)((end - floor(end)) * 1e9)};
    pthread_mutex_lock(&t->lock);
    while (!t->has_news && seconds > 0 &&
           pthread_cond_clockwait(&t->changed, &t->lock, CLOCK_MONOTONIC, &deadline) == 0)
        ;
    bool had_news = t->has_news;
    if (had_news)
        hand_over(&t->ready, shown);
    t->has_news = false;
    pthread_mutex_unlock(&t->lock);
    return had_news;
}
