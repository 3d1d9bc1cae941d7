// What camera rays first meet: ground truth from the centre ray, and a denoiser's guides from the
// picture's own samples.
#pragma once

#include "device/path/figure.h"

DEVICE_FN void measure_hits(const measure_hits_args *args, uint32_t index) {
    float depth = 0.0f, distance = 0.0f;
    vec3 normal = v3_all(0.0f), albedo = v3_all(0.0f), position = v3_all(0.0f);
    uint32_t id = 0, object = 0;
    ray_hit found = args->hits[index];
    if (found.member != NO_INDEX) {
        ray r = query_ray(&args->rays[index]);
        surface_hit hit = describe_hit(&args->world, r, found, false);
        distance = found.t;
        depth = distance * v3_dot(r.direction, (*args->world.d_camera)->forward);
        normal = hit.record.shading_normal;
        if (args->albedo)
            albedo = material_albedo(&args->world.library, hit.look, &hit.record);
        position = v3_add(hit.record.point, args->origin);
        surface_record surface = args->world.surfaces[surface_index(hit.object, found.primitive)];
        id = surface.order + 1;
        object = surface.object;
    }
    uint32_t place =
        pixel_place(wave_pixel(&args->wave, index), args->wave.width, args->wave.height);
    if (args->depth)
        args->depth[place] = depth;
    if (args->distance)
        args->distance[place] = distance;
    if (args->normal)
        args->normal[place] = normal;
    if (args->albedo)
        args->albedo[place] = albedo;
    if (args->position)
        args->position[place] = position;
    if (args->id)
        args->id[place] = id;
    if (args->object)
        args->object[place] = object;
}

DEVICE_FN guide_pixel guide_of_path(const add_to_guides_args *args, uint32_t path) {
    const world_view *world = &args->world;
    ray r = query_ray(&args->rays[path]);
    ray_hit found = args->hits[path];
    guide_pixel guide = {v3_all(0.0f), v3_all(0.0f), 0.0f};
    if (found.member == NO_INDEX) {
        if (!args->style.transparent)
            guide.albedo =
                eval_environment(&(*world->d_lights)->environment, r.direction, true).radiance;
    } else {
        surface_hit hit = describe_hit(world, r, found, true);
        vec3 normal =
            normal_mapped(&world->library, hit.look->textures[TEXTURE_NORMAL], &hit.record);
        guide.normal =
            bump_mapped(&world->library, hit.look->textures[TEXTURE_BUMP], &hit.record, normal);
        guide.albedo = is_on_wire(world, &args->wave, args->style.wire_width, r, found)
                           ? v3_all(WIRE_RADIANCE)
                           : v3_add(material_albedo(&world->library, hit.look, &hit.record),
                                    material_emission(&world->library, hit.look, &hit.record));
        guide.coverage = 1.0f;
    }
    guide.albedo = v3_min(guide.albedo, v3_all(1.0f));
    return guide;
}

DEVICE_FN void add_to_guides(const add_to_guides_args *args, uint32_t index) {
    const wave_desc *wave = &args->wave;
    guide_pixel sum = {v3_all(0.0f), v3_all(0.0f), 0.0f};
    for (uint32_t sample = 0; sample < wave->sample_count; sample++) {
        guide_pixel guide = guide_of_path(args, index * wave->sample_count + sample);
        sum.albedo = v3_add(sum.albedo, guide.albedo);
        sum.normal = v3_add(sum.normal, guide.normal);
        sum.coverage += guide.coverage;
    }
    float count = (float)wave->sample_count;
    guide_pixel mean = {v3_scale(sum.albedo, 1.0f / count), v3_scale(sum.normal, 1.0f / count),
                        sum.coverage == count ? 1.0f : sum.coverage / count};
    args->guides[pixel_place(wave_pixel(wave, index), wave->width, wave->height)] = mean;
}
