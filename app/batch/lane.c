#include "app/batch/lane.h"

#include "scene/space/placement.h"
#include "scene/util/clock.h"

static camera follow_path(const void *context, double frames) {
    const lane *l = context;
    return open_input_camera_later(l->input, l->picture, frames);
}

static bool expose(lane *l, const scene *s, failure *why) {
    const plan *p = l->input->p;
    sized_camera shown = open_input_camera(l->input, l->picture);
    render_settings wanted = open_input_settings(l->input, l->picture);
    render_goal goal = {wanted.samples, p->seconds, .progress = l->progress, .context = l->context};
    picture_desc desc = {p->views.source == VIEWS_OWN ? NULL : &shown.view,
                         .settings = &wanted,
                         .most_wave_paths = p->seconds > 0.0 ? USUAL_WAVE_PATHS : 0,
                         .wants_flow = p->maps >> CHANNEL_flow & 1,
                         .view_later = open_input_has_camera_path(l->input) ? follow_path : NULL,
                         .context = l};
    return renderer_begin(l->r, s, &desc, why) && renderer_advance(l->r, &goal, why);
}

static bool read_frame(lane *l, const scene *s, failure *why) {
    const plan *p = l->input->p;
    shot *frame = &l->frame;
    if (!plan_list_files(p, l->input->index, l->picture, &frame->files, why))
        return false;
    if (p->is_video)
        return renderer_read_image(l->r, PIXELS_RGBA8, &s->settings, &frame->picture, why);
    return shot_read(l->r, s, &p->categories, frame, why) &&
           (!frame->camera || open_input_annotate(l->input, l->picture, frame->camera, why));
}

void lane_render(void *context) {
    lane *l = context;
    scene s = open_input_scene(l->input, l->picture);
    l->frame = (shot){0};
    l->ok = expose(l, &s, &l->why);
    l->stats = renderer_get_stats(l->r);
    double began = clock_seconds();
    if (l->ok && (l->input->p->lone || !l->stats.stopped_short))
        l->ok = read_frame(l, &s, &l->why);
    l->read_ms = (clock_seconds() - began) * 1e3;
}

// A small picture leaves a large GPU idle for much of its time: through its last bounces, and while
// it is copied out. Other lanes fill those gaps, at the price of their own queues and world.
uint32_t lanes_that_pay(const open_input *input, uint32_t pictures, uint64_t gpu_memory) {
    const double most_paths = 1 << 26, most_items = 4e6;
    const uint64_t least_memory = (uint64_t)32 << 30;
    const uint32_t fewest_pictures = 32;
    const render_settings *settings = &input->s.settings;
    if (!input->ok || gpu_memory < least_memory || pictures < fewest_pictures ||
        input->p->seconds > 0 || settings->denoise)
        return 1;
    scene_census census = scene_take_census(&input->s);
    bool is_small = settings_path_count(settings) <= most_paths &&
                    (double)(census.triangles + census.points + 100 * census.objects) <= most_items;
    return is_small ? minu(MOST_LANES, input->pictures.count) : 1;
}
