// Jansson's parser, within our limits. Messages give the cause alone.
#pragma once

#include <jansson.h>

#include "device/data/failure.h"

// Refuses text whose tree would be far larger than that of any real file of its size.
bool json_check_brackets(const char *text, size_t size, failure *why);

// Reads every number as a real. Fails past a limit or when out of memory; for bad syntax it
// succeeds, with a NULL `value` and an `error`.
bool json_parse(const char *text, size_t size, size_t flags, json_t **value, json_error_t *error,
                failure *why);
