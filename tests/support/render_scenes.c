#include "tests/support/render_scenes.h"

#include <stdio.h>

#include "scene/file/scene_file.h"
#include "scene/formats/import.h"
#include "scene/revisions.h"

scene scene_from_json(const char *format, ...) {
    char keys[4096], text[sizeof keys + 32];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(keys, sizeof keys, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof keys - 1);
    snprintf(text, sizeof text, "{'version': 1, %s}", keys);
    double_the_quotes(text);

    scene s;
    scene_choices chosen;
    failure why = {0};
    assert_ok(
        scene_file_read(scratch_text("scene.json", text).text, NULL, false, &s, &chosen, &why),
        why);
    return s;
}

// cmocka's assertions return, as far as an analyser can tell.
static void require_memory(bool granted) {
    if (!granted)
        abort();
}

static scene_object *add_object(scene *s, object_kind kind) {
    scene_object added = scene_object_default(kind);
    failure why;
    require_memory(scene_add_object(s, &added, &why));
    return &s->objects.items[s->objects.count - 1];
}

scene_object *add_shape(scene *s, shape_kind shape, dvec3 position, double size) {
    scene_object *object = add_object(s, OBJECT_SHAPE);
    object->shape = shape;
    object->pose.position = position;
    object->size = d3(size, size, size);
    return object;
}

scene_object *add_instance(scene *s, uint32_t model_index) {
    scene_object *object = add_object(s, OBJECT_MODEL);
    object->model = model_index;
    return object;
}

uint32_t add_meshes(scene *s, mesh *meshes, uint32_t count) {
    model made = {0};
    require_memory(ARRAY_PUSH(made.materials, ((model_material){NULL, material_default()})));
    for (uint32_t i = 0; i < count; i++) {
        meshes[i].bounds = mesh_find_bounds(&meshes[i]);
        model_part part = {.mesh = i, .transform = affine_identity()};
        require_memory(ARRAY_PUSH(made.meshes, meshes[i]) && ARRAY_PUSH(made.parts, part));
    }
    uint32_t index = 0;
    failure why = {0};
    assert_ok(scene_add_model(s, NULL, &made, &index, &why), why);
    return index;
}

static mesh allocate_mesh(uint32_t vertices, uint32_t triangles) {
    mesh made = {.vertex_count = vertices,
                 .triangle_count = triangles,
                 .positions = calloc(vertices + 1, sizeof(vec3)),
                 .indices = triangles ? calloc(triangles, 3 * sizeof(uint32_t)) : NULL};
    require_memory(made.positions && (made.indices || !triangles));
    return made;
}

mesh mesh_of_loose(uint32_t count, uint32_t corners_each) {
    mesh loose = allocate_mesh(count * corners_each, corners_each == 3 ? count : 0);
    for (uint32_t i = 0; loose.indices && i < loose.vertex_count; i++)
        loose.indices[i] = i;
    return loose;
}

mesh mesh_of_grid(uint32_t columns, uint32_t rows) {
    mesh grid = allocate_mesh((columns + 1) * (rows + 1), 2 * columns * rows);
    uint32_t *next = grid.indices;
    for (uint32_t i = 0; i < grid.vertex_count; i++) {
        uint32_t column = i % (columns + 1), row = i / (columns + 1), below = i + columns + 1;
        grid.positions[i] = d3_to_float(d3(2.0 * column / columns - 1, 0, 2.0 * row / rows - 1));
        if (next && column < columns && row < rows) {
            uint32_t corners[] = {i, below, i + 1, i + 1, below, below + 1};
            memcpy(next, corners, sizeof corners);
            next += COUNT_OF(corners);
        }
    }
    return grid;
}

mesh mesh_of_ball(uint32_t rings) {
    mesh ball = mesh_of_grid(2 * rings, rings);
    for (uint32_t i = 0; i < ball.vertex_count; i++) {
        vec3 flat = ball.positions[i];
        // The seam's two sides, and each pole's vertices, must agree to the bit.
        double turn = M_PI * (flat.x == 1.0f ? -1.0 : flat.x);
        double ring = fabsf(flat.z) == 1.0f ? 0.0 : cos(M_PI_2 * flat.z);
        ball.positions[i] =
            d3_to_float(d3(ring * sin(turn), -sin(M_PI_2 * flat.z), ring * cos(turn)));
    }
    return ball;
}

