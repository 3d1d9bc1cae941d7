// Reading scene files: what the keys mean, and what mistakes are told.
#include "tests/support/check.h"

#include <stdio.h>

#include "scene/file/scene_file.h"
#include "scene/space/placement.h"

static bool read_text(const char *text, scene *s, failure *why) {
    scene_choices chosen;
    return scene_file_read(scratch_text("scene.json", text).text, NULL, false, s, &chosen, why);
}

// In `body`, ' stands for ".
static bool read_body(const char *body, scene *s, failure *why) {
    char text[2048];
    snprintf(text, sizeof text, "{'version': 1,\n%s}", body);
    double_the_quotes(text);
    return read_text(text, s, why);
}

static scene must_read(const char *body) {
    scene s;
    failure why;
    assert_ok(read_body(body, &s, &why), why);
    return s;
}

static void assert_vector(dvec3 actual, double x, double y, double z) {
    assert_near(d3_length(d3_sub(actual, d3(x, y, z))), 0, 1e-6);
}

static int make_files(void **state) {
    (void)state;
    scratch_text("modèle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch_text("dot.pfm", "PF\n1 1\n-1\n>>>>>>>>>>>>");
    return 0;
}

static void settings_camera_and_environment(void **state) {
    (void)state;
    scene s = must_read("'up': 'z', 'render': {'size': [30, 20], 'spp': 7, 'seed': 4294967295,"
                        " 'tonemap': 'aces'}, 'environment': [0.25, 0.5, 2], 'camera': {'type':"
                        " 'orthographic', 'eye': [1, 2, 3], 'height': 8}");
    assert_int_equal(s.up, UP_Z);
    assert_int_equal(s.settings.width, 30);
    assert_int_equal(s.settings.height, 20);
    assert_int_equal(s.settings.samples, 7);
    assert_int_equal(s.settings.seed, UINT32_MAX);
    assert_int_equal(s.settings.tonemap, TONEMAP_ACES);
    assert_int_equal(s.environment.kind, ENVIRONMENT_CONSTANT);
    assert_vector(d3_from_float(s.environment.color), 0.25, 0.5, 2);
    assert_int_equal(s.camera.projection, PROJECTION_ORTHOGRAPHIC);
    assert_vector(s.camera.eye, 1, 2, 3);
    assert_near(s.camera.height, 8, 0);
    scene_free(&s);
}

static void material_types_set_only_defaults(void **state) {
    (void)state;
    scene s = must_read("'materials': {'a': {'type': 'glass', 'roughness': 0.25, 'thin': true},"
                        " 'b': {'emission': '#ff8000', 'emission_strength': 4},"
                        " 'c': {'textures': {'color': 'dot.pfm', 'roughness': {'file': 'dot.pfm',"
                        " 'channel': 'g', 'scale': [2, 3], 'offset': [4, 5]}}}}");
    const material *glass = &s.materials.items[0].values, *mapped = &s.materials.items[2].values;
    assert_vector(d3(glass->transmission, glass->roughness, glass->ior), 1, 0.25, 1.5);
    assert_int_equal(glass->flags, MATERIAL_THIN);
    assert_vector(d3_from_float(s.materials.items[1].values.emission), 4, 4 * 0.2158605, 0);

    assert_vector(d3(mapped->color.x, mapped->roughness, mapped->metallic), 1, 1, 0);
    assert_int_equal(s.images.count, 1);
    assert_true(s.textures.items[mapped->textures[TEXTURE_COLOR]].srgb);
    const texture *rough = &s.textures.items[mapped->textures[TEXTURE_ROUGHNESS]];
    const float expected[2][3] = {{2, 0, 4}, {0, 3, 5}};
    assert_memory_equal(rough->uv_transform, expected, sizeof expected);
    assert_false(rough->srgb);
    assert_int_equal(rough->channel, 1);
    scene_free(&s);
}

static void sizes_have_short_forms(void **state) {
    (void)state;
    scene s = must_read("'objects': [{'type': 'sphere', 'radius': 2}, {'type': 'box', 'size': 3},"
                        " {'type': 'cylinder', 'radius': 1, 'height': 5},"
                        " {'type': 'quad', 'size': [2, 6]}]");
    const double expected[][3] = {{2, 2, 2}, {1.5, 1.5, 1.5}, {1, 2.5, 1}, {1, 0, 3}};
    for (uint32_t i = 0; i < 4; i++)
        assert_vector(scene_bounds(&s, i, i + 1).max, expected[i][0], expected[i][1],
                      expected[i][2]);
    scene_free(&s);
}

static void lights_and_shapes_can_be_aimed(void **state) {
    (void)state;
    scene s = must_read("'objects': [{'type': 'sun_light', 'direction': [2, -1, 2]},"
                        " {'type': 'spot_light', 'position': [1, 1, 1], 'target': [1, 4, -3]},"
                        " {'type': 'quad', 'direction': [-3, 0, 4]}]");
    assert_vector(scene_world_transform(&s, 0).y, -2.0 / 3, 1.0 / 3, -2.0 / 3);
    assert_vector(scene_world_transform(&s, 1).y, 0, -0.6, 0.8);
    assert_vector(scene_world_transform(&s, 2).y, -0.6, 0, 0.8);
    scene_free(&s);
}

static void groups_nest_and_instances_share(void **state) {
    (void)state;
    scene s = must_read(
        "'objects': [{'objects': [{'type': 'group', 'objects': [ ]}, {'type': 'mesh', 'file':"
        " 'modèle.obj', 'name': '] } \\' ['}], 'type': 'group', 'material': {'color': 0.5}},"
        " {'type': 'mesh', 'file': './modèle.obj', 'part': 0, 'material': 'material 1'}],"
        " 'materials': {'material 1': {}}");
    const uint32_t parents[] = {NO_INDEX, 0, 0, NO_INDEX};
    assert_int_equal(s.objects.count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_int_equal(s.objects.items[i].parent, parents[i]);
    assert_string_equal(s.objects.items[2].name, "] } \" [");
    assert_string_equal(s.materials.items[s.objects.items[0].material].name, "material 2");
    assert_int_equal(s.meshes.count, 1);
    scene_free(&s);
}

static void many_objects_keep_their_order(void **state) {
    (void)state;
    enum {
        COUNT = 20000 // several batches
    };
    static char text[COUNT * 50];
    char *end = stpcpy(text, "{\"version\": 1, \"objects\": [");
    for (int i = 0; i < COUNT; i++)
        end += sprintf(end, "\n{\"type\": \"box\", \"size\": %d},", i + 1);
    memcpy(end - 1, "]}", 3);
    scene s;
    failure why;
    assert_ok(read_text(text, &s, &why), why);
    assert_int_equal(s.objects.count, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_near(s.objects.items[i].size.x, i + 1, 0);
    scene_free(&s);

    strrchr(text, 'z')[0] = 's';
    assert_false(read_text(text, &s, &why));
    assert_contains(why.message, "line 20001: objects[19999]: unknown key \"sise\"");
}

static void mistakes_name_their_place_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'camra': {}", "scene.json: line 2: unknown key \"camra\"; did you mean \"camera\"?"},
        {"'render': {\n'samples': 4}",
         "line 3: render: unknown key \"samples\"; expected size, spp"},
        {"'render': {'spp': 1.5}", "render.spp: must be a whole number, not 1.5"},
        {"'render': {'size': [0, 4]}", "render.size[0]: must be from 1 to 32768, not 0"},
        {"'render': {'tonemap': 'ACES'}", "did you mean \"aces\"?"},
        {"'render': []", "render: expected an object, not an array of 0"},
        {"'camera': {'fov': '40'}", "camera.fov: expected a number, not the string \"40\""},
        {"'camera': {'fov': 180}", "camera.fov: must be from"},
        {"'camera': {'eye': [1, 2]}", "camera.eye: expected three numbers"},
        {"'camera': {'eye': [0, 0, 0]}", "must not be the same point as the target"},
        {"'camera': {'target': [0, 0, 1]}", "camera: \"eye\" is missing"},
        {"'environment': 'sky.hdr'", "write {\"file\": \"sky.hdr\"}"},
        {"'environment': 'image'", "environment: \"file\" is missing"},
        {"'environment': {'file': 'gone.hdr'}", "gone.hdr: cannot read"},
        {"'materials': {'a': {'color': [255, 0, 0]}}", "materials.a.color[0]: must be from 0 to 1"},
        {"'materials': {'a': {'color': 'red'}}", "expected a colour"},
        {"'materials': {'a': {'textures': {'colour': 'dot.pfm'}}}", "did you mean \"color\"?"},
        {"'materials': {'a': {'textures': {'bump': {'file': 'modèle.obj', 'image': 0}}}}",
         "has no image 0"},
        {"'materials': {'a': {}, 'a': {}}", "duplicate object key"},
        {"'materials': {'gold': {}}, 'objects': [{'type': 'box', 'material': 'glod'}]",
         "objects[0].material: unknown material \"glod\"; did you mean \"gold\"?"},
        {"'objects': [{'type': 'box', 'material': 'glass'}]", "{\"type\": \"glass\"}?"},
        {"'objects': [{'type': 'point'}]", "did you mean \"point_light\"?"},
        {"'objects': [{'tpye': 'box'}]", "\"type\" is missing; is \"tpye\" meant to be it?"},
        {"'objects': [{'type': 'group', 'objects': [{'type': 'box'},\n{'type': 'sphere',\n"
         "'radius': -1}]}]",
         "line 4: objects[0].objects[1].radius: must be at least 0, not -1"},
        {"'objects': [{'type': 'box', 'size': 1, 'radius': 1}]", "not both"},
        {"'objects': [{'type': 'box', 'objects': []}]", "unknown key \"objects\""},
        {"'objects': [{'type': 'box', 'position': [1e31, 0, 0]}]", "position[0]: must be from"},
        {"'objects': [{'type': 'sun_light', 'direction': [0, 0, 0]}]", "must not be zero"},
        {"'objects': [{'type': 'mesh', 'file': 'modèle.obj', 'part': 1}]", "has no part 1"},
        {"'objects': [{'type': 'mesh', 'file': 'C:\\models'}]", "write paths with /"},
        {"'objects': [{'type': 'box', 'name': 'caf\xe9 noir'}]", "save the file as UTF-8"},
        {"'objects': [7]", "objects[0]: expected an object, not a number"},
        {"'objects': [{'type': 'box'},\n]", "no comma after the last item"},
        {"'objects': [{'type': 'box'}\n{'type': 'box'}]",
         "line 3: ']' expected near '{'; is a comma"},
        {"'objects': [{'type': 'box'}}", "line 2: ']' expected"},
        {"// a note\n'objects': []", "JSON has no comments"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene s;
        failure why = {0};
        if (read_body(cases[i][0], &s, &why))
            fail_msg("accepted: %s", cases[i][0]);
        assert_contains(why.message, cases[i][1]);
        assert_int_equal(why.status, STATUS_INPUT);
    }
}

static void the_version_is_checked_first(void **state) {
    (void)state;
    scene s;
    failure why;
    assert_false(read_text("{\"version\": 3, \"new\": 1}", &s, &why));
    assert_contains(why.message, "3 needs a newer one");
    assert_false(read_text("{}", &s, &why));
    assert_contains(why.message, "add \"version\": 2");
}

static void both_versions_take_todays_defaults(void **state) {
    (void)state;
    const char *texts[] = {"{\"version\": 1}", "{\"version\": 2}"};
    render_settings today = settings_default(), released = settings_released();
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        scene s;
        failure why;
        assert_ok(read_text(texts[i], &s, &why), why);
        assert_int_equal(settings_compare(&s.settings, &today), EFFECT_NONE);
        assert_int_not_equal(settings_compare(&s.settings, &released), EFFECT_NONE);
        scene_free(&s);
    }
}

