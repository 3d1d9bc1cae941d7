// Whether a scene would come out black.
#pragma once

#include "scene/scene.h"

// It has no light and no lamp.
bool scene_is_unlit(const scene *s);

// Its materials are all matte black, or its vertex colours are all black.
bool scene_is_all_black(const scene *s);

// It has no lamps, or ones as feeble as a machine's status lights.
bool scene_glows_too_little(const scene *s);
