// Finding what lies under a point of a picture.
#pragma once

#include "render/film/film.h"
#include "render/query/results.h"

// (x, y) are each in [0, 1], from the top left.
pick film_pick(const film *f, const tracer *t, double x, double y);
