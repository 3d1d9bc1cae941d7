// The file that --list names: an input on each line, and after tabs its name and its category.
#pragma once

#include "device/data/failure.h"

typedef struct list_line {
    const char *input;
    const char *name, *category; // "" if the line gives none
} list_line;

typedef bool list_visitor(void *context, const list_line *line, failure *why);

// `path` may be a pipe, or "-" for standard input.
bool list_read(const char *path, list_visitor *visit, void *context, failure *why);
