// Moves objects in world space, whatever their groups do, while keeping their poses readable.
#pragma once

#include "scene/edit/history.h"

// Each adds to the pending step. These act on the selection.
bool edit_move(draft *d, dvec3 offset, failure *why);
// Counter-clockwise about the line through `pivot` along the unit `axis`.
bool edit_turn(draft *d, dvec3 pivot, dvec3 axis, double degrees, failure *why);
// Along each object's own axes, so nothing shears; `pivot` stays where it is.
bool edit_scale(draft *d, dvec3 pivot, dvec3 factors, failure *why);

// The same for one object.
bool edit_move_object(draft *d, uint32_t object, dvec3 offset, failure *why);
bool edit_turn_object(draft *d, uint32_t object, dvec3 pivot, dvec3 axis, double degrees,
                      failure *why);

// The pose that would leave `object` where it is if it were a child of `parent`.
bool pose_under(const scene *timed, uint32_t object, uint32_t parent, pose *placed, failure *why);

// Of the ways to write the rotation, takes the one nearest to what `placed` holds. False if the
// transform flattens, or shears where `placed` does not.
bool pose_from_affine(affine transform, pose *placed);
