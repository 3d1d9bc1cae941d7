// What rendering views and querying have in common: a raysmith_batch.
#pragma once

#include "render/api/handles.h"

// Puts the worlds' count in front of `rows`, or checks that it is there. The caller frees
// `worlds->objects`, even after a failure. `what` names the arrays that `rows` are of.
bool batch_take_worlds(const raysmith_scene *scene, const raysmith_batch *batch, const char *what,
                       array_shape *rows, world_arrays *worlds, failure *why);

// What an output may be, and its place among those taken. A table ends with a NULL name.
typedef struct output_rule {
    array_rule rule;
    uint32_t place;
} output_rule;

enum {
    MOST_OUTPUT_RULES = 15
};

bool batch_take_outputs(const raysmith_batch *batch, const output_rule *rules, array_shape rows,
                        caller_array *taken, failure *why);
