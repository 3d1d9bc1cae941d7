#include "scene/space/decompose.h"

#include "scene/limits.h"

static double tidy(double value, double magnitude) {
    double short_form = rint(value * 1e6) / 1e6 + 0.0; // adding zero clears the sign of -0
    return fabs(value - short_form) <= magnitude * 1e-13 ? short_form : value;
}

dvec3 d3_tidy(dvec3 v, double magnitude) {
    return d3(tidy(v.x, magnitude), tidy(v.y, magnitude), tidy(v.z, magnitude));
}

// The turn about x is measured after that about z is undone, and so makes up for its error.
dvec3 rotation_angles(affine r) {
    double level = sqrt(r.x.x * r.x.x + r.x.y * r.x.y);
    bool is_locked = level < 1e-13; // x and z turn about the same line; let x do it all
    double cosine = is_locked ? 1 : r.x.x / level, sine = is_locked ? 0 : r.x.y / level;
    dvec3 angles = d3(atan2(sine * r.z.x - cosine * r.z.y, cosine * r.y.y - sine * r.y.x),
                      atan2(-r.x.z, level), atan2(sine, cosine));
    return d3_tidy(d3_scale(angles, 180 / M_PI), 100);
}

void rotation_quaternion(dvec3 angles, double quaternion[4]) {
    dvec3 half = d3_scale(angles, M_PI / 360);
    dvec3 s = d3(sin(half.x), sin(half.y), sin(half.z)),
          c = d3(cos(half.x), cos(half.y), cos(half.z));
    quaternion[0] = s.x * c.y * c.z - c.x * s.y * s.z;
    quaternion[1] = c.x * s.y * c.z + s.x * c.y * s.z;
    quaternion[2] = c.x * c.y * s.z - s.x * s.y * c.z;
    quaternion[3] = c.x * c.y * c.z + s.x * s.y * s.z;
}

bool pose_decompose(affine t, pose *placed) {
    affine axes = {.x = d3_scale(d3_normalize(t.x), affine_determinant(t) < 0 ? -1 : 1)};
    axes.y = d3_normalize(d3_cross(d3_cross(axes.x, t.y), axes.x));
    axes.z = d3_cross(axes.x, axes.y);
    dvec3 scale = d3(d3_dot(t.x, axes.x), d3_dot(t.y, axes.y), d3_dot(t.z, axes.z));
    dvec3 shear = d3(d3_dot(t.y, axes.x) / scale.y, d3_dot(t.z, axes.x) / scale.z,
                     d3_dot(t.z, axes.y) / scale.z);
    if (!(d3_length(shear) < 1e12)) // the axes lie in one plane, but for rounding
        return false;
    *placed =
        (pose){t.origin, rotation_angles(axes),
               d3(tidy(scale.x, fabs(scale.x)), tidy(scale.y, scale.y), tidy(scale.z, scale.z)),
               d3_tidy(shear, 1)};
    return true;
}

static bool check_numbers(const double *numbers, unsigned count, failure *why) {
    for (unsigned i = 0; i < count; i++)
        if (!(fabs(numbers[i]) <= MAX_MAGNITUDE))
            return FAIL(why, STATUS_USAGE, "holds %g, which is not a finite number within 1e30",
                        numbers[i]);
    return true;
}

static bool is_usable_scale(double scale) {
    return fabs(scale) >= 1 / MAX_SCALE && fabs(scale) <= MAX_SCALE;
}

bool pose_from_rows(const double *m, unsigned row_count, pose *placed, failure *why) {
    if (!check_numbers(m, 4 * row_count, why))
        return false;
    if (row_count == 4 && fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > 1e-4)
        return FAIL(why, STATUS_USAGE,
                    "its last row must be 0, 0, 0, 1, not %g, %g, %g, %g; is it transposed?", m[12],
                    m[13], m[14], m[15]);
    affine transform = {
        {m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
    if (!pose_decompose(transform, placed))
        return FAIL(why, STATUS_USAGE, "flattens space, which leaves nothing to see");
    dvec3 scale = placed->scale;
    return (is_usable_scale(scale.x) && is_usable_scale(scale.y) && is_usable_scale(scale.z)) ||
           FAIL(why, STATUS_USAGE, "must scale by between %g and %g", 1 / MAX_SCALE, MAX_SCALE);
}

bool pose_turn_to_quaternion(const double quaternion[4], pose *placed, failure *why) {
    affine turn = affine_of_quaternion(quaternion);
    if (!check_numbers(quaternion, 4, why))
        return false;
    if (!affine_is_finite(turn))
        return FAIL(why, STATUS_USAGE, "a quaternion must not be zero");
    placed->rotation = rotation_angles(turn);
    return true;
}
