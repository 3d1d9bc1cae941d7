// The arguments of the kernels that pose copies of a skinned or morphed mesh: world/bend.h.
#pragma once

#include "device/data/mesh_args.h"
#include "device/data/rig.h"

typedef struct bend_args {
    deform_counts counts;
    uint32_t vertex_count;
    DEVICE_PTR(const clip_cue) cues; // of each copy
    // The rig, and the mesh's deformer.
    DEVICE_PTR(const rig_node) nodes;
    DEVICE_PTR(const rig_track) tracks;
    DEVICE_PTR(const float) numbers;
    DEVICE_PTR(const rig_joint) joints;
    DEVICE_PTR(const float) rest_weights;
    DEVICE_PTR(const influence) influences;
    DEVICE_PTR(const vec3) offsets;
    DEVICE_PTR(const vec3) bound_positions;
    DEVICE_PTR(const vec3) bound_normals;
    DEVICE_PTR(const vec4) bound_tangents;
    // Each copy has a stretch of these.
    DEVICE_PTR(joint_matrix) matrices;
    DEVICE_PTR(float) weights;
    DEVICE_PTR(vec3) positions;
    DEVICE_PTR(vec3) normals;
    DEVICE_PTR(vec4) tangents;
} bend_args;
typedef bend_args pose_joints_args, bend_vertices_args;

// A member that shows a posed copy, and where that copy's tree is.
typedef struct seat_record {
    DEVICE_PTR(const bvh_slot) slots;
    DEVICE_PTR(const fitted_box) fitted;
    uint32_t member;
    uint32_t slots_an_instant; // from there to its copy at the next instant
} seat_record;

typedef struct seat_members_args {
    DEVICE_PTR(const seat_record) seats;
    DEVICE_PTR(hittable_record) records; // as in create_world_args, like the three counts
    uint32_t record_count, first_member, member_count;
    uint32_t seat_count;
    uint32_t worlds_are_instants;
} seat_members_args;
