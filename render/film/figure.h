// The launch order for a figure's transparency, wires and ground.
#pragma once

#include "render/film/film.h"

void figure_start(film *f, tracer *t, const scene *s);
// Follows wave_trace. Takes over the queues' counters, and returns the rays that wave_count_rays
// will therefore miss.
uint64_t figure_dress_wave(const film *f, const tracer *t, const wave_job *job);
