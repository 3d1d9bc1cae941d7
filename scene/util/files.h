// Writing files without risk to what was there.
#pragma once

#include <stdio.h>

#include "device/data/failure.h"
#include "scene/util/file_read.h"

// Writes beside `path`, waits for the disk and then renames, so `path` is always whole. Pipes,
// devices and the process's own descriptors, such as /dev/stdout, are written in place. Fails with
// STATUS_OUTPUT.
bool file_write(const char *path, const void *bytes, size_t size, failure *why);

// Bytes on their way to `target`.
typedef struct delivery {
    char *target;
    char *temporary; // NULL where the target is written in place
    int descriptor;
    FILE *stream;      // from file_set_open
    const char *cause; // of the stream's first failure
} delivery;

enum {
    MOST_FILES_IN_A_SET = 20
};

// Files that belong together: none replaces an earlier one until all are written. Start it zeroed.
typedef struct file_set {
    delivery files[MOST_FILES_IN_A_SET];
    unsigned count;
    bool can_be_remade; // so it is not worth waiting for the disk
} file_set;

bool file_set_add(file_set *set, const char *path, const void *bytes, size_t size, failure *why);
// Adds a file to print to, or gives NULL. file_set_finish closes the stream, and reports its
// errors.
FILE *file_set_open(file_set *set, const char *path, failure *why);
// Gives them their names, in order, or without `keep` drops them and returns false.
bool file_set_finish(file_set *set, bool keep, failure *why);

// Finds out before long work whether file_write could succeed.
bool file_check_writable(const char *path, failure *why);

// Makes the folders that lead to the file `path`, where they are missing.
bool file_make_folders(const char *path, failure *why);
// The same, for the user's eyes alone.
bool file_make_private_folders(const char *path, failure *why);

// Removes `path` if it is a temporary file whose writer has died. file_write does this unasked, but
// only when the same file is written again.
void file_remove_if_abandoned(const char *path);
