// The limit on how much memory may be made of how little input.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "device/data/failure.h"
#include "scene/limits.h"
#include "scene/util/memory.h"

#define LIMIT_REMEDY "; for a file that you trust, set RAYSMITH_LIMIT_FACTOR to 10 or more"

// How many times the usual memory and time the user allows.
static inline double limit_factor(void) {
    const char *text = getenv("RAYSMITH_LIMIT_FACTOR");
    return text ? fmin(fmax((double)strtol(text, NULL, 10), 1), 1e6) : 1;
}

// All in bytes; as doubles, so that no product of a file's counts can overflow.
static inline double expansion_limit(int base, double input) {
    return limit_factor() * (base + MAX_EXPANSION * input);
}

// Says that `what`, such as "the model", is past that limit. Returns false.
static inline bool fail_expansion(const char *what, int base, failure *why) {
    return FAIL_AS(
        FAILURE_TOO_LARGE, why,
        "%s expands past the limit of %.0f MiB plus %.0f times its size on disk" LIMIT_REMEDY, what,
        limit_factor() * (base >> 20), limit_factor() * MAX_EXPANSION);
}

static inline bool check_expansion(const char *what, int base, double input, double made,
                                   failure *why) {
    return made <= expansion_limit(base, input) || fail_expansion(what, base, why);
}

// For pixels and instances. Flat textures and forests are honest and yet pass that limit, so they
// may take half of the memory, unless the user has set the factor.
static inline bool check_room(const char *what, int base, double input, double made, failure *why) {
    return (!getenv("RAYSMITH_LIMIT_FACTOR") && made <= memory_total() / 2) ||
           check_expansion(what, base, input, made, why);
}
