// The names of files: taking them apart, joining them and comparing them.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "device/data/failure.h"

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
