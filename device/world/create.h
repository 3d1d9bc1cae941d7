// The kernels that construct the world in its arena, and publish it.
#pragma once

#include "device/kernel_list.h"
#include "device/world/tables.h"

// The members follow the arena's head.
DEVICE_FN hittable *arena_members(arena_head *arena) {
    return (hittable *)(arena + 1);
}

// Finds each member's box in the world, for the list's BVH.
DEVICE_FN void bound_members(const create_world_args *args, uint32_t index) {
    hittable_record record = args->records[index];
    vec3 middle = aabb_center(record.local_bounds);
    vec3 half_size = v3_scale(aabb_size(record.local_bounds), 0.5f);
    vec3 center = v3_add(mat3_apply(record.to_world, middle), record.position);
    vec3 farthest = mat3_reach(record.to_world, v3_add(v3_abs(middle), half_size));
    vec3 rounding = v3_add(v3_abs(center), v3_all(v3_largest(farthest)));
    vec3 reach = v3_add_scaled(mat3_reach(record.to_world, half_size), rounding, 16.0f * ROUNDING);
    uint32_t member = args->first_member + index;
    bvh_item item = {aabb_make(v3_sub(center, reach), v3_add(center, reach)), member,
                     member / args->member_count};
    args->member_boxes[member] = item;
}

// One thread a hittable, and one a list. An edit runs it again for just the members that changed.
DEVICE_FN void create_world(const create_world_args *args, uint32_t index) {
    hittable *members = arena_members(args->arena);
    if (index < args->record_count) {
        hittable_record record = args->records[index];
        hittable object = {table_of_kind(record.kind),
                           record.gaps,
                           record.root,
                           record.position,
                           record.to_local,
                           record.slots,
                           record.first_surface,
                           record.to_world};
        members[args->first_member + index] = object;
    }
    if (index < args->world_count) {
        hittable_list list = {args->list_slots, args->list_roots[index], args->member_count,
                              members};
        args->lists[index] = list;
    }
    // Assigning to a `hittable_list *` argument would change this thread's copy and no more.
    if (index == 0)
        *args->d_world = args->lists;
}

// What is published is the arena's copy: the address of an argument dies with its kernel.
DEVICE_FN void create_lights(const create_lights_args *args, uint32_t index) {
    (void)index;
    args->arena->lights = args->lights;
    *args->d_lights = &args->arena->lights;
}
