// Opens a batch's inputs in order, a few ahead of the renderer.
#pragma once

#include "app/batch/plan.h"
#include "scene/util/parallel.h"

enum {
    MOST_OPEN_INPUTS = 4 // the one being rendered, and those being read
};

typedef struct open_input {
    const plan *p;
    uint32_t index;
    ARRAY(uint32_t) frames; // those left for this process to render
    task reading;
    bool ok; // else `why` says what is wrong with this input
    failure why;
    scene s; // empty if it could not be opened
    dvec3 center;
    json_t *transforms; // if they are wanted, and among `frames` is the first
    double load_ms;
    bool came_out_blank; // in some view, and the user has been told
} open_input;

typedef struct loader {
    const plan *p;
    uint32_t next, end; // among the frames of all inputs, laid end to end
    uint32_t skipped;
    open_input queue[MOST_OPEN_INPUTS];
    uint32_t started, released;
} loader;

void loader_init(loader *l, const plan *p);
// Starts reading as many inputs as there is room for. Fails if their outputs cannot be written.
bool loader_fill(loader *l, failure *why);
// Waits for the oldest input, which lasts until it is released. NULL if there is none.
open_input *loader_wait(loader *l);
void loader_release(loader *l);

// Takes an open_input, of which `p`, `index` and any `frames` are set.
void open_input_read(void *context);
void open_input_free(open_input *input);
sized_camera open_input_camera(const open_input *input, uint32_t frame);
// Fills in its `transforms`, for a file at `path`.
bool open_input_make_transforms(open_input *input, const char *path, failure *why);
