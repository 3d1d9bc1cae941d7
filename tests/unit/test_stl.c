#include <string.h>

#include "tests/support/models.h"

#define FACET(vertices) "facet normal 0 0 1\nouter loop\n" vertices "endloop\nendfacet\n"
#define LOWER FACET("vertex 0 0 0\nvertex 1.5 0 0\nvertex 1.5 1 0\n")
#define UPPER FACET("vertex 0 0 0\nvertex 1.5 1 0\nvertex 0 1 0\n")
#define OBJ_CORNERS "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"

enum {
    SQUARE_SIZE = 184
};

typedef struct binary_file {
    uint8_t bytes[SQUARE_SIZE + 8];
} binary_file;

static binary_file binary_square(const char *header, uint16_t color) {
    static const float facets[2][12] = {{0, 0, 1, 0, 0, 0, 1.5f, 0, 0, 1.5f, 1, 0},
                                        {0, 0, 1, 0, 0, 0, 1.5f, 1, 0, 0, 1, 0}};
    binary_file file = {.bytes = {[80] = 2}};
    memcpy(file.bytes, header, strlen(header) + 1);
    memcpy(file.bytes + 84, facets[0], sizeof facets[0]);
    memcpy(file.bytes + 132, &color, sizeof color);
    memcpy(file.bytes + 134, facets[1], sizeof facets[1]);
    return file;
}

static test_path save(binary_file file, size_t size) {
    return scratch_bytes("binary.STL", file.bytes, size);
}

static test_path clean_square(void) {
    return scratch_text("clean.obj", OBJ_CORNERS "f 1 2 3 4\n");
}

static void spellings_give_the_same_square(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "solid square\n" LOWER UPPER "endsolid square\n",
        "\xef\xbb\xbf solid\n" LOWER UPPER "endsolid",
        ("SOLID vertex 1\r\nFACET NORMAL -1.#IND nan 0 OUTER LOOP VERTEX 0 0 0 VERTEX 1,5 0 0\r\n"
         "\tVERTEX 1.5E+000 1 0 VERTEX 0 1 0 ENDLOOP ENDFACET\r\nEND SOLID\r\n")};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_twin(scratch_text("text.stl", spellings[i]), clean_square(), NULL);
    assert_twin(save(binary_square("", 0), SQUARE_SIZE), clean_square(), NULL);
    assert_twin(save(binary_square("solid square\nfacet", 0), SQUARE_SIZE), clean_square(), NULL);
    assert_twin(save(binary_square("solid", 0), SQUARE_SIZE + 8), clean_square(), "8 bytes after");
}

static void neighbours_share_vertices(void **state) {
    (void)state;
    model m = load_model(save(binary_square("", 0), SQUARE_SIZE).text);
    assert_int_equal(m.meshes.items[0].vertex_count, 4);
    assert_null(m.meshes.items[0].normals);
    model_free(&m);
}

static void each_solid_is_a_part(void **state) {
    (void)state;
    test_path path =
        scratch_text("two.stl", "solid a\n" LOWER "endsolid a\nsolid b c\n" UPPER "endsolid\n");
    assert_twin(path, scratch_text("clean.obj", OBJ_CORNERS "o a\nf 1 2 3\no b\nf 1 3 4\n"), NULL);
    model m = load_model(path.text);
    assert_string_equal(m.parts.items[1].name, "b c");
    model_free(&m);
}

static void both_color_conventions_are_read(void **state) {
    (void)state;
    model m = load_model(save(binary_square("", 0xfc00), SQUARE_SIZE).text);
    assert_vec3(v4_xyz(m.meshes.items[0].colors[0]), 1, 0, 0);
    assert_vec3(v4_xyz(m.meshes.items[0].colors[3]), 0.7f, 0.7f, 0.7f);
    model_free(&m);
    m = load_model(save(binary_square("COLOR=\xff\xff", 0x001f), SQUARE_SIZE).text);
    assert_vec3(v4_xyz(m.meshes.items[0].colors[0]), 1, 0, 0);
    assert_vec3(v4_xyz(m.meshes.items[0].colors[3]), 1, 1, 0);
    model_free(&m);
}

static void survey_coordinates_keep_their_detail(void **state) {
    (void)state;
    model m = load_model_text("far.stl",
                              "solid\n" FACET("vertex 4649776.001 0 0\nvertex 4649777.002 0 0\n"
                                              "vertex 4649776.003 1 0\n") "endsolid\n");
    assert_near(part_corner(&m, 0, 1).x, 4649777.002, 1e-5);
    model_free(&m);
}

static void damage_is_refused_by_place_and_cause(void **state) {
    (void)state;
    assert_model_refused(save(binary_square("solid", 0), SQUARE_SIZE - 1).text,
                         "counts 2 triangles");
    assert_model_refused(save(binary_square("solid", 0), 40).text, "cut short");
    binary_file file = binary_square("", 0);
    memset(file.bytes + 150, 0xff, 4);
    assert_model_refused(save(file, SQUARE_SIZE).text, "triangle 2: a coordinate is not a finite");
    assert_model_refused(scratch_text("bad.stl", "solid\n" LOWER).text, "cut short");
    assert_model_refused(scratch_text("bad.stl", "solid\nendsolid\n").text, "no geometry");
    assert_model_refused(scratch_text("bad.stl", "solid\n" FACET("vertex 0 0 0\n")).text,
                         "line 5: a facet has fewer");
    assert_model_refused(scratch_text("bad.stl", "solid\n" FACET("vertex 0 inf 0\n")).text,
                         "not a finite");
    assert_model_refused(scratch_text("bad.stl", "Not Found").text, "'Not' is not an STL keyword");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_give_the_same_square),
        cmocka_unit_test(neighbours_share_vertices),
        cmocka_unit_test(each_solid_is_a_part),
        cmocka_unit_test(both_color_conventions_are_read),
        cmocka_unit_test(survey_coordinates_keep_their_detail),
        cmocka_unit_test(damage_is_refused_by_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
