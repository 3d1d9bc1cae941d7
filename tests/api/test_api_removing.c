// Removing and regrouping, and the ids that outlast both.
#include "tests/api/fixture.h"

static raysmith_object add_lamp(raysmith_scene *scene, raysmith_material glow, double x) {
    raysmith_object added;
    raysmith_object_desc desc = {{x, 0, 0}, .material = glow};
    MUST(raysmith_object_add_shape(scene, "sphere", &desc, &added, &error));
    return added;
}

static raysmith_object add_group(raysmith_scene *scene, const raysmith_object_desc *desc) {
    raysmith_object added;
    MUST(raysmith_object_add_group(scene, desc, &added, &error));
    return added;
}

static uint32_t id_at(raysmith_renderer *renderer, const raysmith_scene *scene, double x) {
    raysmith_hit hit;
    MUST(raysmith_cast_rays(renderer, scene, &(raysmith_ray){{x, 0, 5}, {0, 0, -1}, 0}, 1, &hit,
                            &error));
    return hit.object.id;
}

static void assert_follows(raysmith_renderer *renderer, const raysmith_scene *scene) {
    picture followed = render_with(renderer, scene), fresh = render_afresh(scene);
    assert_true(same_pictures(&followed, &fresh));
}

static void removing_an_object_leaves_the_other_ids(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_material glow = add_emitter(scene, 1, 1, 1);
    raysmith_object left = add_lamp(scene, glow, -1), right = add_lamp(scene, glow, 1);
    assert_int_equal(id_at(renderer, scene, -1), left.id);
    MUST(raysmith_object_remove(scene, left, &error));
    assert_int_equal(id_at(renderer, scene, -1), 0);
    assert_int_equal(id_at(renderer, scene, 1), right.id);
    assert_int_equal(add_lamp(scene, glow, -1).id, 3);
    assert_int_equal(id_at(renderer, scene, -1), 3);
    assert_follows(renderer, scene);

    assert_string_equal(raysmith_object_name(scene, left), "");
    assert_null(raysmith_object_name(scene, (raysmith_object){4}));
    MUST_FAIL(raysmith_object_remove(scene, left, &error), RAYSMITH_ERROR_USAGE,
              "no object with id 1");
    MUST_FAIL(raysmith_object_remove(NULL, right, &error), RAYSMITH_ERROR_USAGE, "scene is NULL");
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void an_object_stays_put_as_it_joins_a_group_and_then_goes_with_it(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    raysmith_object lamp = add_lamp(scene, add_emitter(scene, 1, 1, 1), 1);
    raysmith_object_desc place = {.position = {5, 0, 0}}, own;
    raysmith_object group = add_group(scene, &place);
    MUST(raysmith_object_set_parent(scene, lamp, group, &error));
    MUST(raysmith_object_get(scene, lamp, &own, &error));
    assert_near(own.position[0], -4, 0);
    assert_int_equal(raysmith_object_parent(scene, lamp).id, group.id);
    assert_int_equal(id_at(renderer, scene, 1), lamp.id);
    place.position[0] = 3;
    MUST(raysmith_object_set(scene, group, &place, &error));
    assert_int_equal(id_at(renderer, scene, -1), lamp.id);
    assert_follows(renderer, scene);

    MUST_FAIL(raysmith_object_set_parent(scene, group, group, &error), RAYSMITH_ERROR_USAGE,
              "inside itself");
    MUST_FAIL(raysmith_object_set_parent(scene, group, lamp, &error), RAYSMITH_ERROR_USAGE,
              "only a group");
    MUST(raysmith_object_set_parent(scene, lamp, (raysmith_object){0}, &error));
    assert_int_equal(raysmith_object_parent(scene, lamp).id, 0);
    MUST(raysmith_object_set_parent(scene, lamp, group, &error));
    MUST(raysmith_object_remove(scene, group, &error));
    MUST_FAIL(raysmith_object_get(scene, lamp, &own, &error), RAYSMITH_ERROR_USAGE, "no object");
    assert_int_equal(id_at(renderer, scene, -1), 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void groups_nest_as_deep_as_a_scene_file_can_hold(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene(), *reopened;
    raysmith_object inner = add_group(scene, NULL), top = inner;
    for (int depth = 1; depth < 500; depth++) {
        raysmith_object next = add_group(scene, NULL);
        MUST(raysmith_object_set_parent(scene, next, inner, &error));
        inner = next;
    }
    raysmith_object extra = add_group(scene, NULL);
    MUST_FAIL(raysmith_object_set_parent(scene, extra, inner, &error), RAYSMITH_ERROR_USAGE,
              "500 deep");
    MUST_FAIL(raysmith_object_set_parent(scene, top, extra, &error), RAYSMITH_ERROR_USAGE,
              "500 deep");
    assert_int_equal(raysmith_object_parent(scene, inner).id, inner.id - 1);
    MUST(raysmith_scene_save(scene, scratch_path("deep.json").text, &error));
    MUST(raysmith_scene_load(scratch_path("deep.json").text, NULL, &reopened, &error));
    raysmith_scene_destroy(reopened);
    raysmith_scene_destroy(scene);
}

static void materials_and_meshes_go_once_nothing_uses_them(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    test_path path = scratch_text("one.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    raysmith_mesh mesh, again;
    raysmith_object instance;
    raysmith_material red = add_emitter(scene, 1, 0, 0);
    MUST(raysmith_mesh_load(scene, path.text, &mesh, &error));
    MUST(raysmith_object_add_instance(scene, mesh, &(raysmith_object_desc){.material = red},
                                      &instance, &error));
    MUST_FAIL(raysmith_material_remove(scene, red, &error), RAYSMITH_ERROR_USAGE, "object 1 still");
    MUST_FAIL(raysmith_material_remove(scene, (raysmith_material){2}, &error), RAYSMITH_ERROR_USAGE,
              "belongs to mesh 1");
    MUST_FAIL(raysmith_mesh_remove(scene, mesh, &error), RAYSMITH_ERROR_USAGE, "object 1 still");
    assert_follows(renderer, scene);
    MUST(raysmith_object_remove(scene, instance, &error));
    assert_follows(renderer, scene);
    uint64_t bytes = raysmith_renderer_describe(renderer).device_bytes;
    MUST(raysmith_mesh_remove(scene, mesh, &error));
    MUST(raysmith_material_remove(scene, red, &error));
    assert_follows(renderer, scene);
    assert_true(raysmith_renderer_describe(renderer).device_bytes < bytes);
    assert_int_equal(raysmith_scene_describe(scene).materials, 0);

    raysmith_material green = add_emitter(scene, 0, 1, 0);
    MUST(raysmith_mesh_load(scene, path.text, &again, &error));
    assert_true(green.id == 3 && again.id == 2);
    MUST_FAIL(raysmith_object_add_instance(scene, mesh, NULL, NULL, &error), RAYSMITH_ERROR_USAGE,
              "no mesh with id 1");
    MUST_FAIL(raysmith_object_add_instance(scene, again, &(raysmith_object_desc){.material = red},
                                           NULL, &error),
              RAYSMITH_ERROR_USAGE, "no material with id 1");
    MUST(raysmith_object_add_instance(scene, again, &(raysmith_object_desc){.material = green},
                                      NULL, &error));
    assert_near(render_with(renderer, scene).linear[SIDE / 2][SIDE / 2][1], 1, 1e-6);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_mesh_file_takes_its_materials_and_images_with_it(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_renderer *renderer = new_renderer();
    static const char pixels[16 + 100 * 100 * 4] = "Pf\n100 100\n-1.0\n";
    scratch_bytes("black.pfm", pixels, sizeof pixels);
    scratch_text("two.mtl", "newmtl dark\nmap_Kd black.pfm\n");
    test_path path = scratch_text(
        "two.obj",
        "mtllib two.mtl\nusemtl dark\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    MUST(raysmith_renderer_prepare(renderer, scene, &error));
    uint64_t empty_bytes = raysmith_renderer_describe(renderer).device_bytes;
    for (int round = 0; round < 3; round++) {
        raysmith_mesh mesh;
        MUST(raysmith_mesh_load(scene, path.text, &mesh, &error));
        assert_int_equal(raysmith_scene_describe(scene).images, 1);
        raysmith_object borrower = add_lamp(scene, raysmith_material_find(scene, "dark"), 0);
        MUST_FAIL(raysmith_mesh_remove(scene, mesh, &error), RAYSMITH_ERROR_USAGE,
                  "still has material");
        assert_follows(renderer, scene);
        MUST(raysmith_object_remove(scene, borrower, &error));
        MUST(raysmith_mesh_remove(scene, mesh, &error));
        assert_int_equal(raysmith_material_find(scene, "dark").id, 0);
        raysmith_renderer *fresh = new_renderer();
        MUST(raysmith_renderer_prepare(fresh, scene, &error));
        assert_true(raysmith_renderer_describe(fresh).device_bytes < empty_bytes + sizeof pixels);
        raysmith_renderer_destroy(fresh);
    }
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(removing_an_object_leaves_the_other_ids),
        cmocka_unit_test(an_object_stays_put_as_it_joins_a_group_and_then_goes_with_it),
        cmocka_unit_test(groups_nest_as_deep_as_a_scene_file_can_hold),
        cmocka_unit_test(materials_and_meshes_go_once_nothing_uses_them),
        cmocka_unit_test(a_mesh_file_takes_its_materials_and_images_with_it),
    };
    return run_api_tests(tests, argc, argv);
}
