// A draft and the file that it came from.
#pragma once

#include "scene/edit/history.h"
#include "scene/open/overrides.h"
#include "scene/util/files.h"

typedef struct document {
    draft draft;
    char path[PATH_MAX];       // absolute: a scene file, a mesh file, or "" for a new scene
    scene_overrides overrides; // applied at each reload, until a save takes them into the file
    uint64_t saved_state;
    camera file_camera;
    bool in_camera; // the view is that of the output camera, and follows it
    uint64_t stamp; // of the files as last seen: its own, and so many of those that it uses
    uint32_t stamped_files;
} document;

// A path of "" gives the lit, empty stage. `overrides` may be NULL. On failure there is nothing to
// free; otherwise free the draft.
bool document_open(document *doc, const char *path, const scene_overrides *overrides, failure *why);
// Takes over `s`, even on failure, as unsaved work on `path`.
bool document_adopt(document *doc, const char *path, scene *s, failure *why);
// Gives `opened` the working view of `old`, unless that follows its camera.
void document_keep_view(const document *old, document *opened);

// The camera that makes the scene's pictures, or NULL while they follow the working view. A file's
// own `camera` has no name, and is then the first of the draft's cameras.
const named_camera *document_camera(const document *doc);
// A shallow copy of the scene as it is saved, rendered and handed over: with that camera.
scene document_output(const document *doc);

// Moving the view about is no edit.
bool document_is_modified(const document *doc);
const char *document_name(const document *doc);
// False for a new scene, and for one that was opened from a mesh file.
bool document_has_scene_file(const document *doc);
bool document_save(document *doc, const char *path, failure *why);

// Whether its file, or any that it or its models name, has changed since this was last asked.
bool document_changed_on_disk(document *doc);
