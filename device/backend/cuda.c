// The CUDA back end: one stream, and a memory pool so that a build's many buffers cost no waits.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/backend/backend.h"
#include "device/backend/cuda_binding.h"
#include "device/backend/cuda_calls.h"
#include "device/backend/cuda_staging.h"
#include "device/backend/cuda_survey.h"

enum {
    QUEUE_COUNTERS = 1024, // zeroed together, then used one a launch
    OLDEST_COMPUTE_CAPABILITY = 75,
    LEAST_STAGED_UPLOAD = 4 << 20,
    LEAST_FIRST_STAGED_UPLOAD = 24 << 20, // which must repay pinning
    MOST_COPYING_THREADS = 8,
    MOST_WRITING_THREADS = 16
};

typedef struct cuda_device {
    device base;
    int index, multiprocessors;
    cuda_binding binding;
    cudaStream_t stream;          // our own, or the caller's while we have joined it
    unsigned long long joined_id; // of the last that we joined
    bool must_catch_up;           // our own stream, with that one
    cudaMemPool_t pool;           // null where the driver has none
    cudaEvent_t timer_start, timer_stop, left_stream;
    cuda_staging staging;
    bool chains_launches; // see launch_kernel()
    uint32_t *queue_counters;
    uint32_t queue_counters_used;
    uint32_t resident_blocks[KERNEL_COUNT]; // 0 until the kernel's first launch
} cuda_device;

static void report_out_of_memory(cuda_device *gpu, const char *need) {
    size_t free_bytes = 0, total_bytes = 0;
    char room[128] = "";
    if (cuda_free_memory(gpu->index, &free_bytes, &total_bytes))
        snprintf(room, sizeof room, ", and %.0f of %.0f MiB are free (raysmith holds %.0f)",
                 mebibytes(free_bytes), mebibytes(total_bytes),
                 mebibytes(gpu->base.info.allocated_bytes));
    device_fail(
        &gpu->base,
        "out of GPU memory: %s%s; close other GPU programs, try a smaller picture or scene, "
        "or use --device cpu",
        need, room);
}

static bool check(cuda_device *gpu, const char *action, cudaError_t result) {
    if (result == cudaSuccess)
        return true;
    // Outside cuda_allocate it is the driver that wants memory, and it does not say how much.
    if (result == cudaErrorMemoryAllocation && !device_failed(&gpu->base))
        report_out_of_memory(gpu,
                             "the driver needs about 1400 MiB for its context and our kernels");
    device_fail(&gpu->base, "%s failed: %s", action, cudaGetErrorString(result));
    cudaGetLastError(); // or CUB would report it again
    return false;
}

// A staged copy allocates only on the host.
static void check_staged(cuda_device *gpu, cudaError_t result) {
    if (result == cudaErrorMemoryAllocation && !device_failed(&gpu->base))
        (void)FAIL_OUT_OF_MEMORY(&gpu->base.first_failure);
    check(gpu, "copying", result);
}

static cuda_device *select_gpu(device *dev) {
    cuda_device *gpu = (cuda_device *)dev;
    check(gpu, "selecting the GPU", cuda_bind(&gpu->binding, gpu->index));
    return gpu;
}

// Our own stream waits for the caller's last only once it has work, which spares a run of small
// calls that wait.
static cuda_device *enter(device *dev) {
    cuda_device *gpu = select_gpu(dev);
    if (gpu->must_catch_up)
        check(gpu, "leaving the caller's stream",
              cudaStreamWaitEvent(gpu->stream, gpu->left_stream, 0));
    gpu->must_catch_up = false;
    return gpu;
}

static void cuda_step_aside(device *dev) {
    cuda_unbind(&((cuda_device *)dev)->binding);
}

static device_address cuda_allocate(device *dev, size_t bytes) {
    cuda_device *gpu = enter(dev);
    void *memory = NULL;
    cudaError_t result = gpu->pool ? cudaMallocFromPoolAsync(&memory, bytes, gpu->pool, gpu->stream)
                                   : cudaMalloc(&memory, bytes);
    if (result == cudaErrorMemoryAllocation) {
        char need[64];
        snprintf(need, sizeof need, "%.0f MiB more are needed", ceil(mebibytes(bytes)));
        report_out_of_memory(gpu, need);
    }
    return pointer_address(check(gpu, "allocating", result) ? memory : NULL);
}

static void cuda_release(device *dev, device_address address) {
    cuda_device *gpu = enter(dev);
    void *memory = address_pointer(address);
    check(gpu, "freeing", gpu->pool ? cudaFreeAsync(memory, gpu->stream) : cudaFree(memory));
}

static void cuda_finish(device *dev) {
    cuda_device *gpu = enter(dev);
    check(gpu, "running kernels", cudaStreamSynchronize(gpu->stream));
}

