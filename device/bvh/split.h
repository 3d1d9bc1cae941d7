// Splits slanting triangles before the build, if they are large or long and thin. Their boxes are
// mostly empty, and overlap much else. Each piece gets a leaf of its own, with the whole triangles
// in it but a box around the piece alone.
#pragma once

#include "device/data/bvh.h"

#define MOST_CUTS_FOR_SIZE 63.0f
// A sliver's pieces have boxes of about this many times the area that they would have upright.
#define SLIVER_WASTE 16.0f

// The triangles (a, b, c) and (d, c, b).
typedef struct triangle_pair {
    vec3 a, b, c, d;
} triangle_pair;

typedef struct split_plane {
    uint32_t axis;
    float position;
    float importance; // the size, within the grid's 1, of the cell that it halves
} split_plane;

DEVICE_FN aabb pair_box(triangle_pair pair) {
    return aabb_grow(aabb_grow(aabb_grow(aabb_make(pair.a, pair.a), pair.b), pair.c), pair.d);
}

// The coarsest plane of the grid that cuts the box's longest side. Neighbours then split along the
// same planes, as the builder's curve does.
DEVICE_FN split_plane plane_through(aabb box, split_grid grid) {
    const float cells = 0x1p23f;
    vec3 size = aabb_size(box);
    split_plane plane;
    plane.axis = v3_largest_axis(size);
    float origin = v3_axis(grid.origin, plane.axis), margin = 0.05f * v3_largest(size);
    float low = (v3_axis(box.min, plane.axis) + margin - origin) * (cells / grid.size);
    float high = (v3_axis(box.max, plane.axis) - margin - origin) * (cells / grid.size);
    uint32_t low_cell = (uint32_t)clampf(low, 0.0f, cells - 1.0f);
    uint32_t high_cell = (uint32_t)clampf(high, 0.0f, cells - 1.0f);
    uint32_t level = (float_to_bits((float)((low_cell ^ high_cell) | 1)) >> 23) - 127;
    plane.position = origin + (float)(high_cell >> level << level) * (grid.size / cells);
    plane.importance = (float)(2u << level) / cells;
    return plane;
}

DEVICE_FN float projected_area(vec3 ab, vec3 ac) {
    vec3 across = v3_abs(v3_cross(ab, ac));
    return 0.5f * (across.x + across.y + across.z);
}

// The half area that the pair's boxes tend to, as it is cut finer.
DEVICE_FN float least_box_area(triangle_pair pair) {
    vec3 shared = v3_sub(pair.c, pair.b);
    return projected_area(shared, v3_sub(pair.a, pair.b)) +
           projected_area(shared, v3_sub(pair.d, pair.b));
}

DEVICE_FN float wasted_area(triangle_pair pair) {
    return maxf(aabb_half_area(pair_box(pair)) - least_box_area(pair), 0.0f);
}

// More for a box that wastes more area, and that straddles a coarser plane (Karras and Aila 2013).
DEVICE_FN float cuts_for_size(triangle_pair pair, split_grid grid) {
    float waste = wasted_area(pair) / square(grid.size);
    float priority = cbrtf(waste * plane_through(pair_box(pair), grid).importance) * grid.fineness;
    return clampf(0.12f * priority, 0.0f, MOST_CUTS_FOR_SIZE);
}

// A sliver in n pieces wastes 1/n as much. `least_area` is its own, or that of those around it.
DEVICE_FN float cuts_for_shape(triangle_pair pair, float least_area) {
    return least_area > 0.0f ? wasted_area(pair) / (SLIVER_WASTE * least_area) : 0.0f;
}

// Adds an edge's start to the side that it is on, and its crossing to both.
DEVICE_FN void clip_edge(vec3 from, vec3 to, split_plane plane, aabb *below, aabb *above) {
    float start = v3_axis(from, plane.axis) - plane.position;
    float end = v3_axis(to, plane.axis) - plane.position;
    if (start <= 0.0f)
        *below = aabb_grow(*below, from);
    if (start >= 0.0f)
        *above = aabb_grow(*above, from);
    if ((start < 0.0f) != (end < 0.0f)) {
        vec3 crossing = v3_lerp(from, to, start / (start - end));
        vec3 rounding = v3_scale(v3_max(v3_abs(from), v3_abs(to)), 0x1p-19f);
        aabb around = aabb_make(v3_sub(crossing, rounding), v3_add(crossing, rounding));
        *below = aabb_union(*below, around);
        *above = aabb_union(*above, around);
    }
}

// Never inside out: where the two do not meet, a sliver of `outer`.
DEVICE_FN aabb box_within(aabb box, aabb outer) {
    vec3 min = v3_min(v3_max(box.min, outer.min), outer.max);
    return aabb_make(min, v3_max(v3_min(box.max, outer.max), min));
}

// The box of one of `count` pieces, found by following just its own halvings.
DEVICE_FN aabb piece_box(triangle_pair pair, split_grid grid, uint32_t piece, uint32_t count) {
    aabb box = pair_box(pair);
    while (count > 1) {
        split_plane plane = plane_through(box, grid);
        aabb below = aabb_empty(), above = aabb_empty();
        clip_edge(pair.a, pair.b, plane, &below, &above);
        clip_edge(pair.b, pair.c, plane, &below, &above);
        clip_edge(pair.c, pair.a, plane, &below, &above);
        clip_edge(pair.b, pair.d, plane, &below, &above);
        clip_edge(pair.d, pair.c, plane, &below, &above);
        below = box_within(below, box);
        above = box_within(above, box);
        float below_size = v3_largest(aabb_size(below)), above_size = v3_largest(aabb_size(above));
        float share = (float)count * below_size / (below_size + above_size);
        uint32_t below_count = (uint32_t)clampf(share + 0.5f, 1.0f, (float)(count - 1));
        bool is_below = piece < below_count;
        box = is_below ? below : above;
        piece -= is_below ? 0 : below_count;
        count = is_below ? below_count : count - below_count;
    }
    return box;
}
