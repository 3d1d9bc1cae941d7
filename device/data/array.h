// Arrays that a caller owns, of any strides and type of number.
//
// An array is a list of rows, and a row is a number, a vector or a matrix: one ray's origin, one
// pixel, one pose. Kernels read and write rows where they lie.
#pragma once

#include "device/data/address.h"
#include "device/math/vector.h"

// NUMBER(name, C type, least, greatest)
#define INTEGER_LIST(NUMBER)                                                                       \
    NUMBER(INT8, int8_t, INT8_MIN, INT8_MAX)                                                       \
    NUMBER(INT16, int16_t, INT16_MIN, INT16_MAX)                                                   \
    NUMBER(INT32, int32_t, INT32_MIN, INT32_MAX)                                                   \
    NUMBER(INT64, int64_t, -0x1p62, 0x1p62)                                                        \
    NUMBER(UINT8, uint8_t, 0, UINT8_MAX)                                                           \
    NUMBER(UINT16, uint16_t, 0, UINT16_MAX)                                                        \
    NUMBER(UINT32, uint32_t, 0, UINT32_MAX)                                                        \
    NUMBER(UINT64, uint64_t, 0, 0x1p62)

#define NUMBER_ENUMERATOR(name, ...) NUMBER_##name,
typedef enum number_type {
    NUMBER_FLOAT32,
    NUMBER_FLOAT64,
    INTEGER_LIST(NUMBER_ENUMERATOR)
} number_type;

enum {
    MOST_ROW_AXES = 6,
    QUATERNION_POSE_WIDTH = 7 // a position, then x, y, z and w
};

// Steps are in bytes.
typedef struct array_layout {
    uint32_t type;          // a number_type
    uint32_t height, width; // of a row; a vector is one high
    uint32_t first_row;     // that a kernel calls row 0
    int64_t down, across;   // within a row
    // The axes that count rows, the fastest first. Those that run on from each other are merged.
    uint32_t axes;
    uint32_t lengths[MOST_ROW_AXES];
    int64_t steps[MOST_ROW_AXES];
} array_layout;

typedef struct array_view {
    DEVICE_PTR(char) data; // null for an array that was left out
    array_layout layout;
} array_view;

// As the host holds one. With only `data`, it is on the host, and of the type and shape that its
// reader expects, with no gaps.
typedef struct caller_array {
    void *data;
    const char *name; // of the argument
    bool on_gpu;
    int gpu_index;
    array_layout layout;
} caller_array;

typedef struct copy_rows_args {
    array_view to, from;
} copy_rows_args;
