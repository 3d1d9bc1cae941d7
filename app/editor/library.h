// Ready-made materials.
#pragma once

#include "app/editor/editor.h"

enum {
    LIBRARY_SIZE = 24
};

const char *library_name(uint32_t entry);
// Gives it to the selection, as one undoable step.
bool editor_use_library(editor *e, uint32_t entry);

// Adds to the pending step: makes a material that is there into the entry. `size` is that of what
// it is for.
bool library_fill(draft *d, uint32_t entry, uint32_t index, double size, failure *why);
