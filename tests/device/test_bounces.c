// The default number of bounces loses under 1% of the light where paths are longest.
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

// Short paths draw the same random numbers under every limit, so the shares have little noise.
static double share_lost(scene *s, uint32_t bounces) {
    const uint32_t limits[] = {bounces, MAX_BOUNCES};
    double seen[2];
    for (uint32_t i = 0; i < 2; i++) {
        s->settings.bounces = limits[i];
        image picture = render_scene(s);
        seen[i] = mean_color(&picture).x;
        image_free(&picture);
    }
    return 1 - seen[0] / seen[1];
}

// Frees the scene. The released limit must lose light, or the scene would prove nothing.
static void assert_default_suffices(scene s) {
    s.settings.integrator = INTEGRATOR_PLAIN;
    assert_true(share_lost(&s, settings_released().bounces) > 0.02);
    for (uint32_t chosen = 0; integrator_names[chosen]; chosen++) {
        s.settings.integrator = chosen;
        assert_near(share_lost(&s, settings_default().bounces), 0, 0.01);
    }
    scene_free(&s);
}

static void behind_a_door_ajar(void **state) {
    (void)state;
    assert_default_suffices(scene_from_json(
        "'render': {'size': [16, 16], 'spp': 256}, 'environment': 'none',"
        "'camera': {'eye': [0.5, 1.5, 3.7], 'target': [0, 1, 0], 'fov': 55},"
        "'materials': {'wall': {'color': 0.8}}, 'objects': ["
        "{'type': 'box', 'size': [5, 3, 8], 'position': [0, 1.5, 0], 'material': 'wall'},"
        "{'type': 'box', 'size': [3, 4, 0.2], 'position': [-1.5, 1.5, 0], 'material': 'wall'},"
        "{'type': 'box', 'size': [2, 4, 0.2], 'position': [2, 1.5, 0], 'material': 'wall'},"
        "{'type': 'group', 'position': [0, 1.5, 0.1], 'rotation': [0, -20, 0], 'objects': ["
        "{'type': 'box', 'size': [1, 4, 0.04], 'position': [0.5, 0, 0], 'material': 'wall'}]},"
        "{'type': 'sphere', 'radius': 0.3, 'position': [1.2, 2.5, -2.8],"
        " 'material': {'type': 'emitter', 'emission': 100}}]"));
}

static scene frosted(const char *shape, double roughness, const char *view) {
    return scene_from_json(
        "'render': {'size': [16, 16], 'spp': 128}, 'environment': [1, 1, 1],"
        "'camera': {'type': 'orthographic', %s},"
        "'objects': [{'type': '%s', 'material': {'type': 'glass', 'ior': 2.4, 'roughness': %g}}]",
        view, shape, roughness);
}

static void in_frosted_glass(void **state) {
    (void)state;
    assert_default_suffices(frosted("sphere", 0.5, "'eye': [2, 4, 3], 'height': 0.7"));
    assert_default_suffices(frosted("box", 0.2, "'eye': [2, 4, 3], 'height': 0.7"));
}

// The worst case known: light enters near the critical angle, and total reflection then traps it.
static void at_the_rim_of_a_lightly_frosted_ball(void **state) {
    (void)state;
    assert_default_suffices(
        frosted("sphere", 0.13, "'eye': [0.44, 0, 5], 'target': [0.44, 0, 0], 'height': 0.08"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(behind_a_door_ajar),
        cmocka_unit_test(in_frosted_glass),
        cmocka_unit_test(at_the_rim_of_a_lightly_frosted_ball),
    };
    return run_device_tests(tests, argc, argv);
}
