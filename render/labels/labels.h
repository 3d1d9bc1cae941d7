// Reading a picture together with what it shows of each object.
#pragma once

#include "render/labels/categories.h"
#include "render/renderer.h"

// Boxes are the left, top, width and height of some pixels. "Whole" counts those that the object
// would cover if it were alone.
typedef enum object_fact {
    FACT_visible_pixels,
    FACT_whole_pixels,
    FACT_visible_box,
    FACT_whole_box,
    FACT_visible_share,
    FACT_object_to_world,
    FACT_object_to_camera,
    FACT_COUNT
} object_fact;

// Each array has `object_count` rows for each view, by id, and has a layout. Objects with higher
// ids are left out, and a row that is no object's is zero.
typedef struct object_arrays {
    uint32_t object_count;
    caller_array facts[FACT_COUNT];
} object_arrays;

// Gives the begun picture the numbers for CHANNEL_category. Do so before reading it.
bool renderer_set_categories(renderer *r, const scene *s, const category_table *table,
                             failure *why);

// As renderer_read, and fills those of the facts that have data. `s` and `worlds` are those of the
// picture; `worlds` may be NULL.
bool renderer_read_labels(renderer *r, const scene *s, const world_arrays *worlds,
                          const caller_array into[CHANNEL_COUNT], const object_arrays *objects,
                          const render_settings *finish, failure *why);
