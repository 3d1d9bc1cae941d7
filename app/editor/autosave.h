// Keeps unsaved work in the user's state folder, for after a crash.
//
// A file is named for its document and its process, so one whose process has gone was left behind.
#pragma once

#include <limits.h>

#include "app/editor/document.h"
#include "scene/util/parallel.h"

// Zeroed, it is ready for use.
typedef struct autosave {
    char path[PATH_MAX]; // "" if nothing has been written
    task writing;
    scene mirror;
    failure error;
} autosave;

// Starts to write in the background; a large scene takes a while. Finish before freeing `doc`.
void autosave_start(autosave *a, const document *doc);
// Waits for the write, if there is one, and says how it went.
bool autosave_finish(autosave *a, failure *why);
// Finishes, and removes the file.
void autosave_discard(autosave *a);

// With the files that were saved beside it.
void autosave_remove(const char *path);

// The latest that a process, now gone, left for this document.
bool autosave_find_abandoned(const char *document_path, char found[PATH_MAX]);
