// One step of a path: take the light that its ray found, aim a shadow ray at a light, and scatter.
#pragma once

#include "device/glass/trail.h"
#include "device/guide/lobes.h"
#include "device/guide/tree.h"
#include "device/guide/worth.h"
#include "device/path/arrive.h"
#include "device/path/camera.h"

enum {
    FIRST_ROULETTE_BOUNCE = 2
};

// Kernels fix these as they are compiled, and so spend no registers on what their paths lack.
typedef struct path_traits {
    bool guided;
    bool glass;    // may be in or at some, or have just passed through
    bool extended; // may meet extended materials; only together with `glass`
    world_class world;
} path_traits;

typedef struct bounce_result {
    vec3 found; // radiance that the path has gained
    bool casts_shadow, continues;
    ray_query shadow;
    vec3 pending; // gained too, if the shadow ray arrives
    shadow_aim aim;
    ray_query next;
    uint32_t cell;      // of the guide, for the next step
    path_vertex lesson; // in part; record_vertex() adds the rest
} bounce_result;

// A surface that a path has reached, and all that scattering from it needs.
typedef struct scattering_point {
    surface_hit hit;
    bsdf scattering;
    media inside, beyond;
    guide_spot spot; // its cell is null if the path is not guided here
} scattering_point;

typedef struct bounce_numbers {
    sampler stream;
    bits2 choices; // of a light, and of a lobe
    bits2 on_light;
    uint32_t noise;
} bounce_numbers;

DEVICE_FN bounce_numbers draw_numbers(const wave_desc *wave, uint32_t path, uint32_t bounce) {
    uint32_t dimensions = bounce * DIMENSIONS_PER_BOUNCE;
    bounce_numbers drawn;
    drawn.stream = path_sampler(wave, path);
    drawn.choices = sample_bits2(drawn.stream, dimensions + DIMENSION_CHOICES);
    drawn.on_light = drawn.choices;
    if (wave->aims_shadows)
        drawn.on_light = sample_bits2(drawn.stream, dimensions + DIMENSION_LIGHT);
    drawn.noise = sample_hash(drawn.stream, dimensions + DIMENSION_ROULETTE);
    return drawn;
}

DEVICE_FN path_state path_begin(const shade_args *args, path_traits traits, uint32_t id,
                                vec3 origin) {
    path_state path;
    memset(&path, 0, sizeof path);
    path.throughput = v3_all(1.0f);
    path.id = id & PATH_ID_MASK;
    path.medium = NO_INDEX;
    if (traits.glass && may_start_in_glass(args, id))
        path.medium = enter_camera_media(args, id, origin);
    return path;
}

// `weight` makes up for the shadow rays that are not cast.
DEVICE_FN void aim_at_light(bounce_result *result, const shade_args *args,
                            const scattering_point *at, const path_state *path, light_sample light,
                            float weight) {
    const hit_record *record = &at->hit.record;
    bsdf_value response = bsdf_eval(&at->scattering, light.direction);
    if (!(v3_largest(response.value) > 0.0f))
        return;
    float scatter_pdf =
        at->spot.cell ? guided_pdf(&at->spot, light.direction, response.pdf) : response.pdf;
    float share = weight * mis_weight(light.pdf, scatter_pdf);
    vec3 reflected = v3_mul(path->throughput, response.value);
    result->pending = v3_mul(reflected, v3_scale(light.weight, share));
    result->casts_shadow = v3_largest(result->pending) > 0.0f;

    ray_query *shadow = &result->shadow;
    *shadow = shadow_ray_to(&light, leave_surface(record, light.direction), 0);
    media around = v3_dot(record->normal, light.direction) < 0.0f ? at->beyond : at->inside;
    if (args->aims) {
        result->aim.carried =
            light.pdf > 0.0f ? v3_scale(reflected, share / light.pdf) : result->pending;
        result->aim.light = light.light & AIMED_AT_SKY;
        result->aim.in_medium = around.solids[0] != NO_INDEX;
        if (result->aim.in_medium)
            args->trails[path->id].shadow_inside = around;
    }
    if (!light.distant)
        result->pending = v3_mul(result->pending,
                                 transmittance(&args->world, media_material(&args->world, &around),
                                               v3_length(shadow->direction)));
}

