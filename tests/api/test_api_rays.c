// Casting the caller's own rays.
#include "tests/api/fixture.h"

static raysmith_hit cast(raysmith_renderer *renderer, const raysmith_scene *scene,
                         raysmith_ray ray) {
    raysmith_hit hit;
    MUST(raysmith_cast_rays(renderer, scene, &ray, 1, &hit, &error));
    return hit;
}

static raysmith_ray ray_at(double x, double y) {
    return (raysmith_ray){.origin = {x, y, 3}, .direction = {0, 0, -1}};
}

static bool is_miss(raysmith_hit hit) {
    return hit.distance == INFINITY && hit.object.id == 0;
}

static void a_hit_names_its_object_triangle_and_side(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    assert_true(is_miss(cast(renderer, scene, ray_at(0, 0))));
    raysmith_mesh square = add_square(scene);
    raysmith_object near, turned;
    raysmith_object_desc aside = {.position = {5, 0, -1}, .rotation = {0, 180, 0}};
    MUST(raysmith_object_add_instance(scene, square, NULL, &near, &error));
    MUST(raysmith_object_add_instance(scene, square, &aside, &turned, &error));

    raysmith_hit hit = cast(renderer, scene, ray_at(0.5, -0.5));
    assert_true(hit.object.id == near.id && hit.primitive == 0 && hit.front_face);
    assert_near(hit.distance, 3, 1e-6);
    assert_near(hit.normal[2], 1, 1e-6);
    assert_int_equal(cast(renderer, scene, ray_at(-0.5, 0.5)).primitive, 1);
    hit = cast(renderer, scene, ray_at(5.5, 0));
    assert_true(hit.object.id == turned.id && hit.primitive == 1 && !hit.front_face);
    assert_near(hit.distance, 4, 1e-5);
    assert_near(hit.normal[2], 1, 1e-6);

    aside.position[0] = 8;
    MUST(raysmith_object_set(scene, turned, &aside, &error));
    assert_true(is_miss(cast(renderer, scene, ray_at(5.5, 0))));
    assert_int_equal(cast(renderer, scene, ray_at(8.5, 0)).object.id, turned.id);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static size_t count_hits(raysmith_renderer *renderer, const raysmith_scene *scene) {
    size_t count = 0;
    for (int i = 0; i < 100; i++)
        count += !is_miss(cast(renderer, scene, ray_at(0.1 + i / 300.0, 0.2)));
    return count;
}

static void a_see_through_surface_stops_all_rays_or_none(void **state) {
    (void)state;
    scratch_text("veil.mtl", "newmtl m\nd 0.6\n");
    test_path path = scratch_text("veil.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_mesh veil;
    MUST(raysmith_mesh_load(scene, path.text, &veil, &error));
    MUST(raysmith_object_add_instance(scene, veil, NULL, NULL, &error));
    assert_int_equal(count_hits(renderer, scene), 100);
    MUST(raysmith_scene_set_options(scene, OPTIONS({"solid", "0.7"}), &error));
    assert_int_equal(count_hits(renderer, scene), 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_hit_names_its_part_or_point(void **state) {
    (void)state;
    test_path path =
        scratch_text("parts.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\n"
                                  "v 2 1 0\nv 3 1 0\no a\nf 1 2 3\no b\nf 4 5 6\nf 5 7 6\n");
    static const float centres[] = {0, 5, 0, 2, 5, 0, 4, 5, 0};
    raysmith_mesh_desc points = {3, .positions = centres, .point_radius = 0.25f};
    raysmith_scene *scene = dark_scene();
    raysmith_mesh meshes[2];
    MUST(raysmith_mesh_add(scene, &points, &meshes[0], &error));
    MUST(raysmith_mesh_load(scene, path.text, &meshes[1], &error));
    for (int i = 0; i < 2; i++)
        MUST(raysmith_object_add_instance(scene, meshes[i], NULL, NULL, &error));
    raysmith_renderer *renderer = new_renderer();
    raysmith_hit hit = cast(renderer, scene, ray_at(2.9, 0.9));
    assert_true(hit.object.id == 2 && hit.part == 1 && hit.primitive == 1);
    hit = cast(renderer, scene, ray_at(4, 5));
    assert_true(hit.object.id == 1 && hit.part == 0 && hit.primitive == 2);
    assert_near(hit.distance, 2.75, 1e-5);
    raysmith_scene_destroy(scene);

    path = scratch_text("part.json", "{\"version\": 1, \"objects\": [{\"type\": \"mesh\", "
                                     "\"file\": \"parts.obj\", \"part\": 1}]}");
    MUST(raysmith_scene_load(path.text, NULL, &scene, &error));
    assert_int_equal(cast(renderer, scene, ray_at(2.9, 0.9)).part, 1);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void any_length_of_direction_serves_and_broken_rays_miss(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    MUST(raysmith_object_add_shape(scene, "sphere", NULL, NULL, &error));
    raysmith_renderer *renderer = new_renderer();
    static const float lengths[] = {1e-35f, 1e-9f, 7, 1e11f, 3e38f};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        assert_near(
            cast(renderer, scene, (raysmith_ray){{0, 0, 3}, {0, 0, -lengths[i]}, 2.6f}).distance,
            2.5, 1e-5);
    static const raysmith_ray misses[] = {
        {{0, 0, 3}, {0, 0, -1}, 2.4f},     {{0, 0, 3}, {0, 0, -1}, -1},
        {{0, 0, 3}, {0, 0, -1}, NAN},      {{0, 0, 0}, {0, 0, 0}, 0},
        {{NAN, 0, 0}, {0, 0, -1}, 0},      {{0, 0, 0}, {NAN, 0, -1}, 0},
        {{0, 0, 3}, {0, 0, -INFINITY}, 0}, {{0, 0, 1e300}, {0, 0, -1}, 0},
    };
    for (size_t i = 0; i < sizeof misses / sizeof *misses; i++)
        assert_true(is_miss(cast(renderer, scene, misses[i])));
    MUST(raysmith_cast_rays(renderer, scene, NULL, 0, NULL, &error));
    MUST_FAIL(raysmith_cast_rays(renderer, scene, misses, 1, NULL, &error), RAYSMITH_ERROR_USAGE,
              "hits is NULL");
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

// More rays than one batch of the device holds, at a place where floats are half a metre apart.
static void many_rays_meet_a_sphere_at_survey_coordinates(void **state) {
    (void)state;
    const double east = 512345.678, north = 5432109.876;
    raysmith_scene *scene = dark_scene();
    raysmith_object_desc remote = {.position = {east, north, 0}, .scale = {2, 2, 2}};
    MUST(raysmith_object_add_shape(scene, "sphere", &remote, NULL, &error));
    raysmith_object_desc at_home = {.position = {9, 0, 0}}; // must cost the other no precision
    MUST(raysmith_object_add_shape(scene, "box", &at_home, NULL, &error));
    raysmith_renderer *renderer = new_renderer();
    picture before = render_with(renderer, scene);
    size_t count = strcmp(raysmith_renderer_describe(renderer).device, "cpu") ? 2500000 : 70000;
    raysmith_ray *rays = test_calloc(count, sizeof *rays);
    raysmith_hit *hits = test_calloc(count, sizeof *hits);
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        double x = east + 2 * test_random(&seed) - 1;
        rays[i] = ray_at(x, north + 2 * test_random(&seed) - 1);
    }
    rays[0].origin[0] = 1e15; // nor must a stray ray
    MUST(raysmith_cast_rays(renderer, scene, rays, count, hits, &error));
    for (size_t i = 0; i < count; i++) {
        double off_axis = hypot(rays[i].origin[0] - east, rays[i].origin[1] - north);
        if (off_axis < 0.99)
            assert_near(hits[i].distance, 3 - sqrt(1 - off_axis * off_axis), 2e-4);
        else if (off_axis > 1.001)
            assert_true(is_miss(hits[i]));
    }
    picture after = render_with(renderer, scene);
    assert_true(same_pictures(&before, &after));
    test_free(rays);
    test_free(hits);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_names_its_object_triangle_and_side),
        cmocka_unit_test(a_see_through_surface_stops_all_rays_or_none),
        cmocka_unit_test(a_hit_names_its_part_or_point),
        cmocka_unit_test(any_length_of_direction_serves_and_broken_rays_miss),
        cmocka_unit_test(many_rays_meet_a_sphere_at_survey_coordinates),
    };
    return run_api_tests(tests, argc, argv);
}
