// Memory that a renderer's caller owns, on the host or on the renderer's GPU.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct caller_buffer {
    void *data;
    bool on_gpu;
    // In bytes, or 0 for no gaps. Each view's rows follow the last's; each ray or hit is a row.
    size_t row_stride;
    void *stream; // on the GPU: the cudaStream_t whose work must end before this is touched
} caller_buffer;

// The same from a later row on.
static inline caller_buffer buffer_from_row(caller_buffer whole, size_t row, size_t row_bytes) {
    whole.row_stride = whole.row_stride ? whole.row_stride : row_bytes;
    whole.data = (char *)whole.data + row * whole.row_stride;
    return whole;
}