// Also notes the guide's cell in `result`.
DEVICE_FN light_sample choose_guided_light(bounce_result *result, const shade_args *args,
                                           const hit_record *record, const path_state *path,
                                           const bounce_numbers *random) {
    const guide_view *guide = &args->guide;
    path_vertex *lesson = &result->lesson;
    lesson->node = guide_find_node(guide, record->point, record->normal);
    result->cell = guide_cell_of(guide, lesson->node);
    lesson->importance = path_importance(guide, &args->wave, path);
    lesson->shadow_survival =
        chance_of_shadow_ray(guide, &guide->cells[result->cell], path, lesson->importance);
    if (!guide->bin_count || bits_to_unit(hash_bits(random->noise)) >= lesson->shadow_survival)
        return light_sample_none();
    return guide_sample_lights(&args->world, guide, path_world(&args->wave, path->id), result->cell,
                               record->point, random->choices.x, random->on_light, &lesson->bin);
}

// Draws the path's next ray, and plays roulette with it.
DEVICE_FN bsdf_sample_result scatter_path(bounce_result *result, const shade_args *args,
                                          path_traits traits, uint32_t bounce,
                                          const scattering_point *at, path_state *path,
                                          const bounce_numbers *random) {
    vec2 towards = sample_2d(random->stream, bounce * DIMENSIONS_PER_BOUNCE + DIMENSION_SCATTER);
    lobe_choice choice = {bits_to_unit(random->choices.y), 1.0f};
    if (traits.guided && traits.glass && at->hit.clear && path->pdf > 0.0f && !path->passes)
        choice = favour_reflection(&at->scattering, choice.u);
    bsdf_sample_result scattered =
        at->spot.cell ? guide_scatter(&at->spot, &at->scattering, choice.u, towards)
                      : bsdf_sample(&at->scattering, choice.u, towards);
    vec3 throughput = v3_mul(path->throughput, v3_scale(scattered.weight, choice.weight));

    float strength = v3_largest(throughput), survival = 1.0f;
    if (at->spot.cell && bounce > 0)
        survival = chance_of_going_on(&args->guide, at->spot.cell, result->lesson.importance);
    else if (bounce >= FIRST_ROULETTE_BOUNCE)
        survival = minf(traits.guided ? v3_largest(scattered.weight) : strength, 1.0f);
    result->continues = strength > 0.0f && bits_to_unit(random->noise) < survival;
    result->lesson.pdf = scattered.pdf;
    result->lesson.survival = survival;
    ray_query next = {leave_surface(&at->hit.record, scattered.incoming), FAR_AWAY,
                      scattered.incoming, ~random->noise << 1};
    result->next = next;
    path->throughput = v3_scale(throughput, 1.0f / survival);
    return scattered;
}

