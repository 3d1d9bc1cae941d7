// Batches as a C program asks for them. tests/python checks their results at length.
#include "tests/api/fixture.h"

static const float triangle[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
static const uint32_t corners[] = {0, 1, 2};

static raysmith_scene *one_triangle(raysmith_mesh *mesh, raysmith_object *object) {
    raysmith_scene *scene = dark_scene();
    raysmith_mesh_arrays arrays = {FLOATS(triangle, 3, 3), .faces = IDS(corners, 1, 3)};
    MUST(raysmith_mesh_add_arrays(scene, &arrays, mesh, &error));
    MUST(raysmith_object_add_instance(scene, *mesh, NULL, object, &error));
    return scene;
}

static void views_of_two_worlds(void **state) {
    (void)state;
    raysmith_mesh mesh;
    raysmith_object object;
    raysmith_scene *scene = one_triangle(&mesh, &object);
    raysmith_renderer *renderer = new_renderer();
    const float K[] = {9, 0, 0, 0, 9, 0, 0, 0, 1}, eye[] = {0, 0, -5, 0, 0, 0, 1};
    const float poses[] = {0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1};
    float depth[2];
    raysmith_worlds worlds = {2, 1, &object, .poses = FLOATS(poses, 2, 1, 7)};
    raysmith_output outputs[] = {{"depth", FLOATS(depth, 2, 1, 1)}, {0}};
    raysmith_views_desc desc = {
        {outputs, .worlds = &worlds}, 1, 1, FLOATS(K, 3, 3), .camera_to_world = FLOATS(eye, 7)};
    MUST(raysmith_render_views(renderer, scene, &desc, &error));
    assert_near(depth[0], 6, 1e-5);
    assert_near(depth[1], 7, 1e-5);

    desc.K = NULL;
    MUST_FAIL(raysmith_render_views(renderer, scene, &desc, &error), RAYSMITH_ERROR_USAGE,
              "both K");
    MUST_FAIL(raysmith_render_views(renderer, scene, NULL, &error), RAYSMITH_ERROR_USAGE, "desc");
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static bool refuse(void *context, double done) {
    *(double *)context = done;
    return false;
}

static void a_query_follows_vertices_and_can_be_cancelled(void **state) {
    (void)state;
    raysmith_mesh mesh;
    raysmith_object object;
    raysmith_scene *scene = one_triangle(&mesh, &object);
    raysmith_renderer *renderer = new_renderer();
    const double point[] = {0, 0, 3}, moved[] = {-1, -1, 1, 1, -1, 1, 0, 1, 1};
    float distance = 0;
    raysmith_output outputs[] = {{"distance", FLOATS(&distance, 1)}, {0}};
    raysmith_query_desc desc = {
        {.outputs = outputs}, RAYSMITH_QUERY_CLOSEST_POINT, .points = DOUBLES(point, 1, 3)};
    MUST(raysmith_mesh_set_vertices(scene, mesh, DOUBLES(moved, 3, 3), NULL, &error));
    MUST(raysmith_query(renderer, scene, &desc, &error));
    assert_near(distance, 2, 1e-6);

    outputs[0].name = "normal";
    MUST_FAIL(raysmith_query(renderer, scene, &desc, &error), RAYSMITH_ERROR_USAGE,
              "unknown output");
    raysmith_array odd = *FLOATS(point, 1, 3);
    odd.byte_offset = 2;
    desc.points = &odd;
    MUST_FAIL(raysmith_query(renderer, scene, &desc, &error), RAYSMITH_ERROR_USAGE, "not aligned");

    raysmith_array repeated = *DOUBLES(point, 1 << 30, 3);
    double done = 0;
    repeated.strides = (int64_t[]){0, 1};
    desc.points = &repeated;
    desc.batch = (raysmith_batch){.wait = true, .progress = refuse, .context = &done};
    MUST_FAIL(raysmith_query(renderer, scene, &desc, &error), RAYSMITH_CANCELLED, "cancelled");
    assert_true(done > 0 && done < 1 << 30);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_of_two_worlds),
        cmocka_unit_test(a_query_follows_vertices_and_can_be_cancelled),
    };
    return run_api_tests(tests, argc, argv);
}
