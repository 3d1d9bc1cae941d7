#pragma once

#include "scene/scene.h"

// Centres the scene's box on the origin, with a longest side of 1. Its camera goes along.
void scene_normalize(scene *s);
