// The world on the device, and the order in which it is built and kept up to date.
#pragma once

#include "render/world/batch.h"
#include "render/world/state.h"

// Whether it shows the scene as that now is, at its time.
bool world_is_current(const world *w, const scene *s);
// Redoes as little as it can, by the scene's revisions and its time. The device's work may still be
// under way. Free the world after a failure.
bool world_follow(world *w, device *dev, const scene *s, failure *why);

// Lays the world out again if it must, so that the objects of `worlds` can each be moved. Point
// queries need trees that no mesh has left. Both stay so until the world is freed.
bool world_set_apart(world *w, device *dev, const scene *s, const world_arrays *worlds,
                     bool needs_whole_trees, failure *why);

// Constructs the batch of worlds, or with none the scene as it is, around this origin. Does nothing
// if that is what the device has. The cameras are then out of date. Only a batch needs `s`.
bool world_arrange(world *w, device *dev, const scene *s, dvec3 origin, const world_arrays *worlds,
                   failure *why);
// The same for one world at each of these instants.
bool world_arrange_instants(world *w, device *dev, const scene *s, dvec3 origin,
                            const instant_plan *instants, failure *why);

// Whether its only lights are points, spots and suns.
bool world_is_dark_to_scattered_rays(const world *w);
// Over all its motion. `s` is the scene that the world shows.
dbox world_bounds(world *w, const scene *s);
world_view world_get_view(const world *w);
void world_free(world *w, device *dev);
// Frees all but what the next scene may need too: the albedo table, and the studio or a borrowed
// environment.
void world_start_over(world *w, device *dev);
