// Reading whole files.
#pragma once

#include <stddef.h>

#include "device/data/failure.h"

typedef struct file_contents {
    const char *bytes; // followed by a zero byte, which `size` leaves out
    size_t size;
} file_contents;

// Reads regular files only, so that no model can make us wait on a pipe or a device.
bool file_read(const char *path, file_contents *contents, failure *why);
void file_contents_free(file_contents *contents);
