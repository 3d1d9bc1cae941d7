// Shows a scene that another program keeps changing, as Python's scene.view() does. Each state
// comes as a scene file, which is gone again once it has been taken. Nothing interrupts the user.
#pragma once

#include "app/editor/editor.h"

// Reads the file in the background, and then puts it in the document's place, keeping the view, the
// selection and the playhead. Call it until it gives true. A file that cannot be read is shown as
// an error.
bool editor_follow(editor *e, const char *path);
// For editor_free.
void editor_end_following(editor *e);
