#include "render/film/develop.h"

#include "render/film/measure.h"

bool film_develop(const film *f, const tracer *t, const render_settings *finish, denoiser *filter,
                  const device_buffer results[CHANNEL_COUNT], failure *why) {
    film_measure(f, t, results);
    bool shaded = f->mode == VIEW_SHADED;
    develop_film_args args = {
        .width = f->settings.width,
        .height = f->settings.height,
        .exposed_pixels = f->progress.samples ? film_pixel_count(f) : f->progress.next_pixel,
        .curve = shaded ? finish->tonemap : TONEMAP_NONE,
        .gain = shaded ? exp2f(finish->exposure) : 1.0f,
        .film = film_get_view(f),
        .background = f->settings.background,
        .has_background = shaded && settings_have_background_color(&f->settings),
        .linear = results[CHANNEL_linear].address,
        .display = results[CHANNEL_display].address};
    if (filter)
        return denoiser_develop(filter, f, t, &args, why);
    if (results[CHANNEL_linear].bytes || results[CHANNEL_display].bytes)
        launch_develop_film(t->dev, work_exactly(film_pixel_count(f)), &args);
    return true;
}
