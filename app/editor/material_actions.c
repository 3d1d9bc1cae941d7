#include "app/editor/material_actions.h"

#include "app/editor/actions.h"
#include "app/editor/names.h"
#include "scene/edit/material.h"
#include "scene/edit/tree.h"
#include "scene/file/json_writer.h"
#include "scene/space/placement.h"

static bool defeats(material_type type, texture_slot slot) {
    if (slot == TEXTURE_COLOR)
        return type == MATERIAL_TYPE_GLASS || type == MATERIAL_TYPE_EMITTER;
    return slot != TEXTURE_NORMAL && slot != TEXTURE_BUMP && slot != TEXTURE_OPACITY;
}

material material_preset(material_type type, const material *base) {
    uint32_t kept[TEXTURE_SLOT_COUNT];
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        kept[slot] = defeats(type, slot) ? NO_INDEX : base->textures[slot];
    material values = material_of_type(type, kept);
    values.alpha_cutoff = kept[TEXTURE_OPACITY] == NO_INDEX ? 0 : base->alpha_cutoff;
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
               ? scene_part_material(s, shown, parts.first)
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

bool editor_shown_material(const editor *e, uint32_t *index) {
    const scene *s = &e->document.draft.scene;
    uint32_t active = editor_active_object(e);
    if (active == NO_INDEX)
        return false;
    *index = object_material(s, active);
    if (object_has_one_material(s, active))
        return true;
    if (e->chosen_for == s->objects.items[active].id)
        *index = scene_find_material(s, e->chosen_material);
    return *index != NO_INDEX;
}

static bool look_alike(const scene *s, const material *a, const material *b) {
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        if (a->textures[slot] == b->textures[slot])
            continue;
        if (a->textures[slot] == NO_INDEX || b->textures[slot] == NO_INDEX)
            return false;
        const texture *maps = s->textures.items, *x = &maps[a->textures[slot]],
                      *y = &maps[b->textures[slot]];
        if (x->image != y->image || fields_differ(texture_fields, 0, x, y))
            return false;
    }
    return !fields_differ(material_fields, 0, a, b);
}

static uint32_t origin_of(const scene *s, uint32_t index) {
    const scene_material *held = &s->materials.items[index];
    return held->keeper && held->model != NO_INDEX ? held->original : index;
}

// A scene file gives each object its own copy of a model's material that it changes. While those
// look alike, they are one material to the user.
static bool are_one(const scene *s, uint32_t a, uint32_t b) {
    return a == b || (a != NO_INDEX && b != NO_INDEX && origin_of(s, a) == origin_of(s, b) &&
                      look_alike(s, &s->materials.items[a].values, &s->materials.items[b].values));
}

typedef struct user_count {
    const scene *s;
    uint32_t material, users, others;
} user_count;

static bool count_user(void *context, const placement *placed) {
    user_count *count = context;
    if (placed->kind != PLACED_LIGHT)
        ++*(are_one(count->s, placed->material, count->material) ? &count->users : &count->others);
    return true;
}

static user_count count_users(const scene *s, uint32_t index, uint32_t first, uint32_t end) {
    user_count count = {s, .material = index};
    scene_visit(s, first, end, count_user, &count);
    return count;
}

uint32_t editor_material_users(editor *e, uint32_t index) {
    const scene *s = &e->document.draft.scene;
    if (editor_summary(e)->counted_material != index)
        e->summary.user_count = count_users(s, index, 0, s->objects.count).users;
    e->summary.counted_material = index;
    return e->summary.user_count;
}

static const char *name_of_material(const scene *s, uint32_t index) {
    return is_own(s, index) ? s->materials.items[index].name : NULL;
}

// The scene file refers to materials by name, so no two may share one.
static bool name_material(editor *e, const char *wanted, const char **name) {
    scene *s = &e->document.draft.scene;
    *name = unused_name(s, name_of_material, s->materials.count, wanted);
    return *name || FAIL_OUT_OF_MEMORY(&e->why);
}

bool add_own_material(editor *e, const char *wanted_name, const material *values, uint32_t *index) {
    const char *name;
    return name_material(e, wanted_name, &name) &&
           edit_add_material(&e->document.draft, name, values, index, &e->why);
}

