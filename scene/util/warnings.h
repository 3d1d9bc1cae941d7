// What was wrong with an input that could be loaded all the same.
#pragma once

#include "device/data/failure.h"
#include "scene/util/array.h"

typedef struct warning_list {
    char **items;
    uint32_t count, capacity;
    bool lost_one; // for want of memory
} warning_list;

// Adds "file: place: cause". Repeats are dropped, and a flood is cut short with a last line that
// says so.
__attribute__((format(printf, 2, 3))) void warn(warning_list *warnings, const char *format, ...);
// Fails if a warning has been lost since the last check.
bool warnings_check(warning_list *warnings, failure *why);
void warnings_free(warning_list *warnings);
