// What panels need each frame, and would take a walk over the scene to find.
#pragma once

#include "scene/edit/history.h"
#include "scene/open/missing.h"

// An object, or one of the parts of its model.
typedef struct listed_thing {
    uint32_t object, part; // the part is NO_INDEX for the object itself
} listed_thing;

typedef ARRAY(listed_thing) thing_list;

// Zeroed, it describes nothing yet.
typedef struct scene_summary {
    scene_version version; // that it describes
    uint64_t selection_number;
    double playhead; // infinite for none
    bool rows_are_stale;
    char search[128];     // for part of a name, in any case
    thing_list rows;      // those that are found, or else that are in no folded group
    thing_list unseen;    // the visible lights, and the shapes that camera rays pass through
    index_list materials; // that the first of the selection shows
    uint32_t counted_material, user_count; // for material_actions.c; NO_INDEX once it is stale
    missing_list missing;
    dvec3 pivot; // of the selection
    dbox bounds; // likewise; see summary_bounds
    bool knows_bounds;
} scene_summary;

// Out of memory, the lists come up short; nothing but the panels depends on them.
void summary_update(scene_summary *summary, const draft *d, uint64_t selection_number);
// Of the selection, vertex by vertex, and so only when asked.
dbox summary_bounds(scene_summary *summary, const draft *d);
void summary_free(scene_summary *summary);

// Its name, or for want of one its kind or file.
const char *object_label(const scene *s, uint32_t object);
const char *thing_label(const scene *s, listed_thing thing);
bool thing_is_light(const scene *s, listed_thing thing);
affine thing_transform(const scene *s, listed_thing thing);

// With its descendants. What has no size, such as a light, is a point.
dbox object_bounds(const scene *s, uint32_t object, bool is_rough);
