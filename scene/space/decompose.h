// From matrices and quaternions to poses that people can read.
#pragma once

#include "device/data/failure.h"
#include "scene/space/transform.h"

// Drops the dust that arithmetic on numbers of that magnitude leaves, so that a quarter turn is
// saved as 90 and not 89.99999999.
dvec3 d3_tidy(dvec3 v, double magnitude);

// A pose's `rotation`. It gives the same axes back, even at gimbal lock.
dvec3 rotation_angles(affine rotation);
// The same turn, as x, y, z, w.
void rotation_quaternion(dvec3 angles, double quaternion[4]);

// A mirror shows as a negative scale along x. False if the transform flattens space.
bool pose_decompose(affine transform, pose *placed);

// These two take what a user gave, and fail with STATUS_USAGE and the cause alone.
// Three or four rows of four numbers, with the position in the last column.
bool pose_from_rows(const double *rows, unsigned row_count, pose *placed, failure *why);
// Sets only the rotation. The quaternion is x, y, z, w, and of any length.
bool pose_turn_to_quaternion(const double quaternion[4], pose *placed, failure *why);
