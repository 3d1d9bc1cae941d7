#include "render/film/develop.h"

#include "device/path/tonemap.h"
#include "render/film/measure.h"

static void develop(const film *f, const tracer *t, const render_settings *finish,
                    device_buffer linear, device_buffer display) {
    bool shaded = f->mode == VIEW_SHADED;
    develop_film_args args = {.width = f->settings.width,
                              .height = f->settings.height,
                              .exposed_pixels = f->progress.samples ? film_pixel_count(f)
                                                                    : f->progress.next_pixel,
                              .curve = shaded ? finish->tonemap : TONEMAP_NONE,
                              .gain = shaded ? exp2f(finish->exposure) : 1.0f,
                              .film = film_get_view(f),
                              .linear = linear.address,
                              .display = display.address};
    if (linear.bytes || display.bytes)
        launch_develop_film(t->dev, work_exactly(film_pixel_count(f)), &args);
}

// The filter runs on the host.
static bool develop_denoised(const film *f, const tracer *t, const render_settings *finish,
                             denoiser *filter, const device_buffer results[CHANNEL_COUNT],
                             failure *why) {
    size_t count = film_pixel_count(f);
    vec4 *noisy = calloc(count, sizeof *noisy), *clean = calloc(count, sizeof *clean);
    guide_pixel *guides = calloc(count, sizeof *guides);
    bool ok = (noisy && clean && guides) || FAIL_OUT_OF_MEMORY(why);
    if (ok) {
        device_buffer linear = device_alloc(t->dev, count * sizeof *noisy);
        develop(f, t, finish, linear, (device_buffer){0});
        device_download(t->dev, noisy, linear, linear.bytes);
        device_free(t->dev, &linear);
        film_read_guides(f, t, guides);
        ok = device_finish(t->dev, why) && denoise(filter, &f->settings, noisy, guides, clean, why);
    }
    if (ok) {
        uint32_t *shown = (uint32_t *)noisy; // which is no longer needed
        float gain = exp2f(finish->exposure);
        for (size_t i = 0; results[CHANNEL_display].bytes && i < count; i++)
            shown[i] = display_pixel(clean[i], gain, finish->tonemap);
        device_upload(t->dev, results[CHANNEL_linear], clean, results[CHANNEL_linear].bytes);
        device_upload(t->dev, results[CHANNEL_display], shown, results[CHANNEL_display].bytes);
    }
    free(noisy);
    free(clean);
    free(guides);
    return ok;
}

bool film_develop(const film *f, const tracer *t, const render_settings *finish, denoiser *filter,
                  const device_buffer results[CHANNEL_COUNT], failure *why) {
    film_measure(f, t, results);
    if (filter)
        return develop_denoised(f, t, finish, filter, results, why);
    develop(f, t, finish, results[CHANNEL_linear], results[CHANNEL_display]);
    return true;
}
