// Moves one vertex by its morph targets, and then by its joints.
#pragma once

#include "device/data/rig.h"

// Far enough in that an object's scale cannot then overflow a float.
#define FARTHEST_DEFORMED 1e15f

// A mesh as it was bound, and one pose of it. Any but the positions may be null.
typedef struct deform_view {
    deform_counts counts;
    const vec3 *positions, *normals;
    const vec4 *tangents;
    const influence *influences;
    const vec3 *offsets;
    const joint_matrix *joints;
    const float *weights;
} deform_view;

typedef struct deformed_vertex {
    vec3 position, normal;
    vec4 tangent;
    bool is_mirrored;
} deformed_vertex;

DEVICE_FN joint_matrix blend_joints(const deform_view *mesh, uint32_t vertex) {
    const influence *influences = mesh->influences + (size_t)vertex * mesh->counts.influences;
    vec3 zero = v3_all(0.0f);
    joint_matrix sum = {{zero, zero, zero}, zero}, unmoved = {mat3_identity(), zero};
    bool is_bound = false;
    for (uint32_t i = 0; i < mesh->counts.influences; i++) {
        influence by = influences[i];
        if (by.weight == 0.0f)
            continue;
        joint_matrix joint = mesh->joints[by.joint];
        sum.axes.x = v3_add_scaled(sum.axes.x, joint.axes.x, by.weight);
        sum.axes.y = v3_add_scaled(sum.axes.y, joint.axes.y, by.weight);
        sum.axes.z = v3_add_scaled(sum.axes.z, joint.axes.z, by.weight);
        sum.position = v3_add_scaled(sum.position, joint.position, by.weight);
        is_bound = true;
    }
    return is_bound ? sum : unmoved;
}

DEVICE_FN deformed_vertex deform_vertex(const deform_view *mesh, uint32_t vertex) {
    deform_counts counts = mesh->counts;
    vec3 zero = v3_all(0.0f), position = mesh->positions[vertex];
    vec3 normal = mesh->normals ? mesh->normals[vertex] : zero;
    vec4 tangent = mesh->tangents ? mesh->tangents[vertex] : v4(0.0f, 0.0f, 0.0f, 0.0f);
    vec3 along = v4_xyz(tangent);
    for (uint32_t target = 0; target < counts.targets; target++) {
        float weight = mesh->weights[target];
        if (weight == 0.0f)
            continue;
        const vec3 *by =
            mesh->offsets + ((size_t)vertex * counts.targets + target) * counts.offsets;
        position = v3_add_scaled(position, by[0], weight);
        normal = counts.offsets > 1 ? v3_add_scaled(normal, by[1], weight) : normal;
        along = counts.offsets > 2 ? v3_add_scaled(along, by[2], weight) : along;
    }
    float side = 1.0f;
    if (counts.influences) {
        joint_matrix joint = blend_joints(mesh, vertex);
        mat3 m = joint.axes;
        mat3 cofactors = {v3_cross(m.y, m.z), v3_cross(m.z, m.x), v3_cross(m.x, m.y)};
        side = v3_dot(cofactors.z, m.z) < 0.0f ? -1.0f : 1.0f;
        position = v3_add(mat3_apply(m, position), joint.position);
        normal = mat3_apply(cofactors, v3_scale(normal, side));
        along = mat3_apply(m, along);
    }
    bool is_in_range = v3_is_finite(position) && v3_largest(v3_abs(position)) <= FARTHEST_DEFORMED;
    along = v3_normalize_or(along, zero);
    deformed_vertex moved = {is_in_range ? position : zero, v3_normalize_or(normal, zero),
                             v4(along.x, along.y, along.z, tangent.w * side), side < 0.0f};
    return moved;
}
