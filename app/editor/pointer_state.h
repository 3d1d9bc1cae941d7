// What the mouse is in the middle of.
#pragma once

#include "app/editor/gizmo.h"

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
    GESTURE_GIZMO,
    GESTURE_BOX
} gesture;

typedef enum pick_purpose {
    PICK_NOTHING,
    PICK_SELECT,
    PICK_TOGGLE,
    PICK_PART, // splits a whole model first
    PICK_FOCUS,
    PICK_AIM
} pick_purpose;

// What the next click or drag is for, in place of what it usually does.
typedef enum errand {
    ERRAND_NONE,
    ERRAND_FOCUS,
    ERRAND_AIM,
    ERRAND_BOX
} errand;

typedef struct pointer {
    gizmo_tool tool;
    bool snapping;    // Ctrl turns it the other way
    snap_steps steps; // zeroes suit the view's scale
    errand errand;

    vec2 at, pressed_at;
    gesture gesture;
    mouse_button button;
    unsigned modifiers;
    bool double_click;
    gizmo_drag drag;

    // The click that the render thread has yet to answer.
    pick_purpose pick_purpose;
    uint64_t pick_number;
    vec2 pick_at;
} pointer;
