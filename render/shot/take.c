// Sampling a view, and bringing the result to the host.
#include "render/shot.h"
#include "render/shot/id_table.h"
#include "scene/util/clock.h"
#include "scene/util/files.h"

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

static bool read_picture(renderer *r, const render_settings *settings, shot *taken, failure *why) {
    if (taken->denoiser)
        return noisy_picture_read(r, settings, &taken->noisy, why);
    return taken->format == PIXELS_RGBA8
               ? renderer_read_display(r, settings->exposure, settings->tonemap, &taken->picture,
                                       why)
               : renderer_read_linear(r, &taken->picture, why);
}

static bool read_maps(renderer *r, const shot_desc *desc, shot *taken, failure *why) {
    size_t pixels = (size_t)desc->settings->width * desc->settings->height;
    bool any = false;
    for (uint32_t kind = 0; kind < AOV_COUNT; kind++) {
        if (!taken->options.aovs[kind])
            continue;
        any = true;
        taken->maps[kind] = malloc(pixels * aov_channels(kind) * sizeof(float));
        if (!taken->maps[kind])
            return FAIL_OUT_OF_MEMORY(why);
    }
    return (!any || renderer_read_aovs(r, taken->maps, why)) &&
           (!taken->maps[AOV_ID] || id_table_encode(desc->scene, &taken->id_table, why));
}

static bool check_keeps_alpha(const char *path, failure *why) {
    return path_has_extension(path, ".png") || path_has_extension(path, ".exr") ||
           FAIL(why, STATUS_USAGE, "%s: a transparent background needs .png or .exr", path);
}

bool shot_take(renderer *r, const shot_desc *desc, shot *taken, failure *why) {
    const render_settings *settings = desc->settings;
    *taken = (shot){.options = *desc->options};
    bool ok = image_file_pixels(desc->path, &taken->format, why) &&
              (!settings->transparent || check_keeps_alpha(desc->path, why)) &&
              (!settings->denoise || denoiser_open(&taken->denoiser, why)) &&
              renderer_start(r, desc->scene, desc->view, settings, VIEW_SHADED, why) &&
              take_samples(r, desc, taken, why) && read_picture(r, settings, taken, why) &&
              read_maps(r, desc, taken, why);
    if (!ok)
        shot_free(taken);
    return ok;
}

static void drop_noisy(shot *taken) {
    denoiser_close(taken->denoiser);
    taken->denoiser = NULL;
    noisy_picture_free(&taken->noisy);
}

bool shot_finish(shot *taken, failure *why) {
    if (taken->denoiser &&
        !denoise(taken->denoiser, &taken->noisy, taken->format, &taken->picture, why))
        return false;
    drop_noisy(taken);
    return true;
}

void shot_free(shot *taken) {
    image_free(&taken->picture);
    for (uint32_t kind = 0; kind < AOV_COUNT; kind++)
        free(taken->maps[kind]);
    free(taken->id_table.bytes);
    drop_noisy(taken);
    *taken = (shot){0};
}
