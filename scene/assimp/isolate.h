// Assimp can crash or never finish on a damaged file, so it works in a process of its own.
#pragma once

#include "scene/model.h"

typedef bool model_maker(void *context, model *made, failure *why);

// Runs `make` in a child process, for at most `seconds` of processor time, and brings back its
// model or its error. The caller frees `made`, even after a failure.
bool make_model_isolated(model_maker *make, void *context, unsigned seconds, model *made,
                         failure *why);
