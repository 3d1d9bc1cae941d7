// Between meshes and the builder, which knows only boxes: decides what goes in each leaf, bounds
// it, and afterwards writes it.
//
// Two triangles that share an edge share a leaf. That halves the tree, and testing both costs
// little more than testing one.
#pragma once

#include "device/bvh/cluster.h"
#include "device/bvh/split.h"
#include "device/math/search.h"
#include "device/splat/gaussian.h"

enum {
    NEIGHBOUR_RADIUS = 8
};

typedef struct primitive_range {
    uint32_t first, end;
} primitive_range;

typedef struct triangle_corners {
    uint32_t a, b, c;
} triangle_corners;

// The mesh that holds a primitive of the batch. The one after it tells where it ends.
DEVICE_FN const mesh_source *source_of(const mesh_batch_args *args, uint32_t primitive) {
    const mesh_source *all = args->meshes;
    return all + last_at_most(&all->first_primitive, sizeof *all, args->mesh_count, primitive);
}

DEVICE_FN triangle_corners corners_of(const mesh_source *source, uint32_t primitive) {
    const uint32_t *indices = source->indices + 3 * (size_t)(primitive - source->first_primitive);
    triangle_corners corners = {indices[0], indices[1], indices[2]};
    return corners;
}

// Starts the list at corner `rotation`.
DEVICE_FN triangle_corners rotate_corners(triangle_corners t, uint32_t rotation) {
    triangle_corners once = {t.b, t.c, t.a}, twice = {t.c, t.a, t.b};
    return rotation == 0 ? t : rotation == 1 ? once : twice;
}

DEVICE_FN bool has_edge(triangle_corners t, uint32_t from, uint32_t to) {
    return (t.a == from && t.b == to) || (t.b == from && t.c == to) || (t.c == from && t.a == to);
}

// The corner of `t` that faces an edge which `other` runs along the other way, or NO_INDEX.
DEVICE_FN uint32_t corner_facing(triangle_corners t, triangle_corners other) {
    return has_edge(other, t.c, t.b)   ? 0
           : has_edge(other, t.a, t.c) ? 1
           : has_edge(other, t.b, t.a) ? 2
                                       : NO_INDEX;
}

// Empty for a triangle with two corners in one place, which no ray can hit.
DEVICE_FN aabb triangle_box(const mesh_source *source, triangle_corners t) {
    vec3 a = source->positions[t.a], b = source->positions[t.b], c = source->positions[t.c];
    if (v3_equal(a, b) || v3_equal(b, c) || v3_equal(c, a))
        return aabb_empty();
    return aabb_grow(aabb_grow(aabb_make(a, a), b), c);
}

// The triangle that this one shares a leaf with, or itself.
DEVICE_FN uint32_t leaf_partner(const mesh_batch_args *args, uint32_t primitive) {
    if (!args->choices)
        return primitive;
    uint32_t choice = args->choices[primitive];
    return args->choices[choice] == primitive ? choice : primitive;
}

// The triangles near one in the file, where exporters and scanners put its neighbours.
DEVICE_FN primitive_range neighbours_of(const mesh_source *source, uint32_t primitive) {
    primitive_range near = {primitive - minu(primitive - source->first_primitive, NEIGHBOUR_RADIUS),
                            minu(primitive + NEIGHBOUR_RADIUS + 1, source[1].first_primitive)};
    return near;
}

DEVICE_FN uint32_t best_free_partner(const mesh_batch_args *args, const mesh_source *source,
                                     uint32_t primitive) {
    triangle_corners self = corners_of(source, primitive);
    aabb box = triangle_box(source, self);
    uint32_t first = source->first_primitive, best = primitive, best_rank = UINT32_MAX;
    primitive_range near = neighbours_of(source, primitive);
    for (uint32_t other = near.first; other < near.end && !aabb_is_empty(box); other++) {
        triangle_corners corners = corners_of(source, other);
        if (other == primitive || corner_facing(self, corners) == NO_INDEX ||
            leaf_partner(args, other) != other)
            continue;
        aabb other_box = triangle_box(source, corners);
        float growth = aabb_half_area(aabb_union(box, other_box)) /
                       (aabb_half_area(box) + aabb_half_area(other_box));
        uint32_t earlier = minu(primitive, other);
        uint32_t rank = pair_rank(growth, earlier - first, maxu(primitive, other) - earlier);
        if (!aabb_is_empty(other_box) && growth < 1.25f && rank < best_rank) {
            best = other;
            best_rank = rank;
        }
    }
    return best;
}

// One round of matching: triangles that pick each other are paired, and the rest pick again.
DEVICE_FN void pair_triangles(const mesh_batch_args *args, uint32_t primitive) {
    const mesh_source *source = source_of(args, primitive);
    uint32_t partner = leaf_partner(args, primitive);
    if (partner == primitive && source->indices)
        partner = best_free_partner(args, source, primitive);
    args->new_choices[primitive] = partner;
}

// The triangles of the leaf that `primitive` leads, in the order of a bvh_leaf's corners.
DEVICE_FN triangle_pair pair_led_by(const mesh_source *source, uint32_t primitive, uint32_t partner,
                                    uint32_t *rotations) {
    triangle_corners t = corners_of(source, primitive);
    uint32_t fourth = t.b;
    *rotations = 0;
    if (partner != primitive) {
        triangle_corners other = corners_of(source, partner);
        uint32_t rotation = corner_facing(t, other);
        t = rotate_corners(t, rotation);
        uint32_t other_rotation = other.b == t.c ? 0 : other.c == t.c ? 1 : 2;
        fourth = rotate_corners(other, other_rotation).a;
        *rotations = rotation | other_rotation << 2;
    }
    const vec3 *positions = source->positions;
    triangle_pair pair = {positions[t.a], positions[t.b], positions[t.c], positions[fourth]};
    return pair;
}

