// Denoising with Intel Open Image Denoise, which is looked for only when it is asked for. A
// denoiser keeps its filter and its buffers from one picture to the next.
#pragma once

#include "render/film/film.h"

typedef struct denoiser denoiser;

// Where the library is absent, fails with STATUS_DEVICE and says how to get it.
bool denoiser_open(device *dev, uint32_t threads, denoiser **opened, failure *why);
// Before its device is closed.
void denoiser_close(denoiser *d);

bool denoiser_is_on_gpu(const denoiser *d);
// What the last picture took, less setting up for its size.
double denoiser_last_seconds(const denoiser *d);

// Does what the kernel develop_film does with `develop`, but denoised.
bool denoiser_develop(denoiser *d, const film *f, const tracer *t, const develop_film_args *develop,
                      failure *why);
