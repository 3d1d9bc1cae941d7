#include <stdio.h>
#include <string.h>

#include "tests/support/models.h"

#define CORNERS "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"
#define SQUARE CORNERS "f 1 2 3\nf 1 3 4\n"

static void twin(const char *quirky, const char *clean, const char *warning) {
    assert_twin(scratch_text("quirky.obj", quirky), scratch_text("clean.obj", clean), warning);
}

static void refused(const char *text, const char *cause) {
    assert_model_refused(scratch_text("bad.obj", text).text, cause);
}

static void square_shares_vertices_in_file_order(void **state) {
    (void)state;
    model m =
        load_model_text("a.obj", CORNERS "vt 0 0\nvt 1 0.25\nvn 0 0 2\nf 1/1/1 2/2/1 3/2/1 4/1/1");
    const mesh *square = &m.meshes.items[0];
    const uint32_t fan[] = {0, 1, 2, 0, 2, 3};
    assert_int_equal(square->vertex_count, 4);
    assert_memory_equal(square->indices, fan, sizeof fan);
    assert_vec3(square->bounds.max, 1.5f, 1, 0);
    assert_vec3(square->normals[3], 0, 0, 1);
    assert_near(square->uvs[0][1].y, 0.75, 0);
    material plain = material_default();
    assert_memory_equal(&m.materials.items[0].values, &plain, sizeof plain);
    model_free(&m);
}

