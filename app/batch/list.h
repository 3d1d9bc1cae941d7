// The file that --list names: an input on each line, and after a tab its name.
#pragma once

#include "device/data/failure.h"

// `name` is "" if the line gives none.
typedef bool list_visitor(void *context, const char *input, const char *name, failure *why);

// `path` may be a pipe, or "-" for standard input.
bool list_read(const char *path, list_visitor *visit, void *context, failure *why);