static void every_truncation_fails(void **state) {
    (void)state;
    const char *whole = "{\"version\": 1, \"objects\": [{\"type\": \"group\", \"objects\": "
                        "[{\"type\": \"box\", \"name\": \"a\\\\\"}]}]}";
    for (size_t size = 0; size < strlen(whole); size++) {
        scene s;
        scene_choices chosen;
        failure why;
        assert_false(scene_file_read(scratch_bytes("cut.json", whole, size).text, NULL, false, &s,
                                     &chosen, &why));
        assert_contains(why.message, size ? "cut.json: line 1: " : "the file is empty");
    }
}

static void resaved_files_read_the_same(void **state) {
    (void)state;
    const char *latin1 = "{\r\n\t\"version\": 1.0,\r\n\"objects\": [\r\n"
                         "{\"type\": \"mesh\", \"file\": \"mod\xe8le.obj\"}\r\n]}\r\n";
    char utf8[256] = "\xef\xbb\xbf", little[256] = "\xff\xfe", big[256] = "\xfe\xff";
    char *end = utf8 + 3;
    size_t length = strlen(latin1);
    for (size_t i = 0; i < length; i++) {
        end = latin1[i] == '\xe8' ? stpcpy(end, "è") : mempcpy(end, &latin1[i], 1);
        little[2 + 2 * i] = big[3 + 2 * i] = latin1[i];
    }
    test_path paths[] = {scratch_text("utf8.json", utf8),
                         scratch_bytes("little.json", little, 2 + 2 * length),
                         scratch_bytes("big.json", big, 2 + 2 * length)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        scene s;
        scene_choices chosen;
        failure why;
        assert_ok(scene_file_read(paths[i].text, NULL, false, &s, &chosen, &why), why);
        assert_int_equal(s.meshes.count, 1);
        scene_free(&s);
    }
}

