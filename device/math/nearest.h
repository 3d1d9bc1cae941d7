// The points of triangles and ellipsoids that are nearest to a given one.
#pragma once

#include "device/math/matrix.h"

typedef struct nearest_weights {
    float squared; // distance
    vec2 weights;  // of the second and third corners
} nearest_weights;

DEVICE_FN nearest_weights nearer_on_edge(nearest_weights best, vec3 from, vec3 to,
                                         vec2 from_weights, vec2 to_weights) {
    vec3 edge = v3_sub(to, from);
    float along = minf(maxf(-v3_dot(from, edge) / v3_dot(edge, edge), 0.0f), 1.0f); // NaN gives 0
    vec3 point = v3_add_scaled(from, edge, along);
    nearest_weights found = {v3_dot(point, point), v2(lerpf(from_weights.x, to_weights.x, along),
                                                      lerpf(from_weights.y, to_weights.y, along))};
    return found.squared < best.squared ? found : best;
}

// The corners are measured from the given point. The triangle may have no area.
DEVICE_FN nearest_weights nearest_on_triangle(vec3 a, vec3 b, vec3 c) {
    vec3 ab = v3_sub(b, a), ac = v3_sub(c, a), across = v3_cross(ab, ac);
    vec3 normal = v3_scale(across, 1.0f / v3_largest(v3_abs(across)));
    float inverse_area = 1.0f / v3_dot(across, normal);
    vec2 weights = v2(v3_dot(v3_cross(ac, a), normal) * inverse_area,
                      v3_dot(v3_cross(a, ab), normal) * inverse_area);
    nearest_weights best = {INFINITY, weights};
    if (weights.x >= 0.0f && weights.y >= 0.0f && weights.x + weights.y <= 1.0f) {
        vec3 point = v3_add_scaled(v3_add_scaled(a, ab, weights.x), ac, weights.y);
        best.squared = v3_dot(point, point);
    }
    best = nearer_on_edge(best, a, b, v2(0.0f, 0.0f), v2(1.0f, 0.0f));
    best = nearer_on_edge(best, a, c, v2(0.0f, 0.0f), v2(0.0f, 1.0f));
    return nearer_on_edge(best, b, c, v2(1.0f, 0.0f), v2(0.0f, 1.0f));
}

// One of Jacobi's rotations: turns two columns until they are at right angles, and those of `turn`
// with them.
DEVICE_FN void square_up(vec3 *a, vec3 *b, vec3 *turn_a, vec3 *turn_b) {
    float overlap = v3_dot(*a, *b), excess = v3_dot(*b, *b) - v3_dot(*a, *a);
    if (!(fabsf(overlap) > 1e-7f * v3_length(*a) * v3_length(*b)))
        return;
    float cotangent = excess / (2.0f * overlap);
    float tangent =
        copysignf(1.0f, cotangent) / (fabsf(cotangent) + sqrtf(1.0f + square(cotangent)));
    float cosine = 1.0f / sqrtf(1.0f + square(tangent)), sine = cosine * tangent;
    vec3 old_a = *a, old_turn = *turn_a;
    *a = v3_add_scaled(v3_scale(old_a, cosine), *b, -sine);
    *b = v3_add_scaled(v3_scale(*b, cosine), old_a, sine);
    *turn_a = v3_add_scaled(v3_scale(old_turn, cosine), *turn_b, -sine);
    *turn_b = v3_add_scaled(v3_scale(*turn_b, cosine), old_turn, sine);
}

typedef enum round_kind {
    ROUND_SPHERE,
    ROUND_CIRCLE, // these two lie in y = 0
    ROUND_DISK
} round_kind;

// The point u of a unit sphere, circle or disk for which `map` times u is nearest to `target`.
//
// In the map's principal axes, of squared lengths g, u is (the target along each) / (g + shift) for
// the one shift that makes it a unit vector. Newton's method finds that from below, as it does a
// trust region's step.
DEVICE_FN vec3 nearest_on_round(mat3 map, vec3 target, round_kind kind) {
    map.y = kind == ROUND_SPHERE ? map.y : v3_all(0.0f);
    float scale = 1.0f / v3_largest(mat3_reach(map, v3_all(1.0f)));
    mat3 axes = {v3_scale(map.x, scale), v3_scale(map.y, scale), v3_scale(map.z, scale)};
    mat3 turn = mat3_identity();
    for (int sweep = 0; sweep < 5; sweep++) {
        square_up(&axes.x, &axes.y, &turn.x, &turn.y);
        square_up(&axes.y, &axes.z, &turn.y, &turn.z);
        square_up(&axes.z, &axes.x, &turn.z, &turn.x);
    }
    vec3 along = mat3_apply_transposed(axes, v3_scale(target, scale));
    vec3 g = v3(v3_dot(axes.x, axes.x), kind == ROUND_SPHERE ? v3_dot(axes.y, axes.y) : 1e3f,
                v3_dot(axes.z, axes.z));
    vec3 u = v3(along.x / g.x, along.y / g.y, along.z / g.z);
    if (kind == ROUND_DISK && v3_dot(u, u) <= 1.0f)
        return mat3_apply(turn, u);

    // From within, square to the shortest axis, two points are as near. A nudge picks one.
    float least = v3_smallest(g), nudge = 1e-7f * least;
    g = v3_sub(g, v3_all(least));
    along.x = g.x == 0.0f && fabsf(along.x) < nudge ? nudge : along.x;
    along.y = g.y == 0.0f && fabsf(along.y) < nudge ? nudge : along.y;
    along.z = g.z == 0.0f && fabsf(along.z) < nudge ? nudge : along.z;
    float shift = v3_largest(v3_sub(v3_abs(along), g));
    for (int step = 0; step < 64; step++) {
        vec3 inverse = v3(1.0f / (g.x + shift), 1.0f / (g.y + shift), 1.0f / (g.z + shift));
        u = v3_mul(along, inverse);
        float length = v3_length(u);
        if (!(length > 1.0f + 3e-7f))
            break;
        shift += (length - 1.0f) * square(length) / v3_dot(v3_mul(u, u), inverse);
    }
    return mat3_apply(turn, v3_normalize(u));
}
