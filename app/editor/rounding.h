// Round numbers, for lengths that people will read.
#pragma once

#include "scene/space/transform.h"

// The largest of 1, 2 and 5 times a power of ten that is no more than `value`.
double round_down(double value);
// The nearest multiple of `step`, with no dust in its last digits.
double round_to(double value, double step);
dvec3 round_each(dvec3 v, double step);
