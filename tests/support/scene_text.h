#pragma once

#include <stdio.h>

#include "scene/file/scene_file.h"
#include "scene/util/paths.h"

// What saving `s` at `path` would write, but that file is left alone. The caller frees the text.
static inline bool scene_file_text(const scene *s, const char *path, char **text, failure *why) {
    path_text beside = path_beside(path, "spelt.json");
    file_contents saved = {0};
    bool ok = scene_file_write(s, beside.text, why) && file_read(beside.text, &saved, why);
    remove(beside.text);
    *text = (char *)saved.bytes;
    return ok;
}
