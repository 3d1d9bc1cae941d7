// Light sampling through clear glass. A shadow ray that meets some is refracted as a path would be.
//
// Emitters and the environment: the ray gains whatever it then finds of the light that it aimed at.
// A scattered ray can take the very same way, and the two are weighed by the densities of their
// first directions, so the result is exact behind any glass.
//
// Points and suns: only light sampling can find these, and only if the glass barely turns the ray.
#pragma once

#include "device/glass/boundary.h"
#include "device/light/lights.h"
#include "device/world/list.h"

// A ray to a point or a sun may be turned by this angle, and by this much of the sine at which it
// met the glass. A thin shell turns it by far less of that, and a solid ball by two thirds.
#define PANE_TURN 0.009f
#define SHELL_TURN 0.15f

// Where a straight ray first meets one surface of a hittable, beyond `t_min`.
DEVICE_COLD_FN local_hit first_hit_on(const hittable *object, uint32_t surface, ray r,
                                      float t_min) {
    ray local = ray_to_local(object, r);
    return object->table == &mesh_table ? mesh_hit_on(object, surface, local, t_min, FAR_AWAY)
                                        : object->table->hit(object, local, t_min, FAR_AWAY);
}

// The point of an emitter that light sampling would have aimed at, to send a shadow ray the way
// that a path went. False if there is none.
DEVICE_FN bool find_aim_point(const world_view *world, const glass_trail *trail,
                              const hittable *object, uint32_t surface, surface_hit *aimed_at) {
    ray straight = ray_make(trail->origin, trail->to_glass);
    local_hit met = first_hit_on(object, surface, straight, 1.0f);
    if (met.t == INFINITY)
        return false;
    ray_hit hit = {met.t, (uint32_t)(object - (*world->d_world)->members), met.primitive, 0};
    *aimed_at = describe_hit(world, straight, hit, false);
    const material_library *library = &world->library;
    return v3_largest(material_emission(library, aimed_at->look, &aimed_at->record)) > 0.0f &&
           material_opacity(library, aimed_at->look, &aimed_at->record) > 0.0f;
}

// Glass that glows lets only points and suns through: the weights of other lights could not tell
// its near face from its far one.
DEVICE_FN bool is_lamp(const surface_hit *hit) {
    return hit->light != NO_INDEX;
}

// A shadow ray on its way to a point or a sun.
typedef struct straight_course {
    const emitter *source; // a point or a sun; null for other lights
    vec3 direction;        // before the glass that it is in
    uint32_t medium;       // likewise
    float first_ior;
    float slant; // the sine at which it met that glass
    // How much shorter the way looks through the glass so far, and through that which it has left.
    float slowed, shortening;
} straight_course;

DEVICE_FN float turn_from_course(const straight_course *course, vec3 direction) {
    return v3_length(v3_sub(direction, course->direction));
}

// Once out of the glass, the ray is aimed afresh. False if it was turned too far for that.
DEVICE_FN bool keep_course(straight_course *course, const media *inside, vec3 target,
                           ray_query *next) {
    bool is_point = course->source->kind == EMITTER_POINT;
    vec3 to_light = v3_sub(target, next->origin);
    if (inside->solids[0] == course->medium) {
        if (!(turn_from_course(course, next->direction) < PANE_TURN + SHELL_TURN * course->slant))
            return false;
        course->shortening = course->slowed;
        next->direction = course->direction = is_point ? v3_normalize(to_light) : course->direction;
    }
    if (is_point)
        next->t_max = maxf(v3_dot(to_light, next->direction), 0.0f) * SHADOW_REACH;
    return true;
}

// A shadow ray that has met clear glass.
typedef struct glass_shadow {
    ray_query leg; // the stretch that it is on
    ray straight;  // as it was cast; the point aimed at is at 1
    float t_glass; // along that
    vec3 carried;  // as in a shadow_aim, less what has been lost on the way
    uint32_t light, passes_left;
    bool has_passed;
    media inside;
    straight_course course;
} glass_shadow;

// What the light gives for each unit carried, now that nothing more is in the way.
DEVICE_FN vec3 light_at_end(const world_view *world, const glass_shadow *shadow) {
    const straight_course *course = &shadow->course;
    const ray_query *last = &shadow->leg;
    if (shadow->light == AIMED_AT_SKY)
        return eval_environment(&(*world->d_lights)->environment, last->direction, false).radiance;
    if (!course->source || !(turn_from_course(course, last->direction) < PANE_TURN))
        return v3_all(0.0f);
    // Radiance is not scaled on its way into a solid, so irradiance falls as its cone narrows.
    float gain = 1.0f / square(maxf(course->first_ior / media_ior(world, &shadow->inside), 1.0f));
    if (course->source->kind == EMITTER_SUN)
        return v3_all(gain);
    float length = v3_length(shadow->straight.direction) + course->source->radius;
    float seeming_length = maxf(length - course->shortening, 0.25f * length);
    return v3_scale(transmittance(world, media_material(world, &shadow->inside), last->t_max),
                    gain * square(length / seeming_length));
}

