#include "scene/revisions.h"

bool scene_add_object(scene *s, const scene_object *object, failure *why) {
    if (!ARRAY_RESERVE(s->objects, (size_t)s->objects.count + 1) ||
        !ARRAY_PUSH(s->object_ids, ((object_entry){.index = s->objects.count})))
        return FAIL_OUT_OF_MEMORY(why);
    s->objects.items[s->objects.count] = *object;
    s->objects.items[s->objects.count++].id = s->object_ids.count;
    return true;
}

bool scene_add_material(scene *s, const scene_material *added, failure *why) {
    if (!ARRAY_RESERVE(s->materials, (size_t)s->materials.count + 1) ||
        !ARRAY_PUSH(s->material_ids, s->materials.count))
        return FAIL_OUT_OF_MEMORY(why);
    s->materials.items[s->materials.count] = *added;
    s->materials.items[s->materials.count++].id = s->material_ids.count;
    return true;
}

uint32_t scene_find_object(const scene *s, uint32_t id) {
    return id - 1 < s->object_ids.count ? s->object_ids.items[id - 1].index : NO_INDEX;
}

uint32_t scene_find_material(const scene *s, uint32_t id) {
    uint32_t index = id - 1 < s->material_ids.count ? s->material_ids.items[id - 1] : NO_INDEX;
    return index != NO_INDEX && s->materials.items[index].id == id ? index : NO_INDEX;
}

uint32_t scene_find_model(const scene *s, uint32_t id) {
    return id - 1 < s->models.count && s->models.items[id - 1].part_count ? id - 1 : NO_INDEX;
}

void scene_note_change(scene *s, unsigned changes) {
    s->version.revision++;
    for (unsigned kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (changes >> kind & 1)
            s->changed_at[kind] = s->version.revision;
}

unsigned scene_changes_since(const scene *s, scene_version seen) {
    unsigned changes = seen.identity == s->version.identity ? 0 : CHANGED_SCENE;
    for (unsigned kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        changes |= (unsigned)(s->changed_at[kind] > seen.revision) << kind;
    return changes & CHANGED_SCENE ? CHANGED_ALL : changes;
}

object_range scene_objects_changed_since(const scene *s, scene_version seen) {
    if (seen.identity != s->version.identity)
        return (object_range){0, s->objects.count};
    object_range range = {s->objects.count, 0};
    for (uint32_t i = 0; i < s->object_ids.count; i++) {
        object_entry entry = s->object_ids.items[i];
        if (entry.revision > seen.revision && entry.index != NO_INDEX) {
            range.first = minu(range.first, entry.index);
            range.end = maxu(range.end, scene_subtree_end(s, entry.index));
        }
    }
    return range;
}
