#include "scene/edit/own_materials.h"

#include "scene/edit/material.h"
#include "scene/formats/key_set.h"

static bool list_once(uint32_t index, key_set *seen, index_list *shown) {
    uint32_t place = index == NO_INDEX ? 0 : key_set_add(seen, (set_key){.a = index});
    return index == NO_INDEX || place < shown->count ||
           (place != NO_INDEX && ARRAY_PUSH(*shown, index));
}

bool scene_list_materials(const scene *s, uint32_t object, index_list *shown, failure *why) {
    key_set seen = {0};
    bool ok = true;
    for (uint32_t i = object, end = scene_subtree_end(s, object); ok && i < end; i++) {
        const scene_object *listed = &s->objects.items[i];
        uint32_t assigned = scene_assigned_material(s, i);
        part_range parts = scene_object_parts(s, listed);
        if (listed->kind == OBJECT_SHAPE)
            ok = list_once(assigned, &seen, shown);
        for (const model_part *part = parts.first; ok && part != parts.end; part++)
            ok = part->mesh == NO_INDEX ||
                 list_once(assigned != NO_INDEX ? assigned : scene_part_material(s, listed, part),
                           &seen, shown);
    }
    key_set_free(&seen);
    return ok || FAIL_OUT_OF_MEMORY(why);
}

static bool add_copy(draft *d, scene_material copy, uint32_t *index, failure *why) {
    if (!edit_add_material(d, copy.name, &copy.values, index, why))
        return false;
    copy.id = d->scene.materials.items[*index].id;
    return edit_set_material(d, *index, &copy, why);
}

static bool owns(const scene *s, const scene_object *object, uint32_t index) {
    return index != NO_INDEX && s->materials.items[index].keeper == object->id;
}

static bool own_assigned(draft *d, scene_object *object, uint32_t assigned, failure *why) {
    if (owns(&d->scene, object, assigned))
        return true;
    scene_material copy = {"", NO_INDEX, material_default(), .keeper = object->id};
    if (assigned != NO_INDEX) {
        copy.name = d->scene.materials.items[assigned].name;
        copy.values = d->scene.materials.items[assigned].values;
    }
    return add_copy(d, copy, &object->material, why);
}

static bool own_parts(draft *d, scene_object *object, failure *why) {
    const scene *s = &d->scene;
    part_range parts = scene_object_parts(s, object);
    for (const model_part *part = parts.first; part != parts.end; part++)
        for (uint32_t i = 0; part->mesh != NO_INDEX && i <= part->swap_count; i++) {
            uint32_t original = part_choice(scene_object_variants(s, object), part, i).material;
            if (scene_stand_in(s, object, original) == original &&
                !add_copy(d, stand_in_for(s, object, original), &object->first_stand_in, why))
                return false;
        }
    return true;
}

bool edit_own_materials(draft *d, uint32_t object, failure *why) {
    const scene *s = &d->scene;
    for (uint32_t i = object, end = scene_subtree_end(s, object); i < end; i++) {
        scene_object changed = s->objects.items[i];
        if (changed.kind != OBJECT_SHAPE && changed.kind != OBJECT_MODEL)
            continue;
        uint32_t assigned = scene_assigned_material(s, i);
        bool ok = changed.kind == OBJECT_MODEL && assigned == NO_INDEX
                      ? own_parts(d, &changed, why)
                      : own_assigned(d, &changed, assigned, why);
        if (!ok || !edit_set_object(d, i, &changed, why))
            return false;
    }
    return true;
}

bool edit_drop_replaced_material(draft *d, uint32_t object, uint32_t replacement, failure *why) {
    const scene_object *held = &d->scene.objects.items[object];
    return held->material == replacement || !owns(&d->scene, held, held->material) ||
           edit_vacate_material(d, held->material, why);
}

bool edit_drop_own_materials(draft *d, uint32_t object, failure *why) {
    const scene *s = &d->scene;
    for (uint32_t i = object, end = scene_subtree_end(s, object); i < end; i++) {
        for (uint32_t next = s->objects.items[i].first_stand_in; next != NO_INDEX;) {
            uint32_t dropped = next;
            next = s->materials.items[dropped].next_stand_in;
            if (!edit_vacate_material(d, dropped, why))
                return false;
        }
        if (!edit_drop_replaced_material(d, i, NO_INDEX, why))
            return false;
    }
    return true;
}
