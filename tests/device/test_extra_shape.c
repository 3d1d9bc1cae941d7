// A new shape is one file and one row. This program is built with extra_shape/'s, so that no kernel
// can reach its octahedron except through a function table.
#include "render/query/query.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

// The same solid twice, as the shape and as a mesh, must give the same picture.
static void check_against_mesh(const char *look, const char *sky) {
    scratch_text("octahedron.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nv -1 0 0\nv 0 -1 0\nv 0 0 -1\n"
                                   "s off\nf 1 2 3\nf 3 2 4\nf 4 2 6\nf 6 2 1\n"
                                   "f 3 5 1\nf 4 5 3\nf 6 5 4\nf 1 5 6\n");
    const char *solids[] = {"'mesh', 'file': 'octahedron.obj'", "'octahedron', 'size': 2"};
    image pictures[2];
    for (uint32_t i = 0; i < 2; i++) {
        scene s = scene_from_json(
            "'render': {'size': [24, 24], 'spp': 128}, 'environment': '%s',"
            "'camera': {'eye': [0, 3, 6], 'target': [0, 1, 0]}, 'objects': ["
            " {'type': 'quad', 'size': 20}, {'type': %s, 'position': [0, 1.3, 0],"
            "  'rotation': [10, 20, 30], 'scale': [1.5, 1, 0.8], 'material': {%s}}]",
            sky, solids[i], look);
        pictures[i] = render_scene(&s);
        scene_free(&s);
    }
    assert_true(mean_color(&pictures[0]).x > 0.1);
    assert_near(worst_tile_error(&pictures[0], &pictures[1], 8, 0.02), 0.0, 0.02);
    image_free(&pictures[0]);
    image_free(&pictures[1]);
}

// Along an axis its outline is a square that fills half of the view.
static void it_is_seen(void **state) {
    (void)state;
    scene s = scene_from_json(
        "'render': {'size': [16, 16], 'spp': 64},"
        "'camera': {'type': 'orthographic', 'eye': [0, 0, 5], 'height': 2}, 'objects': ["
        " {'type': 'octahedron', 'size': 2, 'material': {'color': 1, 'unlit': true}}]");
    assert_near(mean_radiance(s).x, 0.5, 0.002);
}

static void it_scatters_and_casts_shadows(void **state) {
    (void)state;
    check_against_mesh("'color': [0.9, 0.2, 0.1]", "studio");
    check_against_mesh("'type': 'glass', 'color': [0.9, 0.2, 0.1]", "sky");
}

static void it_is_sampled_as_a_light(void **state) {
    (void)state;
    check_against_mesh("'type': 'emitter', 'emission': 4", "none");
}

static void it_has_a_signed_distance(void **state) {
    (void)state;
    scene s = scene_from_json("'objects': [{'type': 'octahedron', 'size': 2}]");
    renderer *r = test_renderer();
    const float points[] = {0, 3, 0, 0.1f, 0.1f, -0.1f};
    float found[2] = {0};
    query_desc desc = {QUERY_SIGNED_DISTANCE, 2,
                       .asked[ASKED_POINT] = host_array(points, dense_layout(NUMBER_FLOAT32, 3)),
                       .answers[ANSWER_DISTANCE] =
                           host_array(found, dense_layout(NUMBER_FLOAT32, 1))};
    failure why = {0};
    bool cancelled;
    assert_ok(renderer_query(r, &s, &desc, &cancelled, &why), why);
    assert_near(found[0], 2, 1e-5);
    assert_near(found[1], -0.7 / sqrt(3), 1e-5);
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_seen),
        cmocka_unit_test(it_scatters_and_casts_shadows),
        cmocka_unit_test(it_is_sampled_as_a_light),
        cmocka_unit_test(it_has_a_signed_distance),
    };
    return run_device_tests(tests, argc, argv);
}
