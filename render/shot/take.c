// Sampling a view, and bringing the result to the host.
#include "render/image_write.h"
#include "render/shot.h"
#include "scene/util/clock.h"

#define SECONDS_PER_STEP 0.1

static bool take_samples(renderer *r, const shot_desc *desc, shot *taken, failure *why) {
    uint32_t wanted = desc->settings->samples;
    double limit = desc->options->seconds > 0.0 ? desc->options->seconds : INFINITY;
    double deadline = clock_seconds() + limit;
    while (!taken->cancelled && renderer_get_stats(r).samples < wanted) {
        double left = deadline - clock_seconds();
        // Out of time, the pass under way is finished, so that all pixels have the same samples.
        if (left <= 0.0)
            wanted = maxu((uint32_t)ceil(renderer_get_stats(r).mean_samples), 1);
        if (!renderer_advance(r, wanted,
                              left > 0.0 ? fmin(left, SECONDS_PER_STEP) : SECONDS_PER_STEP, why))
            return false;
        taken->cancelled =
            desc->watcher && !desc->watcher(desc->context, renderer_get_stats(r).mean_samples);
    }
    taken->stats = renderer_get_stats(r);
    taken->cancelled &= taken->stats.samples < wanted;
    return true;
}

bool shot_take(renderer *r, const shot_desc *desc, shot *taken, failure *why) {
    const render_settings *settings = desc->settings;
    pixel_format format;
    *taken = (shot){0};
    bool ok =
        image_file_pixels(desc->path, &format, why) &&
        renderer_start(r, desc->scene, desc->view, settings, VIEW_SHADED, why) &&
        take_samples(r, desc, taken, why) &&
        (format == PIXELS_RGBA8
             ? renderer_read_display(r, settings->exposure, settings->tonemap, &taken->picture, why)
             : renderer_read_linear(r, &taken->picture, why));
    if (!ok)
        shot_free(taken);
    return ok;
}

void shot_free(shot *taken) {
    image_free(&taken->picture);
    *taken = (shot){0};
}
