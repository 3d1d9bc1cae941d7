// What a user can do to objects. Each edit is one undoable step, and shows its own error.
#pragma once

#include "app/editor/editor.h"

// NO_INDEX selects nothing. Unfolds the groups around the object.
void editor_select(editor *e, uint32_t object, bool toggle);
void editor_select_range(editor *e, uint32_t first, uint32_t end);
void editor_fold(editor *e, uint32_t group, bool folded);

// What can be added: each shape of shape_list.h, and then these.
enum {
    ADD_POINT_LIGHT = SHAPE_COUNT,
    ADD_SPOT_LIGHT,
    ADD_SUN,
    ADD_AREA_LIGHT,
    ADDITION_COUNT
};

typedef struct short_name {
    char text[96];
} short_name;

// A word of the scene file, as a menu shows it.
short_name capitalised(const char *word);
short_name addition_name(uint32_t addition);
bool editor_add(editor *e, uint32_t addition);
bool editor_import(editor *e, const char *path);
bool editor_choose_environment(editor *e, const char *path);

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
