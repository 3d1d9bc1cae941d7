// Workloads for the editor. Like a user, they try an action again if it ran out of memory, so a
// failed action that changed anything shows in their files.
#pragma once

#include "device/data/failure.h"

// Takes every kind of action, undoes and redoes them all, and saves at each end.
bool edit_undo_and_save(failure *why);
// Edits while the render thread runs, and saves the view.
bool edit_while_rendering(failure *why);
// Edits while an autosave is being written.
bool edit_while_autosaving(failure *why);
// Quits with unsaved work.
bool leave_an_autosave(failure *why);
