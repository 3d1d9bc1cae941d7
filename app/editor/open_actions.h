// What replaces the editor's document. Each is a job, and shows its own result or error.
#pragma once

#include "app/editor/editor.h"

// Unsaved work is lost, unless the new one cannot be read. "" is the stage. Any autosave that a
// crash left for it is put in e->recoverable.
bool editor_open(editor *e, const char *path);
bool editor_open_with(editor *e, const char *path, const scene_overrides *overrides);
// The view stays where it is, unless the file's camera has changed.
bool editor_reload(editor *e);
bool editor_recover(editor *e);
// Looks there and below for the files that the scene lacks. Keeps edits, but not their undo steps.
bool editor_find_files(editor *e, const char *folder);

// Takes over `opened`, at once and without a word, and lets whatever the mouse is doing go on.
void editor_swap_document(editor *e, document *opened);
