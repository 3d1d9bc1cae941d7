// Whether a scene would come out black without an environment.
#pragma once

#include "scene/scene.h"

// It has no light and no lamp.
bool scene_is_unlit(const scene *s);

// That, or its lamps are as feeble as a machine's status lights.
bool scene_is_too_dim(const scene *s);
