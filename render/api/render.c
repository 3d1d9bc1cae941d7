// Rendering into the caller's memory.
#include "render/api/handles.h"
#include "render/film/denoise.h"
#include "scene/file/schema.h"
#include "scene/util/clock.h"

#define SECONDS_PER_STEP 0.1

static bool check_desc(const raysmith_render_desc *desc, failure *why) {
    if (minu(desc->width, desc->height) == 0 || maxu(desc->width, desc->height) > MAX_IMAGE_SIDE)
        return FAIL(why, STATUS_USAGE, "width and height must be from 1 to %u, not %u and %u",
                    (unsigned)MAX_IMAGE_SIDE, desc->width, desc->height);
    if (desc->samples > MAX_SAMPLES)
        return FAIL(why, STATUS_USAGE, "samples must be at most %u, not %u", MAX_SAMPLES,
                    desc->samples);
    return film_check_size(desc->width, desc->height, why) &&
           (desc->seconds >= 0 || FAIL(why, STATUS_USAGE, "seconds is negative or not a number"));
}

static bool take_samples(renderer *r, const raysmith_render_desc *desc, uint32_t wanted,
                         bool *cancelled, failure *why) {
    double deadline = clock_seconds() + (desc->seconds > 0.0 ? desc->seconds : INFINITY);
    while (!*cancelled && renderer_get_stats(r).samples < wanted) {
        double left = deadline - clock_seconds();
        // Out of time, the pass under way is finished, so that all pixels have the same samples.
        if (left <= 0.0)
            wanted = maxu((uint32_t)ceil(renderer_get_stats(r).mean_samples), 1);
        if (!renderer_advance(r, wanted,
                              left > 0.0 ? fmin(left, SECONDS_PER_STEP) : SECONDS_PER_STEP, why))
            return false;
        *cancelled =
            desc->progress && !desc->progress(desc->context, renderer_get_stats(r).mean_samples);
    }
    *cancelled &= renderer_get_stats(r).samples < wanted;
    return true;
}

static bool read_pixels(renderer *r, const raysmith_render_desc *desc,
                        const render_settings *settings, denoiser *filter, failure *why) {
    image linear = {desc->width, desc->height, PIXELS_RGBA32F, desc->linear};
    image display = {desc->width, desc->height, PIXELS_RGBA8, desc->display};
    if (filter)
        return denoise_film(filter, r, settings, desc->linear, desc->display, why);
    return (!desc->linear || renderer_read_linear(r, &linear, why)) &&
           (!desc->display ||
            renderer_read_display(r, settings->exposure, settings->tonemap, &display, why));
}

static bool render_view(raysmith_renderer *handle, const raysmith_scene *shown,
                        const raysmith_render_desc *desc, bool *cancelled, failure *why) {
    const scene *s = &shown->contents;
    camera view = s->camera;
    render_settings settings = s->settings;
    settings.width = desc->width;
    settings.height = desc->height;
    settings.samples = desc->samples ? desc->samples : settings.samples;
    denoiser *filter = NULL;
    bool denoises = settings.denoise && (desc->linear || desc->display);
    bool ok = check_desc(desc, why) &&
              (!desc->camera || camera_from_public(desc->camera, &view, why)) &&
              (!denoises || denoiser_open(&filter, why)) &&
              renderer_follow(handle, shown, settings_path_count(&settings), why) &&
              renderer_start(handle->inner, s, &view, &settings, VIEW_SHADED, why) &&
              take_samples(handle->inner, desc, settings.samples, cancelled, why) &&
              read_pixels(handle->inner, desc, &settings, filter, why);
    denoiser_close(filter);
    return ok;
}

raysmith_status raysmith_render(raysmith_renderer *renderer, const raysmith_scene *scene,
                                const raysmith_render_desc *desc, raysmith_error *error) {
    failure why;
    bool cancelled = false;
    bool ok = GIVEN(renderer, &why) && GIVEN(scene, &why) && GIVEN(desc, &why) &&
              render_view(renderer, scene, desc, &cancelled, &why);
    if (!ok || !cancelled)
        return renderer_conclude(renderer, ok, &why, error);
    if (error)
        *error = (raysmith_error){RAYSMITH_CANCELLED, "the render was cancelled"};
    return RAYSMITH_CANCELLED;
}
