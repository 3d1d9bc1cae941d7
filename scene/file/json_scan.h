// Finds values in zero-terminated JSON text without parsing them: Jansson keeps no positions.
// Malformed or too deeply nested text gives NULL or a wrong place, never a read past the end.
#pragma once

#include <stddef.h>

const char *json_skip_space(const char *text);

// Just past the value that starts at `text`.
const char *json_skip_value(const char *text);

// The start of a value inside the object or array that starts at the first argument.
const char *json_find_member(const char *object, const char *key);
const char *json_find_element(const char *array, size_t index);

// Counts from 1.
size_t json_line_of(const char *text, const char *place);
