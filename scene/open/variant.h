// What --variant chooses.
#pragma once

#include "scene/edit/history.h"

// It reaches every object whose model has that variant, and fails if none has. With `d`, which
// holds `s`, it is an edit.
bool overrides_choose_variant(const scene_overrides *overrides, scene *s, draft *d, failure *why);
