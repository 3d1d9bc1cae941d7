// Makes the records of many worlds from those of one, with each world's own poses and colours.
// create_world then constructs them as it does any others. Their meshes are shared.
//
// A bad pose or colour is reported, and leaves the record as it was, so that what follows is safe.
#pragma once

#include "device/array/pose.h"
#include "device/backend/schedule.h"
#include "device/kernel_list.h"

// The row of the arrays that a world's follower reads.
DEVICE_FN uint32_t row_in_world(const copy_worlds_args *args, uint32_t world, uint32_t column) {
    return world * args->columns + column;
}

DEVICE_FN bool follow_pose(const copy_worlds_args *args, const follower_record *follower,
                           uint32_t row, pose_matrix *placed) {
    pose_matrix leader;
    bool is_affine = read_pose(&args->poses, row, follower->scale, &leader);
    *placed = pose_after(&leader, follower->within);
    return is_affine;
}

DEVICE_FN void copy_members(const copy_worlds_args *args, uint32_t index) {
    uint32_t world = index / args->member_count, member = index % args->member_count;
    const follower_record *follower = &args->followers[member];
    hittable_record record = args->members[member];
    record.first_surface += world * args->surface_count;
    args->all_members[index] = record;
    if (follower->column == NO_INDEX)
        return;
    uint32_t row = row_in_world(args, world, follower->column);
    pose_matrix placed;
    bool is_affine = follow_pose(args, follower, row, &placed);
    record.to_world = pose_axes(&placed);
    record.to_local = pose_inverse_axes(&placed);
    record.position = pose_position(&placed, args->origin);
    if (is_affine && record_fits_floats(&record, args->farthest, args->most_scale))
        args->all_members[index] = record;
    else
        atomic_max(&args->faults->pose, ~row);
}

DEVICE_FN void copy_emitters(const copy_worlds_args *args, uint32_t index) {
    uint32_t world = index / args->emitter_count, light = index % args->emitter_count;
    const follower_record *follower = &args->followers[args->member_count + light];
    emitter source = args->emitters[light];
    source.member += world * args->member_count;
    if (follower->column != NO_INDEX) {
        uint32_t row = row_in_world(args, world, follower->column);
        pose_matrix placed;
        bool is_affine = follow_pose(args, follower, row, &placed);
        vec3 position = pose_position(&placed, args->origin);
        vec3 direction = v3_normalize(v3_negate(pose_axis(&placed, 1)));
        if (is_affine && v3_is_finite(position) && v3_is_finite(direction)) {
            source.position = position;
            source.direction = direction;
        } else {
            atomic_max(&args->faults->pose, ~row);
        }
    }
    args->all_emitters[index] = source;
}

DEVICE_FN void copy_surfaces(const copy_worlds_args *args, uint32_t index) {
    uint32_t world = index / args->surface_count;
    tint_record tint = args->tints[index % args->surface_count];
    surface_record surface = args->surfaces[index % args->surface_count];
    if (surface.light != NO_INDEX)
        surface.light += world * args->emitter_count;
    if (surface.attributes != NO_INDEX && surface.attributes >= args->first_posed)
        surface.attributes += world * args->posed_count;
    if (tint.column != NO_INDEX) {
        uint32_t row = row_in_world(args, world, tint.column);
        vec3 color = array_vector(&args->colors, row);
        material_head own = args->all_materials[surface.material];
        if (v3_is_finite(color) && v3_largest(color) <= 1.0f && v3_smallest(color) >= 0.0f)
            memcpy(own.bytes + offsetof(material, color), &color, sizeof color);
        else
            atomic_max(&args->faults->color, ~row);
        surface.material = args->shared_materials + world * args->tinted_count + tint.place;
        args->all_materials[surface.material] = own;
    }
    args->all_surfaces[index] = surface;
}
