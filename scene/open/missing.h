// The files that a scene lacks, and finding them again.
#pragma once

#include "scene/scene.h"

typedef enum missing_kind {
    MISSING_MESH,     // also one whose images are used as textures
    MISSING_IMAGE,    // a texture or an environment
    MISSING_SIDE_FILE // a material library, buffer or texture that a mesh file names
} missing_kind;

// Its strings last as long as the scene.
typedef struct missing_file {
    missing_kind kind;
    const char *path; // absolute: where it was expected
    // The mesh file that names a side file; or why a mesh file that is there cannot be read. Else
    // NULL.
    const char *detail;
} missing_file;

typedef ARRAY(missing_file) missing_list;

// Those that the scene still uses, each once, in the order of its file. Quick if there never were
// any. Start the list zeroed, and release it with ARRAY_FREE.
bool scene_list_missing(const scene *s, missing_list *list, failure *why);

// Fails with STATUS_INPUT if the scene uses a placeholder.
bool scene_check_whole(const scene *s, failure *why);

// Looks for all but side files by name, in `folder` and below it, and counts those that are there.
// If any is, initialises `mended` as `s` would be after a save with the new paths and a lenient
// open. Of several files with the name, takes the one whose folders end most like the old path's.
bool scene_find_missing(const scene *s, const char *folder, scene *mended, uint32_t *found,
                        failure *why);
