// A rough measure, with no shadows, of how a model's suns, points and spots light it.
#pragma once

#include "scene/scene.h"

typedef struct lamplight {
    double irradiance; // typical of the places that any light reaches, facing that light
    double seen;       // the mean radiance that surfaces send towards the camera
} lamplight;

// Zero if there are no lights.
lamplight scene_measure_lamplight(const scene *s);
