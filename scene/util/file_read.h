// Reading whole files.
#pragma once

#include <stddef.h>

#include "device/data/failure.h"

typedef struct file_contents {
    const char *bytes; // followed by a zero byte, which `size` leaves out
    size_t size;
} file_contents;

// Reads regular files only, so that no model can make us wait on a pipe or a device. The kernel's
// own files, as in /proc, do not count as regular.
bool file_read(const char *path, file_contents *contents, failure *why);
void file_contents_free(file_contents *contents);

// Whether file_read would open it.
bool file_is_regular(const char *path);
// 0 if it is missing.
size_t file_size(const char *path);
// Whether it has just these bytes.
bool file_holds(const char *path, const void *bytes, size_t size);

// Refuses what a failed download or checkout leaves under a file's name. Gives the cause alone.
bool file_check_not_impostor(file_contents file, failure *why);
