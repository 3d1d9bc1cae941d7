// Where new things go: on the surface in the middle of the view, or where they are dropped.
#pragma once

#include "app/editor/surfaces.h"

typedef struct landing {
    probe sight;
    bool is_dropped;
    double unit; // a round length, of which a few fill the view there
} landing;

// `dropped_at` is a pixel of the view, or NULL for its middle.
landing editor_find_landing(editor *e, const vec2 *dropped_at);
double editor_unit_behind_selection(editor *e);
// The middle of a box of this extent, once it stands there.
dvec3 landing_center(editor *e, const landing *place, dvec3 extent);
// A point well above that, and below any ceiling.
dvec3 landing_overhead(editor *e, const landing *place);
