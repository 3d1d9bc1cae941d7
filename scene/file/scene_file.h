// The JSON scene file, as docs/scene-file.md describes it.
#pragma once

#include "scene/scene.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"

enum {
    SCENE_FILE_VERSION = 2 // the newest
};

// What a file chose for itself; scene_open makes up the rest.
typedef struct scene_choices {
    bool camera, environment;
} scene_choices;

// By its extension. Anything else is taken for a mesh file.
static inline bool path_is_scene_file(const char *path) {
    return path_has_extension(path, ".json");
}

// Initialises `s`, and leaves it empty on failure. Any of a model_style's settings that `overrides`
// gives, unless that is NULL, win over the meshes' own. If `is_lenient`, placeholders stand for the
// meshes and images that are missing.
bool scene_file_read(const char *path, const scene_overrides *overrides, bool is_lenient, scene *s,
                     scene_choices *chosen, failure *why);

// Takes only a scene file's name, and so never overwrites a mesh. Meshes and images that have no
// file get one, in a folder beside it.
bool scene_file_write(const scene *s, const char *path, failure *why);
// That folder, with a slash at its end.
path_text scene_side_folder(const char *path);
// Makes what `s` has read from the folder of `path` its own again, to go beside its next file.
void scene_take_side_files(scene *s, const char *path);

// Is told once of each file that a scene file names, with its model unless it is an image. It may
// change `path`, which is absolute, to another that is to be written.
typedef bool file_visitor(void *context, const scene_model *source, path_text *path, failure *why);

// With no `path` this writes nothing, and so tells which files the scene uses.
bool scene_file_write_visiting(const scene *s, const char *path, file_visitor *visit, void *context,
                               failure *why);
