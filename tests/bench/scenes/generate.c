#include "tests/bench/scenes/generate.h"

#include <string.h>

#include "device/math/random.h"
#include "scene/formats/import.h"
#include "scene/revisions.h"
#include "scene/space/placement.h"
#include "scene/util/memory.h"
#include "scene/util/parallel.h"

enum {
    PALETTE_SIZE = 16,
    INSTANCE_TRIANGLES = 512,
    PIPE_SIDES = 16
};

#define PIPE_RADIUS 0.002

static float random_unit(uint32_t index, uint32_t dimension) {
    return bits_to_unit(hash_pair(hash_bits(index), dimension));
}

static dvec3 random_in_cube(uint32_t index, uint32_t first_dimension) {
    return d3(random_unit(index, first_dimension), random_unit(index, first_dimension + 1),
              random_unit(index, first_dimension + 2));
}

// Takes over `geometry`, and gives an object that shows it.
static bool add_mesh(scene *s, mesh geometry, scene_object *object, failure *why) {
    model made = {0};
    model_part part = {.transform = affine_identity()};
    model_material grey = {.values = material_default()};
    geometry.bounds = mesh_find_bounds(&geometry);
    if (!ARRAY_PUSH(made.parts, part) || !ARRAY_PUSH(made.materials, grey) ||
        !ARRAY_PUSH(made.meshes, geometry)) {
        mesh_free(&geometry);
        model_free(&made);
        return FAIL_OUT_OF_MEMORY(why);
    }
    *object = scene_object_default(OBJECT_MODEL);
    return scene_add_model(s, NULL, &made, &object->model, why);
}

typedef struct torus {
    mesh geometry;
    uint32_t side; // of its square grid of vertices
} torus;

static void fill_ring(void *context, size_t index) {
    const torus *t = context;
    uint32_t ring = (uint32_t)index, side = t->side, next_ring = (ring + 1) % side;
    float step = (float)(2 * M_PI / side), u = step * (float)ring;
    for (uint32_t i = 0; i < side; i++) {
        float v = step * (float)i, tube = 0.15f + 0.01f * sinf(24 * u + 6 * v);
        float reach = 0.34f + tube * cosf(v);
        uint32_t here = ring * side + i, across = next_ring * side + i, next = (i + 1) % side;
        t->geometry.positions[here] = v3(reach * cosf(u), tube * sinf(v), reach * sinf(u));
        uint32_t corners[] = {here,   ring * side + next, across,
                              across, ring * side + next, next_ring * side + next};
        if (t->geometry.indices)
            memcpy(t->geometry.indices + 6 * (size_t)here, corners, sizeof corners);
    }
}

// A rippled torus, 1 across, of at least `count` triangles or points.
static bool add_torus(scene *s, uint32_t count, bool as_points, scene_object *object,
                      failure *why) {
    torus t = {.side = (uint32_t)ceil(sqrt(as_points ? count : count / 2.0))};
    mesh *m = &t.geometry;
    m->vertex_count = t.side * t.side;
    m->positions = allocate_buffer(m->vertex_count * sizeof(vec3));
    if (as_points) {
        m->point_radius = 2.0f / (float)t.side;
    } else {
        m->triangle_count = 2 * m->vertex_count;
        m->indices = allocate_buffer(m->triangle_count * sizeof(uint32_t[3]));
    }
    if (!m->positions || (!as_points && !m->indices)) {
        mesh_free(m);
        return FAIL_OUT_OF_MEMORY(why);
    }
    parallel_for(t.side, fill_ring, &t);
    return add_mesh(s, *m, object, why);
}

// A pipe whose sides are as long as it is, as CAD programs write them.
static void lay_pipe(mesh *m, uint32_t pipe, dvec3 middle, dvec3 along) {
    dvec3 right = d3_normalize(d3_cross(along, d3(0.3, 0.1, -1))), up = d3_cross(along, right);
    uint32_t first = pipe * 2 * PIPE_SIDES;
    for (uint32_t side = 0; side < PIPE_SIDES; side++) {
        double angle = 2 * M_PI * side / PIPE_SIDES;
        dvec3 out = d3_add(d3_scale(right, cos(angle)), d3_scale(up, sin(angle)));
        dvec3 rim = d3_add(middle, d3_scale(out, PIPE_RADIUS));
        uint32_t here = first + 2 * side, next = first + 2 * ((side + 1) % PIPE_SIDES);
        m->positions[here] = d3_to_float(d3_sub(rim, d3_scale(along, 0.4)));
        m->positions[here + 1] = d3_to_float(d3_add(rim, d3_scale(along, 0.4)));
        uint32_t corners[] = {here, next, here + 1, here + 1, next, next + 1};
        memcpy(m->indices + 3 * (size_t)here, corners, sizeof corners);
    }
}

