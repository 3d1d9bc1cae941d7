// The albedo and normals that tell the denoiser detail from noise.
#pragma once

#include "render/film/film.h"

// Fills a feature_pixel for each pixel, row by row, from the same rays as the film's first samples.
// Up to `paths` are spread evenly, and as many again over the pixels that lie on edges. No pixel
// gets none.
void film_find_features(const film *f, const tracer *t, size_t paths, device_buffer features);
