// Renders any number of views, of any number of worlds, into a caller's arrays.
#pragma once

#include "render/labels/labels.h"

typedef struct views_desc {
    view_batch batch;
    render_settings settings;
    caller_array into[CHANNEL_COUNT]; // view by view, and row by row
    object_arrays objects;
    const category_table *categories; // needed only for that map
    void *stream;
    raysmith_progress *progress; // may be NULL
    void *context;
} views_desc;

// Takes as many views at a time as the device and the sampler allow. Afterwards the renderer holds
// no picture, and little memory but the world's. `cancelled` says whether `progress` stopped it.
bool renderer_render_views(renderer *r, const scene *given, const views_desc *desc, bool *cancelled,
                           failure *why);
