// A renderer, and the one picture of a batch that it is making.
#pragma once

#include "app/batch/input.h"

typedef struct lane {
    renderer *r;
    task working;
    // What to make. The input is NULL while the lane is free.
    open_input *input;
    uint32_t picture;
    raysmith_progress *progress;
    void *context;
    // What came of it.
    shot frame;
    renderer_stats stats;
    double read_ms;
    bool ok;
    failure why;
} lane;

enum {
    MOST_LANES = 5
};

// Takes a lane. Only a lone picture is read if it was stopped short.
void lane_render(void *context);

// How many should work at once on this input, in a run of so many pictures. Never more than the
// input has pictures.
uint32_t lanes_that_pay(const open_input *input, uint32_t pictures, uint64_t gpu_memory);
