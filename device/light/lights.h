// Light sampling: pick an emitter, then a point on it or a direction towards it.
#pragma once

#include "device/light/environment.h"
#include "device/light/solid_angle.h"

// From within its ball, a light seems to be just outside, and gets no brighter.
#define WIDEST_BALL_SINE 0.999f

typedef struct light_pick {
    uint32_t light;
    uint32_t triangle; // of a mesh; NO_INDEX leaves the choice to its table
    float probability; // of the emitter, or that of the triangle over its share of the area
} light_pick;

typedef struct light_sample {
    vec3 direction; // unit, towards the light
    vec3 weight;    // the light that arrives, over the density of this sample; zero for none
    float pdf;      // per solid angle; 0 if no scattered ray could find this light
    vec3 target;    // where a shadow ray ends, unless the light is distant
    bool distant;
    uint32_t light; // an emitter, or AIMED_AT_SKY
} light_sample;

DEVICE_FN light_sample light_sample_none(void) {
    light_sample none = {v3_all(0.0f), v3_all(0.0f), 0.0f, v3_all(0.0f), true, AIMED_AT_SKY};
    return none;
}

DEVICE_FN ray_query shadow_ray_to(const light_sample *light, vec3 origin, uint32_t key) {
    ray_query shadow = {origin, light->distant ? FAR_AWAY : SHADOW_REACH,
                        light->distant ? light->direction : v3_sub(light->target, origin), key};
    return shadow;
}

// `over_solid_angle` is the area of a near triangle over its solid angle, or else 0.
DEVICE_FN float pdf_at_viewer(const emitter *source, float probability, const surface_hit *hit,
                              vec3 viewer, float over_solid_angle) {
    vec3 to_light = v3_sub(hit->record.point, viewer);
    float cosine = fabsf(v3_dot(hit->record.normal, v3_normalize(to_light)));
    float per_local_area =
        probability *
        dispatch_pdf(hit->object, source, point_to_local(hit->object, viewer), hit->local_point);
    if (over_solid_angle > 0.0f)
        return per_local_area * (over_solid_angle / hit->stretch);
    return per_local_area * (v3_dot(to_light, to_light) / hit->stretch) / maxf(cosine, 1e-10f);
}

// The density, per solid angle at `viewer`, with which light sampling finds this point.
// `probability` is as in a light_pick.
DEVICE_FN float surface_light_pdf(const emitter *source, float probability, const surface_hit *hit,
                                  vec3 viewer, bool by_area) {
    surface_point at = {hit->local_point, hit->primitive};
    seen_triangle seen;
    bool is_near = !by_area && see_triangle(hit->object, at, viewer, &seen);
    return pdf_at_viewer(source, probability, hit, viewer,
                         is_near ? seen.area / seen.solid_angle : 0.0f);
}

DEVICE_FN void sample_surface_light(const world_view *world, const emitter *source, light_pick pick,
                                    vec3 viewer, bits2 u, bool by_area, light_sample *sample) {
    const hittable *object = &(*world->d_world)->members[source->member];
    surface_point at = pick.triangle == NO_INDEX
                           ? dispatch_sample(source, point_to_local(object, viewer), u, object)
                           : mesh_sample_triangle(source, pick.triangle, bits2_to_unit(u), object);
    seen_triangle seen;
    float over_solid_angle = 0.0f;
    if (!by_area && see_triangle(object, at, viewer, &seen)) {
        at = spread_by_solid_angle(&seen, at);
        over_solid_angle = seen.area / seen.solid_angle;
    }
    surface_hit hit = describe_surface(world, object, at, false);
    hit_record *record = &hit.record;
    vec3 to_light = v3_sub(record->point, viewer);
    sample->direction = v3_normalize(to_light);
    face_ray(record, to_light);
    // The shadow ray's own rounding grows with its length.
    float margin = record->error + 16.0f * ROUNDING * v3_largest(v3_abs(to_light));
    sample->target = v3_add_scaled(record->point, record->normal, margin);
    sample->pdf = pdf_at_viewer(source, pick.probability, &hit, viewer, over_solid_angle);
    if (sample->pdf > 0.0f)
        sample->weight =
            v3_scale(material_emission(&world->library, hit.look, record),
                     material_opacity(&world->library, hit.look, record) / sample->pdf);
}

