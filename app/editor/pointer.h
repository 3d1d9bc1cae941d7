// What the mouse does in the view: navigating, selecting, focusing and dragging the gizmo.
#pragma once

#include "app/editor/editor.h"

// Positions are the view's pixels.
void pointer_move(editor *e, vec2 at, unsigned modifiers);
void pointer_press(editor *e, mouse_button button, bool double_click);
void pointer_release(editor *e, mouse_button button);
void pointer_wheel(editor *e, double steps);
// Takes back a drag of the gizmo, and ends any other gesture.
void pointer_cancel(editor *e);
// During a drag of the gizmo, keeps it to an axis, or with Shift away from it. Again frees it.
void pointer_lock_axis(editor *e, uint32_t axis);

// False when nothing is selected, and during an errand.
bool pointer_gizmo(editor *e, gizmo *g);
snap_steps pointer_snap_steps(const editor *e);

// Rays pass through lights and hidden lamps, so these many are drawn and clicked as icons of this
// radius.
enum {
    MAX_LIGHT_ICONS = 256,
    LIGHT_ICON_RADIUS = 11
};

// For editor_update.
void pointer_take_pick(editor *e, const pick *picked);
