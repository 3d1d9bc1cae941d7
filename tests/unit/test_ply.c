#include <stdio.h>
#include <string.h>

#include "tests/support/models.h"

#define ASCII "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define VERTICES "element vertex 4\n" XYZ
#define INDICES "property list uchar int vertex_indices\n"
#define FACES "element face 2\n" INDICES
#define END "end_header\n"
#define CORNERS "10 0 0\n20 0 0\n20 10 0\n10 10 0\n"
#define TRIANGLES "3 0 1 2\n3 0 2 3\n"
#define SQUARE ASCII VERTICES FACES END CORNERS TRIANGLES
#define OBJ_CORNERS "v 10 0 0\nv 20 0 0\nv 20 10 0\nv 10 10 0\n"
#define OBJ_SQUARE OBJ_CORNERS "f 1 2 3 4\n"

static void twin(const char *ply, const char *obj, const char *warning) {
    assert_twin(scratch_text("quirky.ply", ply), scratch_text("clean.obj", obj), warning);
}

static void refused(const char *text, const char *cause) {
    assert_model_refused(scratch_text("bad.ply", text).text, cause);
}

typedef struct scalar_type {
    const char *name;
    int size;
    bool is_float;
} scalar_type;

static const scalar_type BYTE = {"uchar", 1, false}, INT = {"int", 4, false},
                         DOUBLE = {"double", 8, true};

static void put(FILE *file, scalar_type type, bool is_big, double value) {
    uint64_t bits = (uint64_t)(int64_t)value;
    float single = (float)value;
    uint32_t single_bits;
    memcpy(&single_bits, &single, sizeof single);
    if (type.is_float)
        memcpy(&bits, &value, sizeof value);
    if (type.is_float && type.size == 4)
        bits = single_bits;
    for (int i = 0; i < type.size; i++)
        fputc((int)(bits >> 8 * (is_big ? type.size - 1 - i : i) & 0xff), file);
}

typedef struct binary_square {
    scalar_type coordinate, count, index;
    bool is_big, is_quad, has_crlf;
    double offset; // added to x
    int bad_index;
} binary_square;

