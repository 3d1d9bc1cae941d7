// The image files that a model names. Each is read once, and all in parallel.
#pragma once

#include "scene/formats/key_set.h"
#include "scene/model.h"

typedef struct texture_file {
    char *path;
    uint32_t image; // after loading: an index into the model's images, or NO_INDEX
} texture_file;

// A zeroed one is empty.
typedef struct texture_files {
    key_set paths;
    ARRAY(texture_file) files;
} texture_files;

// Gives the index in `files` of the image that `referrer` means by `name`; or warns that there is
// none, and gives NO_INDEX.
bool texture_files_add(texture_files *set, const char *referrer, span name, uint32_t *index,
                       warning_list *warnings, failure *why);

// Appends the images to the model. One that cannot be read is a warning.
bool texture_files_load(texture_files *set, model *loaded, failure *why);
void texture_files_free(texture_files *set);