static void spellings_give_the_same_square(void **state) {
    (void)state;
    static const char *const spellings[] = {
        CORNERS "f 1 2 3 4",
        "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nf -3 -2 -1\nv 0 1 0\nf -4 -2 -1\n",
        "f 1 2 3 4\n" CORNERS,
        "\xef\xbb\xbf" SQUARE,
        CORNERS "\xef\xbb\xbf"
                "f 1 2 3 4\n",
        "v 0 0 0\r\nv 1.5 0 0\r\nv 1.5 1 0\r\nv 0 1 0\r\n\r\nf 1 2 3 4\r\n",
        "# old\rv 0 0 0\rv 1.5 0 0\rv 1.5 1 0\rv 0 1 0\rf 1 2 3 4\r",
        "v 0 0 \\\n0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\nf 1\\\r\n 2 \\ \n3 4\n",
        "# from C:\\models\\\n" CORNERS "f 1 2 3 # first \\\nf 1 3 4#second\n",
        "V 0 0 0\nV 1.5 0 0\nV 1.5 1 0\nV 0 1 0\nS OFF\nF 1 2 3 4\n",
        " \tv\t0  0 0 \nv +15e-1 -0. .0\nv 0.15E+1 1 0\nv 0 1 0 1.0\nf 1/ 2// 3 +4\n",
        "v 0,0 0,0 0,0\nv 1,5 0 0\nv 1,50 1,0 0\nv 0 1 0\nf 1 2 3 4\n",
        CORNERS "vn 0 0 0\nf 1//1 2//1 3//1 4//1\n",
        "usemtl (null)\ng\nmg 1 0.5\n" SQUARE "v 9 9 9\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        twin(spellings[i], SQUARE, NULL);
}

static void utf16_is_read_in_both_byte_orders(void **state) {
    (void)state;
    const char text[] = "o \xe9\n" SQUARE;
    for (size_t big = 0; big < 2; big++) {
        uint8_t wide[2 * sizeof text] = {0};
        wide[big] = 0xff;
        wide[1 - big] = 0xfe;
        for (size_t i = 0; text[i]; i++)
            wide[2 + 2 * i + big] = (uint8_t)text[i];
        test_path path = scratch_bytes("wide.obj", wide, sizeof wide);
        assert_twin(path, scratch_text("clean.obj", SQUARE), NULL);
        model m = load_model(path.text);
        assert_string_equal(m.parts.items[0].name, "\xc3\xa9");
        model_free(&m);
    }
}

static void lone_surrogates_stay_in_bounds(void **state) {
    (void)state;
    uint8_t wide[4096];
    memset(wide, 0xdc, sizeof wide);
    wide[0] = 0xff;
    wide[1] = 0xfe;
    assert_model_refused(scratch_bytes("wide.obj", wide, sizeof wide).text, "no geometry");
}

static void what_is_left_out_is_reported(void **state) {
    (void)state;
    twin(SQUARE "l 1 2\n", SQUARE, "line 7: lines");
    twin(SQUARE "p 1\n", SQUARE, "points");
    twin(SQUARE "cstype bspline\ncurv 0 1 1 2\nend\n", SQUARE, "curves");
    twin(SQUARE "v 1 2 3 4 5\n", SQUARE, "no colour");
    twin(SQUARE "frob 1\n", SQUARE, "frob");
    twin(SQUARE "f 1 2\n", SQUARE, "fewer than three");
    twin(CORNERS "f 1/5 2/5 3/0 4/-1\n", SQUARE, "UV index");
    twin(CORNERS "f 1//5 2//5 3//5 4//5\n", SQUARE, "normal index");
    twin(CORNERS "vn -nan(ind) 1.#QNAN nan\nf 1//1 2//1 3//1 4//1\n", SQUARE, "not finite");
}

static void damage_is_refused_by_place_and_cause(void **state) {
    (void)state;
    refused(CORNERS "f 1 2 5\n", "line 5: position index '5' is out of range");
    refused(CORNERS "f 1 2 0\n", "'0' is out of range");
    refused(CORNERS "f 1 2 -5\n", "'-5' is out of range");
    refused(CORNERS "f 1 2 18446744073709551619\n", "out of range");
    refused(CORNERS "f 1 2 3x\n", "'3x' is not a face corner");
    refused(SQUARE "f 1 2", "cut short");
    refused("v 0 0\\\n 0\nv 1 2\n", "line 3: a number is missing");
    refused("v 0 nan 0\n" SQUARE "f 1 2 3\n", "vertex 1 is used by a face, but is not finite");
    refused("v 0 1e999 0\n" SQUARE "f 1 2 3\n", "beyond 1e30");
    refused("v 1,2,3\n", "comma");
    refused("v 1, 2, 3\n", "comma");
    refused("v 1,000.5 2 3\n", "comma");
    refused("v 1 2 3 v 4 5 6\n", "'v' is not a number");
    refused("# nothing\n", "no geometry");
    refused(CORNERS "l 1 2 3\n", "lines or curves");
}

static void concave_faces_keep_their_area(void **state) {
    (void)state;
    model m = load_model_text("a.obj", "v 0 0 0\nv 2 0 1\nv 4 0 0\nv 2 0 4\nf 1 2 3 4\n");
    assert_near(model_area(&m), 6, 1e-9);
    model_free(&m);
}

static void degenerate_triangles_count(void **state) {
    (void)state;
    model m = load_model_text("a.obj", CORNERS "s 1\nf 1 1 1\nf 1 2 1 2 1\n");
    assert_int_equal(m.meshes.items[0].triangle_count, 4);
    model_free(&m);
}

#define ROOF "v -1 0 0\nv -1 0 1\nv 0 1 1\nv 0 1 0\nv 1 0 1\nv 1 0 0\n"
#define ROOF_NORMALS "vn -1 1 0\nvn 0 1 0\nvn 1 1 0\n"

static void smoothing_groups_make_normals(void **state) {
    (void)state;
    twin(ROOF "s 1\ng a\nf 1 2 3 4\ng b\nf 4 3 5 6\n",
         ROOF ROOF_NORMALS "g a\nf 1//1 2//1 3//2 4//2\ng b\nf 4//2 3//2 5//3 6//3\n", NULL);
    twin(ROOF "s 1\nf 1 2 3 4\ns 2\nf 4 3 5 6\n",
         ROOF ROOF_NORMALS "f 1//1 2//1 3//1 4//1\nf 4//3 3//3 5//3 6//3\n", NULL);
    twin(ROOF "s 1\ns 0\nf 1 2 3 4\ns off\nf 4 3 5 6\n", ROOF "f 1 2 3 4\nf 4 3 5 6\n", NULL);
    twin(ROOF "vn 0 0 1\ns 1\nf 1//1 2//1 3//1\n", ROOF "vn 0 0 1\nf 1//1 2//1 3//1\n", NULL);
}

static void vertex_colors_are_linear_on_white(void **state) {
    (void)state;
    const char *fractions = "v 0 0 0 1 0.2 0\nv 1 0 0 0 0 1\nv 0 1 0\nf 1 2 3\n";
    model m = load_model_text("a.obj", fractions);
    assert_vec3(v4_xyz(m.meshes.items[0].colors[0]), 1, 0.0331048f, 0);
    assert_vec3(v4_xyz(m.meshes.items[0].colors[2]), 0.7f, 0.7f, 0.7f);
    assert_vec3(m.materials.items[0].values.color, 1, 1, 1);
    model_free(&m);
    twin("v 0 0 0 255 51 0\nv 1 0 0 0 0 255\nv 0 1 0\nf 1 2 3\n", fractions, NULL);
}

static void zbrush_comments_color_the_vertices(void **state) {
    (void)state;
    twin(CORNERS "#MRGB ffFF3300000000ff\r\n#MRGB ff010203ff808080\nf 1 2 3 4\n",
         "v 0 0 0 255 51 0\nv 1.5 0 0 0 0 255\nv 1.5 1 0 1 2 3\nv 0 1 0 128 128 128\nf 1 2 3 4\n",
         NULL);
    twin(SQUARE "#MRGB ffff3300\n", SQUARE, "line 7: the #MRGB colours");
    twin(SQUARE "#MRGB ffff3300ffff3300ffff3300ffff33zz\n", SQUARE, "#MRGB");
}

static void parts_are_named_and_gathered(void **state) {
    (void)state;
    model m = load_model_text("a.obj", CORNERS "o Old chair\nf 1 2 3\ng left leg # note\nf 1 2 3\n"
                                               "o Table\nf 1 2 3\no Old chair\nf 1 3 4\n");
    assert_int_equal(m.parts.count, 3);
    assert_string_equal(m.parts.items[0].name, "Old chair");
    assert_string_equal(m.parts.items[1].name, "Old chair/left leg");
    assert_string_equal(m.parts.items[2].name, "Table");
    assert_int_equal(m.meshes.items[0].triangle_count, 2);
    model_free(&m);
}

static void vertices_alone_are_a_point_cloud(void **state) {
    (void)state;
    twin(CORNERS, CORNERS "p 1 2 3 4\n", "drawn as points");
}

static void survey_coordinates_keep_their_detail(void **state) {
    (void)state;
    model m = load_model_text("a.obj", "v 500000.001 4649776.002 10\nv 500020.003 4649776.004 10\n"
                                       "v 500000.005 4649790.006 11\ng a\nf 1 2 3\ng b\nf 3 2 1\n");
    assert_near(part_corner(&m, 0, 1).x, 500020.003, 1e-5);
    assert_near(part_corner(&m, 1, 0).y, 4649790.006, 1e-5);
    assert_true(d3_equal(m.parts.items[0].transform.origin, m.parts.items[1].transform.origin));
    model_free(&m);
}

// Long enough for several threads, so that indices and statements must carry across their shares.
static void long_files_join_up(void **state) {
    (void)state;
    enum {
        STEPS = 30000
    };
    test_path path = scratch_path("long.obj");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    fputs("v 0 0 0\nv 0 1 0\n", file);
    for (int i = 1; i <= STEPS; i++)
        fprintf(file, "%sv %d 0 0\nv %d 1 0\nf -4 -2 %d -3\n", i == 101 ? "g rest\n" : "", i, i,
                2 * i + 2);
    assert_int_equal(fflush(file), 0);
    model m = load_model(path.text);
    assert_int_equal(m.parts.count, 2);
    assert_int_equal(m.meshes.items[1].vertex_count, 2 * (STEPS - 100) + 2);
    for (size_t i = 0; i < STEPS - 100; i++)
        assert_true(d3_equal(part_corner(&m, 1, 6 * i + 2), d3((double)i + 101, 1, 0)));
    model_free(&m);
    fputs("f 1 2 x\n", file);
    assert_int_equal(fclose(file), 0);
    assert_model_refused(path.text, "line 90004:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(square_shares_vertices_in_file_order),
        cmocka_unit_test(spellings_give_the_same_square),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(lone_surrogates_stay_in_bounds),
        cmocka_unit_test(what_is_left_out_is_reported),
        cmocka_unit_test(damage_is_refused_by_place_and_cause),
        cmocka_unit_test(concave_faces_keep_their_area),
        cmocka_unit_test(degenerate_triangles_count),
        cmocka_unit_test(smoothing_groups_make_normals),
        cmocka_unit_test(vertex_colors_are_linear_on_white),
        cmocka_unit_test(zbrush_comments_color_the_vertices),
        cmocka_unit_test(parts_are_named_and_gathered),
        cmocka_unit_test(vertices_alone_are_a_point_cloud),
        cmocka_unit_test(survey_coordinates_keep_their_detail),
        cmocka_unit_test(long_files_join_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
