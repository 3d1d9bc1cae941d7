// Poses copies of a skinned or morphed mesh, each at its own moment of a clip. refit_leaves then
// gives each a tree in the shape of the mesh's own.
#pragma once

#include "device/kernel_list.h"
#include "device/math/deform.h"
#include "device/math/rig.h"

// One thread for each joint, and for each morph target, of each copy.
DEVICE_FN void pose_joints(const bend_args *args, uint32_t index) {
    deform_counts counts = args->counts;
    uint32_t copy = index / (counts.joints + counts.targets);
    uint32_t joint = index % (counts.joints + counts.targets), target = joint - counts.joints;
    rig_view rig = {args->nodes, args->tracks, args->numbers};
    if (joint < counts.joints)
        args->matrices[copy * counts.joints + joint] =
            joint_at(&rig, args->cues[copy], &args->joints[joint]);
    else
        args->weights[copy * counts.targets + target] =
            weight_at(&rig, args->cues[copy], counts.node, target, args->rest_weights[target]);
}

DEVICE_FN void bend_vertices(const bend_args *args, uint32_t index) {
    size_t copy = index / args->vertex_count;
    deform_view mesh = {args->counts,
                        args->bound_positions,
                        args->bound_normals,
                        args->bound_tangents,
                        args->influences,
                        args->offsets,
                        args->matrices + copy * args->counts.joints,
                        args->weights + copy * args->counts.targets};
    deformed_vertex moved = deform_vertex(&mesh, index % args->vertex_count);
    args->positions[index] = moved.position;
    if (args->normals)
        args->normals[index] = moved.normal;
    if (args->tangents)
        args->tangents[index] = moved.tangent;
}

// Only the device knows a posed copy's bounds.
DEVICE_FN void seat_members(const seat_members_args *args, uint32_t index) {
    uint32_t world = index / args->seat_count;
    seat_record seat = args->seats[index % args->seat_count];
    uint32_t place = world * args->member_count + seat.member - args->first_member;
    if (place >= args->record_count)
        return;
    hittable_record *record = &args->records[place];
    size_t later = args->worlds_are_instants ? (size_t)world * seat.slots_an_instant : 0;
    record->slots = seat.slots + later;
    record->local_bounds = seat.fitted[later + (record->root >> 3)].box;
}
