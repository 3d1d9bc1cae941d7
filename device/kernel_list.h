// Every kernel and its arguments. Both back ends, and the host's launch_NAME(), come from this
// list.
#pragma once

#include "device/data/figure_args.h"
#include "device/data/probe.h"
#include "device/data/team.h"
#include "device/data/wave.h"
#include "device/data/world.h"

// EACH kernels are called once an item. QUEUE kernels are called once a thread and take items as
// they become free, so that one long ray does not idle the 31 beside it.
// A TEAM kernel puts a whole block of threads on each item.
// The number is how many blocks a multiprocessor must fit, which caps registers.
#define KERNEL_LIST(EACH, QUEUE, TEAM)                                                             \
    EACH(pair_triangles, 8)                                                                        \
    EACH(count_leaves, 8)                                                                          \
    EACH(name_leaves, 8)                                                                           \
    EACH(bound_leaves, 8)                                                                          \
    EACH(fill_leaves, 8)                                                                           \
    EACH(bound_trees, 8)                                                                           \
    EACH(find_morton_keys, 8)                                                                      \
    EACH(start_clusters, 8)                                                                        \
    TEAM(merge_clusters, 2)                                                                        \
    EACH(gather_clusters, 8)                                                                       \
    EACH(measure_nodes, 8)                                                                         \
    EACH(propose_moves, 8)                                                                         \
    EACH(approve_moves, 8)                                                                         \
    EACH(make_moves, 8)                                                                            \
    EACH(plan_roots, 8)                                                                            \
    EACH(plan_level, 8)                                                                            \
    EACH(encode_slots, 8)                                                                          \
    EACH(bound_members, 8)                                                                         \
    EACH(create_world, 8)                                                                          \
    EACH(create_lights, 8)                                                                         \
    EACH(create_camera, 8)                                                                         \
    EACH(fill_albedo_table, 4)                                                                     \
    EACH(start_paths, 8)                                                                           \
    QUEUE(cast_rays, 8)                                                                            \
    EACH(shade_hits, 5)                                                                            \
    QUEUE(cast_shadows, 8)                                                                         \
    QUEUE(finish_paths, 5)                                                                         \
    EACH(inspect_rays, 4)                                                                          \
    EACH(identify_hits, 8)                                                                         \
    EACH(add_to_film, 8)                                                                           \
    EACH(develop_film, 8)                                                                          \
    EACH(mark_paths, 4)                                                                            \
    EACH(aim_from_ground, 4)                                                                       \
    EACH(add_to_figure, 8)                                                                         \
    EACH(measure_hits, 4)                                                                          \
    EACH(add_to_guides, 4)                                                                         \
    EACH(start_probes, 8)                                                                          \
    EACH(describe_probes, 4)                                                                       \
    EACH(measure_noise, 8)                                                                         \
    EACH(mark_noisy, 8)                                                                            \
    EACH(list_noisy, 8)                                                                            \
    EACH(mark_hits, 8)                                                                             \
    EACH(bounce_rays, 4)                                                                           \
    EACH(cast_brute_force, 4)

#define KERNEL_ENUMERATOR(name, blocks) KERNEL_##name,
typedef enum kernel_id {
    KERNEL_LIST(KERNEL_ENUMERATOR, KERNEL_ENUMERATOR, KERNEL_ENUMERATOR) KERNEL_COUNT
} kernel_id;

// ---- From triangles and points to the builder's boxes, and back to leaves: bvh/mesh_leaves.h

typedef struct mesh_batch_args {
    DEVICE_PTR(const mesh_source) meshes; // and one more, whose first_primitive is the total
    uint32_t mesh_count;
    float split_eagerness;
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
    ITEMS_PER_BOUNDING_THREAD = 16
};

