// Rounding lets no ray out of a closed mesh and no light into a closed room, at any scale or place.
#include "tests/support/render.h"
#include "tests/support/render_rays.h"
#include "tests/support/render_scenes.h"

typedef struct situation {
    double scale, offset;
} situation;

static const situation settings[] = {{1, 0}, {1e-6, 0}, {1e6, 0}, {1, 1e7}, {1e-3, 50}};

// Aims from inside at every vertex, and at points of every edge.
static void check_no_ray_escapes(const scene *s, uint64_t *seed, dvec3 middle, double radius) {
    const mesh *ball = &s->meshes.items[0];
    affine to_world = scene_world_transform(s, 0);
    renderer *r = renderer_with(s);
    uint32_t corner_count = 3 * ball->triangle_count;
    uint32_t count = corner_count * (testing_gpu() ? 400 : 12);
    ray_query *rays = test_malloc(count * sizeof *rays);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = i % corner_count, round = i / corner_count;
        uint32_t next = corner % 3 == 2 ? corner - 2 : corner + 1;
        dvec3 a = d3_from_float(ball->positions[ball->indices[corner]]);
        dvec3 b = d3_from_float(ball->positions[ball->indices[next]]);
        dvec3 target = d3_add(a, d3_scale(d3_sub(b, a), round & 1 ? test_random(seed) : 0.0));
        dvec3 origin = d3_add(middle, random_point(seed, round < 2 ? 0.0 : 0.3 * radius));
        rays[i] = query_between(r, affine_point(to_world, origin), affine_point(to_world, target));
    }
    for (int coherent = 0; coherent < 2; coherent++) {
        ray_hit *hits = cast_on_device(r, rays, count, coherent);
        uint32_t escapes = 0;
        for (uint32_t i = 0; i < count; i++)
            escapes += hits[i].member == NO_INDEX;
        free(hits);
        assert_int_equal(escapes, 0);
    }
    test_free(rays);
    renderer_destroy(r);
}

static void no_ray_escapes_a_closed_mesh(void **state) {
    (void)state;
    // These go into the vertices themselves, so floats limit the offsets.
    const situation baked[] = {{1, 0}, {1e-6, 0}, {1e6, 0}, {1, 1000}, {1e-3, 5}, {300, -1e6}};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 2 * COUNT_OF(baked); i++) {
        situation at = baked[i / 2];
        dvec3 middle = d3(at.offset, -0.7 * at.offset, 0.3 * at.offset);
        mesh ball = mesh_of_ball(16);
        for (uint32_t v = 0; v < ball.vertex_count; v++)
            ball.positions[v] =
                d3_to_float(d3_add(middle, d3_scale(d3_from_float(ball.positions[v]), at.scale)));
        scene s;
        scene_init(&s);
        scene_object *object = add_instance(&s, add_meshes(&s, &ball, 1));
        object->pose = i & 1 ? random_pose(&seed, at.scale) : object->pose;
        check_no_ray_escapes(&s, &seed, middle, at.scale);
        scene_free(&s);
    }
}

// The scene's first object is a group that holds all the others.
static void move_scene(scene *s, situation to) {
    dvec3 offset = d3(to.offset, -to.offset, 0.5 * to.offset);
    s->objects.items[0].pose.position = offset;
    s->objects.items[0].pose.scale = d3(to.scale, to.scale, to.scale);
    s->camera.eye = d3_add(offset, d3_scale(s->camera.eye, to.scale));
    s->camera.target = d3_add(offset, d3_scale(s->camera.target, to.scale));
}

static void scenes_render_alike_at_any_scale_or_place(void **state) {
    (void)state;
    image pictures[COUNT_OF(settings)];
    for (uint32_t i = 0; i < COUNT_OF(settings); i++) {
        scene s = busy_scene();
        move_scene(&s, settings[i]);
        pictures[i] = render_scene(&s);
        scene_free(&s);
        assert_near(worst_tile_error(&pictures[0], &pictures[i], 8, 0.02), 0.0, 0.01);
    }
    assert_true(mean_color(&pictures[0]).x > 0.1);
    for (uint32_t i = 0; i < COUNT_OF(settings); i++)
        image_free(&pictures[i]);
}

