#include "render/denoise/denoiser.h"

#include <stdlib.h>

#include "render/denoise/features.h"
#include "render/denoise/filter.h"
#include "render/film/figure.h"
#include "scene/util/clock.h"

enum {
    // One for each pixel of 1920×1080. All the picture's samples would take several times as long
    // as the GPU's filter.
    GPU_FEATURE_PATHS = 1 << 21
};

struct denoiser {
    noise_filter filter;
    filter_images color;
    filter_images shadow; // empty unless there are shadows in the alpha
    double last_seconds;
};

static void resize_images(filter_images *images, device *dev, size_t pixels) {
    device_resize(dev, &images->noisy, pixels * sizeof(vec4));
    device_resize(dev, &images->features, pixels * sizeof(feature_pixel));
    device_resize(dev, &images->clean, pixels * sizeof(vec4));
}

bool denoiser_open(device *dev, uint32_t threads, denoiser **opened, failure *why) {
    denoiser *d = calloc(1, sizeof *d);
    if (!d)
        return FAIL_OUT_OF_MEMORY(why);
    if (!filter_open(&d->filter, dev, threads, why)) {
        denoiser_close(d);
        return false;
    }
    *opened = d;
    return true;
}

void denoiser_close(denoiser *d) {
    if (!d)
        return;
    resize_images(&d->color, d->filter.dev, 0);
    resize_images(&d->shadow, d->filter.dev, 0);
    filter_close(&d->filter);
    free(d);
}

bool denoiser_is_on_gpu(const denoiser *d) {
    return d->filter.is_on_gpu;
}

double denoiser_last_seconds(const denoiser *d) {
    return d->last_seconds;
}

static bool filter_color(denoiser *d, const film *f, const tracer *t, develop_film_args develop,
                         failure *why) {
    develop.linear = d->color.noisy.address;
    develop.display = (device_address){0};
    develop.has_background = false;
    launch_develop_film(t->dev, work_exactly(film_pixel_count(f)), &develop);
    film_find_features(f, t, d->filter.is_on_gpu ? GPU_FEATURE_PATHS : SIZE_MAX, d->color.features);
    return filter_run(&d->filter, &d->color, why);
}

static bool filter_shadow(denoiser *d, const film *f, const draw_shadow_args *args, failure *why) {
    launch_draw_shadow(d->filter.dev, work_exactly(film_pixel_count(f)), args);
    return filter_bind(&d->filter, &d->shadow, f->settings.width, f->settings.height, why) &&
           filter_run(&d->filter, &d->shadow, why);
}

bool denoiser_develop(denoiser *d, const film *f, const tracer *t, const develop_film_args *develop,
                      failure *why) {
    uint32_t pixels = film_pixel_count(f);
    bool has_shadow = develop->film.transparent && figure_catches_shadows(f, t);
    resize_images(&d->color, t->dev, pixels);
    resize_images(&d->shadow, t->dev, has_shadow ? pixels : 0);
    if (!device_finish(t->dev, why) ||
        !filter_bind(&d->filter, &d->color, f->settings.width, f->settings.height, why))
        return false;

    double start = clock_seconds();
    develop_denoised_args args = {.develop = *develop,
                                  .has_catchers = t->world.census.catchers > 0,
                                  .noisy = d->color.noisy.address,
                                  .clean = d->color.clean.address,
                                  .noisy_shadow = d->shadow.noisy.address,
                                  .clean_shadow = d->shadow.clean.address,
                                  .shadow_features = d->shadow.features.address};
    if (!filter_color(d, f, t, *develop, why) || (has_shadow && !filter_shadow(d, f, &args, why)))
        return false;
    launch_develop_denoised(t->dev, work_exactly(pixels), &args);
    d->last_seconds = clock_seconds() - start;
    return true;
}
