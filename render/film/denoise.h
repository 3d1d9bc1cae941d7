// Denoising with Intel Open Image Denoise, which is looked for only when it is asked for.
#pragma once

#include "device/data/figure_args.h"
#include "scene/settings.h"

typedef struct denoiser denoiser;

// Where the library is absent, fails with STATUS_DEVICE and says how to get it.
bool denoiser_open(uint32_t threads, denoiser **opened, failure *why);
void denoiser_close(denoiser *d);

// Each array has a value for every pixel of a picture that was rendered with `settings`.
bool denoise(denoiser *d, const render_settings *settings, const vec4 *noisy, guide_pixel *guides,
             vec4 *clean, failure *why);
