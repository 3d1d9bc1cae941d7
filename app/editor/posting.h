// Telling the render thread what the editor wants to see.
#pragma once

#include "app/editor/editor.h"

void editor_post_changes(editor *e);
// False while a change waits for the renderer to take it.
bool editor_has_posted(const editor *e);
// Whether the renderer has tried every change so far.
bool editor_has_caught_up(const editor *e);
