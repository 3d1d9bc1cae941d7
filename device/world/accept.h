// Questions about a hit beyond its distance: is it really there, and does it win a tie?
#pragma once

#include "device/world/surface.h"

// Names a primitive by its place in the scene, whichever tree it is in.
DEVICE_FN uint64_t scene_order(const world_view *world, const hittable *object,
                               uint32_t primitive) {
    uint64_t order = world->surfaces[surface_index(object, primitive)].order;
    return order << 32 | primitive_index(object, primitive);
}

DEVICE_FN bool wins_tie(const world_view *world, uint32_t member, uint32_t primitive,
                        uint32_t best_member, uint32_t best_primitive) {
    const hittable *members = (*world->d_world)->members;
    return best_member != NO_INDEX && scene_order(world, &members[member], primitive) <
                                          scene_order(world, &members[best_member], best_primitive);
}

DEVICE_FN uint32_t gaps_for_ray(const world_view *world, uint32_t gaps, const ray_query *query) {
    uint32_t for_any = GAP_CUTOUTS | GAP_ABSENT | GAP_SPLATS | world->open_gaps;
    return gaps & (query->key & RAY_FROM_CAMERA ? for_any | GAP_BACK | GAP_UNSEEN : for_any);
}

DEVICE_FN const surface_record *surface_at(const world_view *world, ray_hit hit) {
    const hittable *object = &(*world->d_world)->members[hit.member];
    return &world->surfaces[surface_index(object, hit.primitive)];
}

DEVICE_FN uint32_t seed_of_set(const world_view *world, const hittable *set,
                               const ray_query *query) {
    return hash_pair(query->key, world->surfaces[set->first_surface].order);
}

// Splats stop a ray as cut-outs do: at the world's opacity if it has one, and else by chance.
DEVICE_FN local_hit splats_hit_in(const world_view *world, const hittable *set,
                                  const ray_query *query, float t_max) {
    if (gaps_for_ray(world, set->gaps, query) != GAP_SPLATS || (world->open_gaps & GAP_SPLATS))
        return local_hit_at(INFINITY);
    return splats_stop(set, ray_to_local(set, query_ray(query)), 0.0f, t_max, world->solid_opacity,
                       seed_of_set(world, set, query));
}

// `gaps` are those that this ray may pass through.
DEVICE_FN bool is_solid(const world_view *world, ray_query query, ray_hit hit, uint32_t gaps) {
    if (gaps & (GAP_ABSENT | GAP_UNSEEN | GAP_STUDIO))
        return false;
    if (gaps & GAP_SPLATS) // whose own opacities have made the hit
        return true;
    const hittable *object = &(*world->d_world)->members[hit.member];
    surface_hit surface = describe_hit(world, query_ray(&query), hit, false);
    if ((gaps & GAP_BACK) && !surface.record.front_face)
        return false;
    float opacity = material_opacity(&world->library, surface.look, &surface.record);
    if (world->solid_opacity > 0.0f)
        return opacity >= world->solid_opacity;
    // One draw for each ray and primitive, so the order of traversal does not matter. A shape's two
    // sides are one primitive, but two draws.
    uint64_t order = scene_order(world, object, hit.primitive);
    uint32_t draw = hash_pair(hash_pair(query.key, (uint32_t)(order >> 32)),
                              2 * (uint32_t)order + surface.record.front_face);
    return bits_to_unit(draw) < opacity;
}
