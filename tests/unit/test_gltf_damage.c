#include <sys/stat.h>

#include "tests/support/gltf_file.h"

static void add_clip(test_gltf *g) {
    test_gltf_set(g, "animations",
                  "[{'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}],"
                  "'samplers':[{'output':0}]}]");
    test_gltf_accessor(g, "animations/0/samplers/0/input", "SCALAR", GLTF_FLOAT, 4,
                       (float[]){0, 1, 2, 3});
}

static void each_fault_is_named(void **state) {
    (void)state;
    assert_int_equal(mkfifo(scratch_path("pipe.bin").text, 0600), 0);
    scratch_text("short.bin", "abc");
    scratch_text("lfs.bin", "version https://git-lfs.github.com/spec/v1\n");
    const char *cases[][3] = {
        {"asset", "null", "is not glTF"},
        {"asset/version", "'1.0'", "version 1.0"},
        {"asset/minVersion", "'2.1'", "glTF 2.1"},
        {"extensionsRequired", "['ACME_mesh_packer']", "extension ACME_mesh_packer"},
        {"scene", "4", "refers to scenes[4]"},
        {"scenes/0/nodes", "[]", "no geometry"},
        {"scenes/0/nodes", "[-1]", "refers to nodes[-1]"},
        {"nodes", "{}", "\"nodes\" must be an array"},
        {"nodes/0/children", "[0]", "cycle"},
        {"nodes", "[{'children':[1]},{'children':[2]},{'mesh':0,'children':[1]}]", "cycle"},
        {"nodes", "[{'children':[1,1]},{'mesh':0}]", "nodes[1]: is a child twice"},
        {"nodes/0/scale", "[1,1]", "nodes[0]: \"scale\" must hold 3 numbers"},
        {"nodes/0/scale", "[1,1,1e300]", "finite"},
        {"nodes/0/mesh", "'cube'", "must be a number"},
        {PRIMITIVE "mode", "1", "no geometry but lines"},
        {PRIMITIVE "mode", "7", "unknown \"mode\""},
        {PRIMITIVE "material", "0", "meshes[0]: refers to materials[0]"},
        {PRIMITIVE "indices", "0", "does not suit indices"},
        {"accessors/0/count", "3", "accessors[1]: index 3 is out of range"},
        {"accessors/0/count", "1000000000", "its buffer view has 48"},
        {"accessors/0/count", "4294967300", "past the limit"},
        {"accessors/0/count", "-4", "whole number"},
        {"accessors/0/byteOffset", "4", "its buffer view has 48"},
        {"accessors/0/componentType", "5124", "componentType"},
        {"accessors/1", "{'type':'SCALAR','componentType':5125,'count':1000000000}",
         "expands past"},
        {"accessors/0/sparse",
         "{'count':4,'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':0}}",
         "out of order"},
        {"bufferViews/0/byteStride", "4", "stride"},
        {"bufferViews/0/byteLength", "4000", "bufferViews[0]: ends at byte 4000"},
        {"buffers/0/byteLength", "4000", "cut short"},
        {"buffers/0/uri", "'short.bin'", "cut short: short.bin"},
        {"buffers/0/uri", "'gone.bin'", "\"gone.bin\" was not found"},
        {"buffers/0/uri", "'pipe.bin'", "not a regular file"},
        {"buffers/0/uri", "'lfs.bin'", "Git LFS"},
        {"buffers/0/uri", "'https://example.invalid/short.bin'", "is a URL"},
        {"buffers/0/uri", "'data:;base64,!!'", "base64"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        // A damaged clip is only warned of, which must not hide the damage from the mesh.
        for (int has_clip = 0; has_clip < 2; has_clip++) {
            test_gltf g = test_gltf_quad();
            if (has_clip)
                add_clip(&g);
            test_gltf_set(&g, cases[i][0], "%s", cases[i][1]);
            assert_model_refused(test_gltf_write_glb(&g, "bad.glb").text, cases[i][2]);
        }
    }
}

static void numbers_in_buffers_are_checked(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    memcpy(g.bytes, &(float){INFINITY}, sizeof(float));
    assert_model_refused(test_gltf_write_glb(&g, "bad.glb").text,
                         "accessors[0]: vertex 0 is used by a face, but is not finite");

    g = test_gltf_quad();
    test_gltf_accessor(&g, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "VEC3",
                       GLTF_FLOAT, 1, (float[]){1, NAN, 1});
    assert_model_refused(test_gltf_write_glb(&g, "bad.glb").text, "transform is not finite");

    g = test_gltf_quad();
    test_gltf_accessor(&g, PRIMITIVE "attributes/NORMAL", "VEC3", GLTF_FLOAT, 1, (float[3]){0});
    assert_model_refused(test_gltf_write_glb(&g, "bad.glb").text, "where 4 are needed");

    g = test_gltf_quad();
    test_gltf_set(&g, "nodes/0/skin", "0");
    test_gltf_set(&g, "skins/0/joints", "[0]");
    test_gltf_accessor(&g, PRIMITIVE "attributes/JOINTS_0", "VEC4", GLTF_UINT8, 4,
                       (uint8_t[16]){9});
    test_gltf_set(&g, PRIMITIVE "attributes/WEIGHTS_0", "2");
    assert_model_refused(test_gltf_write_glb(&g, "bad.glb").text, "joint 9 of 1");
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    file_contents whole;
    failure why;
    assert_ok(file_read(test_gltf_write_glb(&g, "whole.glb").text, &whole, &why), why);
    for (size_t size = 4; size < whole.size; size++)
        assert_model_refused(scratch_bytes("cut.glb", whole.bytes, size).text, "cut short");
    file_contents_free(&whole);
    assert_model_refused(scratch_text("cut.gltf", "{\n\"asset\": {").text,
                         "line 2, column 10: cut short");
    assert_model_refused(scratch_text("nan.gltf", "{\"a\": nan}").text, "not valid JSON");
}

static void deep_hierarchies_need_no_stack(void **state) {
    (void)state;
    enum {
        DEPTH = 50000
    };
    test_gltf g = test_gltf_quad();
    json_t *nodes = json_array();
    for (int i = 1; i <= DEPTH; i++)
        json_array_append_new(nodes, json_pack("{s[i]}", "children", i));
    json_array_append_new(nodes, json_pack("{si}", "mesh", 0));
    json_object_set_new(g.root, "nodes", nodes);
    scratch_bytes("deep.bin", g.bytes, g.size);
    test_gltf_set(&g, "buffers/0/uri", "'deep.bin'");
    model loaded = load_model(test_gltf_write_text(&g, "deep.gltf", "").text);
    assert_int_equal(loaded.parts.count, 1);
    model_free(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(numbers_in_buffers_are_checked),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(deep_hierarchies_need_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
