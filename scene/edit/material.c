#include "scene/edit/material.h"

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
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal pixels
    bool differs = memcmp(&changed.values, values, sizeof *values) != 0;
    changed.changed |= differs && changed.model != NO_INDEX;
    changed.values = *values;
    return edit_set_material(d, index, &changed, why);
}

static bool vacate_unless_used(draft *d, uint32_t index, failure *why) {
    const scene *s = &d->scene;
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (s->objects.items[i].material == index)
            return FAIL(why, STATUS_USAGE, "object %u still has material %u",
                        s->objects.items[i].id, s->materials.items[index].id);
    scene_material vacant = vacant_material();
    return edit_set_material(d, index, &vacant, why);
}

bool edit_remove_material(draft *d, uint32_t index, failure *why) {
    uint32_t owner = d->scene.materials.items[index].model;
    return owner == NO_INDEX
               ? vacate_unless_used(d, index, why)
               : FAIL(why, STATUS_USAGE, "the material belongs to mesh %u", owner + 1);
}

static bool image_is_used(const scene *s, uint32_t picture) {
    for (uint32_t i = 0; i < s->materials.count; i++) {
        const uint32_t *slots = s->materials.items[i].values.textures;
        for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (slots[slot] != NO_INDEX && s->textures.items[slots[slot]].image == picture)
                return true;
    }
    return false;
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
        if (s->images.items[i].model == index && !image_is_used(s, i))
            image_free(&s->images.items[i].image);
    scene_model *removed = &s->models.items[index];
    for (uint32_t i = 0; i < removed->part_count; i++)
        if (removed->parts[i].mesh != NO_INDEX)
            mesh_free(&s->meshes.items[removed->parts[i].mesh]);
    scene_model_free_parts(removed);
    s->has_removed_models = true;
    scene_note_change(s, CHANGED_MESHES);
    return true;
}

bool edit_remove_unused_materials(draft *d, uint32_t *removed, failure *why) {
    const scene *s = &d->scene;
    bool *used = calloc((size_t)s->materials.count + 1, sizeof *used);
    if (!used)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (s->objects.items[i].material != NO_INDEX)
            used[s->objects.items[i].material] = true;
    scene_material vacant = vacant_material();
    bool ok = true;
    *removed = 0;
    for (uint32_t i = 0; ok && i < s->materials.count; i++) {
        if (!used[i] && s->materials.items[i].model == NO_INDEX) {
            ok = edit_set_material(d, i, &vacant, why);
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
    if (index != owner->values.textures[slot] &&
        !edit_set_material(d, material_index, &changed, why))
        return false;
    return !value || edit_set_texture_record(d, index, value, why);
}
