// What was wrong with an input that could be loaded all the same.
#pragma once

#include "scene/util/array.h"

typedef ARRAY(char *) warning_list;

// Adds "file: place: cause". Repeats are dropped, and a flood is cut short with a last line that
// says so.
__attribute__((format(printf, 2, 3))) void warn(warning_list *warnings, const char *format, ...);
void warnings_free(warning_list *warnings);
