// Whether a scene would come out black without an environment.
#pragma once

#include "scene/scene.h"

// It has no light and no lamp.
bool scene_is_unlit(const scene *s);

// It has no lamps, or ones as feeble as a machine's status lights.
bool scene_glows_too_little(const scene *s);
