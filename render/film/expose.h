// Exposing a film, a wave at a time.
#pragma once

#include "render/film/film.h"

// Clears a film whose view, settings and mode have been set, and aims the world's camera for it.
bool film_start(film *f, tracer *t, const scene *s, failure *why);
// Adds one wave towards `sample_goal`, sized to take about `seconds`, which may be INFINITY.
void film_expose(film *f, tracer *t, uint32_t sample_goal, double seconds);
