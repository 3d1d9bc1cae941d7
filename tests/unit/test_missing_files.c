// Opening a scene whose files are missing, saving it, and finding them again.
#include <unistd.h>

#include "scene/animate/cameras.h"
#include "scene/images/write.h"
#include "scene/open/missing.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "scene/util/paths.h"
#include "tests/support/check.h"
#include "tests/support/gltf_file.h"
#include "tests/support/scene_text.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"

static test_path scratch_json(const char *name, const char *quoted) {
    char text[2048];
    snprintf(text, sizeof text, "%s", quoted);
    double_the_quotes(text);
    return scratch_text(name, text);
}

static void scratch_image(const char *name, uint32_t width) {
    image picture;
    failure why;
    assert_ok(image_create(&picture, width, 1, PIXELS_RGBA8, &why), why);
    assert_ok(image_write(scratch_path(name).text, &picture, &why), why);
    image_free(&picture);
}

// Two parts of the material "Paint", a camera "Side" and a clip "Wave".
static void scratch_robot(const char *name) {
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "materials", "[{'name': 'Paint', 'emissiveFactor': [1, 0.5, 0]}]");
    test_gltf_set(&g, PRIMITIVE "material", "0");
    test_gltf_set(
        &g, "nodes",
        "[{'mesh': 0}, {'mesh': 0}, {'name': 'Side', 'camera': 0, 'translation': [1, 2, 9]}]");
    test_gltf_set(&g, "scenes", "[{'nodes': [0, 1, 2]}]");
    test_gltf_set(&g, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 0.3}}]");
    test_gltf_set(
        &g, "animations",
        "[{'channels': [], 'samplers': []}, {'name': 'Wave', 'samplers': [{}], 'channels':"
        " [{'sampler': 0, 'target': {'node': 2, 'path': 'translation'}}]}]");
    test_gltf_accessor(&g, "animations/1/samplers/0/input", "SCALAR", GLTF_FLOAT, 2,
                       (float[]){0, 1});
    test_gltf_accessor(&g, "animations/1/samplers/0/output", "VEC3", GLTF_FLOAT, 2,
                       (float[]){1, 2, 9, 3, 2, 9});
    test_gltf_write_glb(&g, name);
}

static scene open_leniently(test_path path) {
    scene s;
    failure why;
    assert_ok(scene_open_leniently(path.text, NULL, &s, &why), why);
    return s;
}

// The names of the missing files, each followed by its kind's number.
static void assert_missing(const scene *s, const char *expected) {
    missing_list list = {0};
    failure why;
    char names[512] = "";
    assert_ok(scene_list_missing(s, &list, &why), why);
    for (uint32_t i = 0; i < list.count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s:%d ",
                 path_file_name(list.items[i].path), list.items[i].kind);
    assert_string_equal(names, expected);
    ARRAY_FREE(list);
}

static void assert_same_when_saved(const scene *a, const scene *b) {
    char *texts[2];
    failure why;
    assert_ok(scene_file_text(a, scratch_path("x.json").text, &texts[0], &why), why);
    assert_ok(scene_file_text(b, scratch_path("x.json").text, &texts[1], &why), why);
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
}

static void all_that_is_missing_is_listed_and_shown(void **state) {
    (void)state;
    scratch_text("list/table.obj", "mtllib table.mtl gone.mtl\n" TRIANGLE);
    scratch_text("list/table.mtl", "newmtl wood\nmap_Kd oak.png\n");
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "buffers", "[{'uri': 'lamp.bin', 'byteLength': 60}]");
    test_gltf_write_text(&g, "list/lamp.gltf", "");
    test_path path = scratch_json(
        "list/scene.json",
        "{'version': 1, 'camera': {'eye': [0, 0, 8]}, 'environment': {'file': 'sky.hdr'},"
        " 'materials': {'a': {'textures': {'color': 'a.png', 'normal': {'file': 'b.glb', 'image': "
        "3},"
        "                                  'opacity': {'file': 'table.obj', 'image': 0}}}},"
        " 'objects': [{'type': 'mesh', 'file': 'chair.obj', 'scale': 0.01, 'position': [2, 0, 0]},"
        "  {'type': 'mesh', 'file': 'chair.obj'}, {'type': 'mesh', 'file': 'table.obj'},"
        "  {'type': 'mesh', 'file': 'lamp.gltf'}]}");
    scene s;
    failure why;
    assert_false(scene_open(path.text, NULL, &s, &why));
    assert_int_equal(why.status, STATUS_INPUT);

    s = open_leniently(path);
    assert_missing(&s, "sky.hdr:1 a.png:1 oak.png:2 gone.mtl:2 b.glb:0 chair.obj:0 lamp.gltf:0 ");
    assert_int_equal(s.objects.items[0].model, s.objects.items[1].model);
    dbox box = scene_bounds(&s, 0, 1);
    assert_point(box.min, 1.5, -0.5, -0.5);
    assert_point(box.max, 2.5, 0.5, 0.5);
    assert_false(scene_check_whole(&s, &why));
    assert_int_equal(why.status, STATUS_INPUT);
    assert_contains(why.message, "sky.hdr");

    s.environment.kind = ENVIRONMENT_NONE;
    s.objects.count = 0;
    assert_missing(&s, "a.png:1 oak.png:2 gone.mtl:2 b.glb:0 ");
    scene_free(&s);
}

