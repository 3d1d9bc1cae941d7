// Maps, pictures, scene files and camera files: what the command line makes, from the library.
#include <stdio.h>

#include "tests/api/fixture.h"

static void run_in_scratch(const char *command) {
    char line[4096];
    snprintf(line, sizeof line,
             "program=$(realpath \"$RAYSMITH\") && cd '%s' && raysmith() { \"$program\" \"$@\" "
             "--device %s; } && %s",
             scratch_path(".").text, api_device_name(), command);
    assert_int_equal(system(line), 0);
}

static void the_library_writes_the_command_lines_files(void **state) {
    (void)state;
    test_path input = scratch_text(
        "in.json", "{\"version\": 1, \"render\": {\"spp\": 3}, \"objects\": ["
                   "{\"type\": \"box\"}, {\"type\": \"sphere\", \"position\": [1, 0, 0]}]}");
    run_in_scratch("raysmith render in.json -o turn/{frame}.png --size 32x24 --turntable 2 "
                   "--write-cameras views.json &&"
                   "for type in png exr; do raysmith render in.json -o expected/{frame}.$type "
                   "--cameras views.json "
                   "--aov all --write-cameras expected/views.json || exit; done");
    raysmith_scene *scene;
    raysmith_renderer *renderer = new_renderer();
    raysmith_view views[2];
    size_t count;
    MUST(raysmith_scene_load(input.text, NULL, &scene, &error));
    MUST(raysmith_views_load(scene, scratch_path("views.json").text, NULL, 0, &count, &error));
    assert_int_equal(count, 2);
    MUST(raysmith_views_load(scene, scratch_path("views.json").text, views, 2, &count, &error));
    test_path pngs[] = {scratch_path("found/0.png"), scratch_path("found/1.png")};
    test_path exrs[] = {scratch_path("found/0.exr"), scratch_path("found/1.exr")};
    for (size_t i = 0; i < count; i++) {
        raysmith_render_desc desc = {views[i].width, views[i].height, .camera = &views[i].camera};
        MUST(raysmith_render(renderer, scene, &desc, &error));
        MUST(raysmith_write_picture(renderer, scene, pngs[i].text, "all", &error));
        MUST(raysmith_write_picture(renderer, scene, exrs[i].text, "all", &error));
    }
    MUST(raysmith_views_save(scene, scratch_path("found/views.json").text, views,
                             (const char *[]){exrs[0].text, exrs[1].text}, 2, &error));
    run_in_scratch("diff -r expected found");
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_picture_has_its_scenes_categories(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene(), *plain = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_object square;
    uint32_t numbers[SIDE][SIDE];
    MUST(raysmith_object_add_instance(scene, add_square(scene), NULL, &square, &error));
    MUST(raysmith_object_add_instance(plain, add_square(plain), NULL, NULL, &error));
    MUST(raysmith_scene_number_categories(scene, (const char *[]){"chair"}, (uint32_t[]){62}, 1,
                                          &error));
    MUST(raysmith_object_set_category(scene, square, "sign", &error));
    assert_string_equal(raysmith_object_category(scene, square), "sign");
    render_with(renderer, scene);
    MUST(raysmith_read_map(renderer, "instance", numbers, sizeof numbers, &error));
    assert_int_equal(numbers[SIDE / 2][SIDE / 2], square.id);
    MUST(raysmith_read_map(renderer, "category", numbers, sizeof numbers, &error));
    assert_int_equal(numbers[SIDE / 2][SIDE / 2], 63);
    assert_int_equal(numbers[0][0], 0);
    MUST_FAIL(raysmith_read_map(renderer, "labels", numbers, sizeof numbers, &error),
              RAYSMITH_ERROR_USAGE, "one map at a time");
    MUST(raysmith_write_picture(renderer, scene, scratch_path("sign.png").text, "labels", &error));
    run_in_scratch("grep -q 'category_id.: 63' sign.objects.json");

    render_with(renderer, plain);
    MUST(raysmith_read_map(renderer, "category", numbers, sizeof numbers, &error));
    assert_int_equal(numbers[SIDE / 2][SIDE / 2], 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
    raysmith_scene_destroy(plain);
}

static void a_lens_is_never_dropped_on_loading(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    test_path path = scratch_path("fisheye.json");
    raysmith_calibration loaded, saved = {.K = {{9, 0, 4}, {0, 9, 4}, {0, 0, 1}},
                                          .camera_to_world = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}},
                                          .distortion = {0.1, 0, 0, 0, 0.5},
                                          .lens = RAYSMITH_LENS_FISHEYE,
                                          .width = 8,
                                          .height = 8};
    const char *picture = "a.png";
    size_t count;
    MUST_FAIL(raysmith_calibrations_save(scene, path.text, &saved, &picture, 1, &error),
              RAYSMITH_ERROR_USAGE, "distortion[4]");
    saved.distortion[4] = 0;
    MUST(raysmith_calibrations_save(scene, path.text, &saved, &picture, 1, &error));
    MUST_FAIL(raysmith_views_load(scene, path.text, NULL, 0, &count, &error), RAYSMITH_ERROR_INPUT,
              "use raysmith_calibrations_load");
    MUST(raysmith_calibrations_load(scene, path.text, &loaded, 1, &count, &error));
    assert_int_equal(loaded.lens, RAYSMITH_LENS_FISHEYE);
    assert_near(loaded.distortion[0], 0.1, 0);
    assert_near(loaded.K[0][0], 9, 1e-9);
    raysmith_scene_destroy(scene);
}