dvec3 random_point(uint64_t *seed, double reach) {
    double x = test_random(seed), y = test_random(seed), z = test_random(seed);
    return d3_scale(d3(2 * x - 1, 2 * y - 1, 2 * z - 1), reach);
}

mesh mesh_of_splats(uint32_t count) {
    mesh set = mesh_of_loose(count, 1);
    assert_true(mesh_allocate_splats(&set, 1));
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        vec3 axis = d3_to_float(random_point(&seed, 1));
        vec3 scale = d3_to_float(d3_abs(random_point(&seed, 0.3)));
        set.positions[i] = d3_to_float(random_point(&seed, 1));
        set.splats.shapes[i] =
            (splat_shape){v4(axis.x, axis.y, axis.z, 0.5f), scale, powf(fabsf(axis.x), 8)};
    }
    for (uint32_t i = 0; i < count * splat_term_count(1); i++)
        set.splats.harmonics[i] = d3_to_float(random_point(&seed, 1));
    return set;
}

pose random_pose(uint64_t *seed, double reach) {
    dvec3 position = random_point(seed, reach), rotation = random_point(seed, 180);
    dvec3 scale = d3_add(d3(1, 1, 1), random_point(seed, 0.8));
    scale.x *= test_random(seed) < 0.5 ? -1 : 1;
    return (pose){position, rotation, .scale = scale};
}

static mesh smooth_painted_ball(uint32_t rings, vec3 centre) {
    mesh ball = mesh_of_ball(rings);
    ball.normals = calloc(ball.vertex_count, sizeof(vec3));
    ball.colors = calloc(ball.vertex_count, sizeof(vec4));
    require_memory(ball.normals && ball.colors);
    for (uint32_t i = 0; i < ball.vertex_count; i++) {
        vec3 normal = ball.normals[i] = ball.positions[i];
        ball.colors[i] = v4(fabsf(normal.x), fabsf(normal.y), 0.5f, 1.0f);
        ball.positions[i] = v3_add_scaled(centre, normal, 0.5f);
    }
    return ball;
}

scene busy_scene(void) {
    scene s = scene_from_json(
        "'render': {'size': [37, 22], 'spp': 12, 'bounces': 20}, 'environment': 'studio',"
        "'camera': {'eye': [0, 3, 6], 'target': [0, 0.4, 0], 'fov': 30},"
        "'objects': [{'type': 'group', 'objects': ["
        " {'type': 'quad', 'size': 8},"
        " {'type': 'sphere', 'position': [0, 0.51, 1.2], 'material': {'type': 'glass'}},"
        " {'type': 'box', 'position': [1.4, 0.51, 0.6], 'rotation': [0, 30, 0]},"
        " {'type': 'cylinder', 'position': [-1.5, 0.51, 1], 'material': {'type': 'metal'}},"
        " {'type': 'disk', 'position': [1, 3, 1], 'target': [0, 0, 0],"
        "  'material': {'type': 'emitter', 'emission': 10}},"
        " {'type': 'sun_light', 'direction': [1, -2, -1]}]}]");
    uint64_t seed = 1;
    mesh parts[] = {smooth_painted_ball(6, v3(-0.6f, 0.5f, 0)),
                    smooth_painted_ball(5, v3(0, 0.6f, -0.2f)),
                    smooth_painted_ball(3, v3(0.6f, 0.7f, -0.6f)), mesh_of_loose(40, 1)};
    parts[3].point_radius = 0.1f;
    for (uint32_t i = 0; i < parts[3].vertex_count; i++)
        parts[3].positions[i] = d3_to_float(d3_add(d3(-1.6, 1, -1), random_point(&seed, 0.5)));
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        add_instance(&s, add_meshes(&s, &parts[i], 1))->parent = 0;
        material *look = &s.materials.items[s.materials.count - 1].values;
        look->opacity = i == 1 ? 0.5f : 1.0f;
        look->emission = v3_all(i == 2 ? 1.0f : 0.0f);
    }
    scene_object *again = add_instance(&s, 0);
    again->parent = 0;
    again->pose = (pose){{2, 0.3, -1.3}, {10, 20, 30}, .scale = {-0.8, 1.5, 0.8}};
    return s;
}
