// Finding the files that a model names: material libraries, buffers and textures.
#pragma once

#include "scene/formats/folder_case.h"
#include "scene/formats/key_set.h"
#include "scene/model.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"

// One for each model; it starts as zero. Places are as a side_file's.
typedef struct side_search {
    case_search cases;
    key_set noted;
    path_text last_place;     // of the file that was last found
    path_text referrer_place; // while the referrer is itself a side file; else empty
} side_search;

// Gives the path of the regular file that `referrer` most likely means by `name`, or "" if there is
// none. Sees through Windows separators, the wrong case, Latin-1 for UTF-8, and folders from
// another machine: tries the name as it stands, then ever shorter tails of it beside `referrer`,
// then the usual texture folders. Lists it among the model's side files. False when out of memory.
bool side_file_find(side_search *search, model *loaded, const char *referrer, span name,
                    char path[PATH_MAX]);

// Lists one that was not found, so that a viewer sees it appear. Unless `is_needed`, its name was
// only a guess. False when out of memory.
bool side_file_note_absent(side_search *search, model *loaded, const char *referrer, span name,
                           bool is_needed);

#define SIDE_FILE_MISSING "was not found, or is not a regular file"

// A library or a texture that cannot be read is only a warning, unless a limit or memory stopped
// it.
bool side_file_failure_is_fatal(const failure *why);
// Whether a model failed for want of a side file, such as its buffer.
bool side_file_failure_is_absence(const failure *why);
