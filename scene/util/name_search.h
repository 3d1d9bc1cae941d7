// Finds one of several things by its name, or else by its number from 0, as flags name them.
#pragma once

#include <stdint.h>

#include "device/data/failure.h"

typedef struct name_search {
    const char *wanted;
    const char *kind; // such as "clip"
    uint32_t found;   // start it as UINT32_MAX
    uint32_t count;
    char known[300]; // for the message
} name_search;

// Call this for each in turn. `name` may be NULL.
void name_search_offer(name_search *search, const char *name);
// Fails with STATUS_USAGE and the cause alone, which lists what there is.
bool name_search_end(const name_search *search, uint32_t *index, failure *why);
