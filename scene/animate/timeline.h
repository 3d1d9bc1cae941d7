// When a scene's objects move.
#pragma once

#include "scene/scene.h"

typedef void time_visitor(void *context, double seconds);
// Visits some dozens of times that stand for all of an object's motion. False if it has none.
bool scene_sample_motion(const scene *s, uint32_t object, time_visitor *visit, void *context);
