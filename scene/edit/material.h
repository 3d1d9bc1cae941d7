// Edits that find places for materials and textures, and free them. Each adds to the pending step.
#pragma once

#include "scene/edit/history.h"

// Adds one of the scene's own materials. `name` must last as long as the scene.
bool edit_add_material(draft *d, const char *name, const material *values, uint32_t *index,
                       failure *why);
bool edit_set_material_values(draft *d, uint32_t index, const material *values, failure *why);
// Fails for one that is an object's own.
bool check_material_is_shared(const scene *s, uint32_t index, failure *why);
// For one that nothing has, or will have by the end of the step.
bool edit_vacate_material(draft *d, uint32_t index, failure *why);
// Both refuse what is in use. A model takes its materials and images with it, and cannot be brought
// back: it is only for a draft that keeps no steps.
bool edit_remove_material(draft *d, uint32_t index, failure *why);
bool edit_remove_model(draft *d, uint32_t index, failure *why);
// Finishes a step for each.
bool edit_remove_unused_models(draft *d, failure *why);
bool edit_remove_unused_materials(draft *d, uint32_t *removed, failure *why);
// Touches no other slot, though it may share the texture. NULL clears the slot.
bool edit_set_texture(draft *d, uint32_t material_index, texture_slot slot, const texture *value,
                      failure *why);
// The slot's texture, or else its default one, with another image.
texture texture_showing(const scene *s, uint32_t material_index, texture_slot slot,
                        uint32_t image_index);
// As edit_set_texture. In a slot that was empty, the value that the texture multiplies becomes 1,
// since it would tint the texture or, at zero, hide it.
bool edit_show_texture(draft *d, uint32_t material_index, texture_slot slot, const texture *value,
                       failure *why);
// Takes over the pixels, if it succeeds. They last for as long as something shows them.
bool edit_add_image(draft *d, image *picture, uint32_t *index, failure *why);
