// The timeline: the playhead, and the keys of the output camera and of the selection. Each edit is
// one undoable step, and shows its own error.
#pragma once

#include "app/editor/editor.h"
#include "scene/edit/keys.h"

typedef enum key_owner {
    KEYS_OF_CAMERA,
    KEYS_OF_SELECTION
} key_owner;

// Frame n is at n / fps seconds.
double editor_frame_now(const editor *e);
void editor_go_to_time(editor *e, double seconds);
void editor_go_to_frame(editor *e, double frame);
// Back to the scene's own time, or to rest if it has none.
void editor_leave_time(editor *e);
// That of the last key, or of the end of the longest clip; 0 if nothing moves.
uint32_t editor_last_frame(const editor *e);

bool editor_play_or_stop(editor *e);
// To the nearest key that is later, for a `way` of 1, or earlier, for -1.
void editor_go_to_key(editor *e, int way);

// Those of the first of the selection stand for all. May be NULL.
const keyframes *editor_keys(const editor *e, key_owner owner);
// The selection if it has a key at the playhead, and else the camera.
key_owner editor_key_owner(const editor *e);
// The camera's key is of the working view.
bool editor_set_key(editor *e, key_owner owner);
// To those at the playhead. A move takes the playhead along, and leaves the step open.
bool editor_change_keys(editor *e, key_owner owner, key_change change);

// For the selected models that have a clip of that number. NO_INDEX plays none.
bool editor_choose_clip(editor *e, uint32_t clip);

// For editor_update.
void editor_keep_playing(editor *e, double now);
