// Encodes and writes finished frames, several at once, while the next is rendered.
#pragma once

#include "render/shot/shot.h"
#include "scene/util/parallel.h"

enum {
    MOST_WRITERS = 16
};

typedef struct frame_write {
    shot frame;
    bool make_folders;
    task writing;
    bool ok;
    failure why;
    double ms;
} frame_write;

// A zeroed one is ready.
typedef struct writer {
    frame_write queue[MOST_WRITERS];
    uint32_t started, collected;
    uint64_t pixels; // of the frames in the queue
    double write_ms;
} writer;

// Takes over `frame`, even on failure. Waits for room, and fails if an earlier frame did.
bool writer_add(writer *w, shot *frame, bool make_folders, failure *why);
// Waits for them all, and gives the first failure.
bool writer_finish(writer *w, failure *why);
