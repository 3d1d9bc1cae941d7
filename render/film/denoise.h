// Denoising with Intel Open Image Denoise, which is looked for only when it is asked for.
#pragma once

#include "render/renderer.h"

typedef struct denoiser denoiser;

// Where the library is absent, fails with STATUS_DEVICE and says how to get it.
bool denoiser_open(denoiser **opened, failure *why);
void denoiser_close(denoiser *d);

// A film's content, ready to be denoised on any thread.
typedef struct noisy_picture {
    image linear;
    guide_pixel *guides;
    render_settings settings;
} noisy_picture;

// `settings` are those that the renderer was started with. Free `noisy` even after a failure.
bool noisy_picture_read(renderer *r, const render_settings *settings, noisy_picture *noisy,
                        failure *why);
void noisy_picture_free(noisy_picture *noisy);

// Replaces `picture` by what renderer_read_linear or renderer_read_display would give, less the
// noise.
bool denoise(denoiser *d, const noisy_picture *noisy, pixel_format format, image *picture,
             failure *why);

// Reads the film and denoises it, into those of the two that are not NULL.
bool denoise_film(denoiser *d, renderer *r, const render_settings *settings, float *linear,
                  uint8_t *display, failure *why);
