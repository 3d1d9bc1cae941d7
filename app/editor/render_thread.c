#include "app/editor/render_thread.h"

#include <pthread.h>

#include "app/editor/scene_mirror.h"
#include "scene/util/clock.h"

struct render_thread {
    pthread_t thread;
    void (*wake)(void);

    pthread_mutex_t lock; // guards this group, and is never held for long
    pthread_cond_t changed;
    view_request inbox; // the last one posted
    bool has_mail, has_news, quitting, working;
    bool has_scene, reading_scene; // the next two are written only while nobody reads them
    scene scene;
    index_list selection;
    view_frame ready;

    live_view view; // the thread's own
};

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
    if (!t->view.has_news)
        return;
    t->view.has_news = false;
    pthread_mutex_lock(&t->lock);
    hand_over(&t->view.frame, &t->ready);
    t->has_news = true;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
    if (t->wake)
        t->wake();
}

static void stop_reading_scene(render_thread *t) {
    pthread_mutex_lock(&t->lock);
    t->reading_scene = false;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
}

static bool work(render_thread *t, const view_request *news, failure *why) {
    bool ok = live_view_follow(&t->view, &t->scene, &t->selection, news, why);
    stop_reading_scene(t);
    if (!ok || !live_view_answer(&t->view, why))
        return false;
    publish(t);
    if (!live_view_advance(&t->view, why))
        return false;
    publish(t);
    return true;
}

static void *run(void *context) {
    render_thread *t = context;
    view_status *status = &t->view.frame.status;
    for (;;) {
        pthread_mutex_lock(&t->lock);
        t->working = false;
        pthread_cond_broadcast(&t->changed);
        while (!t->quitting && !t->has_mail &&
               (!t->has_scene || status->finished || status->error.status))
            pthread_cond_wait(&t->changed, &t->lock);
        view_request news = t->inbox;
        bool has_mail = t->has_mail, quitting = t->quitting;
        bool edited = has_mail && scene_changes_since(&t->scene, t->view.request.version);
        t->has_mail = false;
        t->reading_scene = t->working = true;
        pthread_mutex_unlock(&t->lock);
        if (quitting)
            return NULL;

        // After a failure, only another scene is worth a try.
        bool gave_up_denoising =
            has_mail && t->view.request.settings.denoise && !news.settings.denoise;
        if (status->error.status && (edited || gave_up_denoising)) {
            status->error.status = STATUS_OK;
            t->view.request.version = (scene_version){0}; // so that it keeps nothing
        }
        if (!status->error.status && work(t, has_mail ? &news : NULL, &status->error))
            continue;
        stop_reading_scene(t);
        status->request = has_mail ? news.number : t->view.request.number;
        t->view.has_news = true;
        publish(t);
    }
}

bool render_thread_start(renderer *r, void (*wake)(void), render_thread **started, failure *why) {
    render_thread *t = malloc(sizeof *t);
    if (t) {
        *t = (render_thread){.wake = wake,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER,
                             .has_news = true,
                             .ready.status.stats = renderer_get_stats(r),
                             .view = {r, .frame.status.stats = renderer_get_stats(r)}};
        if (pthread_create(&t->thread, NULL, run, t) == 0) {
            *started = t;
            return true;
        }
    }
    free(t);
    renderer_destroy(r);
    return FAIL(why, STATUS_DEVICE, "cannot start the rendering thread: out of memory or threads");
}

void render_thread_stop(render_thread *t) {
    if (!t)
        return;
    pthread_mutex_lock(&t->lock);
    t->quitting = true;
    pthread_cond_broadcast(&t->changed);
    pthread_mutex_unlock(&t->lock);
    pthread_join(t->thread, NULL);
    live_view_free(&t->view);
    view_frame_free(&t->ready);
    scene_mirror_free(&t->scene);
    ARRAY_FREE(t->selection);
    free(t);
}

static bool copy_draft(render_thread *t, const draft *d) {
    failure why;
    if (!scene_mirror_update(&t->scene, &d->scene, &why) ||
        !index_list_copy(&t->selection, &d->selection)) {
        t->has_scene = t->has_mail = false;
        t->ready.status.error = (failure){STATUS_DEVICE, "out of memory", FAILURE_NO_MEMORY};
        t->has_news = true;
        return false;
    }
    t->has_scene = true;
    return true;
}

bool render_thread_post(render_thread *t, const draft *d, const view_request *request) {
    pthread_mutex_lock(&t->lock);
    bool has_copy = t->has_scene && !scene_changes_since(&d->scene, t->scene.version) &&
                    request->selection_number == t->inbox.selection_number;
    bool posted = has_copy || (!t->reading_scene && copy_draft(t, d));
    if (posted) {
        t->inbox = *request;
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

renderer *render_thread_borrow(render_thread *t) {
    pthread_mutex_lock(&t->lock);
    t->has_scene = t->has_mail = false;
    while (t->working)
        pthread_cond_wait(&t->changed, &t->lock);
    pthread_mutex_unlock(&t->lock);
    return t->view.renderer;
}

void render_thread_return(render_thread *t) {
    pthread_mutex_lock(&t->lock);
    t->view.request.version = (scene_version){0};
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
