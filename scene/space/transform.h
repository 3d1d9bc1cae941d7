// Positions and transforms on the host. Doubles, so that survey coordinates keep their detail.
#pragma once

#include "device/math/aabb.h"
#include "device/math/pose_matrix.h"

typedef struct dvec3 {
    double x, y, z;
} dvec3;

typedef struct dbox {
    dvec3 min, max;
} dbox;

// Maps p to x * p.x + y * p.y + z * p.z + origin.
typedef struct affine {
    dvec3 x, y, z, origin;
} affine;

// A transform as people write it: scale, shear, turn about x, y and z in that order, then move.
typedef struct pose {
    dvec3 position;
    dvec3 rotation; // degrees
    dvec3 scale;
    dvec3 shear; // how far x moves for each unit of y, x for z, and y for z
} pose;

static inline dvec3 d3(double x, double y, double z) {
    return (dvec3){x, y, z};
}
static inline dvec3 d3_from_float(vec3 v) {
    return d3(v.x, v.y, v.z);
}
static inline vec3 d3_to_float(dvec3 v) {
    return v3((float)v.x, (float)v.y, (float)v.z);
}
static inline dvec3 d3_add(dvec3 a, dvec3 b) {
    return d3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline dvec3 d3_sub(dvec3 a, dvec3 b) {
    return d3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline dvec3 d3_scale(dvec3 v, double factor) {
    return d3(v.x * factor, v.y * factor, v.z * factor);
}
static inline dvec3 d3_mul(dvec3 a, dvec3 b) {
    return d3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline double d3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline dvec3 d3_cross(dvec3 a, dvec3 b) {
    return d3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double d3_length(dvec3 v) {
    return sqrt(d3_dot(v, v));
}
static inline dvec3 d3_normalize(dvec3 v) {
    return d3_scale(v, 1.0 / d3_length(v));
}
static inline bool d3_equal(dvec3 a, dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline dvec3 d3_abs(dvec3 v) {
    return d3(fabs(v.x), fabs(v.y), fabs(v.z));
}
static inline double d3_largest(dvec3 v) {
    return fmax(v.x, fmax(v.y, v.z));
}
static inline double radians(double degrees) {
    return degrees * (M_PI / 180.0);
}

// Counter-clockwise.
dvec3 d3_turn(dvec3 v, dvec3 unit_axis, double degrees);

// Initialises a double[3][4].
#define AFFINE_ROWS(t)                                                                             \
    {                                                                                              \
        {(t).x.x, (t).y.x, (t).z.x, (t).origin.x}, {(t).x.y, (t).y.y, (t).z.y, (t).origin.y}, {    \
            (t).x.z, (t).y.z, (t).z.z, (t).origin.z                                                \
        }                                                                                          \
    }

static inline mat3 affine_axes(affine transform) {
    return (mat3){d3_to_float(transform.x), d3_to_float(transform.y), d3_to_float(transform.z)};
}

affine affine_of_pose(const pose_matrix *matrix);
// The turn of a quaternion: x, y, z, w, of any length.
affine affine_of_quaternion(const double quaternion[4]);
affine affine_identity(void);
bool affines_equal(affine a, affine b);
// First `inner`, then `outer`.
affine affine_multiply(affine outer, affine inner);
dvec3 affine_point(affine transform, dvec3 point);
dvec3 affine_vector(affine transform, dvec3 vector);
bool affine_is_finite(affine transform);
double affine_determinant(affine transform);
// False if the transform flattens space.
bool affine_invert(affine transform, affine *inverse);
// Whether it all but flattens space, so that floats could not undo it.
bool affine_is_too_thin(affine transform);
// No less than the most by which it stretches a coordinate.
double affine_stretch(affine transform);
// A scale of 0 along one axis leaves a flat shape that shows, but rays need a transform that they
// can undo. This gives such an axis a trace of thickness. What is thinner still is scaled to 0.
affine affine_thicken(affine transform);

pose pose_identity(void);
bool poses_equal(const pose *a, const pose *b);
bool pose_is_sheared(const pose *p);
affine pose_to_affine(pose p);
// The transform of something posed inside `parent`. An identity pose changes not one bit.
affine affine_with_pose(affine parent, pose p);

dbox dbox_empty(void);
bool dbox_is_empty(dbox box);
dbox dbox_grow(dbox box, dvec3 point);

static inline dbox dbox_join(dbox a, dbox b) {
    return dbox_is_empty(b) ? a : dbox_grow(dbox_grow(a, b.min), b.max);
}
static inline dvec3 dbox_center(dbox box) {
    return d3_scale(d3_add(box.min, box.max), 0.5);
}
static inline dvec3 dbox_extent(dbox box) {
    return d3_sub(box.max, box.min);
}
static inline dvec3 dbox_corner(dbox box, unsigned bits) {
    return d3((bits & 1 ? box.max : box.min).x, (bits & 2 ? box.max : box.min).y,
              (bits & 4 ? box.max : box.min).z);
}

static inline affine affine_z_up_to_y_up(void) {
    return (affine){.x = {1, 0, 0}, .y = {0, 0, -1}, .z = {0, 1, 0}};
}
