#include "app/editor/material_actions.h"

#include <stdio.h>

#include "scene/edit/material.h"
#include "scene/formats/import.h"

material material_preset(material_type type, const material *base) {
    material values = material_of_type(type, base->textures);
    if (type == MATERIAL_TYPE_EMITTER)
        values.emission = v3_all(10);
    else if (type != MATERIAL_TYPE_GLASS && v3_largest(base->color) > 0)
        values.color = base->color;
    return values;
}

uint32_t object_material(const scene *s, uint32_t object) {
    const scene_object *shown = &s->objects.items[object];
    uint32_t assigned = scene_assigned_material(s, object);
    part_range parts = scene_object_parts(s, shown);
    return assigned == NO_INDEX && parts.first && parts.first + 1 == parts.end
               ? scene_stand_in(s, shown, parts.first->material)
               : assigned;
}

bool object_has_one_material(const scene *s, uint32_t object) {
    object_kind kind = s->objects.items[object].kind;
    return kind == OBJECT_SHAPE || (kind != OBJECT_LIGHT && object_material(s, object) != NO_INDEX);
}

material material_values(const scene *s, uint32_t index) {
    return index == NO_INDEX ? material_default() : s->materials.items[index].values;
}

static bool is_own(const scene *s, uint32_t index) {
    return index != NO_INDEX && s->materials.items[index].model == NO_INDEX;
}

static bool name_is_taken(const scene *s, const char *name) {
    for (uint32_t i = 0; i < s->materials.count; i++)
        if (is_own(s, i) && strcmp(s->materials.items[i].name, name) == 0)
            return true;
    return false;
}

// The scene file refers to materials by name, so no two may share one.
static const char *unused_name(editor *e, const char *wanted) {
    scene *s = &e->document.draft.scene;
    char *name = strdup(wanted);
    for (unsigned number = 2; name && name_is_taken(s, name); number++) {
        free(name);
        if (asprintf(&name, "%s %u", wanted, number) < 0)
            name = NULL;
    }
    const char *kept = scene_keep_string(s, name);
    if (!kept)
        (void)FAIL_OUT_OF_MEMORY(&e->why);
    return kept;
}

static bool assign(editor *e, uint32_t object, uint32_t index) {
    scene_object changed = e->document.draft.scene.objects.items[object];
    if (changed.kind == OBJECT_LIGHT || changed.material == index)
        return true;
    changed.material = index;
    return edit_set_object(&e->document.draft, object, &changed, &e->why);
}

static bool assign_to_selection(editor *e, uint32_t index) {
    const index_list *selection = &e->document.draft.selection;
    for (uint32_t i = 0; i < selection->count; i++)
        if (!assign(e, selection->items[i], index))
            return false;
    return true;
}

static bool need_surface(editor *e) {
    uint32_t object = editor_active_object(e);
    return (object != NO_INDEX &&
            e->document.draft.scene.objects.items[object].kind != OBJECT_LIGHT) ||
           FAIL(&e->why, STATUS_USAGE, "Select a shape, a model or a group first");
}

// Gives the index of the active object's material, after making it the scene's own.
static bool own_material(editor *e, uint32_t *index) {
    draft *d = &e->document.draft;
    const scene *s = &d->scene;
    uint32_t object = editor_active_object(e);
    if (!need_surface(e))
        return false;
    uint32_t original = *index = object_material(s, object);
    if (is_own(s, original))
        return true;
    material values = material_values(s, original);
    const char *name = original == NO_INDEX ? "" : s->materials.items[original].name;
    name = unused_name(e, name[0] && strcmp(name, "default") != 0 ? name : object_label(s, object));
    bool ok =
        name && edit_add_material(d, name, &values, index, &e->why) && assign(e, object, *index);
    for (uint32_t i = 1; ok && i < d->selection.count; i++) {
        uint32_t other = d->selection.items[i];
        if (object_has_one_material(s, other) && object_material(s, other) == original)
            ok = assign(e, other, *index);
    }
    return ok;
}

bool editor_adjust_material(editor *e, const material *values) {
    uint32_t index;
    return editor_adjust(e, "Material",
                         own_material(e, &index) &&
                             edit_set_material_values(&e->document.draft, index, values, &e->why));
}

bool editor_adjust_texture(editor *e, texture_slot slot, const texture *value) {
    uint32_t index;
    return editor_adjust(e, "Texture",
                         own_material(e, &index) &&
                             edit_set_texture(&e->document.draft, index, slot, value, &e->why));
}

bool editor_choose_texture(editor *e, texture_slot slot, const char *path) {
    draft *d = &e->document.draft;
    uint32_t index = NO_INDEX, picture = NO_INDEX;
    editor_settle(e);
    if (!editor_adjust(e, "Texture",
                       scene_import_image(&d->scene, path, &picture, &e->why) &&
                           own_material(e, &index)))
        return false;
    texture chosen = texture_showing(&d->scene, index, slot, picture);
    return editor_conclude(e, "Texture", edit_show_texture(d, index, slot, &chosen, &e->why));
}

bool editor_assign_material(editor *e, uint32_t index) {
    editor_settle(e);
    return editor_conclude(e, "Assign material", need_surface(e) && assign_to_selection(e, index));
}

bool give_new_material(editor *e, const material *values) {
    draft *d = &e->document.draft;
    uint32_t index;
    const char *name = unused_name(e, object_label(&d->scene, editor_active_object(e)));
    return name && edit_add_material(d, name, values, &index, &e->why) &&
           assign_to_selection(e, index);
}

bool editor_new_material(editor *e, const material *values) {
    editor_settle(e);
    return editor_conclude(e, "New material", need_surface(e) && give_new_material(e, values));
}

bool editor_adjust_material_name(editor *e, const char *name) {
    draft *d = &e->document.draft;
    uint32_t index;
    bool ok = !name[0] || own_material(e, &index);
    if (ok && name[0] && strcmp(name, d->scene.materials.items[index].name) != 0) {
        scene_material renamed = d->scene.materials.items[index];
        renamed.name = unused_name(e, name);
        ok = renamed.name && edit_set_material(d, index, &renamed, &e->why);
    }
    return editor_adjust(e, "Rename material", ok);
}

bool editor_remove_unused_materials(editor *e) {
    uint32_t removed;
    editor_settle(e);
    if (!editor_conclude(e, "Remove materials",
                         edit_remove_unused_materials(&e->document.draft, &removed, &e->why)))
        return false;
    editor_notify(e, "Unused materials removed: %u", removed);
    return true;
}
