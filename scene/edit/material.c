#include "scene/edit/material.h"

#include "scene/file/schema.h"
#include "scene/image_places.h"

// Stands for `model` in a material that was removed, or whose adding was undone. Others may
// stand behind it, so it keeps its place; it is not the scene's own, so it is not saved.
#define VACANT (NO_INDEX - 1)

static scene_material vacant_material(void) {
    return (scene_material){"", VACANT, .values = material_default()};
}

bool edit_add_material(draft *d, const char *name, const material *values, uint32_t *index,
                       failure *why) {
    scene *s = &d->scene;
    uint32_t *vacant = &d->first_vacant_material;
    while (*vacant < s->materials.count && s->materials.items[*vacant].model != VACANT)
        ++*vacant;
    *index = *vacant;
    scene_material added = {name, NO_INDEX, *values, .id = s->material_ids.count + 1};
    if (!ARRAY_RESERVE(s->material_ids, added.id) ||
        (*index == s->materials.count && !ARRAY_PUSH(s->materials, vacant_material())))
        return FAIL_OUT_OF_MEMORY(why);
    return edit_set_material(d, *index, &added, why) && ARRAY_PUSH(s->material_ids, *index);
}

bool edit_set_material_values(draft *d, uint32_t index, const material *values, failure *why) {
    scene_material changed = d->scene.materials.items[index];
    for (uint32_t row = 0; material_fields[row].key; row++)
        if (field_differs(&material_fields[row], &changed.values, values))
            changed.changed_values |= 1ull << row;
    changed.values = *values;
    return edit_set_material(d, index, &changed, why);
}

bool edit_vacate_material(draft *d, uint32_t index, failure *why) {
    scene_material vacant = vacant_material();
    return edit_set_material(d, index, &vacant, why);
}

bool check_material_is_shared(const scene *s, uint32_t index, failure *why) {
    const scene_material *checked = &s->materials.items[index];
    return !checked->keeper ||
           FAIL(why, STATUS_USAGE, "material %u is object %u's own", checked->id, checked->keeper);
}

static bool vacate_unless_used(draft *d, uint32_t index, failure *why) {
    const scene *s = &d->scene;
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (s->objects.items[i].material == index)
            return FAIL(why, STATUS_USAGE, "object %u still has material %u",
                        s->objects.items[i].id, s->materials.items[index].id);
    return edit_vacate_material(d, index, why);
}

bool edit_remove_material(draft *d, uint32_t index, failure *why) {
    uint32_t owner = d->scene.materials.items[index].model;
    if (!check_material_is_shared(&d->scene, index, why))
        return false;
    return owner == NO_INDEX
               ? vacate_unless_used(d, index, why)
               : FAIL(why, STATUS_USAGE, "the material belongs to mesh %u", owner + 1);
}

bool edit_remove_model(draft *d, uint32_t index, failure *why) {
    scene *s = &d->scene;
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (s->objects.items[i].model == index)
            return FAIL(why, STATUS_USAGE, "object %u still shows the mesh",
                        s->objects.items[i].id);
    for (uint32_t i = 0; i < s->materials.count; i++)
        if (s->materials.items[i].model == index && !vacate_unless_used(d, i, why))
            return false;
    for (uint32_t i = 0; i < s->images.count; i++)
        if (s->images.items[i].model == index)
            s->images.items[i].model = NO_INDEX; // another material may go on showing it
    d->may_have_unused_images = true;
    scene_model *removed = &s->models.items[index];
    for (uint32_t i = 0; i < removed->part_count; i++)
        if (removed->parts[i].mesh != NO_INDEX)
            mesh_free(&s->meshes.items[removed->parts[i].mesh]);
    scene_model_free_parts(removed);
    s->has_removed_models = true;
    scene_note_change(s, CHANGED_MESHES);
    return true;
}

