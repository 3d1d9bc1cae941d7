// Making, loading and editing scenes, and refusing what is wrong.
#include "tests/api/fixture.h"

#define MIDDLE(shown) ((shown).linear[SIDE / 2][SIDE / 2])

static void a_mesh_is_copied_from_the_callers_buffers(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    float positions[] = {-9, -9, 0, 9, -9, 0, 0, 9, 0};
    float colors[] = {1, 0.5f, 0.25f, 1, 0.5f, 0.25f, 1, 0.5f, 0.25f};
    raysmith_mesh_desc desc = {3, 1, .positions = positions, .colors = colors};
    raysmith_mesh mesh;
    MUST(raysmith_mesh_add(scene, &desc, &mesh, &error));
    memset(positions, 0, sizeof positions);
    memset(colors, 0, sizeof colors);
    raysmith_light_desc sun = {RAYSMITH_LIGHT_SUN, .intensity = {2, 2, 2}};
    raysmith_object_desc facing_the_mesh = {.rotation = {90, 0, 0}};
    MUST(raysmith_object_add_instance(scene, mesh, NULL, NULL, &error));
    raysmith_object lamp;
    MUST(raysmith_object_add_light(scene, &sun, &facing_the_mesh, &lamp, &error));

    picture shown = render_afresh(scene);
    assert_near(MIDDLE(shown)[0], 2 / M_PI, 1e-3);
    assert_near(MIDDLE(shown)[1], 1 / M_PI, 1e-3);
    assert_near(MIDDLE(shown)[2], 0.5 / M_PI, 1e-3);
    raysmith_scene_info info = raysmith_scene_describe(scene);
    assert_true(info.triangles == 1 && info.objects == 1 && info.lights == 1);
    assert_true(info.min[0] == -9 && info.max[1] == 9);

    raysmith_renderer *renderer = new_renderer();
    MUST(raysmith_renderer_prepare(renderer, scene, &error));
    MUST(raysmith_light_get(scene, lamp, &sun, &error));
    sun.intensity[0] /= 4;
    MUST(raysmith_light_set(scene, lamp, &sun, &error));
    assert_near(MIDDLE(render_with(renderer, scene))[0], 0.5 / M_PI, 1e-3);
    MUST_FAIL(raysmith_light_set(scene, (raysmith_object){1}, &sun, &error), RAYSMITH_ERROR_USAGE,
              "not a light");
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_file_loads_with_options_and_warnings(void **state) {
    (void)state;
    test_path path =
        scratch_text("lost.obj", "mtllib gone.mtl\nv 0 0 0\nv 4 0 0\nv 0 2 0\nf 1 2 3\n");
    raysmith_scene *scene;
    MUST(raysmith_scene_load(path.text, OPTIONS({"size", "30x20"}, {"normalize", "true"}), &scene,
                             &error));
    raysmith_scene_info info = raysmith_scene_describe(scene);
    assert_true(info.width == 30 && info.height == 20 && info.warnings == 1);
    assert_near(info.max[0] - info.min[0], 1, 1e-12);
    assert_contains(raysmith_scene_warning(scene, 0), "gone.mtl");
    assert_null(raysmith_scene_warning(scene, 1));
    assert_int_equal(raysmith_object_find(scene, "lost.obj").id, 1);
    assert_string_equal(raysmith_object_name(scene, (raysmith_object){1}), "lost.obj");
    assert_null(raysmith_object_name(scene, (raysmith_object){2}));
    raysmith_camera framed = raysmith_scene_frame(scene, 30, 20),
                    narrow = raysmith_scene_frame(scene, 5, 20);
    assert_near(framed.eye[2], info.camera.eye[2], 1e-12);
    assert_true(narrow.eye[2] > 2 * framed.eye[2]);
    MUST(raysmith_scene_set_options(scene, OPTIONS({"noise", "0.1"}), &error));
    assert_int_equal(raysmith_scene_describe(scene).samples, info.samples);
    raysmith_scene_destroy(scene);

    MUST_FAIL(raysmith_scene_load("absent.ply", NULL, &scene, &error), RAYSMITH_ERROR_INPUT,
              "absent.ply");
    assert_null(scene);
    test_path remote = scratch_text(
        "remote.json",
        "{\"version\": 1, \"objects\": [{\"type\": \"disk\", \"position\": [1e30, 1e30, 1e30]}]}");
    MUST_FAIL(raysmith_scene_load(remote.text, NULL, &scene, &error), RAYSMITH_ERROR_INPUT,
              "remote.json: lies too far");
    MUST_FAIL(raysmith_scene_load(path.text, OPTIONS({"bounce", "2"}), &scene, &error),
              RAYSMITH_ERROR_USAGE, "did you mean \"bounces\"");
}

static picture pale_room_with(const raysmith_option *options) {
    test_path path = scratch_text(
        "room.json", "{\"version\": 1, \"camera\": {\"eye\": [0, 0, 0.3]}, \"objects\": [{\"type\":"
                     "\"box\", \"material\": {\"color\": 0.9, \"emission\": 1,"
                     "\"emits_both_sides\": true}}]}");
    raysmith_scene *scene;
    MUST(raysmith_scene_load(path.text, options, &scene, &error));
    picture shown = render_afresh(scene);
    raysmith_scene_destroy(scene);
    return shown;
}

static void options_have_the_command_lines_defaults(void **state) {
    (void)state;
    picture by_default = pale_room_with(NULL),
            today = pale_room_with(OPTIONS({"integrator", "auto"}, {"bounces", "512"})),
            released = pale_room_with(OPTIONS({"integrator", "plain"}, {"bounces", "12"}));
    assert_true(same_pictures(&by_default, &today));
    assert_false(same_pictures(&by_default, &released));
}

// Each kind of edit must show, and give what a renderer that never saw the old scene gives.
static void assert_followed(raysmith_renderer *renderer, const raysmith_scene *scene,
                            picture *last) {
    picture shown = render_with(renderer, scene), expected = render_afresh(scene);
    assert_true(same_pictures(&shown, &expected));
    assert_false(same_pictures(&shown, last));
    *last = shown;
}

static void a_renderer_follows_every_kind_of_edit(void **state) {
    (void)state;
    test_path path = scratch_text(
        "edits.json", "{\"version\": 1, \"camera\": {\"eye\": [0, 1, 5]},"
                      "\"materials\": {\"red\": {\"color\": [1, 0, 0]}},"
                      "\"objects\": [{\"type\": \"group\", \"name\": \"pair\", \"objects\": ["
                      "{\"type\": \"box\", \"material\": \"red\"},"
                      "{\"type\": \"sphere\", \"position\": [1, 0, 0]}]}]}");
    raysmith_scene *scene;
    MUST(raysmith_scene_load(path.text, NULL, &scene, &error));
    raysmith_renderer *renderer = new_renderer();
    picture last = render_with(renderer, scene);

    raysmith_object pair = raysmith_object_find(scene, "pair");
    raysmith_object_desc placed;
    MUST(raysmith_object_get(scene, pair, &placed, &error));
    placed.position[0] -= 0.5;
    MUST(raysmith_object_set(scene, pair, &placed, &error));
    assert_followed(renderer, scene, &last);

    raysmith_material red = raysmith_material_find(scene, "red");
    raysmith_material_desc look;
    MUST(raysmith_material_get(scene, red, &look, &error));
    assert_true(look.color[0] == 1 && look.color[1] == 0 && look.ior == 1.5f);
    look.color[1] = 1;
    MUST(raysmith_material_set(scene, red, &look, &error));
    assert_followed(renderer, scene, &last);

    placed.material = add_emitter(scene, 0, 0, 2);
    MUST(raysmith_object_set(scene, pair, &placed, &error));
    assert_followed(renderer, scene, &last);

    raysmith_mesh knot;
    MUST(raysmith_mesh_load(scene, "assets/knot.ply", &knot, &error));
    MUST(raysmith_object_add_instance(scene, knot, NULL, NULL, &error));
    assert_followed(renderer, scene, &last);

    placed.hidden = true;
    MUST(raysmith_object_set(scene, pair, &placed, &error));
    assert_followed(renderer, scene, &last);

    static const raysmith_option options[] = {{"env", "sky"}, {"up", "z"},      {"clay", "true"},
                                              {"seed", "7"},  {"eye", "1,2,4"}, {"clay", "false"}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        MUST(raysmith_scene_set_options(scene, OPTIONS(options[i]), &error));
        assert_followed(renderer, scene, &last);
    }
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_new_scene_is_not_taken_for_a_destroyed_one(void **state) {
    (void)state;
    raysmith_renderer *renderer = new_renderer();
    for (int round = 1; round <= 4; round++) {
        raysmith_scene *scene = dark_scene();
        raysmith_object_desc lit = {.material = add_emitter(scene, (float)round, 0, 0)};
        MUST(raysmith_object_add_shape(scene, "sphere", &lit, NULL, &error));
        assert_near(MIDDLE(render_with(renderer, scene))[0], round, 1e-6);
        raysmith_scene_destroy(scene);
    }
    raysmith_renderer_destroy(renderer);
}

static void a_scale_of_zero_is_one_unless_a_file_chose_it(void **state) {
    (void)state;
    test_path path = scratch_text(
        "flat.json", "{\"version\": 1, \"objects\": [{\"type\": \"box\", \"scale\": 0}]}");
    raysmith_scene *scene;
    raysmith_object floor, flattened = {1};
    raysmith_object_desc placed = {.scale = {2, 0, 2}};
    MUST(raysmith_scene_load(path.text, NULL, &scene, &error));
    MUST(raysmith_object_add_shape(scene, "quad", &placed, &floor, &error));
    MUST(raysmith_object_get(scene, floor, &placed, &error));
    assert_true(placed.scale[0] == 2 && placed.scale[1] == 1);
    MUST(raysmith_object_get(scene, flattened, &placed, &error));
    MUST(raysmith_object_set(scene, flattened, &placed, &error));
    MUST(raysmith_object_get(scene, flattened, &placed, &error));
    assert_true(placed.scale[0] == 0);
    raysmith_scene_destroy(scene);
}

static void bad_meshes_are_refused(void **state) {
    (void)state;
    static const float good[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, broken[9] = {[4] = NAN};
    static const float bright[9] = {[8] = 255};
    static const uint32_t beyond[] = {0, 1, 3};
    static const struct {
        raysmith_mesh_desc desc;
        raysmith_status status;
        const char *cause;
    } cases[] = {
        {{3, 1, .positions = NULL}, RAYSMITH_ERROR_USAGE, "positions is NULL"},
        {{0, 0, .positions = good}, RAYSMITH_ERROR_INPUT, "no geometry"},
        {{3, 2, .positions = good}, RAYSMITH_ERROR_USAGE, "need 6 vertices"},
        {{3, 0, good, .indices = beyond}, RAYSMITH_ERROR_USAGE, "triangle_count of 0"},
        {{3, 1, good, .indices = beyond}, RAYSMITH_ERROR_INPUT, "triangle 0: index 3"},
        {{3, 1, .positions = broken}, RAYSMITH_ERROR_INPUT, "vertex 1: its position"},
        {{3, 1, good, .normals = broken}, RAYSMITH_ERROR_INPUT, "vertex 1: its normal"},
        {{3, 1, good, .uvs = broken}, RAYSMITH_ERROR_INPUT, "vertex 2: its UVs"},
        {{3, 1, good, .colors = bright}, RAYSMITH_ERROR_INPUT, "vertex 2: its colour"},
        {{3, 0, good, .point_radius = -1}, RAYSMITH_ERROR_USAGE, "point_radius"},
        {{SIZE_MAX, 1, .positions = good}, RAYSMITH_ERROR_INPUT, "limit"},
        {{3, SIZE_MAX, good, .indices = beyond}, RAYSMITH_ERROR_INPUT, "limit"},
    };
    raysmith_scene *scene = dark_scene();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        raysmith_mesh mesh = {9};
        MUST_FAIL(raysmith_mesh_add(scene, &cases[i].desc, &mesh, &error), cases[i].status,
                  cases[i].cause);
        assert_int_equal(mesh.id, 0);
    }
    assert_int_equal(raysmith_scene_describe(scene).materials, 0);
    raysmith_scene_destroy(scene);
}

static void a_refused_edit_changes_nothing(void **state) {
    (void)state;
    const raysmith_status usage = RAYSMITH_ERROR_USAGE;
    raysmith_scene *scene = dark_scene();
    raysmith_object_desc lit = {.material = add_emitter(scene, 1, 1, 1)};
    raysmith_object box;
    MUST(raysmith_object_add_shape(scene, "box", &lit, &box, &error));
    picture before = render_afresh(scene);

    raysmith_object_desc lost = {.position = {1, NAN, 0}}, unknown = {{1}, .material = {5}};
    raysmith_material_desc too_white = {.color = {2, 0, 0}};
    raysmith_light_desc negative = {.intensity = {-1}}, strange = {.type = 3};
    MUST_FAIL(raysmith_object_set(scene, box, &lost, &error), usage, "position");
    MUST_FAIL(raysmith_object_set(scene, box, &unknown, &error), usage, "no material with id 5");
    MUST_FAIL(raysmith_object_set(scene, (raysmith_object){0}, &lit, &error), usage, "no object");
    MUST_FAIL(raysmith_object_set(scene, box, NULL, &error), usage, "desc is NULL");
    MUST_FAIL(raysmith_material_set(scene, lit.material, &too_white, &error), usage, "color");
    MUST_FAIL(raysmith_object_add_shape(scene, "spere", NULL, NULL, &error), usage, "\"sphere\"");
    MUST_FAIL(raysmith_object_add_light(scene, &negative, NULL, NULL, &error), usage, "intensity");
    MUST_FAIL(raysmith_object_add_light(scene, &strange, NULL, NULL, &error), usage, "light 3");
    MUST_FAIL(raysmith_object_add_instance(scene, (raysmith_mesh){1}, NULL, NULL, &error), usage,
              "no mesh");
    MUST_FAIL(raysmith_scene_set_options(scene, OPTIONS({"fov", "9"}, {"env", "gone.hdr"}), &error),
              RAYSMITH_ERROR_INPUT, "gone.hdr");
    MUST_FAIL(raysmith_scene_set_options(scene, OPTIONS({"normalize", "true"}), &error), usage,
              "while loading");
    assert_int_equal(raysmith_object_set(NULL, box, &lit, NULL), usage);

    picture after = render_afresh(scene);
    assert_true(same_pictures(&before, &after));
    raysmith_scene_destroy(scene);
    raysmith_scene_destroy(NULL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_copied_from_the_callers_buffers),
        cmocka_unit_test(a_file_loads_with_options_and_warnings),
        cmocka_unit_test(options_have_the_command_lines_defaults),
        cmocka_unit_test(a_renderer_follows_every_kind_of_edit),
        cmocka_unit_test(a_new_scene_is_not_taken_for_a_destroyed_one),
        cmocka_unit_test(a_scale_of_zero_is_one_unless_a_file_chose_it),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(a_refused_edit_changes_nothing),
    };
    return run_api_tests(tests, argc, argv);
}
