// Dragging the selection along whatever surface is under the mouse.
#pragma once

#include "app/editor/editor.h"

// Replaces the pending step with the whole drag as far as `pixel`.
bool slide_to(editor *e, gizmo_drag *drag, vec2 pixel, snap_steps snap);
