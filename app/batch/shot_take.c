// Rendering a view, and bringing the result to the host.
#include "app/batch/id_table.h"
#include "app/batch/shot.h"
#include "render/api/handles.h"

// With a denoiser the pixels stay on the film, so that a writing thread can do that slow work.
static bool render_picture(raysmith_renderer *r, const shot_desc *desc, shot *taken, failure *why) {
    raysmith_render_desc render = desc->render;
    render.seconds = desc->options->seconds;
    if (!taken->denoiser) {
        render.linear = image_floats(&taken->picture);
        render.display = image_bytes(&taken->picture);
    }
    raysmith_error error;
    raysmith_status outcome = raysmith_render(r, desc->scene, &render, &error);
    taken->cancelled = outcome == RAYSMITH_CANCELLED;
    if (outcome != RAYSMITH_OK && !taken->cancelled)
        return fail_with(why, &error);
    return !taken->denoiser ||
           noisy_picture_read(r->inner, &desc->scene->contents.settings, &taken->noisy, why);
}

static bool read_maps(renderer *r, const scene *s, shot *taken, failure *why) {
    size_t pixels = (size_t)taken->picture.width * taken->picture.height;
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
           (!taken->maps[AOV_ID] || id_table_encode(s, &taken->id_table, why));
}

bool shot_take(raysmith_renderer *r, const shot_desc *desc, shot *taken, failure *why) {
    const scene *s = &desc->scene->contents;
    uint32_t width = desc->render.width, height = desc->render.height;
    pixel_format format;
    *taken = (shot){.options = *desc->options};
    bool ok = image_file_pixels(desc->path, &format, why) &&
              (!s->settings.denoise || denoiser_open(&taken->denoiser, why)) &&
              film_check_size(width, height, why) &&
              image_create(&taken->picture, width, height, format, why) &&
              render_picture(r, desc, taken, why) && read_maps(r->inner, s, taken, why);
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
        !denoise(taken->denoiser, &taken->noisy, taken->picture.format, &taken->picture, why))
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
