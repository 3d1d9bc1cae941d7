// Stops sampling the pixels that are clean enough. They are judged at fixed numbers of samples, so
// which ones stop does not depend on how the work is cut into waves.
#pragma once

#include "render/film/film.h"

// A pass must end at this number of samples, and the check then be made.
uint32_t converge_next_check(const film *f);
void converge_check(film *f, const tracer *t);
