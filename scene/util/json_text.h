// Jansson's trees from text and to text. Use these in place of json_load* and json_dump*, which go
// on when a buffer cannot grow: they drop letters, or overrun the buffer.
#pragma once

#include <jansson.h>

// As json_loadb. After running out of memory, the error's text is empty.
json_t *json_from_text(const char *text, size_t size, size_t flags, json_error_t *error);

// As json_dumps. NULL when out of memory, or if `value` is NULL.
char *json_to_text(const json_t *value, size_t flags);
