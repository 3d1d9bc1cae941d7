// Checks of the numbers and ids that callers pass in. Each fails with STATUS_USAGE.
#pragma once

#include "scene/file/schema.h"

// Turns a handle's id into an index below `count`.
bool index_of_id(const char *what, uint32_t id, uint32_t count, uint32_t *index, failure *why);

static inline dvec3 d3_from_array(const double values[3]) {
    return d3(values[0], values[1], values[2]);
}

static inline vec3 v3_from_array(const float values[3]) {
    return v3(values[0], values[1], values[2]);
}

// Initialises an array of three.
#define XYZ(v)                                                                                     \
    { (v).x, (v).y, (v).z }
