// Every way of writing the same square must give the same square.
#include "tests/support/gltf_file.h"

static void assert_square(model loaded) {
    static const double corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    assert_int_equal(loaded.parts.count, 1);
    assert_int_equal(loaded.meshes.items[0].triangle_count, 2);
    assert_int_equal(loaded.warnings.count, 0);
    for (uint32_t i = 0; i < 6; i++)
        assert_point(part_corner(&loaded, 0, i), corners[i][0], corners[i][1], 0);
    model_free(&loaded);
}

static void set_positions(test_gltf *g, gltf_component component, int count, const void *data) {
    test_gltf_accessor(g, PRIMITIVE "attributes/POSITION", "VEC3", component, count, data);
}

static void containers(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    assert_square(test_gltf_load(&g));

    const char *names[][2] = {{"a b/\xc3\xa9.bin", "a%20b/%C3%A9.bin"},
                              {"100%25.bin", "100%25.bin"},
                              {"Dir/c.bin", "dir\\\\C.BIN"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g = test_gltf_quad();
        scratch_bytes(names[i][0], g.bytes, g.size);
        test_gltf_set(&g, "buffers/0/uri", "'%s'", names[i][1]);
        assert_square(load_model(test_gltf_write_text(&g, "q.gltf", "\xef\xbb\xbf\r\n").text));
    }

    g = test_gltf_quad();
    test_gltf_set(
        &g, "buffers/0/uri", "'data:application/octet-stream;base64,%s'",
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAACAPwAAgD8AAAAAAAAAAAAAgD8AAAAAAAABAAIAAAACAAMA");
    assert_square(load_model(test_gltf_write_text(&g, "q.gltf", "").text));
}

static void index_types_and_modes(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_accessor(&g, PRIMITIVE "indices", "SCALAR", GLTF_UINT8, 6, "\0\1\2\0\2\3");
    assert_square(test_gltf_load(&g));

    g = test_gltf_quad();
    test_gltf_accessor(&g, PRIMITIVE "indices", "SCALAR", GLTF_UINT32, 6,
                       (uint32_t[]){0, 1, 2, 0, 2, 3});
    assert_square(test_gltf_load(&g));

    g = test_gltf_quad();
    test_gltf_set(&g, PRIMITIVE "indices", "null");
    test_gltf_set(&g, PRIMITIVE "mode", "6");
    assert_square(test_gltf_load(&g));

    g = test_gltf_quad();
    test_gltf_accessor(&g, PRIMITIVE "indices", "SCALAR", GLTF_UINT8, 4, "\0\1\3\2");
    test_gltf_set(&g, PRIMITIVE "mode", "5");
    model strip = test_gltf_load(&g);
    assert_memory_equal(strip.meshes.items[0].indices, ((uint32_t[]){0, 1, 3, 1, 2, 3}), 24);
    assert_null(strip.meshes.items[0].normals);
    model_free(&strip);
}

static void points_and_lines(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, PRIMITIVE "mode", "0");
    test_gltf_set(&g, "meshes/0/primitives/1", "{'attributes':{'POSITION':0},'mode':3}");
    model loaded = test_gltf_load(&g);
    assert_int_equal(loaded.meshes.count, 1);
    assert_int_equal(loaded.meshes.items[0].triangle_count, 0);
    assert_int_equal(loaded.meshes.items[0].vertex_count, 4);
    assert_true(loaded.meshes.items[0].point_radius > 0);
    assert_one_warning(&loaded, "meshes[0]: lines");
    model_free(&loaded);
}

static void quantized_and_strided(void **state) {
    (void)state;
    const struct {
        gltf_component component;
        bool normalized;
        const void *data;
        const char *node;
    } cases[] = {
        {GLTF_UINT8, true, (uint8_t[]){0, 0, 0, 255, 0, 0, 255, 255, 0, 0, 255, 0}, "[1,1,1]"},
        {GLTF_INT8, true, (int8_t[]){0, 0, 0, -128, 0, 0, -127, 127, 0, 0, 127, 0}, "[-1,1,1]"},
        {GLTF_INT16, false, (int16_t[]){0, 0, 0, -4, 0, 0, -4, 2, 0, 0, 2, 0}, "[-0.25,0.5,1]"},
        {GLTF_UINT16, true, (uint16_t[]){0, 0, 0, 65535, 0, 0, 65535, 65535, 0, 0, 65535, 0},
         "null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_gltf g = test_gltf_quad();
        set_positions(&g, cases[i].component, 4, cases[i].data);
        test_gltf_set(&g, "accessors/2/normalized", cases[i].normalized ? "true" : "false");
        test_gltf_set(&g, "nodes/0/scale", "%s", cases[i].node);
        assert_square(test_gltf_load(&g));
    }
    test_gltf g = test_gltf_quad();
    const float interleaved[] = {9, 0, 0, 0, 9, 1, 0, 0, 9, 1, 1, 0, 9, 0, 1, 0};
    test_gltf_set(&g, "accessors/0/bufferView", "%d",
                  test_gltf_view(&g, interleaved, sizeof interleaved));
    test_gltf_set(&g, "accessors/0/byteOffset", "4");
    test_gltf_set(&g, "bufferViews/2/byteStride", "16");
    assert_square(test_gltf_load(&g));
}

static void sparse_accessors(void **state) {
    (void)state;
    for (int has_base = 0; has_base < 2; has_base++) {
        test_gltf g = test_gltf_quad();
        set_positions(&g, GLTF_UINT8, 4, "\0\0\0\7\7\7\7\7\7\7\7\7");
        int indices = test_gltf_view(&g, "\1\2\3", 3);
        test_gltf_set(&g, "accessors/2/sparse",
                      "{'count':3,'indices':{'bufferView':%d,'componentType':5121},"
                      "'values':{'bufferView':%d}}",
                      indices, test_gltf_view(&g, "\1\0\0\1\1\0\0\1\0", 9));
        if (!has_base)
            test_gltf_set(&g, "accessors/2/bufferView", "null");
        assert_square(test_gltf_load(&g));
    }
}

static void primitives_keep_only_their_own_vertices(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    const uint8_t positions[40][3] = {[30] = {1, 0, 0}, [7] = {1, 1, 0}, [39] = {0, 1, 0}};
    set_positions(&g, GLTF_UINT8, 40, positions);
    test_gltf_accessor(&g, PRIMITIVE "indices", "SCALAR", GLTF_UINT8, 6,
                       (uint8_t[]){12, 30, 7, 12, 7, 39});
    model loaded = test_gltf_load(&g);
    assert_int_equal(loaded.meshes.items[0].vertex_count, 4);
    assert_square(loaded);
}

static void vertex_attributes(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_accessor(&g, PRIMITIVE "attributes/COLOR_0", "VEC3", GLTF_UINT8, 4,
                       (uint8_t[12]){[3] = 51, 102, 255});
    test_gltf_set(&g, "accessors/2/normalized", "true");
    test_gltf_accessor(&g, PRIMITIVE "attributes/TEXCOORD_0", "VEC2", GLTF_FLOAT, 4,
                       (float[8]){[2] = 2, 3});
    test_gltf_accessor(&g, PRIMITIVE "attributes/TEXCOORD_1", "VEC2", GLTF_INT8, 4,
                       (int8_t[8]){[2] = 4, -5});
    test_gltf_accessor(&g, PRIMITIVE "attributes/NORMAL", "VEC3", GLTF_FLOAT, 4,
                       (float[12]){NAN, [5] = 1});
    test_gltf_accessor(&g, PRIMITIVE "attributes/TANGENT", "VEC4", GLTF_FLOAT, 4,
                       (float[16]){[4] = 1, 0, 0, -1});
    model loaded = test_gltf_load(&g);
    const mesh *square = loaded.meshes.items;
    assert_memory_equal(&square->colors[1], ((float[]){0.2f, 0.4f, 1, 1}), 16);
    assert_memory_equal(&square->uvs[0][1], ((float[]){2, 3}), 8);
    assert_memory_equal(&square->uvs[1][1], ((float[]){4, -5}), 8);
    assert_memory_equal(square->normals, ((float[]){0, 0, 0, 0, 0, 1}), 24);
    assert_memory_equal(&square->tangents[1], ((float[]){1, 0, 0, -1}), 16);
    assert_one_warning(&loaded, "NORMAL values that are not finite");
    model_free(&loaded);
}

static void hierarchy_and_default_scene(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    // A quarter turn, a stretch and a move, which the child's matrix undoes.
    test_gltf_set(&g, "nodes",
                  "[{'mesh':0,'translation':[9,9,9]},"
                  "{'children':[2],'translation':[3,0,0],'rotation':[0,0,0.70710678,0.70710678],"
                  "'scale':[2,1,1]},{'mesh':0,'matrix':[0,-1,0,0, 0.5,0,0,0, 0,0,1,0, 0,3,0,1]}]");
    test_gltf_set(&g, "scenes/1", "{'nodes':[1]}");
    test_gltf_set(&g, "scene", "1");
    assert_square(test_gltf_load(&g));

    g = test_gltf_quad();
    test_gltf_set(&g, "scenes", "null");
    assert_square(test_gltf_load(&g));
    g = test_gltf_quad();
    test_gltf_set(&g, "scenes", "null");
    test_gltf_set(&g, "nodes", "null");
    assert_square(test_gltf_load(&g));
}

static void instances_and_mirrors_share_a_mesh(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "nodes/0", "{'mesh':0,'name':'pair','scale':[-1,1,1],'children':[1]}");
    test_gltf_set(&g, "nodes/1", "{'mesh':0}");
    test_gltf_accessor(&g, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
                       "VEC3", GLTF_FLOAT, 2, (float[]){0, 0, 0, 5, 0, 0});
    test_gltf_accessor(&g, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", "VEC4",
                       GLTF_FLOAT, 2, (float[]){0, 0, 0, 1, 0, 0, 1, 0});
    model loaded = test_gltf_load(&g);
    assert_int_equal(loaded.meshes.count, 1);
    assert_int_equal(loaded.parts.count, 3);
    assert_string_equal(loaded.parts.items[1].name, "pair");
    assert_point(part_corner(&loaded, 0, 1), -1, 0, 0);
    assert_point(part_corner(&loaded, 1, 2), -4, -1, 0);
    assert_point(part_corner(&loaded, 2, 2), -1, 1, 0);
    model_free(&loaded);
}

static void a_flattened_node_can_still_be_traced(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "nodes/0/scale", "[1,1,0]");
    model loaded = test_gltf_load(&g);
    affine inverse;
    assert_true(affine_invert(loaded.parts.items[0].transform, &inverse));
    assert_true(affine_determinant(inverse) > 0);
    assert_square(loaded);
}

