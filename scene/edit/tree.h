// Edits to the tree of objects. They act on the selection and select what they make. Each adds to
// the pending step; after a failure, roll that back.
#pragma once

#include "scene/edit/selection.h"

// Adds a top-level object, last.
bool edit_add(draft *d, const scene_object *object, failure *why);
bool edit_delete(draft *d, failure *why);
// Copies share their meshes and materials with the originals.
bool edit_duplicate(draft *d, failure *why);

// These three keep objects where they are in the world, and refuse if that would shear one
// that is not sheared yet.
bool edit_reparent(draft *d, uint32_t parent, failure *why); // into a group, or NO_INDEX
bool edit_group(draft *d, const char *name, failure *why);
bool edit_ungroup(draft *d, uint32_t group, failure *why);

// Whether the object is a whole model of several parts.
bool object_can_split(const scene *s, uint32_t object);
// Makes it a group with one child for each part. The picture stays the same.
bool edit_split(draft *d, uint32_t object, failure *why);
