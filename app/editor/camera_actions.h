// What a user can do to the scene's cameras. Each edit is one undoable step, and shows its own
// error.
#pragma once

#include "app/editor/editor.h"

// These three make it the output camera, and look through it. The first is where the view is.
bool editor_add_camera(editor *e);
bool editor_copy_camera(editor *e, const named_camera *original);
bool editor_choose_camera(editor *e, uint32_t index);

// These act on the output camera.
bool editor_enter_camera(editor *e);
bool editor_move_camera_to_view(editor *e);
bool editor_delete_camera(editor *e);
bool editor_adjust_camera_name(editor *e, const char *name); // leaves the step open

const char *camera_label(const named_camera *listed);

// The rest add to the pending step.
// Changes what the view shows: the output camera if it is looked through, and else the view alone.
bool set_viewed_camera(editor *e, const camera *wanted);
// Moves the output camera to the view, after adding one if there is none.
bool place_camera_at_view(editor *e);
bool set_output_camera(editor *e, const named_camera *changed);