typedef struct cluster_args {
    DEVICE_PTR(bvh_cluster) clusters;
    DEVICE_PTR(bvh_cluster) survivors;
    // Each chunk's survivors, until scanned; then their total; then whether any tree has several.
    DEVICE_PTR(uint32_t) chunk_offsets;
    DEVICE_PTR(binary_node) nodes;
    DEVICE_PTR(uint32_t) parents;
    uint32_t item_count, count, chunk_count, pass;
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

// The slots of one depth of the wide tree.
typedef struct bvh_level {
    uint32_t first, count;
} bvh_level;

typedef struct collapse_args {
    DEVICE_PTR(const bvh_cluster) root_clusters;
    DEVICE_PTR(const binary_node) nodes;
    DEVICE_PTR(slot_plan) plans;
    DEVICE_PTR(bvh_level) level; // this one; the next follows it
    DEVICE_PTR(uint32_t) roots;  // a link for each tree
    DEVICE_PTR(bvh_slot) slots;
    DEVICE_PTR(uint32_t) item_slots; // where each item's leaf lies; may be null
} collapse_args;
typedef collapse_args plan_roots_args, plan_level_args, encode_slots_args;

// ---- Making the world: world/create.h

typedef struct create_world_args {
    DEVICE_PTR(const hittable_record) records; // of members from `first_member` on
    uint32_t record_count, first_member, member_count;
    uint32_t list_root;
    DEVICE_PTR(const bvh_slot) list_slots;
    DEVICE_PTR(bvh_item) member_boxes;
    DEVICE_PTR(arena_head) arena;
    DEVICE_PTR(hittable_list *) d_world;
} create_world_args;
typedef create_world_args bound_members_args;

typedef struct create_lights_args {
    light_list lights;
    DEVICE_PTR(arena_head) arena;
    DEVICE_PTR(light_list *) d_lights;
} create_lights_args;

typedef struct create_camera_args {
    camera_record camera;
    DEVICE_PTR(arena_head) arena;
    DEVICE_PTR(camera_record *) d_camera;
} create_camera_args;

typedef struct fill_albedo_table_args {
    DEVICE_PTR(float) table;
    uint32_t first;
} fill_albedo_table_args;

// ---- Tracing: path/

typedef enum ray_aim {
    AIM_SAMPLED, // anywhere in the pixel, from anywhere on the lens
    AIM_CENTRE,  // through the middle of both
    AIM_POINT    // through `point` of the picture, from the middle of the lens
} ray_aim;

typedef struct start_paths_args {
    world_view world;
    wave_desc wave;
    uint32_t aim;
    vec2 point;
    DEVICE_PTR(ray_query) rays;
} start_paths_args;

typedef struct cast_args {
    world_view world;
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(ray_hit) hits;
    DEVICE_PTR(const pending_light) pending; // of shadow rays
    DEVICE_PTR(vec4) radiance;
    uint32_t coherent; // neighbouring rays go the same way, and are best kept in step
} cast_args;
typedef cast_args cast_rays_args, cast_shadows_args;

typedef struct shade_args {
    world_view world;
    wave_desc wave;
    uint32_t bounce; // how many times these paths have scattered
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(const path_state) paths; // not read at bounce 0
    DEVICE_PTR(ray_query) next_rays;
    DEVICE_PTR(path_state) next_paths;
    DEVICE_PTR(ray_query) shadow_rays;
    DEVICE_PTR(pending_light) pending;
    DEVICE_PTR(uint32_t) next_count; // finish_paths adds all its rays to this
    DEVICE_PTR(uint32_t) shadow_count;
    DEVICE_PTR(vec4) radiance; // of each path of the wave
} shade_args;
typedef shade_args shade_hits_args, finish_paths_args;

typedef struct inspect_rays_args {
    world_view world;
    uint32_t mode;     // a view_mode
    float depth_scale; // the distance that shows as middle grey
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(vec4) radiance;
} inspect_rays_args;

typedef struct identify_hits_args {
    world_view world;
    wave_desc wave;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(uint32_t) objects;   // in the picture's rows
    DEVICE_PTR(uint32_t) materials; // likewise; may be null
} identify_hits_args;

typedef struct add_to_film_args {
    wave_desc wave;
    float clamp;
    DEVICE_PTR(const vec4) radiance;
    DEVICE_PTR(film_pixel) film;
} add_to_film_args;

typedef struct develop_film_args {
    uint32_t width, height;
    uint32_t exposed_pixels; // the rest have no sample yet
    uint32_t curve;          // a tonemap
    float gain;
    film_view film;
    DEVICE_PTR(vec4) linear; // one of these two is null
    DEVICE_PTR(uint32_t) display;
} develop_film_args;

// ---- Benchmarking and checking: path/bench_rays.h

typedef struct bounce_rays_args {
    world_view world;
    uint32_t seed;
    DEVICE_PTR(const ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(uint32_t) ranks; // of the rays that hit, among themselves
    DEVICE_PTR(ray_query) next_rays;
} bounce_rays_args;
typedef bounce_rays_args mark_hits_args;

typedef struct member_primitives {
    DEVICE_PTR(const uint32_t) leaves; // as emitter.triangle_leaves; null for a shape
    uint32_t count;
} member_primitives;

typedef struct cast_brute_force_args {
    world_view world;
    DEVICE_PTR(const ray_query) rays;
    uint32_t ray_count;
    uint32_t threads_per_ray;
    DEVICE_PTR(const member_primitives) members;
    DEVICE_PTR(uint32_t) inverted_distances; // ~bits of t, so that zero is a miss
} cast_brute_force_args;
