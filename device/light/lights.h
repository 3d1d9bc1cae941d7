// Light sampling: pick an emitter by power, then a point on it or a direction towards it.
#pragma once

#include "device/light/environment.h"
#include "device/world/surface.h"

typedef struct light_sample {
    vec3 direction; // unit, towards the light
    vec3 weight;    // the light that arrives, over the density of this sample; zero for none
    float pdf;      // per solid angle; 0 if no scattered ray could find this light
    vec3 target;    // where a shadow ray ends, unless the light is distant
    bool distant;
} light_sample;

// The density, per solid angle at `viewer`, with which light sampling finds this point.
DEVICE_FN float surface_light_pdf(const emitter *source, const surface_hit *hit, vec3 viewer) {
    vec3 to_light = v3_sub(hit->record.point, viewer);
    float cosine = fabsf(v3_dot(hit->record.normal, v3_normalize(to_light)));
    float per_local_area =
        hit->object->table->pdf(source, point_to_local(hit->object, viewer), hit->local_point);
    return source->probability * per_local_area * (v3_dot(to_light, to_light) / hit->stretch) /
           maxf(cosine, 1e-10f);
}

DEVICE_FN void sample_surface_light(const world_view *world, const emitter *source, vec3 viewer,
                                    bits2 u, light_sample *sample) {
    const hittable *object = &(*world->d_world)->members[source->member];
    surface_point at = object->table->sample(source, point_to_local(object, viewer), u, object);
    surface_hit hit = describe_surface(world, object, at, false);
    hit_record *record = &hit.record;
    vec3 to_light = v3_sub(record->point, viewer);
    sample->direction = v3_normalize(to_light);
    face_ray(record, to_light);
    // The shadow ray's own rounding grows with its length.
    float margin = record->error + 16.0f * ROUNDING * v3_largest(v3_abs(to_light));
    sample->target = v3_add_scaled(record->point, record->normal, margin);
    sample->pdf = surface_light_pdf(source, &hit, viewer);
    if (sample->pdf > 0.0f)
        sample->weight =
            v3_scale(material_emission(&world->library, hit.look, record),
                     material_opacity(&world->library, hit.look, record) / sample->pdf);
}

// A spot fades as glTF suggests: with the square of the way across its soft edge.
DEVICE_FN void sample_point_light(const emitter *source, vec3 viewer, light_sample *sample) {
    vec3 to_light = v3_sub(source->position, viewer);
    sample->direction = v3_normalize(to_light);
    sample->target = source->position;
    float height = 1.0f + v3_dot(sample->direction, source->direction);
    float fade =
        (source->cone_height - height) / maxf(source->cone_height - source->full_height, 1e-6f);
    sample->weight =
        v3_scale(source->intensity, square(clampf(fade, 0.0f, 1.0f)) /
                                        (v3_dot(to_light, to_light) * source->probability));
}

DEVICE_FN void sample_sun(const emitter *source, bits2 u, light_sample *sample) {
    vec3 local = sample_cone(bits2_to_unit(u), source->cone_height);
    sample->direction = frame_to_world(frame_around(v3_negate(source->direction)), local);
    // A wide sun meets a floor at a slant, but gives it the same irradiance as a narrow one.
    float mean_cosine = 1.0f - 0.5f * source->cone_height;
    sample->weight = v3_scale(source->intensity, 1.0f / (mean_cosine * source->probability));
}

// There must be at least one light.
DEVICE_FN light_sample sample_lights(const world_view *world, vec3 viewer, uint32_t choice,
                                     bits2 u) {
    const light_list *lights = *world->d_lights;
    const emitter *source =
        &lights->emitters[alias_pick(lights->choices, lights->count, choice).index];
    light_sample sample = {v3_all(0.0f), v3_all(0.0f), 0.0f, v3_all(0.0f),
                           source->kind >= EMITTER_SUN};
    if (source->kind == EMITTER_SURFACE) {
        sample_surface_light(world, source, viewer, u, &sample);
    } else if (source->kind == EMITTER_POINT) {
        sample_point_light(source, viewer, &sample);
    } else if (source->kind == EMITTER_SUN) {
        sample_sun(source, u, &sample);
    } else {
        environment_sample sky = sample_environment(&lights->environment, u);
        sample.direction = sky.direction;
        sample.pdf = sky.value.pdf;
        if (sample.pdf > 0.0f)
            sample.weight = v3_scale(sky.value.radiance, 1.0f / sample.pdf);
    }
    return sample;
}
