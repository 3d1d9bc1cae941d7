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
    uint32_t kind_of_rows; // for a table whose outputs differ in them
} output_rule;

enum {
    MOST_OUTPUT_RULES = 31
};

// `rows` has a shape for each kind in `rules`.
bool batch_take_outputs(const raysmith_batch *batch, const output_rule *rules,
                        const array_shape *rows, caller_array *taken, failure *why);
