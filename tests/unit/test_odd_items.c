// One odd item, or one habit of an exporter, does not spoil a model.
#include <stdio.h>

#include "tests/support/gltf_file.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define PLY(vertices)                                                                              \
    "ply\nformat ascii 1.0\nelement vertex " vertices "\nproperty float x\nproperty float y\n"     \
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"       \
    "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static void a_vertex_that_is_not_finite_matters_only_if_it_is_used(void **state) {
    (void)state;
    test_path clean = scratch_text("clean.obj", SQUARE "f 1 2 3 4\n");
    assert_twin(scratch_text("a.obj", "v nan 0 0\n" SQUARE "v 0 1e39 0\nf 2 3 4 5\n"), clean,
                "line 1: vertices that are not finite");
    assert_twin(scratch_text("a.ply", PLY("5") "0 -inf 0\n4 0 1 2 3\n"), clean, "no face uses");
    assert_model_refused(scratch_text("a.ply", PLY("5") "0 -inf 0\n4 0 1 2 4\n").text,
                         "vertex 4 is used by a face");

    const float corners[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, NAN, 0, 0};
    test_gltf g = test_gltf_quad();
    test_gltf_accessor(&g, PRIMITIVE "attributes/POSITION", "VEC3", GLTF_FLOAT, 5, corners);
    model loaded = test_gltf_load(&g);
    assert_one_warning(&loaded, "no face uses");
    assert_near(model_area(&loaded), 1, 0);
    model_free(&loaded);

    loaded = load_model_text("cloud.obj", SQUARE "v nan nan nan\np 1\n");
    assert_int_equal(loaded.meshes.items[0].vertex_count, 4);
    model_free(&loaded);
}

#define TRIANGLE_GLTF(node)                                                                        \
    "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0, " node "}],"                    \
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"                      \
    " \"accessors\": [{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": 3,"                 \
    " \"min\": [NaN, -Infinity, 0], \"max\": [NaN, Infinity, 0]}]}"

static void pythons_nan_in_json_matters_only_if_it_is_used(void **state) {
    (void)state;
    model loaded = load_model_text("a.gltf", TRIANGLE_GLTF("\"name\": \"\\\"NaN\""));
    assert_string_equal(loaded.parts.items[0].name, "\"NaN");
    model_free(&loaded);
    assert_model_refused(scratch_text("a.gltf", TRIANGLE_GLTF("\"scale\": [1, NaN, 1]")).text,
                         "other than a finite number");
}

static void many_unknown_properties_give_few_warnings(void **state) {
    (void)state;
    model loaded = load_model_text(
        "a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
                 "property float z\nproperty float f0\nproperty float f1\nproperty float f2\n"
                 "property float f3\nproperty float f4\nend_header\n0 0 0 0 0 0 0 0\n");
    assert_int_equal(loaded.warnings.count, 3);
    assert_warned(&loaded, "further vertex properties");
    model_free(&loaded);
}

static void opacity_0_hides_a_material_only_among_others(void **state) {
    (void)state;
    const char *faces = "mtllib d.mtl\n" SQUARE "usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n";
    scratch_text("d.mtl", "newmtl a\nd 0\nnewmtl b\nd 0.000\n");
    model loaded = load_model_text("d.obj", faces);
    assert_one_warning(&loaded, "every material has 'd 0'");
    assert_near(loaded.materials.items[1].values.opacity, 1, 0);
    model_free(&loaded);
    scratch_text("d.mtl", "newmtl a\nd 0\nnewmtl b\n");
    loaded = load_model_text("d.obj", faces);
    assert_true(!loaded.warnings.count && loaded.materials.items[0].values.opacity == 0);
    model_free(&loaded);
}

#define BLACK "v 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\n"

static void black_vertices_stay_only_where_they_hide_nothing(void **state) {
    (void)state;
    scratch_text("red.mtl", "newmtl a\nKd 1 0 0\n");
    model loaded = load_model_text("red.obj", BLACK "usemtl a\nf 1 2 3\n");
    assert_one_warning(&loaded, "all black");
    assert_null(loaded.meshes.items[0].colors);
    model_free(&loaded);
    loaded = load_model_text("black.obj", BLACK "f 1 2 3\n");
    assert_non_null(loaded.meshes.items[0].colors);
    model_free(&loaded);
}

static void each_side_of_a_mirrored_seam_has_its_own_tangents(void **state) {
    (void)state;
    scratch_png("n.png", 0x8080ffff, 0x8080ffff);
    scratch_text("seam.mtl", "newmtl a\nnorm n.png\n");
    model loaded = load_model_text("seam.obj", "v -1 0 0\nv 0 0 0\nv 0 1 0\nv 1 0 0\nvn 0 0 1\n"
                                               "vt 0 0\nvt 1 0\nvt 1 1\nusemtl a\n"
                                               "f 1/1/1 2/2/1 3/3/1\nf 2/2/1 4/1/1 3/3/1\n");
    const mesh *m = &loaded.meshes.items[0];
    for (int corner = 0; corner < 6; corner++) {
        float side = corner < 3 ? 1.0f : -1.0f;
        assert_vec3(v4_xyz(m->tangents[m->indices[corner]]), side, 0, 0);
        assert_near(m->tangents[m->indices[corner]].w, side, 0);
    }
    model_free(&loaded);
}

static void case_is_mended_in_a_folder_of_many_files(void **state) {
    (void)state;
    for (int i = 0; i < 300; i++) {
        char name[32];
        snprintf(name, sizeof name, "many/Part%d.MTL", i);
        scratch_text(name, i == 7 ? "newmtl a\nKd 1 0 0\n" : "");
    }
    for (int time = 0; time < 2; time++) { // the second finds the folder listed
        model loaded = load_model_text("many/part7.obj", SQUARE "usemtl a\nf 1 2 3\n");
        assert_vec3(loaded.materials.items[0].values.color, 1, 0, 0);
        model_free(&loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_that_is_not_finite_matters_only_if_it_is_used),
        cmocka_unit_test(pythons_nan_in_json_matters_only_if_it_is_used),
        cmocka_unit_test(many_unknown_properties_give_few_warnings),
        cmocka_unit_test(opacity_0_hides_a_material_only_among_others),
        cmocka_unit_test(black_vertices_stay_only_where_they_hide_nothing),
        cmocka_unit_test(each_side_of_a_mirrored_seam_has_its_own_tangents),
        cmocka_unit_test(case_is_mended_in_a_folder_of_many_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
