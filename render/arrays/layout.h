// The layouts of arrays, and copying between them on the host.
#pragma once

#include "device/data/array.h"

// Rows of `width` numbers, end to end.
array_layout dense_layout(number_type type, uint32_t width);
array_layout dense_matrices(number_type type, uint32_t height, uint32_t width);
// The same numbers with no gaps. An array of one row, repeated, stays so.
array_layout layout_packed(const array_layout *layout);
bool layouts_equal(const array_layout *a, const array_layout *b);
size_t layout_row_bytes(const array_layout *layout);

static inline caller_array host_array(const void *data, array_layout layout) {
    return (caller_array){.data = (void *)data, .layout = layout};
}

// One member of each of a row of records, which lie `stride` bytes apart.
static inline caller_array host_column(void *first, array_layout layout, size_t stride) {
    layout.steps[0] = (int64_t)stride;
    return host_array(first, layout);
}

// An array from a later row on.
static inline caller_array array_from_row(caller_array whole, uint32_t row) {
    whole.layout.first_row += row;
    return whole;
}

// Converts as copy_row() does.
void array_copy_on_host(const caller_array *to, const caller_array *from, uint32_t rows);
