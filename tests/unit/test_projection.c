// A camera's projection undoes its rays, for every kind of lens.
#include "tests/support/check.h"

#include "device/path/projection.h"

static camera_record camera_with(uint32_t kind, const double listed[MOST_COEFFICIENTS]) {
    return (camera_record){.eye = v3(1, 2, 3),
                           .right = v3(0.6f, 0, 0.8f),
                           .up = v3(0, 1, 0),
                           .forward = v3(0.8f, 0, -0.6f),
                           .half_width = kind >= LENS_FISHEYE ? 2.5f : 0.8f,
                           .half_height = 0.6f,
                           .shift_x = 0.1f,
                           .shift_y = -0.05f,
                           .focus_distance = 4,
                           .lens = lens_create(kind, listed)};
}

static const double none[MOST_COEFFICIENTS];
static const double mild[MOST_COEFFICIENTS] = {0.1,  0.02, 0.004, -0.0003, 0.01,  0.2,
                                               0.01, 0.01, 0.003, 0.001,   0.002, -0.001};

static void assert_projects_back(const camera_record *view) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        float x = (float)test_random(&seed), y = (float)test_random(&seed);
        ray r;
        vec2 found;
        assert_true(camera_ray(view, v2(x, y), v2(0, 0), &r));
        assert_true(camera_project(view, ray_at(r, 7), &found));
        assert_near(found.x, x, 2e-6);
        assert_near(found.y, y, 2e-6);
    }
}

static void points_project_to_where_their_rays_began(void **state) {
    (void)state;
    for (uint32_t kind = LENS_DISTORTED; kind <= LENS_PANORAMA; kind++) {
        camera_record view = camera_with(kind, mild);
        assert_projects_back(&view);
        view.lens.skew = kind == LENS_PANORAMA ? 0 : 0.1f;
        assert_projects_back(&view);
    }
    camera_record view = camera_with(LENS_PINHOLE, none);
    assert_projects_back(&view);
    view.up = v3_add_scaled(view.up, view.right, 0.1f);
    assert_projects_back(&view);
    view.orthographic = true;
    assert_projects_back(&view);
}

static bool projects(camera_record view, float right, float ahead) {
    vec2 found;
    vec3 offset = v3_add_scaled(v3_scale(view.right, right), view.forward, ahead);
    return camera_project(&view, v3_add(view.eye, offset), &found);
}

static void some_points_have_no_projection(void **state) {
    (void)state;
    // Its radius shrinks from 1 on, and grows again from 2.
    const double folding[MOST_COEFFICIENTS] = {-5.0 / 12, 0.05};
    assert_false(projects(camera_with(LENS_PINHOLE, none), 1, -1));
    assert_false(projects(camera_with(LENS_DISTORTED, mild), 0.1f, -1));
    assert_true(projects(camera_with(LENS_DISTORTED, folding), 0.99f, 1));
    assert_false(projects(camera_with(LENS_DISTORTED, folding), 1.01f, 1));
    assert_false(projects(camera_with(LENS_DISTORTED, folding), 3, 1));
    assert_true(projects(camera_with(LENS_FISHEYE, none), 1, -1));
    assert_false(projects(camera_with(LENS_FISHEYE, folding), 1, -1));
    for (uint32_t kind = LENS_PINHOLE; kind <= LENS_PANORAMA; kind++)
        assert_false(projects(camera_with(kind, none), 0, 0));
}

static void rays_from_all_over_the_lens_meet_at_the_depth_in_focus(void **state) {
    (void)state;
    for (uint32_t kind = LENS_DISTORTED; kind <= LENS_PANORAMA; kind++) {
        camera_record view = camera_with(kind, mild);
        view.lens_radius = 0.5f;
        ray central, aside;
        assert_true(camera_ray(&view, v2(0.9f, 0.2f), v2(0, 0), &central));
        assert_true(camera_ray(&view, v2(0.9f, 0.2f), v2(0.6f, 0.8f), &aside));
        vec3 sharp = ray_at(central, 4 / camera_depth(&view, central.direction, 1));
        assert_near(v3_length(v3_sub(aside.origin, central.origin)), 0.5, 1e-5);
        assert_near(v3_length(v3_cross(v3_sub(sharp, aside.origin), aside.direction)), 0, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_project_to_where_their_rays_began),
        cmocka_unit_test(some_points_have_no_projection),
        cmocka_unit_test(rays_from_all_over_the_lens_meet_at_the_depth_in_focus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