// Aims evenly at the near side of a glowing ball. Returns the light that it gives from there, for
// an intensity of 1, times the square of the distance.
DEVICE_FN float aim_at_ball(float radius, vec3 viewer, float distance, bits2 u,
                            light_sample *sample) {
    float sine = minf(radius / distance, WIDEST_BALL_SINE), cosine = sqrtf(1.0f - square(sine));
    vec3 local = sample_cone(bits2_to_unit(u), square(sine) / (1.0f + cosine));
    float half_chord = safe_sqrt(square(sine) - square(local.x) - square(local.y));
    sample->direction = frame_to_world(frame_around(sample->direction), local);
    sample->target = v3_add_scaled(viewer, sample->direction, distance * (local.z - half_chord));
    return 2.0f / (1.0f + cosine) * square(minf(distance / radius, 1.0f));
}

// A spot fades as glTF suggests: with the square of the way across its soft edge.
DEVICE_FN void sample_point_light(const emitter *source, float probability, vec3 viewer, bits2 u,
                                  light_sample *sample) {
    vec3 to_light = v3_sub(source->position, viewer);
    sample->direction = v3_normalize(to_light);
    sample->target = source->position;
    float gain = source->radius > 0.0f
                     ? aim_at_ball(source->radius, viewer, v3_length(to_light), u, sample)
                     : 1.0f;
    float height = 1.0f + v3_dot(sample->direction, source->direction);
    float fade =
        (source->cone_height - height) / maxf(source->cone_height - source->full_height, 1e-6f);
    sample->weight = v3_scale(source->intensity, gain * square(clampf(fade, 0.0f, 1.0f)) /
                                                     (v3_dot(to_light, to_light) * probability));
}

DEVICE_FN void sample_sun(const emitter *source, float probability, bits2 u, light_sample *sample) {
    vec3 local = sample_cone(bits2_to_unit(u), source->cone_height);
    sample->direction = frame_to_world(frame_around(v3_negate(source->direction)), local);
    // A wide sun meets a floor at a slant, but gives it the same irradiance as a narrow one.
    float mean_cosine = 1.0f - 0.5f * source->cone_height;
    sample->weight = v3_scale(source->intensity, 1.0f / (mean_cosine * probability));
}

DEVICE_FN light_sample sample_of_sky(vec3 direction, environment_value sky) {
    light_sample sample = light_sample_none();
    sample.direction = direction;
    sample.pdf = sky.pdf;
    if (sky.pdf > 0.0f)
        sample.weight = v3_scale(sky.radiance, 1.0f / sky.pdf);
    return sample;
}

// Any emitter but the environment.
DEVICE_FN light_sample sample_lamp(const world_view *world, light_pick pick, vec3 viewer, bits2 u,
                                   bool by_area) {
    const emitter *source = &(*world->d_lights)->emitters[pick.light];
    light_sample sample = light_sample_none();
    sample.light = pick.light;
    sample.distant = source->kind == EMITTER_SUN;
    if (source->kind == EMITTER_SURFACE)
        sample_surface_light(world, source, pick, viewer, u, by_area, &sample);
    else if (source->kind == EMITTER_POINT)
        sample_point_light(source, pick.probability, viewer, u, &sample);
    else
        sample_sun(source, pick.probability, u, &sample);
    return sample;
}

// Picks by power, among those of one world of a batch.
DEVICE_FN light_sample sample_lights(const world_view *world, uint32_t list, vec3 viewer,
                                     uint32_t choice, bits2 u, bool by_area) {
    const light_list *lights = *world->d_lights;
    if (!lights->count)
        return light_sample_none();
    uint32_t light =
        list * lights->count + alias_pick(lights->choices, lights->count, choice).index;
    if (lights->emitters[light].kind == EMITTER_ENVIRONMENT) {
        environment_sample sky = sample_environment(&lights->environment, u);
        return sample_of_sky(sky.direction, sky.value);
    }
    light_pick pick = {light, NO_INDEX, lights->emitters[light].probability};
    return sample_lamp(world, pick, viewer, u, by_area);
}
