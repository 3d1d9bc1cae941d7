// What the mouse does in the view: navigating, selecting, focusing and dragging the gizmo.
#pragma once

#include "app/editor/gizmo.h"
#include "render/renderer.h"

typedef struct editor editor;

typedef enum mouse_button {
    BUTTON_LEFT,
    BUTTON_RIGHT,
    BUTTON_MIDDLE
} mouse_button;

enum modifier {
    WITH_SHIFT = 1,
    WITH_CTRL = 2
};

typedef enum gesture {
    GESTURE_NONE,
    GESTURE_CLICK, // pressed, and not yet moved far enough to be a drag
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_FLY,
    GESTURE_GIZMO
} gesture;

typedef enum pick_purpose {
    PICK_NOTHING,
    PICK_SELECT,
    PICK_TOGGLE,
    PICK_PART, // splits a whole model first
    PICK_FOCUS
} pick_purpose;

typedef struct pointer {
    gizmo_tool tool;
    bool snapping;    // Ctrl turns it the other way
    snap_steps steps; // zeroes suit the view's scale
    bool focusing;    // the next click sets the focus

    vec2 at, pressed_at;
    gesture gesture;
    mouse_button button;
    unsigned modifiers;
    bool double_click;
    gizmo_drag drag;

    // The click that the render thread has yet to answer.
    pick_purpose pick_purpose;
    uint64_t pick_number, pick_objects_revision;
    vec2 pick_at;
} pointer;

// Positions are the view's pixels.
void pointer_move(editor *e, vec2 at, unsigned modifiers);
void pointer_press(editor *e, mouse_button button, bool double_click);
void pointer_release(editor *e, mouse_button button);
void pointer_wheel(editor *e, double steps);
// Takes back a drag of the gizmo, and ends any other gesture.
void pointer_cancel(editor *e);
// During a drag of the gizmo, keeps it to an axis, or with Shift away from it. Again frees it.
void pointer_lock_axis(editor *e, uint32_t axis);

// False when nothing is selected.
bool pointer_gizmo(editor *e, gizmo *g);
snap_steps pointer_snap_steps(const editor *e);

// Rays pass through lights, so these many are drawn and clicked as icons of this radius.
enum {
    MAX_LIGHT_ICONS = 256,
    LIGHT_ICON_RADIUS = 11
};

// For editor_update.
void pointer_take_pick(editor *e, const pick *picked);
