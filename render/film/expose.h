// Exposing a film, a wave at a time.
#pragma once

#include "render/film/film.h"

// Clears a film whose view, settings and mode have been set. `most_wave_paths` may be 0, for no
// limit.
void film_start(film *f, tracer *t, const scene *s, uint32_t most_wave_paths);
// Adds one wave towards `sample_goal`, sized to take about `wave_seconds`, which may be INFINITY. A
// pass over the pixels takes as few waves as it can, or as many as fit in `pass_seconds`.
void film_expose(film *f, tracer *t, uint32_t sample_goal, double wave_seconds,
                 double pass_seconds);
