// What a user can do to the materials of the selection.
//
// Only the scene's own materials are saved. So the first change to one that a model brought, or to
// the default, makes a copy and gives it to the selected objects that had the original.
#pragma once

#include "app/editor/editor.h"
#include "scene/file/schema.h"

// What the object shows, by inheritance if need be. NO_INDEX is the default material, or else
// several: for a group or a whole model that leaves its parts their own.
uint32_t object_material(const scene *s, uint32_t object);
bool object_has_one_material(const scene *s, uint32_t object);
material material_values(const scene *s, uint32_t index);

// A material of that type, with the textures of `base` and, where it makes sense, its colour.
material material_preset(material_type type, const material *base);

// These three leave the step open, as editor_adjust does. A NULL texture clears the slot.
bool editor_adjust_material(editor *e, const material *values);
bool editor_adjust_material_name(editor *e, const char *name);
bool editor_adjust_texture(editor *e, texture_slot slot, const texture *value);

bool editor_choose_texture(editor *e, texture_slot slot, const char *path);
// One of the scene's own, or NO_INDEX for what the objects would have by themselves.
bool editor_assign_material(editor *e, uint32_t index);
bool editor_new_material(editor *e, const material *values);
bool editor_remove_unused_materials(editor *e);

// Adds editor_new_material's changes to the pending step.
bool give_new_material(editor *e, const material *values);
