// Stops sampling the pixels that are clean enough. They are judged at fixed numbers of samples, so
// which ones stop does not depend on how the work is cut into waves.
#include "render/renderer_state.h"

enum {
    FIRST_CHECK = 8 // only notes the picture; pixels can stop from twice this on
};

uint32_t converge_next_check(const renderer *r) {
    if (r->settings.noise == 0.0f)
        return UINT32_MAX;
    uint64_t check = FIRST_CHECK;
    while (check <= r->progress.samples)
        check *= 2;
    return check < UINT32_MAX ? (uint32_t)check : UINT32_MAX;
}

// Keeps the order of the pixels, so that neighbours still share a warp.
static void drop_quiet_pixels(renderer *r, converge_args *args) {
    uint32_t *live = &r->progress.live_pixels;
    device_buffer ranks = device_alloc(r->dev, (*live + 1) * sizeof(uint32_t));
    device_buffer total = buffer_slice(ranks, *live * sizeof(uint32_t), sizeof(uint32_t));
    device_buffer noisy = device_alloc(r->dev, *live * sizeof(uint32_t));
    args->ranks = ranks.address;
    args->noisy = noisy.address;
    device_fill(r->dev, total, 0);
    launch_mark_noisy(r->dev, work_exactly(*live), args);
    device_scan(r->dev, ranks, *live + 1);
    launch_list_noisy(r->dev, work_exactly(*live), args);
    device_download(r->dev, live, total, sizeof *live);
    device_free(r->dev, &ranks);
    device_free(r->dev, &r->convergence.live_pixels);
    r->convergence.live_pixels = noisy;
}

void converge_check(renderer *r) {
    convergence *state = &r->convergence;
    size_t pixels = (size_t)r->settings.width * r->settings.height;
    device_resize(r->dev, &state->earlier, pixels * sizeof(vec4));
    device_resize(r->dev, &state->squared_errors, pixels * sizeof(float));
    converge_args args = {.wave = renderer_job(r, 0, 0).desc,
                          .film = renderer_film(r),
                          .gain = exp2f(r->settings.exposure),
                          .threshold = r->settings.noise,
                          .is_first = r->progress.samples == FIRST_CHECK,
                          .earlier = state->earlier.address,
                          .squared_errors = state->squared_errors.address};
    args.wave.pixels = state->live_pixels.address;
    launch_measure_noise(r->dev, work_exactly(r->progress.live_pixels), &args);
    if (!args.is_first)
        drop_quiet_pixels(r, &args);
}

void convergence_free(convergence *state, device *dev) {
    device_free(dev, &state->live_pixels);
    device_free(dev, &state->earlier);
    device_free(dev, &state->squared_errors);
}
