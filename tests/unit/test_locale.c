// Numbers are read and written alike in a program whose locale has a decimal comma.
#include <locale.h>
#include <stdio.h>

#include "scene/file/cameras.h"
#include "scene/file/scene_file.h"
#include "scene/util/text.h"
#include "tests/support/gltf_file.h"
#include "tests/support/scene_text.h"

// Writes the locale as glibc stores it, so that none need be installed.
static int enter_comma_locale(void **state) {
    (void)state;
    const struct {
        uint32_t magic, count, offsets[6];
        char point[2], thousands[1], grouping[1];
        uint32_t wide_point, wide_thousands;
        char character_set[8];
    } numeric = {
        0x20031115 ^ LC_NUMERIC, 6, {32, 34, 35, 36, 40, 44}, ",", "", "", ',', 0, "UTF-8"};
    scratch_bytes("locales/comma/LC_NUMERIC", &numeric, sizeof numeric);
    setenv("LOCPATH", scratch_path("locales").text, 1);
    setlocale(LC_NUMERIC, "comma");
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    return strcmp(half, "0,5");
}

static void models(void **state) {
    (void)state;
    const char *files[][2] = {
        {"a.obj", "v 1.5 0 0\nv 0 1 0\nv 0 0 0\nf 1 2 3\n"},
        {"a.stl", "solid\nfacet vertex 1.5 0 0 vertex 0 1 0 vertex 0 0 0 endfacet endsolid\n"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
                  "property float z\nend_header\n1.5 0 0\n"}};
    for (size_t i = 0; i <= COUNT_OF(files); i++) {
        model loaded;
        if (i < COUNT_OF(files)) {
            loaded = load_model_text(files[i][0], files[i][1]);
        } else {
            test_gltf g = test_gltf_quad();
            test_gltf_set(&g, "nodes/0/translation", "[1.5,0,0]");
            loaded = test_gltf_load(&g);
        }
        assert_near(part_corner(&loaded, 0, 0).x, 1.5, 0);
        model_free(&loaded);
    }
}

// Enough objects that other threads parse some.
static void scene_files(void **state) {
    (void)state;
    test_path path = scratch_path("scene.json");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    fputs("{\"version\": 1, \"objects\": [", file);
    for (int i = 0; i < 2000; i++)
        fprintf(file, "%s{\"type\": \"sphere\", \"position\": [%d.25, 0, 0]}", i ? "," : "", i);
    fputs("]}", file);
    fclose(file);
    scene s;
    failure why;
    assert_ok(scene_file_read(path.text, NULL, false, &s, &(scene_choices){0}, &why), why);
    for (uint32_t i = 0; i < 2000; i++)
        assert_near(s.objects.items[i].pose.position.x, i + 0.25, 0);
    char *text = NULL;
    assert_ok(scene_file_text(&s, path.text, &text, &why), why);
    assert_contains(text, "[1999.25, 0, 0]");
    free(text);
    scene_free(&s);
}

static void camera_files(void **state) {
    (void)state;
    sized_camera shown = {{.eye = {1.5, 0, 5}, .fov = 40}, 4, 4};
    json_t *record = camera_to_json(&shown, UP_Y);
    test_path path = scratch_path("camera.json");
    camera_list list = {0};
    failure why;
    file_set set = {0};
    assert_ok(file_set_finish(&set, cameras_write(&set, path.text, record, &why), &why) &&
                  cameras_read(path.text, 0, 0, &list, &why),
              why);
    assert_near(list.count ? list.items[0].known.view.eye.x : 0, 1.5, 0);
    ARRAY_FREE(list);
    json_decref(record);
}

static void flags(void **state) {
    (void)state;
    double numbers[2];
    assert_true(parse_numbers("1.5,2.5", ',', numbers, 2));
    assert_near(numbers[1], 2.5, 0);
    assert_string_equal(format_float(0.1f).text, "0.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models), cmocka_unit_test(scene_files),
                                       cmocka_unit_test(camera_files), cmocka_unit_test(flags)};
    return cmocka_run_group_tests(tests, enter_comma_locale, NULL);
}
