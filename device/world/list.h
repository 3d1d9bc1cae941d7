// A ray's traversal of the world's list and of the meshes in it.
//
// One loop and one stack serve both levels: meeting a mesh re-aims the walk into the mesh's space
// and leaves a marker to come back by. Lanes of a warp then share the box test whichever level each
// is on. The state can be put down and taken up again, so a kernel can give finished lanes new
// rays.
#pragma once

#include "device/world/accept.h"

enum {
    LIST_STACK_SIZE = 2 * BVH_STACK_SIZE + 1
};

#define LEAST_AT_NODES (WARP_LANES / 3 + 1)
#define LINK_LEAVE_MESH (LINK_PAUSED - 1)

// Many models have each face twice, facing both ways, and the one that looks at the ray should win
// however they round. So the back of a triangle competes as if it were this many floats further
// off, and has a mark on its primitive by which that is undone.
#define BACK_FACE_HANDICAP 64u
#define HANDICAP_MARK 0x80000000u

typedef struct traversal {
    ray_hit best; // its t starts as the ray's t_max; see traversal_hit()
    bvh_walk walk;
    uint32_t mesh;       // the member that the walk is inside, or NO_INDEX
    uint32_t gaps;       // of that member, as far as they apply to this ray
    sheared_ray sheared; // in that member's space
    uint32_t steps;      // nodes and leaves that traverse_alone() has visited
} traversal;
static_assert(sizeof(traversal) == 96, "nvcc would keep any padding in registers");

typedef enum ray_goal {
    CLOSEST_HIT,
    ANY_HIT
} ray_goal;

DEVICE_FN traversal traversal_idle(void) {
    traversal t;
    memset(&t, 0, sizeof t);
    t.walk.link = BVH_NO_LINK;
    return t;
}

DEVICE_FN bool traversal_done(const traversal *t) {
    return t->walk.link == BVH_NO_LINK;
}

DEVICE_FN void traversal_begin(traversal *t, const hittable_list *list, const ray_query *query) {
    t->walk = walk_begin(list->slots, list->root, query_ray(query));
    ray_hit miss = {minf(maxf(query->t_max, 0.0f), FAR_AWAY), NO_INDEX, 0, 0};
    t->best = miss;
    t->mesh = NO_INDEX;
    t->steps = 0;
}

DEVICE_FN ray_hit with_handicap(ray_hit hit) {
    hit.t = bits_to_float(float_to_bits(minf(hit.t, FAR_AWAY)) + BACK_FACE_HANDICAP);
    hit.primitive |= HANDICAP_MARK;
    return hit;
}

DEVICE_FN ray_hit traversal_hit(const traversal *t) {
    ray_hit hit = t->best;
    if (hit.primitive & HANDICAP_MARK)
        hit.t = bits_to_float(float_to_bits(hit.t) - BACK_FACE_HANDICAP);
    hit.primitive &= ~HANDICAP_MARK;
    return hit;
}

DEVICE_FN bool may_be_best(const traversal *t, const world_view *world, ray_hit hit) {
    return hit.t < t->best.t ||
           (hit.t == t->best.t && wins_tie(world, hit.member, hit.primitive & ~HANDICAP_MARK,
                                           t->best.member, t->best.primitive & ~HANDICAP_MARK));
}

// The functions that visit a leaf are compiled twice. In the traversal loop `may_shade` is false,
// and they give up where they would have to look at a material; see visit_leaf_with_shading().
typedef enum leaf_outcome {
    LEAF_DONE,
    LEAF_ENTERED_MESH,
    LEAF_NEEDS_SHADING
} leaf_outcome;

DEVICE_FN leaf_outcome visit_triangles(traversal *t, const world_view *world,
                                       const ray_query *query, bool may_shade) {
    uint32_t slot = walk_slot(&t->walk);
    sheared_leaf seen = shear_leaf(&t->sheared, &t->walk.slots[slot].leaf);
    while (seen.candidates) {
        uint32_t which = take_candidate(&seen);
        triangle_hit found = hit_triangle(&t->sheared, &seen, which);
        ray_hit hit = {found.t, t->mesh, 2 * slot + which, 0};
        ray_hit ranked = found.front_face ? hit : with_handicap(hit);
        if (!(hit.t > 0.0f && may_be_best(t, world, ranked)))
            continue;
        uint32_t gaps = found.front_face ? t->gaps & ~(uint32_t)GAP_BACK : t->gaps;
        if (gaps)
            gaps &= surface_at(world, hit)->gaps;
        if (gaps == GAP_CUTOUTS && !may_shade)
            return LEAF_NEEDS_SHADING;
        if (!gaps || (gaps == GAP_CUTOUTS && is_solid(world, *query, hit, gaps)))
            t->best = ranked;
    }
    return LEAF_DONE;
}

// After a mesh, and after a call: setting these afresh spares their registers from being saved.
DEVICE_FN void return_to_list(traversal *t, const world_view *world, const ray_query *query) {
    walk_aim(&t->walk, (*world->d_world)->slots, query_ray(query));
    sheared_ray none = {0, v3_all(0.0f), v3_all(0.0f)};
    t->sheared = none;
    t->mesh = NO_INDEX;
    t->gaps = 0;
}

