// A public scene's objects.
#pragma once

#include "render/api/handles.h"

// Ends each of the functions that add an object, whose own checks came out as `ok`.
raysmith_status add_object(bool ok, raysmith_scene *scene, scene_object *added,
                           const raysmith_object_desc *desc, raysmith_object *object, failure *why,
                           raysmith_error *error);

// Gives its index, and a copy of it.
bool copy_object(const raysmith_scene *scene, raysmith_object object, uint32_t *index,
                 scene_object *copy, failure *why);
