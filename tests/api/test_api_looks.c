// Images from arrays, materials of one object, colour maps, unseen lamps, and saving all of them.
#include <glob.h>
#include <malloc.h>

#include "tests/api/fixture.h"

enum {
    MIDDLE = SIDE / 2,
    LEFT = MIDDLE - 8, // columns that show x = -1.2 and 1.2
    RIGHT = MIDDLE + 7
};

static void assert_shows(raysmith_renderer *renderer, const raysmith_scene *scene, int column,
                         double red, double green, double blue) {
    picture seen = render_with(renderer, scene), fresh = render_afresh(scene);
    assert_true(same_pictures(&seen, &fresh));
    assert_near(seen.linear[MIDDLE][column][0], red, 1e-4);
    assert_near(seen.linear[MIDDLE][column][1], green, 1e-4);
    assert_near(seen.linear[MIDDLE][column][2], blue, 1e-4);
}

static raysmith_object add_panel(raysmith_scene *scene, raysmith_material material) {
    raysmith_object panel;
    raysmith_object_desc facing = {.rotation = {90}, .scale = {9, 9, 9}, .material = material};
    MUST(raysmith_object_add_shape(scene, "quad", &facing, &panel, &error));
    return panel;
}

static void set_number(raysmith_scene *scene, raysmith_material material, const char *key,
                       double value) {
    MUST(raysmith_material_set_value(scene, material, key, &value, 1, &error));
}

static raysmith_material material_of(const raysmith_scene *scene, raysmith_object object,
                                     size_t which, size_t expected_count) {
    raysmith_material shown[4];
    size_t count;
    MUST(raysmith_object_materials(scene, object, shown, 4, &count, &error));
    assert_int_equal(count, expected_count);
    return shown[which];
}

// Two glowing triangles. The first covers the middle, and its texture is (0.5, 0.25, 1).
static raysmith_mesh load_sign(raysmith_scene *scene) {
    scratch_bytes("glow.pfm", "PF\n1 1\n-1\n\0\0\0\x3f\0\0\x80\x3e\0\0\x80\x3f", 22);
    scratch_text("sign.mtl",
                 "newmtl lit\nKd 0\nKe 1 1 1\nmap_Ke glow.pfm\nnewmtl rim\nKd 0\nKe 0 1 0\n");
    test_path path = scratch_text(
        "sign.obj", "mtllib sign.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1.4 0\nv 1 1.4 0\nvt 0 0\n"
                    "usemtl lit\nf 1/1 2/1 3/1\nusemtl rim\nf 2/1 4/1 3/1\n");
    raysmith_mesh sign;
    MUST(raysmith_mesh_load(scene, path.text, &sign, &error));
    return sign;
}

static raysmith_object place(raysmith_scene *scene, raysmith_mesh mesh, double x) {
    raysmith_object placed;
    MUST(raysmith_object_add_instance(scene, mesh, &(raysmith_object_desc){.position = {x}},
                                      &placed, &error));
    return placed;
}

