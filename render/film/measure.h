// Reading what the camera first meets in each pixel.
#pragma once

#include "render/film/channel.h"
#include "render/film/film.h"

// The ray through the centre of each pixel, which stops where the setting `solid` says.
wave_job film_centre_rays(const film *f, const tracer *t);
// Fills those of the channels before CHANNEL_linear whose buffers are not empty.
void film_measure(const film *f, const tracer *t, const device_buffer results[CHANNEL_COUNT]);
// `point` is in [0, 1] from the top left.
pick film_pick(const film *f, const tracer *t, vec2 point);
