// Selecting what lies in a rectangle of the view, whether or not other things hide it.
#pragma once

#include "app/editor/editor.h"

// Takes those that lie mostly inside: whole groups where it can, and else their members.
void editor_select_box(editor *e, vec2 corner, vec2 opposite, bool adds);
