// A kernel's way to a caller's array.
#pragma once

#include "device/math/rows.h"

typedef struct array_row {
    const char *data;
    const array_layout *layout;
} array_row;

DEVICE_FN array_row row_of(const array_view *array, uint32_t row) {
    array_row found = {array->data + row_offset(&array->layout, row), &array->layout};
    return found;
}

DEVICE_FN double row_number(array_row row, uint32_t y, uint32_t x) {
    return read_number(row.data + y * row.layout->down + x * row.layout->across, row.layout->type);
}

DEVICE_FN float array_float(const array_view *array, uint32_t row) {
    return (float)row_number(row_of(array, row), 0, 0);
}

// Subtracts `origin` before rounding, so that float64 survey coordinates keep their detail.
DEVICE_FN vec3 array_point(const array_view *array, uint32_t index, const double origin[3]) {
    array_row row = row_of(array, index);
    return v3((float)(row_number(row, 0, 0) - origin[0]),
              (float)(row_number(row, 0, 1) - origin[1]),
              (float)(row_number(row, 0, 2) - origin[2]));
}

DEVICE_FN vec3 array_vector(const array_view *array, uint32_t row) {
    const double zero[3] = {0.0, 0.0, 0.0};
    return array_point(array, row, zero);
}

// These four pass over an array that was left out.
DEVICE_FN void put_element(const array_view *array, uint32_t row, uint32_t y, uint32_t x,
                           double value) {
    const array_layout *layout = &array->layout;
    if (array->data)
        write_number(array->data + row_offset(layout, row) + y * layout->down + x * layout->across,
                     layout->type, value);
}

DEVICE_FN void put_number(const array_view *array, uint32_t row, double value) {
    put_element(array, row, 0, 0, value);
}

DEVICE_FN void put_point(const array_view *array, uint32_t row, vec3 point,
                         const double origin[3]) {
    if (!array->data)
        return;
    char *place = array->data + row_offset(&array->layout, row);
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        double value = v3_axis(point, axis) + origin[axis];
        if (array->layout.type == NUMBER_FLOAT32)
            *(float *)(place + axis * array->layout.across) = (float)value;
        else
            *(double *)(place + axis * array->layout.across) = value;
    }
}

DEVICE_FN void put_vector(const array_view *array, uint32_t row, vec3 vector) {
    const double zero[3] = {-0.0, -0.0, -0.0}; // which changes no number's sign
    put_point(array, row, vector, zero);
}

DEVICE_FN void copy_rows(const copy_rows_args *args, uint32_t row) {
    copy_row(args->to.data, &args->to.layout, args->from.data, &args->from.layout, row);
}