static void maps_are_of_the_last_picture(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    float depth[SIDE][SIDE], normal[SIDE][SIDE][3];
    MUST_FAIL(raysmith_read_map(renderer, "depth", depth, sizeof depth, &error),
              RAYSMITH_ERROR_USAGE, "render one first");
    MUST(raysmith_object_add_instance(scene, add_square(scene), NULL, NULL, &error));
    render_with(renderer, scene);
    MUST(raysmith_read_map(renderer, "depth", depth, sizeof depth, &error));
    MUST(raysmith_read_map(renderer, "normal", normal, sizeof normal, &error));
    assert_near(depth[SIDE / 2][SIDE / 2], 5, 1e-5);
    assert_near(depth[0][0], 0, 0);
    assert_near(normal[SIDE / 2][SIDE / 2][2], 1, 1e-6);
    MUST_FAIL(raysmith_read_map(renderer, "normal", depth, sizeof depth, &error),
              RAYSMITH_ERROR_USAGE, "takes 6912 bytes, not 2304");
    MUST_FAIL(raysmith_read_map(renderer, "dept", depth, sizeof depth, &error),
              RAYSMITH_ERROR_USAGE, "did you mean \"depth\"");

    MUST_FAIL(raysmith_write_picture(renderer, scene, "/dev/null/a.png", NULL, &error),
              RAYSMITH_ERROR_OUTPUT, "/dev/null/a.png");
    MUST_FAIL(raysmith_write_picture(renderer, scene, "a.gif", NULL, &error), RAYSMITH_ERROR_USAGE,
              "unknown image type");
    test_path sky = scratch_path("sky.png");
    MUST(raysmith_write_picture(renderer, scene, sky.text, NULL, &error));
    MUST(raysmith_scene_set_options(scene, OPTIONS({"transparent", "true"}), &error));
    MUST_FAIL(raysmith_write_picture(renderer, scene, sky.text, NULL, &error), RAYSMITH_ERROR_USAGE,
              "render it again");
    MUST(raysmith_scene_set_options(scene, OPTIONS({"env", sky.text}), &error));
    render_with(renderer, scene);
    MUST_FAIL(raysmith_write_picture(renderer, scene, sky.text, NULL, &error), RAYSMITH_ERROR_USAGE,
              "is an input");
    // Its table of ids would not be the picture's.
    MUST(raysmith_object_remove(scene, (raysmith_object){1}, &error));
    MUST_FAIL(raysmith_write_picture(renderer, scene, scratch_path("a.png").text, "id", &error),
              RAYSMITH_ERROR_USAGE, "render it again");
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void casting_rays_ends_only_a_picture_in_which_things_move(void **state) {
    (void)state;
    const float times[] = {0, 1}, places[2][3] = {{0, 0, 5}, {1, 0, 5}};
    const char *keyed[] = {NULL, "position", "eye"};
    for (int i = 0; i < 3; i++) {
        raysmith_scene *scene = dark_scene();
        raysmith_renderer *renderer = new_renderer();
        raysmith_object square;
        MUST(raysmith_object_add_instance(scene, add_square(scene), NULL, &square, &error));
        MUST(raysmith_scene_set_options(scene, OPTIONS({"at", "0.01"}), &error));
        if (keyed[i])
            MUST(raysmith_keys_set(scene, i == 1 ? square : (raysmith_object){0}, keyed[i],
                                   FLOATS(times, 2), FLOATS(places, 2, 3), NULL, NULL, &error));
        render_with(renderer, scene);
        raysmith_hit hit;
        float flow[SIDE][SIDE][2];
        MUST(raysmith_cast_rays(renderer, scene, &(raysmith_ray){.direction = {0, 0, 1}}, 1, &hit,
                                &error));
        if (keyed[i])
            MUST_FAIL(raysmith_read_map(renderer, "flow", flow, sizeof flow, &error),
                      RAYSMITH_ERROR_USAGE, "render one first");
        else
            MUST(raysmith_read_map(renderer, "flow", flow, sizeof flow, &error));
        raysmith_renderer_destroy(renderer);
        raysmith_scene_destroy(scene);
    }
}

static void a_saved_scene_renders_as_it_did_or_is_refused(void **state) {
    (void)state;
    scratch_text("red.mtl", "newmtl red\nKd 0.8 0.1 0.1\n");
    test_path model = scratch_text(
        "red.obj", "mtllib red.mtl\nusemtl red\nv -1 -1 -1\nv 1 -1 -1\nv 0 1 -1\nf 1 2 3\n");
    test_path path = scratch_path("saved/scene.json");
    raysmith_scene *scene = dark_scene(), *reopened;
    raysmith_mesh mesh;
    MUST(raysmith_mesh_load(scene, model.text, &mesh, &error));
    MUST(raysmith_object_add_instance(scene, mesh, NULL, NULL, &error));
    // Two materials with no name, and one of the mesh file's.
    raysmith_material red = raysmith_material_find(scene, "red");
    raysmith_material materials[] = {add_emitter(scene, 1, 2, 3), add_emitter(scene, 3, 2, 1), red};
    for (int i = 0; i < 3; i++)
        MUST(raysmith_object_add_shape(
            scene, "sphere", &(raysmith_object_desc){{i - 1, 1, 0}, .material = materials[i]}, NULL,
            &error));
    raysmith_material_desc same;
    MUST(raysmith_material_get(scene, red, &same, &error));
    MUST(raysmith_material_set(scene, red, &same, &error));
    MUST(raysmith_scene_save(scene, path.text, &error));

    MUST_FAIL(raysmith_scene_save(scene, model.text, &error), RAYSMITH_ERROR_USAGE,
              "must end in .json");
    picture before = render_afresh(scene);
    MUST(raysmith_material_set(scene, red, &(raysmith_material_desc){.color = {0, 0, 1}}, &error));
    assert_saves_whole(scene, "saved/changed.json");
    MUST(raysmith_object_set(scene, (raysmith_object){1}, &(raysmith_object_desc){.material = red},
                             &error));
    MUST(raysmith_scene_save(scene, scratch_path("saved/blue.json").text, &error));
    raysmith_scene_destroy(scene);

    MUST(raysmith_scene_load(path.text, NULL, &reopened, &error));
    picture after = render_afresh(reopened);
    assert_true(same_pictures(&before, &after));
    raysmith_scene_destroy(reopened);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_writes_the_command_lines_files),
        cmocka_unit_test(a_lens_is_never_dropped_on_loading),
        cmocka_unit_test(maps_are_of_the_last_picture),
        cmocka_unit_test(casting_rays_ends_only_a_picture_in_which_things_move),
        cmocka_unit_test(a_picture_has_its_scenes_categories),
        cmocka_unit_test(a_saved_scene_renders_as_it_did_or_is_refused),
    };
    return run_api_tests(tests, argc, argv);
}
