// The arguments of the kernels that answer a caller's rays and points: query/.
#pragma once

#include "device/data/mesh_args.h"
#include "device/data/wave.h"

typedef enum query_kind {
    QUERY_CLOSEST_HIT,
    QUERY_ANY_HIT,
    QUERY_CLOSEST_POINT,
    QUERY_SIGNED_DISTANCE
} query_kind;

// What is asked: a row for each ray or point. Only rays have the last three.
typedef enum question {
    ASKED_POINT,
    ASKED_DIRECTION,
    ASKED_LEAST,
    ASKED_GREATEST,
    QUESTION_COUNT
} question;

typedef enum answer {
    ANSWER_DISTANCE,
    ANSWER_OBJECT,
    ANSWER_TRIANGLE,
    ANSWER_BARYCENTRIC,
    ANSWER_POINT,
    ANSWER_NORMAL,
    ANSWER_IS_HIT,
    ANSWER_PART, // these three as in a raysmith_hit
    ANSWER_PRIMITIVE,
    ANSWER_FRONT_FACE,
    ANSWER_COUNT
} answer;

// A subtree's triangles, as a point far from them sees them: one small patch (Barill et al. 2018).
typedef struct ALIGNED(16) tree_moment {
    vec3 center;
    float radius;      // of a ball about that which holds them all
    vec3 area_normal;  // the sum of their normals, each as long as its area
    uint32_t children; // first slot << 3 | how many; 0 for a leaf
} tree_moment;
static_assert(sizeof(tree_moment) == 32, "shared by host and device");

typedef struct member_moments {
    DEVICE_PTR(const tree_moment) of_slots; // null unless the member is a mesh
} member_moments;

typedef struct query_args {
    world_view world;
    wave_desc wave; // tells a row's world, as if it were a path
    array_view asked[QUESTION_COUNT], answers[ANSWER_COUNT];
    double origin[3]; // of the device's coordinates, in the scene's
    float farthest;   // from there that a ray or a point may be
    // As raysmith_cast_rays has it: a greatest distance of 0 is no limit, and no hit is passed
    // over.
    uint32_t is_literal;
    DEVICE_PTR(const uint32_t) rows; // those to take, in order; null for all as they come

    // Sorting points
    vec3 grid_corner;
    float grid_scale; // to cells of which 256 span the scene
    DEVICE_PTR(uint64_t) keys;
    DEVICE_PTR(uint32_t) unsorted_rows;

    // Many rays, through the casting kernels
    DEVICE_PTR(ray_query) rays;
    DEVICE_PTR(const ray_hit) hits;
    DEVICE_PTR(uint32_t) retries;
    DEVICE_PTR(uint32_t) retry_count;

    // Signs
    DEVICE_PTR(const tree_moment) list_moments;
    DEVICE_PTR(const member_moments) members; // of one world
} query_args;
typedef query_args find_sort_keys_args, aim_rays_args, report_hits_args, answer_rays_args,
    answer_points_args, answer_signed_points_args;

enum {
    SORT_KEY_BITS = 24
};

typedef struct moment_args {
    tree_links tree;
    DEVICE_PTR(tree_moment) moments;
    DEVICE_PTR(float) weights; // of each slot, in its parent's centre
    // The leaves of a batch of meshes come from the first, and those of lists from the rest.
    DEVICE_PTR(const uint32_t) triangle_leaves;
    DEVICE_PTR(hittable_list *const) d_world;
    DEVICE_PTR(const bvh_item) member_boxes;
    DEVICE_PTR(const member_moments) members;
} moment_args;
typedef moment_args weigh_triangles_args, weigh_members_args, sum_moments_args;
