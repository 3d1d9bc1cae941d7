// What a figure adds to traced paths: its background, wires, and shadows on a ground or a catcher.
// These kernels look again at each path's first hit, so the tracing kernels need know nothing of
// them.
//
// The ground is not in the world, and changes no light. Where the camera sees it, or a catcher, it
// measures what share of the light that would fall there is blocked.
#pragma once

#include "device/path/catcher.h"

#define WIRE_RADIANCE 0.02f
// The radiance of an even sky, which stands for whatever lit splats as they were captured.
#define CAPTURED_LIGHT 0.5f

// The distance between a ray's line and an edge's, with `corner` measured from a point of the ray.
DEVICE_FN float distance_to_edge(vec3 direction, vec3 corner, vec3 edge) {
    vec3 across = v3_normalize(v3_cross(v3_normalize(edge), direction));
    return fabsf(v3_dot(across, corner));
}

// Whether a camera ray passes within half of `width` pixels of an edge of the triangle that it hit.
DEVICE_FN bool is_on_wire(const world_view *world, const wave_desc *wave, uint32_t path,
                          float width, ray r, ray_hit hit) {
    const hittable *object = &(*world->d_world)->members[hit.member];
    if (width == 0.0f || object->table != &mesh_table)
        return false;
    const camera_record *view = path_camera(world, wave, path);
    float depth = view->orthographic ? 1.0f : camera_depth(view, r.direction, hit.t);
    float reach = width * depth * view->half_height / (float)wave->height;
    triangle t = leaf_triangle(object, hit.primitive);
    vec3 a = mat3_apply(object->to_world, v3_sub(t.a, ray_at(ray_to_local(object, r), hit.t)));
    vec3 ab = mat3_apply(object->to_world, t.ab), ac = mat3_apply(object->to_world, t.ac);
    return distance_to_edge(r.direction, a, ab) < reach ||
           distance_to_edge(r.direction, a, ac) < reach ||
           distance_to_edge(r.direction, v3_add(a, ab), v3_sub(ac, ab)) < reach;
}

// How far a ray goes to meet the ground from above; 0 if it never does.
DEVICE_FN float distance_to_ground(const figure_style *style, ray r) {
    float height = v3_dot(r.origin, style->up) - style->ground_level;
    float descent = -v3_dot(r.direction, style->up);
    return style->has_ground && height > 0.0f && descent > 1e-6f ? height / descent : 0.0f;
}

// What a camera ray shows if it meets nothing, or a catcher.
DEVICE_FN vec3 background_radiance(const world_view *world, const figure_style *style,
                                   vec3 direction) {
    if (style->transparent)
        return v3_all(0.0f);
    environment_record sky = (*world->d_lights)->environment;
    if (style->blurred_sky.width)
        sky.image = style->blurred_sky;
    return eval_environment(&sky, direction, true).radiance;
}

DEVICE_FN void set_radiance(const figure_args *args, uint32_t path, vec3 radiance) {
    args->radiance[path] = v4(radiance.x, radiance.y, radiance.z, 0.0f);
}

DEVICE_FN void mark_paths(const mark_paths_args *args, uint32_t path) {
    const figure_style *style = &args->style;
    ray r = query_ray(&args->rays[path]);
    ray_hit hit = args->hits[path];
    vec4 mark = v4(0.0f, 0.0f, MARK_BACKGROUND, 0.0f);
    if (args->caught && is_catcher(&args->world, hit)) {
        mark.z = MARK_CATCHER;
        caught_path *caught = &args->caught[path];
        caught->behind = background_radiance(&args->world, style, r.direction);
        vec3 reflected =
            v3_add(v3_mul(caught->reflectance, v4_xyz(args->radiance[path])), caught->of_splats);
        set_radiance(args, path, v3_add_scaled(reflected, caught->behind, 1.0f - caught->mirrored));
    } else if (hit.member != NO_INDEX) {
        mark.z = MARK_OBJECT;
        if (is_on_wire(&args->world, &args->wave, path, style->wire_width, r, hit))
            set_radiance(args, path, v3_all(WIRE_RADIANCE));
    } else if (reaches_sky(hit)) {
        mark.z = distance_to_ground(style, r) > 0.0f ? MARK_GROUND : MARK_BACKGROUND;
        if (style->transparent || style->blurred_sky.width)
            set_radiance(args, path, background_radiance(&args->world, style, r.direction));
    }
    args->marks[path] = mark;
}

