#include <stdio.h>

#include "app/editor/material_actions.h"
#include "app/viewer/panels/panels.h"
#include "scene/util/encoding.h"
#include "scene/util/paths.h"

short_name image_label(const scene *s, uint32_t image_index) {
    const scene_image *source = &s->images.items[image_index];
    short_name name;
    if (source->path)
        utf8_copy_into(name.text, path_file_name(source->path), sizeof name.text);
    else if (source->model == NO_INDEX)
        snprintf(name.text, sizeof name.text, "Image %u", image_index + 1);
    else
        snprintf(name.text, sizeof name.text, "Image %u of model", source->index_in_model + 1);
    return name;
}

static void material_choice(editor *e, uint32_t object) {
    const scene *s = &e->document.draft.scene;
    uint32_t shown = object_material(s, object), assigned = s->objects.items[object].material;
    const char *unassigned =
        s->objects.items[object].kind == OBJECT_SHAPE ? "Default" : "Its parts' own";
    if (ui_begin_choice("Uses", shown == NO_INDEX ? unassigned : s->materials.items[shown].name,
                        -3.4f)) {
        if (ui_option(unassigned, assigned == NO_INDEX))
            editor_assign_material(e, NO_INDEX);
        for (uint32_t i = 0; i < s->materials.count; i++) {
            ui_push_id(i);
            if (s->materials.items[i].model == NO_INDEX &&
                ui_option(s->materials.items[i].name, i == assigned))
                editor_assign_material(e, i);
            ui_pop_id();
        }
        ui_end_choice();
    }
    ui_beside(0);
    if (ui_button("New##material", UI_FILL, false)) {
        editor_shown_material(e, &shown);
        material values = material_values(s, shown);
        editor_new_material(e, &values);
    }
    ui_tooltip("A copy, for the selection alone");
}

// A group offers those of its first member that has any.
static void variant_choice(editor *e, uint32_t object) {
    const scene *s = &e->document.draft.scene;
    const scene_object *varied = &s->objects.items[object];
    const scene_object *last = &s->objects.items[scene_subtree_end(s, object) - 1];
    while (varied != last && !scene_object_variants(s, varied)->names.count)
        varied++;
    const variant_set *variants = scene_object_variants(s, varied);
    const char *shown = scene_object_variant(s, varied);
    if (!variants->names.count || !ui_begin_choice("Variant", shown ? shown : "None", 0))
        return;
    if (ui_option("None", !shown))
        editor_choose_variant(e, NULL);
    for (uint32_t i = 0; i < variants->names.count; i++) {
        ui_push_id(i);
        if (ui_option(variants->names.items[i], variants->names.items[i] == shown))
            editor_choose_variant(e, variants->names.items[i]);
        ui_pop_id();
    }
    ui_end_choice();
}

static void choose_among_parts(editor *e, uint32_t object) {
    const scene *s = &e->document.draft.scene;
    const index_list *several = &editor_summary(e)->materials;
    uint32_t shown = NO_INDEX;
    bool has_one = editor_shown_material(e, &shown);
    char prompt[48];
    snprintf(prompt, sizeof prompt, "Choose among %u...", several->count);
    if (!several->count ||
        !ui_begin_choice("Change", has_one ? s->materials.items[shown].name : prompt, 0))
        return;
    for (uint32_t i = 0; i < several->count; i++) {
        const scene_material *listed = &s->materials.items[several->items[i]];
        ui_push_id(i);
        if (ui_option(listed->name, has_one && several->items[i] == shown)) {
            e->chosen_material = listed->id;
            e->chosen_for = s->objects.items[object].id;
        }
        ui_pop_id();
    }
    ui_end_choice();
}

static void users_row(viewer *v, uint32_t index) {
    char label[64];
    uint32_t users = editor_material_users(&v->editor, index);
    snprintf(label, sizeof label, "Select its %u parts###users", users);
    if (users > 1)
        control_row(v, "Shared", label, "Select by material");
}

static void surface_rows(viewer *v, uint32_t index) {
    static const char *const presets[] = {"Matte", "Plastic", "Metal", "Glass", "Glow", NULL};
    editor *e = &v->editor;
    const scene *s = &e->document.draft.scene;
    material values = material_values(s, index);
    uint32_t preset;
    if (index != NO_INDEX && s->materials.items[index].model == NO_INDEX)
        name_row(e, "Name##material", s->materials.items[index].name, false,
                 editor_adjust_material_name);
    if (index != NO_INDEX)
        users_row(v, index);
    if (ui_tabs(presets, &preset, false))
        editor_adjust_material_type(e, preset);
    property_color(e, SUBJECT_MATERIAL, "color", "Colour", NULL);
    property_slider(e, SUBJECT_MATERIAL, "metallic", "Metallic", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "roughness", "Roughness", 0, 1);
    if (values.specular == 0 && values.metallic == 0 && values.transmission == 0)
        ui_tooltip("A matte surface shows no roughness: raise Specular or Metallic");
    property_slider(e, SUBJECT_MATERIAL, "specular", "Specular", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "transmission", "Transmission", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "ior", "IOR", 1, 3);
    property_color(e, SUBJECT_MATERIAL, "emission", "Emission", "Strength");
}

