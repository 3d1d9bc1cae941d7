// Keeps the editor's picture and files in step with its document.
#pragma once

#include "app/editor/editor.h"

// Takes over `r`, even on failure, in place of any earlier renderer.
bool editor_start(editor *e, renderer *r, failure *why);
// Leaves an autosave behind if there is unsaved work and `keep_unsaved` is set.
void editor_free(editor *e, bool keep_unsaved);

// Call every frame. Posts changes to the renderer, takes its news after waiting up to `seconds` for
// some, and looks after the files. True if there is something new to draw.
bool editor_update(editor *e, double seconds);
// Whether the picture shows every change so far, and no click or picture file is outstanding.
bool editor_is_current(const editor *e);
// Whether the renderer has tried every change so far, and stopped with shown.status.error.
bool editor_has_failed(const editor *e);
