// One splat. A ray meets it where it comes nearest to the centre, measured in standard deviations,
// and loses there as much light as the Gaussian's value says (Moenne-Loccoz et al. 2024).
#pragma once

#include "device/backend/schedule.h"
#include "device/data/world.h"
#include "device/math/ray.h"

// A flat splat is given this much of its width as thickness, so that its axes can be inverted.
#define THINNEST_SPLAT 1e-5f
#define SMALLEST_SPLAT 1e-15f

DEVICE_FN mat3 splat_rotation(vec4 given) {
    float size = maxf(v3_largest(v3_abs(v4_xyz(given))), fabsf(given.w));
    float x = given.x / size, y = given.y / size, z = given.z / size, w = given.w / size;
    float s = 2.0f / (x * x + y * y + z * z + w * w);
    mat3 turn = {v3(1.0f - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)),
                 v3(s * (x * y - w * z), 1.0f - s * (x * x + z * z), s * (y * z + w * x)),
                 v3(s * (x * z + w * y), s * (y * z - w * x), 1.0f - s * (x * x + y * y))};
    return turn;
}

DEVICE_FN vec3 splat_deviations(const splat_shape *shape) {
    return v3_max(shape->scale,
                  v3_all(maxf(THINNEST_SPLAT * v3_largest(shape->scale), SMALLEST_SPLAT)));
}

// Below 0 for one that is too faint even at its centre.
DEVICE_FN float splat_squared_reach(float opacity) {
    return opacity < LEAST_SPLAT_ALPHA ? -1.0f : 2.0f * logf(opacity / LEAST_SPLAT_ALPHA);
}

// Half the size of its box, with room for the rounding of splat_meet().
DEVICE_FN vec3 splat_half_size(const splat_shape *shape) {
    mat3 turn = splat_rotation(shape->rotation);
    vec3 deviations = splat_deviations(shape);
    float widest = v3_largest(deviations);
    vec3 x = v3_scale(turn.x, deviations.x / widest), y = v3_scale(turn.y, deviations.y / widest),
         z = v3_scale(turn.z, deviations.z / widest);
    vec3 variances = v3_add(v3_add(v3_mul(x, x), v3_mul(y, y)), v3_mul(z, z));
    vec3 spread = v3(sqrtf(variances.x), sqrtf(variances.y), sqrtf(variances.z));
    return v3_scale(v3_add(spread, v3_all(1e-3f)),
                    widest * sqrtf(maxf(splat_squared_reach(shape->opacity), 0.0f)));
}

DEVICE_FN vec4 splat_leaf_axis(vec3 axis, float deviation, float coordinate) {
    return v4(axis.x / deviation, axis.y / deviation, axis.z / deviation, coordinate);
}

DEVICE_FN splat_leaf splat_make_leaf(const splat_shape *shape, vec3 centre, uint32_t index) {
    mat3 turn = splat_rotation(shape->rotation);
    vec3 deviations = splat_deviations(shape);
    splat_leaf leaf = {{splat_leaf_axis(turn.x, deviations.x, centre.x),
                        splat_leaf_axis(turn.y, deviations.y, centre.y),
                        splat_leaf_axis(turn.z, deviations.z, centre.z)},
                       index,
                       shape->opacity,
                       0,
                       splat_squared_reach(shape->opacity)};
    return leaf;
}

DEVICE_FN splat_leaf load_splat(const bvh_slot *slot) {
    splat_leaf leaf;
    load_constant(&leaf, slot, sizeof leaf);
    return leaf;
}

DEVICE_FN vec3 splat_centre(const splat_leaf *leaf) {
    return v3(leaf->axes[0].w, leaf->axes[1].w, leaf->axes[2].w);
}

// Its thinnest axis.
DEVICE_FN vec3 splat_normal(const splat_leaf *leaf) {
    vec3 longest = v4_xyz(leaf->axes[0]);
    for (int i = 1; i < 3; i++)
        if (v3_length(v4_xyz(leaf->axes[i])) > v3_length(longest))
            longest = v4_xyz(leaf->axes[i]);
    return v3_normalize_or(longest, v3(0.0f, 1.0f, 0.0f));
}

