// Casts the further legs of shadow rays that have met clear glass.
#pragma once

#include "device/glass/shine.h"
#include "device/path/camera.h"
#include "device/path/cast.h"

// Each surface of glass is a bounce, as it is for a scattered ray.
DEVICE_FN glass_shadow follow_shadow(const shade_args *args, uint32_t bounce, uint32_t path,
                                     const ray_query *shadow, ray_hit *glass, shadow_aim aim) {
    media inside = aim.in_medium ? args->trails[path].shadow_inside : media_none();
    return glass_shadow_begin(&args->world, shadow, glass, aim, inside,
                              minu(args->wave.bounces - bounce - 1, MOST_PASSES));
}

DEVICE_FN void follow_queue(const shade_args *args, bool extended, work_queue *queue) {
    walk_entry stack[LIST_STACK_SIZE];
    glass_shadow shadow;
    memset(&shadow, 0, sizeof shadow);
    ray_hit hit = {0.0f, NO_INDEX, 0, 0};
    uint32_t path = 0;
    for (bool follows = false;;) {
        uint32_t item;
        if (work_take(queue, !follows, &item)) {
            follows = true;
            hit = args->hits[item];
            path = args->pending[hit.ray].path;
            shadow = follow_shadow(args, args->bounce, path, &args->shadow_rays[hit.ray], &hit,
                                   args->aims[hit.ray]);
        }
        if (!warp_count(follows))
            return;
        if (follows && !(follows = glass_shadow_step(
                             &args->world, path_scope(&args->wave, path, extended), &shadow, hit)))
            add_radiance(&args->radiance[path], shadow.carried);
        hit = cast_together(&args->world, path_world(&args->wave, path), stack, &shadow.leg,
                            follows, CLOSEST_HIT);
    }
}

DEVICE_FN void follow_shadows(const shade_args *args, work_queue *queue) {
    follow_queue(args, false, queue);
}

DEVICE_FN void follow_extended_shadows(const shade_args *args, work_queue *queue) {
    follow_queue(args, true, queue);
}

// The light that each lane's ray brings, if it `follows` one.
DEVICE_FN vec3 follow_in_scope(const world_view *world, shading_scope scope, uint32_t list,
                               walk_entry *stack, glass_shadow *shadow, ray_hit hit, bool follows) {
    while (warp_count(follows = follows && glass_shadow_step(world, scope, shadow, hit)))
        hit = cast_together(world, list, stack, &shadow->leg, follows, CLOSEST_HIT);
    return shadow->carried;
}

DEVICE_COLD_FN vec3 follow_together(const world_view *world, uint32_t list, walk_entry *stack,
                                    glass_shadow *shadow, ray_hit hit, bool follows) {
    shading_scope basic = {false, v2(0.0f, 0.0f)};
    return follow_in_scope(world, basic, list, stack, shadow, hit, follows);
}

DEVICE_COLD_FN vec3 follow_extended_together(const world_view *world, shading_scope scope,
                                             uint32_t list, walk_entry *stack, glass_shadow *shadow,
                                             ray_hit hit, bool follows) {
    return follow_in_scope(world, scope, list, stack, shadow, hit, follows);
}
