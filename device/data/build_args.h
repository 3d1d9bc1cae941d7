// The arguments of the kernels that build BVHs and make the world.
#pragma once

#include "device/data/array.h"
#include "device/data/team.h"
#include "device/data/wave.h"
#include "device/data/world.h"

// ---- From triangles and points to the builder's boxes, and back to leaves: bvh/mesh_leaves.h

typedef struct mesh_batch_args {
    DEVICE_PTR(const mesh_source) meshes; // and one more, whose first_primitive is the total
    uint32_t mesh_count;
    uint32_t is_dynamic;
    float most_cuts, share_of_cuts;     // that a pair of triangles may want, and that it then gets
    DEVICE_PTR(const uint32_t) choices; // each triangle's favourite partner; null before any choice
    DEVICE_PTR(uint32_t) new_choices;
    DEVICE_PTR(uint32_t) leaf_offsets; // counts, until they are scanned
    DEVICE_PTR(bvh_item) items;
    DEVICE_PTR(const uint32_t) item_slots;
    DEVICE_PTR(bvh_slot) slots;
    DEVICE_PTR(uint32_t) triangle_leaves;
} mesh_batch_args;
typedef mesh_batch_args pair_triangles_args, count_leaves_args, name_leaves_args, bound_leaves_args,
    fill_leaves_args;

// ---- The builder: bvh/morton.h, bvh/cluster.h, bvh/collapse.h

typedef struct morton_args {
    DEVICE_PTR(const bvh_item) items;
    uint32_t item_count, bits_per_axis;
    DEVICE_PTR(ordered_box) tree_bounds;
    DEVICE_PTR(uint64_t) keys;
    DEVICE_PTR(uint32_t) order;
    DEVICE_PTR(bvh_cluster) clusters;
    DEVICE_PTR(binary_node) nodes;
} morton_args;
typedef morton_args bound_trees_args, find_morton_keys_args, start_clusters_args;
enum {
    ITEMS_PER_BOUNDING_THREAD = 8
};

typedef struct cluster_args {
    DEVICE_PTR(bvh_cluster) clusters;
    DEVICE_PTR(bvh_cluster) survivors;
    // Each chunk's survivors, until scanned; then their total; then how many passes have left some
    // tree with several.
    DEVICE_PTR(uint32_t) chunk_offsets;
    DEVICE_PTR(binary_node) nodes;
    DEVICE_PTR(uint32_t) parents; // null unless the trees will be refined
    uint32_t item_count, chunk_count, pass;
    uint32_t count; // of clusters; or 0 for that total, if the host has not waited to see it
} cluster_args;
typedef cluster_args merge_clusters_args, gather_clusters_args;
enum {
    CLUSTER_MARGIN = 8, // how far along the curve a cluster looks for a partner
    CLUSTER_CHUNK = TEAM_LANES - 2 * CLUSTER_MARGIN
};

typedef struct measure_nodes_args {
    DEVICE_PTR(binary_node) nodes;
    DEVICE_PTR(const uint32_t) parents;
    DEVICE_PTR(uint32_t) arrivals;
    DEVICE_PTR(uint32_t) too_tall; // set if a tree is taller than the stack
    uint32_t item_count;
} measure_nodes_args;

typedef struct reinsert_args {
    DEVICE_PTR(binary_node) nodes;
    DEVICE_PTR(uint32_t) parents;
    DEVICE_PTR(node_move) moves;
    DEVICE_PTR(uint64_t) claims; // on each node, the priority of the best move that touches it
    DEVICE_PTR(uint8_t) approved;
} reinsert_args;
typedef reinsert_args propose_moves_args, approve_moves_args, make_moves_args;

typedef struct collapse_args {
    DEVICE_PTR(const bvh_cluster) root_clusters;
    DEVICE_PTR(const binary_node) nodes;
    uint32_t root_count, is_refined;
    uint32_t item_count; // the first so many nodes are leaves
    DEVICE_PTR(slot_plan) plans;
    DEVICE_PTR(uint64_t) descents; // one for each item, all ones until it is mailed
    DEVICE_PTR(uint64_t) claimed;  // beyond the roots': descents << 32 | slots
    DEVICE_PTR(uint32_t) roots;    // a link for each tree
    DEVICE_PTR(bvh_slot) slots;
    DEVICE_PTR(uint32_t) item_slots; // where each item's leaf lies; may be null
} collapse_args;
typedef collapse_args plan_slots_args, encode_slots_args;

// ---- Making the world: world/create.h, world/cameras.h

typedef struct create_world_args {
    DEVICE_PTR(const hittable_record) records; // of members from `first_member` on
    uint32_t record_count, first_member;
    uint32_t world_count, member_count; // of each
    DEVICE_PTR(const uint32_t) list_roots;
    DEVICE_PTR(const bvh_slot) list_slots;
    DEVICE_PTR(bvh_item) member_boxes;
    DEVICE_PTR(arena_head) arena;
    DEVICE_PTR(hittable_list) lists;
    DEVICE_PTR(hittable_list *) d_world;
} create_world_args;
typedef create_world_args bound_members_args;

typedef struct create_lights_args {
    light_list lights;
    DEVICE_PTR(arena_head) arena;
    DEVICE_PTR(light_list *) d_lights;
} create_lights_args;

// Each is the first bad row of its array, inverted, so that zero is none.
typedef struct camera_faults {
    uint32_t pose, next_pose, intrinsics, distortion;
} camera_faults;

typedef struct camera_instant {
    camera_record camera; // of every view, unless there are arrays
    float frames;         // after the picture's own time
} camera_instant;

typedef struct create_cameras_args {
    DEVICE_PTR(const camera_instant) cameras;
    wave_instants instants;
    world_view world;
    array_view intrinsics, poses, next_poses, distortion;
    double origin[3]; // of the device's coordinates, in the scene's
    float farthest;   // from there that an eye may be
    uint32_t width, height;
    uint32_t views_a_world;     // 0 if there is just one
    uint32_t coefficient_count; // in a row of `distortion`
    DEVICE_PTR(camera_faults) faults;
    DEVICE_PTR(camera_record) arena;
    DEVICE_PTR(camera_record *) d_camera;
} create_cameras_args;

// The table of material/albedo_table.h

typedef struct fill_albedo_table_args {
    DEVICE_PTR(float) table;
    uint32_t first;
} fill_albedo_table_args;
