#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct zip_entry {
    const char *name;
    const void *bytes;
    size_t size; // 0 for a string
} zip_entry;

// `entries` ends with one that has no name.
bool zip_file_write(const char *path, const zip_entry *entries);
