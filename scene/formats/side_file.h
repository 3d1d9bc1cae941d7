// Finding the files that a model names: material libraries, buffers and textures.
#pragma once

// The path of the regular file that `referrer` most likely means by `name`, or NULL if there is
// none. Sees through Windows separators, the wrong case, Latin-1 for UTF-8, and folders from
// another machine: tries the name as it stands, then ever shorter tails of it beside `referrer`,
// then the usual texture folders. The caller frees the result.
char *side_file_find(const char *referrer, const char *name);
