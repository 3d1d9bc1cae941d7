// On a damaged file Assimp and Draco can crash, never finish, or take all memory. So they work in a
// child process, which leaves the signal handlers, exit handlers and streams of its parent alone.
#pragma once

#include "scene/model.h"

// Fails through the `why` that run_isolated was given.
typedef bool isolated_step(void *context);

typedef struct isolated_work {
    const char *library;   // for messages
    size_t input_bytes;    // sets the limits on time and memory
    unsigned seconds;      // 0 for that limit; tests set a shorter one
    bool opens_files;      // else `decode` can open no file or socket at all
    isolated_step *decode; // runs within the limits
    isolated_step *finish; // runs after it, without them
    void *context;
    model *made; // what the steps add to
} isolated_work;

// Replaces `made` with the child's copy, which the caller frees even after a failure.
bool run_isolated(const isolated_work *work, failure *why);