static bool assign(editor *e, uint32_t object, uint32_t index) {
    scene_object changed = e->document.draft.scene.objects.items[object];
    if (changed.kind == OBJECT_LIGHT || changed.material == index)
        return true;
    changed.material = index;
    return edit_set_object(&e->document.draft, object, &changed, &e->why);
}

static bool need_surface(editor *e) {
    uint32_t object = editor_active_object(e);
    return (object != NO_INDEX &&
            e->document.draft.scene.objects.items[object].kind != OBJECT_LIGHT) ||
           FAIL(&e->why, STATUS_USAGE, "Select a shape, a model or a group first");
}

// A group's members would otherwise keep the materials that they were given.
bool assign_to_selection(editor *e, uint32_t index) {
    const draft *d = &e->document.draft;
    bool ok = need_surface(e);
    for (uint32_t i = 0; ok && i < d->selection.count; i++) {
        uint32_t first = d->selection.items[i], end = scene_subtree_end(&d->scene, first);
        for (uint32_t object = first; ok && object < end; object++)
            ok = assign(e, object, object == first ? index : NO_INDEX);
    }
    return ok;
}

static bool replace_default(editor *e) {
    const draft *d = &e->document.draft;
    const scene *s = &d->scene;
    material plain = material_default();
    uint32_t copy = NO_INDEX;
    bool ok = true;
    for (uint32_t i = 0; ok && i < d->selection.count; i++) {
        uint32_t object = d->selection.items[i];
        if (object_has_one_material(s, object) && object_material(s, object) == NO_INDEX)
            ok =
                (copy != NO_INDEX || add_own_material(e, object_label(s, object), &plain, &copy)) &&
                assign(e, object, copy);
    }
    return ok;
}

static bool need_material(editor *e, uint32_t *index) {
    return need_surface(e) && replace_default(e) &&
           (editor_shown_material(e, index) ||
            FAIL(&e->why, STATUS_USAGE, "It has several materials: choose the one to change"));
}

static void mark_material(const scene *s, uint32_t index, bool *marks) {
    if (marks[index])
        return;
    marks[index] = true;
    for (uint32_t i = 0; !is_own(s, index) && i < s->materials.count; i++)
        marks[i] |= are_one(s, i, index);
}

typedef struct material_change {
    bool (*apply)(draft *d, uint32_t index, const struct material_change *change, failure *why);
    const field *row;
    field_value value;
    material_type type;
    texture_slot slot;
    const texture *map;
    uint32_t image;
} material_change;

static bool change_materials(editor *e, material_change change) {
    draft *d = &e->document.draft;
    const scene *s = &d->scene;
    uint32_t shown;
    if (!need_material(e, &shown))
        return false;
    bool *marks = calloc(s->materials.count, sizeof *marks);
    if (!marks)
        return FAIL_OUT_OF_MEMORY(&e->why);
    mark_material(s, shown, marks);
    for (uint32_t i = 0; i < d->selection.count; i++)
        if (object_has_one_material(s, d->selection.items[i]))
            mark_material(s, object_material(s, d->selection.items[i]), marks);
    bool ok = true;
    for (uint32_t i = 0; ok && i < s->materials.count; i++)
        ok = !marks[i] || change.apply(d, i, &change, &e->why);
    free(marks);
    return ok;
}

static bool set_value(draft *d, uint32_t index, const material_change *change, failure *why) {
    material values = d->scene.materials.items[index].values;
    field_set(change->row, &values, change->value);
    return edit_set_material_values(d, index, &values, why);
}

bool editor_adjust_material(editor *e, const field *row, field_value value) {
    return editor_adjust(e, "Material",
                         change_materials(e, (material_change){set_value, row, .value = value}));
}

static bool set_type(draft *d, uint32_t index, const material_change *change, failure *why) {
    material old = d->scene.materials.items[index].values,
             values = material_preset(change->type, &old);
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (values.textures[slot] != old.textures[slot] &&
            !edit_set_texture(d, index, slot, NULL, why))
            return false;
    return edit_set_material_values(d, index, &values, why);
}

bool editor_adjust_material_type(editor *e, material_type type) {
    return editor_adjust(e, "Material",
                         change_materials(e, (material_change){set_type, .type = type}));
}

