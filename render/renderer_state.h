// The inside of a renderer, for its batches, its queries, its benchmark and its tests.
#pragma once

#include "render/denoise/denoiser.h"
#include "render/film/film.h"

struct raysmith_renderer {
    tracer tracer;
    failure why_not_gpu;
    uint32_t threads;   // as asked for
    denoiser *denoiser; // NULL until it is first needed
    double build_ms;

    film film;
    bool begun; // and the world has not changed since
    bool stopped_short;
    bool is_aimed; // the world has the film's origin and camera
};

// Syncs for a call with arrays, which is likely to be one of many. The last three arguments are
// those of world_set_apart().
bool renderer_sync_for_arrays(struct raysmith_renderer *r, const scene *s,
                              const world_arrays *worlds, bool needs_whole_trees, failure *why);
// Before a query, which arranges the world its own way.
void renderer_lose_aim(struct raysmith_renderer *r);
// Ends each call that gave the device work, which came out as `ok`.
bool renderer_finish(struct raysmith_renderer *r, bool ok, failure *why);
// The same, but first gives back the memory of the picture.
bool renderer_end_picture(struct raysmith_renderer *r, bool ok, failure *why);