static void each_flattened_object_is_a_warning(void **state) {
    (void)state;
    scene s = must_read(
        "'objects': [{'type': 'quad', 'size': [1, 0, 1]}, {'type': 'box', 'scale': 0},\n\n"
        "{'type': 'group', 'objects': [\n{'type': 'sphere', 'radius': 0}]}]");
    assert_int_equal(s.warnings.count, 2);
    assert_contains(s.warnings.items[1], "line 5: objects[2].objects[0]: a size");
    assert_contains(s.warnings.items[0], "line 2: objects[1]: a size or scale of 0");
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_camera_and_environment),
        cmocka_unit_test(material_types_set_only_defaults),
        cmocka_unit_test(sizes_have_short_forms),
        cmocka_unit_test(lights_and_shapes_can_be_aimed),
        cmocka_unit_test(groups_nest_and_instances_share),
        cmocka_unit_test(many_objects_keep_their_order),
        cmocka_unit_test(mistakes_name_their_place_and_cause),
        cmocka_unit_test(the_version_is_checked_first),
        cmocka_unit_test(both_versions_take_todays_defaults),
        cmocka_unit_test(every_truncation_fails),
        cmocka_unit_test(resaved_files_read_the_same),
        cmocka_unit_test(each_flattened_object_is_a_warning),
    };
    return cmocka_run_group_tests(tests, make_files, NULL);
}
