// A scene's ids, and its record of when each thing last changed.
#pragma once

#include "scene/scene.h"

// For readers. These append, and give the next id.
bool scene_add_object(scene *s, const scene_object *object, failure *why);
bool scene_add_material(scene *s, const scene_material *added, failure *why);

// The first of `count` vacant places in a row, in an array of `end`. They may run on past that.
uint32_t scene_find_places(const scene *s, bool (*is_vacant)(const scene *, uint32_t), uint32_t end,
                           uint32_t count);
// These look only once a model has been removed: until then, undo may want a vacant place back.
uint32_t scene_find_mesh_places(const scene *s, uint32_t count);
uint32_t scene_find_material_places(const scene *s, uint32_t count);
// For such a place, in arrays that have room.
void scene_place_mesh(scene *s, uint32_t index, const mesh *added);
void scene_place_material(scene *s, uint32_t index, const scene_material *added);

// NO_INDEX if the scene has none with that id.
uint32_t scene_find_object(const scene *s, uint32_t id);
uint32_t scene_find_material(const scene *s, uint32_t id);
uint32_t scene_find_model(const scene *s, uint32_t id);

// Starts a new revision, with any of the scene_change flags.
void scene_note_change(scene *s, unsigned changes);
// The flags of all that has happened since `seen`. A version of another scene gives CHANGED_ALL.
unsigned scene_changes_since(const scene *s, scene_version seen);

typedef struct object_range {
    uint32_t first, end;
} object_range;

static inline object_range object_range_union(object_range a, object_range b) {
    return (object_range){minu(a.first, b.first), maxu(a.end, b.end)};
}

// Covers every object that has changed or shifted since `seen`, and its descendants.
object_range scene_objects_changed_since(const scene *s, scene_version seen);
