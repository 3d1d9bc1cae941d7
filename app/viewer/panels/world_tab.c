#include "app/viewer/panels/panels.h"

static void environment_section(viewer *v) {
    editor *e = &v->editor;
    const scene *s = &e->document.draft.scene;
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

static void choose_background(editor *e, bool is_transparent, float grey) {
    render_settings changed = e->document.draft.scene.settings;
    changed.given[SETTING_transparent] = changed.transparent = is_transparent;
    if (!is_transparent)
        changed.background = v3_all(grey);
    changed.given[SETTING_background] = changed.background.x != FIELD_UNSET;
    editor_conclude(e, "Background", edit_set_settings(&e->document.draft, &changed, &e->why));
}

static void background_section(editor *e) {
    static const char *const kinds[] = {"The environment", "A colour", "Nothing (transparent)"};
    const scene *s = &e->document.draft.scene;
    uint32_t kind = s->settings.transparent ? 2 : settings_have_background_color(&s->settings);
    if (ui_begin_choice("Shows", kinds[kind], 0)) {
        for (uint32_t i = 0; i < COUNT_OF(kinds); i++)
            if (ui_option(kinds[i], i == kind) && i != kind)
                choose_background(e, i == 2, i == 1 ? 1 : FIELD_UNSET);
        ui_end_choice();
    }
    if (settings_have_background_color(&s->settings))
        property_color(e, SUBJECT_RENDER, "background", "Behind", NULL);
    if (kind == 0 && s->environment.kind == ENVIRONMENT_IMAGE)
        property_slider(e, SUBJECT_RENDER, "background_blur", "Blur", 0, MAX_BACKGROUND_BLUR);
    if (kind != 0)
        ui_paragraph(UI_DIM, 0,
                     "The environment still lights the scene. To keep shadows and reflections, "
                     "select the floor and tick Catcher.");
}

void world_tab(viewer *v) {
    if (ui_section("Environment", true))
        environment_section(v);
    if (ui_section("Background", true))
        background_section(&v->editor);
}
