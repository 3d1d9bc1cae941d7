// The host's scene: transforms, the walk over it, bounds, framing, and opening an input.
#include "tests/support/check.h"

#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "scene/space/view.h"

typedef ARRAY(placement) placement_list;

static bool collect(void *list, const placement *placed) {
    return ARRAY_PUSH(*(placement_list *)list, *placed);
}

static placement_list placements_of(const scene *s, uint32_t first, uint32_t end) {
    placement_list list = {0};
    assert_true(scene_visit(s, first, end, collect, &list));
    return list;
}

static void assert_vector(dvec3 actual, dvec3 expected, double tolerance) {
    assert_near(d3_length(d3_sub(actual, expected)), 0, tolerance);
}

static dvec3 random_vector(uint64_t *seed, double scale) {
    double x = test_random(seed), y = test_random(seed), z = test_random(seed);
    return d3_scale(d3(x + 0.1, y + 0.1, z + 0.1), scale);
}

static pose random_pose(uint64_t *seed) {
    dvec3 position = random_vector(seed, 5), rotation = random_vector(seed, -360);
    return (pose){position, rotation, .scale = random_vector(seed, 2)};
}

static scene must_open(const char *name, const char *text, const scene_overrides *overrides) {
    scene s;
    failure why;
    assert_ok(scene_open(scratch_text(name, text).text, overrides, &s, &why), why);
    return s;
}

static scene open_two_triangles(const scene_overrides *overrides) {
    return must_open("two.obj", "o a\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 1\nf 1 2 3\no b\nf 1 2 4\n",
                     overrides);
}

static void poses_turn_about_x_then_y_then_z(void **state) {
    (void)state;
    affine t = pose_to_affine((pose){{1, 2, 3}, {90, 90, -180}, .scale = {2, 3, 4}});
    assert_vector(t.x, d3(0, 0, -2), 0);
    assert_vector(t.y, d3(-3, 0, 0), 0);
    assert_vector(t.z, d3(0, 4, 0), 0);

    uint64_t seed = 1;
    affine inverse;
    t = pose_to_affine(random_pose(&seed));
    assert_true(affine_invert(t, &inverse));
    assert_vector(affine_point(inverse, affine_point(t, d3(1, 2, 3))), d3(1, 2, 3), 1e-12);
    t.y = d3(0, 0, 0);
    assert_false(affine_invert(t, &inverse));
}

static void any_range_gives_the_same_bits(void **state) {
    (void)state;
    scene s;
    scene_init(&s);
    uint64_t seed = 2;
    for (uint32_t i = 0, group = NO_INDEX; i < 200; i++) {
        while (group != NO_INDEX && test_random(&seed) < 0.25)
            group = s.objects.items[group].parent;
        scene_object object = scene_object_default(i % 3 ? OBJECT_SHAPE : OBJECT_GROUP);
        object.parent = group;
        object.pose = random_pose(&seed);
        object.material = i % 4 ? NO_INDEX : i;
        object.hidden = i % 31 == 30;
        assert_true(ARRAY_PUSH(s.objects, object));
        group = object.kind == OBJECT_GROUP ? i : group;
    }
    placement_list whole = placements_of(&s, 0, 200);
    assert_in_range(whole.count, 50, 132);
    for (uint32_t first = 0, skipped = 0; first < 200; first++) {
        placement_list rest = placements_of(&s, first, 200);
        assert_int_equal(rest.count, whole.count - skipped);
        for (uint32_t i = 0; i < rest.count; i++) {
            const placement *expected = &whole.items[skipped + i];
            assert_int_equal(rest.items[i].material, expected->material);
            assert_memory_equal(&rest.items[i].transform, &expected->transform, sizeof(affine));
        }
        skipped += rest.count > 0 && rest.items[0].object == first;
        ARRAY_FREE(rest);
    }
    ARRAY_FREE(whole);
    scene_free(&s);
}

static void a_model_is_placed_as_its_parts_are(void **state) {
    (void)state;
    scene s = open_two_triangles(NULL);
    uint64_t seed = 3;
    assert_int_equal(s.models.items[0].part_count, 2);
    s.objects.items[0].pose = random_pose(&seed);
    s.models.items[0].parts[1].transform = pose_to_affine(random_pose(&seed));
    scene_object group = scene_object_default(OBJECT_GROUP),
                 part = scene_object_default(OBJECT_MODEL);
    group.pose = s.objects.items[0].pose;
    assert_true(ARRAY_PUSH(s.objects, group));
    for (part.parent = 1, part.model = 0, part.part = 0; part.part < 2; part.part++)
        assert_true(ARRAY_PUSH(s.objects, part));
    assert_int_equal(scene_subtree_end(&s, 0), 1);
    assert_int_equal(scene_subtree_end(&s, 1), 4);

    placement_list all = placements_of(&s, 0, 4);
    assert_int_equal(all.count, 4);
    for (uint32_t i = 0; i + 2 < all.count; i++)
        assert_memory_equal(&all.items[i].transform, &all.items[i + 2].transform, sizeof(affine));
    ARRAY_FREE(all);
    scene_free(&s);
}