static void other_faults_are_still_errors(void **state) {
    (void)state;
    scratch_text("faults/cut.ply", "ply\n");
    static const char *const objects[] = {
        "'file': 'cut.ply'", "'file': 'gone.glb', 'materials': {'*': {'roughness': 7}}",
        "'file': 'gone.glb', 'clip': []", "'file': 'gone.glb', 'part': -1"};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        char text[256];
        snprintf(text, sizeof text, "{'version': 2, 'objects': [{'type': 'mesh', %s}]}",
                 objects[i]);
        scene s;
        failure why = {0};
        assert_false(
            scene_open_leniently(scratch_json("faults/scene.json", text).text, NULL, &s, &why));
        assert_contains(why.message, "objects[0]");
    }
}

static void a_save_loses_nothing(void **state) {
    (void)state;
    static const char *const cameras[] = {"'Side'", "'1'", "{'follows': 'Side', 'fov': 40}",
                                          "{'follows': 0, 'aperture': 0.1}", "'close'"};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        char text[2048];
        snprintf(
            text, sizeof text,
            "{'version': 2, 'camera': %s, 'cameras': {'close': {'follows': 'Side', 'fov': 5}},"
            " 'environment': {'file': 'maps/sky.png', 'rotation': 30}, 'objects': ["
            "  {'type': 'mesh', 'file': 'robot.glb', 'clip': 'Wave', 'loop': true, 'materials': {"
            "    '*': {'roughness': 0.25, 'color': '#102030', 'thin': true},"
            "    'Paint': {'emission_strength': 3, 'textures': {'color': 'maps/a.png', 'normal': "
            "null,"
            "      'bump': {'file': 'maps/a.png', 'wrap_u': 'clamp', 'scale': [2, 3]}}}}},"
            "  {'type': 'mesh', 'file': 'robot.glb', 'part': 1, 'clip': null},"
            "  {'type': 'mesh', 'file': 'scan.ply', 'color_by': 'x', 'point_radius': 2}]}",
            cameras[i]);
        test_path path = scratch_json("save/scene.json", text);
        test_path copy = scratch_path("save/deeper/down/copy.json");
        failure why;
        scene broken = open_leniently(path), original, saved;
        assert_missing(&broken, "sky.png:1 robot.glb:0 a.png:1 scan.ply:0 ");
        assert_ok(scene_file_write(&broken, copy.text, &why), why);
        saved = open_leniently(copy);
        assert_same_when_saved(&broken, &saved);
        scene_free(&saved);

        scratch_robot("save/robot.glb");
        scratch_image("save/maps/a.png", 1);
        scratch_image("save/maps/sky.png", 2);
        scratch_text("save/scan.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                                      "property float y\nproperty float z\nend_header\n1 2 3\n");
        assert_ok(scene_open(path.text, NULL, &original, &why), why);
        assert_ok(scene_open(copy.text, NULL, &saved, &why), why);
        assert_same_when_saved(&original, &saved);
        assert_point(saved.camera.eye, 1, 2, 9);
        for (uint32_t f = 0; f < original.files.count; f++)
            unlink(original.files.items[f]);
        scene_free(&broken);
        scene_free(&original);
        scene_free(&saved);
    }
}

static void files_are_found_by_name_and_edits_survive(void **state) {
    (void)state;
    scene s = open_leniently(scratch_json(
        "find/scene.json",
        "{'version': 2, 'camera': 'Side', 'materials': {'a': {'textures': {'color': 'oak/map.png',"
        " 'bump': 'ash/map.png', 'normal': 'never.png'}}},"
        " 'objects': [{'type': 'mesh', 'file': 'old/Robot.glb', 'clip': 'Wave'}]}"));
    scene mended;
    failure why;
    uint32_t found;
    assert_ok(scene_find_missing(&s, scratch_path("find").text, &mended, &found, &why), why);
    assert_int_equal(found, 0);
    assert_false(scene_find_missing(&s, scratch_path("nowhere").text, &mended, &found, &why));

    scratch_text("wrong/Robot.glb", "not a model");
    assert_false(scene_find_missing(&s, scratch_path("wrong").text, &mended, &found, &why));
    assert_ptr_equal(strstr(why.message, "objects[0].file: "), why.message);

    scratch_robot("library/a/b/robot.glb");
    scratch_image("library/map.png", 1);
    scratch_image("library/woods/ash/map.png", 2);
    scratch_image("library/woods/oak/map.png", 3);
    s.objects.items[0].pose.position.x = 10;
    assert_ok(scene_find_missing(&s, scratch_path("library").text, &mended, &found, &why), why);
    assert_int_equal(found, 3);
    assert_missing(&mended, "never.png:1 ");
    const uint32_t *maps = mended.materials.items[0].values.textures;
    assert_int_equal(
        mended.images.items[mended.textures.items[maps[TEXTURE_COLOR]].image].image.width, 3);
    assert_int_equal(
        mended.images.items[mended.textures.items[maps[TEXTURE_BUMP]].image].image.width, 2);
    assert_int_equal(mended.objects.items[0].play.clip, 1);
    assert_point(mended.camera.eye, 11, 2, 9);
    char *text;
    assert_ok(scene_file_text(&mended, scratch_path("find/scene.json").text, &text, &why), why);
    assert_contains(text, "\"../library/a/b/robot.glb\"");
    assert_contains(text, "\"never.png\"");
    free(text);
    scene_free(&mended);
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_that_is_missing_is_listed_and_shown),
        cmocka_unit_test(other_faults_are_still_errors),
        cmocka_unit_test(a_save_loses_nothing),
        cmocka_unit_test(files_are_found_by_name_and_edits_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
