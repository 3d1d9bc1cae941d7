#include "app/editor/camera_actions.h"
#include "app/editor/time_actions.h"
#include "app/viewer/panels/panels.h"

#define LEAST_SECONDS 5.0

enum {
    MOST_SHOWN_KEYS = 2048
};

static void interpolation_choice(editor *e) {
    key_owner owner = editor_key_owner(e);
    const keyframe *key = keys_find(&e->document.draft, editor_keys(e, owner));
    ui_beside(0);
    if (!ui_begin_choice("##interpolation", capitalised(interpolation_names[key->way]).text, 6))
        return;
    interpolation now = key->way;
    for (interpolation way = 0; interpolation_names[way]; way++)
        if (ui_option(capitalised(interpolation_names[way]).text, way == now))
            editor_change_keys(e, owner, (key_change){KEYS_INTERPOLATE, .way = way});
    ui_end_choice();
}

static bool is_at_key(const editor *e) {
    return keys_find(&e->document.draft, editor_keys(e, editor_key_owner(e)));
}

static void buttons(viewer *v) {
    editor *e = &v->editor;
    control_button(v, e->is_playing ? "Stop###play" : "Play###play", "Play", 3.6f);
    double frame = editor_frame_now(e);
    ui_beside(0);
    ui_narrow(3.8f);
    if (ui_numbers("Frame", &frame, 1, 0.2, 0, 1e6, "%.0f").changed)
        editor_go_to_frame(e, fmin(fmax(frame, 0), 1e6));
    ui_beside(0);
    ui_narrow(3.2f);
    property_row(e, SUBJECT_RENDER, "fps", "A second", 0.1);
    static const char *const items[] = {"Render film...", "Key camera", "Key selection"};
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        ui_beside(0);
        control_button(v, items[i], items[i], 0);
    }
    if (is_at_key(e)) {
        ui_beside(0);
        control_button(v, "Remove key", "Remove key", 0);
    }
    if (is_at_key(e))
        interpolation_choice(e);
}

// Each move starts again from where the key was, so that none that it passes is lost.
static void drag_key(viewer *v, key_owner owner, double frame) {
    editor *e = &v->editor;
    if (frame == editor_frame_now(e))
        return;
    editor_withdraw(e);
    editor_go_to_frame(e, v->grabbed_frame);
    if (frame != v->grabbed_frame)
        editor_change_keys(
            e, owner, (key_change){KEYS_MOVE, .to = frame / e->document.draft.scene.settings.fps});
}

static void key_row(viewer *v, key_owner owner, const char *label, ui_track_view view) {
    editor *e = &v->editor;
    const keyframes *keys = editor_keys(e, owner);
    double frames[MOST_SHOWN_KEYS], frame;
    uint32_t count = minu(keyframes_count(keys), MOST_SHOWN_KEYS);
    for (uint32_t i = 0; i < count; i++)
        frames[i] = round(keys->keys[i].time * e->document.draft.scene.settings.fps);
    ui_push_id(owner);
    ui_track_event event = ui_track(label, view, frames, count, &frame);
    ui_pop_id();
    if (event == UI_TRACK_KEY_DRAGGED)
        drag_key(v, owner, frame);
    else if (event)
        editor_go_to_frame(e, v->grabbed_frame = frame);
}

void timeline_panel(viewer *v, ui_rect place) {
    if (!ui_begin_panel("timeline", place, false))
        return;
    editor *e = &v->editor;
    const scene *s = &e->document.draft.scene;
    if (!e->document.draft.has_playhead) // another scene was opened
        editor_go_to_frame(e, 0);
    buttons(v);
    ui_track_view view = {0, editor_frame_now(e), editor_last_frame(e)};
    // There is room for the next key, and the ruler does not move under the mouse.
    if (!ui_is_holding() || v->timeline_span == 0)
        v->timeline_span =
            ceil(fmax(LEAST_SECONDS * s->settings.fps, 1.5 * fmax(view.last, view.now / 1.4)));
    view.span = v->timeline_span;
    char seconds[32];
    double frame;
    snprintf(seconds, sizeof seconds, "%.2f s", e->document.draft.playhead);
    if (ui_track(seconds, view, NULL, 0, &frame))
        editor_go_to_frame(e, frame);
    const named_camera *output = document_camera(&e->document);
    uint32_t active = editor_active_object(e);
    key_row(v, KEYS_OF_CAMERA, output ? camera_label(output) : "No camera", view);
    key_row(v, KEYS_OF_SELECTION, active == NO_INDEX ? "No selection" : object_label(s, active),
            view);
    ui_end_panel();
}