DEVICE_FN leaf_outcome visit_member(traversal *t, const world_view *world, const ray_query *query,
                                    bool may_shade) {
    leaf_identity identity;
    load_constant(&identity, &t->walk.slots[walk_slot(&t->walk)].leaf.identity, sizeof identity);
    uint32_t member = identity.primitives[0];
    const hittable *object = &(*world->d_world)->members[member];
    hittable head;
    load_constant(&head, object, offsetof(hittable, slots));
    ray local = ray_to_local(&head, query_ray(query));
    uint32_t gaps = gaps_for_ray(world, head.gaps, query);

    if (head.table == &mesh_table) {
        if (head.root == BVH_NO_LINK)
            return LEAF_DONE;
        walk_aim(&t->walk, object->slots, local);
        t->walk.link = head.root;
        t->mesh = member;
        t->gaps = gaps;
        t->sheared = shear_ray(local);
        return LEAF_ENTERED_MESH;
    }
    if (gaps && !may_shade)
        return gaps & world->open_gaps & GAP_SPLATS ? LEAF_DONE : LEAF_NEEDS_SHADING;
    if (may_shade && (gaps & GAP_SPLATS)) {
        local_hit found = splats_hit_in(world, object, query, t->best.t);
        ray_hit hit = {found.t, member, found.primitive, 0};
        if (may_be_best(t, world, hit))
            t->best = hit;
        return LEAF_DONE;
    }
    for (float t_min = 0.0f;;) {
        local_hit found;
        if (may_shade || !inlined_hit(head.table, local, &found)) {
            found = head.table->hit(object, local, t_min, t->best.t);
            return_to_list(t, world, query);
        }
        ray_hit hit = {found.t, member, found.primitive, 0};
        if (!may_be_best(t, world, hit))
            return LEAF_DONE;
        if (!gaps || is_solid(world, *query, hit, gaps)) {
            t->best = hit;
            return LEAF_DONE;
        }
        t_min = hit.t;
    }
}

// For cut-outs and splats, which need more registers than the loop has to spare. The compiler would
// keep what is live across the call in memory for the whole loop; so the whole traversal goes into
// the call, and comes back out.
DEVICE_COLD_FN void visit_leaf_with_shading(traversal *t, const world_view *world,
                                            ray_query query) {
    if (t->mesh != NO_INDEX)
        visit_triangles(t, world, &query, true);
    else
        visit_member(t, world, &query, true);
}

DEVICE_FN void visit_leaf(traversal *t, walk_entry *stack, const world_view *world,
                          const ray_query *query, ray_goal goal, bool in_step) {
    leaf_outcome outcome = LEAF_DONE;
    // Asked for now, it arrives while the triangles are tested; rays in step have it in the cache
    // anyway. After a call it is asked for again, so that it need not be saved.
    walk_entry next = walk_peek(&t->walk, stack);
    if (t->walk.link >= LINK_LEAVE_MESH) {
        if (t->walk.link == LINK_LEAVE_MESH)
            return_to_list(t, world, query);
    } else if (t->mesh != NO_INDEX) {
        outcome = visit_triangles(t, world, query, false);
    } else {
        outcome = visit_member(t, world, query, false);
        next = walk_peek(&t->walk, stack);
    }
    if (outcome == LEAF_ENTERED_MESH) {
        if (t->walk.stack_bytes)
            walk_push(&t->walk, stack, LINK_LEAVE_MESH, 0);
        return;
    }
    if (outcome == LEAF_NEEDS_SHADING) {
        traversal in_memory = *t;
        in_memory.steps = in_memory.best.ray = 0; // or kernels that never read them would have to
        visit_leaf_with_shading(&in_memory, world, *query);
        in_memory.steps = t->steps;
        in_memory.best.ray = 0;
        *t = in_memory;
        next = walk_peek(&t->walk, stack);
    }
    if (goal == ANY_HIT && t->best.member != NO_INDEX)
        t->walk.link = BVH_NO_LINK;
    else
        walk_pop_peeked(&t->walk, stack, in_step ? walk_peek(&t->walk, stack) : next,
                        last_key_before(t->best.t));
}

DEVICE_FN void visit_node(traversal *t, walk_entry *stack, ray_goal goal, bool in_step) {
    uint32_t keys[BVH_WIDTH], children = walk_test_children(&t->walk, keys);
    uint32_t last_key = last_key_before(t->best.t);
    walk_entry next = goal == ANY_HIT
                          ? walk_choose_last(&t->walk, stack, children, keys, last_key)
                          : walk_choose_nearest(&t->walk, stack, children, keys, last_key, in_step);
    if (in_step)
        walk_take(&t->walk, stack, next, last_key);
    else
        walk_take_or_pause(&t->walk, stack, next, last_key);
}

// Runs a warp's traversals until fewer than `least_busy` lanes have work left. `in_step` says that
// they began together, and may well go the same way.
//
// Lanes at leaves wait while others test boxes, but only while LEAST_AT_NODES of those remain:
// waiting for the very last would idle most of the warp.
DEVICE_FN void traverse(traversal *t, walk_entry *stack, const world_view *world,
                        const ray_query *query, ray_goal goal, bool in_step, uint32_t least_busy) {
    do {
        if (!walk_at_node(&t->walk) && !traversal_done(t))
            visit_leaf(t, stack, world, query, goal, in_step);
        do {
            if (walk_at_node(&t->walk))
                visit_node(t, stack, goal, in_step);
        } while (warp_count(walk_at_node(&t->walk)) >= LEAST_AT_NODES);
    } while (warp_count(!traversal_done(t)) >= least_busy);
}

// One whole traversal, for a thread that does not keep in step with its warp.
DEVICE_FN traversal traverse_alone(const world_view *world, uint32_t list, const ray_query *query) {
    walk_entry stack[LIST_STACK_SIZE];
    traversal t = traversal_idle();
    traversal_begin(&t, *world->d_world + list, query);
    for (; !traversal_done(&t); t.steps++) {
        if (walk_at_node(&t.walk))
            walk_visit_node(&t.walk, stack, t.best.t);
        else
            visit_leaf(&t, stack, world, query, CLOSEST_HIT, false);
    }
    return t;
}
