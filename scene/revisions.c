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
        !ARRAY_RESERVE(s->material_ids, (size_t)s->material_ids.count + 1))
        return FAIL_OUT_OF_MEMORY(why);
    scene_place_material(s, s->materials.count, added);
    return true;
}

uint32_t scene_find_places(const scene *s, bool (*is_vacant)(const scene *, uint32_t), uint32_t end,
                           uint32_t count) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < end && i - first < count; i++)
        first = is_vacant(s, i) ? first : i + 1;
    return first;
}

static bool mesh_is_vacant(const scene *s, uint32_t index) {
    return !s->meshes.items[index].placed_at;
}

static bool material_is_vacant(const scene *s, uint32_t index) {
    return !s->materials.items[index].id;
}

uint32_t scene_find_mesh_places(const scene *s, uint32_t count) {
    uint32_t end = s->meshes.count;
    return s->has_removed_models ? scene_find_places(s, mesh_is_vacant, end, count) : end;
}

uint32_t scene_find_material_places(const scene *s, uint32_t count) {
    uint32_t end = s->materials.count;
    return s->has_removed_models ? scene_find_places(s, material_is_vacant, end, count) : end;
}

void scene_place_mesh(scene *s, uint32_t index, const mesh *added) {
    scene_note_change(s, index < s->meshes.count ? CHANGED_MESHES : 0);
    s->meshes.count = maxu(s->meshes.count, index + 1);
    s->meshes.items[index] = *added;
    s->meshes.items[index].placed_at = s->version.revision;
}

void scene_place_material(scene *s, uint32_t index, const scene_material *added) {
    s->material_ids.items[s->material_ids.count++] = index;
    s->materials.count = maxu(s->materials.count, index + 1);
    s->materials.items[index] = *added;
    s->materials.items[index].id = s->material_ids.count;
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
