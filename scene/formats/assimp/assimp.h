// FBX, COLLADA and 3MF, through Assimp. It is optional twice over: the build needs only its
// headers, and the library is loaded when a file calls for it. Without either, reading says what to
// install.
#pragma once

#include "scene/formats/readers.h"

model_reader assimp_read;
