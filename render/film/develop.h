// Turning a film into the channels that a caller reads.
#pragma once

#include "render/denoise/denoiser.h"
#include "render/film/channel.h"
#include "render/film/film.h"

// Fills the channels whose buffers are not empty. Of `finish`, the exposure and the tone map are
// read. Denoises with `filter`, unless that is NULL.
bool film_develop(const film *f, const tracer *t, const render_settings *finish, denoiser *filter,
                  const device_buffer results[CHANNEL_COUNT], failure *why);
