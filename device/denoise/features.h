// The albedo and normals that the denoiser is given, from the picture's own camera rays.
#pragma once

#include "device/path/figure.h"

// Neighbours that differ by more than these have an edge between them.
#define EDGE_ALBEDO_STEP 0.1f
#define EDGE_NORMAL_STEP 0.25f

DEVICE_FN feature_pixel features_of_path(const add_to_features_args *args, uint32_t path) {
    const world_view *world = &args->world;
    ray r = query_ray(&args->rays[path]);
    ray_hit found = args->hits[path];
    feature_pixel seen = {v3_all(0.0f), v3_all(0.0f)};
    if (found.member == NO_INDEX || is_catcher(world, found)) {
        if (reaches_sky(found))
            seen.albedo = background_radiance(world, &args->style, r.direction);
    } else {
        surface_hit hit = describe_hit(world, r, found, true);
        vec3 normal =
            normal_mapped(&world->library, hit.look->textures[TEXTURE_NORMAL], &hit.record);
        seen.normal =
            bump_mapped(&world->library, hit.look->textures[TEXTURE_BUMP], &hit.record, normal);
        seen.albedo = is_on_wire(world, &args->wave, path, args->style.wire_width, r, found)
                          ? v3_all(WIRE_RADIANCE)
                          : v3_add(material_albedo(&world->library, hit.look, &hit.record),
                                   material_emission(&world->library, hit.look, &hit.record));
    }
    if (args->has_splats) {
        veil over = find_rare_veil(world, path_world(&args->wave, path), args->rays[path], found.t);
        veil_light light = veil_over(&over, seen.albedo);
        seen.albedo = v3_add_scaled(light.emitted, seen.albedo, light.passing);
        seen.normal = v3_scale(seen.normal, light.passing);
    }
    seen.albedo = v3_min(seen.albedo, v3_all(1.0f));
    return seen;
}

DEVICE_FN void add_to_features(const add_to_features_args *args, uint32_t index) {
    const wave_desc *wave = &args->wave;
    uint32_t place = pixel_place(wave_pixel(wave, index), wave->width, wave->height);
    feature_pixel sum = {v3_all(0.0f), v3_all(0.0f)};
    if (wave->first_sample) {
        sum.albedo = v3_scale(args->features[place].albedo, (float)wave->first_sample);
        sum.normal = v3_scale(args->features[place].normal, (float)wave->first_sample);
    }
    for (uint32_t sample = 0; sample < wave->sample_count; sample++) {
        feature_pixel seen = features_of_path(args, index * wave->sample_count + sample);
        sum.albedo = v3_add(sum.albedo, seen.albedo);
        sum.normal = v3_add(sum.normal, seen.normal);
    }
    float share = 1.0f / (float)(wave->first_sample + wave->sample_count);
    feature_pixel mean = {v3_scale(sum.albedo, share), v3_scale(sum.normal, share)};
    args->features[place] = mean;
}

DEVICE_FN bool features_differ(feature_pixel a, feature_pixel b) {
    vec3 albedo_step = v3_sub(a.albedo, b.albedo), normal_step = v3_sub(a.normal, b.normal);
    return v3_dot(albedo_step, albedo_step) > square(EDGE_ALBEDO_STEP) ||
           v3_dot(normal_step, normal_step) > square(EDGE_NORMAL_STEP);
}

DEVICE_FN void list_edges(const list_edges_args *args, uint32_t pixel) {
    pixel_xy at = pixel_position(pixel, args->width, args->height);
    feature_pixel own = args->features[at.y * args->width + at.x];
    pixel_window near = pixels_around(at, 1, args->width, args->height);
    bool is_edge = false;
    for (uint32_t y = near.top; y < near.bottom; y++)
        for (uint32_t x = near.left; x < near.right; x++)
            is_edge |= features_differ(own, args->features[y * args->width + x]);
    if (is_edge)
        args->edges[atomic_add(args->edge_count, 1)] = pixel;
}
