// The job that renders a picture or a film, with the view's own renderer.
#include "app/editor/job.h"
#include "app/editor/output_actions.h"
#include "render/shot/shot.h"
#include "scene/images/video.h"
#include "scene/util/clock.h"
#include "scene/util/paths.h"

#define SLICE_SECONDS 0.1
#define PREVIEW_SECONDS 1.0

enum {
    PREVIEW_SIDE = 640
};

typedef struct rendering {
    job job;
    render_order order;
    scene s; // a shallow copy
    const char *input;
    render_thread *lender;
    renderer *r;
    video film;
    uint32_t frame_count, frames_done, samples;
    image whole; // of which the preview is made
    double previewed_at;
} rendering;

path_text film_frame_path(const char *path, uint32_t frame) {
    path_text numbered;
    size_t stem = path_stem_length(path);
    snprintf(numbered.text, sizeof numbered.text, "%.*s-%04u%s", (int)stem, path, frame,
             path + stem);
    return numbered;
}

static bool is_video(const rendering *work) {
    return work->order.is_film && path_has_extension(work->job.path, ".mp4");
}

static bool tell_news(rendering *work, failure *why) {
    job_news *news = &work->job.news;
    renderer_stats stats = renderer_get_stats(work->r);
    render_settings finish = work->s.settings;
    finish.denoise = false;
    image preview = {0};
    if (stats.samples && clock_seconds() - work->previewed_at > PREVIEW_SECONDS) {
        if (!renderer_read_image(work->r, PIXELS_RGBA8, &finish, &work->whole, why) ||
            !image_shrink(&work->whole, PREVIEW_SIDE, image_get_pixel, &preview, why))
            return false;
        work->previewed_at = clock_seconds();
    }
    pthread_mutex_lock(&work->job.lock);
    news->done = (work->frames_done + stats.mean_samples / finish.samples) / work->frame_count;
    if (work->order.is_film)
        snprintf(news->detail, sizeof news->detail, "Frame %u of %u", work->frames_done + 1,
                 work->frame_count);
    else
        snprintf(news->detail, sizeof news->detail, "%u of %u samples", stats.samples,
                 finish.samples);
    if (preview.pixels) {
        image_free(&news->preview);
        news->preview = preview;
        news->preview_is_new = true;
    }
    pthread_mutex_unlock(&work->job.lock);
    return true;
}

// Wrapped up, a film ends after a whole frame, and a picture once its pixels have equal samples.
static bool expose(rendering *work, const scene *s, failure *why) {
    if (!renderer_begin(work->r, s, &(picture_desc){0}, why))
        return false;
    render_goal goal = {s->settings.samples, .slice = SLICE_SECONDS};
    for (work->samples = 0; work->samples < goal.samples;) {
        if (work->job.order == JOB_CANCEL || !renderer_advance(work->r, &goal, why) ||
            !tell_news(work, why))
            return false;
        renderer_stats stats = renderer_get_stats(work->r);
        work->samples = stats.samples;
        if (work->job.order == JOB_WRAP_UP && !work->order.is_film)
            goal.samples = minu(goal.samples, maxu((uint32_t)ceil(stats.mean_samples), 1));
    }
    return true;
}

static bool render_frame(rendering *work, failure *why) {
    uint32_t frame = work->order.first_frame + work->frames_done;
    scene s = work->order.is_film ? scene_at(&work->s, frame / work->s.settings.fps) : work->s;
    const char *path = work->job.path;
    path_text numbered = film_frame_path(path, frame);
    shot taken = {0};
    bool ok =
        is_video(work)
            ? expose(work, &s, why) &&
                  renderer_read_image(work->r, PIXELS_RGBA8, &s.settings, &taken.picture, why) &&
                  video_add(&work->film, &taken.picture, why)
            : shot_list_files(work->order.is_film ? numbered.text : path, 0, &taken.files, why) &&
                  shot_check_files(&taken.files, work->input, &s, why) &&
                  file_check_writable(taken.files.paths[0], why) && expose(work, &s, why) &&
                  shot_read(work->r, &s, NULL, &taken, why) && shot_write(&taken, why);
    shot_free(&taken);
    return ok;
}

static bool render_frames(job *j, failure *why) {
    rendering *work = (rendering *)j;
    const render_settings *settings = &work->s.settings;
    if (is_video(work) && settings->transparent)
        return FAIL(why, STATUS_USAGE, "%s: a transparent background needs .png or .exr", j->path);
    if (is_video(work) &&
        !video_open(&work->film, j->path, settings->width, settings->height, settings->fps, why))
        return false;
    work->r = render_thread_borrow(work->lender);
    bool ok;
    do {
        ok = render_frame(work, why);
    } while (ok && ++work->frames_done < work->frame_count && j->order != JOB_WRAP_UP);
    render_thread_return(work->lender);
    return ok && (!is_video(work) || video_finish(&work->film, why));
}

static bool finish_rendering(editor *e, job *j) {
    const rendering *work = (const rendering *)j;
    const render_settings *settings = &work->s.settings;
    char frames[32] = "";
    if (work->order.is_film)
        snprintf(frames, sizeof frames, "%u frames of ", work->frames_done);
    editor_note_output(e, !work->order.is_film || is_video(work) ? j->path : "");
    editor_notify(e, "Rendered %s: %s%ux%u, %u samples, in %.1f s", j->path, frames,
                  settings->width, settings->height, work->samples, clock_seconds() - j->began);
    return true;
}

static void release_rendering(job *j) {
    rendering *work = (rendering *)j;
    video_discard(&work->film);
    image_free(&work->whole);
}

bool editor_render(editor *e, const char *path, render_order order) {
    static const job_kind kind = {sizeof(rendering), "Rendering",       render_frames,
                                  finish_rendering,  release_rendering, .can_stop = true};
    if (!editor_check(e, (e->thread || FAIL(&e->why, STATUS_DEVICE, "There is no renderer")) &&
                             (order.first_frame <= order.last_frame ||
                              FAIL(&e->why, STATUS_USAGE, "The last frame is before the first"))))
        return false;
    rendering *work = editor_new_job(e, &kind, path);
    if (!work)
        return false;
    const draft *d = &e->document.draft;
    work->order = order;
    work->s = order.from_view ? d->scene : document_output(&e->document);
    work->s.settings = draft_now(d).settings;
    work->input = e->document.path;
    work->lender = e->thread;
    work->frame_count = order.is_film ? order.last_frame - order.first_frame + 1 : 1;
    // So that the dialog's buttons do not move from under the pointer when the picture arrives.
    job_news *news = &work->job.news;
    image blank = {.width = work->s.settings.width, .height = work->s.settings.height};
    news->preview_is_new =
        image_shrink(&blank, PREVIEW_SIDE, image_get_pixel, &news->preview, &(failure){0});
    return editor_start_job(e, &work->job);
}