// A direction chosen as a white floor scatters. Only the environment can be found this way.
DEVICE_FN light_sample sample_sky(const light_list *lights, vec3 normal, vec2 u) {
    vec3 local = sample_cosine_hemisphere(u);
    vec3 direction = frame_to_world(frame_around(normal), local);
    environment_value sky = eval_environment(&lights->environment, direction, false);
    light_sample sample = light_sample_none();
    sample.direction = direction;
    sample.weight = v3_scale(sky.radiance, mis_weight(local.z / PI, sky.pdf));
    return sample;
}

// A light, with the weight that a white floor would reflect.
DEVICE_FN light_sample sample_for_floor(const world_view *world, uint32_t list, vec3 point,
                                        vec3 normal, sampler random) {
    light_sample sample =
        sample_lights(world, list, point, sample_bits2(random, DIMENSION_CHOICES).x,
                      sample_bits2(random, DIMENSION_LIGHT), true);
    float floor_pdf = maxf(v3_dot(sample.direction, normal), 0.0f) / PI;
    float share = sample.distant ? mis_weight(sample.pdf, floor_pdf) : 1.0f;
    sample.weight = v3_scale(sample.weight, floor_pdf * share);
    return sample;
}

// lay_splats has put some that catch shadows in place of the path's first hit.
DEVICE_FN bool rests_on_splats(const figure_args *args, uint32_t path) {
    uint32_t member = args->hits[path].member;
    return member != NO_INDEX && ((*args->world.d_world)->members[member].gaps & GAP_SPLATS);
}

// Where a camera ray meets what catches shadows, or else the ground. False if it does neither.
DEVICE_FN bool find_floor(const figure_args *args, uint32_t path, vec3 *point, vec3 *normal) {
    ray r = query_ray(&args->rays[path]);
    ray_hit hit = args->hits[path];
    float mark = args->marks[path].z;
    *normal = args->style.up; // splats have no normal to trust
    if (rests_on_splats(args, path)) {
        *point = ray_at(r, hit.t);
        return true;
    }
    if (mark == MARK_CATCHER) {
        hit_record record = describe_hit(&args->world, r, hit, false).record;
        *point = leave_surface(&record, record.normal);
        *normal = record.shading_normal;
        return true;
    }
    *point = ray_at(r, distance_to_ground(&args->style, r));
    return mark == MARK_GROUND;
}

DEVICE_FN void aim_from_ground(const aim_from_ground_args *args, uint32_t path) {
    const light_list *lights = *args->world.d_lights;
    vec3 point, normal;
    if ((args->at_lamps && !lights->count) || !find_floor(args, path, &point, &normal))
        return;
    sampler random = path_sampler(&args->wave, path);
    light_sample light =
        args->at_lamps
            ? sample_for_floor(&args->world, path_world(&args->wave, path), point, normal, random)
            : sample_sky(lights, normal, sample_2d(random, DIMENSION_SCATTER));
    float strength = v3_mean(light.weight);
    // Splats need no lights, and without any would cast no shadow.
    if (!args->at_lamps && args->veiled && (!lights->count || rests_on_splats(args, path)))
        strength += CAPTURED_LIGHT;
    if (!(strength > 0.0f && strength < FAR_AWAY))
        return;
    args->marks[path].y += strength;
    ray_query shadow = shadow_ray_to(&light, point, sample_hash(random, DIMENSION_ROULETTE) << 1);
    pending_light pending = {v3(strength, 0.0f, 0.0f), path};
    uint32_t place = atomic_add(args->shadow_count, 1);
    args->shadow_rays[place] = shadow;
    args->pending[place] = pending;
}