// The camera is inside, and looks at `corner` of the room's own space through `fov` degrees.
static void check_room_is_dark(uint32_t shape, dvec3 corner, double fov, situation at) {
    scene s = scene_from_json(
        "'render': {'size': [16, 16], 'spp': %u, 'bounces': 4}, 'environment': [1000, 1000, 1000],"
        "'camera': {'eye': [0.1, 0.2, -0.1], 'target': [1, 1, 1]},"
        "'objects': [{'type': 'group', 'objects': [{'type': 'sun_light', 'direction': [-1, -2, "
        "-1]}]}]",
        testing_gpu() ? 256 : 8);
    scene_object *room;
    if (shape == SHAPE_COUNT) {
        mesh ball = mesh_of_ball(4);
        room = add_instance(&s, add_meshes(&s, &ball, 1));
    } else {
        room = add_shape(&s, (shape_kind)shape, d3(0, 0, 0), 2);
    }
    room->parent = 0;
    room->pose = (pose){{0.3, 0.1, 0.2}, {10, 20, 30}, .scale = {2, 1.5, 3}};
    s.camera.target = affine_point(pose_to_affine(room->pose), corner);
    s.camera.fov = fov;
    move_scene(&s, at);
    double light = mean_radiance(s).x;
    if (light != 0.0)
        fail_msg("%g leaks into room %u at scale %g, offset %g and a view of %g degrees", light,
                 shape, at.scale, at.offset, fov);
}

static void no_light_leaks_into_a_closed_room(void **state) {
    (void)state;
    // The narrow view puts most hits within rounding of an edge.
    const double views[] = {120, 1e-4};
    for (uint32_t i = 0; i < COUNT_OF(settings); i++)
        for (uint32_t j = 0; j < COUNT_OF(views); j++) {
            check_room_is_dark(SHAPE_sphere, d3(0, 1, 0), views[j], settings[i]);
            check_room_is_dark(SHAPE_COUNT, d3(1, 0, 0), views[j], settings[i]);
            check_room_is_dark(SHAPE_box, d3(1, 1, 1), views[j], settings[i]);
            check_room_is_dark(SHAPE_cylinder, d3(0.6, 1, 0.8), views[j], settings[i]);
        }
}

// A ray that hit the surface it had just left would darken it.
static void convex_surfaces_never_shadow_themselves(void **state) {
    (void)state;
    const char *objects[] = {"'type': 'sphere', 'radius': 1000, 'position': [0, -1000, 0]",
                             "'type': 'sphere', 'size': [40, 0.05, 30], 'rotation': [5, 20, 3]",
                             "'type': 'box', 'size': [1e4, 0.01, 1e4], 'rotation': [5, 20, 3]",
                             "'type': 'cylinder', 'size': [2, 500, 2], 'rotation': [85, 20, 0]",
                             "'type': 'quad', 'size': [1e5, 3], 'rotation': [5, 20, 3]",
                             "'type': 'disk', 'radius': 1e4, 'rotation': [5, 20, 3]"};
    for (uint32_t i = 0; i < COUNT_OF(objects) * COUNT_OF(settings); i++) {
        scene s = scene_from_json(
            "'render': {'size': [32, 32], 'spp': 8, 'bounces': 1}, 'environment': [1, 1, 1],"
            "'camera': {'eye': [3, 8, 12], 'fov': 3},"
            "'objects': [{'type': 'group', 'objects': [{%s, 'material': {'color': 0.5}}]}]",
            objects[i / COUNT_OF(settings)]);
        move_scene(&s, settings[i % COUNT_OF(settings)]);
        assert_near(mean_radiance(s).x, 0.5, 2e-4);
    }
}

static void a_scene_beyond_floats_is_refused(void **state) {
    (void)state;
    scene s;
    scene_init(&s);
    add_shape(&s, SHAPE_sphere, d3(0, 0, 0), 1);
    add_shape(&s, SHAPE_sphere, d3(1e30, 0, 0), 1);
    renderer *r = test_renderer();
    failure why = {0};
    assert_false(load_afresh(r, &s, &why));
    assert_int_equal(why.status, STATUS_INPUT);
    assert_contains(why.message, "object 2 of the scene is out of range");
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ray_escapes_a_closed_mesh),
        cmocka_unit_test(scenes_render_alike_at_any_scale_or_place),
        cmocka_unit_test(no_light_leaks_into_a_closed_room),
        cmocka_unit_test(convex_surfaces_never_shadow_themselves),
        cmocka_unit_test(a_scene_beyond_floats_is_refused),
    };
    return run_device_tests(tests, argc, argv);
}
