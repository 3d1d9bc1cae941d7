// Finding the files that a model names: material libraries, buffers and textures.
#pragma once

#include "scene/formats/folder_case.h"
#include "scene/formats/text.h"
#include "scene/model.h"

// Gives the path of the regular file that `referrer` most likely means by `name`, or "" if there is
// none. Sees through Windows separators, the wrong case, Latin-1 for UTF-8, and folders from
// another machine: tries the name as it stands, then ever shorter tails of it beside `referrer`,
// then the usual texture folders. False when out of memory.
bool side_file_find(side_search *search, const char *referrer, span name, char path[PATH_MAX]);

// Lists a file that was not found among the model's side files, so that a viewer sees it appear.
// False when out of memory.
bool side_file_note_missing(model *loaded, const char *referrer, span name);

#define SIDE_FILE_MISSING "was not found, or is not a regular file"

// A library or a texture that cannot be read is only a warning, unless a limit or memory stopped
// it.
bool side_file_failure_is_fatal(const failure *why);
