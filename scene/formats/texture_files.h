// The image files that a model names or embeds. Each is read once, and all in parallel.
#pragma once

#include "scene/formats/key_set.h"
#include "scene/formats/side_file.h"
#include "scene/model.h"

typedef struct texture_file {
    char *path;        // or for `bytes`, their place within the model's file
    const void *bytes; // NULL to read `path`; they must last until loading
    size_t size;
    bool is_missing;  // `path` is the name as written; the entry only keeps later numbers in place
    float glossiness; // above 0, alpha is turned from a factor of this into roughness
    uint32_t image;   // after loading: an index into the model's images, or NO_INDEX
} texture_file;

// A zeroed one is empty.
typedef struct texture_files {
    side_search search;
    size_t embedding_bytes; // the size of the files that embedded images lie in
    key_set keys;
    ARRAY(texture_file) files;
} texture_files;

// Gives the index in `files`. Copies the path. NO_INDEX when out of memory.
uint32_t texture_files_insert(texture_files *set, texture_file file);

// Gives the index in `files` of the image that `referrer` means by `name`; or warns that there is
// none, and gives NO_INDEX.
bool texture_files_add(texture_files *set, const char *referrer, span name, uint32_t *index,
                       model *loaded, failure *why);

// Gives the images to a model that has none yet. One that cannot be read is a warning, unless it is
// past a limit.
bool texture_files_load(texture_files *set, model *loaded, failure *why);
// Loads for a model whose textures hold indices into `files`, and points them at their images.
// Materials lose the textures of an image that cannot be read.
bool texture_files_load_and_bind(texture_files *set, model *loaded, failure *why);
void texture_files_free(texture_files *set);
