#include "app/batch/input.h"

#include "app/batch/categories.h"
#include "app/batch/chance.h"
#include "app/console/report.h"
#include "scene/animate/cameras.h"
#include "scene/open/in_use.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "scene/util/clock.h"

static picture_place place_of(const open_input *input, uint32_t picture) {
    return views_place_picture(&input->p->views, input->planned->views, picture);
}

const camera_list *open_input_listed_cameras(const open_input *input) {
    return input->p->views.count ? &input->p->views.cameras : &input->own_cameras;
}

scene open_input_scene(const open_input *input, uint32_t picture) {
    const render_settings *settings = &input->s.settings;
    if (!input->p->views.frames)
        return input->s;
    return scene_at(&input->s, settings->at + place_of(input, picture).frame / settings->fps);
}

static camera turntable_camera(const open_input *input, double view) {
    return camera_turned(&input->s.camera, input->s.up, 360.0 * view / input->planned->views);
}

sized_camera open_input_camera(const open_input *input, uint32_t picture) {
    const plan *p = input->p;
    scene s = open_input_scene(input, picture);
    uint32_t view = place_of(input, picture).view;
    if (p->views.source == VIEWS_LISTED)
        return listed_camera_resolve(&open_input_listed_cameras(input)->items[view], &s.settings,
                                     input->center);
    sized_camera shown = {scene_camera_now(&s), s.settings.width, s.settings.height};
    if (p->views.source == VIEWS_TURNTABLE)
        shown.view = turntable_camera(input, view);
    if (p->views.source == VIEWS_RANDOM)
        camera_set_bearing(&shown.view, s.up,
                           random_bearing(p->overrides.settings.seed, input->planned->name, view,
                                          p->views.elevations));
    return shown;
}

render_settings open_input_settings(const open_input *input, uint32_t picture) {
    render_settings settings = open_input_scene(input, picture).settings;
    sized_camera shown = open_input_camera(input, picture);
    settings.width = shown.width;
    settings.height = shown.height;
    return settings;
}

// Random views are cuts, not a path.
bool open_input_has_camera_path(const open_input *input) {
    const view_plan *views = &input->p->views;
    return views->frames && !views->each_sees_all_frames && input->planned->views > 1 &&
           views->source != VIEWS_RANDOM;
}

// After the last of a list, the camera goes on as it came.
camera open_input_camera_later(const open_input *input, uint32_t picture, double frames) {
    if (input->p->views.source == VIEWS_TURNTABLE)
        return turntable_camera(input, picture + frames);
    bool is_last = picture + 1 == input->planned->views;
    sized_camera now = open_input_camera(input, picture);
    sized_camera other = open_input_camera(input, is_last ? picture - 1 : picture + 1);
    if (frames == 1 && !is_last && now.width == other.width && now.height == other.height)
        return other.view; // with its own lens, as after a zoom
    return camera_between(&now.view, &other.view, input->s.up, is_last ? -frames : frames);
}

static const char *drawn_environment(const open_input *input) {
    const plan *p = input->p;
    return p->environments.items[random_environment(p->overrides.settings.seed,
                                                    input->planned->name, p->environments.count)];
}

static bool note(json_t *record, const char *key, json_t *value, failure *why) {
    return json_object_set_new(record, key, value) == 0 || FAIL_OUT_OF_MEMORY(why);
}

static bool note_time(const open_input *input, uint32_t picture, json_t *record, failure *why) {
    scene s = open_input_scene(input, picture);
    return !scene_has_time(&s) || note(record, "time", json_real(s.settings.at), why);
}

// Instant NGP would act on a "scale" or an "offset" at the top. Adding 0 turns -0 into 0.
static bool note_input(const open_input *input, json_t *record, failure *why) {
    normalization n = input->s.normalized;
    const scene_overrides *flags = &input->p->overrides;
    double shutter = input->s.settings.shutter;
    return (!flags->settings.given[SETTING_clip] ||
            note(record, "clip", message_json(flags->clip), why)) &&
           (!flags->settings.given[SETTING_variant] ||
            note(record, "variant", message_json(flags->variant), why)) &&
           (!flags->loop || note(record, "loop", json_true(), why)) &&
           (shutter == 0 || note(record, "shutter", json_real(shutter), why)) &&
           (n.scale == 0 || note(record, "normalization",
                                 json_pack("{sf s[fff]}", "scale", n.scale, "offset",
                                           n.offset.x + 0.0, n.offset.y + 0.0, n.offset.z + 0.0),
                                 why)) &&
           (!input->p->environments.count ||
            note(record, "environment", message_json(drawn_environment(input)), why));
}

