// Applies settings from outside to a scene that is already open.
#pragma once

#include "scene/edit/history.h"

// Adds to the pending step. Those that act only while a scene is opened are refused.
bool edit_apply_overrides(draft *d, const scene_overrides *overrides, failure *why);
