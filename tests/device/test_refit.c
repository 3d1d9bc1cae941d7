// What is built again when vertices move. tests/python holds the results to those of a new mesh.
#include "scene/edit/mesh.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

static renderer_stats move_and_sync(renderer *r, scene *s, uint32_t model_index) {
    mesh *moved = &s->meshes.items[s->models.items[model_index].parts[0].mesh];
    moved->bounds = mesh_find_bounds(moved);
    edit_note_moved(s, model_index);
    failure why = {0};
    assert_ok(renderer_sync(r, s, 0, &why), why);
    return renderer_get_stats(r);
}

static void only_a_worn_tree_is_built_again(void **state) {
    (void)state;
    scene s;
    scene_init(&s);
    mesh ball = mesh_of_ball(40), cloud = mesh_of_loose(2000, 3);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < cloud.vertex_count; i++)
        cloud.positions[i] =
            i % 3 ? v3_add(cloud.positions[i - 1], d3_to_float(random_point(&seed, 0.01)))
                  : d3_to_float(random_point(&seed, 1));
    add_instance(&s, add_meshes(&s, &ball, 1))->pose.position.x = 3;
    uint32_t moving = add_meshes(&s, &cloud, 1);
    add_instance(&s, moving);
    vec3 *positions = s.meshes.items[1].positions;
    renderer *r = renderer_with(&s);
    renderer_stats first = move_and_sync(r, &s, moving);

    for (int step = 0; step < 100; step++) {
        for (uint32_t i = 0; i < 6000; i++)
            positions[i] =
                v3(1.01f * positions[i].y, 1.01f * positions[i].x, 1.01f * positions[i].z);
        renderer_stats now = move_and_sync(r, &s, moving);
        assert_int_equal(now.meshes_built, first.meshes_built);
        assert_int_equal(now.layouts, first.layouts);
    }

    for (uint32_t i = 0; i < 6000; i += 3) {
        vec3 jump = d3_to_float(random_point(&seed, 2));
        for (uint32_t corner = i; corner < i + 3; corner++)
            positions[corner] = v3_add(positions[corner], jump);
    }
    assert_int_equal(move_and_sync(r, &s, moving).meshes_built, first.meshes_built + 1);
    assert_int_equal(move_and_sync(r, &s, moving).meshes_built, first.meshes_built + 1);
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_worn_tree_is_built_again)};
    return run_device_tests(tests, argc, argv);
}
