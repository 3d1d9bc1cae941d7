// When a film's guide learns. The samples come in stages: a trial with no guide, lessons that each
// use one guide and teach the next, a trial of the last guide, and then all the rest, by the way
// that did better. A picture that is quiet in its first trial waits before its lessons. Where each
// stage begins depends on the picture alone, so how the work is cut into calls changes no pixel.
#pragma once

#include "render/film/film.h"

// The samples before this one are taken with no guide. A film of several views never has one, so it
// must stop here to give each view the bytes that it has alone.
uint32_t lessons_first_sample(const render_settings *settings, const tracer *t);

// Forgets any guide, and begins the first stage.
void lessons_start(film *f, const tracer *t);
// Ends a stage and begins the next, if the film's samples have come so far.
void lessons_catch_up(film *f, tracer *t);

// The most that one wave may have.
uint32_t lessons_most_paths(const film *f);
void lessons_guide_job(const film *f, wave_job *job);
// Learns from a wave that has been traced, if this is a lesson.
void lessons_take(film *f, const tracer *t, const wave_job *job);
// Has the film's noise noted, if this is a trial.
void lessons_watch_film(const film *f, add_to_film_args *args);
