// The watertight test of a ray against a leaf's two triangles (Woop, Benthin and Wald 2013).
//
// Space is sheared so that the ray runs along z. Each corner then lands on the same 2D point for
// every triangle that shares it, and each edge is on one side of the ray for both of its triangles,
// so no ray slips between them.
#pragma once

#include "device/backend/schedule.h"
#include "device/data/bvh.h"
#include "device/math/ray.h"

typedef struct sheared_ray {
    uint32_t z_axis; // the direction's longest
    vec3 origin;     // with its axes in turn after that one
    vec3 shear;      // z is 1 / the direction's z
} sheared_ray;

typedef struct triangle_hit {
    float t; // infinite for a miss
    bool front_face;
} triangle_hit;

// A leaf's corners as the ray sees them.
typedef struct sheared_leaf {
    vec3 corners[4];
    uint32_t candidates; // a bit for each triangle that the ray may hit
} sheared_leaf;

DEVICE_FN uint32_t next_axis(uint32_t axis) {
    return axis == 2 ? 0 : axis + 1;
}

DEVICE_FN vec3 axes_ending_with(vec3 v, uint32_t axis) {
    return axis == 0 ? v3(v.y, v.z, v.x) : axis == 1 ? v3(v.z, v.x, v.y) : v;
}

DEVICE_FN sheared_ray shear_ray(ray r) {
    sheared_ray sheared;
    sheared.z_axis = v3_largest_axis(v3_abs(r.direction));
    sheared.origin = axes_ending_with(r.origin, sheared.z_axis);
    vec3 direction = axes_ending_with(r.direction, sheared.z_axis);
    float inverse = 1.0f / direction.z;
    sheared.shear = v3(-direction.x * inverse, -direction.y * inverse, inverse);
    return sheared;
}

DEVICE_FN vec3 shear_corner(const sheared_ray *r, float x, float y, float z) {
    vec3 from_origin = v3_sub(v3(x, y, z), r->origin);
    return v3(product_plus(from_origin.z, r->shear.x, from_origin.x),
              product_plus(from_origin.z, r->shear.y, from_origin.y), from_origin.z);
}

// Which side of an edge the ray passes. Rounding can make this zero, but never the wrong sign.
DEVICE_FN float edge_side(vec3 from, vec3 to) {
    return product(from.x, to.y) - product(from.y, to.x);
}

DEVICE_FN bool sides_agree(float a, float b, float c) {
#ifdef __CUDACC__
    // As integers, for Hopper's three-way max: none is above 0, or none is beyond -0.
    return (__vimax3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c)) <= 0) |
           (__vimax3_u32(float_to_bits(a), float_to_bits(b), float_to_bits(c)) <= 0x80000000u);
#else
    return minf(a, minf(b, c)) >= 0.0f || maxf(a, maxf(b, c)) <= 0.0f;
#endif
}

DEVICE_FN sheared_leaf shear_leaf(const sheared_ray *r, const bvh_leaf *leaf) {
    uint32_t x_axis = next_axis(r->z_axis);
    vec4 x, y, z;
    load_constant(&x, &leaf->corners[x_axis], sizeof x);
    load_constant(&y, &leaf->corners[next_axis(x_axis)], sizeof y);
    load_constant(&z, &leaf->corners[r->z_axis], sizeof z);
    vec3 a = shear_corner(r, x.x, y.x, z.x), b = shear_corner(r, x.y, y.y, z.y);
    vec3 c = shear_corner(r, x.z, y.z, z.z), d = shear_corner(r, x.w, y.w, z.w);
    float shared = edge_side(b, c);
    uint32_t first = sides_agree(shared, edge_side(c, a), edge_side(a, b));
    uint32_t second = sides_agree(shared, edge_side(c, d), edge_side(d, b));
    sheared_leaf seen = {{a, b, c, d}, first | second << 1};
    return seen;
}

// Takes one candidate out of the leaf, and says which it was.
DEVICE_FN uint32_t take_candidate(sheared_leaf *seen) {
    uint32_t which = ~seen->candidates & 1;
    seen->candidates &= seen->candidates - 1;
    return which;
}

// Settles a candidate with exact signs.
DEVICE_FN triangle_hit hit_triangle(const sheared_ray *r, const sheared_leaf *seen,
                                    uint32_t which) {
    vec3 a = which ? seen->corners[3] : seen->corners[0];
    vec3 b = seen->corners[1], c = seen->corners[2];
    float u = difference_of_products(b.x, c.y, b.y, c.x);
    float v = difference_of_products(c.x, a.y, c.y, a.x);
    float w = difference_of_products(a.x, b.y, a.y, b.x);
    float sum = u + v + w, inverse = 1.0f / sum;
    float depth = product_plus(u * inverse, a.z, product_plus(v * inverse, b.z, w * inverse * c.z));
    bool runs_clockwise = (sum < 0.0f) == (r->shear.z > 0.0f);
    triangle_hit hit = {sides_agree(u, v, w) && sum != 0.0f ? depth * r->shear.z : INFINITY,
                        runs_clockwise != (which == 1)};
    return hit;
}
