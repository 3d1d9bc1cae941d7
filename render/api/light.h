// A public scene's lights.
#pragma once

#include "render/api/handles.h"

bool light_has_brightness_keys(const scene_object *object);
// A public light keeps all of its intensity in its colour, so that it reads back exactly. Keys set
// the two apart, so one that has such keys needs its brightest channel moved to the intensity.
bool light_ready_for_keys(draft *d, uint32_t object, failure *why);
