// The functions of device.h: each checks its arguments, and passes them to the back end.
#include <stdarg.h>
#include <stdio.h>

#include "device/backend/backend.h"

// In a forked child, CUDA's calls may hang, as would joining threads that are not there.
static bool is_abandoned(const device *dev) {
    return (dev->info.is_gpu || dev->info.threads > 1) && dev->process != getpid();
}

void device_close(device *dev) {
    if (dev && !is_abandoned(dev))
        dev->calls->close(dev);
}

const device_info *device_describe(const device *dev) {
    return &dev->info;
}

bool device_failed(const device *dev) {
    return dev->first_failure.status != STATUS_OK;
}

void device_fail(device *dev, const char *format, ...) {
    if (device_failed(dev))
        return;
    va_list values;
    va_start(values, format);
    dev->first_failure = (failure){.status = STATUS_DEVICE};
    vsnprintf(dev->first_failure.message, sizeof dev->first_failure.message, format, values);
    va_end(values);
}

bool device_check_process(const device *dev, failure *why) {
    return !is_abandoned(dev) ||
           FAIL(why, STATUS_USAGE,
                "%s was opened before this process was forked; create the renderer in the child, "
                "and for a GPU start that child by spawning",
                dev->info.id);
}

void device_wait(device *dev) {
    dev->calls->finish(dev);
}

void device_step_aside(device *dev) {
    if (dev->calls->step_aside)
        dev->calls->step_aside(dev);
}

static bool end_call(device *dev, failure *why) {
    device_step_aside(dev);
    if (!device_failed(dev))
        return true;
    *why = dev->first_failure;
    failure_prefix(why, "%s (%s)", dev->info.id, dev->info.name);
    dev->first_failure.status = STATUS_OK;
    return false;
}

bool device_finish(device *dev, failure *why) {
    device_wait(dev);
    return end_call(dev, why);
}

void device_join_stream(device *dev, void *stream) {
    if (dev->calls->join_stream)
        dev->calls->join_stream(dev, stream);
}

bool device_leave_stream(device *dev, failure *why) {
    if (dev->calls->leave_stream)
        dev->calls->leave_stream(dev);
    return end_call(dev, why);
}

void device_follow_stream(device *dev, void *stream) {
    device_join_stream(dev, stream);
    if (dev->calls->leave_stream)
        dev->calls->leave_stream(dev);
}

void device_share(device *dev, uint32_t ways) {
    dev->neighbours = ways - 1;
}

void device_lend_threads(device *dev, uint32_t threads) {
    dev->copying_threads = threads;
}

void device_trim(device *dev, size_t spare_bytes) {
    if (dev->calls->trim && !device_failed(dev))
        dev->calls->trim(dev, dev->info.allocated_bytes + spare_bytes);
}

device_buffer device_alloc(device *dev, size_t bytes) {
    device_buffer buffer = {{0}, 0};
    if (bytes && !device_failed(dev))
        buffer.address = dev->calls->allocate(dev, bytes);
    if (buffer.address.bits) {
        buffer.bytes = bytes;
        dev->info.allocated_bytes += bytes;
        if (dev->info.peak_bytes < dev->info.allocated_bytes)
            dev->info.peak_bytes = dev->info.allocated_bytes;
    }
    return buffer;
}

device_buffer device_alloc_zeroed(device *dev, size_t bytes) {
    device_buffer zeroed = device_alloc(dev, bytes);
    device_fill(dev, zeroed, 0);
    return zeroed;
}

void device_free(device *dev, device_buffer *buffer) {
    dev->info.allocated_bytes -= buffer->bytes;
    if (buffer->address.bits && !is_abandoned(dev))
        dev->calls->release(dev, buffer->address);
    *buffer = (device_buffer){{0}, 0};
}

void device_resize(device *dev, device_buffer *buffer, size_t bytes) {
    if (buffer->bytes == bytes)
        return;
    device_free(dev, buffer);
    *buffer = device_alloc(dev, bytes);
}

void *buffer_pointer(device_buffer buffer) {
    return address_pointer(buffer.address);
}

device_buffer buffer_borrow(const void *pointer, size_t bytes) {
    return (device_buffer){pointer_address((void *)pointer), bytes};
}

