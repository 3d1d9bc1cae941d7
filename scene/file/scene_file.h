// The JSON scene file, as docs/scene-file.md describes it.
#pragma once

#include "scene/scene.h"

enum {
    SCENE_FILE_VERSION = 1
};

// What a file chose for itself; scene_open makes up the rest.
typedef struct scene_choices {
    bool camera, environment;
} scene_choices;

// Initialises `s`, and leaves it empty on failure.
bool scene_file_read(const char *path, scene *s, scene_choices *chosen, failure *why);

// The text of a scene file that is to lie at `path`; the caller frees it. Of the materials, only
// the scene's own are written, so objects may name no others, and their names must differ.
bool scene_file_text(const scene *s, const char *path, char **text, failure *why);
bool scene_file_write(const scene *s, const char *path, failure *why);
