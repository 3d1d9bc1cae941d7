// What the editor does with files. Each action shows its own result or error as a notice.
#pragma once

#include "app/editor/editor.h"

// Replaces the document, unsaved work and all, unless the new one cannot be read. "" is the stage.
bool editor_open(editor *e, const char *path);
// The view stays where it is, unless the file's camera has changed.
bool editor_reload(editor *e);
bool editor_save(editor *e, const char *path);

// For a document just opened: fits its framing to the view, and puts any autosave that a crash left
// for it in e->recoverable.
void editor_take_up_document(editor *e);
bool editor_recover(editor *e);
void editor_discard_recoverable(editor *e);

// Asks for the view as a PNG or JPEG, once it is at full size with equal samples in every pixel.
// NULL takes an unused name beside the document.
bool editor_save_picture(editor *e, const char *path);

// For editor_update.
void editor_write_picture(editor *e);
void editor_tend_files(editor *e, double now);
