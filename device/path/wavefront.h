// The kernels that move a wave of paths along.
//
// While paths are many, each bounce is three kernels with queues between them: casting needs few
// registers, so many warps can wait on memory at once, and shading gets full warps. finish_paths
// takes the stragglers to their ends in one launch.
#pragma once

#include "device/path/bounce.h"
#include "device/world/list.h"

// A warp stops for new rays when fewer lanes than this are busy.
#define REFILL_BELOW (WARP_LANES * 5 / 8 + 1)

DEVICE_FN void add_radiance(vec4 *radiance, vec3 more) {
    vec4 sum = *radiance;
    *radiance = v4(sum.x + more.x, sum.y + more.y, sum.z + more.z, 0.0f);
}

DEVICE_FN void cast_queue(const cast_args *args, work_queue *queue, ray_goal goal) {
    walk_entry stack[LIST_STACK_SIZE];
    traversal t = traversal_idle();
    uint32_t item = NO_INDEX;
    for (;;) {
        bool idle = traversal_done(&t);
        if (idle && item != NO_INDEX) {
            if (goal == CLOSEST_HIT)
                args->hits[item] = t.best;
            else if (t.best.member == NO_INDEX)
                add_radiance(&args->radiance[args->pending[item].path],
                             args->pending[item].radiance);
            item = NO_INDEX;
        }
        if (work_take(queue, idle, &item))
            traversal_begin(&t, *args->world.d_world, &args->rays[item]);
        uint32_t busy = warp_count(item != NO_INDEX);
        if (!busy)
            return;
        // Once the queue is empty there is nothing to come back for.
        bool refills = busy == WARP_LANES && !args->coherent;
        traverse(&t, stack, &args->world, &args->rays[item], goal, refills ? REFILL_BELOW : 1);
    }
}

DEVICE_FN void cast_rays(const cast_args *args, work_queue *queue) {
    cast_queue(args, queue, CLOSEST_HIT);
}

DEVICE_FN void cast_shadows(const cast_args *args, work_queue *queue) {
    cast_queue(args, queue, ANY_HIT);
}

// Places in the queues depend on timing. Nothing that is computed depends on them.
DEVICE_FN void shade_hits(const shade_args *args, uint32_t item) {
    path_state path = args->bounce ? args->paths[item] : path_begin(item);
    ray_query query = args->rays[item];
    bounce_result result = bounce_path(&args->world, &args->wave, args->bounce, query_ray(&query),
                                       args->hits[item], &path);
    if (args->bounce == 0)
        args->radiance[path.id] = v4(result.found.x, result.found.y, result.found.z, 0.0f);
    else if (!v3_equal(result.found, v3_all(0.0f)))
        add_radiance(&args->radiance[path.id], result.found);
    if (result.casts_shadow) {
        uint32_t place = atomic_add(args->shadow_count, 1);
        pending_light pending = {result.pending, path.id};
        args->shadow_rays[place] = result.shadow;
        args->pending[place] = pending;
    }
    if (result.continues) {
        uint32_t place = atomic_add(args->next_count, 1);
        args->next_rays[place] = result.next;
        args->next_paths[place] = path;
    }
}

// A warp's lanes each cast one ray, or none, and all finish together.
DEVICE_FN ray_hit cast_together(const world_view *world, walk_entry *stack, const ray_query *query,
                                bool wanted, ray_goal goal) {
    traversal t = traversal_idle();
    if (wanted)
        traversal_begin(&t, *world->d_world, query);
    traverse(&t, stack, world, query, goal, 1);
    return t.best;
}

DEVICE_FN void finish_paths(const shade_args *args, work_queue *queue) {
    walk_entry stack[LIST_STACK_SIZE];
    bounce_result result;
    memset(&result, 0, sizeof result);
    path_state path = path_begin(0);
    vec3 radiance = v3_all(0.0f);
    uint32_t bounce = 0, rays_cast = 0;
    for (;;) {
        uint32_t item;
        bool alive = result.continues;
        if (work_take(queue, !alive, &item)) {
            alive = true;
            bounce = args->bounce;
            result.next = args->rays[item];
            path = bounce ? args->paths[item] : path_begin(item);
            radiance = bounce ? v4_xyz(args->radiance[path.id]) : v3_all(0.0f);
        }
        if (!warp_count(alive))
            break;
        ray_hit hit = cast_together(&args->world, stack, &result.next, alive, CLOSEST_HIT);
        result.casts_shadow = false;
        if (alive) {
            result = bounce_path(&args->world, &args->wave, bounce++, query_ray(&result.next), hit,
                                 &path);
            radiance = v3_add(radiance, result.found);
            rays_cast += (uint32_t)result.continues + result.casts_shadow;
        }
        if (warp_count(result.casts_shadow)) {
            hit = cast_together(&args->world, stack, &result.shadow, result.casts_shadow, ANY_HIT);
            if (result.casts_shadow && hit.member == NO_INDEX)
                radiance = v3_add(radiance, result.pending);
        }
        if (alive && !result.continues)
            args->radiance[path.id] = v4(radiance.x, radiance.y, radiance.z, 0.0f);
    }
    atomic_add(args->next_count, rays_cast);
}
