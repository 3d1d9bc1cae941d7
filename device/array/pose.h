// Reads a caller's poses. They stay doubles until they are near the device's origin.
#pragma once

#include "device/array/access.h"
#include "device/math/matrix.h"

typedef struct pose_matrix {
    double rows[3][4];
} pose_matrix;

DEVICE_FN pose_matrix pose_of_quaternion(array_row row, const double scale[3]) {
    double x = row_number(row, 0, 3), y = row_number(row, 0, 4), z = row_number(row, 0, 5);
    double w = row_number(row, 0, 6), two = 2.0 / (x * x + y * y + z * z + w * w);
    pose_matrix pose = {
        {{1.0 - two * (y * y + z * z), two * (x * y - z * w), two * (x * z + y * w), 0.0},
         {two * (x * y + z * w), 1.0 - two * (x * x + z * z), two * (y * z - x * w), 0.0},
         {two * (x * z - y * w), two * (y * z + x * w), 1.0 - two * (x * x + y * y), 0.0}}};
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        UNROLL
        for (uint32_t j = 0; j < 3; j++)
            pose.rows[i][j] *= scale[j];
        pose.rows[i][3] = row_number(row, 0, i);
    }
    return pose;
}

// False if it is a 4×4 matrix whose last row is not 0, 0, 0, 1, as when it has been transposed.
DEVICE_FN bool read_pose(const array_view *array, uint32_t index, const double scale[3],
                         pose_matrix *pose) {
    array_row row = row_of(array, index);
    if (array->layout.width == QUATERNION_POSE_WIDTH) {
        *pose = pose_of_quaternion(row, scale);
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

DEVICE_FN pose_matrix pose_after(const pose_matrix *outer, const double inner[3][4]) {
    pose_matrix both;
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const double *row = outer->rows[i];
        UNROLL
        for (uint32_t j = 0; j < 4; j++)
            both.rows[i][j] = row[0] * inner[0][j] + row[1] * inner[1][j] + row[2] * inner[2][j] +
                              (j == 3 ? row[3] : 0.0);
    }
    return both;
}

DEVICE_FN vec3 pose_axis(const pose_matrix *pose, uint32_t axis) {
    return v3((float)pose->rows[0][axis], (float)pose->rows[1][axis], (float)pose->rows[2][axis]);
}

DEVICE_FN mat3 pose_axes(const pose_matrix *pose) {
    mat3 axes = {pose_axis(pose, 0), pose_axis(pose, 1), pose_axis(pose, 2)};
    return axes;
}

DEVICE_FN vec3 pose_position(const pose_matrix *pose, const double origin[3]) {
    return v3((float)(pose->rows[0][3] - origin[0]), (float)(pose->rows[1][3] - origin[1]),
              (float)(pose->rows[2][3] - origin[2]));
}

// Not finite if the pose flattens space.
DEVICE_FN mat3 pose_inverse_axes(const pose_matrix *pose) {
    pose_matrix inverse;
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const double *next = pose->rows[(i + 1) % 3], *last = pose->rows[(i + 2) % 3];
        UNROLL
        for (uint32_t j = 0; j < 3; j++)
            inverse.rows[j][i] =
                next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
    }
    const double *first = pose->rows[0];
    double scale = 1.0 / (first[0] * inverse.rows[0][0] + first[1] * inverse.rows[1][0] +
                          first[2] * inverse.rows[2][0]);
    UNROLL
    for (uint32_t i = 0; i < 9; i++)
        inverse.rows[i / 3][i % 3] *= scale;
    return pose_axes(&inverse);
}