static void a_node_scaled_to_nothing_is_a_warning(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "nodes/0/scale", "[1,0,0]");
    model loaded = test_gltf_load(&g);
    assert_one_warning(&loaded, "part 0: a scale of 0");
    model_free(&loaded);
}

static void morph_targets(void **state) {
    (void)state;
    for (int on_node = 0; on_node < 2; on_node++) {
        test_gltf g = test_gltf_quad();
        set_positions(&g, GLTF_FLOAT, 4, (float[]){0, 0, 0, 0.5f, 0, 0, 0.5f, 0.5f, 0, 0, 0.5f, 0});
        test_gltf_set(&g, PRIMITIVE "targets", "[{'POSITION':2},{'POSITION':0}]");
        test_gltf_set(&g, "meshes/0/weights", on_node ? "[3,3]" : "[0,0.5]");
        test_gltf_set(&g, "nodes/0/weights", on_node ? "[0.5,0.25]" : "null");
        assert_square(test_gltf_load(&g));
    }
}

static void skins(void **state) {
    (void)state;
    // Bound 1 too far along z, and blended between joints that move it by -4 and 0.
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "nodes", "[{'mesh':0,'skin':0,'scale':[7,7,7]},{'translation':[0,0,-4]},{}]");
    test_gltf_set(&g, "skins/0/joints", "[1,2]");
    const float unbind[2][16] = {{1, [5] = 1, [10] = 1, [14] = 1, 1},
                                 {1, [5] = 1, [10] = 1, [14] = 1, 1}};
    test_gltf_accessor(&g, "skins/0/inverseBindMatrices", "MAT4", GLTF_FLOAT, 2, unbind);
    test_gltf_accessor(&g, PRIMITIVE "attributes/JOINTS_0", "VEC4", GLTF_UINT8, 4,
                       "\0\1\7\7\0\1\0\0\0\1\0\0\1\0\0\0");
    test_gltf_accessor(&g, PRIMITIVE "attributes/WEIGHTS_0", "VEC4", GLTF_UINT8, 4,
                       "\1\3\0\0\1\3\0\0\1\3\0\0\3\1\0\0");
    test_gltf turned = g;
    turned.root = json_deep_copy(g.root);
    assert_square(test_gltf_load(&g));

    test_gltf_set(&turned, "nodes/3", "{'children':[1,2],'scale':[1,1,-2]}");
    test_gltf_accessor(&turned, PRIMITIVE "attributes/NORMAL", "VEC3", GLTF_FLOAT, 4,
                       (float[12]){0, 0, 1});
    model loaded = test_gltf_load(&turned);
    assert_point(d3_from_float(loaded.meshes.items[0].normals[0]), 0, 0, -1);
    assert_point(part_corner(&loaded, 0, 0), 1, 0, 0);
    model_free(&loaded);
}

