// Kernels for measuring and checking traversal: rays that bounce, and casting with no BVH at all.
#pragma once

#include "device/path/camera.h"
#include "device/world/accept.h"

DEVICE_FN void mark_hits(const bounce_rays_args *args, uint32_t index) {
    args->ranks[index] = args->hits[index].member != NO_INDEX;
}

// One cosine-distributed ray from each hit, in the same order.
DEVICE_FN void bounce_rays(const bounce_rays_args *args, uint32_t index) {
    ray_hit hit = args->hits[index];
    if (hit.member == NO_INDEX)
        return;
    hit_record record =
        describe_hit(&args->world, query_ray(&args->rays[index]), hit, false).record;
    bits2 u = {hash_pair(args->seed, 2 * index), hash_pair(args->seed, 2 * index + 1)};
    vec3 direction =
        frame_to_world(frame_around(record.normal), sample_cosine_hemisphere(bits2_to_unit(u)));
    ray_query next = {leave_surface(&record, direction), FAR_AWAY, direction, u.x << 1};
    args->next_rays[args->ranks[index]] = next;
}

// The next hit, after `last`, on one triangle, point, splat or shape.
DEVICE_FN ray_hit hit_primitive(const world_view *world, const hittable *object,
                                const ray_query *query, ray_hit last) {
    ray r = ray_to_local(object, query_ray(query));
    local_hit found = {INFINITY, last.primitive};
    if (object->table == &mesh_table) {
        sheared_ray sheared = shear_ray(r);
        sheared_leaf seen = shear_leaf(&sheared, &object->slots[last.primitive / 2].leaf);
        found.t = hit_triangle(&sheared, &seen, last.primitive & 1).t;
    } else if (object->table == &points_table) {
        found = hit_point(object, r, last.primitive, last.t);
    } else if (object->table == &splats_table) {
        found =
            splat_hit_by_chance(object, r, last.primitive / 2, seed_of_set(world, object, query));
    } else {
        found = object->table->hit(object, r, last.t, FAR_AWAY);
    }
    ray_hit hit = {found.t > last.t ? found.t : INFINITY, last.member, found.primitive, 0};
    return hit;
}

// Tests a ray against this thread's share of every triangle, point and shape.
DEVICE_FN void cast_brute_force(const cast_brute_force_args *args, uint32_t thread) {
    uint32_t ray_index = thread % args->ray_count, share = thread / args->ray_count;
    const hittable_list *list = *args->world.d_world;
    ray_query query = args->rays[ray_index];
    float nearest = INFINITY;
    for (uint32_t member = 0; member < list->member_count; member++) {
        const hittable *object = &list->members[member];
        member_primitives all = args->members[member];
        uint32_t gaps = gaps_for_ray(&args->world, object->gaps, &query);
        uint32_t first = (share + member) % args->threads_per_ray;
        for (uint32_t i = first; i < all.count; i += args->threads_per_ray) {
            ray_hit hit = {0.0f, member, all.leaves ? all.leaves[i] : 0, 0};
            if (hit.primitive == NO_INDEX)
                continue;
            do
                hit = hit_primitive(&args->world, object, &query, hit);
            while (hit.t < nearest && gaps &&
                   !is_solid(&args->world, query, hit, gaps & surface_at(&args->world, hit)->gaps));
            nearest = minf(hit.t, nearest);
        }
    }
    if (nearest < query.t_max)
        atomic_max(&args->inverted_distances[ray_index], ~float_to_bits(nearest));
}
