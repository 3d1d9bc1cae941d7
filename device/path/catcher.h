// A catcher is an object like any other, except to the camera. That sees the background in its
// place, under the shadows that figure.h finds, and under the things that its gloss reflects.
//
// Before a wave is traced, each camera ray that meets one is swapped for its reflection. So the
// tracing kernels find the light of what is reflected, and need know nothing of catchers.
#pragma once

#include "device/path/bounce.h"
#include "device/splat/veil.h"

// The share of a sheet, from its middle to its edge, over which its shadows and reflections fade.
#define CATCHER_MARGIN 0.3f

DEVICE_FN bool is_catcher(const world_view *world, ray_hit hit) {
    return hit.member != NO_INDEX && (surface_at(world, hit)->gaps & GAP_CATCHER);
}

// `place` is 0 in the middle, and 1 or -1 at the edge.
DEVICE_FN float fade_towards_edge(float place) {
    float inside = clampf((1.0f - fabsf(place)) / CATCHER_MARGIN, 0.0f, 1.0f);
    return square(inside) * (3.0f - 2.0f * inside);
}

// Sheets stand for a floor that has no end, so no shadow may be cut off where they stop.
DEVICE_FN float catcher_strength(const surface_hit *hit) {
    const hittable_table *table = hit->object->table;
    float x = 2.0f * hit->record.uv[0].x - 1.0f, y = 2.0f * hit->record.uv[0].y - 1.0f;
    if (table == &disk_table)
        return fade_towards_edge(sqrtf(square(x) + square(y)));
    if (table == &quad_table || table == &backdrop_table)
        return fade_towards_edge(x) * fade_towards_edge(y);
    return 1.0f;
}

// Draws a ray from all that is not diffuse. Gives its weight.
DEVICE_FN vec3 reflect_off_catcher(const figure_args *args, uint32_t path, const surface_hit *hit,
                                   vec3 outgoing, ray_query *reflected) {
    const world_view *world = &args->world;
    bsdf gloss = bsdf_create(&world->library, hit->look, &hit->record, outgoing);
    gloss.diffuse = v3_all(0.0f);
    gloss.diffuse_chance = 0.0f;
    normalize_chances(&gloss);
    // No path draws the numbers of its last bounce.
    uint32_t bounce = args->wave.bounces;
    bounce_numbers random = draw_numbers(&args->wave, path, bounce);
    bsdf_sample_result scattered =
        bsdf_sample(&gloss, bits_to_unit(random.choices.y),
                    sample_2d(random.stream, bounce * DIMENSIONS_PER_BOUNCE + DIMENSION_SCATTER));
    ray_query query = {leave_surface(&hit->record, scattered.incoming), FAR_AWAY,
                       scattered.incoming, random.noise << 1};
    *reflected = query;
    return bounce == 0 || scattered.transmitted ? v3_all(0.0f) : scattered.weight;
}

// What that ray finds to show.
typedef struct mirror_image {
    bool is_solid;
    veil_light splats;
} mirror_image;

DEVICE_FN mirror_image find_mirror_image(const figure_args *args, uint32_t path,
                                         const ray_query *query) {
    const world_view *world = &args->world;
    uint32_t list = path_world(&args->wave, path);
    traversal cast = traverse_alone(world, list, query);
    ray_hit met = traversal_hit(&cast);
    mirror_image image = {met.member != NO_INDEX && !(surface_at(world, met)->gaps & GAP_STUDIO),
                          {v3_all(0.0f), 1.0f}};
    if (args->veiled) {
        veil found = find_rare_veil(world, list, *query, met.t);
        image.splats = veil_over_anything(&found);
    }
    return image;
}

DEVICE_FN void mirror_paths(const mirror_paths_args *args, uint32_t path) {
    if (!is_catcher(&args->world, args->hits[path]))
        return;
    ray r = query_ray(&args->rays[path]);
    surface_hit hit = describe_hit(&args->world, r, args->hits[path], true);
    ray_query reflected;
    vec3 weight = reflect_off_catcher(args, path, &hit, v3_negate(r.direction), &reflected);
    mirror_image image = {false, {v3_all(0.0f), 1.0f}};
    if (v3_largest(weight) > 0.0f)
        image = find_mirror_image(args, path, &reflected);
    float strength = catcher_strength(&hit), passing = image.splats.passing;
    float mirrored =
        strength * minf(v3_mean(weight), 1.0f) * (image.is_solid ? 1.0f : 1.0f - passing);
    caught_path caught = {v3_scale(weight, image.is_solid ? strength * passing : 0.0f),
                          mirrored,
                          v3_all(0.0f),
                          strength - mirrored,
                          v3_mul(v3_scale(weight, strength), image.splats.emitted),
                          0.0f};
    args->caught[path] = caught;
    if (!(mirrored > 0.0f && image.is_solid))
        reflected.t_max = 0.0f;
    args->rays[path] = reflected;
}