// These round alike in every kernel, so that all of them see a ray's splats in one order.
DEVICE_FN vec3 in_deviations(const splat_leaf *leaf, vec3 v) {
    return v3(steady_dot(v4_xyz(leaf->axes[0]), v), steady_dot(v4_xyz(leaf->axes[1]), v),
              steady_dot(v4_xyz(leaf->axes[2]), v));
}

typedef struct splat_meeting {
    float t;
    float alpha; // 0 for a miss
} splat_meeting;

// The distance from the centre is that of a cross product, which keeps its digits in a flat splat.
DEVICE_FN splat_meeting splat_meet(const splat_leaf *leaf, ray r) {
    vec3 from = in_deviations(leaf, v3_sub(r.origin, splat_centre(leaf)));
    vec3 along = in_deviations(leaf, r.direction);
    float per_deviation = 1.0f / sqrtf(steady_dot(along, along));
    vec3 way = v3(product(along.x, per_deviation), product(along.y, per_deviation),
                  product(along.z, per_deviation));
    vec3 off = v3(product_plus(from.y, way.z, -product(from.z, way.y)),
                  product_plus(from.z, way.x, -product(from.x, way.z)),
                  product_plus(from.x, way.y, -product(from.y, way.x)));
    float squared = steady_dot(off, off);
    splat_meeting met = {product(-steady_dot(from, way), per_deviation), 0.0f};
    if (squared <= leaf->squared_reach)
        met.alpha = minf(product(leaf->opacity, expf(-0.5f * squared)), MOST_SPLAT_ALPHA);
    return met;
}

DEVICE_FN vec3 add_term(vec3 sum, vec3 term, float weight) {
    return v3_product_plus(term, v3_all(weight), sum);
}

// Loads those of a degree, which the lower ones have not.
DEVICE_FN void load_terms(vec3 *terms, const vec4 *stored, uint32_t degree) {
    uint32_t first = degree ? splat_term_vectors(degree - 1) : 0;
    uint32_t bytes = (splat_term_vectors(degree) - first) * (uint32_t)sizeof(vec4);
    load_constant((char *)terms + first * sizeof(vec4), stored + first, bytes);
}

DEVICE_FN vec3 splat_mean_color(vec3 first_term) {
    return add_term(v3_all(0.5f), first_term, FIRST_HARMONIC);
}

// In display values, as it is seen along a unit vector. The harmonics have the order and the signs
// that Gaussian Splatting gave them.
DEVICE_FN vec3 splat_color(const vec4 *stored, uint32_t degree, vec3 way) {
    float x = way.x, y = way.y, z = way.z;
    float xx = product(x, x), yy = product(y, y), zz = product(z, z), across = xx + yy;
    vec3 terms[MOST_SPLAT_TERMS];
    load_terms(terms, stored, 0);
    vec3 sum = splat_mean_color(terms[0]);
    if (degree >= 1) {
        load_terms(terms, stored, 1);
        sum = add_term(sum, terms[1], -0.48860251f * y);
        sum = add_term(sum, terms[2], 0.48860251f * z);
        sum = add_term(sum, terms[3], -0.48860251f * x);
    }
    if (degree >= 2) {
        load_terms(terms, stored, 2);
        sum = add_term(sum, terms[4], 1.09254843f * x * y);
        sum = add_term(sum, terms[5], -1.09254843f * y * z);
        sum = add_term(sum, terms[6], 0.31539157f * (2.0f * zz - across));
        sum = add_term(sum, terms[7], -1.09254843f * x * z);
        sum = add_term(sum, terms[8], 0.54627422f * (xx - yy));
    }
    if (degree >= 3) {
        load_terms(terms, stored, 3);
        sum = add_term(sum, terms[9], -0.59004359f * y * product_plus(3.0f, xx, -yy));
        sum = add_term(sum, terms[10], 2.89061144f * x * y * z);
        sum = add_term(sum, terms[11], -0.45704580f * y * (4.0f * zz - across));
        sum = add_term(sum, terms[12], 0.37317633f * z * product_plus(-3.0f, across, 2.0f * zz));
        sum = add_term(sum, terms[13], -0.45704580f * x * (4.0f * zz - across));
        sum = add_term(sum, terms[14], 1.44530572f * z * (xx - yy));
        sum = add_term(sum, terms[15], -0.59004359f * x * product_plus(-3.0f, yy, xx));
    }
    return v3_max(sum, v3_all(0.0f));
}
