// The world on the device, and the order in which it is built and kept up to date.
#pragma once

#include "render/world/state.h"

// Redoes as little as it can, by the scene's revisions. The device's work may still be under way.
// Free the world after a failure.
bool world_follow(world *w, device *dev, const scene *s, failure *why);

// The origin that suits a camera: near what it looks at, so that floats are finest there.
dvec3 world_origin_for(const camera *view);

// Constructs everything again if the origin is new. The camera is then out of date.
bool world_set_origin(world *w, device *dev, dvec3 origin, failure *why);

// Creates the camera on the device, first moving the origin if this view needs that.
bool world_set_camera(world *w, device *dev, const camera *view, up_axis up, double aspect,
                      failure *why);

// `s` is the scene that the world shows.
dbox world_bounds(world *w, const scene *s);
world_view world_get_view(const world *w);
void world_free(world *w, device *dev);
