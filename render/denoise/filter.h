// Open Image Denoise's filter, on a device's buffers. It runs on that device's GPU where the
// library can, and on the CPU otherwise.
#pragma once

#include "device/device.h"
#include "render/denoise/oidn.h"

// In the picture's rows: vec4s, of which the fourth channel is unused, and feature_pixels.
typedef struct filter_images {
    device_buffer noisy, features, clean;
} filter_images;

typedef struct noise_filter {
    device *dev;
    bool is_on_gpu;
    oidn_library oidn;
    void *oidn_device, *oidn_filter;
    // Copies of the images, where they are on a GPU and the filter is not. Else NULL.
    char *host_copies;
    size_t host_bytes;
} noise_filter;

// Where the library is absent, fails with STATUS_DEVICE and says how to get it. Close it either
// way, and before `dev`.
bool filter_open(noise_filter *filter, device *dev, uint32_t threads, failure *why);
void filter_close(noise_filter *filter);

// Slow only when the size is not the last one.
bool filter_bind(noise_filter *filter, const filter_images *images, uint32_t width, uint32_t height,
                 failure *why);
// Filters the images that were last bound, after the device's earlier work.
bool filter_run(noise_filter *filter, const filter_images *images, failure *why);
