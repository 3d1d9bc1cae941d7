#include "tests/support/models.h"

#define VERTICES "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define FACES "3 0 1 2\n3 0 2 3\n"

static void files_as_they_are_saved_read_as_a_clean_one(void **state) {
    (void)state;
    const char *twins[][2] = {
        {"OFF4 2 0\n" VERTICES FACES, NULL},
        {"OFF 4 2\n" VERTICES FACES, NULL},
        {"4 2 0\n" VERTICES FACES, NULL},
        {"OFF\n4 1 4\n" VERTICES "4 0 1 2 3", NULL},
        {"\xef\xbb\xbf# a square\r\n\r\noff\r\n4 2 0 # counts\r\n" VERTICES "\n\t" FACES "\n\n",
         NULL},
        {"OFF\r4 2 0\r0 0 0\r1 0 0\r1,0 1e0 0\r0 1 0\r3 0 1 2 7\r3 0 2 3 7\r", NULL},
        {"OFF\n5 2 0\n" VERTICES "nan 0 0\n" FACES, "no face uses"},
        {"OFF\n4 3 0\n" VERTICES FACES "2 0 1\n", "fewer than three"},
        {"OFF\n4 2 0\n" VERTICES FACES FACES, "after the last face"},
    };
    test_path clean = scratch_text("clean.off", "OFF\n4 2 0\n" VERTICES FACES);
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        assert_twin(scratch_text("twin.OFF", twins[i][0]), clean, twins[i][1]);
}

static void vertices_have_what_the_keyword_says(void **state) {
    (void)state;
    model loaded = load_model_text("a.off", "STCNOFF\n3 1 0\n0 0 0 0 0 2 255 0 0 255 0 0\n"
                                            "1 0 0 0 0 2 0 255 0 255 1 0.25\n"
                                            "0 1 0 0 0 2 0 0 255 0 1\n3 0 1 2\n");
    const mesh *m = &loaded.meshes.items[0];
    assert_vec3(m->normals[0], 0, 0, 1);
    assert_vec3(v4_xyz(m->colors[1]), 0, 1, 0);
    assert_vec3(v4_xyz(m->colors[2]), 0, 0, 1);
    assert_near(m->uvs[0][1].y, 0.75, 0);
    model_free(&loaded);
}

static void a_face_may_have_a_colour(void **state) {
    (void)state;
    model loaded =
        load_model_text("a.off", "OFF\n4 3 0\n" VERTICES "3 0 1 2\n3 0 2 3 0 0 1.0\n3 0 1 3\n");
    const vec4 *colors = loaded.meshes.items[0].colors;
    assert_vec3(v4_xyz(colors[0]), 0.7f, 0.7f, 0.7f);
    assert_vec3(v4_xyz(colors[3]), 0, 0, 1);
    assert_vec3(v4_xyz(colors[8]), 0.7f, 0.7f, 0.7f);
    model_free(&loaded);
}

static void no_faces_make_a_cloud_and_far_ones_keep_their_detail(void **state) {
    (void)state;
    model loaded = load_model_text("a.off", "OFF\n2 0 0\n5000000.01 0 0\n5000000.12 0 0\n");
    assert_int_equal(loaded.meshes.items[0].triangle_count, 0);
    assert_near(part_corner(&loaded, 0, 1).x, 5000000.12, 1e-6);
    model_free(&loaded);
}

static void damage_is_named(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"OFF\n4 2 0\n" VERTICES "3 0 1 2\n", "cut short"},
        {"OFF\n4 1 0\n" VERTICES "3 0 1 4\n", "line 7: index '4' is out of range"},
        {"OFF\n4000 1 0\n" VERTICES, "more than the file holds"},
        {"OFF\n3 1 0\n0 0 0\n1 0 0\ninf 0 0\n3 0 1 2\n", "line 6: vertex 2 is used by a face"},
        {"NOFF\n4 2 0\n" VERTICES FACES, "line 3: a number is missing"},
        {"OFF BINARY\n", "only text"},
        {"4OFF\n4 2 0\n", "'4OFF' is not a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_model_refused(scratch_text("a.off", cases[i][0]).text, cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_they_are_saved_read_as_a_clean_one),
        cmocka_unit_test(vertices_have_what_the_keyword_says),
        cmocka_unit_test(a_face_may_have_a_colour),
        cmocka_unit_test(no_faces_make_a_cloud_and_far_ones_keep_their_detail),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
