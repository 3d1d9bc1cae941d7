// From a raysmith_array to the renderer's caller_array. A failure is of STATUS_USAGE, and names the
// argument.
#pragma once

#include "render/arrays/depot.h"
#include "render/raysmith.h"

typedef enum number_class {
    ANY_NUMBERS,
    INTEGERS,
    FLOATS,
    IDS,  // integers of 32 bits or more
    BYTES // uint8 or bool
} number_class;

// What an argument must be. Each row is a matrix; with no height a vector; with neither a number.
typedef struct array_rule {
    const char *name;
    number_class numbers;
    uint32_t width, height;
    const char *alternatives; // for the message, if another rule would have done
} array_rule;

// The axes that count rows: all but the row's own.
typedef struct array_shape {
    uint32_t rank;
    int64_t lengths[MOST_ROW_AXES];
} array_shape;

// Fails for NULL, and for more rows than a kernel can number.
bool array_find_shape(const raysmith_array *given, array_rule rule, array_shape *rows,
                      failure *why);
// Widens `common` as NumPy's broadcasting does. NULL changes nothing.
bool array_join_shape(const raysmith_array *given, array_rule rule, array_shape *common,
                      failure *why);
bool shape_count_rows(const char *name, array_shape rows, uint32_t *count, failure *why);
// For choosing among rules. 0 if there is no such axis.
int64_t array_last_length(const raysmith_array *given);
// A 4×4 or 3×4 matrix, or a position and a quaternion: whichever the array looks like.
array_rule pose_rule(const raysmith_array *given, const char *name);

// For both, NULL gives an array with no data. Only the first broadcasts to `rows`.
bool array_take_input(const raysmith_array *given, array_rule rule, array_shape rows,
                      caller_array *taken, failure *why);
bool array_take_exactly(const raysmith_array *given, array_rule rule, array_shape rows,
                        caller_array *taken, failure *why);
// An input with one axis of rows, such as (V, 3).
bool array_take_list(const raysmith_array *given, array_rule rule, caller_array *taken,
                     uint32_t *count, failure *why);

static inline array_shape list_shape(uint32_t count) {
    return (array_shape){1, {count}};
}