device_buffer buffer_slice(device_buffer whole, size_t offset, size_t bytes) {
    if (!bytes || offset > whole.bytes || bytes > whole.bytes - offset)
        return (device_buffer){{0}, 0};
    return (device_buffer){{whole.address.bits + offset}, bytes};
}

// Whether there is work to do, and room for it.
static bool may_touch(device *dev, const char *action, device_buffer buffer, size_t bytes) {
    if (bytes > buffer.bytes)
        device_fail(dev, "%s of %zu bytes does not fit a buffer of %zu", action, bytes,
                    buffer.bytes);
    return bytes && !device_failed(dev);
}

void device_upload(device *dev, device_buffer to, const void *from, size_t bytes) {
    if (may_touch(dev, "an upload", to, bytes))
        dev->calls->upload(dev, buffer_pointer(to), from, bytes);
}

void device_upload_rows(device *dev, device_buffer to, const row_source *from) {
    if (may_touch(dev, "an upload", to, to.bytes))
        dev->calls->upload_rows(dev, buffer_pointer(to), from, to.bytes / from->row_bytes);
}

void device_download(device *dev, void *to, device_buffer from, size_t bytes) {
    if (may_touch(dev, "a download", from, bytes)) {
        dev->calls->download(dev, to, buffer_pointer(from), bytes);
        device_wait(dev);
    }
    if (bytes && device_failed(dev))
        memset(to, 0, bytes);
}

void device_fill(device *dev, device_buffer buffer, uint8_t byte) {
    if (may_touch(dev, "a fill", buffer, buffer.bytes))
        dev->calls->fill(dev, buffer.address, byte, buffer.bytes);
}

void device_store(device *dev, device_buffer *buffer, const void *from, size_t bytes) {
    device_resize(dev, buffer, bytes);
    device_upload(dev, *buffer, from, bytes);
}

device_buffer scratch_alloc(device_scratch *scratch, size_t bytes) {
    if (scratch->count == sizeof scratch->buffers / sizeof *scratch->buffers) {
        device_fail(scratch->dev, "too many scratch buffers");
        return (device_buffer){{0}, 0};
    }
    return scratch->buffers[scratch->count++] = device_alloc(scratch->dev, bytes);
}

void scratch_free(device_scratch *scratch) {
    while (scratch->count)
        device_free(scratch->dev, &scratch->buffers[--scratch->count]);
}

device_buffer device_sort(device *dev, device_buffer keys, device_buffer values, uint32_t count,
                          uint32_t bits) {
    size_t half_bytes = count * sizeof(uint32_t);
    uint32_t half = 0;
    if (may_touch(dev, "a sort", keys, 2 * (count * sizeof(uint64_t))) &&
        may_touch(dev, "a sort", values, 2 * half_bytes))
        half = dev->calls->sort(dev, keys.address, values.address, count, bits);
    return buffer_slice(values, half * half_bytes, half_bytes);
}

void device_scan(device *dev, device_buffer numbers, uint32_t count) {
    if (may_touch(dev, "a scan", numbers, count * sizeof(uint32_t)))
        dev->calls->scan(dev, numbers.address, count);
}

uint32_t device_scan_total(device *dev, device_buffer numbers, uint32_t count) {
    uint32_t total = 0;
    device_buffer last = buffer_slice(numbers, count * sizeof total, sizeof total);
    device_fill(dev, last, 0);
    device_scan(dev, numbers, count + 1);
    device_download(dev, &total, last, sizeof total);
    return total;
}

void device_start_timer(device *dev) {
    if (!device_failed(dev))
        dev->calls->start_timer(dev);
}

double device_stop_timer_ms(device *dev) {
    return device_failed(dev) ? 0.0 : dev->calls->stop_timer_ms(dev);
}

void device_launch(device *dev, kernel_id kernel, work_size size, const void *args) {
    if ((unsigned)kernel >= KERNEL_COUNT)
        device_fail(dev, "there is no kernel %u to launch", (unsigned)kernel);
    if (size.most && !device_failed(dev))
        dev->calls->launch(dev, kernel, size, args);
}