static void detail_rows(editor *e) {
    property_color(e, SUBJECT_MATERIAL, "specular_color", "Specular tint", NULL);
    property_slider(e, SUBJECT_MATERIAL, "clearcoat", "Clear coat", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "clearcoat_roughness", "Coat rough", 0, 1);
    property_color(e, SUBJECT_MATERIAL, "attenuation_color", "Inside tint", NULL);
    property_row(e, SUBJECT_MATERIAL, "attenuation_distance", "Tint depth", 0);
    ui_tooltip("How far white light goes inside to take on the tint. 0 is clear.");
    property_slider(e, SUBJECT_MATERIAL, "opacity", "Opacity", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "alpha_cutoff", "Alpha cut-off", 0, 1);
    property_row(e, SUBJECT_MATERIAL, "thin", "Thin sheet", 0);
    property_row(e, SUBJECT_MATERIAL, "unlit", "Unlit", 0);
    property_row(e, SUBJECT_MATERIAL, "single_sided", "One-sided", 0);
    property_row(e, SUBJECT_MATERIAL, "emits_both_sides", "Back emits", 0);
}

static void extended_rows(editor *e) {
    property_color(e, SUBJECT_MATERIAL, "sheen_color", "Sheen", NULL);
    ui_tooltip("The glow of cloth at its edges. Black is none.");
    property_slider(e, SUBJECT_MATERIAL, "sheen_roughness", "Sheen rough", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "anisotropy", "Anisotropy", 0, 1);
    ui_tooltip("Stretches highlights, as on brushed metal");
    property_slider(e, SUBJECT_MATERIAL, "anisotropy_rotation", "Stretch angle", -180, 180);
    property_slider(e, SUBJECT_MATERIAL, "iridescence", "Iridescence", 0, 1);
    property_slider(e, SUBJECT_MATERIAL, "iridescence_ior", "Film IOR", 1, 3);
    property_row(e, SUBJECT_MATERIAL, "iridescence_thickness", "Film depth", 2);
    ui_tooltip("In nanometres");
    property_row(e, SUBJECT_MATERIAL, "iridescence_thickness_min", "Least depth", 2);
    ui_tooltip("Where the film's depth map is black");
    property_slider(e, SUBJECT_MATERIAL, "dispersion", "Dispersion", 0, 5);
    ui_tooltip("Of solid glass: 0.33 for crown glass, and 0.67 for polycarbonate");
    property_slider(e, SUBJECT_MATERIAL, "diffuse_transmission", "Translucency", 0, 1);
    ui_tooltip("Diffuse transmission, as through a leaf or paper");
    property_color(e, SUBJECT_MATERIAL, "diffuse_transmission_color", "Light through", NULL);
}

static void texture_rows(editor *e, texture_slot slot) {
    subject of = SUBJECT_TEXTURE + slot;
    const field *value = field_named(material_fields, texture_slot_names[slot]);
    property_row(e, of, "scale", "   Repeats", 0.01);
    property_row(e, of, "offset", "   Offset", 0.005);
    property_row(e, of, "shear", "   Shear", 0.005);
    property_row(e, of, "wrap_u", "   Wrap U", 0);
    property_row(e, of, "wrap_v", "   Wrap V", 0);
    property_row(e, of, "filter", "   Filter", 0);
    property_row(e, of, "uv_set", "   UV set", 0);
    property_row(e, of, "srgb", "   sRGB", 0);
    if (slot == TEXTURE_BUMP || (value && field_width(value) == 1 && slot != TEXTURE_ANISOTROPY))
        property_row(e, of, "channel", "   Channel", 0);
    if (!value)
        property_row(e, of, "strength", "   Strength", 0.01);
}

static void texture_slot_row(viewer *v, uint32_t index, texture_slot slot) {
    static const char *const labels[TEXTURE_SLOT_COUNT] = {
        "Colour map",   "Opacity map", "Metallic map", "Rough map",   "Emission map",
        "Specular map", "Tint map",    "Transmit map", "Coat map",    "Coat rough",
        "Normal map",   "Coat normal", "Bump map",     "Sheen map",   "Sheen rough",
        "Stretch map",  "Film map",    "Depth map",    "Through map", "Through tint"};
    editor *e = &v->editor;
    const scene *s = &e->document.draft.scene;
    uint32_t map = material_values(s, index).textures[slot];
    ui_label(labels[slot]);
    if (ui_button(map == NO_INDEX ? "Choose..." : image_label(s, s->textures.items[map].image).text,
                  map == NO_INDEX ? UI_FILL : -4.1f, false))
        viewer_browse(v, FILE_TEXTURE, slot);
    ui_mark_last(labels[slot]);
    if (map == NO_INDEX)
        return;
    const image *pixels = &s->images.items[s->textures.items[map].image].image;
    char size[32];
    snprintf(size, sizeof size, "%u × %u", pixels->width, pixels->height);
    ui_tooltip(size);
    bool is_open = v->open_textures >> slot & 1;
    ui_beside(0);
    if (ui_button("...", 1.65f, is_open))
        v->open_textures ^= 1u << slot;
    ui_tooltip("How it is laid on");
    ui_beside(0);
    if (ui_button("×", UI_FILL, false))
        editor_adjust_texture(e, slot, NULL);
    ui_tooltip("Clear");
    if (is_open)
        texture_rows(e, slot);
}

void material_section(viewer *v) {
    editor *e = &v->editor;
    uint32_t object = editor_active_object(e), index;
    if (ui_section("Material", true)) {
        variant_choice(e, object);
        material_choice(e, object);
        if (!object_has_one_material(&e->document.draft.scene, object))
            choose_among_parts(e, object);
        if (editor_shown_material(e, &index))
            surface_rows(v, index);
    }
    if (!editor_shown_material(e, &index))
        return;
    if (ui_section("Coat, interior and cut-outs", false))
        detail_rows(e);
    if (ui_section("Cloth, brushing, film and more", false))
        extended_rows(e);
    if (!ui_section("Textures", false))
        return;
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        ui_push_id(slot);
        texture_slot_row(v, index, slot);
        ui_pop_id();
    }
}
