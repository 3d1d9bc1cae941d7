#include "app/editor/live_view.h"

#include "app/editor/navigation.h"
#include "scene/util/clock.h"

#define MOVING_FRAME_SECONDS (1.0 / 25) // a view that moves is made small enough to take this long
#define SETTLE_SECONDS 0.2              // a view that has stood this long is no longer moving
#define SLICE_SECONDS 0.008             // between looks for a new request
#define REFRESH_SECONDS 0.05            // between pictures of a view that is being refined
#define SLOW_DENOISE_SECONDS (REFRESH_SECONDS / 4)
#define SIZE_SLACK 1.15

enum {
    FIRST_DIVISOR = 4,
    MAX_DIVISOR = 32,
    DENOISE_GROWTH = 4 // a slow denoiser waits for this many times the samples
};

static bool needs_restart(const view_request *a, const view_request *b) {
    return !cameras_equal(&a->camera, &b->camera) || a->mode != b->mode ||
           settings_compare(&a->settings, &b->settings) >= EFFECT_FILM;
}

bool view_requests_equal(const view_request *a, const view_request *b) {
    return !needs_restart(a, b) && settings_compare(&a->settings, &b->settings) == EFFECT_NONE &&
           a->selection_number == b->selection_number && a->paused == b->paused &&
           a->pick_number == b->pick_number;
}

static bool is_denoised(const view_request *request) {
    return request->settings.denoise && request->mode == VIEW_SHADED;
}

// An estimate of 0 is none.
static void revise_estimate(double *estimate, double measured) {
    *estimate = *estimate ? (*estimate + measured) / 2 : measured;
}

static uint32_t choose_moving_divisor(const live_view *v) {
    if (v->seconds_per_pixel == 0)
        return FIRST_DIVISOR;
    double seconds_per_pixel =
        v->seconds_per_pixel + (is_denoised(&v->request) ? v->denoise_seconds_per_pixel : 0);
    double seconds = seconds_per_pixel * v->request.settings.width * v->request.settings.height;
    double ideal = sqrt(seconds / MOVING_FRAME_SECONDS), last = v->moving_divisor;
    // Each new size sets the denoiser up again, so one that nearly fits is kept.
    if (is_denoised(&v->request) && ideal < last * SIZE_SLACK && ideal > (last - 1) / SIZE_SLACK)
        return v->moving_divisor;
    return (uint32_t)fmin(fmax(ceil(ideal), 1), MAX_DIVISOR);
}

static bool start_film(live_view *v, const scene *s, uint32_t divisor, failure *why) {
    render_settings settings = v->request.settings;
    v->divisor = divisor;
    v->width = settings.width = (settings.width + divisor - 1) / divisor;
    v->height = settings.height = (settings.height + divisor - 1) / divisor;
    settings.denoise = false; // until the picture is read
    v->objects.count = 0;
    v->picture_is_stale = v->outline_is_stale = true;
    return renderer_begin(v->renderer, s,
                          &(picture_desc){&v->request.camera, &settings, .mode = v->request.mode,
                                          .most_wave_paths = USUAL_WAVE_PATHS},
                          why);
}

static bool note_selection(live_view *v, const scene *s, const index_list *selection,
                           failure *why) {
    v->outline_is_stale = true;
    v->regions.count = 0;
    if (!selection->count)
        return true;
    if (!ARRAY_RESERVE(v->regions, (size_t)s->object_ids.count + 1))
        return FAIL_OUT_OF_MEMORY(why);
    v->regions.count = s->object_ids.count + 1;
    memset(v->regions.items, 0, v->regions.count * sizeof *v->regions.items);
    for (uint32_t i = 0; i < selection->count; i++)
        for (uint32_t j = selection->items[i], end = scene_subtree_end(s, j); j < end; j++)
            v->regions.items[s->objects.items[j].id] = i + 1;
    return true;
}

static bool take_request(live_view *v, const scene *s, const index_list *selection,
                         const view_request *request, failure *why) {
    unsigned changes = scene_changes_since(s, v->request.version);
    v->just_moved = changes || needs_restart(&v->request, request) ||
                    request->settings.samples < v->request.settings.samples;
    v->just_reselected =
        changes & CHANGED_OBJECTS || request->selection_number != v->request.selection_number;
    v->request = *request;
    v->picture_is_stale = true;
    v->frame.status.finished = false;
    if (v->just_moved)
        v->moving_divisor = choose_moving_divisor(v);
    scene timed = scene_as_timed_by(s, &request->settings);
    return renderer_sync(v->renderer, &timed, settings_path_count(&s->settings), why) &&
           (!v->just_reselected || note_selection(v, s, selection, why)) &&
           (!v->just_moved || start_film(v, s, v->moving_divisor, why));
}

