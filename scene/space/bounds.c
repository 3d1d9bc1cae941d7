// Measures placed geometry.
#include "scene/space/placement.h"

#include "scene/animate/deformer.h"
#include "scene/animate/timeline.h"

// Turned meshes are measured vertex by vertex up to this many in all, and by their boxes beyond.
enum {
    EXACT_VERTEX_BUDGET = 1 << 25,
    // What moves is measured many times, so it takes only so many vertices of a mesh that bends,
    // and has a smaller budget.
    SWEPT_MESH_VERTICES = 2048,
    SWEPT_VERTEX_BUDGET = 1 << 20
};

typedef struct measurement {
    const scene *s;
    affine outer;
    dbox bounds;
    uint64_t budget;
    bool is_sweep;
} measurement;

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
    dbox own = {d3_from_float(box.min), d3_from_float(box.max)}, bounds = dbox_empty();
    for (unsigned corner = 0; corner < 8; corner++)
        bounds = dbox_grow(bounds, affine_point(t, dbox_corner(own, corner)));
    return bounds;
}

static bool lies_along_an_axis(dvec3 v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

static bool is_within(aabb box, vec3 point) {
    return v3_equal(v3_min(v3_max(point, box.min), box.max), point);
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
        if (!mesh_is_splats(geometry) || is_within(geometry->bounds, position))
            exact = dbox_grow(exact, affine_point(t, d3_from_float(position)));
    }
    m->bounds = grow_around(m->bounds, exact, reach);
}

// False if it is past the budget, or out of memory.
static bool measure_bent_mesh(measurement *m, const placement *placed, affine t) {
    const mesh *geometry = &m->s->meshes.items[placed->index];
    const scene_object *object = &m->s->objects.items[placed->object];
    const rig *r = scene_object_rig(m->s, object);
    size_t count =
        geometry->triangle_count ? 3 * (size_t)geometry->triangle_count : geometry->vertex_count;
    size_t step = m->is_sweep ? count / SWEPT_MESH_VERTICES | 1 : 1;
    stance posed = {0};
    bool ok = count / step <= m->budget &&
              stance_find(geometry->deformer, r, playback_cue(r, object->play, m->s->settings.at),
                          &posed);
    dvec3 reach = d3_scale(round_reach(t.x, t.y, t.z), geometry->point_radius);
    for (size_t i = 0; ok && i < count; i += step) {
        uint32_t vertex = geometry->triangle_count ? geometry->indices[i] : (uint32_t)i;
        dvec3 point = affine_point(t, d3_from_float(deform_vertex(&posed.view, vertex).position));
        m->bounds = grow_around(m->bounds, (dbox){point, point}, reach);
    }
    m->budget -= ok ? count / step : 0;
    stance_free(&posed);
    return ok;
}

static bool measure_placement(void *context, const placement *placed) {
    measurement *m = context;
    affine t = affine_multiply(m->outer, placed->transform);
    if (placed->moves && affine_stretch(placed->transform) == 0)
        return true;
    if (placed->kind == PLACED_MESH && !(placed->bends && measure_bent_mesh(m, placed, t)))
        measure_mesh(m, &m->s->meshes.items[placed->index], t);
    if (placed->kind == PLACED_SHAPE)
        m->bounds =
            grow_around(m->bounds, (dbox){t.origin, t.origin}, shape_reach(placed->index, t));
    return true;
}

dbox scene_bounds(const scene *s, uint32_t first, uint32_t end) {
    measurement m = {s, affine_identity(), dbox_empty(), .budget = EXACT_VERTEX_BUDGET};
    scene_visit(s, first, end, measure_placement, &m);
    return m.bounds;
}

dbox scene_rough_bounds(const scene *s, uint32_t first, uint32_t end) {
    measurement m = {s, affine_identity(), dbox_empty(), .budget = 0};
    scene_visit(s, first, end, measure_placement, &m);
    return m.bounds;
}

dbox placement_rough_bounds(const scene *s, const placement *placed) {
    measurement m = {s, affine_identity(), dbox_empty(), .budget = 0};
    measure_placement(&m, placed);
    return m.bounds;
}

typedef struct sweep {
    measurement moving;
    const scene *s;
    uint32_t object;
} sweep;

static void measure_at(void *context, double seconds) {
    sweep *w = context;
    scene then = scene_at(w->s, seconds);
    w->moving.s = &then;
    scene_visit(&then, w->object, w->object + 1, measure_placement, &w->moving);
    w->moving.s = NULL;
}

// Of all a model's parts, at rest and in its own space.
static dbox model_rough_bounds(const scene *s, const scene_model *source) {
    measurement m = {s, affine_identity(), dbox_empty(), .budget = 0};
    for (const model_part *part = source->parts; part < source->parts + source->part_count; part++)
        if (part->mesh != NO_INDEX)
            measure_mesh(&m, &s->meshes.items[part->mesh], part->transform);
    return m.bounds;
}

affine model_texture_cube(const scene *s, const scene_model *source) {
    dbox bounds = model_rough_bounds(s, source);
    dvec3 size = dbox_extent(bounds);
    double side = d3_largest(size);
    return (affine){
        {side, 0, 0}, {0, side, 0}, {0, 0, side}, d3_add(bounds.min, d3_scale(size, 0.5))};
}

dbox scene_swept_bounds(const scene *s, affine transform) {
    measurement still = {s, transform, dbox_empty(), .budget = EXACT_VERTEX_BUDGET};
    sweep w = {{NULL, transform, dbox_empty(), SWEPT_VERTEX_BUDGET, true}, s, 0};
    if (!scene_has_time(s))
        scene_visit(s, 0, s->objects.count, measure_placement, &still);
    for (; scene_has_time(s) && w.object < s->objects.count; w.object++)
        if (s->objects.items[w.object].kind != OBJECT_GROUP &&
            !scene_sample_motion(s, w.object, measure_at, &w))
            scene_visit(s, w.object, w.object + 1, measure_placement, &still);
    return dbox_join(still.bounds, w.moving.bounds);
}

dvec3 scene_center(const scene *s) {
    dbox bounds = scene_swept_bounds(s, affine_identity());
    return dbox_is_empty(bounds) ? d3(0, 0, 0) : dbox_center(bounds);
}

double triangle_area(const mesh *geometry, uint32_t triangle, affine transform) {
    const uint32_t *corners = geometry->indices + 3 * (size_t)triangle;
    dvec3 a = d3_from_float(geometry->positions[corners[0]]);
    dvec3 ab = affine_vector(transform, d3_sub(d3_from_float(geometry->positions[corners[1]]), a));
    dvec3 ac = affine_vector(transform, d3_sub(d3_from_float(geometry->positions[corners[2]]), a));
    return 0.5 * d3_length(d3_cross(ab, ac));
}
