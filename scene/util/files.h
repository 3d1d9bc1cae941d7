// Writing files without risk to what was there, and paths.
#pragma once

#include <limits.h>
#include <stdio.h>
#include <string.h>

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

// The part after the last slash.
static inline const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The length of `path` without its extension.
static inline size_t path_stem_length(const char *path) {
    const char *dot = strrchr(path_file_name(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

// Whether `path` ends in `extension` (".obj"), in any case.
bool path_has_extension(const char *path, const char *extension);

// Holds the working folder and any name that the system takes. A longer path is cut short, and is
// then still too long to open.
typedef struct path_text {
    char text[2 * PATH_MAX];
} path_text;

// `name` as seen from the folder that holds `file`.
path_text path_beside(const char *file, const char *name);

// `name`, which is relative, inside `folder`.
path_text path_within(const char *folder, const char *name);

// `path` from the root, with no "." or ".." and with its links kept.
path_text path_absolute(const char *path);

// The name that path_beside(file, name) turns into `target`.
path_text path_relative(const char *file, const char *target);

// Our folder within the one that `variable`, such as XDG_STATE_HOME, names, or else within `usual`
// in the home folder. It need not exist.
bool path_find_user_folder(const char *variable, const char *usual, path_text *folder,
                           failure *why);

// Whether both exist and are one file, under whatever names.
bool path_same_file(const char *a, const char *b);
// Nothing has that name, not even a broken link, and no file stands where a folder is needed.
bool path_is_vacant(const char *path);
