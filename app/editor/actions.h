// What a user can do to objects. Each edit is one undoable step, and shows its own error.
#pragma once

#include "app/editor/editor.h"

// NO_INDEX selects nothing. Unfolds the groups around the object.
void editor_select(editor *e, uint32_t object, bool toggle);
void editor_select_range(editor *e, uint32_t first, uint32_t end);
// A part of a whole model is first made an object of its own, by splitting the model.
bool editor_select_thing(editor *e, listed_thing thing, bool toggle);
void editor_fold(editor *e, uint32_t group, bool folded);

// These act on the selection.
bool editor_duplicate(editor *e);
bool editor_delete(editor *e);
bool editor_adjust_name(editor *e, const char *name); // leaves the step open for more typing
bool editor_hide(editor *e);                          // or shows, if the active object is hidden
bool editor_group(editor *e);
bool editor_ungroup(editor *e);
bool editor_reparent(editor *e, uint32_t parent);
bool editor_split(editor *e);
// The whole scene, if nothing is selected.
bool editor_frame(editor *e);

bool editor_set_hidden(editor *e, uint32_t object, bool hidden);
bool editor_show_all(editor *e);
bool editor_undo(editor *e);
bool editor_redo(editor *e);

enum {
    MAX_RENAMED_COPIES = 256 // finding a free name takes a walk over the scene
};

// Adds editor_duplicate's changes to the pending step.
bool duplicate_selection(editor *e, bool renames);
