// Measures placed geometry.
#include "scene/space/placement.h"

// Turned meshes are measured vertex by vertex up to this many in all, and by their boxes beyond.
enum {
    EXACT_VERTEX_BUDGET = 1 << 25
};

typedef struct measurement {
    const scene *s;
    affine outer;
    dbox bounds;
    uint64_t budget;
} measurement;

static dvec3 d3_abs(dvec3 v) {
    return d3(fabs(v.x), fabs(v.y), fabs(v.z));
}

// How far along each axis the ellipsoid with these three half axes reaches.
static dvec3 round_reach(dvec3 a, dvec3 b, dvec3 c) {
    return d3(d3_length(d3(a.x, b.x, c.x)), d3_length(d3(a.y, b.y, c.y)),
              d3_length(d3(a.z, b.z, c.z)));
}

static dbox grow_around(dbox box, dbox centers, dvec3 reach) {
    return dbox_grow(dbox_grow(box, d3_sub(centers.min, reach)), d3_add(centers.max, reach));
}

static dvec3 shape_reach(shape_kind shape, affine t) {
    dvec3 height = d3_abs(d3_scale(t.y, shape_half_height(shape)));
    if (shape == SHAPE_sphere)
        return round_reach(t.x, t.y, t.z);
    if (shape == SHAPE_cylinder || shape == SHAPE_disk)
        return d3_add(round_reach(t.x, d3(0, 0, 0), t.z), height);
    return d3_add(d3_add(d3_abs(t.x), d3_abs(t.z)), height);
}

static dbox bounds_of_corners(aabb box, affine t) {
    dbox bounds = dbox_empty();
    for (int corner = 0; corner < 8; corner++) {
        dvec3 point = d3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                         corner & 4 ? box.max.z : box.min.z);
        bounds = dbox_grow(bounds, affine_point(t, point));
    }
    return bounds;
}

static bool lies_along_an_axis(dvec3 v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

static void measure_mesh(measurement *m, const mesh *geometry, affine t) {
    uint64_t triangles = geometry->triangle_count;
    uint64_t count = triangles ? 3 * triangles : geometry->vertex_count;
    if (count == 0)
        return;
    dvec3 reach = d3_scale(round_reach(t.x, t.y, t.z), triangles ? 0 : geometry->point_radius);
    dbox loose = grow_around(m->bounds, bounds_of_corners(geometry->bounds, t), reach);
    bool adds_nothing = d3_equal(loose.min, m->bounds.min) && d3_equal(loose.max, m->bounds.max);
    bool aligned = lies_along_an_axis(t.x) && lies_along_an_axis(t.y) && lies_along_an_axis(t.z);
    if (adds_nothing || aligned || count > m->budget) {
        m->bounds = loose;
        return;
    }
    m->budget -= count;
    mesh_on_host(geometry);
    dbox exact = dbox_empty();
    for (uint64_t i = 0; i < count; i++) {
        vec3 position = geometry->positions[triangles ? geometry->indices[i] : i];
        exact = dbox_grow(exact, affine_point(t, d3_from_float(position)));
    }
    m->bounds = grow_around(m->bounds, exact, reach);
}

static bool measure_placement(void *context, const placement *placed) {
    measurement *m = context;
    affine t = affine_multiply(m->outer, placed->transform);
    if (placed->kind == PLACED_MESH)
        measure_mesh(m, &m->s->meshes.items[placed->index], t);
    if (placed->kind == PLACED_SHAPE)
        m->bounds =
            grow_around(m->bounds, (dbox){t.origin, t.origin}, shape_reach(placed->index, t));
    return true;
}

dbox scene_bounds(const scene *s, uint32_t first, uint32_t end) {
    measurement m = {s, affine_identity(), dbox_empty(), EXACT_VERTEX_BUDGET};
    scene_visit(s, first, end, measure_placement, &m);
    return m.bounds;
}

dbox scene_rough_bounds(const scene *s, uint32_t first, uint32_t end) {
    measurement m = {s, affine_identity(), dbox_empty(), 0};
    scene_visit(s, first, end, measure_placement, &m);
    return m.bounds;
}

dbox placement_rough_bounds(const scene *s, const placement *placed) {
    measurement m = {s, affine_identity(), dbox_empty(), 0};
    measure_placement(&m, placed);
    return m.bounds;
}

dbox scene_bounds_after(const scene *s, affine transform) {
    measurement m = {s, transform, dbox_empty(), EXACT_VERTEX_BUDGET};
    scene_visit(s, 0, s->objects.count, measure_placement, &m);
    return m.bounds;
}

dvec3 scene_center(const scene *s) {
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    return dbox_is_empty(bounds) ? d3(0, 0, 0) : d3_scale(d3_add(bounds.min, bounds.max), 0.5);
}

double triangle_area(const mesh *geometry, uint32_t triangle, affine transform) {
    const uint32_t *corners = geometry->indices + 3 * (size_t)triangle;
    dvec3 a = d3_from_float(geometry->positions[corners[0]]);
    dvec3 ab = affine_vector(transform, d3_sub(d3_from_float(geometry->positions[corners[1]]), a));
    dvec3 ac = affine_vector(transform, d3_sub(d3_from_float(geometry->positions[corners[2]]), a));
    return 0.5 * d3_length(d3_cross(ab, ac));
}
