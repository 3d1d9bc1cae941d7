// Finding how a folder spells a name that may have the wrong case.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Mending case takes a pass over a folder, and a model may name endless files, so after
// MAX_CASE_SEARCH names the case must match. One for each model; it starts as zero.
typedef struct case_search {
    size_t names_compared;
    bool out_of_memory;
} case_search;

// Respells `name` in place. Of several spellings it takes the first in byte order, so that the
// answer does not depend on the disk. False if there is none.
bool folder_match_case(case_search *search, const char *folder, char *name);
