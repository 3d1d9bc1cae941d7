#include "tests/support/render_rays.h"

#include "tests/support/check.h"

typedef struct exact_ray {
    dvec3 origin, direction;
} exact_ray;

typedef struct span {
    double enter, leave; // empty if the first is the larger
} span;

ray_query query_between(const renderer *r, dvec3 from, dvec3 to) {
    return (ray_query){d3_to_float(d3_sub(from, r->tracer.world.origin)), 1e38f,
                       d3_to_float(d3_normalize(d3_sub(to, from))), 0};
}

ray_hit *cast_on_device(renderer *r, const ray_query *rays, uint32_t count, bool coherent) {
    ray_hit *hits = calloc(count, sizeof *hits);
    assert_non_null(hits);
    device_scratch scratch = {.dev = r->tracer.dev};
    device_buffer ray_buffer = scratch_alloc(&scratch, count * sizeof *rays);
    device_buffer hit_buffer = scratch_alloc(&scratch, count * sizeof *hits);
    world_view view = world_get_view(&r->tracer.world);
    device_upload(r->tracer.dev, ray_buffer, rays, count * sizeof *rays);
    wave_cast(r->tracer.dev, &view, ray_buffer, work_exactly(count), hit_buffer, coherent);
    device_download(r->tracer.dev, hits, hit_buffer, count * sizeof *hits);
    scratch_free(&scratch);
    failure why = {0};
    assert_ok(device_finish(r->tracer.dev, &why), why);
    return hits;
}

static span overlap(span a, span b) {
    return (span){fmax(a.enter, b.enter), fmin(a.leave, b.leave)};
}

static span within_slab(double origin, double direction, double reach) {
    double a = (-reach - origin) / direction, b = (reach - origin) / direction;
    return (span){fmin(a, b), fmax(a, b)};
}

static span within_ball(dvec3 origin, dvec3 direction, double radius) {
    double a = d3_dot(direction, direction), b = d3_dot(origin, direction);
    double c = d3_dot(origin, origin) - radius * radius, discriminant = b * b - a * c;
    if (a == 0 && c < 0)
        return (span){-INFINITY, INFINITY};
    if (discriminant <= 0)
        return (span){INFINITY, -INFINITY};
    return (span){(-b - sqrt(discriminant)) / a, (-b + sqrt(discriminant)) / a};
}

static double first_crossing(span inside) {
    if (inside.enter > inside.leave || inside.leave <= 0)
        return INFINITY;
    return inside.enter > 0 ? inside.enter : inside.leave;
}

// Its three pieces, one by one.
static double backdrop_distance(exact_ray r, double reach) {
    const double axis = BACKDROP_BEND - 1.0;
    dvec3 o = d3_scale(r.origin, 1 / reach), d = d3_scale(r.direction, 1 / reach);
    span tube = within_ball(d3(0, o.y - axis, o.z - axis), d3(0, d.y, d.z), BACKDROP_BEND);
    const double crossings[] = {(-1 - o.y) / d.y, (-1 - o.z) / d.z, tube.enter, tube.leave};
    double nearest = INFINITY;
    for (size_t i = 0; i < COUNT_OF(crossings); i++) {
        dvec3 p = d3_add(o, d3_scale(d, crossings[i]));
        bool is_on_piece = i == 0 ? p.z >= axis : i == 1 ? p.y >= axis : p.y <= axis && p.z <= axis;
        if (crossings[i] > 0 && is_on_piece && fabs(p.x) <= 1 && p.y <= 1 && p.z <= 1)
            nearest = fmin(nearest, crossings[i]);
    }
    return nearest;
}

static double shape_distance(shape_kind shape, exact_ray r, double reach) {
    dvec3 o = r.origin, d = r.direction;
    if (shape == SHAPE_sphere)
        return first_crossing(within_ball(o, d, reach));
    if (shape == SHAPE_backdrop)
        return backdrop_distance(r, reach);
    if (shape != SHAPE_box && shape != SHAPE_quad && shape != SHAPE_cylinder && shape != SHAPE_disk)
        fail_msg("shape_distance() has no formula for a %s yet", shape_name(shape));
    span outline = shape == SHAPE_box || shape == SHAPE_quad
                       ? overlap(within_slab(o.x, d.x, reach), within_slab(o.z, d.z, reach))
                       : within_ball(d3(o.x, 0, o.z), d3(d.x, 0, d.z), reach);
    return first_crossing(
        overlap(outline, within_slab(o.y, d.y, reach * shape_half_height(shape))));
}

// Cramer's rule.
static double triangle_distance(const mesh *source, uint32_t index, exact_ray r, double growth) {
    const uint32_t *corners = source->indices + 3 * (size_t)index;
    dvec3 a = d3_from_float(source->positions[corners[0]]), from_a = d3_sub(r.origin, a);
    dvec3 ab = d3_sub(d3_from_float(source->positions[corners[1]]), a);
    dvec3 ac = d3_sub(d3_from_float(source->positions[corners[2]]), a);
    dvec3 normal = d3_cross(ab, ac), swept = d3_cross(from_a, r.direction);
    double facing = d3_dot(normal, r.direction), t = -d3_dot(normal, from_a) / facing;
    double u = -d3_dot(swept, ac) / facing, v = d3_dot(swept, ab) / facing;
    return t > 0 && u >= -growth && v >= -growth && u + v <= 1 + growth ? t : INFINITY;
}

double exact_distance(const scene *s, const placement *placed, dvec3 origin, dvec3 direction,
                      double growth) {
    affine inverse;
    if (placed->kind == PLACED_LIGHT || !affine_invert(placed->transform, &inverse))
        return INFINITY;
    exact_ray r = {affine_point(inverse, origin), affine_vector(inverse, direction)};
    if (placed->kind == PLACED_SHAPE)
        return shape_distance((shape_kind)placed->index, r, 1 + growth);

    const mesh *source = &s->meshes.items[placed->index];
    double nearest = INFINITY;
    for (uint32_t i = 0; i < source->triangle_count; i++)
        nearest = fmin(nearest, triangle_distance(source, i, r, growth));
    for (uint32_t i = 0; !source->triangle_count && i < source->vertex_count; i++) {
        dvec3 from_centre = d3_sub(r.origin, d3_from_float(source->positions[i]));
        span inside = within_ball(from_centre, r.direction, source->point_radius * (1 + growth));
        nearest = fmin(nearest, first_crossing(inside));
    }
    return nearest;
}