// The driver can tell where each pointer lies.
static void copy_directly(cuda_device *gpu, void *to, const void *from, size_t bytes) {
    check(gpu, "copying", cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu->stream));
}

static bool is_pageable(const void *pointer) {
    struct cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
           attributes.type == cudaMemoryTypeUnregistered;
}

static void write_bytes(void *from, size_t first, size_t count, void *to) {
    memcpy(to, (const char *)from + first, count);
}

static void cuda_upload(device *dev, void *to, const void *from, size_t bytes) {
    cuda_device *gpu = enter(dev);
    uint32_t threads = minu(dev->copying_threads, MOST_COPYING_THREADS);
    size_t least = gpu->staging.memory ? LEAST_STAGED_UPLOAD : LEAST_FIRST_STAGED_UPLOAD;
    if (bytes >= least && threads > 1 && is_pageable(from))
        check_staged(gpu, cuda_upload_staged(&gpu->staging, gpu->stream, to,
                                             &(row_source){write_bytes, (void *)from, 1}, bytes,
                                             threads));
    else
        copy_directly(gpu, to, from, bytes);
}

static void cuda_upload_rows(device *dev, void *to, const row_source *from, size_t count) {
    cuda_device *gpu = enter(dev);
    size_t bytes = count * from->row_bytes;
    if (bytes >= LEAST_STAGED_UPLOAD) {
        check_staged(gpu, cuda_upload_staged(&gpu->staging, gpu->stream, to, from, count,
                                             minu(dev->copying_threads, MOST_WRITING_THREADS)));
        return;
    }
    void *rows = malloc(bytes);
    if (!rows) {
        check_staged(gpu, cudaErrorMemoryAllocation);
        return;
    }
    from->write(from->context, 0, count, rows);
    copy_directly(gpu, to, rows, bytes);
    free(rows);
}

static void cuda_download(device *dev, void *to, const void *from, size_t bytes) {
    cuda_device *gpu = enter(dev);
    if (dev->neighbours)
        check_staged(gpu, cuda_download_staged(&gpu->staging, gpu->stream, to, from, bytes));
    else
        copy_directly(gpu, to, from, bytes);
}

static void cuda_trim(device *dev, size_t kept_bytes) {
    cuda_device *gpu = enter(dev);
    cuda_finish(dev); // or the latest frees would not count
    if (gpu->pool)
        check(gpu, "giving memory back", cudaMemPoolTrimTo(gpu->pool, kept_bytes));
}

// Our own stream is idle between calls, but the last stream that we joined may not be.
static void cuda_join_stream(device *dev, void *stream) {
    cuda_device *gpu = select_gpu(dev);
    unsigned long long id = 0;
    check(gpu, "joining the caller's stream", cudaStreamGetId(stream, &id));
    if (id != gpu->joined_id)
        check(gpu, "joining the caller's stream", cudaStreamWaitEvent(stream, gpu->left_stream, 0));
    gpu->joined_id = id;
    gpu->must_catch_up = false;
    gpu->stream = stream;
}

static void cuda_leave_stream(device *dev) {
    cuda_device *gpu = enter(dev);
    check(gpu, "leaving the caller's stream", cudaEventRecord(gpu->left_stream, gpu->stream));
    gpu->stream = dev->info.stream;
    gpu->must_catch_up = true;
}

static void cuda_fill(device *dev, device_address to, uint8_t byte, size_t bytes) {
    cuda_device *gpu = enter(dev);
    check(gpu, "filling", cudaMemsetAsync(address_pointer(to), byte, bytes, gpu->stream));
}

static uint32_t *take_queue_counter(cuda_device *gpu) {
    uint32_t index = gpu->queue_counters_used++ % QUEUE_COUNTERS;
    if (index == 0)
        cuda_fill(&gpu->base, pointer_address(gpu->queue_counters), 0,
                  QUEUE_COUNTERS * sizeof(uint32_t));
    return gpu->queue_counters + index;
}

static uint32_t resident_blocks(cuda_device *gpu, kernel_id id, cuda_kernel kernel) {
    int blocks = 0;
    if (!gpu->resident_blocks[id] &&
        check(gpu, kernel.name,
              cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.entry,
                                                            (int)kernel.block_threads, 0)))
        gpu->resident_blocks[id] = (uint32_t)(blocks * gpu->multiprocessors);
    return gpu->resident_blocks[id];
}

// From sm_90 on, a kernel can be made ready while the one before it ends, and wait for that itself.
// It saves a microsecond or two, and a BVH's build is some fifty short kernels.
static void launch_kernel(cuda_device *gpu, cuda_kernel kernel, uint32_t blocks,
                          void **parameters) {
    cudaLaunchAttribute chained = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                   .val.programmaticStreamSerializationAllowed = 1};
    cudaLaunchConfig_t config = {.gridDim = {blocks, 1, 1},
                                 .blockDim = {kernel.block_threads, 1, 1},
                                 .stream = gpu->stream,
                                 .attrs = &chained,
                                 .numAttrs = gpu->chains_launches};
    check(gpu, kernel.name, cudaLaunchKernelExC(&config, kernel.entry, parameters));
}

