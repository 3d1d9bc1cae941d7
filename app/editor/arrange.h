// Ways to put the selection in order. Each is one undoable step, and shows its own error.
//
// An axis is 0, 1 or 2: to the right, up, and to the front, whichever is the scene's up axis.
#pragma once

#include "app/editor/editor.h"

// Each falls by itself, onto the highest of what is below it.
bool editor_drop_to_floor(editor *e);
// Brings together their low sides, middles or high sides, for a `side` of 0, 0.5 or 1.
bool editor_align(editor *e, uint32_t axis, double side);
// Leaves equal gaps between them. The outer two stay.
bool editor_distribute(editor *e, uint32_t axis);

enum {
    MOST_ARRAY_OBJECTS = 10000
};

// Copies in rows along the world's x, y and z. The counts include the original.
bool editor_make_array(editor *e, const uint32_t counts[3], dvec3 spacing);

// Scales it evenly, where it stands. The first leaves the step open; the second takes a round
// factor that suits the view.
bool editor_adjust_scale(editor *e, double factor);
bool editor_fit_to_view(editor *e);

// Turns the selected lights and lamps to shine on the point.
bool editor_aim(editor *e, dvec3 point);
