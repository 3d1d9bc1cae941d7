// Finds every object that a ray would meet if that object were alone.
//
// An object may be several members of the list, and a member several objects, so the ray keeps a
// set of ids. It has room for the lowest few; if it fills up, the ray goes again for the next.
#pragma once

#include "device/world/accept.h"

enum {
    MOST_PIERCED = 16
};

typedef struct pierced_objects {
    uint32_t after; // ids up to this one are left out
    uint32_t count;
    uint32_t ids[MOST_PIERCED]; // ascending
} pierced_objects;

// `known_front` is for triangles, whose test tells their sides apart as list.h does.
DEVICE_COLD_FN void note_pierced(pierced_objects *found, const world_view *world, ray_query query,
                                 ray_hit hit, bool known_front) {
    const surface_record *surface = surface_at(world, hit);
    uint32_t id = surface->object, place = 0;
    while (place < found->count && found->ids[place] < id)
        place++;
    if (id <= found->after || place == MOST_PIERCED ||
        (place < found->count && found->ids[place] == id))
        return;
    uint32_t gaps =
        gaps_for_ray(world, surface->gaps, &query) & ~(uint32_t)(known_front ? GAP_BACK : 0);
    if (gaps && !is_solid(world, query, hit, gaps))
        return;
    found->count = minu(found->count + 1, MOST_PIERCED);
    for (uint32_t i = found->count - 1; i > place; i--)
        found->ids[i] = found->ids[i - 1];
    found->ids[place] = id;
}

// Both sides of a shape, or of the point in `slot`.
DEVICE_FN void pierce_solid(pierced_objects *found, const world_view *world, const ray_query *query,
                            uint32_t member, uint32_t slot) {
    const hittable *object = &(*world->d_world)->members[member];
    ray local = ray_to_local(object, query_ray(query));
    for (float t_min = 0.0f;;) {
        local_hit next = object->slots ? hit_point(object, local, 2 * slot, t_min)
                                       : object->table->hit(object, local, t_min, query->t_max);
        if (!(next.t < query->t_max))
            return;
        ray_hit hit = {next.t, member, next.primitive, 0};
        note_pierced(found, world, *query, hit, false);
        t_min = next.t;
    }
}

DEVICE_FN void pierce_member(pierced_objects *found, const world_view *world,
                             const ray_query *query, uint32_t member) {
    const hittable *object = &(*world->d_world)->members[member];
    if (!object->slots) {
        pierce_solid(found, world, query, member, 0);
        return;
    }
    if (object->table == &splats_table) {
        local_hit met = splats_hit_in(world, object, query, query->t_max);
        ray_hit hit = {met.t, member, met.primitive, 0};
        if (met.t < query->t_max)
            note_pierced(found, world, *query, hit, false);
        return;
    }
    ray local = ray_to_local(object, query_ray(query));
    sheared_ray sheared = shear_ray(local);
    walk_entry stack[BVH_STACK_SIZE];
    for (bvh_walk walk = walk_begin(object->slots, object->root, local);
         walk_to_leaf(&walk, stack, query->t_max); walk_pop(&walk, stack, query->t_max)) {
        uint32_t slot = walk_slot(&walk);
        if (object->table != &mesh_table) {
            pierce_solid(found, world, query, member, slot);
            continue;
        }
        for (sheared_leaf seen = shear_leaf(&sheared, &walk.slots[slot].leaf); seen.candidates;) {
            uint32_t which = take_candidate(&seen);
            triangle_hit met = hit_triangle(&sheared, &seen, which);
            ray_hit hit = {met.t, member, 2 * slot + which, 0};
            if (hit.t > 0.0f && hit.t < query->t_max)
                note_pierced(found, world, *query, hit, met.front_face);
        }
    }
}

// Replaces the ids in `found`. If it comes back full, there may be higher ones.
DEVICE_FN void pierce_world(pierced_objects *found, const world_view *world, uint32_t list,
                            const ray_query *query) {
    const hittable_list *members = *world->d_world + list;
    walk_entry stack[BVH_STACK_SIZE];
    found->count = 0;
    for (bvh_walk walk = walk_begin(members->slots, members->root, query_ray(query));
         walk_to_leaf(&walk, stack, query->t_max); walk_pop(&walk, stack, query->t_max))
        pierce_member(found, world, query,
                      walk.slots[walk_slot(&walk)].leaf.identity.primitives[0]);
}
