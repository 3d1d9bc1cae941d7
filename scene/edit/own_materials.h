// Copies of materials that one object has to itself, so that changing them changes no other.
//
// An object that shows one material, assigned or the default, is assigned a copy. One that shows
// its model's gets a stand-in for each. All of this covers a group's descendants too.
#pragma once

#include "scene/edit/history.h"

// Each once, in the order of the objects and their parts. Free `shown` even after a failure.
bool scene_list_materials(const scene *s, uint32_t object, index_list *shown, failure *why);

// Copies those that it does not own yet. The picture stays the same.
bool edit_own_materials(draft *d, uint32_t object, failure *why);

// These two are for a draft whose objects are never duplicated or split, which shares the copies.
// Call them before removing the object, and before assigning it `replacement`.
bool edit_drop_own_materials(draft *d, uint32_t object, failure *why);
bool edit_drop_replaced_material(draft *d, uint32_t object, uint32_t replacement, failure *why);
