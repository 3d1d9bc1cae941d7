#include "render/film/converge.h"

enum {
    FIRST_CHECK = 8 // only notes the picture; pixels can stop from twice this on
};

uint32_t converge_next_check(const film *f) {
    if (f->settings.noise == 0.0f)
        return UINT32_MAX;
    uint64_t check = FIRST_CHECK;
    while (check <= f->progress.samples)
        check *= 2;
    return check < UINT32_MAX ? (uint32_t)check : UINT32_MAX;
}

// Keeps the order of the pixels, so that neighbours still share a warp.
static void drop_quiet_pixels(film *f, const tracer *t, converge_args *args) {
    uint32_t *live = &f->progress.live_pixels;
    device_buffer ranks = device_alloc(t->dev, (*live + 1) * sizeof(uint32_t));
    device_buffer noisy = device_alloc(t->dev, *live * sizeof(uint32_t));
    args->ranks = ranks.address;
    args->noisy = noisy.address;
    launch_mark_noisy(t->dev, work_exactly(*live), args);
    uint32_t noisy_count = device_scan_total(t->dev, ranks, *live);
    launch_list_noisy(t->dev, work_exactly(*live), args);
    *live = noisy_count;
    device_free(t->dev, &ranks);
    device_free(t->dev, &f->convergence.live_pixels);
    f->convergence.live_pixels = noisy;
}

void converge_check(film *f, const tracer *t) {
    convergence *state = &f->convergence;
    size_t pixels = film_pixel_count(f);
    device_resize(t->dev, &state->earlier, pixels * sizeof(vec4));
    device_resize(t->dev, &state->squared_errors, pixels * sizeof(float));
    converge_args args = {.wave = film_job(f, t, 0, 0).desc,
                          .film = film_get_view(f),
                          .gain = exp2f(f->settings.exposure),
                          .threshold = f->settings.noise,
                          .is_first = f->progress.samples == FIRST_CHECK,
                          .earlier = state->earlier.address,
                          .squared_errors = state->squared_errors.address};
    args.wave.pixels = state->live_pixels.address;
    launch_measure_noise(t->dev, work_exactly(f->progress.live_pixels), &args);
    if (!args.is_first)
        drop_quiet_pixels(f, t, &args);
}