static void cuda_launch(device *dev, kernel_id id, work_size size, const void *args) {
    cuda_device *gpu = enter(dev);
    cuda_kernel kernel = cuda_kernel_find(id);
    // Threads loop over items, so an overestimated size costs no more than a few idle blocks.
    uint32_t enough = resident_blocks(gpu, id, kernel) * (kernel.takes_queue ? 1 : GRID_TURNS);
    // Even a short queue is spread over all its blocks, which would shut the neighbours out.
    if (kernel.takes_queue || size.count.bits)
        enough = (enough + dev->neighbours) / (dev->neighbours + 1);
    uint32_t blocks = minu((size.most - 1) / kernel.block_items + 1, enough);
    uint32_t *next = kernel.takes_queue ? take_queue_counter(gpu) : NULL;
    void *parameters[] = {(void *)args, &size.most, &size.count, &next};
    if (!device_failed(dev))
        launch_kernel(gpu, kernel, blocks, parameters);
}

static uint32_t cuda_sort_pairs(device *dev, device_address keys, device_address values,
                                uint32_t count, uint32_t bits) {
    cuda_device *gpu = enter(dev);
    uint32_t half = 0;
    size_t bytes = 0;
    check(gpu, "sorting", cuda_sort(NULL, &bytes, NULL, NULL, count, bits, &half, gpu->stream));
    device_buffer temporary = device_alloc(dev, bytes);
    if (!device_failed(dev))
        check(gpu, "sorting",
              cuda_sort(address_pointer(temporary.address), &bytes, address_pointer(keys),
                        address_pointer(values), count, bits, &half, gpu->stream));
    device_free(dev, &temporary);
    return half;
}

static void cuda_scan_numbers(device *dev, device_address numbers, uint32_t count) {
    cuda_device *gpu = enter(dev);
    size_t bytes = 0;
    check(gpu, "scanning", cuda_scan(NULL, &bytes, NULL, count, gpu->stream));
    device_buffer temporary = device_alloc(dev, bytes);
    if (!device_failed(dev))
        check(gpu, "scanning",
              cuda_scan(address_pointer(temporary.address), &bytes, address_pointer(numbers), count,
                        gpu->stream));
    device_free(dev, &temporary);
}

static void cuda_start_timer(device *dev) {
    cuda_device *gpu = enter(dev);
    check(gpu, "timing", cudaEventRecord(gpu->timer_start, gpu->stream));
}

static double cuda_stop_timer_ms(device *dev) {
    cuda_device *gpu = enter(dev);
    float ms = 0.0f;
    check(gpu, "timing", cudaEventRecord(gpu->timer_stop, gpu->stream));
    cuda_finish(dev);
    check(gpu, "timing", cudaEventElapsedTime(&ms, gpu->timer_start, gpu->timer_stop));
    return ms;
}

// Results are ignored: nobody is left to tell, and each release is worth trying.
static void cuda_close(device *dev) {
    cuda_device *gpu = enter(dev);
    if (gpu->stream) {
        cudaStreamSynchronize(gpu->stream);
        cudaStreamDestroy(gpu->stream);
    }
    if (gpu->timer_start)
        cudaEventDestroy(gpu->timer_start);
    if (gpu->timer_stop)
        cudaEventDestroy(gpu->timer_stop);
    if (gpu->left_stream)
        cudaEventDestroy(gpu->left_stream);
    if (gpu->pool)
        cudaMemPoolDestroy(gpu->pool);
    cudaFree(gpu->queue_counters);
    cuda_staging_free(&gpu->staging);
    cuda_unbind(&gpu->binding);
    free(gpu);
}

static const backend cuda_backend = {.allocate = cuda_allocate,
                                     .release = cuda_release,
                                     .upload = cuda_upload,
                                     .upload_rows = cuda_upload_rows,
                                     .download = cuda_download,
                                     .fill = cuda_fill,
                                     .launch = cuda_launch,
                                     .sort = cuda_sort_pairs,
                                     .scan = cuda_scan_numbers,
                                     .start_timer = cuda_start_timer,
                                     .stop_timer_ms = cuda_stop_timer_ms,
                                     .finish = cuda_finish,
                                     .close = cuda_close,
                                     .trim = cuda_trim,
                                     .join_stream = cuda_join_stream,
                                     .leave_stream = cuda_leave_stream,
                                     .step_aside = cuda_step_aside};