DEVICE_FN bounce_result take_step(const shade_args *args, path_traits traits, uint32_t bounce,
                                  ray r, ray_hit found, path_state *path, uint32_t cell) {
    const world_view *world = &args->world;
    bounce_result result;
    memset(&result, 0, sizeof result);
    result.lesson.node = result.cell = NO_INDEX;
    if (found.member == NO_INDEX) {
        if (reaches_sky(found))
            result.found =
                v3_mul(path->throughput, light_of_sky(args, cell, path, r.direction, bounce == 0));
        result.next.origin = v3_all(FAR_AWAY);
        if (traits.guided)
            result.lesson.importance = path_importance(&args->guide, &args->wave, path);
        return result;
    }

    scattering_point at;
    at.hit = describe_hit(world, r, found, true);
    const hit_record *record = &at.hit.record;
    path->throughput = v3_mul(path->throughput, transmittance(world, path->medium, found.t));
    result.found = v3_mul(path->throughput, light_of_surface(args, cell, path, &at.hit, r.origin));
    if (bounce == args->wave.bounces)
        return result;

    // The light comes first, so that its work and the BSDF's never need registers at once.
    bounce_numbers random = draw_numbers(&args->wave, path->id, bounce);
    light_sample light = light_sample_none();
    if (traits.guided)
        light = choose_guided_light(&result, args, record, path, &random);
    else if (args->wave.aims_shadows)
        light = sample_lights(world, path_world(&args->wave, path->id), record->point,
                              random.choices.x, random.on_light, args->wave.is_plain);
    at.inside = path->medium == NO_INDEX ? media_none() : args->trails[path->id].inside;
    at.beyond = at.inside;
    at.scattering = traits.glass
                        ? bsdf_at(world, path_scope(&args->wave, path->id, traits.extended),
                                  &at.hit, r.direction, at.inside, &at.beyond, &path->throughput)
                        : bsdf_create(&world->library, at.hit.look, record, v3_negate(r.direction));
    bool is_rough = bsdf_is_rough(&at.scattering);
    memset(&at.spot, 0, sizeof at.spot);
    if (traits.guided && is_rough) {
        result.lesson.broad = bsdf_broad_share(&at.scattering);
        at.spot =
            guide_spot_at(&args->guide.cells[result.cell], record->point, result.lesson.broad);
    } else {
        result.lesson.node = NO_INDEX;
    }
    if (v3_largest(light.weight) > 0.0f && is_rough)
        aim_at_light(&result, args, &at, path, light,
                     traits.guided ? 1.0f / result.lesson.shadow_survival : 1.0f);
    result.shadow.key = random.noise << 1;

    bsdf_sample_result scattered = scatter_path(&result, args, traits, bounce, &at, path, &random);
    if (args->wave.ends_blind && bounce + 1 == args->wave.bounces)
        result.continues = false;
    if (traits.glass && passes_as_shadows_do(args, path, &at.hit, &scattered)) {
        note_pass(args, path, r, found.t);
        result.cell = cell;
    } else {
        path->pdf = scattered.pdf;
        path->passes = 0;
    }
    if (traits.glass && scattered.transmitted)
        enter_media(args, path, &at.beyond);
    return result;
}

// Updates `path` for the ray that it returns. `bounce` is how often it has scattered before, and
// `cell` is the last step's.
DEVICE_FN bounce_result bounce_path(const shade_args *args, path_traits traits, uint32_t bounce,
                                    ray r, ray_hit found, path_state *path, uint32_t cell) {
    // All these are so already. But now the compiler knows, and leaves out the code for the rest.
    if (!traits.glass)
        path->medium = NO_INDEX;
    if (!traits.glass || traits.world == WORLD_BARE)
        path->passes = 0;
    if (traits.world == WORLD_ANY)
        return take_step(args, traits, bounce, r, found, path, cell);
    shade_args known = *args;
    known.world.library.all_basic = true;
    if (traits.world == WORLD_BARE) {
        known.world.glass_may_touch = false;
        known.wave.aims_shadows = false;
        known.aims = NULL;
    }
    return take_step(&known, traits, bounce, r, found, path, cell);
}

// `radiance` is the path's before this bounce.
DEVICE_FN void record_vertex(const guide_view *guide, uint32_t bounce, uint32_t path,
                             const bounce_result *result, vec3 radiance) {
    path_vertex vertex = result->lesson;
    vertex.point = result->next.origin;
    vertex.direction = result->next.direction;
    vertex.radiance = v3_mean(radiance);
    vertex.found = v3_mean(result->found);
    vertex.continues = result->continues;
    guide->vertices[bounce * guide->vertices_a_bounce + path] = vertex;
}

DEVICE_FN bool is_recorded(const guide_view *guide, uint32_t bounce) {
    return guide->vertices && bounce < RECORDED_BOUNCES;
}
