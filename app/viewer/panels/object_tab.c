#include "app/editor/arrange.h"
#include "app/editor/time_actions.h"
#include "app/viewer/panels/panels.h"
#include "scene/edit/tree.h"
#include "scene/util/encoding.h"

// Along the world's axes. Changing one scales all three.
static void dimensions_row(editor *e) {
    if (e->pointer.gesture == GESTURE_GIZMO) { // measuring a large mesh would slow the drag
        ui_label("Dimensions");
        ui_text(UI_DIM, "...");
        return;
    }
    dvec3 extent = dbox_extent(editor_selection_bounds(e));
    double sides[] = {extent.x, extent.y, extent.z}, wanted[] = {extent.x, extent.y, extent.z};
    ui_edit edit = ui_numbers("Dimensions", wanted, 3, fmax(d3_largest(extent) / 200, 1e-9), 0,
                              MAX_MAGNITUDE, "%.4g");
    ui_tooltip("Of the whole selection, along the world's axes. Changing one scales it evenly.");
    int axis = edit.changed ? __builtin_ctz(edit.changed) : 0;
    if (edit.is_withdrawn)
        editor_withdraw(e);
    else if (edit.changed && wanted[axis] > 0 && sides[axis] > 0)
        editor_adjust_scale(e, wanted[axis] / sides[axis]);
}

static void transform_section(viewer *v, uint32_t object) {
    if (!ui_section("Transform", true))
        return;
    editor *e = &v->editor;
    draft *d = &e->document.draft;
    scene_object own = draft_object_now(d, object);
    property_row(e, SUBJECT_OBJECT, "position", "Position", drag_speed(e));
    property_row(e, SUBJECT_OBJECT, "rotation", "Rotation", 0.5);
    if (own.kind != OBJECT_LIGHT)
        property_row(e, SUBJECT_OBJECT, "scale", "Scale##object", 0);
    property_row(e, SUBJECT_OBJECT, "size", "Size", drag_speed(e));
    if (own.kind == OBJECT_MODEL || own.kind == OBJECT_GROUP || d->selection.count > 1)
        dimensions_row(e);
    if (own.kind == OBJECT_LIGHT ? own.light.kind != LIGHT_POINT : own.hidden_from_camera)
        control_row(v, "", "Click to aim", "Aim at a point");
    if (own.kind != OBJECT_MODEL)
        return;
    ui_label("");
    control_button(v, "Fit to view", "Fit to view", 6);
    ui_beside(0);
    own.pose = pose_identity();
    if (ui_button("As in its file", UI_FILL, false))
        editor_conclude(e, "Transform", edit_set_object_now(d, object, &own, &e->why));
}

static void light_section(editor *e, light_kind kind) {
    static const char *const titles[] = {"Point light", "Spot light", "Sun light"};
    if (!ui_section(titles[kind], true))
        return;
    property_color(e, SUBJECT_OBJECT, "color", "Colour", NULL);
    property_row(e, SUBJECT_OBJECT, "intensity", "Intensity", 0);
    property_slider(e, SUBJECT_OBJECT, "angle", kind == LIGHT_SUN ? "Diameter" : "Cone", 0,
                    kind == LIGHT_SUN ? 45 : 90);
    property_slider(e, SUBJECT_OBJECT, "inner_angle", "Fades from", 0, 90);
    if (kind == LIGHT_SUN)
        return;
    property_row(e, SUBJECT_OBJECT, "radius", "Radius", drag_speed(e) / 4);
    ui_tooltip("Above 0, its shadows are soft");
}

static short_name clip_label(const rig *r, uint32_t clip) {
    short_name label = {"None"};
    const rig_clip *listed = clip < r->clips.count ? &r->clips.items[clip] : NULL;
    if (listed && listed->name)
        utf8_copy_into(label.text, listed->name, sizeof label.text);
    else if (listed)
        snprintf(label.text, sizeof label.text, "Clip %u", clip);
    return label;
}

static void clip_section(viewer *v, const scene_object *own) {
    editor *e = &v->editor;
    const rig *r = scene_object_clips(&e->document.draft.scene, own);
    if (!r || !ui_section("Animation", true))
        return;
    uint32_t playing = own->play.clip;
    if (ui_begin_choice("Clip", clip_label(r, playing).text, 0)) {
        for (uint32_t clip = 0; clip <= r->clips.count; clip++) {
            ui_push_id(clip);
            if (ui_option(clip_label(r, clip).text, clip == minu(playing, r->clips.count)))
                editor_choose_clip(e, clip < r->clips.count ? clip : NO_INDEX);
            ui_pop_id();
        }
        ui_end_choice();
    }
    property_row(e, SUBJECT_OBJECT, "clip_start", "Starts at", 0.01);
    ui_tooltip("In seconds");
    property_row(e, SUBJECT_OBJECT, "clip_speed", "Speed", 0.01);
    property_row(e, SUBJECT_OBJECT, "loop", "Loop", 0);
    if (!v->timeline_shown)
        control_row(v, "", "Show the timeline", "Timeline");
}

static void visibility_section(editor *e) {
    if (!ui_section("In the picture", true))
        return;
    property_row(e, SUBJECT_OBJECT, "hidden_from_camera", "Unseen", 0);
    ui_tooltip("The camera sees through it. It still lights, shadows and shows in reflections.");
    property_row(e, SUBJECT_OBJECT, "catcher", "Catcher", 0);
    ui_tooltip("It shows the background, with the shadows and reflections that fall on it");
}

void object_tab(viewer *v) {
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    uint32_t object = editor_active_object(e);
    if (object == NO_INDEX) {
        ui_paragraph(UI_DIM, 0,
                     "Nothing is selected.\n\nClick an object in the view or the outliner. "
                     "Double-click a model to get at one of its parts.");
        return;
    }
    if (d->selection.count > 1)
        ui_paragraph(UI_DIM, 0, "%u are selected. This shows the first; a value goes to all.",
                     d->selection.count);
    ui_push_id(object); // what is half typed for one object must not reach the next
    name_row(e, "Name", object_label(&d->scene, object), v->renaming, editor_adjust_name);
    property_row(e, SUBJECT_OBJECT, "hidden", "Hidden", 0);
    if (scene_object_is_missing(&d->scene, &d->scene.objects.items[object]))
        control_row(v, "Missing", "Find files...", "Find files");
    if (object_can_split(&d->scene, object))
        control_row(v, "Parts", "Split into parts", "Split into parts");
    ui_pop_id();
    if (editor_active_object(e) != object)
        return;
    transform_section(v, object);
    const scene_object *own = &d->scene.objects.items[object];
    if (own->kind == OBJECT_LIGHT) {
        light_section(e, own->light.kind);
        return;
    }
    clip_section(v, own);
    material_section(v);
    visibility_section(e);
}
