// Answers a caller's rays and points, in the caller's arrays.
#pragma once

#include "device/data/query_args.h"
#include "render/renderer.h"

typedef struct query_desc {
    query_kind kind;
    uint32_t count; // of rows; each world has the same number, which follow each other
    caller_array asked[QUESTION_COUNT], answers[ANSWER_COUNT];
    world_arrays worlds;
    void *stream;
    bool waits;                  // even where it need not
    raysmith_progress *progress; // is told the rows done; may be NULL
    void *context;
} query_desc;

// Where every array is on the GPU, the work is only queued, on the caller's stream. `cancelled`
// says whether `progress` stopped it.
bool renderer_query(renderer *r, const scene *s, const query_desc *desc, bool *cancelled,
                    failure *why);
