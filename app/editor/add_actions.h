// Bringing new things into the scene. Each is one undoable step, and shows its own error.
#pragma once

#include "app/editor/editor.h"
#include "app/editor/names.h"

// What can be added: each shape of shape_list.h, and then these.
enum {
    ADD_FLOOR = SHAPE_COUNT,
    ADD_POINT_LIGHT,
    ADD_SPOT_LIGHT,
    ADD_SUN,
    ADD_AREA_LIGHT,
    ADDITION_COUNT
};

short_name addition_name(uint32_t addition);
bool editor_add(editor *e, uint32_t addition);

// The rest read a file, and so are jobs.
// At its own scale. `dropped_at` is a pixel of the view, or NULL for its middle.
bool editor_import_at(editor *e, const char *path, const vec2 *dropped_at);
bool editor_import(editor *e, const char *path);
bool editor_choose_environment(editor *e, const char *path);
// For the selection's materials.
bool editor_choose_texture(editor *e, texture_slot slot, const char *path);

// For the files of add_actions.h: adds to the pending step.
bool add_named(editor *e, scene_object object, const char *name);
