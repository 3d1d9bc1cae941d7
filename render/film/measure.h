// Reading what the camera first meets in each pixel.
#pragma once

#include "render/film/channel.h"
#include "render/film/film.h"

// Fills those of the maps, and of CHANNEL_object, whose buffers are not empty.
void film_measure(const film *f, const tracer *t, const device_buffer results[CHANNEL_COUNT]);
// `point` is in [0, 1] from the top left.
pick film_pick(const film *f, const tracer *t, vec2 point);