DEVICE_FN float mean_area_around(const mesh_source *source, uint32_t primitive) {
    primitive_range near = neighbours_of(source, primitive);
    float sum = 0.0f;
    for (uint32_t other = near.first; other < near.end; other++) {
        uint32_t rotations;
        sum += least_box_area(pair_led_by(source, other, other, &rotations));
    }
    return sum / (float)(near.end - near.first);
}

// Slivers are slow only in crowds, as along a pipe, where each one's box holds the others. A stray
// one in a scan is therefore judged by its neighbours' areas.
DEVICE_FN float cuts_wanted(const mesh_source *source, uint32_t primitive, uint32_t partner) {
    uint32_t rotations;
    triangle_pair pair = pair_led_by(source, primitive, partner, &rotations);
    float for_shape = cuts_for_shape(pair, least_box_area(pair));
    if (for_shape >= 1.0f)
        for_shape =
            minf(for_shape, cuts_for_shape(pair, 2.0f * mean_area_around(source, primitive)));
    return maxf(cuts_for_size(pair, source->grid), for_shape);
}

// How many leaves a primitive leads: none if it follows its partner, several if it is split.
DEVICE_FN uint32_t leaves_led_by(const mesh_batch_args *args, uint32_t primitive) {
    const mesh_source *source = source_of(args, primitive);
    uint32_t partner = leaf_partner(args, primitive);
    if (partner < primitive)
        return 0;
    if (!source->indices || args->is_dynamic) // where a flat triangle may yet open out
        return 1;
    if (aabb_is_empty(triangle_box(source, corners_of(source, primitive))))
        return 0;
    float cuts = minf(cuts_wanted(source, primitive, partner), args->most_cuts);
    return 1 + (uint32_t)(cuts * args->share_of_cuts);
}

DEVICE_FN void count_leaves(const mesh_batch_args *args, uint32_t primitive) {
    args->leaf_offsets[primitive] = leaves_led_by(args, primitive);
}

DEVICE_FN void name_leaves(const mesh_batch_args *args, uint32_t primitive) {
    for (uint32_t i = args->leaf_offsets[primitive]; i < args->leaf_offsets[primitive + 1]; i++)
        args->items[i].id = primitive;
}

DEVICE_FN aabb point_box(const mesh_source *source, uint32_t primitive) {
    uint32_t index = primitive - source->first_primitive;
    vec3 center = source->positions[index];
    vec3 half_size =
        source->splats ? splat_half_size(&source->splats[index]) : v3_all(source->point_radius);
    vec3 reach = v3_add_scaled(half_size, v3_abs(center), 0x1p-22f);
    return aabb_make(v3_sub(center, reach), v3_add(center, reach));
}

DEVICE_FN void bound_leaves(const mesh_batch_args *args, uint32_t index) {
    uint32_t primitive = args->items[index].id, first = args->leaf_offsets[primitive], rotations;
    const mesh_source *source = source_of(args, primitive);
    bvh_item item = {aabb_empty(), primitive, source->tree};
    if (source->indices) {
        triangle_pair pair =
            pair_led_by(source, primitive, leaf_partner(args, primitive), &rotations);
        item.box =
            piece_box(pair, source->grid, index - first, args->leaf_offsets[primitive + 1] - first);
    } else {
        item.box = point_box(source, primitive);
    }
    args->items[index] = item;
}

DEVICE_FN void leaf_set_corners(bvh_leaf *leaf, vec3 a, vec3 b, vec3 c, vec3 d) {
    leaf->corners[0] = v4(a.x, b.x, c.x, d.x);
    leaf->corners[1] = v4(a.y, b.y, c.y, d.y);
    leaf->corners[2] = v4(a.z, b.z, c.z, d.z);
}

DEVICE_FN void leaf_set_point(bvh_leaf *leaf, const mesh_source *source, uint32_t primitive) {
    vec3 radius = v3_all(source->point_radius);
    leaf_set_corners(leaf, source->positions[primitive - source->first_primitive], radius, radius,
                     radius);
}

DEVICE_FN void fill_leaves(const mesh_batch_args *args, uint32_t item) {
    uint32_t primitive = args->items[item].id, partner = leaf_partner(args, primitive);
    const mesh_source *source = source_of(args, primitive);
    uint32_t first = source->first_primitive, slot = args->item_slots[item];
    leaf_identity identity = {{primitive - first, partner - first}, source->part, 0};
    bvh_leaf leaf;
    if (source->indices) {
        triangle_pair pair = pair_led_by(source, primitive, partner, &identity.rotations);
        leaf_set_corners(&leaf, pair.a, pair.b, pair.c, pair.d);
    } else {
        leaf_set_point(&leaf, source, primitive);
    }
    leaf.identity = identity;
    if (source->splats)
        args->slots[slot].splat =
            splat_make_leaf(&source->splats[primitive - first],
                            source->positions[primitive - first], primitive - first);
    else
        args->slots[slot].leaf = leaf;
    if (item != args->leaf_offsets[primitive])
        return;
    args->triangle_leaves[primitive] = 2 * slot;
    if (partner != primitive)
        args->triangle_leaves[partner] = 2 * slot + 1;
}
