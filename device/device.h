// A GPU, or the CPU standing in for one: its memory, and the kernels that run on it.
//
// Work runs in the order given. The first failure is kept, and turns every later call into nothing
// until device_finish() or device_leave_stream() returns it; so a sequence of calls needs one
// check, at its end.
#pragma once

#include "device/data/failure.h"
#include "device/data/gpu_facts.h"
#include "device/data/row_source.h"
#include "device/kernel_list.h"

typedef struct device device;

// An allocation, or a slice of one. Zeroed, it is empty and its address is null.
typedef struct device_buffer {
    device_address address;
    size_t bytes;
} device_buffer;

typedef struct device_info {
    char id[16]; // "cpu" or "cuda:N"
    char name[256];
    bool is_gpu;
    int gpu_index;
    void *stream;     // the cudaStream_t that all of a GPU's work runs on
    uint32_t threads; // of the CPU back end
    size_t memory;    // that was free when it was opened; 0 if unknown
    size_t allocated_bytes, peak_bytes;
} device_info;

bool device_open_cpu(uint32_t threads, device **opened, failure *why);
bool device_open_cuda(uint32_t index, device **opened, failure *why);
void device_close(device *dev);
const device_info *device_describe(const device *dev);

// Waits for all work. False if a failure is kept, which it then forgets.
bool device_finish(device *dev, failure *why);
bool device_failed(const device *dev);
// Keeps the failure, unless there has been one already.
__attribute__((format(printf, 2, 3))) void device_fail(device *dev, const char *format, ...);
// Waits, and leaves any failure for later.
void device_wait(device *dev);
// Gives the thread back the CUDA context that it had, as finishing does.
void device_step_aside(device *dev);
// Fails in a forked child, which has neither its parent's threads nor its CUDA context. There, a
// device can only be closed, and its buffers freed.
bool device_check_process(const device *dev, failure *why);

// Between these two, a GPU's work runs on a caller's cudaStream_t. Leaving does not wait; it is
// false if a call has failed so far.
void device_join_stream(device *dev, void *stream);
bool device_leave_stream(device *dev, failure *why);
// Later work starts once that stream has done what it holds now.
void device_follow_stream(device *dev, void *stream);

device_buffer device_alloc(device *dev, size_t bytes);
device_buffer device_alloc_zeroed(device *dev, size_t bytes);
// Works after a failure too, and leaves `buffer` empty.
void device_free(device *dev, device_buffer *buffer);
// Frees and allocates, unless the buffer has this size already.
void device_resize(device *dev, device_buffer *buffer, size_t bytes);

// So many, this one included, will work on the same GPU at once; it leaves room for the others.
void device_share(device *dev, uint32_t ways);

// A GPU may use so many of the host's threads for a large upload.
void device_lend_threads(device *dev, uint32_t threads);

// Gives freed memory back to the driver, but for this much.
void device_trim(device *dev, size_t spare_bytes);

// For a library that works on the same device, and on a GPU in the same stream.
void *buffer_pointer(device_buffer buffer);
// Somebody else's memory on the device, which must not be freed.
device_buffer buffer_borrow(const void *pointer, size_t bytes);

// Every copy is checked against its buffer's size. A slice out of range is empty, so using it
// fails.
device_buffer buffer_slice(device_buffer whole, size_t offset, size_t bytes);
// A GPU can upload from its own memory too.
void device_upload(device *dev, device_buffer to, const void *from, size_t bytes);
// Fills the whole buffer. Every row has been written by the time that this returns.
void device_upload_rows(device *dev, device_buffer to, const row_source *from);
// Waits for the data. After a failure it gives zeros.
void device_download(device *dev, void *to, device_buffer from, size_t bytes);
void device_fill(device *dev, device_buffer buffer, uint8_t byte);
// Resizes `buffer` to fit, and uploads.
void device_store(device *dev, device_buffer *buffer, const void *from, size_t bytes);

// Buffers that are freed together.
typedef struct device_scratch {
    device *dev;
    device_buffer buffers[12];
    uint32_t count;
} device_scratch;

device_buffer scratch_alloc(device_scratch *scratch, size_t bytes);
void scratch_free(device_scratch *scratch);

// A stable sort of 32-bit values by the low `bits` of 64-bit keys. Each buffer has room for twice
// `count`: the input is in the first half, and the result may be in either. Returns the values'.
device_buffer device_sort(device *dev, device_buffer keys, device_buffer values, uint32_t count,
                          uint32_t bits);
// Replaces each of `count` 32-bit numbers by the sum of those before it.
void device_scan(device *dev, device_buffer numbers, uint32_t count);
// The same, for a buffer with room for one more, which gets the sum of all. Waits, and returns
// that.
uint32_t device_scan_total(device *dev, device_buffer numbers, uint32_t count);

// The device's own time between the two calls. Stopping waits for the work.
void device_start_timer(device *dev);
double device_stop_timer_ms(device *dev);

// How many items a kernel works on. Reading the number from device memory lets the host queue a
// chain of kernels without waiting to learn what each produced.
typedef struct work_size {
    uint32_t most;
    device_address count; // of a uint32_t that is at most `most`; null for exactly `most`
} work_size;

static inline work_size work_exactly(uint32_t count) {
    return (work_size){count, {0}};
}
static inline work_size work_counted(uint32_t most, device_buffer count) {
    return (work_size){most, count.address};
}

void device_launch(device *dev, kernel_id kernel, work_size size, const void *args);

#define KERNEL_LAUNCHER(name, blocks)                                                              \
    static inline void launch_##name(device *dev, work_size size, const name##_args *args) {       \
        device_launch(dev, KERNEL_##name, size, args);                                             \
    }
KERNEL_LIST(KERNEL_LAUNCHER, KERNEL_LAUNCHER, KERNEL_LAUNCHER)
