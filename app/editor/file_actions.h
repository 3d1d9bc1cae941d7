// Saving, and watching the document's files. Each action shows its own result or error.
#pragma once

#include "app/editor/editor.h"

bool editor_save(editor *e, const char *path);
// For scripts, which expect a camera that has no name to be saved where the view is.
bool editor_save_with_view(editor *e, const char *path);
void editor_discard_recoverable(editor *e);

// Asks for the view as a PNG or JPEG, once it is at full size with equal samples in every pixel.
// NULL takes an unused name beside the document.
bool editor_save_picture(editor *e, const char *path);

// For editor_update.
void editor_write_picture(editor *e);
void editor_tend_files(editor *e, double now);
