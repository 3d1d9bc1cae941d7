// A caller's points: the nearest point of any surface to each, and whether it is inside.
#pragma once

#include "device/query/answer.h"
#include "device/query/winding.h"
#include "device/world/accept.h"

typedef struct world_nearest {
    near_point found;
    uint32_t member; // NO_INDEX in an empty world
} world_nearest;

DEVICE_FN world_nearest nearest_in_list(const world_view *world, const hittable_list *list,
                                        vec3 point) {
    walk_entry stack[BVH_STACK_SIZE];
    near_walk walk = near_walk_begin(list->slots, list->root, point, v3_all(1.0f));
    world_nearest best = {near_nothing(), NO_INDEX};
    for (float limit = FAR_AWAY; near_walk_to_leaf(&walk, stack, limit);) {
        uint32_t member = list->slots[walk_slot(&walk.steps)].leaf.identity.primitives[0];
        const hittable *object = &list->members[member];
        near_point found = dispatch_nearest(object, v3_sub(point, object->position), limit);
        if (found.squared < limit ||
            (found.squared == limit &&
             wins_tie(world, member, found.at.primitive, best.member, best.found.at.primitive))) {
            best.found = found;
            best.member = member;
            limit = found.squared;
        }
        walk_pop(&walk.steps, stack, limit);
    }
    return best;
}

DEVICE_FN void answer_point(const query_args *args, uint32_t item, bool is_signed) {
    uint32_t row = row_at(args, item);
    const hittable_list *list = *args->world.d_world + path_world(&args->wave, row);
    vec3 point;
    ray_hit hit = {NAN, NO_INDEX, 0, 0};
    vec3 local = v3_all(0.0f);
    if (asked_point(args, row, &point)) {
        world_nearest best = nearest_in_list(&args->world, list, point);
        hit.t = sqrtf(best.found.squared);
        hit.member = best.member;
        hit.primitive = best.found.at.primitive;
        local = best.found.at.point;
    }
    if (is_signed && hit.member != NO_INDEX && is_inside(args, list, point))
        hit.t = -hit.t;
    put_answers(args, row, hit, local, v3_all(0.0f));
}

DEVICE_FN void answer_points(const query_args *args, uint32_t item) {
    answer_point(args, item, false);
}

DEVICE_FN void answer_signed_points(const query_args *args, uint32_t item) {
    answer_point(args, item, true);
}
