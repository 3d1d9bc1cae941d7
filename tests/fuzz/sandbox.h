// A temporary folder with a few files for inputs to refer to. Inputs can name any path, so while
// one runs, this is the current folder and nothing outside it can be opened or made.
#pragma once

#include <stddef.h>

void sandbox_enter(void);
// Removes what the product wrote, so that no input depends on an earlier one.
void sandbox_leave(void);

void sandbox_save(const char *name, const void *bytes, size_t size);
