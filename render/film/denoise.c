#include "render/film/denoise.h"

#include <stdlib.h>

#include "render/film/oidn.h"
#include "scene/util/array.h"

struct denoiser {
    oidn_library oidn;
    void *device;
};

static bool check_device(const denoiser *d, failure *why) {
    const char *message = NULL;
    return d->oidn.GetDeviceError(d->device, &message) == 0 ||
           FAIL(why, STATUS_DEVICE, "Open Image Denoise: %s", message ? message : "failed");
}

bool denoiser_open(uint32_t threads, denoiser **opened, failure *why) {
    denoiser *d = calloc(1, sizeof *d);
    if (!d)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = oidn_load(&d->oidn, why);
    if (ok && (d->device = d->oidn.NewDevice(OIDN_DEVICE_TYPE_CPU))) {
        // Pinned threads would pile up on the same cores when several renders share a machine.
        d->oidn.SetDeviceBool(d->device, "setAffinity", false);
        d->oidn.SetDeviceInt(d->device, "numThreads", (int)threads);
        d->oidn.CommitDevice(d->device);
    }
    if (ok && check_device(d, why)) {
        *opened = d;
        return true;
    }
    char runtime[PATH_MAX];
    if (oidn_find_newer_runtime(runtime))
        failure_set(why, STATUS_DEVICE,
                    "Open Image Denoise needs a newer C++ runtime than this program has loaded; "
                    "start the program with LD_PRELOAD=%s",
                    runtime);
    denoiser_close(d);
    return false;
}

void denoiser_close(denoiser *d) {
    if (d && d->device)
        d->oidn.ReleaseDevice(d->device);
    free(d);
}

// Filters the first three channels of `pixels` in place.
static bool run_filter(denoiser *d, const render_settings *size, vec4 *pixels, guide_pixel *guides,
                       failure *why) {
    const struct {
        const char *name;
        void *first;
        size_t stride;
    } images[] = {{"color", pixels, sizeof *pixels},
                  {"output", pixels, sizeof *pixels},
                  {"albedo", &guides->albedo, sizeof *guides},
                  {"normal", &guides->normal, sizeof *guides}};
    void *filter = d->oidn.NewFilter(d->device, "RT");
    if (filter) {
        for (size_t i = 0; i < COUNT_OF(images); i++)
            d->oidn.SetSharedFilterImage(filter, images[i].name, images[i].first,
                                         OIDN_FORMAT_FLOAT3, size->width, size->height, 0,
                                         images[i].stride, 0);
        d->oidn.SetFilterBool(filter, "hdr", true);
        d->oidn.CommitFilter(filter);
        d->oidn.ExecuteFilter(filter);
        d->oidn.ReleaseFilter(filter);
    }
    return check_device(d, why);
}

// On a transparent ground the shadow, and so its noise, is in the alpha. The filter is shown that
// as black objects on a pale floor.
static bool denoise_shadow(denoiser *d, const render_settings *settings, const guide_pixel *given,
                           vec4 *pixels, failure *why) {
    const float paleness = 0.5f;
    size_t count = (size_t)settings->width * settings->height;
    vec4 *light = calloc(count + 1, sizeof *light);
    guide_pixel *guides = calloc(count + 1, sizeof *guides);
    bool ok = (light && guides) || FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; ok && i < count; i++) {
        float lit = paleness * (1.0f - pixels[i].w), bare = 1.0f - given[i].coverage;
        light[i] = v4(lit, lit, lit, 0.0f);
        guides[i] = (guide_pixel){v3_all(paleness * bare), v3(0.0f, bare, 0.0f), bare};
    }
    ok = ok && run_filter(d, settings, light, guides, why);
    for (size_t i = 0; ok && i < count; i++)
        if (given[i].coverage < 1.0f)
            pixels[i].w = clampf(1.0f - v3_mean(v4_xyz(light[i])) / paleness,
                                 minf(given[i].coverage, pixels[i].w), 1.0f);
    free(light);
    free(guides);
    return ok;
}

bool denoise(denoiser *d, const render_settings *settings, const vec4 *noisy, guide_pixel *guides,
             vec4 *clean, failure *why) {
    size_t count = (size_t)settings->width * settings->height;
    memcpy(clean, noisy, count * sizeof *clean);
    if (!run_filter(d, settings, clean, guides, why))
        return false;
    // The filter's faint glow around an object would show once alpha is divided out.
    for (size_t i = 0; settings->transparent && i < count; i++)
        if (guides[i].coverage == 0.0f)
            clean[i] = noisy[i];
    return !(settings->transparent && settings->ground) ||
           denoise_shadow(d, settings, guides, clean, why);
}