static void textures_come_from_arrays_of_each_shape_and_type(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_material lamp = add_emitter(scene, 0, 0, 0);
    add_panel(scene, lamp);
    const float floats[] = {0.25f, 0.5f, 2, 0};
    const uint8_t bytes[] = {255, 128, 0};
    const int64_t longs[] = {0, 255, 128, 256};
    const struct {
        const raysmith_array *pixels;
        double shown[3];
    } cases[] = {{FLOATS(floats, 1, 1), {0.25, 0.25, 0.25}},
                 {FLOATS(floats + 1, 1, 1, 1), {0.5, 0.5, 0.5}},
                 {FLOATS(floats, 1, 1, 3), {0.25, 0.5, 2}},
                 {FLOATS(floats, 1, 1, 4), {0.25, 0.5, 2}},
                 {BYTES(bytes, 1, 1, 3), {1, 0.21586, 0}},
                 {HOST_ARRAY(longs, RAYSMITH_INT, 64, 1, 1, 3), {0, 1, 0.21586}},
                 {NULL, {1, 1, 1}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        MUST(raysmith_material_set_texture(scene, lamp, "emission", cases[i].pixels, NULL, &error));
        assert_shows(renderer, scene, MIDDLE, cases[i].shown[0], cases[i].shown[1],
                     cases[i].shown[2]);
        assert_saves_whole(scene, "textured.json");
    }
    const float holed[2][3] = {{0}, {0, 0, NAN}};
    MUST_FAIL(
        raysmith_material_set_texture(scene, lamp, "color", FLOATS(holed, 2, 3), NULL, &error),
        RAYSMITH_ERROR_INPUT, "column 2, row 1");
    MUST_FAIL(raysmith_material_set_texture(
                  scene, lamp, "color", HOST_ARRAY(longs, RAYSMITH_INT, 64, 2, 2), NULL, &error),
              RAYSMITH_ERROR_USAGE, "column 1, row 1");
    MUST_FAIL(
        raysmith_material_set_texture(scene, lamp, "color", FLOATS(holed, 1, 3, 2), NULL, &error),
        RAYSMITH_ERROR_USAGE, "(H, W, 3)");
    MUST_FAIL(raysmith_material_set_texture(scene, lamp, "colour", NULL, NULL, &error),
              RAYSMITH_ERROR_USAGE, "\"color\"");
    assert_int_equal(raysmith_scene_describe(scene).images, 0);
    MUST(raysmith_material_set_texture(scene, lamp, "opacity", FLOATS(floats, 1, 1, 4), NULL,
                                       &error));
    assert_shows(renderer, scene, MIDDLE, 0, 0, 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void an_environment_comes_from_an_array(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    // The camera faces the two middle columns. Setting it twice gives the second the first's place.
    for (int step = 1; step < 6; step++) {
        const float sky[] = {9, 9, 9, (float)step, (float)step, 9, 9, 9};
        MUST(raysmith_scene_set_environment(scene, FLOATS(sky, 1, 8), 0.5f, 0, NULL, &error));
        if (step % 2)
            assert_shows(renderer, scene, MIDDLE, step / 2.0, step / 2.0, step / 2.0);
    }
    MUST(raysmith_scene_set_environment(scene, NULL, 2, 180, NULL, &error));
    assert_shows(renderer, scene, MIDDLE, 18, 18, 18);
    assert_saves_whole(scene, "sky.json");
    MUST_FAIL(raysmith_scene_set_environment(scene, NULL, -1, 0, NULL, &error),
              RAYSMITH_ERROR_USAGE, "intensity");
    MUST(raysmith_scene_set_options(scene, OPTIONS({"env", "none"}), &error));
    assert_int_equal(raysmith_scene_describe(scene).images, 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void one_instance_changes_and_keeps_its_textures(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_mesh sign = load_sign(scene);
    raysmith_object left = place(scene, sign, -1.2), right = place(scene, sign, 1.2);
    raysmith_material shared = material_of(scene, left, 0, 2);
    assert_shows(renderer, scene, LEFT, 0.5, 0.25, 1);
    MUST(raysmith_object_own_materials(scene, left, &error));
    raysmith_material own = material_of(scene, left, 0, 2);
    MUST(raysmith_object_own_materials(scene, left, &error));
    assert_int_equal(material_of(scene, left, 0, 2).id, own.id);
    assert_string_equal(raysmith_material_name(scene, own), "lit");
    assert_int_equal(raysmith_material_find(scene, "lit").id, shared.id);

    MUST(raysmith_material_set_value(scene, own, "emission", (double[]){4, 2, 0}, 3, &error));
    assert_shows(renderer, scene, LEFT, 2, 0.5, 0);
    assert_shows(renderer, scene, RIGHT, 0.5, 0.25, 1);
    assert_saves_whole(scene, "signs.json");
    MUST(raysmith_material_set_texture(scene, shared, "emission", NULL, NULL, &error));
    MUST(raysmith_material_set_texture(scene, material_of(scene, left, 1, 2), "emission",
                                       BYTES("\x80", 1, 1), NULL, &error));
    assert_shows(renderer, scene, LEFT, 2, 0.5, 0);
    assert_shows(renderer, scene, RIGHT, 1, 1, 1);
    assert_saves_whole(scene, "signs.json");

    MUST_FAIL(raysmith_object_set(scene, right, &(raysmith_object_desc){.material = own}, &error),
              RAYSMITH_ERROR_USAGE, "object 1's own");
    MUST_FAIL(raysmith_material_remove(scene, own, &error), RAYSMITH_ERROR_USAGE, "object 1's own");
    MUST(raysmith_object_remove(scene, left, &error));
    assert_null(raysmith_material_name(scene, own));
    assert_int_equal(raysmith_scene_describe(scene).images, 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void shapes_own_copies_of_what_they_were_given(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_material lamp = add_emitter(scene, 1, 2, 3);
    raysmith_object group, panel = add_panel(scene, (raysmith_material){0});
    MUST(raysmith_object_add_group(scene, &(raysmith_object_desc){.material = lamp}, &group,
                                   &error));
    MUST(raysmith_object_set_parent(scene, panel, group, &error));
    assert_int_equal(material_of(scene, group, 0, 1).id, lamp.id);
    MUST(raysmith_object_own_materials(scene, group, &error));
    raysmith_material own = material_of(scene, panel, 0, 1);
    set_number(scene, own, "thin", 1);
    double values[3];
    size_t count;
    MUST(raysmith_material_get_value(scene, own, "emission", values, &count, &error));
    assert_true(count == 3 && values[2] == 3);
    MUST(raysmith_material_get_value(scene, own, "thin", values, &count, &error));
    assert_true(count == 1 && values[0] == 1);
    MUST(raysmith_material_get_value(scene, lamp, "thin", values, NULL, &error));
    assert_true(values[0] == 0);
    MUST_FAIL(raysmith_material_set_value(scene, own, "roughnes", values, 1, &error),
              RAYSMITH_ERROR_USAGE, "\"roughness\"");
    MUST_FAIL(raysmith_material_set_value(scene, own, "color", values, 3, &error),
              RAYSMITH_ERROR_USAGE, "color: must be from 0 to 1");
    MUST_FAIL(raysmith_material_set_value(scene, own, "ior", values, 3, &error),
              RAYSMITH_ERROR_USAGE, "one number");

    raysmith_object_desc desc;
    MUST(raysmith_object_get(scene, panel, &desc, &error));
    MUST(raysmith_object_set(scene, panel, &desc, &error));
    assert_int_equal(raysmith_scene_describe(scene).materials, 2);
    desc.material = lamp;
    MUST(raysmith_object_set(scene, panel, &desc, &error));
    assert_int_equal(raysmith_scene_describe(scene).materials, 1);
    raysmith_scene_destroy(scene);
}

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void replacing_images_and_values_keeps_memory_flat(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_object sign = place(scene, load_sign(scene), 0);
    static const float pixels[8][8][3];
    size_t host = 0, device = 0;
    for (int step = 0; step <= 10000; step++) {
        MUST(raysmith_object_own_materials(scene, sign, &error));
        MUST(raysmith_object_set_name(scene, sign, step % 2 ? "odd" : "even", &error));
        raysmith_material own = material_of(scene, sign, 0, 2);
        set_number(scene, own, "color", step / 10000.0);
        MUST(raysmith_material_set_texture(scene, own, "color", FLOATS(pixels, 8, 8, 3), NULL,
                                           &error));
        MUST(raysmith_scene_set_environment(scene, FLOATS(pixels, 4, 8, 3), 1, 0, NULL, &error));
        if (step % 10 == 0)
            MUST(raysmith_renderer_prepare(renderer, scene, &error));
        if (step == 100) {
            host = heap_bytes();
            device = raysmith_renderer_describe(renderer).device_bytes;
        }
    }
    assert_int_equal(raysmith_object_find(scene, "even").id, sign.id);
    assert_in_range(heap_bytes(), 0, host + 32768);
    assert_int_equal(raysmith_renderer_describe(renderer).device_bytes, device);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_lamp_hidden_from_the_camera_still_lights_and_reflects(void **state) {
    (void)state;
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        raysmith_scene *scene = dark_scene();
        raysmith_renderer *renderer = new_renderer();
        raysmith_material mirror, glow = add_emitter(scene, 4, 2, 1);
        MUST(raysmith_material_add(scene, &(raysmith_material_desc){{1, 1, 1}, .metallic = 1},
                                   &mirror, &error));
        add_panel(scene, mirror);
        raysmith_object group,
            lamp = is_mesh ? place(scene, add_square(scene), 0) : add_panel(scene, glow);
        MUST(raysmith_object_add_group(scene, NULL, &group, &error));
        MUST(raysmith_object_set_parent(scene, lamp, group, &error));
        raysmith_object_desc facing_the_mirror = {{0, 0, 2}, {0, 180}, .material = glow};
        MUST(raysmith_object_set(scene, group, &facing_the_mirror, &error));
        assert_shows(renderer, scene, MIDDLE, 0, 0, 0);

        MUST(raysmith_object_hide_from_camera(scene, group, true, &error));
        assert_true(raysmith_object_is_hidden_from_camera(scene, group));
        assert_shows(renderer, scene, MIDDLE, 4, 2, 1);
        float depth[SIDE][SIDE];
        MUST(raysmith_read_map(renderer, "depth", depth, sizeof depth, &error));
        assert_near(depth[MIDDLE][MIDDLE], 5, 1e-4);
        set_number(scene, mirror, "metallic", 0);
        assert_true(render_with(renderer, scene).linear[MIDDLE][MIDDLE][0] > 0.3f);
        assert_saves_whole(scene, "unseen.json");
        raysmith_renderer_destroy(renderer);
        raysmith_scene_destroy(scene);
    }
}

static void numbers_become_colours(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    const double values[] = {10, 20, 30, NAN, INFINITY};
    float colors[5][3];
    MUST(raysmith_color_map(scene, DOUBLES(values, 5), "grey", NULL, FLOATS(colors, 5, 3), NULL,
                            &error));
    const double greys[] = {0, 0.125, 1, 0.2, 0.2};
    for (int i = 0; i < 15; i++)
        assert_near(colors[i / 3][i % 3], greys[i / 3], 1e-6);
    MUST(raysmith_color_map(scene, DOUBLES(values, 3), "coolwarm", (double[]){25, 15},
                            FLOATS(colors, 3, 3), NULL, &error));
    assert_true(colors[0][0] > 5 * colors[0][2] && colors[2][2] > 5 * colors[2][0]);
    assert_near(colors[1][0], colors[1][2], 1e-6);
    MUST_FAIL(raysmith_color_map(scene, DOUBLES(values, 5), "jet", NULL, FLOATS(colors, 5, 3), NULL,
                                 &error),
              RAYSMITH_ERROR_USAGE, "viridis");
    MUST_FAIL(raysmith_color_map(scene, DOUBLES(values, 5), NULL, NULL, FLOATS(colors, 4, 3), NULL,
                                 &error),
              RAYSMITH_ERROR_USAGE, "(5, 3)");
    raysmith_scene_destroy(scene);
}

static void saving_again_adds_no_files_and_replaces_none(void **state) {
    (void)state;
    raysmith_scene *scene;
    MUST(raysmith_scene_create(&scene, &error));
    const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0},
                others[] = {0.1f, 0.2f, 0.9f, 0.3f, 0, 0.7f, 0, 0.6f, 1};
    raysmith_mesh triangle, points;
    MUST(raysmith_mesh_add(scene,
                           &(raysmith_mesh_desc){3, 1, corners, .normals = others, others, others},
                           &triangle, &error));
    MUST(raysmith_mesh_add(
        scene, &(raysmith_mesh_desc){3, 0, corners, .colors = others, .point_radius = 0.3f},
        &points, &error));
    place(scene, points, 0);
    place(scene, triangle, 1);
    raysmith_object own = place(scene, triangle, -1);
    MUST(raysmith_object_own_materials(scene, own, &error));
    MUST(raysmith_material_set_texture(scene, material_of(scene, own, 0, 1), "color",
                                       FLOATS(others, 3, 3), NULL, &error));
    glob_t files;
    for (int round = 0; round < 3; round++) {
        assert_saves_whole(scene, "made.json");
        assert_int_equal(glob(scratch_path("made.files/*").text, 0, NULL, &files), 0);
        assert_int_equal(files.gl_pathc, round < 2 ? 3 : 4);
        if (round == 1)
            scratch_text(strstr(files.gl_pathv[0], "made.files"), "edited by hand");
        globfree(&files);
    }
    scratch_text("blocked.files", "not a folder");
    MUST_FAIL(raysmith_scene_save(scene, scratch_path("blocked.json").text, &error),
              RAYSMITH_ERROR_OUTPUT, "blocked.files");
    raysmith_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_come_from_arrays_of_each_shape_and_type),
        cmocka_unit_test(an_environment_comes_from_an_array),
        cmocka_unit_test(one_instance_changes_and_keeps_its_textures),
        cmocka_unit_test(shapes_own_copies_of_what_they_were_given),
        cmocka_unit_test(replacing_images_and_values_keeps_memory_flat),
        cmocka_unit_test(a_lamp_hidden_from_the_camera_still_lights_and_reflects),
        cmocka_unit_test(numbers_become_colours),
        cmocka_unit_test(saving_again_adds_no_files_and_replaces_none),
    };
    return run_api_tests(tests, argc, argv);
}
