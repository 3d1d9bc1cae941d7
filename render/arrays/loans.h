// Lends a caller's arrays to a device's kernels. Those that the device can reach are used where
// they lie; only the host's, for a GPU, are copied.
#pragma once

#include "device/device.h"
#include "render/arrays/layout.h"

typedef struct loan {
    caller_array owed; // gets the copy's rows at the end; has no data if the loan is only read
    device_buffer copy;
    array_layout layout; // of the copy
    uint32_t rows;
} loan;

// Zeroed but for the device, it is empty. Failures are the device's, for device_finish().
typedef struct array_loans {
    device *dev;
    loan items[16];
    uint32_t count;
    bool must_wait;
} array_loans;

// An array with no data gives an empty view or buffer.
array_view loan_input(array_loans *loans, const caller_array *array, uint32_t rows);
array_view loan_output(array_loans *loans, const caller_array *array, uint32_t rows);
// For a kernel that writes rows of the `dense` layout, up to 16 bytes at a time.
device_buffer loan_dense_output(array_loans *loans, const caller_array *array, uint32_t rows,
                                array_layout dense);
// Hands over what was written. Waits only if an array is the host's.
void loans_return(array_loans *loans);

// Converts an array into a buffer of the `dense` layout.
void array_store(device *dev, device_buffer to, array_layout dense, const caller_array *from,
                 uint32_t rows);

// Converts rows as copy_row() does. Waits if either array is the host's.
void array_copy(device *dev, const caller_array *to, const caller_array *from, uint32_t rows);

// Fails with STATUS_USAGE if one is on a GPU that is not this device.
bool arrays_check_reach(const device *dev, const caller_array *arrays, size_t count, failure *why);
