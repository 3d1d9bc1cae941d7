// All the splats along a ray, blended front to back into one veil over whatever the ray hits.
//
// Splats were fitted by blending display values, so that is done here for every ray, and the result
// becomes light afterwards. A mean of random hits in linear light would come out too bright.
#pragma once

#include "device/world/accept.h"

// Less light than this is not followed further, and is taken for none.
#define LEAST_PASSING 0.002f

enum {
    SPLATS_A_RARE_WALK = 32
};

typedef struct veil {
    vec3 color;       // in display values, times its alpha
    float passing;    // 1 less that alpha
    met_splat middle; // where half the light was stopped, or else the last
} veil;

DEVICE_FN void search_world(splat_search *search, const world_view *world, uint32_t which,
                            const ray_query *query) {
    const hittable_list *all = *world->d_world + which;
    walk_entry stack[BVH_STACK_SIZE];
    for (bvh_walk walk = walk_begin(all->slots, all->root, query_ray(query));
         walk_to_leaf(&walk, stack, search_limit(search));
         walk_pop(&walk, stack, search_limit(search))) {
        uint32_t member = walk.slots[walk_slot(&walk)].leaf.identity.primitives[0];
        if (gaps_for_ray(world, all->members[member].gaps, query) != GAP_SPLATS)
            continue;
        turn_to_set(&search->source, member);
        search_set(search);
    }
}

// What it takes to colour a set's splats for one ray.
typedef struct splat_palette {
    uint32_t member, degree;
    const vec4 *harmonics;
    vec3 way;
} splat_palette;

DEVICE_FN splat_palette palette_of(const world_view *world, uint32_t member, vec3 direction) {
    const hittable *set = &(*world->d_world)->members[member];
    const mesh_attributes *attributes =
        &world->attributes[world->surfaces[set->first_surface].attributes];
    splat_palette palette = {member, attributes->degree, attributes->harmonics,
                             steady_normalize(mat3_apply(set->to_local, direction))};
    return palette;
}

// Of the splats nearer than `t_max`.
DEVICE_FN veil blend_splats(splat_list list, const world_view *world, uint32_t which,
                            const ray_query *query, float t_max) {
    met_splat after = splats_past(0.0f);
    veil found = {v3_all(0.0f), 1.0f, after};
    splat_palette palette = {NO_INDEX, 0, NULL, v3_all(0.0f)};
    splat_source source = {(*world->d_world)->members, query_ray(query), 0, NULL, query_ray(query)};
    for (;;) {
        splat_search search =
            splat_search_begin(list, source, after, t_max, found.passing, LEAST_PASSING);
        search_world(&search, world, which, query);
        splat_turn turn = search_line_up(&search);
        for (uint32_t i = 0; i < search.list.count && found.passing > 0.0f; i++) {
            turn = next_splat(&search.list, &search.source, turn);
            met_splat met = turn.met;
            if (!palette.harmonics || met.set != palette.member)
                palette = palette_of(world, met.set, query->direction);
            const vec4 *terms =
                palette.harmonics + (size_t)met.index * splat_term_vectors(palette.degree);
            if (found.passing > 0.5f)
                found.middle = met;
            float left = product(found.passing, 1.0f - met.alpha);
            left = left < LEAST_PASSING ? 0.0f : left;
            found.color = add_term(found.color, splat_color(terms, palette.degree, palette.way),
                                   found.passing - left);
            found.passing = left;
        }
        if (found.passing == 0.0f || !search.is_cut_short)
            return found;
        after = turn.met;
    }
}

DEVICE_FN veil find_veil(const world_view *world, uint32_t which, const ray_query *query,
                         float t_max) {
    SPLAT_LIST(list, LONGEST_SPLAT_LIST);
    return blend_splats(list, world, which, query, t_max);
}

// For kernels that seldom need one, or whose stack has no room for its lists.
DEVICE_COLD_FN veil find_rare_veil(const world_view *world, uint32_t which, ray_query query,
                                   float t_max) {
    SPLAT_LIST(list, SPLATS_A_RARE_WALK);
    return blend_splats(list, world, which, &query, t_max);
}

// A veil as light: it gives off some, and lets a share of what is behind it through.
typedef struct veil_light {
    vec3 emitted;
    float passing;
} veil_light;

// For a background that is not known, or is noisy: only what is linear in it stays unbiased.
DEVICE_FN veil_light veil_over_anything(const veil *found) {
    float alpha = 1.0f - found->passing;
    veil_light light = {v3_all(0.0f), found->passing};
    if (alpha > 0.0f)
        light.emitted = v3_scale(display_to_linear(v3_scale(found->color, 1.0f / alpha)), alpha);
    return light;
}

// Over this background, it gives just what blending in display values would.
DEVICE_FN veil_light veil_over(const veil *found, vec3 behind) {
    veil_light light = {v3_all(0.0f), found->passing};
    if (found->passing == 1.0f)
        return light;
    vec3 both =
        display_to_linear(v3_add_scaled(found->color, linear_to_display(behind), found->passing));
    for (uint32_t i = 0; i < 3; i++)
        if (light.passing * v3_axis(behind, i) > v3_axis(both, i))
            light.passing = v3_axis(both, i) / v3_axis(behind, i);
    light.emitted = v3_max(v3_add_scaled(both, behind, -light.passing), v3_all(0.0f));
    return light;
}