// One that has a map keeps its own image.
static bool set_map(draft *d, uint32_t index, const material_change *change, failure *why) {
    uint32_t old = d->scene.materials.items[index].values.textures[change->slot];
    if (old == NO_INDEX)
        return true;
    texture map = change->map ? *change->map : (texture){0};
    map.image = d->scene.textures.items[old].image;
    return edit_set_texture(d, index, change->slot, change->map ? &map : NULL, why);
}

bool editor_adjust_texture(editor *e, texture_slot slot, const texture *value) {
    return editor_adjust(
        e, "Texture", change_materials(e, (material_change){set_map, .slot = slot, .map = value}));
}

static bool set_image(draft *d, uint32_t index, const material_change *change, failure *why) {
    texture map = texture_showing(&d->scene, index, change->slot, change->image);
    return edit_show_texture(d, index, change->slot, &map, why);
}

bool editor_show_image(editor *e, texture_slot slot, uint32_t image_index) {
    editor_settle(e);
    return editor_conclude(
        e, "Texture",
        change_materials(e, (material_change){set_image, .slot = slot, .image = image_index}));
}

bool editor_assign_material(editor *e, uint32_t index) {
    editor_settle(e);
    return editor_conclude(e, "Assign material", assign_to_selection(e, index));
}

bool give_new_material(editor *e, const material *values) {
    uint32_t index;
    const char *name = object_label(&e->document.draft.scene, editor_active_object(e));
    return add_own_material(e, name, values, &index) && assign_to_selection(e, index);
}

bool editor_new_material(editor *e, const material *values) {
    editor_settle(e);
    return editor_conclude(e, "New material", need_surface(e) && give_new_material(e, values));
}

bool editor_adjust_material_name(editor *e, const char *name) {
    draft *d = &e->document.draft;
    uint32_t index;
    bool ok =
        !name[0] ||
        (need_material(e, &index) &&
         (is_own(&d->scene, index) ||
          FAIL(&e->why, STATUS_USAGE, "A model's material has the name that its file gives")));
    if (ok && name[0] && strcmp(name, d->scene.materials.items[index].name) != 0) {
        scene_material renamed = d->scene.materials.items[index];
        ok =
            name_material(e, name, &renamed.name) && edit_set_material(d, index, &renamed, &e->why);
    }
    return editor_adjust(e, "Rename material", ok);
}

bool editor_select_by_material(editor *e) {
    draft *d = &e->document.draft;
    const scene *s = &d->scene;
    uint32_t shown = NO_INDEX, active = editor_active_object(e);
    if (!editor_check(e,
                      editor_shown_material(e, &shown) ||
                          FAIL(&e->why, STATUS_USAGE, "Select something of one material first")) ||
        (object_can_split(s, active) && count_users(s, shown, active, active + 1).others &&
         !editor_split(e)))
        return false;
    editor_select(e, NO_INDEX, false);
    bool ok = true;
    for (uint32_t i = 0; ok && i < s->objects.count; i++) {
        user_count count = count_users(s, shown, i, i + 1);
        ok = !count.users || count.others || select_toggle(d, i, &e->why);
    }
    if (ok)
        editor_notify(e, "Selected %u", d->selection.count);
    return editor_check(e, ok);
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

bool editor_choose_variant(editor *e, const char *name) {
    draft *d = &e->document.draft;
    bool ok = editor_need_selection(e);
    for (uint32_t i = 0; ok && i < d->selection.count; i++) {
        uint32_t first = d->selection.items[i], end = scene_subtree_end(&d->scene, first);
        for (uint32_t index = first; ok && index < end; index++) {
            scene_object changed = d->scene.objects.items[index];
            const variant_set *variants = scene_object_variants(&d->scene, &changed);
            failure lacking;
            uint32_t shown = changed.variant;
            changed.variant = NO_INDEX;
            if (variants->names.count &&
                (!name || variant_find(variants, name, &changed.variant, &lacking)) &&
                changed.variant != shown)
                ok = edit_set_object(d, index, &changed, &e->why);
        }
    }
    e->chosen_for = 0; // the material that was being changed may no longer show
    return editor_conclude(e, "Variant", ok);
}
