#include "render/denoise.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#include "device/path/tonemap.h"

#define LIBRARY_NAME "libOpenImageDenoise.so.2"

// The part of the library's version 2 interface that is used here, so that building needs none of
// its files. Devices and filters are opaque pointers.
enum {
    OIDN_DEVICE_TYPE_CPU = 1,
    OIDN_FORMAT_FLOAT3 = 3
};

#define OIDN_FUNCTIONS(FUNCTION)                                                                   \
    FUNCTION(void *, NewDevice, (int type))                                                        \
    FUNCTION(void, SetDeviceBool, (void *device, const char *name, bool value))                    \
    FUNCTION(void, CommitDevice, (void *device))                                                   \
    FUNCTION(int, GetDeviceError, (void *device, const char **message))                            \
    FUNCTION(void, ReleaseDevice, (void *device))                                                  \
    FUNCTION(void *, NewFilter, (void *device, const char *type))                                  \
    FUNCTION(void, SetSharedFilterImage,                                                           \
             (void *filter, const char *name, void *pixels, int format, size_t width,              \
              size_t height, size_t offset, size_t pixel_stride, size_t row_stride))               \
    FUNCTION(void, SetFilterBool, (void *filter, const char *name, bool value))                    \
    FUNCTION(void, CommitFilter, (void *filter))                                                   \
    FUNCTION(void, ExecuteFilter, (void *filter))                                                  \
    FUNCTION(void, ReleaseFilter, (void *filter))

struct denoiser {
    void *device;
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator takes none
#define DECLARE(result, name, parameters) result(*name) parameters;
    OIDN_FUNCTIONS(DECLARE)
};

// It is never closed, since its threads outlive its devices.
static void *open_library(void) {
    const char *named = getenv("RAYSMITH_OIDN"), *conda = getenv("CONDA_PREFIX");
    if (named && *named)
        return dlopen(named, RTLD_NOW);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/" LIBRARY_NAME, conda ? conda : "");
    void *library = conda ? dlopen(path, RTLD_NOW) : NULL;
    return library ? library : dlopen(LIBRARY_NAME, RTLD_NOW);
}

static bool find_functions(denoiser *d, failure *why) {
    void *library = open_library();
    bool found = library;
#define FIND(result, name, parameters)                                                             \
    found = found && (*(void **)&d->name = dlsym(library, "oidn" #name));
    OIDN_FUNCTIONS(FIND)
    return found || FAIL(why, STATUS_DEVICE,
                         "denoising needs Open Image Denoise 2 (%s)\n"
                         "Get it with `conda install -c conda-forge openimagedenoise`, or from "
                         "openimagedenoise.org, and set RAYSMITH_OIDN to the path of " LIBRARY_NAME
                         " unless its Conda environment is active.",
                         dlerror());
}

static bool check_device(const denoiser *d, failure *why) {
    const char *message = NULL;
    return d->GetDeviceError(d->device, &message) == 0 ||
           FAIL(why, STATUS_DEVICE, "Open Image Denoise: %s", message ? message : "failed");
}

bool denoiser_open(denoiser **opened, failure *why) {
    denoiser *d = calloc(1, sizeof *d);
    if (!d)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = find_functions(d, why);
    if (ok && (d->device = d->NewDevice(OIDN_DEVICE_TYPE_CPU))) {
        // Pinned threads would pile up on the same cores when several renders share a machine.
        d->SetDeviceBool(d->device, "setAffinity", false);
        d->CommitDevice(d->device);
    }
    if (ok && check_device(d, why)) {
        *opened = d;
        return true;
    }
    denoiser_close(d);
    return false;
}

void denoiser_close(denoiser *d) {
    if (d && d->device)
        d->ReleaseDevice(d->device);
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
static bool run_filter(denoiser *d, const noisy_picture *noisy, vec4 *pixels, bool is_radiance,
                       failure *why) {
    const struct {
        const char *name;
        void *first;
        size_t stride;
    } images[] = {{"color", pixels, sizeof *pixels},
                  {"output", pixels, sizeof *pixels},
                  {"albedo", &noisy->guides->albedo, sizeof *noisy->guides},
                  {"normal", &noisy->guides->normal, sizeof *noisy->guides}};
    void *filter = d->NewFilter(d->device, "RT");
    if (filter) {
        for (size_t i = 0; i < COUNT_OF(images); i++)
            d->SetSharedFilterImage(filter, images[i].name, images[i].first, OIDN_FORMAT_FLOAT3,
                                    noisy->linear.width, noisy->linear.height, 0, images[i].stride,
                                    0);
        d->SetFilterBool(filter, "hdr", is_radiance);
        d->CommitFilter(filter);
        d->ExecuteFilter(filter);
        d->ReleaseFilter(filter);
    }
    return check_device(d, why);
}

// On a transparent ground the shadow, and so its noise, is in the alpha. The filter sees it as a
// white floor, and is believed only where no object is in the way.
static bool denoise_shadow(denoiser *d, const noisy_picture *noisy, vec4 *pixels, failure *why) {
    size_t count = pixel_count(&noisy->linear);
    vec4 *floor = malloc(count * sizeof *floor);
    if (!floor)
        return FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; i < count; i++) {
        float light = 1.0f - pixels[i].w;
        floor[i] = v4(light, light, light, 0.0f);
    }
    bool ok = run_filter(d, noisy, floor, false, why);
    for (size_t i = 0; ok && i < count; i++)
        if (noisy->guides[i].coverage == 0.0f)
            pixels[i].w = clampf(1.0f - v3_mean(v4_xyz(floor[i])), 0.0f, 1.0f);
    free(floor);
    return ok;
}

static bool denoise_pixels(denoiser *d, const noisy_picture *noisy, vec4 *pixels, failure *why) {
    const render_settings *settings = &noisy->settings;
    const vec4 *before = noisy->linear.pixels;
    memcpy(pixels, before, image_byte_count(&noisy->linear));
    if (!run_filter(d, noisy, pixels, true, why))
        return false;
    // The filter's faint glow around an object would show once alpha is divided out.
    for (size_t i = 0; settings->transparent && i < pixel_count(&noisy->linear); i++)
        if (noisy->guides[i].coverage == 0.0f)
            pixels[i] = before[i];
    return !(settings->transparent && settings->ground) || denoise_shadow(d, noisy, pixels, why);
}

bool denoise(denoiser *d, const noisy_picture *noisy, pixel_format format, image *picture,
             failure *why) {
    uint32_t width = noisy->linear.width, height = noisy->linear.height;
    image clean = {0};
    image_free(picture);
    bool ok = image_create(&clean, width, height, PIXELS_RGBA32F, why) &&
              denoise_pixels(d, noisy, clean.pixels, why);
    if (ok && format == PIXELS_RGBA32F) {
        *picture = clean;
        return true;
    }
    ok = ok && image_create(picture, width, height, PIXELS_RGBA8, why);
    float gain = exp2f(noisy->settings.exposure);
    for (size_t i = 0; ok && i < pixel_count(&clean); i++)
        ((uint32_t *)picture->pixels)[i] =
            display_pixel(((const vec4 *)clean.pixels)[i], gain, noisy->settings.tonemap);
    image_free(&clean);
    return ok;
}
