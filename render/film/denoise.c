#include "render/film/denoise.h"

#include "device/path/tonemap.h"
#include "render/film/oidn.h"
#include "scene/images/write.h"

struct denoiser {
    oidn_library oidn;
    void *device;
};

static bool check_device(const denoiser *d, failure *why) {
    const char *message = NULL;
    return d->oidn.GetDeviceError(d->device, &message) == 0 ||
           FAIL(why, STATUS_DEVICE, "Open Image Denoise: %s", message ? message : "failed");
}

bool denoiser_open(denoiser **opened, failure *why) {
    denoiser *d = calloc(1, sizeof *d);
    if (!d)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = oidn_load(&d->oidn, why);
    if (ok && (d->device = d->oidn.NewDevice(OIDN_DEVICE_TYPE_CPU))) {
        // Pinned threads would pile up on the same cores when several renders share a machine.
        d->oidn.SetDeviceBool(d->device, "setAffinity", false);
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

static size_t pixel_count(const image *picture) {
    return (size_t)picture->width * picture->height;
}

bool noisy_picture_read(renderer *r, const render_settings *settings, noisy_picture *noisy,
                        failure *why) {
    *noisy = (noisy_picture){.settings = *settings};
    if (!renderer_read_linear(r, &noisy->linear, why))
        return false;
    noisy->guides = malloc(pixel_count(&noisy->linear) * sizeof *noisy->guides);
    return noisy->guides ? renderer_read_guides(r, noisy->guides, why) : FAIL_OUT_OF_MEMORY(why);
}

void noisy_picture_free(noisy_picture *noisy) {
    image_free(&noisy->linear);
    free(noisy->guides);
    noisy->guides = NULL;
}

// Filters the first three channels of `pixels` in place.
static bool run_filter(denoiser *d, const image *size, vec4 *pixels, guide_pixel *guides,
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
static bool denoise_shadow(denoiser *d, const noisy_picture *noisy, vec4 *pixels, failure *why) {
    const float paleness = 0.5f;
    size_t count = pixel_count(&noisy->linear);
    vec4 *light = calloc(count + 1, sizeof *light);
    guide_pixel *guides = calloc(count + 1, sizeof *guides);
    bool ok = (light && guides) || FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; ok && i < count; i++) {
        float lit = paleness * (1.0f - pixels[i].w), bare = 1.0f - noisy->guides[i].coverage;
        light[i] = v4(lit, lit, lit, 0.0f);
        guides[i] = (guide_pixel){v3_all(paleness * bare), v3(0.0f, bare, 0.0f), bare};
    }
    ok = ok && run_filter(d, &noisy->linear, light, guides, why);
    for (size_t i = 0; ok && i < count; i++)
        if (noisy->guides[i].coverage < 1.0f)
            pixels[i].w = clampf(1.0f - v3_mean(v4_xyz(light[i])) / paleness,
                                 minf(noisy->guides[i].coverage, pixels[i].w), 1.0f);
    free(light);
    free(guides);
    return ok;
}

static bool denoise_pixels(denoiser *d, const noisy_picture *noisy, vec4 *pixels, failure *why) {
    const render_settings *settings = &noisy->settings;
    const vec4 *before = noisy->linear.pixels;
    memcpy(pixels, before, image_byte_count(&noisy->linear));
    if (!run_filter(d, &noisy->linear, pixels, noisy->guides, why))
        return false;
    // The filter's faint glow around an object would show once alpha is divided out.
    for (size_t i = 0; settings->transparent && i < pixel_count(&noisy->linear); i++)
        if (noisy->guides[i].coverage == 0.0f)
            pixels[i] = before[i];
    return !(settings->transparent && settings->ground) || denoise_shadow(d, noisy, pixels, why);
}

static bool denoise_into(denoiser *d, const noisy_picture *noisy, float *linear, uint8_t *display,
                         failure *why) {
    image clean = {0};
    bool ok =
        image_create(&clean, noisy->linear.width, noisy->linear.height, PIXELS_RGBA32F, why) &&
        denoise_pixels(d, noisy, clean.pixels, why);
    if (ok && linear)
        memcpy(linear, clean.pixels, image_byte_count(&clean));
    float gain = exp2f(noisy->settings.exposure);
    for (size_t i = 0; ok && display && i < pixel_count(&clean); i++) {
        uint32_t shown = display_pixel(((vec4 *)clean.pixels)[i], gain, noisy->settings.tonemap);
        memcpy(display + 4 * i, &shown, sizeof shown);
    }
    image_free(&clean);
    return ok;
}

bool denoise(denoiser *d, const noisy_picture *noisy, pixel_format format, image *picture,
             failure *why) {
    image_free(picture);
    return image_create(picture, noisy->linear.width, noisy->linear.height, format, why) &&
           denoise_into(d, noisy, image_floats(picture), image_bytes(picture), why);
}

bool denoise_film(denoiser *d, renderer *r, const render_settings *settings, float *linear,
                  uint8_t *display, failure *why) {
    noisy_picture noisy;
    bool ok = noisy_picture_read(r, settings, &noisy, why) &&
              denoise_into(d, &noisy, linear, display, why);
    noisy_picture_free(&noisy);
    return ok;
}
