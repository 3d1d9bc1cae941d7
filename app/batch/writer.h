// Encodes and writes finished frames, several at once, while the next is rendered.
#pragma once

#include "app/batch/plan.h"
#include "scene/util/parallel.h"

enum {
    MOST_WRITERS = 16
};

typedef struct finished_frame {
    shot taken;
    frame_files files;
    json_t *transforms;
    uint64_t pixels;
    bool make_folders;
} finished_frame;

void finished_frame_free(finished_frame *frame);

typedef struct frame_write {
    finished_frame frame;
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
bool writer_add(writer *w, finished_frame *frame, failure *why);
// Waits for them all, and gives the first failure.
bool writer_finish(writer *w, failure *why);