bool open_input_annotate(const open_input *input, uint32_t picture, json_t *record, failure *why) {
    return note_time(input, picture, record, why) && note_input(input, record, why);
}

bool open_input_make_transforms(open_input *input, const char *path, failure *why) {
    for (uint32_t picture = 0; picture < input->planned->pictures; picture++) {
        shot_files files;
        sized_camera shown = open_input_camera(input, picture);
        if (!plan_list_files(input->p, input->index, picture, &files, why) ||
            !transforms_add_frame(&input->transforms, path, &shown, input->s.up, files.paths[0],
                                  why) ||
            !note_time(input, picture,
                       json_array_get(json_object_get(input->transforms, "frames"), picture), why))
            return false;
    }
    return transforms_finish(input->transforms, why) && note_input(input, input->transforms, why);
}

static bool check_size(const open_input *input, uint32_t picture, const char *path, failure *why) {
    if (picture % plan_pictures_a_file(input->p, input->index) == 0)
        return true;
    sized_camera before = open_input_camera(input, picture - 1),
                 now = open_input_camera(input, picture);
    return (now.width == before.width && now.height == before.height) ||
           FAIL(why, STATUS_USAGE, "%s: a video has one size, but frame %u is %ux%u, after %ux%u",
                path, picture, now.width, now.height, before.width, before.height);
}

static bool prepare_picture(open_input *input, uint32_t picture, failure *why) {
    shot_files files;
    return plan_list_files(input->p, input->index, picture, &files, why) &&
           check_size(input, picture, files.paths[0], why) &&
           shot_check_files(&files, input->planned->path, &input->s, why) &&
           (!files.has_transforms ||
            open_input_make_transforms(input, files.paths[files.count - 1], why));
}

static bool read_own_cameras(open_input *input, failure *why) {
    const plan *p = input->p;
    return views_read_camera_file(&p->views, p->args, input->planned->name, &input->own_cameras,
                                  why) &&
           (input->own_cameras.count == input->planned->views ||
            FAIL(why, STATUS_INPUT, "its camera file has changed since the batch began"));
}

static bool open_scene(open_input *input, failure *why) {
    const plan *p = input->p;
    scene_overrides overrides = p->overrides;
    if (p->environments.count) {
        overrides.env.shared = NULL; // a long list's images would not all fit in memory
        if (!overrides_set(&overrides, SETTING_env, drawn_environment(input), why))
            return false;
    }
    return (p->views.count || read_own_cameras(input, why)) &&
           scene_open(input->planned->path, &overrides, &input->s, why);
}

void open_input_read(void *context) {
    open_input *input = context;
    const plan *p = input->p;
    const char *path = input->planned->path;
    failure *why = &input->why;
    double began = clock_seconds();
    bool opened = open_scene(input, why);
    input->load_ms = (clock_seconds() - began) * 1e3;
    if (!opened)
        return;
    const scene *s = &input->s;
    if (p->views.source == VIEWS_LISTED)
        input->center = scene_center(s);
    input->ok =
        (!plan_has_stats_file(p) || check_output_spares(p->stats.text, path, s, why)) &&
        (!p->coco.text[0] || check_output_spares(p->coco.text, path, s, why)) &&
        (!maps_name_objects(p->maps) || plan_apply_categories(p, input->index, &input->s, why));
    for (uint32_t i = 0; input->ok && i < input->pictures.count; i++)
        input->ok = prepare_picture(input, input->pictures.items[i], why);
}

void open_input_free(open_input *input) {
    scene_free(&input->s);
    json_decref(input->transforms);
    ARRAY_FREE(input->pictures);
    ARRAY_FREE(input->own_cameras);
}
