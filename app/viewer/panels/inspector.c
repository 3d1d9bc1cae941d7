#include "app/editor/stage.h"
#include "app/viewer/panels/panels.h"
#include "scene/edit/tree.h"

static void control_row(viewer *v, const char *heading, const char *label, const char *item) {
    ui_label(heading);
    const control *c = control_labelled(item);
    if (ui_button(label, UI_FILL, control_is_on(v, c)))
        control_run(v, c);
}

static double drag_speed(const editor *e) {
    return stage_unit(&e->document.draft.scene) / 100;
}

static void transform_section(editor *e, uint32_t object) {
    if (!ui_section("Transform", true))
        return;
    draft *d = &e->document.draft;
    const scene_object *own = &d->scene.objects.items[object];
    property_row(e, SUBJECT_OBJECT, "position", "Position", drag_speed(e));
    property_row(e, SUBJECT_OBJECT, "rotation", "Rotation", 0.5);
    if (own->kind != OBJECT_LIGHT)
        property_row(e, SUBJECT_OBJECT, "scale", "Scale##object", 0);
    property_row(e, SUBJECT_OBJECT, "size", "Size", drag_speed(e));
    if (own->kind != OBJECT_MODEL)
        return;
    ui_label("");
    if (ui_button("As in its file", UI_FILL, false))
        editor_conclude(e, "Transform", edit_set_pose(d, object, pose_identity(), &e->why));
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
    if (kind != LIGHT_POINT)
        ui_paragraph(UI_DIM, 0, "Aim it with the Rotate tool (E).");
}

static void object_tab(viewer *v) {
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
        ui_paragraph(UI_DIM, 0, "%u objects are selected; this is the first.", d->selection.count);
    ui_push_id(object); // what is half typed for one object must not reach the next
    name_row(e, "Name", object_label(&d->scene, object), v->renaming, editor_adjust_name);
    property_row(e, SUBJECT_OBJECT, "hidden", "Hidden", 0);
    if (object_can_split(&d->scene, object)) {
        control_row(v, "Parts", "Split into parts", "Split into parts");
        ui_tooltip("Or double-click a part in the view");
    }
    ui_pop_id();
    if (editor_active_object(e) != object)
        return;
    transform_section(e, object);
    const scene_object *own = &d->scene.objects.items[object];
    if (own->kind == OBJECT_LIGHT)
        light_section(e, own->light.kind);
    else
        material_section(v);
}

static void camera_tab(viewer *v) {
    editor *e = &v->editor;
    if (ui_section("Lens", true)) {
        property_row(e, SUBJECT_CAMERA, "type", "Projection", 0);
        property_slider(e, SUBJECT_CAMERA, "fov", "Field of view", 1, 120);
        property_slider(e, SUBJECT_CAMERA, "fisheye_fov", "Field of view", 0, 360);
        property_row(e, SUBJECT_CAMERA, "height", "Height", 0);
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

static void world_tab(viewer *v) {
    editor *e = &v->editor;
    const scene *s = &e->document.draft.scene;
    if (!ui_section("Environment", true))
        return;
    static const char *const kinds[] = {"None", "Colour", "Sky", "Image", "Studio", NULL};
    uint32_t kind = s->environment.kind;
    property type;
    if (ui_tabs(kinds, &kind, true) && property_find(e, SUBJECT_ENVIRONMENT, "type", &type)) {
        type.value.numbers[0] = kind;
        if (kind == ENVIRONMENT_IMAGE && s->environment.image == NO_INDEX)
            viewer_browse(v, FILE_ENVIRONMENT, 0);
        else if (kind != s->environment.kind)
            property_adjust(e, &type);
    }
    kind = s->environment.kind;
    if (kind == ENVIRONMENT_IMAGE) {
        ui_label("File");
        if (ui_button(image_label(s, s->environment.image).text, UI_FILL, false))
            viewer_browse(v, FILE_ENVIRONMENT, 0);
    }
    property_color(e, SUBJECT_ENVIRONMENT, "color", "Colour##environment", NULL);
    property_color(e, SUBJECT_ENVIRONMENT, "zenith", "Overhead", NULL);
    property_color(e, SUBJECT_ENVIRONMENT, "nadir", "Below", NULL);
    if (kind != ENVIRONMENT_NONE)
        property_row(e, SUBJECT_ENVIRONMENT, "intensity", "Intensity", 0);
    if (kind == ENVIRONMENT_IMAGE || kind == ENVIRONMENT_STUDIO)
        property_slider(e, SUBJECT_ENVIRONMENT, "rotation", "Rotation", -180, 180);
}

static void render_tab(viewer *v) {
    editor *e = &v->editor;
    if (ui_section("Film", true)) {
        property_slider(e, SUBJECT_RENDER, "exposure", "Exposure", -8, 8);
        property_row(e, SUBJECT_RENDER, "tonemap", "Tone map", 0);
    }
    if (ui_section("Sampling", true)) {
        property_row(e, SUBJECT_RENDER, "spp", "Samples", 0);
        property_row(e, SUBJECT_RENDER, "bounces", "Bounces", 0);
        property_row(e, SUBJECT_RENDER, "integrator", "Integrator", 0);
        ui_tooltip("Auto is clean soonest. Plain is simple path tracing.");
        property_row(e, SUBJECT_RENDER, "clamp", "Clamp", 0.1);
        ui_tooltip("The most that one path may add. 0 is off.");
        property_row(e, SUBJECT_RENDER, "seed", "Seed", 0.1);
        property_row(e, SUBJECT_RENDER, "denoise", "Denoise", 0);
    }
    if (ui_section("Figure", false)) {
        property_row(e, SUBJECT_RENDER, "transparent", "Transparent", 0);
        property_row(e, SUBJECT_RENDER, "ground", "Ground", 0);
        property_row(e, SUBJECT_RENDER, "clay", "Clay", 0);
        property_row(e, SUBJECT_RENDER, "wireframe", "Wireframe", 0.02);
    }
    if (ui_section("Output", true)) {
        property_row(e, SUBJECT_RENDER, "size", "Size", 2);
        ui_tooltip("What `raysmith render` makes of the saved scene");
        control_row(v, "", "Match its shape", "Match output shape");
        control_row(v, "", "Save the view as PNG", "Save picture");
    }
    const warning_list *warnings = &e->document.draft.scene.warnings;
    if (warnings->count && ui_section("Warnings", true))
        for (uint32_t i = 0; i < warnings->count; i++)
            ui_paragraph(UI_ACCENT, 0, "%s", warnings->items[i]);
}

void inspector_panel(viewer *v, ui_rect place) {
    static const char *const names[] = {"Object", "Camera", "World", "Render", NULL};
    static void (*const tabs[])(viewer *) = {object_tab, camera_tab, world_tab, render_tab};
    if (!ui_begin_panel("inspector", place, false))
        return;
    // Whoever selects something wants to see it.
    uint32_t active = editor_active_object(&v->editor);
    if (active != v->inspected && active != NO_INDEX)
        v->tab = 0;
    v->inspected = active;
    ui_tabs(names, &v->tab, true);
    ui_begin_scroll(names[v->tab], 0, false);
    ui_gap();
    tabs[v->tab](v);
    ui_end_scroll();
    v->renaming = false;
    ui_end_panel();
}
