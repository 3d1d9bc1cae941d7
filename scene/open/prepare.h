// What flags do to an input as soon as it is read, before its look and its camera are chosen.
#pragma once

#include "scene/scene.h"

// --lights and --two-sided, and the time that a film needs.
void overrides_prepare_scene(const scene_overrides *overrides, scene *s);

// --model-up, for the one object that shows a mesh file.
void overrides_stand_up(const scene_overrides *overrides, scene_object *object);
