// The empty stage, and where new things go on it.
#pragma once

#include "scene/open/overrides.h"

// A floor and a sun under a sky. Initialises `s`, and leaves it empty on failure.
bool stage_create(scene *s, const scene_overrides *overrides, failure *why);

// These suit the scale of the present view, and stand in a free spot near its target.
scene_object stage_shape(const scene *s, shape_kind shape);
scene_object stage_light(const scene *s, light_kind kind);
// A quad that faces down, for an emitting material.
scene_object stage_lamp(const scene *s);
// For a model with these bounds. Scales, by a round factor, only one too large or small to see.
pose stage_fit(const scene *s, dbox bounds);

// A round length of which a few fill the view.
double stage_unit(const scene *s);
