// Saving the meshes and images that have no file, and the places that removed ones leave.
#include "scene/edit/material.h"
#include "scene/file/scene_file.h"
#include "scene/formats/import.h"
#include "scene/formats/ply/exact.h"
#include "scene/formats/read.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "tests/support/check.h"

enum {
    VERTICES = 999
};

static void a_mesh_reads_back_bit_for_bit(void **state) {
    (void)state;
    static vec3 far[VERTICES];
    static vec4 numbers[VERTICES];
    uint64_t seed = 1;
    for (uint32_t i = 0; i < VERTICES; i++) {
        float x = (float)test_random(&seed), y = (float)test_random(&seed);
        far[i] = v3(1e4f + x, y, x * y);
        numbers[i] = v4(x, y, 0.0031307f + 1e-6f * (x - 0.5f), x * y);
    }
    mesh made = {VERTICES,
                 2,
                 far,
                 (uint32_t[]){0, 1, 2, 998, 5, 5},
                 far,
                 numbers,
                 {(vec2 *)numbers, (vec2 *)far},
                 .colors = numbers};
    failure why;
    char *bytes;
    size_t size;
    model loaded;
    assert_ok(ply_encode_exact(&made, &bytes, &size, &why), why);
    assert_ok(model_read(scratch_bytes("made.ply", bytes, size).text, &loaded, &why), why);
    const mesh *read = loaded.meshes.items;
    assert_memory_equal(read->indices, made.indices, 6 * sizeof(uint32_t));
    assert_memory_equal(read->positions, far, sizeof far);
    assert_memory_equal(read->normals, far, sizeof far);
    assert_memory_equal(read->tangents, numbers, sizeof numbers);
    assert_memory_equal(read->colors, numbers, sizeof numbers);
    for (int set = 0; set < 2; set++)
        assert_memory_equal(read->uvs[set], made.uvs[set], VERTICES * sizeof(vec2));
    model_free(&loaded);

    // The ordinary reader makes the same of it.
    *strstr(bytes, "raysmith") = 'R';
    assert_ok(model_read(scratch_bytes("other.ply", bytes, size).text, &loaded, &why), why);
    assert_near(loaded.meshes.items[0].colors[7].x, numbers[7].x, 1e-6);
    assert_near(loaded.meshes.items[0].uvs[0][7].y, made.uvs[0][7].y, 1e-6);
    model_free(&loaded);

    *strstr(bytes, "Raysmith") = 'r';
    bytes[size - 2] = 1;
    assert_false(model_read(scratch_bytes("damaged.ply", bytes, size).text, &loaded, &why));
    assert_contains(why.message, "face 2 of 2");
    free(bytes);
}

