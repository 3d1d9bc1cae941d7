// Names of files with blanks to fill in: "{name}/{frame:3}.png". "{{" and "}}" are braces.
#pragma once

#include <limits.h>
#include <stdint.h>

#include "device/data/failure.h"

// A blank with no value here is an error.
typedef struct blanks {
    const char *name;
    const uint32_t *frame, *view, *shard;
} blanks;

typedef struct filled_path {
    char text[PATH_MAX];
    bool had_blanks;
} filled_path;

// Fails with STATUS_USAGE.
bool pattern_fill(const char *pattern, blanks values, filled_path *path, failure *why);
// Whether a blank starts so, as with "{frame".
bool pattern_has(const char *pattern, const char *start);
