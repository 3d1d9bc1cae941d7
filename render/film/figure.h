// The launch order for a figure's background, wires, ground and catchers.
#pragma once

#include "render/film/film.h"

bool figure_catches_shadows(const film *f, const tracer *t);
void figure_start(film *f, tracer *t, const scene *s);
// Comes before wave_trace, and starts the job if there are catchers. Returns the rays that it
// casts.
uint64_t figure_mirror_wave(const film *f, const tracer *t, const wave_job *job);
// Follows wave_trace. Takes over the queues' counters, and returns the rays that wave_read_counts
// will therefore miss.
uint64_t figure_dress_wave(const film *f, const tracer *t, const wave_job *job);