static test_path write_textured_model(void) {
    scratch_bytes("grey.pfm", "Pf\n1 1\n-1\n\0\0\0\x3f", 14);
    scratch_text("two.mtl", "newmtl a\nmap_Kd grey.pfm\nnewmtl b\nKd 0 1 0\n");
    return scratch_text("two.obj", "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                   "usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1 3 2\n");
}

static void a_model_of_several_parts_becomes_a_group(void **state) {
    (void)state;
    scene s, reopened;
    failure why;
    assert_ok(scene_open(write_textured_model().text, NULL, &s, &why), why);
    s.models.items[0].path = NULL;
    s.models.items[0].parts[1].transform = (affine){{0, 2, 0}, {1, 1, 0}, {0, 0, 1}, {5, 0, 0}};
    assert_ok(scene_file_write(&s, scratch_path("two.json").text, &why), why);
    assert_ok(scene_open(scratch_path("two.json").text, NULL, &reopened, &why), why);
    assert_int_equal(reopened.objects.count, 3);
    assert_string_equal(reopened.objects.items[0].name, "two.obj");
    dbox bounds = scene_bounds(&reopened, 2, 3);
    assert_true(d3_equal(bounds.min, d3(5, 0, 0)) && d3_equal(bounds.max, d3(6, 2, 0)));
    const material *first = &reopened.materials.items[reopened.objects.items[1].material].values;
    const scene_image *shown =
        &reopened.images.items[reopened.textures.items[first->textures[TEXTURE_COLOR]].image];
    assert_contains(shown->path, "two.files/");
    assert_true(*(const float *)shown->image.pixels == 0.5f);
    assert_true(v3_equal(reopened.materials.items[reopened.objects.items[2].material].values.color,
                         v3(0, 1, 0)));
    scene_free(&s);
    scene_free(&reopened);
}

static void a_removed_models_images_leave_their_places_to_the_next(void **state) {
    (void)state;
    draft d = {0};
    scene_init(&d.scene);
    failure why;
    uint32_t older = NO_INDEX, newer;
    for (int round = 0; round < 20; round++, older = newer) {
        model loaded;
        assert_ok(model_read(write_textured_model().text, &loaded, &why), why);
        assert_ok(scene_add_model(&d.scene, NULL, &loaded, &newer, &why), why);
        assert_ok(edit_finish(&d, older == NO_INDEX || edit_remove_model(&d, older, &why)), why);
    }
    assert_int_equal(d.scene.images.count, 2);
    assert_int_equal(d.scene.textures.count, 2);
    assert_null(d.scene.images.items[0].image.pixels);
    draft_free(&d);
}

static void a_studio_is_saved_in_version_2(void **state) {
    (void)state;
    const char *const parts[][2] = {
        {"\"render\": {%s}", "\"background\": [1, 0.5, 0]"},
        {"\"render\": {%s}", "\"background\": \"environment\", \"background_blur\": 2.5"},
        {"\"objects\": [{%s}]", "\"type\": \"backdrop\", \"size\": [4, 2, 4]"},
        {"\"objects\": [{%s}]", "\"type\": \"quad\", \"catcher\": true"},
        {"\"objects\": [{%s}]", "\"type\": \"spot_light\", \"radius\": 0.25"}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char member[128], text[256];
        snprintf(member, sizeof member, parts[i][0], parts[i][1]);
        snprintf(text, sizeof text, "{\"version\": 2, %s}", member);
        test_path path = scratch_text("studio.json", text);
        scene s;
        failure why;
        file_contents saved = {0};
        assert_ok(scene_open(path.text, NULL, &s, &why), why);
        assert_ok(scene_file_write(&s, path.text, &why) && file_read(path.text, &saved, &why), why);
        assert_contains(saved.bytes, parts[i][1]);
        assert_contains(saved.bytes, "\"version\": 2");
        file_contents_free(&saved);
        scene_free(&s);
    }
}

static void new_keys_are_saved_in_version_2(void **state) {
    (void)state;
    scratch_text("cloud.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                              "property float y\nproperty float z\nend_header\n0 0 0\n");
    const char *const keys[] = {
        "\"color_by\": \"z\", \"color_map\": \"grey\", \"color_range\": [0, 2]",
        "\"point_radius\": 0.25", "\"shear\": [0.5, 0, 0]", "\"hidden_from_camera\": true",
        "\"hidden\": true"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "{\"version\": 2, \"objects\": [{\"type\": \"mesh\", \"file\": \"cloud.ply\", %s}]}",
            keys[i]);
        test_path path = scratch_text("keys.json", text);
        scene s;
        failure why;
        file_contents saved = {0};
        assert_ok(scene_open(path.text, NULL, &s, &why), why);
        assert_ok(scene_file_write(&s, path.text, &why) && file_read(path.text, &saved, &why), why);
        assert_contains(saved.bytes, keys[i]);
        assert_contains(saved.bytes, i + 1 < COUNT_OF(keys) ? "\"version\": 2" : "\"version\": 1");
        file_contents_free(&saved);
        scene_free(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_reads_back_bit_for_bit),
        cmocka_unit_test(a_model_of_several_parts_becomes_a_group),
        cmocka_unit_test(a_removed_models_images_leave_their_places_to_the_next),
        cmocka_unit_test(a_studio_is_saved_in_version_2),
        cmocka_unit_test(new_keys_are_saved_in_version_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
