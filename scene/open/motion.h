// What --clip, --loop and --camera choose, and how the flags that aim a camera meet its motion.
#pragma once

#include "scene/edit/history.h"

// --clip and --loop reach every object whose model has that clip. With `d`, which holds `s`, they
// are edits.
bool overrides_apply_to_clips(const scene_overrides *overrides, scene *s, draft *d, failure *why);

// Whether they give its eye, its target or its bearing.
bool overrides_move_camera(const scene_overrides *overrides);

// --camera. A camera that other flags are about to move, or to change where its keys would, then
// stays as it is at the scene's time.
bool overrides_choose_camera(const scene_overrides *overrides, scene *s, failure *why);
