// Transforms in doubles, which they stay until they are near the device's origin.
#pragma once

#include "device/math/matrix.h"

typedef struct pose_matrix {
    double rows[3][4];
} pose_matrix;

// Scales, turns by a quaternion of any length as x, y, z, w, and moves. Not finite if that is zero.
DEVICE_FN pose_matrix pose_of_parts(const double position[3], const double quaternion[4],
                                    const double scale[3]) {
    double x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
    double two = 2.0 / (x * x + y * y + z * z + w * w);
    pose_matrix pose = {
        {{1.0 - two * (y * y + z * z), two * (x * y - z * w), two * (x * z + y * w), 0.0},
         {two * (x * y + z * w), 1.0 - two * (x * x + z * z), two * (y * z - x * w), 0.0},
         {two * (x * z - y * w), two * (y * z + x * w), 1.0 - two * (x * x + y * y), 0.0}}};
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        UNROLL
        for (uint32_t j = 0; j < 3; j++)
            pose.rows[i][j] *= scale[j];
        pose.rows[i][3] = position[i];
    }
    return pose;
}

// Turns evenly from one unit quaternion to another, by the shorter way.
DEVICE_FN void blend_quaternions(const double from[4], const double to[4], double share,
                                 double blended[4]) {
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double before = 1.0 - share, after = share;
    if (fabs(cosine) < 1.0 - 1e-9) {
        double angle = acos(fabs(cosine)), scale = 1.0 / sin(angle);
        before = sin(before * angle) * scale;
        after = sin(after * angle) * scale;
    }
    UNROLL
    for (uint32_t i = 0; i < 4; i++)
        blended[i] = before * from[i] + copysign(1.0, cosine) * after * to[i];
}

// The cubic between two values, whose slopes are for each unit of `share`.
DEVICE_FN double hermite(double from, double from_slope, double to, double to_slope, double share) {
    double rest = 1.0 - share;
    return from + share * share * (3.0 - 2.0 * share) * (to - from) +
           share * rest * (rest * from_slope - share * to_slope);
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
