// The limit on how much memory may be made of how little input.
#pragma once

#include "device/data/failure.h"
#include "scene/limits.h"

// All in bytes; as doubles, so that no product of a file's counts can overflow.
static inline double expansion_limit(int base, double input) {
    return base + MAX_EXPANSION * input;
}

// Says that `what`, such as "the model", is past that limit. Returns false.
static inline bool fail_expansion(const char *what, int base, failure *why) {
    return FAIL(why, STATUS_INPUT,
                "%s expands past the limit of %d MiB plus %d times its size on disk", what,
                base >> 20, MAX_EXPANSION);
}

static inline bool check_expansion(const char *what, int base, double input, double made,
                                   failure *why) {
    return made <= expansion_limit(base, input) || fail_expansion(what, base, why);
}