bool edit_remove_unused_models(draft *d, failure *why) {
    const scene *s = &d->scene;
    bool *is_shown = calloc((size_t)s->models.count + 1, sizeof *is_shown);
    bool ok = is_shown || FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; ok && i < s->objects.count; i++)
        if (s->objects.items[i].kind == OBJECT_MODEL)
            is_shown[s->objects.items[i].model] = true;
    for (uint32_t i = 0; ok && i < s->models.count; i++)
        if (!is_shown[i] && s->models.items[i].part_count)
            ok = edit_finish(d, edit_remove_model(d, i, why)) || why->status == STATUS_USAGE;
    free(is_shown);
    return ok;
}

bool edit_remove_unused_materials(draft *d, uint32_t *removed, failure *why) {
    const scene *s = &d->scene;
    bool *used = calloc((size_t)s->materials.count + 1, sizeof *used);
    if (!used)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (s->objects.items[i].material != NO_INDEX)
            used[s->objects.items[i].material] = true;
    bool ok = true;
    *removed = 0;
    for (uint32_t i = 0; ok && i < s->materials.count; i++) {
        if (!used[i] && s->materials.items[i].model == NO_INDEX) {
            ok = edit_vacate_material(d, i, why);
            ++*removed;
        }
    }
    free(used);
    return ok;
}

// Finds a texture that no slot but `own` uses, or else appends `value`. One that only an undone
// state uses will do, since undoing its change puts it back.
static bool claim_texture(scene *s, const uint32_t *own, const texture *value, uint32_t *index) {
    bool *used = calloc((size_t)s->textures.count + 1, sizeof *used);
    if (!used)
        return false;
    for (uint32_t i = 0; i < s->materials.count; i++) {
        const uint32_t *slots = s->materials.items[i].values.textures;
        for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (slots[slot] != NO_INDEX && &slots[slot] != own)
                used[slots[slot]] = true;
    }
    for (*index = *own != NO_INDEX && !used[*own] ? *own : 0; used[*index];)
        ++*index;
    free(used);
    return *index < s->textures.count || ARRAY_PUSH(s->textures, *value);
}

bool edit_set_texture(draft *d, uint32_t material_index, texture_slot slot, const texture *value,
                      failure *why) {
    scene_material *owner = &d->scene.materials.items[material_index];
    uint32_t index = NO_INDEX;
    if (value && !claim_texture(&d->scene, &owner->values.textures[slot], value, &index))
        return FAIL_OUT_OF_MEMORY(why);
    scene_material changed = *owner;
    changed.values.textures[slot] = index;
    changed.changed_textures |= 1u << slot;
    bool differs = index != owner->values.textures[slot] ||
                   changed.changed_textures != owner->changed_textures;
    if (differs && !edit_set_material(d, material_index, &changed, why))
        return false;
    return !value || edit_set_texture_record(d, index, value, why);
}

texture texture_showing(const scene *s, uint32_t material_index, texture_slot slot,
                        uint32_t image_index) {
    uint32_t old = s->materials.items[material_index].values.textures[slot];
    texture map = old == NO_INDEX ? texture_for_slot(slot, image_index) : s->textures.items[old];
    map.image = image_index;
    return map;
}

bool edit_show_texture(draft *d, uint32_t material_index, texture_slot slot, const texture *value,
                       failure *why) {
    material values = d->scene.materials.items[material_index].values;
    if (values.textures[slot] == NO_INDEX)
        material_yield_to_texture(&values, slot);
    return edit_set_material_values(d, material_index, &values, why) &&
           edit_set_texture(d, material_index, slot, value, why);
}

bool edit_add_image(draft *d, image *picture, uint32_t *index, failure *why) {
    scene *s = &d->scene;
    if (!ARRAY_RESERVE(s->images, (size_t)s->images.count + 1))
        return FAIL_OUT_OF_MEMORY(why);
    *index = scene_claim_images(s, 1);
    scene_put_image(s, *index, (scene_image){.model = NO_INDEX, .image = *picture});
    *picture = (image){0};
    d->may_have_unused_images = true;
    return true;
}