// Pipes at random places, each in a direction of its own.
static bool add_pipes(scene *s, uint32_t triangles, scene_object *object, failure *why) {
    uint32_t pipes = (triangles - 1) / (2 * PIPE_SIDES) + 1, count = pipes * 2 * PIPE_SIDES;
    mesh m = {.vertex_count = count,
              .triangle_count = count,
              .positions = allocate_buffer(count * sizeof(vec3)),
              .indices = allocate_buffer(count * sizeof(uint32_t[3]))};
    if (!m.positions || !m.indices) {
        mesh_free(&m);
        return FAIL_OUT_OF_MEMORY(why);
    }
    dvec3 half = d3(0.5, 0.5, 0.5);
    for (uint32_t i = 0; i < pipes; i++)
        lay_pipe(&m, i, d3_scale(d3_sub(random_in_cube(i, 0), half), 0.4),
                 d3_normalize(d3_sub(random_in_cube(i, 3), half)));
    return add_mesh(s, m, object, why);
}

// Copies of `object`, turned at random, one in each cell of a grid that fills a cube.
static bool scatter(scene *s, scene_object object, uint32_t count, bool mix_shapes, failure *why) {
    uint32_t first_material = s->materials.count;
    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        scene_material paint = {"paint", NO_INDEX, .values = material_default()};
        paint.values.color = d3_to_float(d3_scale(random_in_cube(i, 0), 0.9));
        if (!scene_add_material(s, &paint, why))
            return false;
    }
    uint32_t side = (uint32_t)ceil(cbrt(count));
    double width = 0.6, cell = width / side;
    object.pose.scale = d3(0.6 * cell, 0.6 * cell, 0.6 * cell);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % side, z = i / side % side, y = i / side / side;
        dvec3 in_cells = d3_add(d3(x, y, z), d3_scale(random_in_cube(i, 0), 0.4));
        object.pose.position =
            d3_sub(d3_scale(in_cells, cell), d3(width / 2, width / 2, width / 2));
        object.pose.rotation = d3_scale(random_in_cube(i, 3), 360);
        object.material = first_material + hash_pair(i, 6) % PALETTE_SIZE;
        if (mix_shapes)
            object.shape = (shape_kind)(hash_pair(i, 7) % SHAPE_COUNT);
        if (!scene_add_object(s, &object, why))
            return false;
    }
    return true;
}

bool generate_scene(scene *s, const char *kind, uint32_t count, failure *why) {
    s->camera.eye = d3(0.6, 0.7, 1.0);
    s->camera.target = d3(0, -0.06, 0);
    s->environment = (environment){.kind = ENVIRONMENT_SKY,
                                   .color = v3(1.2f, 1.4f, 1.8f),
                                   .nadir = v3(0.1f, 0.08f, 0.05f),
                                   .image = NO_INDEX,
                                   .intensity = 1.0f};
    scene_object object = scene_object_default(OBJECT_SHAPE);
    object.shape = SHAPE_sphere;
    bool mixed = strcmp(kind, "shapes") == 0, points = strcmp(kind, "points") == 0;
    if (mixed || strcmp(kind, "spheres") == 0)
        return scatter(s, object, count, mixed, why);
    if (strcmp(kind, "instances") == 0)
        return add_torus(s, INSTANCE_TRIANGLES, false, &object, why) &&
               scatter(s, object, count, false, why);
    if (strcmp(kind, "pipes") == 0)
        return add_pipes(s, count, &object, why) && scene_add_object(s, &object, why);
    if (points || strcmp(kind, "triangles") == 0)
        return add_torus(s, count, points, &object, why) && scene_add_object(s, &object, why);
    return FAIL(why, STATUS_USAGE, "no scene of \"%s\" can be generated", kind);
}

typedef struct baking {
    const scene *source;
    ARRAY(vec3) positions;
    ARRAY(uint32_t) indices;
} baking;

static bool bake_placement(void *context, const placement *placed) {
    baking *b = context;
    if (placed->kind != PLACED_MESH)
        return true;
    const mesh *part = &b->source->meshes.items[placed->index];
    for (size_t i = 0; i < 3 * (size_t)part->triangle_count; i++)
        if (!ARRAY_PUSH(b->indices, b->positions.count + part->indices[i]))
            return false;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        dvec3 point = affine_point(placed->transform, d3_from_float(part->positions[i]));
        if (!ARRAY_PUSH(b->positions, d3_to_float(point)))
            return false;
    }
    return true;
}

bool bake_scene(scene *s, failure *why) {
    baking b = {.source = s};
    bool gathered = scene_visit(s, 0, s->objects.count, bake_placement, &b);
    mesh all = {.vertex_count = b.positions.count,
                .triangle_count = b.indices.count / 3,
                .positions = b.positions.items,
                .indices = b.indices.items};
    if (!gathered || all.triangle_count == 0) {
        mesh_free(&all);
        return gathered ? FAIL(why, STATUS_INPUT, "no triangles to bake") : FAIL_OUT_OF_MEMORY(why);
    }
    s->objects.count = 1;
    return add_mesh(s, all, &s->objects.items[0], why);
}
