// Our own writes are whole or absent, but a machine that lost power, or a copy that was cut short,
// can leave the start of a file under its name.
#pragma once

#include <stdbool.h>

// Whether `path` is there and ends as its format demands.
bool file_looks_whole(const char *path);
