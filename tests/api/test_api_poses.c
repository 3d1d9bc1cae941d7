// Poses as matrices and quaternions.
#include "tests/api/fixture.h"

typedef struct matrix {
    double at[4][4];
} matrix;

static raysmith_object add_box(raysmith_scene *scene, const raysmith_object_desc *desc) {
    raysmith_object box;
    MUST(raysmith_object_add_shape(scene, "box", desc, &box, &error));
    return box;
}

static matrix pose_of(raysmith_scene *scene, raysmith_object object) {
    matrix found;
    MUST(raysmith_poses_get(scene, IDS(&object, 1), DOUBLES(&found, 1, 4, 4), NULL, &error));
    return found;
}

static void assert_pose(raysmith_scene *scene, raysmith_object object, const matrix *expected) {
    matrix found = pose_of(scene, object);
    for (int i = 0; i < 16; i++)
        assert_near(found.at[i / 4][i % 4], expected->at[i / 4][i % 4], 1e-12);
}

static void assert_reads_back(raysmith_scene *scene, raysmith_object object, const matrix *given) {
    MUST(raysmith_poses_set(scene, IDS(&object, 1), DOUBLES(given, 1, 4, 4), NULL, &error));
    assert_pose(scene, object, given);
}

static void any_matrix_reads_back(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_object box = add_box(scene, NULL);
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        matrix general = {.at[3][3] = 1};
        for (int i = 0; i < 12; i++)
            general.at[i / 4][i % 4] = 2 * test_random(&seed) - 1;
        assert_reads_back(scene, box, &general);

        // Ever nearer to gimbal lock, and then as float32 would have it.
        double pitch = (trial % 2 ? 90 : -90) + pow(10, -(trial / 2 % 18));
        raysmith_object_desc turned = {
            .rotation = {360 * test_random(&seed), pitch, 360 * test_random(&seed)},
            .scale = {1, trial % 3 ? 1 : -2, 1}};
        MUST(raysmith_object_set(scene, box, &turned, &error));
        matrix locked = pose_of(scene, box);
        assert_reads_back(scene, box, &locked);
        for (int i = 0; i < 12; i++)
            locked.at[i / 4][i % 4] = (float)locked.at[i / 4][i % 4];
        assert_reads_back(scene, box, &locked);
    }
    raysmith_scene_destroy(scene);
}

static const matrix sheared = {{{1, 0.5, 0, 0.25}, {0, -1, 0.25, 0}, {0, 0, 2, 0}, {0, 0, 0, 1}}};

static void a_shear_places_the_object_and_outlasts_other_edits(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_object box =
        add_box(scene, &(raysmith_object_desc){.material = add_emitter(scene, 1, 1, 1)});
    MUST(raysmith_poses_set(scene, IDS(&box, 1), DOUBLES(&sheared, 1, 3, 4), NULL, &error));
    // Its face at x = 0.5 crosses y = -0.4, z = 0 where the box's own y is 0.4.
    raysmith_renderer *renderer = new_renderer();
    raysmith_hit hit;
    MUST(raysmith_cast_rays(renderer, scene, &(raysmith_ray){{5, -0.4, 0}, .direction = {-1, 0, 0}},
                            1, &hit, &error));
    assert_near(hit.distance, 5 - (0.5 + 0.5 * 0.4 + 0.25), 1e-5);
    raysmith_renderer_destroy(renderer);

    raysmith_object_desc desc;
    MUST(raysmith_object_get(scene, box, &desc, &error));
    MUST(raysmith_object_set(scene, box, &desc, &error));
    assert_pose(scene, box, &sheared);
    assert_saves_whole(scene, "sheared.json");

    raysmith_object group;
    MUST(raysmith_object_add_group(scene, &(raysmith_object_desc){.rotation = {10, 20, 30}}, &group,
                                   &error));
    MUST(raysmith_object_set_parent(scene, box, group, &error));
    MUST(raysmith_object_set_parent(scene, box, (raysmith_object){0}, &error));
    assert_pose(scene, box, &sheared);

    MUST(raysmith_object_set(scene, box, &(raysmith_object_desc){0}, &error));
    assert_pose(scene, box, &(matrix){{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}});
    raysmith_scene_destroy(scene);
}