// Of the points of an emitter that lie in one direction, only the first may be aimed at. The ray
// was aimed a little short of its point.
DEVICE_FN vec3 light_of_emitter(const world_view *world, const surface_hit *hit,
                                const glass_shadow *shadow) {
    float t = first_hit_on(hit->object, hit->surface, shadow->straight, shadow->t_glass).t;
    if (!shadow->has_passed || t < 1.0f - 2e-4f || t == INFINITY)
        return v3_all(0.0f);
    return material_emission(&world->library, hit->look, &hit->record);
}

// `glass` is what `shadow` met, and is left as a hit of the first leg.
DEVICE_FN glass_shadow glass_shadow_begin(const world_view *world, const ray_query *shadow,
                                          ray_hit *glass, shadow_aim aim, media inside,
                                          uint32_t most_passes) {
    float length = v3_length(shadow->direction);
    vec3 direction = v3_scale(shadow->direction, 1.0f / length);
    ray_query leg = {shadow->origin, FAR_AWAY, direction, shadow->key};
    straight_course course = {NULL, direction, inside.solids[0], media_ior(world, &inside), 0.0f,
                              0.0f, 0.0f};
    glass_shadow begun = {leg,       query_ray(shadow), glass->t, aim.carried,
                          aim.light, most_passes,       false,    inside,
                          course};
    glass->t *= length;
    const emitter *emitters = (*world->d_lights)->emitters;
    if (aim.light != AIMED_AT_SKY && emitters[aim.light].kind != EMITTER_SURFACE)
        begun.course.source = &emitters[aim.light];
    return begun;
}

// A point's own place, or that on its ball which the ray set out for.
DEVICE_FN vec3 target_of(const glass_shadow *shadow) {
    const emitter *source = shadow->course.source;
    return source->radius > 0.0f ? ray_at(shadow->straight, 1.0f) : source->position;
}

// False if no light gets through.
DEVICE_FN bool pass_through_glass(const world_view *world, shading_scope scope,
                                  glass_shadow *shadow, surface_hit *hit, float t) {
    straight_course *course = &shadow->course;
    ray_query *leg = &shadow->leg;
    if (shadow->inside.solids[0] == course->medium)
        course->slant = v3_length(v3_cross(hit->record.normal, leg->direction));
    course->slowed += t * (1.0f - course->first_ior / media_ior(world, &shadow->inside));

    bsdf scattering = bsdf_at(world, scope, hit, leg->direction, shadow->inside, &shadow->inside,
                              &shadow->carried);
    bsdf_sample_result passed = bsdf_pass_through(&scattering);
    shadow->carried = v3_mul(shadow->carried, passed.weight);
    shadow->passes_left--;
    shadow->has_passed = true;
    leg->origin = leave_surface(&hit->record, passed.incoming);
    leg->direction = passed.incoming;
    leg->key = hash_bits(leg->key) << 1;
    return v3_largest(shadow->carried) > 0.0f &&
           (!course->source || keep_course(course, &shadow->inside, target_of(shadow), leg));
}

// Takes the closest hit of its leg. True if it has another to cast; if not, `carried` is what its
// path gains.
DEVICE_FN bool glass_shadow_step(const world_view *world, shading_scope scope, glass_shadow *shadow,
                                 ray_hit found) {
    uint32_t medium = media_material(world, &shadow->inside);
    vec3 light = v3_all(0.0f);
    if (found.member == NO_INDEX) {
        light = light_at_end(world, shadow);
    } else if (surface_at(world, found)->clear ||
               surface_at(world, found)->light == shadow->light) {
        surface_hit hit = describe_hit(world, query_ray(&shadow->leg), found, true);
        shadow->carried = v3_mul(shadow->carried, transmittance(world, medium, found.t));
        if (hit.light == shadow->light)
            light = light_of_emitter(world, &hit, shadow);
        else if (shadow->passes_left && (shadow->course.source || !is_lamp(&hit)) &&
                 pass_through_glass(world, scope, shadow, &hit, found.t))
            return true;
    }
    shadow->carried = v3_largest(light) > 0.0f ? v3_mul(shadow->carried, light) : light;
    return false;
}
