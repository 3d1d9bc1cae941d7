// Reads a caller's poses.
#pragma once

#include "device/array/access.h"
#include "device/math/pose_matrix.h"

// False if it is a 4×4 matrix whose last row is not 0, 0, 0, 1, as when it has been transposed.
DEVICE_FN bool read_pose(const array_view *array, uint32_t index, const double scale[3],
                         pose_matrix *pose) {
    array_row row = row_of(array, index);
    if (array->layout.width == QUATERNION_POSE_WIDTH) {
        double numbers[QUATERNION_POSE_WIDTH];
        UNROLL
        for (uint32_t i = 0; i < QUATERNION_POSE_WIDTH; i++)
            numbers[i] = row_number(row, 0, i);
        *pose = pose_of_parts(numbers, numbers + 3, scale);
        return true;
    }
    double stray = 0.0;
    UNROLL
    for (uint32_t j = 0; j < 4; j++) {
        UNROLL
        for (uint32_t i = 0; i < 3; i++)
            pose->rows[i][j] = row_number(row, i, j);
        if (array->layout.height == 4)
            stray += fabs(row_number(row, 3, j) - (j == 3 ? 1.0 : 0.0));
    }
    return stray < 1e-4;
}
