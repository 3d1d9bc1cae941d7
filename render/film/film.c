#include "render/film/film.h"

double film_mean_samples(const film *f) {
    const film_progress *progress = &f->progress;
    return progress->samples +
           progress->pass_samples * (progress->next_pixel / fmax(progress->live_pixels, 1.0));
}

wave_job film_job(const film *f, const tracer *t, uint32_t first_pixel, uint32_t pixel_count) {
    wave_desc desc = {.width = f->settings.width,
                      .height = f->settings.height,
                      .view_count = f->view_count,
                      .pixels_a_world = f->views_a_world * f->settings.width * f->settings.height,
                      .instants = f->instants.counts,
                      .first_pixel = first_pixel,
                      .sample_count = 1,
                      .seed = f->settings.seed,
                      .bounces = f->settings.bounces,
                      .weight = 1.0f,
                      .is_plain = f->settings.integrator == INTEGRATOR_PLAIN,
                      .aims_shadows = t->world.lights.list.count > 0,
                      .ends_blind = world_is_dark_to_scattered_rays(&t->world)};
    return (wave_job){world_get_view(&t->world),
                      desc,
                      pixel_count,
                      .queued_bounces = t->queued_bounces,
                      .has_catchers = t->world.census.catchers > 0,
                      .has_splats = t->world.census.splats,
                      .has_glass = world_has_glass(&t->world),
                      .has_clear_glass = t->world.census.clear > 0,
                      .has_extended = t->world.census.extended > 0};
}

film_view film_get_view(const film *f) {
    return (film_view){f->pixels.address, f->figure_pixels.address, film_has_alpha(f)};
}

void convergence_free(convergence *state, device *dev) {
    device_free(dev, &state->live_pixels);
    device_free(dev, &state->earlier);
    device_free(dev, &state->squared_errors);
}

void film_forget_guide(film *f, device *dev) {
    guide_free(&f->guide, dev);
    device_free(dev, &f->lessons.unguided.swings);
    device_free(dev, &f->lessons.guided.swings);
}

void film_free(film *f, device *dev) {
    device_free(dev, &f->pixels);
    device_free(dev, &f->figure_pixels);
    device_free(dev, &f->categories);
    convergence_free(&f->convergence, dev);
    film_forget_guide(f, dev);
}
