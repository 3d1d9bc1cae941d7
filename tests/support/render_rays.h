// Rays cast on the device, and the same rays in double precision by code that shares nothing with
// the kernels.
#pragma once

#include "render/renderer.h"
#include "render/renderer_state.h"
#include "scene/space/placement.h"

// From world space, to where the loaded world measures from.
ray_query query_between(const renderer *r, dvec3 from, dvec3 to);

// The closest hits in the loaded world. The caller frees them.
ray_hit *cast_on_device(renderer *r, const ray_query *rays, uint32_t count, bool coherent);

// The nearest hit on one placement, or INFINITY. Its outline is first grown by the fraction
// `growth`, so that a caller can tell which rays are too close to an edge to call.
double exact_distance(const scene *s, const placement *placed, dvec3 origin, dvec3 direction,
                      double growth);
