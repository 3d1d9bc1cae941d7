// Many worlds of one scene. The host describes the one, and kernels make the rest.
#pragma once

#include "render/world/batch.h"
#include "render/world/state.h"

// Notes that these objects, and all that they hold, must be able to move on their own. If that is
// news, `must_lay_out` is set.
bool copies_set_apart(world *w, const scene *s, const world_arrays *worlds, bool *must_lay_out,
                      failure *why);

// How many worlds to make at once, so that their records stay within a few hundred megabytes.
uint32_t copies_that_fit(const world *w);

// Fills the world's `copies`, and replaces the one world's hittable `records` by those of all.
bool copies_make(world *w, device *dev, const scene *s, const world_arrays *worlds,
                 device_buffer *records, failure *why);
// How each object with an id below `count` follows the worlds' poses, by id. The rest are zeros.
// The caller frees them.
follower_record *copies_follow_objects(const scene *s, const world_arrays *worlds, uint32_t count,
                                       failure *why);
void copies_free(world_copies *copies, device *dev);