static void a_quaternion_is_normalised_and_keeps_the_scale(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_object box = add_box(scene, &(raysmith_object_desc){.scale = {2, 3, 4}});
    const float quarter_turn_about_z[] = {5, 6, 7, 0, 0, 3, 3};
    MUST(raysmith_poses_set(scene, IDS(&box, 1), FLOATS(quarter_turn_about_z, 1, 7), NULL, &error));
    assert_pose(scene, box, &(matrix){{{0, -3, 0, 5}, {2, 0, 0, 6}, {0, 0, 4, 7}, {0, 0, 0, 1}}});
    raysmith_object_desc desc;
    MUST(raysmith_object_get(scene, box, &desc, &error));
    assert_true(desc.rotation[0] == 0 && desc.rotation[1] == 0 && desc.rotation[2] == 90);
    const float third_turn[] = {0, 0, 0, 1, 1, 1, 1}; // takes x to y, y to z and z to x
    MUST(raysmith_poses_set(scene, IDS(&box, 1), FLOATS(third_turn, 7), NULL, &error));
    assert_pose(scene, box, &(matrix){{{0, 0, 4}, {2}, {0, 3}, {0, 0, 0, 1}}});
    raysmith_scene_destroy(scene);
}

static void one_bad_pose_changes_none(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_object boxes[] = {add_box(scene, NULL), add_box(scene, NULL)};
    matrix before = pose_of(scene, boxes[0]);
    const struct {
        matrix given;
        const char *words;
    } bad[] = {{{{{1}, {0, NAN}, {0, 0, 1}, {0, 0, 0, 1}}}, "poses[1]: holds nan"},
               {{{{1}, {0, 1}, {0, 0, 1}, {4, 5, 6, 1}}}, "is it transposed?"},
               {{{{1, 2}, {2, 4}, {0, 0, 1}, {0, 0, 0, 1}}}, "flattens"},
               {{{{1e20}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}}, "must scale by between"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        MUST_FAIL(raysmith_poses_set(scene, IDS(boxes, 2),
                                     DOUBLES(((matrix[]){sheared, bad[i].given}), 2, 4, 4), NULL,
                                     &error),
                  RAYSMITH_ERROR_USAGE, bad[i].words);
    const int64_t ids[] = {1, (1ll << 32) + 2};
    MUST_FAIL(raysmith_poses_set(scene, HOST_ARRAY(ids, RAYSMITH_INT, 64, 2),
                                 DOUBLES(&sheared, 4, 4), NULL, &error),
              RAYSMITH_ERROR_USAGE, "objects[1]");
    const float zeros[21] = {0};
    MUST_FAIL(raysmith_poses_set(scene, IDS(boxes, 2), FLOATS(zeros, 2, 7), NULL, &error),
              RAYSMITH_ERROR_USAGE, "must not be zero");
    MUST_FAIL(raysmith_poses_set(scene, IDS(boxes, 2), FLOATS(zeros, 3, 7), NULL, &error),
              RAYSMITH_ERROR_USAGE, "(2, 7)");
    MUST_FAIL(raysmith_poses_set(scene, IDS(boxes, 2), FLOATS(zeros, 2, 6), NULL, &error),
              RAYSMITH_ERROR_USAGE, "or (..., 7)");
    assert_pose(scene, boxes[0], &before);
    MUST(raysmith_poses_set(scene, IDS(NULL, 0), FLOATS(NULL, 0, 7), NULL, &error));
    MUST(raysmith_poses_get(scene, IDS(NULL, 0), FLOATS(NULL, 0, 4, 4), NULL, &error));
    raysmith_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_matrix_reads_back),
        cmocka_unit_test(a_shear_places_the_object_and_outlasts_other_edits),
        cmocka_unit_test(a_quaternion_is_normalised_and_keeps_the_scale),
        cmocka_unit_test(one_bad_pose_changes_none),
    };
    return run_api_tests(tests, argc, argv);
}