static bool answer_pick(live_view *v, failure *why) {
    view_status *status = &v->frame.status;
    if (status->pick_number == v->request.pick_number)
        return true;
    if (!renderer_pick(v->renderer, v->request.pick_x, v->request.pick_y, &status->picked, why))
        return false;
    status->pick_number = v->request.pick_number;
    v->has_news = true;
    return true;
}

static bool trace_outline(live_view *v, failure *why) {
    v->outline_is_stale = false;
    v->frame.new_outline = true;
    v->frame.outline.edges.count = 0;
    if (!v->regions.count)
        return true;
    if (!v->objects.count) {
        if (!ARRAY_RESERVE(v->objects, (size_t)v->width * v->height))
            return FAIL_OUT_OF_MEMORY(why);
        caller_array into[CHANNEL_COUNT] = {[CHANNEL_instance].data = v->objects.items};
        if (!renderer_read(v->renderer, into, NULL, why))
            return false;
        v->objects.count = v->width * v->height;
    }
    return outline_trace(&v->frame.outline, v->objects.items, v->width, v->height, v->regions.items,
                         why);
}

static bool read_picture(live_view *v, failure *why) {
    render_settings finish = v->request.settings;
    finish.denoise = is_denoised(&v->request);
    if (!renderer_read_image(v->renderer, PIXELS_RGBA8, &finish, &v->frame.picture, why))
        return false;
    renderer_stats stats = renderer_get_stats(v->renderer);
    double seconds = finish.denoise ? stats.denoise_ms / 1e3 : 0;
    if (finish.denoise)
        revise_estimate(&v->denoise_seconds_per_pixel, seconds / v->width / v->height);
    v->awaited_samples = seconds > SLOW_DENOISE_SECONDS ? DENOISE_GROWTH * stats.samples : 0;
    return true;
}

// The first sample of a view that moved gets longer than a slice, or a view in steady motion would
// never be seen.
bool live_view_advance(live_view *v, failure *why) {
    renderer_stats before = renderer_get_stats(v->renderer);
    uint32_t goal = v->request.paused || v->just_moved
                        ? maxu(1, (uint32_t)ceil(before.mean_samples))
                        : v->request.settings.samples;
    double seconds = v->just_moved ? 4 * MOVING_FRAME_SECONDS : SLICE_SECONDS;
    if (!renderer_advance(v->renderer, &(render_goal){goal, .slice = seconds}, why))
        return false;
    renderer_stats stats = renderer_get_stats(v->renderer);
    if (!before.samples && (v->just_moved || stats.samples) && stats.mean_samples > 0)
        revise_estimate(&v->seconds_per_pixel,
                        stats.render_ms / 1e3 / (stats.mean_samples * v->width * v->height));
    double now = clock_seconds();
    if (v->just_moved)
        v->moved_at = now;
    v->just_moved = false;

    // Until every pixel has a sample, the last picture is the better one.
    bool finished = v->divisor == 1 && stats.samples >= goal &&
                    (v->request.paused || goal == v->request.settings.samples);
    bool refined = stats.samples > v->frame.status.stats.samples &&
                   now - v->published_at > REFRESH_SECONDS && stats.samples >= v->awaited_samples;
    if (!stats.samples || !(v->picture_is_stale || finished || refined))
        return true;
    if ((v->outline_is_stale && !trace_outline(v, why)) || !read_picture(v, why))
        return false;
    view_status *status = &v->frame.status;
    status->request = v->request.number;
    status->last_input = v->request.last_input;
    status->starts += !before.samples;
    status->full_size = v->divisor == 1;
    status->finished = finished;
    status->stats = renderer_get_stats(v->renderer);
    v->frame.new_picture = true;
    v->picture_is_stale = false;
    v->published_at = now;
    v->has_news = true;
    return true;
}

// A small picture with all its samples has nothing left to wait for.
static bool has_settled(const live_view *v) {
    return v->divisor > 1 && !v->just_moved &&
           (v->request.paused || clock_seconds() - v->moved_at > SETTLE_SECONDS ||
            renderer_get_stats(v->renderer).samples >= v->request.settings.samples);
}

bool live_view_follow(live_view *v, const scene *s, const index_list *selection,
                      const view_request *request, failure *why) {
    return (!request || take_request(v, s, selection, request, why)) &&
           (!has_settled(v) || start_film(v, s, 1, why));
}

bool live_view_answer(live_view *v, failure *why) {
    // A click shows at once, though the first sample at full size may be seconds away.
    bool outlines = v->just_reselected && !v->just_moved;
    v->just_reselected = false;
    v->has_news |= outlines;
    return answer_pick(v, why) && (!outlines || trace_outline(v, why));
}

void view_frame_free(view_frame *frame) {
    image_free(&frame->picture);
    ARRAY_FREE(frame->outline.edges);
}

void live_view_free(live_view *v) {
    renderer_destroy(v->renderer);
    view_frame_free(&v->frame);
    ARRAY_FREE(v->regions);
    ARRAY_FREE(v->objects);
}
