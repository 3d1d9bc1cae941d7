#include "app/editor/library.h"

#include "app/editor/material_actions.h"
#include "app/editor/patterns.h"
#include "app/editor/rounding.h"
#include "scene/edit/material.h"

typedef struct library_entry {
    const char *name;
    material_type type;
    vec3 color;
    float roughness, clearcoat, ior; // an ior of 0 is the usual one
    vec3 tint;                       // that light takes on inside, if not black
    pattern *paint;
} library_entry;

#define MATTE MATERIAL_TYPE_DIFFUSE
#define PLASTIC MATERIAL_TYPE_PLASTIC
#define METAL MATERIAL_TYPE_METAL
#define GLASS MATERIAL_TYPE_GLASS

// clang-format off
static const library_entry entries[LIBRARY_SIZE] = {
    {"Gold",          METAL,   {1.00f, 0.77f, 0.34f}, .roughness = 0.15f},
    {"Copper",        METAL,   {0.95f, 0.60f, 0.48f}, .roughness = 0.25f},
    {"Brass",         METAL,   {0.86f, 0.72f, 0.38f}, .roughness = 0.35f},
    {"Chrome",        METAL,   {0.72f, 0.73f, 0.74f}, .roughness = 0.03f},
    {"Aluminium",     METAL,   {0.91f, 0.92f, 0.92f}, .roughness = 0.42f},
    {"Cast iron",     METAL,   {0.14f, 0.14f, 0.15f}, .roughness = 0.55f},
    {"Clear glass",   GLASS,   {1.00f, 1.00f, 1.00f}, .roughness = 0},
    {"Frosted",       GLASS,   {1.00f, 1.00f, 1.00f}, .roughness = 0.3f},
    {"Bottle",        GLASS,   {1.00f, 1.00f, 1.00f}, .tint = {0.15f, 0.62f, 0.28f}},
    {"Amber",         GLASS,   {1.00f, 1.00f, 1.00f}, .tint = {0.92f, 0.42f, 0.05f}},
    {"Water",         GLASS,   {1.00f, 1.00f, 1.00f}, .ior = 1.333f, .tint = {0.8f, 0.93f, 0.97f}},
    {"Diamond",       GLASS,   {1.00f, 1.00f, 1.00f}, .ior = 2.42f},
    {"Porcelain",     PLASTIC, {0.85f, 0.84f, 0.80f}, .roughness = 0.06f},
    {"Piano",         PLASTIC, {0.008f, 0.008f, 0.01f}, .roughness = 0.04f},
    {"Car paint",     METAL,   {0.50f, 0.02f, 0.03f}, .roughness = 0.4f, .clearcoat = 1},
    {"Toy blue",      PLASTIC, {0.03f, 0.20f, 0.65f}, .roughness = 0.3f},
    {"Rubber",        PLASTIC, {0.025f, 0.025f, 0.025f}, .roughness = 0.7f},
    {"Terracotta",    MATTE,   {0.55f, 0.19f, 0.09f}, .roughness = 0.5f},
    {"Plaster",       MATTE,   {0.82f, 0.81f, 0.78f}, .roughness = 0.5f},
    {"Lamp",          MATERIAL_TYPE_EMITTER, {8.0f, 5.2f, 2.6f}, .roughness = 0.5f},
    {"Oak",           PLASTIC, {1.00f, 1.00f, 1.00f}, .roughness = 0.45f, .paint = pattern_oak},
    {"Marble",        PLASTIC, {1.00f, 1.00f, 1.00f}, .roughness = 0.1f, .paint = pattern_marble},
    {"Concrete",      MATTE,   {1.00f, 1.00f, 1.00f}, .roughness = 0.5f, .paint = pattern_concrete},
    {"Tiles",         PLASTIC, {1.00f, 1.00f, 1.00f}, .roughness = 0.15f, .paint = pattern_tiles},
};
// clang-format on

const char *library_name(uint32_t entry) {
    return entries[entry].name;
}

// An image outlasts the undoing of its use.
static uint32_t find_same_image(const scene *s, const image *wanted) {
    for (uint32_t i = 0; i < s->images.count; i++) {
        const image *held = &s->images.items[i].image;
        if (held->pixels && held->width == wanted->width && held->height == wanted->height &&
            held->format == wanted->format &&
            memcmp(held->pixels, wanted->pixels, image_byte_count(held)) == 0)
            return i;
    }
    return NO_INDEX;
}

static bool paint(draft *d, pattern *color_at, uint32_t index, failure *why) {
    image picture = {0};
    bool ok = pattern_draw(color_at, &picture, why);
    uint32_t added = ok ? find_same_image(&d->scene, &picture) : NO_INDEX;
    ok = ok && (added != NO_INDEX || edit_add_image(d, &picture, &added, why));
    image_free(&picture);
    texture map = texture_for_slot(TEXTURE_COLOR, added);
    return ok && edit_set_texture(d, index, TEXTURE_COLOR, &map, why);
}

bool library_fill(draft *d, uint32_t entry, uint32_t index, double size, failure *why) {
    const library_entry *chosen = &entries[entry];
    material values = material_of_type(chosen->type, material_default().textures);
    *(chosen->type == MATERIAL_TYPE_EMITTER ? &values.emission : &values.color) = chosen->color;
    values.roughness = chosen->roughness;
    values.clearcoat = chosen->clearcoat;
    values.ior = chosen->ior > 0 ? chosen->ior : values.ior;
    if (v3_largest(chosen->tint) > 0) {
        values.attenuation_color = chosen->tint;
        values.attenuation_distance = (float)(size / 2);
    }
    return edit_set_material_values(d, index, &values, why) &&
           (!chosen->paint || paint(d, chosen->paint, index, why));
}

// One that was taken before is shared, with whatever has been done to it since.
bool editor_use_library(editor *e, uint32_t entry) {
    draft *d = &e->document.draft;
    if (!editor_need_selection(e))
        return false;
    const char *name = entries[entry].name;
    uint32_t index = 0;
    while (index < d->scene.materials.count &&
           (d->scene.materials.items[index].model != NO_INDEX ||
            strcmp(d->scene.materials.items[index].name, name) != 0))
        index++;
    material plain = material_default();
    double size = d3_largest(dbox_extent(editor_selection_bounds(e)));
    return editor_conclude(
        e, "Assign material",
        (index < d->scene.materials.count ||
         (add_own_material(e, name, &plain, &index) &&
          library_fill(d, entry, index, size > 0 ? round_down(size) : 1, &e->why))) &&
            assign_to_selection(e, index));
}
