// Edits that find places for materials and textures, and free them. Each adds to the pending step.
#pragma once

#include "scene/edit/history.h"

// Adds one of the scene's own materials. `name` must last as long as the scene.
bool edit_add_material(draft *d, const char *name, const material *values, uint32_t *index,
                       failure *why);
bool edit_set_material_values(draft *d, uint32_t index, const material *values, failure *why);
// Both refuse what is in use. A model takes its materials and images with it, and cannot be brought
// back: it is only for a draft that keeps no steps.
bool edit_remove_material(draft *d, uint32_t index, failure *why);
bool edit_remove_model(draft *d, uint32_t index, failure *why);
bool edit_remove_unused_materials(draft *d, uint32_t *removed, failure *why);
// Touches no other slot, though it may share the texture. NULL clears the slot.
bool edit_set_texture(draft *d, uint32_t material_index, texture_slot slot, const texture *value,
                      failure *why);
