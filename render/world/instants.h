// The times that one picture sees, for motion blur and for flow. Where things move, the device has
// a whole world for each; so a path sees one time from end to end, and kernels know nothing of
// motion.
#pragma once

#include "render/world/batch.h"
#include "render/world/layout.h"

enum {
    MOST_BLURRED_INSTANTS = 256,
    MOST_INSTANTS = MOST_BLURRED_INSTANTS + 2
};

// Zeroed, there is only the picture's own.
typedef struct instant_plan {
    wave_instants counts;
    double shutter, fps;
} instant_plan;

// `bent_primitives` are those of all posed copies, at one instant.
instant_plan instants_plan(const layout *plan, uint64_t bent_primitives,
                           const render_settings *settings, bool cameras_move, bool wants_flow);
bool instants_equal(const instant_plan *a, const instant_plan *b);

// How long after the picture's own time an instant is.
double instant_frames(const instant_plan *instants, uint32_t instant);
double instant_seconds(const instant_plan *instants, uint32_t instant);

// Makes a batch of worlds with the poses that the layout's placements have at each instant. Free it
// in any case.
bool instants_find_poses(const instant_plan *instants, const layout *plan, const scene *s,
                         world_arrays *worlds, failure *why);
void instants_free_poses(world_arrays *worlds);
