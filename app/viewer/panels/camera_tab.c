#include "app/editor/camera_actions.h"
#include "app/viewer/panels/panels.h"

typedef struct camera_offer {
    uint32_t count;
    bool is_taken;
    named_camera taken;
} camera_offer;

static void offer_camera(void *context, const named_camera *brought) {
    camera_offer *offer = context;
    char label[160];
    if (brought->name)
        snprintf(label, sizeof label, "Model's %.100s", brought->name);
    else
        snprintf(label, sizeof label, "Model's camera %u", offer->count);
    ui_push_id(~offer->count++);
    if (ui_option(label, false))
        *offer = (camera_offer){offer->count, true, *brought};
    ui_pop_id();
}

// A model's own camera is copied into the scene, where it can be changed and saved.
static void camera_choice(viewer *v) {
    editor *e = &v->editor;
    const draft *d = &e->document.draft;
    const named_camera *output = document_camera(&e->document);
    if (!ui_begin_choice("Renders from", output ? camera_label(output) : "The view", 0))
        return;
    uint32_t chosen = NO_INDEX;
    for (uint32_t i = 0; i < d->scene.cameras.count; i++) {
        ui_push_id(i);
        chosen =
            ui_option(camera_label(&d->scene.cameras.items[i]), i == d->output_camera) ? i : chosen;
        ui_pop_id();
    }
    if (!output)
        ui_option("The view", true);
    scene models_only = d->scene;
    models_only.cameras.count = 0;
    camera_offer offer = {0};
    scene_list_cameras(&models_only, offer_camera, &offer);
    ui_end_choice();
    if (chosen != NO_INDEX)
        v->output_shape |= editor_choose_camera(e, chosen);
    if (offer.is_taken)
        v->output_shape |= editor_copy_camera(e, &offer.taken);
}

static void cameras_section(viewer *v) {
    editor *e = &v->editor;
    camera_choice(v);
    const named_camera *output = document_camera(&e->document);
    if (output)
        name_row(e, "Name##camera", camera_label(output), false, editor_adjust_camera_name);
    ui_label("");
    control_button(v, "Add here", "Camera at the view", output ? 6 : UI_FILL);
    if (!output)
        return;
    ui_beside(0);
    if (ui_button("Remove", UI_FILL, false))
        editor_delete_camera(e);
    if (e->document.in_camera)
        return;
    ui_label("");
    control_button(v, "Back to it", "Look through camera", 6);
    ui_beside(0);
    control_button(v, "Move it here", "Move camera to view", UI_FILL);
}

void camera_tab(viewer *v) {
    editor *e = &v->editor;
    if (ui_section("Cameras", true))
        cameras_section(v);
    if (ui_section("Lens", true)) {
        if (document_camera(&e->document) && !e->document.in_camera)
            ui_paragraph(UI_ACCENT, 0, "The view has left the camera. These are the view's own.");
        property_row(e, SUBJECT_CAMERA, "type", "Projection", 0);
        property_slider(e, SUBJECT_CAMERA, "fov", "Field of view", 1, 120);
        property_slider(e, SUBJECT_CAMERA, "fisheye_fov", "Field of view", 0, 360);
        property_row(e, SUBJECT_CAMERA, "height", "Height", 0);
        property_row(e, SUBJECT_CAMERA, "focal_length", "Millimetres", 0.25);
        ui_tooltip("The focal length, on a full-frame sensor, 24 mm high");
        property_row(e, SUBJECT_CAMERA, "f_stop", "F-stop", 0.05);
        ui_tooltip("For a scene in metres. 0 is a pinhole, with all in focus.");
        property_row(e, SUBJECT_CAMERA, "aperture", "Aperture", drag_speed(e) / 5);
        ui_tooltip("The lens's diameter. Above 0, what is out of focus blurs.");
        property_row(e, SUBJECT_CAMERA, "focus_distance", "Focus at", drag_speed(e));
        ui_tooltip("0 focuses on the target");
        control_row(v, "", "Click to focus", "Focus");
    }
    if (ui_section("Place", true)) {
        property_row(e, SUBJECT_CAMERA, "eye", "Eye", drag_speed(e));
        property_row(e, SUBJECT_CAMERA, "target", "Target", drag_speed(e));
        property_row(e, SUBJECT_SCENE, "up", "Up axis", 0);
        control_row(v, "", "Copy as flags", "Copy camera flags");
    }
}
