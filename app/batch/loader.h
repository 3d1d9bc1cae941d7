// Opens a batch's inputs in order, a few ahead of the renderer.
#pragma once

#include "app/batch/input.h"

enum {
    MOST_OPEN_INPUTS = 4 // those being rendered, and those being read
};

typedef struct loader {
    const plan *p;
    uint32_t next, end; // among the pictures of all inputs, laid end to end
    uint32_t skipped;
    open_input queue[MOST_OPEN_INPUTS];
    uint32_t started, taken, released;
} loader;

void loader_init(loader *l, const plan *p);
// Starts reading as many inputs as there is room for. Fails if their outputs cannot be written.
bool loader_fill(loader *l, failure *why);
// Waits for the next input, which lasts until it is released. NULL if there is none.
open_input *loader_take(loader *l);
// Frees those that have been taken, but for the latest `kept`.
void loader_release(loader *l, uint32_t kept);
