#include "render/arrays/loans.h"

#include <stdlib.h>

#include "device/math/rows.h"
#include "scene/util/array.h"

void array_copy(device *dev, const caller_array *to, const caller_array *from, uint32_t rows) {
    if (!to->on_gpu && !from->on_gpu) {
        array_copy_on_host(to, from, rows);
        return;
    }
    array_loans loans = {.dev = dev};
    copy_rows_args args = {loan_output(&loans, to, rows), loan_input(&loans, from, rows)};
    launch_copy_rows(dev, work_exactly(rows), &args);
    loans_return(&loans);
}

bool arrays_check_reach(const device *dev, const caller_array *arrays, size_t count, failure *why) {
    const device_info *info = device_describe(dev);
    for (const caller_array *array = arrays; array < arrays + count; array++)
        if (array->on_gpu && !(info->is_gpu && info->gpu_index == array->gpu_index))
            return FAIL(why, STATUS_USAGE, "%s is on cuda:%d, but the renderer is on %s",
                        array->name, array->gpu_index, info->id);
    return true;
}

static bool is_within_reach(const device *dev, const caller_array *array) {
    return array->on_gpu || !device_describe(dev)->is_gpu;
}

static array_view view_in_place(const caller_array *array) {
    return (array_view){buffer_borrow(array->data, 0).address, array->layout};
}

static char *first_row_of(const caller_array *array) {
    return (char *)array->data + row_offset(&array->layout, 0);
}

static caller_array staging_for(device *dev, const caller_array *array, array_layout dense,
                                size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        device_fail(dev, "out of host memory for a copy of %s", array->name);
    return host_array(memory, dense);
}

void array_store(device *dev, device_buffer to, array_layout dense, const caller_array *from,
                 uint32_t rows) {
    size_t bytes = rows * layout_row_bytes(&dense);
    if (layouts_equal(&from->layout, &dense)) {
        device_upload(dev, to, first_row_of(from), bytes);
    } else if (is_within_reach(dev, from)) {
        launch_copy_rows(dev, work_exactly(rows),
                         &(copy_rows_args){{to.address, dense}, view_in_place(from)});
    } else if (bytes) {
        caller_array staged = staging_for(dev, from, dense, bytes);
        if (staged.data)
            array_copy_on_host(&staged, from, rows);
        device_upload(dev, to, staged.data, bytes);
        free(staged.data);
    }
}

static void array_fetch(device *dev, const caller_array *to, device_buffer from, array_layout dense,
                        uint32_t rows) {
    size_t bytes = rows * layout_row_bytes(&dense);
    if (is_within_reach(dev, to)) {
        launch_copy_rows(dev, work_exactly(rows),
                         &(copy_rows_args){view_in_place(to), {from.address, dense}});
    } else if (layouts_equal(&to->layout, &dense)) {
        device_download(dev, first_row_of(to), from, bytes);
    } else if (bytes) {
        caller_array staged = staging_for(dev, to, dense, bytes);
        if (staged.data) {
            device_download(dev, staged.data, from, bytes);
            array_copy_on_host(to, &staged, rows);
        }
        free(staged.data);
    }
}

static device_buffer begin_loan(array_loans *loans, caller_array owed, array_layout dense,
                                uint32_t rows) {
    if (loans->count == COUNT_OF(loans->items)) {
        device_fail(loans->dev, "too many arrays in one call");
        return (device_buffer){0};
    }
    device_buffer copy = device_alloc(loans->dev, rows * layout_row_bytes(&dense));
    loans->items[loans->count++] = (loan){owed, copy, dense, rows};
    return copy;
}

array_view loan_input(array_loans *loans, const caller_array *array, uint32_t rows) {
    if (!array->data || is_within_reach(loans->dev, array))
        return view_in_place(array);
    array_layout packed = layout_packed(&array->layout);
    rows = packed.steps[0] ? rows : 1;
    device_buffer copy = begin_loan(loans, (caller_array){0}, packed, rows);
    // The caller's memory may be pinned, and so be read only when the copy's turn comes. One row,
    // such as a limit for all rays, is not worth waiting for.
    double only_row[4 * 4];
    caller_array own = host_array(only_row, packed);
    if (rows == 1)
        array_copy_on_host(&own, array, 1);
    loans->must_wait |= rows > 1;
    array_store(loans->dev, copy, packed, rows == 1 ? &own : array, rows);
    return (array_view){copy.address, packed};
}

array_view loan_output(array_loans *loans, const caller_array *array, uint32_t rows) {
    if (!array->data || is_within_reach(loans->dev, array))
        return view_in_place(array);
    array_layout dense = layout_packed(&array->layout);
    dense.steps[0] = (int64_t)layout_row_bytes(&dense);
    return (array_view){begin_loan(loans, *array, dense, rows).address, dense};
}

device_buffer loan_dense_output(array_loans *loans, const caller_array *array, uint32_t rows,
                                array_layout dense) {
    if (!array->data)
        return (device_buffer){0};
    caller_array owed = *array;
    if (!owed.layout.axes) {
        owed.layout = dense;
        owed.layout.first_row = array->layout.first_row;
    }
    // The largest power of two in a row's size is the most that a kernel stores at once.
    size_t row_bytes = layout_row_bytes(&dense), alignment = row_bytes & -row_bytes;
    if (is_within_reach(loans->dev, &owed) && layouts_equal(&owed.layout, &dense) &&
        (uintptr_t)first_row_of(&owed) % alignment == 0)
        return buffer_borrow(first_row_of(&owed), rows * row_bytes);
    return begin_loan(loans, owed, dense, rows);
}

void loans_return(array_loans *loans) {
    for (uint32_t i = 0; i < loans->count; i++) {
        loan *ended = &loans->items[i];
        if (ended->owed.data)
            array_fetch(loans->dev, &ended->owed, ended->copy, ended->layout, ended->rows);
        device_free(loans->dev, &ended->copy);
    }
    loans->count = 0;
    if (loans->must_wait)
        device_wait(loans->dev);
}
