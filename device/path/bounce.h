// One step of a path: take the light that its ray found, aim a shadow ray at a light, and scatter.
// Multiple importance sampling shares each light between the two ways of finding it.
#pragma once

#include "device/path/camera.h"

enum {
    FIRST_ROULETTE_BOUNCE = 2
};

typedef struct bounce_result {
    vec3 found; // radiance that the path has gained
    bool casts_shadow, continues;
    ray_query shadow;
    vec3 pending; // gained too, if the shadow ray arrives
    ray_query next;
} bounce_result;

DEVICE_FN path_state path_begin(uint32_t id) {
    path_state path = {v3_all(1.0f), 0.0f, id, NO_INDEX};
    return path;
}

// Veach's power heuristic. A pdf of 0 means that the other way could not have found this light.
DEVICE_FN float mis_weight(float pdf, float other_pdf) {
    return pdf > 0.0f ? 1.0f / (1.0f + square(other_pdf / pdf)) : 1.0f;
}

DEVICE_FN vec3 light_of_surface(const world_view *world, const surface_hit *hit, vec3 viewer,
                                float scatter_pdf) {
    vec3 emitted = material_emission(&world->library, hit->look, &hit->record);
    if (hit->light == NO_INDEX || scatter_pdf == 0.0f)
        return emitted;
    float light_pdf = surface_light_pdf(&(*world->d_lights)->emitters[hit->light], hit, viewer);
    return v3_scale(emitted, mis_weight(scatter_pdf, light_pdf));
}

DEVICE_FN vec3 transmittance(const world_view *world, uint32_t medium, float distance) {
    if (medium == NO_INDEX)
        return v3_all(1.0f);
    vec3 depth = v3_scale(material_absorption(&world->library.materials[medium]), -distance);
    return v3(expf(depth.x), expf(depth.y), expf(depth.z));
}

// The medium that a ray is in after passing through this surface.
DEVICE_FN uint32_t medium_beyond(const surface_hit *hit, uint32_t medium) {
    if (hit->look->flags & MATERIAL_THIN)
        return medium;
    return hit->record.front_face ? hit->material_index : NO_INDEX;
}

DEVICE_FN void aim_at_light(bounce_result *result, const world_view *world, const surface_hit *hit,
                            const bsdf *scattering, const path_state *path, light_sample light) {
    bsdf_value response = bsdf_eval(scattering, light.direction);
    vec3 arriving = v3_scale(light.weight, mis_weight(light.pdf, response.pdf));
    result->pending = v3_mul(v3_mul(path->throughput, response.value), arriving);
    result->casts_shadow = v3_largest(result->pending) > 0.0f;

    ray_query *shadow = &result->shadow;
    shadow->origin = leave_surface(&hit->record, light.direction);
    shadow->direction = light.distant ? light.direction : v3_sub(light.target, shadow->origin);
    shadow->t_max = light.distant ? FAR_AWAY : 1.0f - 64.0f * ROUNDING;
    bool through = v3_dot(hit->record.normal, light.direction) < 0.0f;
    if (!light.distant)
        result->pending =
            v3_mul(result->pending,
                   transmittance(world, through ? medium_beyond(hit, path->medium) : path->medium,
                                 v3_length(shadow->direction)));
}

// Updates `path` for the ray that it returns. `bounce` is how often it has scattered before.
DEVICE_FN bounce_result bounce_path(const world_view *world, const wave_desc *wave, uint32_t bounce,
                                    ray r, ray_hit found, path_state *path) {
    const light_list *lights = *world->d_lights;
    bounce_result result;
    memset(&result, 0, sizeof result);
    if (found.member == NO_INDEX) {
        environment_value sky = eval_environment(&lights->environment, r.direction, bounce == 0);
        result.found =
            v3_mul(path->throughput, v3_scale(sky.radiance, mis_weight(path->pdf, sky.pdf)));
        return result;
    }

    surface_hit hit = describe_hit(world, r, found, true);
    path->throughput = v3_mul(path->throughput, transmittance(world, path->medium, found.t));
    result.found = v3_mul(path->throughput, light_of_surface(world, &hit, r.origin, path->pdf));
    if (bounce == wave->bounces)
        return result;

    sampler random = path_sampler(wave, path->id);
    uint32_t dimensions = bounce * DIMENSIONS_PER_BOUNCE;
    bits2 choices = sample_bits2(random, dimensions + DIMENSION_CHOICES);
    uint32_t noise = sample_hash(random, dimensions + DIMENSION_ROULETTE);
    // The light comes first, so that its work and the BSDF's never need registers at once.
    light_sample light;
    memset(&light, 0, sizeof light);
    if (lights->count)
        light = sample_lights(world, hit.record.point, choices.x,
                              sample_bits2(random, dimensions + DIMENSION_LIGHT));
    bsdf scattering = bsdf_create(&world->library, hit.look, &hit.record, v3_negate(r.direction));
    if (v3_largest(light.weight) > 0.0f && bsdf_is_rough(&scattering))
        aim_at_light(&result, world, &hit, &scattering, path, light);
    result.shadow.key = noise << 1;

    bsdf_sample_result scattered = bsdf_sample(&scattering, bits_to_unit(choices.y),
                                               sample_2d(random, dimensions + DIMENSION_SCATTER));
    vec3 throughput = v3_mul(path->throughput, scattered.weight);
    float strength = v3_largest(throughput);
    float survival = bounce >= FIRST_ROULETTE_BOUNCE ? minf(strength, 1.0f) : 1.0f;
    result.continues = strength > 0.0f && bits_to_unit(noise) < survival;

    ray_query next = {leave_surface(&hit.record, scattered.incoming), FAR_AWAY, scattered.incoming,
                      ~noise << 1};
    result.next = next;
    path->throughput = v3_scale(throughput, 1.0f / survival);
    path->pdf = scattered.pdf;
    if (scattered.transmitted)
        path->medium = medium_beyond(&hit, path->medium);
    return result;
}
