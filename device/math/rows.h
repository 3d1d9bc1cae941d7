// Reads and writes the rows of an array, for kernels and the host alike.
#pragma once

#include "device/data/array.h"

DEVICE_FN int64_t row_offset(const array_layout *layout, uint32_t row) {
    int64_t offset = 0;
    uint32_t axis = 0;
    for (row += layout->first_row; axis + 1 < layout->axes; row /= layout->lengths[axis++])
        offset += row % layout->lengths[axis] * layout->steps[axis];
    return offset + row * layout->steps[axis];
}

DEVICE_FN double read_number(const char *place, uint32_t type) {
#define READ_INTEGER(name, c_type, ...)                                                            \
    if (type == NUMBER_##name)                                                                     \
        return (double)*(const c_type *)place;
    if (type == NUMBER_FLOAT32)
        return *(const float *)place;
    if (type != NUMBER_FLOAT64) {
        INTEGER_LIST(READ_INTEGER)
    }
    return *(const double *)place;
}

// An integer that does not fit becomes the greatest, so a negative index stays out of range.
DEVICE_FN void write_number(char *place, uint32_t type, double value) {
#define WRITE_INTEGER(name, c_type, least, greatest)                                               \
    else if (type == NUMBER_##name) {                                                              \
        *(c_type *)place = (c_type)(value >= (least) && value < (greatest) ? value : (greatest));  \
    }
    if (type == NUMBER_FLOAT32) {
        *(float *)place = (float)value;
    } else if (type == NUMBER_FLOAT64) {
        *(double *)place = value;
    }
    INTEGER_LIST(WRITE_INTEGER)
}

// Columns that `from` lacks become 1, as a colour's alpha does.
DEVICE_FN void copy_row(char *to, const array_layout *to_layout, const char *from,
                        const array_layout *from_layout, uint32_t row) {
    to += row_offset(to_layout, row);
    from += row_offset(from_layout, row);
    for (uint32_t y = 0; y < to_layout->height; y++) {
        for (uint32_t x = 0; x < to_layout->width; x++) {
            int64_t place = y * from_layout->down + x * from_layout->across;
            write_number(to + y * to_layout->down + x * to_layout->across, to_layout->type,
                         x < from_layout->width ? read_number(from + place, from_layout->type)
                                                : 1.0);
        }
    }
}