static void cameras_and_lights(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        test_gltf g = test_gltf_quad();
        test_gltf_set(&g, "scenes/0/nodes", "[0,1]");
        test_gltf_set(&g, "nodes/1",
                      "{'camera':0,'translation':[0,0,8],'scale':[0.1,0.1,0.1],"
                      "'extensions':{'KHR_lights_punctual':{'light':0}}}");
        test_gltf_set(&g, "cameras/0",
                      "{'type':'%s','perspective':{'yfov':0.5},'orthographic':{'ymag':3}}",
                      orthographic ? "orthographic" : "perspective");
        test_gltf_set(
            &g, "extensions/KHR_lights_punctual/lights/0",
            "{'type':'%s','intensity':5,'color':[1,0.5,0],'spot':{'innerConeAngle':0.25}}",
            orthographic ? "directional" : "spot");
        model loaded = test_gltf_load(&g);
        assert_true(loaded.cameras.count > 0);
        camera view = loaded.cameras.items[0].view;
        assert_point(view.eye, 0, 0, 8);
        assert_point(view.target, 0, 0, 0);
        assert_point(view.up, 0, 1, 0);
        assert_near(orthographic ? view.height : radians(view.fov), orthographic ? 6 : 0.5, 1e-9);

        const model_part *lamp = &loaded.parts.items[1];
        assert_int_equal(lamp->light.kind, orthographic ? LIGHT_SUN : LIGHT_SPOT);
        assert_point(d3_from_float(v3_scale(lamp->light.color, lamp->light.intensity)), 5, 2.5, 0);
        assert_point(d3_normalize(affine_vector(lamp->transform, d3(0, -1, 0))), 0, 0, -1);
        assert_near(lamp->light.angle, orthographic ? 0 : 45, 1e-5);
        assert_near(radians(lamp->light.inner_angle), orthographic ? 0 : 0.25, 1e-5);
        model_free(&loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(containers),
        cmocka_unit_test(index_types_and_modes),
        cmocka_unit_test(points_and_lines),
        cmocka_unit_test(quantized_and_strided),
        cmocka_unit_test(sparse_accessors),
        cmocka_unit_test(primitives_keep_only_their_own_vertices),
        cmocka_unit_test(vertex_attributes),
        cmocka_unit_test(hierarchy_and_default_scene),
        cmocka_unit_test(instances_and_mirrors_share_a_mesh),
        cmocka_unit_test(a_flattened_node_can_still_be_traced),
        cmocka_unit_test(a_node_scaled_to_nothing_is_a_warning),
        cmocka_unit_test(morph_targets),
        cmocka_unit_test(skins),
        cmocka_unit_test(cameras_and_lights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
