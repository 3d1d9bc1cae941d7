#include "tests/support/gltf_file.h"

// Draco's plainest encoding: sequential, with raw indices and values.
static test_path write_draco(size_t cut) {
    static const char header[] = "DRACO\2\2\1\0\0\0"  // version 2.2, a mesh, sequential
                                 "\2\4\1\0\1\2\0\2\3" // two faces and four points
                                 "\1\3"               // one decoder of three attributes:
                                 "\0\x09\3\0\7"       // float positions, whose id is 7
                                 "\2\2\3\0\5"         // byte colours
                                 "\3\2\2\1\6"         // normalised byte UVs
                                 "\0\0\0";
    test_gltf g = test_gltf_quad();
    uint8_t stream[sizeof header - 1 + 48 + 12 + 8];
    memset(stream, 51, sizeof stream);
    memcpy(stream, header, sizeof header - 1);
    memcpy(stream + sizeof header - 1, g.bytes, 48);
    test_gltf_set(&g, PRIMITIVE "extensions/KHR_draco_mesh_compression",
                  "{'bufferView':%d,'attributes':{'POSITION':7,'COLOR_0':5,'TEXCOORD_0':6}}",
                  test_gltf_view(&g, stream, sizeof stream - cut));
    test_gltf_set(&g, "accessors/0/bufferView", "null");
    test_gltf_set(&g, "accessors/1/bufferView", "null");
    test_gltf_set(&g, "accessors/2",
                  "{'type':'VEC3','componentType':5121,'normalized':true,'count':9}");
    test_gltf_set(&g, "accessors/3",
                  "{'type':'VEC2','componentType':5121,'normalized':true,'count':9}");
    test_gltf_set(&g, PRIMITIVE "attributes", "{'POSITION':0,'COLOR_0':2,'TEXCOORD_0':3}");
    return test_gltf_write_glb(&g, "draco.glb");
}

static void decodes(void **state) {
    (void)state;
    model loaded = load_model(write_draco(0).text);
    const mesh *square = loaded.meshes.items;
    assert_true(square->triangle_count == 2 && square->vertex_count == 4);
    assert_point(part_corner(&loaded, 0, 4), 1, 1, 0);
    assert_point(d3(square->colors[3].z, square->colors[3].w, square->uvs[0][3].y), 0.2, 1, 0.2);
    model_free(&loaded);
    for (size_t cut = 1; cut < 100; cut++)
        assert_model_refused(write_draco(cut).text, "meshes[0]: Draco data: damaged");
}

static void public_duck_matches_its_plain_twin(void **state) {
    (void)state;
    model packed = load_model(test_data_path("gltf/Duck/glTF-Draco/Duck.gltf").text);
    model plain = load_model(test_data_path("gltf/Duck/glTF/Duck.gltf").text);
    const mesh *a = packed.meshes.items, *b = plain.meshes.items;
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_near(aabb_half_area(a->bounds) / aabb_half_area(b->bounds), 1, 0.01);
    model_free(&packed);
    model_free(&plain);
}

static void says_what_to_install(void **state) {
    (void)state;
    assert_model_refused(write_draco(0).text, "libdraco-dev");
}

int main(void) {
    const struct CMUnitTest with[] = {cmocka_unit_test(decodes),
                                      cmocka_unit_test(public_duck_matches_its_plain_twin)};
    const struct CMUnitTest without[] = {cmocka_unit_test(says_what_to_install)};
    return BUILT_WITH_LIBRARY ? cmocka_run_group_tests(with, NULL, NULL)
                              : cmocka_run_group_tests(without, NULL, NULL);
}
