#include "render/denoise/filter.h"

#include <stdlib.h>

#include "scene/util/array.h"

// Reading an error clears it. With no device, it is that of the attempt to make one.
static bool check_oidn(const noise_filter *filter, failure *why) {
    const char *message = NULL;
    return filter->oidn.GetDeviceError(filter->oidn_device, &message) == 0 ||
           FAIL(why, STATUS_DEVICE, "Open Image Denoise: %s", message ? message : "failed");
}

// Takes a new device, which is NULL if it could not be made, and keeps it only if it works.
static bool start_device(noise_filter *filter, void *oidn_device, failure *why) {
    filter->oidn_device = oidn_device;
    if (oidn_device)
        filter->oidn.CommitDevice(oidn_device);
    if (check_oidn(filter, why))
        return true;
    if (oidn_device)
        filter->oidn.ReleaseDevice(oidn_device);
    filter->oidn_device = NULL;
    return false;
}

// False if the library was built without CUDA, or does not know this GPU. Sharing our stream puts
// the filter's work in order with our kernels.
static bool open_on_gpu(noise_filter *filter) {
    const device_info *info = device_describe(filter->dev);
    failure unsupported;
    return info->is_gpu &&
           start_device(filter, filter->oidn.NewCUDADevice(&info->gpu_index, &info->stream, 1),
                        &unsupported);
}

static bool open_on_cpu(noise_filter *filter, uint32_t threads, failure *why) {
    void *cpu = filter->oidn.NewDevice(OIDN_DEVICE_TYPE_CPU);
    if (cpu) {
        // Pinned threads would pile up on the same cores when several renders share a machine.
        filter->oidn.SetDeviceBool(cpu, "setAffinity", false);
        filter->oidn.SetDeviceInt(cpu, "numThreads", (int)threads);
    }
    return start_device(filter, cpu, why);
}

// Only the program can choose its C++ runtime, as it starts.
static bool blame_older_runtime(failure *why) {
    char runtime[PATH_MAX];
    if (oidn_find_newer_runtime(runtime))
        failure_set(why, STATUS_DEVICE,
                    "Open Image Denoise needs a newer C++ runtime than this program has loaded; "
                    "start the program with LD_PRELOAD=%s",
                    runtime);
    return false;
}

bool filter_open(noise_filter *filter, device *dev, uint32_t threads, failure *why) {
    *filter = (noise_filter){.dev = dev};
    if (!oidn_load(&filter->oidn, why))
        return blame_older_runtime(why);
    filter->is_on_gpu = open_on_gpu(filter);
    if (!filter->is_on_gpu && !open_on_cpu(filter, threads, why))
        return blame_older_runtime(why);
    filter->oidn_filter = filter->oidn.NewFilter(filter->oidn_device, "RT");
    if (filter->oidn_filter)
        filter->oidn.SetFilterBool(filter->oidn_filter, "hdr", true);
    return check_oidn(filter, why);
}

void filter_close(noise_filter *filter) {
    if (filter->oidn_filter)
        filter->oidn.ReleaseFilter(filter->oidn_filter);
    if (filter->oidn_device)
        filter->oidn.ReleaseDevice(filter->oidn_device);
    free(filter->host_copies);
}

static bool reserve_host_copies(noise_filter *filter, const filter_images *images, failure *why) {
    size_t bytes = images->noisy.bytes + images->features.bytes + images->clean.bytes;
    if (filter->is_on_gpu == device_describe(filter->dev)->is_gpu || bytes <= filter->host_bytes)
        return true;
    free(filter->host_copies);
    filter->host_copies = calloc(bytes, 1);
    filter->host_bytes = filter->host_copies ? bytes : 0;
    return filter->host_copies || FAIL_OUT_OF_MEMORY(why);
}

typedef struct image_pointers {
    char *noisy, *features, *clean;
} image_pointers;

// Where the library finds them.
static image_pointers locate_images(const noise_filter *filter, const filter_images *images) {
    if (!filter->host_copies)
        return (image_pointers){buffer_pointer(images->noisy), buffer_pointer(images->features),
                                buffer_pointer(images->clean)};
    char *features = filter->host_copies + images->noisy.bytes;
    return (image_pointers){filter->host_copies, features, features + images->features.bytes};
}

bool filter_bind(noise_filter *filter, const filter_images *images, uint32_t width, uint32_t height,
                 failure *why) {
    if (!reserve_host_copies(filter, images, why))
        return false;
    image_pointers at = locate_images(filter, images);
    const struct {
        const char *name;
        void *first;
        size_t stride;
    } slots[] = {{"color", at.noisy, sizeof(vec4)},
                 {"albedo", at.features + offsetof(feature_pixel, albedo), sizeof(feature_pixel)},
                 {"normal", at.features + offsetof(feature_pixel, normal), sizeof(feature_pixel)},
                 {"output", at.clean, sizeof(vec4)}};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        filter->oidn.SetSharedFilterImage(filter->oidn_filter, slots[i].name, slots[i].first,
                                          OIDN_FORMAT_FLOAT3, width, height, 0, slots[i].stride, 0);
    filter->oidn.CommitFilter(filter->oidn_filter);
    return check_oidn(filter, why);
}

bool filter_run(noise_filter *filter, const filter_images *images, failure *why) {
    device *dev = filter->dev;
    image_pointers at = locate_images(filter, images);
    if (filter->host_copies) {
        device_download(dev, at.noisy, images->noisy, images->noisy.bytes);
        device_download(dev, at.features, images->features, images->features.bytes);
    }
    if (device_failed(dev))
        return device_finish(dev, why);
    filter->oidn.ExecuteFilter(filter->oidn_filter);
    if (filter->host_copies)
        device_upload(dev, images->clean, at.clean, images->clean.bytes);
    return check_oidn(filter, why);
}
