// FLIP: how different two pictures look to someone who flips between them, from 0 to 1 a pixel.
//
// Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020), and "Visualizing
// Errors in Rendered High Dynamic Range Images" (2021).
#pragma once

#include "scene/image.h"

// Both pictures hold finite linear floats and have one size; alpha is ignored. With `hdr`, a
// pixel's error is its worst over the exposures that the reference's range calls for. Without,
// values lie in [0, 1]. Writes a value a pixel to `errors`.
bool flip_errors(const image *reference, const image *test, bool hdr, float *errors, failure *why);