static void bounds_are_tight_when_turned(void **state) {
    (void)state;
    scene s = open_two_triangles(NULL);
    scene_object shape = scene_object_default(OBJECT_SHAPE);
    s.objects.items[0].pose.rotation.z = shape.pose.rotation.y = 45;
    assert_vector(scene_bounds(&s, 0, 1).max, d3(sqrt(8), sqrt(8), 1), 1e-12);
    const shape_kind shapes[] = {SHAPE_sphere, SHAPE_cylinder, SHAPE_box, SHAPE_disk};
    const dvec3 expected[] = {
        {0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}, {M_SQRT1_2, 0.5, M_SQRT1_2}, {0.5, 0, 0.5}};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        shape.shape = shapes[i];
        assert_true(ARRAY_PUSH(s.objects, shape));
        assert_vector(scene_bounds(&s, i + 1, i + 2).max, expected[i], 1e-12);
    }
    scene_free(&s);
}

static void a_camera_may_look_straight_down(void **state) {
    (void)state;
    view_axes axes = camera_axes(&(camera){.eye = {0, 5, 0}}, UP_Y);
    assert_vector(axes.right, d3(1, 0, 0), 0);
    assert_vector(axes.up, d3(0, 0, -1), 0);
    axes = camera_axes(&(camera){.eye = {0, 0, 5}}, UP_Z);
    assert_vector(axes.right, d3(1, 0, 0), 0);
    assert_vector(axes.up, d3(0, 1, 0), 0);
}

static void a_bare_mesh_is_framed_for_the_final_size_and_lit(void **state) {
    (void)state;
    scene_overrides flags = {0};
    failure why;
    assert_ok(overrides_set(&flags, SETTING_size, "100x400", &why), why);
    assert_ok(overrides_set(&flags, SETTING_up, "z", &why), why);
    scene s = open_two_triangles(&flags);
    assert_int_equal(s.environment.kind, ENVIRONMENT_STUDIO);
    view_axes axes = camera_axes(&s.camera, UP_Z);
    double widest = 0;
    const dvec3 corners[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        dvec3 corner = d3_sub(corners[i], s.camera.eye);
        double half_width = d3_dot(corner, axes.forward) * tan(radians(s.camera.fov / 2)) / 4;
        widest = fmax(widest, fabs(d3_dot(corner, axes.right)) / half_width);
    }
    assert_near(widest, 0.89, 0.05);
    assert_true(axes.forward.z < 0);
    scene_free(&s);
}

static void a_sphere_is_framed_by_its_outline(void **state) {
    (void)state;
    scene s =
        must_open("ball.json", "{\"version\": 1, \"objects\": [{\"type\": \"sphere\"}]}", NULL);
    double half_angle = asin(0.5 / d3_length(s.camera.eye));
    assert_near(tan(half_angle) / tan(radians(s.camera.fov / 2)), 0.85, 0.01);
    scene_free(&s);
}

static void only_a_scene_with_no_light_gets_the_studio(void **state) {
    (void)state;
    static const char *const texts[] = {
        "{\"version\": 1, \"objects\": [{\"type\": \"sun_light\", \"hidden\": true}]}",
        "{\"version\": 1, \"objects\": [{\"type\": \"sun_light\"}]}",
        "{\"version\": 1, \"objects\": [{\"type\": \"box\", \"material\": {\"emission\": 1}}]}",
        "{\"version\": 1, \"environment\": \"none\"}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        scene s = must_open("lit.json", texts[i], NULL);
        assert_int_equal(s.environment.kind, i == 0 ? ENVIRONMENT_STUDIO : ENVIRONMENT_NONE);
        scene_free(&s);
    }
}

static void overrides_read_from_json_win(void **state) {
    (void)state;
    scratch_text("suite/dot.pfm", "PF\n1 1\n-1\n>>>>>>>>>>>>");
    test_path path = scratch_text("suite/flags.json", "{\"size\": [8, 6], \"spp\": 3, \"eye\": "
                                                      "\"1,2,3.5\", \"env\": \"dot.pfm\"}");
    json_document document;
    scene_overrides flags = {0};
    failure why;
    assert_ok(json_document_read(path.text, &document, &why), why);
    assert_ok(overrides_read_json(&flags, json_root(&document), &why), why);
    json_document_free(&document);
    scene s =
        must_open("own.json", "{\"version\": 1, \"render\": {\"spp\": 9, \"seed\": 5}}", &flags);
    assert_int_equal(s.settings.height, 6);
    assert_int_equal(s.settings.samples, 3);
    assert_int_equal(s.settings.seed, 5);
    assert_vector(s.camera.eye, d3(1, 2, 3.5), 0);
    assert_int_equal(s.environment.kind, ENVIRONMENT_IMAGE);
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_turn_about_x_then_y_then_z),
        cmocka_unit_test(any_range_gives_the_same_bits),
        cmocka_unit_test(a_model_is_placed_as_its_parts_are),
        cmocka_unit_test(bounds_are_tight_when_turned),
        cmocka_unit_test(a_camera_may_look_straight_down),
        cmocka_unit_test(a_bare_mesh_is_framed_for_the_final_size_and_lit),
        cmocka_unit_test(a_sphere_is_framed_by_its_outline),
        cmocka_unit_test(only_a_scene_with_no_light_gets_the_studio),
        cmocka_unit_test(overrides_read_from_json_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
