// What a user can do to the materials of the selection.
//
// A change shows on everything that has the material, be it the scene's own or a model's. Only the
// default cannot change, so it is first copied for the selected objects that had it.
#pragma once

#include "app/editor/editor.h"
#include "scene/file/schema.h"

// What the object shows, by inheritance if need be. NO_INDEX is the default material, or else
// several: for a group or a whole model that leaves its parts their own.
uint32_t object_material(const scene *s, uint32_t object);
bool object_has_one_material(const scene *s, uint32_t object);
material material_values(const scene *s, uint32_t index);

// The one that the inspector shows: the active object's, or the one chosen among its several. False
// if there is none.
bool editor_shown_material(const editor *e, uint32_t *index);
// How many shapes and parts of models show it.
uint32_t editor_material_users(editor *e, uint32_t index);

// A material of that type, with the colour and the maps of `base` that do not defeat it.
material material_preset(material_type type, const material *base);

// These leave the step open, as editor_adjust does. The first three act on each selected object's
// material. A NULL texture clears the slot.
bool editor_adjust_material(editor *e, const field *row, field_value value);
bool editor_adjust_material_type(editor *e, material_type type);
bool editor_adjust_texture(editor *e, texture_slot slot, const texture *value);
bool editor_adjust_material_name(editor *e, const char *name);

bool editor_show_image(editor *e, texture_slot slot, uint32_t image_index);
// One of the scene's own, or NO_INDEX for what the objects would have by themselves.
bool editor_assign_material(editor *e, uint32_t index);
bool editor_new_material(editor *e, const material *values);
// Splits a whole model, if only some of its parts have the material.
bool editor_select_by_material(editor *e);
bool editor_remove_unused_materials(editor *e);

// These add to the pending step. The first adds editor_new_material's changes.
bool give_new_material(editor *e, const material *values);
bool add_own_material(editor *e, const char *wanted_name, const material *values, uint32_t *index);
bool assign_to_selection(editor *e, uint32_t index);

// For the selected models that have a variant of that name. With NULL they show their own
// materials.
bool editor_choose_variant(editor *e, const char *name);
