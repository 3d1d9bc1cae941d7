// A run of the render command: where it stands, and what it says of itself at the end.
#pragma once

#include "app/batch/lane.h"
#include "app/batch/loader.h"
#include "app/batch/writer.h"
#include "app/console/progress.h"
#include "scene/images/video.h"

typedef struct render_job {
    plan p;
    loader inputs;
    writer outputs;
    video film; // that is being made
    raysmith_renderer_desc device;
    // The first has no renderer if `no_renderer` says why, or if there is nothing to render.
    lane lanes[MOST_LANES];
    uint32_t lane_count; // in use
    uint32_t turn;       // how many pictures have been started
    uint64_t gpu_memory;
    failure no_renderer;
    progress bar;
    double began, shot_began;
    render_settings wanted; // of the latest picture
    renderer_stats latest;
    uint32_t share, pictures, given_up; // in frames
    uint32_t bad_inputs;
    bool was_cut_short;      // a picture was, by a signal
    bool device_failed_last; // on the input before this one
    bool warned_of_size, warned_of_stillness;
    double load_ms, build_ms, render_ms, read_ms;
    uint64_t rays, non_finite_paths;
} render_job;

// To the file or stream that --stats names.
bool job_write_stats(const render_job *job, failure *why);
// To standard error.
void job_report(const render_job *job);