static void create_pool(cuda_device *gpu) {
    struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                          .location = {cudaMemLocationTypeDevice, gpu->index}};
    // Freed memory up to this much stays at hand for the next edit; the rest goes back.
    uint64_t kept_bytes = gpu->base.info.memory / 16;
    if (check(gpu, "creating a memory pool", cudaMemPoolCreate(&gpu->pool, &properties)))
        check(gpu, "creating a memory pool",
              cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    // A pool's first use takes milliseconds, which can pass while the scene is being read.
    device_buffer first = device_alloc(&gpu->base, 1);
    device_free(&gpu->base, &first);
}

// The driver loads a kernel at its first launch, and stops the GPU to make room for a larger stack.
// Doing both now overlaps them with reading the scene, and spares the first picture a stall.
static void load_tracing_kernels(cuda_device *gpu) {
    const kernel_id kernels[] = {KERNEL_start_paths,
                                 KERNEL_cast_rays,
                                 KERNEL_shade_hits,
                                 KERNEL_cast_shadows,
                                 KERNEL_finish_paths,
                                 KERNEL_add_to_film,
                                 KERNEL_cast_shadows_to_glass,
                                 KERNEL_follow_shadows,
                                 KERNEL_shade_guided_hits,
                                 KERNEL_finish_simple_paths,
                                 KERNEL_shade_glass_hits,
                                 KERNEL_cast_camera_rays,
                                 KERNEL_shade_basic_hits,
                                 KERNEL_shade_guided_basic_hits,
                                 KERNEL_open_bare_paths,
                                 KERNEL_shade_bare_hits,
                                 KERNEL_finish_bare_paths};
    const char no_arguments[4096] = {0}; // the most that a kernel may take
    // The last counter is zeroed with the first, and stays so for a long while.
    work_size no_items = {1, pointer_address(gpu->queue_counters + QUEUE_COUNTERS - 1)};
    take_queue_counter(gpu);
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        cuda_launch(&gpu->base, kernels[i], no_items, no_arguments);
}

static void create_context(cuda_device *gpu, bool has_pools) {
    size_t total_bytes = 0;
    struct cudaFuncAttributes attributes;
    enter(&gpu->base);
    cudaError_t loaded = cudaFuncGetAttributes(&attributes, cuda_kernel_find(0).entry);
    if (loaded == cudaErrorNoKernelImageForDevice)
        device_fail(&gpu->base, "this build has no code for it; build with RAYSMITH_CUDA_ARCH=all");
    if (loaded == cudaErrorUnsupportedPtxVersion)
        device_fail(&gpu->base,
                    "CUDA error 222: this build has only PTX for it, from CUDA %d.%d, which the "
                    "driver is too old to compile; update the driver, or name this GPU in "
                    "RAYSMITH_CUDA_ARCH and build again",
                    CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    gpu->chains_launches = check(gpu, "loading kernels", loaded) && attributes.ptxVersion >= 90;
    check(gpu, "reading free memory", cudaMemGetInfo(&gpu->base.info.memory, &total_bytes));
    check(gpu, "creating a stream", cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking));
    check(gpu, "creating an event", cudaEventCreate(&gpu->timer_start));
    check(gpu, "creating an event", cudaEventCreate(&gpu->timer_stop));
    check(gpu, "creating an event",
          cudaEventCreateWithFlags(&gpu->left_stream, cudaEventDisableTiming));
    check(gpu, "allocating",
          cudaMalloc((void **)&gpu->queue_counters, QUEUE_COUNTERS * sizeof(uint32_t)));
    if (!device_failed(&gpu->base))
        load_tracing_kernels(gpu);
    if (has_pools)
        create_pool(gpu);
}

bool device_open_cuda(uint32_t index, device **opened, failure *why) {
    struct cudaDeviceProp properties;
    if (!cuda_find_gpu(index, &properties, why))
        return false;
    if (properties.major * 10 + properties.minor < OLDEST_COMPUTE_CAPABILITY)
        return FAIL(why, STATUS_DEVICE,
                    "%s has compute capability %d.%d, and 7.5 is the oldest supported; use "
                    "--device cpu",
                    properties.name, properties.major, properties.minor);
    cuda_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return FAIL_OUT_OF_MEMORY(why);
    gpu->base.calls = &cuda_backend;
    gpu->base.process = getpid();
    gpu->index = (int)index;
    gpu->multiprocessors = properties.multiProcessorCount;
    device_info *info = &gpu->base.info;
    info->is_gpu = true;
    snprintf(info->id, sizeof info->id, "cuda:%u", index);
    snprintf(info->name, sizeof info->name, "%s", properties.name);

    create_context(gpu, properties.memoryPoolsSupported);
    if (!device_finish(&gpu->base, why)) {
        cuda_close(&gpu->base);
        return false;
    }
    info->gpu_index = gpu->index;
    info->stream = gpu->stream;
    *opened = &gpu->base;
    return true;
}
