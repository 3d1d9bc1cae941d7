// The empty stage, and the things that can be put on it.
#pragma once

#include "scene/open/overrides.h"

// A floor and a sun under a sky. Initialises `s`, and leaves it empty on failure.
bool stage_create(scene *s, const scene_overrides *overrides, failure *why);

// Both stand upright at the origin. The light suits things that are `unit` across.
scene_object stage_shape(const scene *s, shape_kind shape, dvec3 size);
scene_object stage_light(const scene *s, light_kind kind, double unit);
// Shapes and lights are made for y up. `tilt` and `turn` are degrees about x and about the up axis.
dvec3 upright_rotation(const scene *s, double tilt, double turn);

// A round length of which a few fill the view: at that distance, and at its target.
double view_unit(const camera *view, double distance);
double stage_unit(const scene *s);
