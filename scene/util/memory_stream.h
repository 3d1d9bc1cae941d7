// A stream that gathers what is written to it in memory. open_memstream would do, but when memory
// runs out it drops bytes and reports success.
#pragma once

#include <stdio.h>

#include "device/data/failure.h"

// NULL when out of memory. Once the stream is closed, `*bytes` holds `*size` bytes and then a zero.
// The caller frees `*bytes`, whatever has failed.
FILE *memory_stream_open(char **bytes, size_t *size);
// Fails if anything was lost, or if `stream` is NULL.
bool memory_stream_close(FILE *stream, failure *why);
