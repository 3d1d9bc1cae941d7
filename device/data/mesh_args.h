// The arguments of the kernels that take in a caller's mesh, and keep a tree fitted to it.
#pragma once

#include "device/data/array.h"
#include "device/data/world.h"

// ---- array/mesh.h

// Indices are inverted, so that zero is none and the greatest is the first.
typedef struct mesh_verdict {
    ordered_box bounds; // of the vertices that are used
    uint32_t bad_vertex, bad_triangle;
} mesh_verdict;

typedef struct take_mesh_args {
    array_view given;
    double to_mesh[3][4]; // from the space of the given vertices
    float farthest;       // that a coordinate may be
    uint32_t triangle_count, item_count, bounding_threads;
    uint32_t vertex_count;
    float inverse_size; // of the bounds
    DEVICE_PTR(vec3) positions;
    DEVICE_PTR(const uint32_t) indices; // null for points
    DEVICE_PTR(mesh_verdict) verdict;
    DEVICE_PTR(int64_t) normal_sums; // three for each vertex
    DEVICE_PTR(vec3) normals;
} take_mesh_args;
typedef take_mesh_args take_vertices_args, bound_mesh_args, sum_normals_args, finish_normals_args;

// ---- bvh/climb.h, bvh/refit.h

// What it takes to go through a finished tree from the leaves up. Each array follows the slots.
typedef struct tree_links {
    DEVICE_PTR(bvh_slot) slots;
    DEVICE_PTR(uint32_t) parents; // slot << 3 | how many children it has; BVH_NO_LINK for a root
    DEVICE_PTR(uint32_t) arrivals;
} tree_links;
typedef tree_links link_slots_args;

// A subtree's exact box, and the summed areas of its boxes.
typedef struct ALIGNED(16) fitted_box {
    aabb box;
    float node_area, leaf_area;
} fitted_box;

// Fits one tree or many, all in the shape of `tree`. Each has a stretch of `refitted`, of `fitted`,
// of the tree's arrivals and of the source's positions.
typedef struct refit_leaves_args {
    tree_links tree;
    DEVICE_PTR(bvh_slot) refitted;     // may be the tree's own slots
    uint32_t slot_count, vertex_count; // of each
    mesh_source source;
    DEVICE_PTR(const bvh_item) member_boxes; // in place of that, for a list
    DEVICE_PTR(fitted_box) fitted;           // of each slot
} refit_leaves_args;