// Unused properties and an unused element lie among the used ones.
static test_path write_square(binary_square s) {
    char header[512];
    const char *type = s.coordinate.name;
    snprintf(
        header, sizeof header,
        "ply\nformat binary_%s_endian 1.0\nelement vertex 4\nproperty %s x\nproperty uchar flags\n"
        "property %s y\nproperty %s z\nelement nothing 0\nelement face %d\nproperty uchar flags\n"
        "property list %s %s vertex_index\n" END,
        s.is_big ? "big" : "little", type, type, type, s.is_quad ? 1 : 2, s.count.name,
        s.index.name);
    test_path path = scratch_path("binary.ply");
    FILE *file = fopen(path.text, "wb");
    assert_non_null(file);
    for (const char *c = header; *c; c++)
        fprintf(file, "%s%c", *c == '\n' && s.has_crlf ? "\r" : "", *c);
    for (int i = 0; i < 4; i++) { // as a byte, the first value is a line feed
        put(file, s.coordinate, s.is_big, (i == 1 || i == 2 ? 20 : 10) + s.offset);
        fputc('\r', file);
        put(file, s.coordinate, s.is_big, i < 2 ? 0 : 10);
        put(file, s.coordinate, s.is_big, 0);
    }
    for (int face = 0; face < (s.is_quad ? 1 : 2); face++) {
        fputc(7, file);
        put(file, s.count, s.is_big, 3 + s.is_quad);
        for (int i = 0; i < 3 + s.is_quad; i++)
            put(file, s.index, s.is_big, i ? i + face : s.bad_index);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

static void every_type_is_read_in_both_byte_orders(void **state) {
    (void)state;
    static const scalar_type types[] = {
        {"char", 1, false},  {"int8", 1, false},   {"uchar", 1, false},  {"uint8", 1, false},
        {"short", 2, false}, {"int16", 2, false},  {"ushort", 2, false}, {"uint16", 2, false},
        {"int", 4, false},   {"int32", 4, false},  {"uint", 4, false},   {"uint32", 4, false},
        {"int64", 8, false}, {"uint64", 8, false}, {"float", 4, true},   {"float32", 4, true},
        {"double", 8, true}, {"float64", 8, true}};
    test_path clean = scratch_text("clean.obj", OBJ_SQUARE);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (int form = 0; form < 8; form++) {
            binary_square square = {types[i], types[i], types[i], form & 1,
                                    form & 2, form & 4, 0,        0};
            assert_twin(write_square(square), clean, NULL);
            if (types[i].name[0] == 'u')
                continue;
            square.offset = -30;
            model m = load_model(write_square(square).text);
            assert_near(part_corner(&m, 0, 0).x, -20, 0);
            model_free(&m);
        }
    }
}

static void spellings_give_the_same_square(void **state) {
    (void)state;
    static const char *const spellings[] = {
        SQUARE, "\xef\xbb\xbf" SQUARE "\n\n",
        ASCII "comment binary_little_endian end_header\nobj_info x\n" VERTICES FACES END CORNERS
              "\n3 0 1 2 \n3\t0 2 3",
        "PLY\r\nformat ascii 1.0\r\nelement vertex 4\r\nproperty float z\r\nproperty float y\r\n"
        "property float x\r\nelement face 1\r\nproperty list uchar int "
        "vertex_indices\r\nend_header\r\n"
        "0 0 10,0\r\n0 0 2e1\r\n0 10 20\r\n0 10 10\r\n4 0 1 2 3\r\n",
        ASCII FACES VERTICES END TRIANGLES CORNERS};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        twin(spellings[i], OBJ_SQUARE, NULL);
}

static void what_is_left_out_is_reported(void **state) {
    (void)state;
    twin(ASCII "element camera 1\nproperty list uchar float lens\n" VERTICES FACES END
               "2 1 1\n" CORNERS TRIANGLES,
         OBJ_SQUARE, "element 'camera' is ignored");
    twin(ASCII VERTICES "element face 2\nproperty list uchar int tags\n" INDICES END CORNERS
                        "0 3 0 1 2\n2 9 9 3 0 2 3\n",
         OBJ_SQUARE, "face property 'tags' is ignored");
    twin(ASCII VERTICES INDICES FACES END CORNERS TRIANGLES, OBJ_SQUARE, "vertex property");
    twin(ASCII VERTICES FACES END CORNERS "3 0 1 2 9\n3 0 2 3\n", OBJ_SQUARE, "line 14: values");
    twin(SQUARE "3 0 1 2\n", OBJ_SQUARE, "after the last element");
    twin(ASCII VERTICES FACES END CORNERS "2 0 1\n4 0 1 2 3\n", OBJ_SQUARE, "fewer than three");
}

static void strips_and_concave_faces_are_split(void **state) {
    (void)state;
    twin(ASCII VERTICES "element tristrips 1\nproperty list int int vertex_indices\n" END CORNERS
                        "8 0 1 3 2 -1 2 1 0\n",
         OBJ_CORNERS "f 1 2 4\nf 4 2 3\nf 3 2 1\n", NULL);
    model m = load_model_text("a.ply", ASCII VERTICES "element face 1\n" INDICES END
                                                      "0 0 0\n2 1 0\n4 0 0\n2 4 0\n4 0 1 2 3\n");
    assert_near(model_area(&m), 6, 1e-9);
    model_free(&m);
}

#define ONE_FACE "element face 1\n" INDICES

static void normals_uvs_and_colors_match_obj(void **state) {
    (void)state;
    twin(ASCII "element vertex 3\n" XYZ "property float nx\nproperty float ny\nproperty float nz\n"
               "property float s\nproperty float t\n" ONE_FACE END
               "0 0 0 0 0 2 0 0\n1 0 0 0 0 2 1 0.25\n0 1 0 0 0 2 0 0\n3 0 1 2\n",
         "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nvt 0 0\nvt 1 0.25\nf 1/1/1 2/2/1 3/1/1\n", NULL);
    const char *colored = "v 0 0 0 1 0.2 0\nv 1 0 0 1 0.2 0\nv 0 1 0 1 0.2 0\nf 1 2 3\n";
    static const char *const types[][2] = {{"uchar", "255 51 0"},
                                           {"float", "1 0.2 0"},
                                           {"float", "255 51 0"},
                                           {"ushort", "65535 13107 0"}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        char text[512];
        const char *type = types[i][0], *color = types[i][1];
        snprintf(text, sizeof text,
                 ASCII "element vertex 3\n" XYZ
                       "property %s red\nproperty %s green\nproperty %s blue\n" ONE_FACE END
                       "0 0 0 %s\n1 0 0 %s\n0 1 0 %s\n3 0 1 2\n",
                 type, type, type, color, color, color);
        twin(text, colored, NULL);
    }
    twin(ASCII "element vertex 3\n" XYZ ONE_FACE RGB END "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 255 51 0\n",
         colored, NULL);
}

static void faces_bring_their_own_textures(void **state) {
    (void)state;
    scratch_png("a.png", 0xff0000ff, 0xff0000ff);
    scratch_png("b c.png", 0x00ff00ff, 0x00ff00ff);
    scratch_text("two.mtl", "newmtl a\nmap_Kd a.png\nnewmtl b\nmap_Kd b c.png\n");
    twin(ASCII "comment TextureFile a.png\ncomment TextureFile B C.png\n" VERTICES FACES
               "property list uchar float texcoord\nproperty int texnumber\n" END CORNERS
               "3 0 2 3 6 1 0 1 0 0 0.25 1\n3 0 1 2 6 0 0.25 1 0 1 0 0\n",
         "mtllib two.mtl\n" OBJ_CORNERS
         "vt 0 0.25\nvt 1 0\nusemtl a\nf 1/1 2/2 3/2\nusemtl b\nf 1/2 3/2 4/1\n",
         NULL);
}

static void no_faces_make_a_point_cloud(void **state) {
    (void)state;
    twin(ASCII VERTICES END CORNERS, OBJ_CORNERS "p 1 2 3 4\n", NULL);
    twin(ASCII VERTICES "element face 0\n" END CORNERS, OBJ_CORNERS "p 1 2 3 4\n", NULL);
}

static void survey_coordinates_keep_their_detail(void **state) {
    (void)state;
    model m =
        load_model(write_square((binary_square){DOUBLE, BYTE, INT, .offset = 4649776.003}).text);
    assert_near(part_corner(&m, 0, 1).x, 4649796.003, 1e-5);
    model_free(&m);
    m = load_model_text("a.ply", ASCII "element vertex 3\n" XYZ END
                                       "0 0 0\n5000000.001 0 0\n5000001.002 0 0\n");
    assert_near(part_corner(&m, 0, 2).x, 5000001.002, 1e-5);
    model_free(&m);
}

// Long enough for several threads.
static void long_files_join_up(void **state) {
    (void)state;
    enum {
        COUNT = 70000
    };
    test_path path = scratch_path("long.ply");
    FILE *file = fopen(path.text, "wb");
    assert_non_null(file);
    fprintf(
        file,
        "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty int x\nproperty int y\n"
        "property int z\nelement face %d\n" INDICES END,
        COUNT, COUNT);
    for (int i = 0; i < 3 * COUNT; i++)
        put(file, INT, false, i);
    for (int i = 0; i < 3 * COUNT; i++) {
        if (i % 3 == 0)
            put(file, BYTE, false, 3);
        put(file, INT, false, i % COUNT);
    }
    assert_int_equal(fclose(file), 0);
    model m = load_model(path.text);
    assert_int_equal(m.meshes.items[0].triangle_count, COUNT);
    for (size_t i = 0; i < 3 * (size_t)COUNT; i++)
        assert_near(part_corner(&m, 0, i).z, 3.0 * (double)(i % COUNT) + 2, 0);
    model_free(&m);
}

static void any_white_space_separates_text_values(void **state) {
    (void)state;
    twin(ASCII VERTICES FACES END "10 0 0 20 0 0 20 10 0 10 10 0 3 0 1 2 3 0 2 3", OBJ_SQUARE,
         NULL);
    twin(ASCII VERTICES FACES END CORNERS "3\n0 1 2\n3\t0\r\n2\n\n3\n", OBJ_SQUARE, NULL);
    twin(ASCII VERTICES FACES END "10\n0\n0 20 0\n0 20 10 0 10 10 0\n" TRIANGLES, OBJ_SQUARE, NULL);
    refused(ASCII VERTICES FACES END "10 0 0 20 0 0 20 10 0 10 10 0 3 0 1 2 3 0 2 9",
            "face 2 of 2: vertex index 9");
    // A value that is missing from its line is not taken from the next.
    refused(ASCII VERTICES FACES END "10 0 0\n20 0\n20 10 0\n10 10 0\n" TRIANGLES,
            "line 11: vertex 2 of 4: a number is missing");
}

static void damage_is_refused_by_place_and_cause(void **state) {
    (void)state;
    refused("solid\n", "not a PLY file");
    refused(ASCII VERTICES, "no 'end_header'");
    refused("ply\nformat morse 1.0\n", "line 2: 'morse'");
    refused(ASCII "element vertex -1\n", "count");
    refused(ASCII "element vertex 99999999999\n", "past the limit");
    refused(ASCII "element vertex 999999999\n" XYZ END CORNERS, "more than the file holds");
    refused(ASCII "element vertex 1\nproperty half x\n", "'half' is not a PLY type");
    refused(ASCII "element vertex 1\nproperty float x\n" END "0 0 0\n", "lack an x, y or z");
    refused(ASCII "element vertex 0\n" XYZ END, "no geometry");
    refused(ASCII VERTICES FACES END CORNERS "3 0 1 2\n", "cut short");
    refused(ASCII VERTICES FACES END CORNERS "3 0 1 2\n4000000000 0 1\n", "does not fit");
    refused(ASCII VERTICES FACES END CORNERS "3 0 1 2\n3 0 1 4\n",
            "line 15: face 2 of 2: vertex index 4");
    assert_model_refused(write_square((binary_square){DOUBLE, BYTE, INT, .bad_index = -1}).text,
                         "index -1 is out of range");
    assert_model_refused(write_square((binary_square){DOUBLE, BYTE, INT, .bad_index = 4}).text,
                         "index 4 is out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read_in_both_byte_orders),
        cmocka_unit_test(spellings_give_the_same_square),
        cmocka_unit_test(what_is_left_out_is_reported),
        cmocka_unit_test(strips_and_concave_faces_are_split),
        cmocka_unit_test(normals_uvs_and_colors_match_obj),
        cmocka_unit_test(faces_bring_their_own_textures),
        cmocka_unit_test(no_faces_make_a_point_cloud),
        cmocka_unit_test(survey_coordinates_keep_their_detail),
        cmocka_unit_test(long_files_join_up),
        cmocka_unit_test(any_white_space_separates_text_values),
        cmocka_unit_test(damage_is_refused_by_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
