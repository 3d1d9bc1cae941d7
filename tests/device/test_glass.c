// Light in and through glass, against closed forms.
#include <stdio.h>

#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

#define SETTINGS "'render': {'size': [16, 16], 'spp': 256, 'bounces': 64}, 'environment': 'none',"
#define GLASS "{'type': 'glass'}"
#define ICE "{'type': 'glass', 'ior': 1.31}"
// Light falls to 1/e in each unit of distance.
#define TEA                                                                                        \
    "{'type': 'glass', 'ior': 1.33, 'attenuation_color': 0.36787944, 'attenuation_distance': 1}"
#define SLAB(side, height, y, look)                                                                \
    "{'type': 'box', 'size': [" #side "," #height "," #side "], 'position': [0," #y ", 0],"        \
    "'material':" look "}"
#define AIR "{'type': 'glass', 'ior': 1}"
#define BALL(radius, x, look)                                                                      \
    "{'type': 'sphere', 'radius':" #radius ", 'position': [" #x ", 2, 0], 'material':" look "}"
#define SHEET                                                                                      \
    "{'type': 'quad', 'size': 10, 'position': [0, 1, 0], 'material': {'type': 'glass', 'thin': "   \
    "true}}"
#define SUN "{'type': 'sun_light'}"
#define POINT "{'type': 'point_light', 'position': [0, 2, 0], 'intensity': 4}"
#define SPOT "{'type': 'spot_light', 'position': [0, 2, 0], 'intensity': 4, 'inner_angle': 20}"
#define BALL_LAMP                                                                                  \
    "{'type': 'sphere', 'radius': 0.1, 'position': [0, 2, 0],"                                     \
    "'material': {'type': 'emitter', 'emission': 127.324}}"

#define assert_within_2_percent(actual, expected) assert_near(actual, expected, 0.02 * (expected))

// Looking down from a height, through `solids`, at an emitter of radiance 1.
static double seen_through(const char *solids, double height, integrator chosen) {
    scene s = scene_from_json(
        SETTINGS "'camera': {'type': 'orthographic', 'eye': [0, %g, 0], 'target': [0, -9, 0],"
                 "'height': 0.01, 'up': [1, 0, 0]}, 'objects': [%s, {'type': 'quad', 'size': 400,"
                 "'position': [0, -3, 0], 'material': {'type': 'emitter'}}]",
        height, solids);
    s.settings.integrator = chosen;
    return mean_radiance(s).x;
}

// A small floor of albedo 0.5. Each of the lights gives it an irradiance of 1 through air.
static scene floor_under(const char *objects) {
    return scene_from_json(
        SETTINGS "'camera': {'type': 'orthographic', 'eye': [0, 0.5, 0], 'target': [0, 0, 0],"
                 "'height': 0.02, 'up': [1, 0, 0]},"
                 "'objects': [{'type': 'quad', 'size': 0.2, 'material': {'color': 0.5}}, %s]",
        objects);
}

static void solids_refract_against_each_other_and_keep_their_absorption(void **state) {
    (void)state;
    static const struct {
        const char *solids;
        double radiance;
    } cases[] = {
        {SLAB(100, 2, 0, TEA), 0.130},
        {SLAB(100, 0.1, 1.05, GLASS) "," SLAB(99, 2.02, 0, TEA) "," SLAB(100, 0.1, -1.05, GLASS),
         0.124},
        {SLAB(100, 0.125, 1.0625, GLASS) "," SLAB(99, 2, 0, TEA) "," SLAB(100, 0.125, -1.0625,
                                                                          GLASS),
         0.124},
        {SLAB(99, 2, 0, TEA) "," SLAB(100, 0.125, 1.0625, GLASS) "," SLAB(100, 0.125, -1.0625,
                                                                          GLASS),
         0.124},
        {SLAB(100, 2, 0, TEA) "," SLAB(99, 0.4, 0.6, ICE), 0.194},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (uint32_t chosen = 0; integrator_names[chosen]; chosen++)
            assert_within_2_percent(seen_through(cases[i].solids, 5, chosen), cases[i].radiance);
}

static void a_camera_inside_a_solid_sees_its_absorption(void **state) {
    (void)state;
    double through_one_face = 1 - pow(0.33 / 2.33, 2);
    assert_within_2_percent(seen_through(SLAB(100, 2, 0, TEA), 0.5, INTEGRATOR_AUTO),
                            exp(-1.5) * through_one_face);
    // A camera ray ignores the back of this one, and so all of it.
    assert_within_2_percent(
        seen_through(SLAB(100, 2, 0,
                          "{'type': 'glass', 'single_sided': true,"
                          "'attenuation_color': 0.5, 'attenuation_distance': 1}"),
                     0.5, INTEGRATOR_AUTO),
        1.0);
    scene s = scene_from_json(
        SETTINGS "'camera': {'eye': [0, 0.5, 0], 'target': [0, -9, 0], 'fov': 1, 'up': [1, 0, 0]},"
                 "'objects': [" SLAB(
                     100, 2, 0, TEA) ", {'type': 'quad', 'size': 4,"
                                     "'position': [0, -0.5, 0], 'material': {'type': 'emitter'}}]");
    assert_within_2_percent(mean_radiance(s).x, exp(-1.0));
}

static void an_emitter_inside_a_solid_loses_only_what_is_reflected(void **state) {
    (void)state;
    assert_within_2_percent(seen_through(SLAB(500, 4, -2, GLASS), 5, INTEGRATOR_AUTO), 0.96);
}

static void lights_shine_through_panes(void **state) {
    (void)state;
    static const struct {
        const char *objects;
        double radiance;
    } cases[] = {
        {SUN, 0.159},
        {POINT, 0.159},
        {SUN "," SHEET, 0.153},
        {SUN "," SLAB(10, 0.01, 1, GLASS), 0.147},
        {POINT "," SLAB(10, 0.01, 1, GLASS), 0.147},
        {SPOT "," SLAB(10, 0.01, 1, GLASS), 0.147},
        {BALL_LAMP "," SLAB(10, 0.01, 1, GLASS), 0.147},
        {SUN "," SLAB(10, 0.5, 1, TEA), 0.1528 * 0.6065},
        {POINT ", {'type': 'sphere', 'radius': 0.3, 'position': [0, 2, 0], 'material':"
               "{'type': 'glass', 'thin': true}}",
         0.153},
        {POINT ", {'type': 'sphere', 'radius': 0.3, 'position': [0, 2, 0], 'material':"
               "{'type': 'glass', 'thin': true, 'emission': 1e-4}}",
         0.153},
        {POINT "," BALL(0.3, 0, GLASS), 0.153},
        {POINT "," BALL(0.3, 0.1, GLASS) "," BALL(0.29, 0.1, AIR), 0.147},
        // The camera and the floor are both in this one.
        {SUN "," SLAB(10, 2, 0, GLASS), 0.153 / (1.5 * 1.5)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_within_2_percent(mean_radiance(floor_under(cases[i].objects)).x, cases[i].radiance);
}

static void a_sun_does_not_shine_straight_through_a_lens(void **state) {
    (void)state;
    assert_near(mean_radiance(floor_under(SUN "," BALL(0.1, 0.03, GLASS))).x, 0, 0);
}

static void a_lamp_in_a_bulb_is_as_bright_far_from_the_origin(void **state) {
    (void)state;
    double means[2];
    for (int far = 0; far < 2; far++) {
        int x = 100 * far;
        means[far] =
            mean_radiance(
                scene_from_json(
                    SETTINGS
                    "'camera': {'type': 'orthographic', 'eye': [%d.2, 1, 2], 'target': [%d.2, 0, "
                    "0],"
                    "'height': 0.05}, 'objects': [{'type': 'group', 'position': [%d, 0, 0], "
                    "'objects': ["
                    "{'type': 'quad', 'size': 4}, {'type': 'sphere', 'position': [0, 0.1, 0],"
                    "'radius': 0.07, 'material': {'type': 'glass', 'thin': true}},"
                    "{'type': 'sphere', 'position': [0, 0.1, 0], 'radius': 0.04,"
                    "'material': {'type': 'emitter'}}]}]",
                    x, x, x))
                .x;
    }
    assert_within_2_percent(means[1], means[0]);
}

// Scattered rays find these lights too, so the plain integrator has the right answer.
static void light_through_glass_is_counted_once(void **state) {
    (void)state;
    const char *const glasses[] = {
        SHEET, SLAB(10, 0.5, 1, GLASS), SLAB(10, 0.5, 1, "{'type': 'glass', 'emission': 0.1}"),
        SHEET "," SLAB(1, 0.2, 1.5, "{'type': 'glass', 'emission': 1, 'emits_both_sides': true}"),
        "{'type': 'sphere', 'radius': 0.4, 'position': [0.1, 1, 0], 'material':" GLASS "}"};
    for (size_t i = 0; i < 2 * COUNT_OF(glasses); i++) {
        char objects[512];
        snprintf(objects, sizeof objects,
                 "%s, {'type': 'disk', 'radius': 1, 'position': [0, 2, 0], 'target': [0, 0, 0],"
                 "'material': {'type': 'emitter'}}",
                 glasses[i / 2]);
        double means[2];
        for (uint32_t chosen = 0; chosen < 2; chosen++) {
            scene s = floor_under(objects);
            s.settings.integrator = chosen;
            s.settings.samples = 1024;
            s.environment.kind = i % 2 ? ENVIRONMENT_STUDIO : ENVIRONMENT_NONE;
            means[chosen] = mean_radiance(s).x;
        }
        assert_near(means[0] / means[1], 1, 0.01);
    }
}

#define FLINT "{'type': 'glass', 'dispersion': 10}"

// Head-on, a slab passes 2n / (n² + 1). This is the mean over a channel's band, by Cauchy's
// equation.
static double passed_by_flint(double middle_wavelength) {
    double sum = 0;
    for (int step = 0; step < 100; step++) {
        double ior = 1.5 + 0.25 * (523655 / pow(middle_wavelength + step - 49.5, 2) - 1.5168);
        sum += 2 * ior / (ior * ior + 1);
    }
    return sum / 100;
}

// Only light sampling finds the sun. Scattered rays find the large lamp too, and share it with
// that.
static void each_channel_has_its_own_index_and_is_counted_once(void **state) {
    (void)state;
    static const char *const lights[] = {
        SUN, "{'type': 'disk', 'radius': 0.5, 'position': [0, 2, 0], 'rotation': [180, 0, 0], "
             "'material': {'type': 'emitter'}}"};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        char objects[512];
        snprintf(objects, sizeof objects, "%s," SLAB(10, 0.001, 1, FLINT), lights[i]);
        double bare = mean_radiance(floor_under(lights[i])).x;
        dvec3 seen = d3_scale(mean_radiance(floor_under(objects)), 1 / bare);
        assert_near(seen.x, passed_by_flint(615), 0.008);
        assert_near(seen.y, passed_by_flint(545), 0.008);
        assert_near(seen.z, passed_by_flint(465), 0.008);
    }
}

static void dispersion_keeps_a_furnace_white(void **state) {
    (void)state;
    static const char *const solids[] = {
        BALL(1, 0, FLINT), BALL(1, 0, FLINT) "," BALL(0.5, 0, ICE),
        BALL(1, 0, "{'type': 'glass', 'dispersion': 5, 'roughness': 0.3}")};
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        dvec3 seen = mean_radiance(scene_from_json(
            "'render': {'size': [16, 16], 'spp': 128}, 'environment': [1, 1, 1], 'objects': [%s],"
            "'camera': {'eye': [0, 2, 5], 'target': [0, 2, 0], 'fov': 18}",
            solids[i]));
        assert_near(d3_length(d3_sub(seen, d3(1, 1, 1))), 0, 0.025);
    }
}

static void a_leaf_passes_light_and_wax_absorbs_it(void **state) {
    (void)state;
    assert_within_2_percent(
        seen_through("{'type': 'quad', 'size': 1, 'material': {'color': 0, 'diffuse_transmission': "
                     "0.5, 'diffuse_transmission_color': 0.6}}",
                     5, INTEGRATOR_AUTO),
        0.3);
    // Diffuse light that crosses a unit of optical depth keeps 2 E₃(1) of itself.
    assert_within_2_percent(seen_through(SLAB(50, 0.1, -2.9,
                                              "{'diffuse_transmission': 1, 'attenuation_color': "
                                              "0.36787944, 'attenuation_distance': 0.1}"),
                                         5, INTEGRATOR_AUTO),
                            0.21938);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_refract_against_each_other_and_keep_their_absorption),
        cmocka_unit_test(a_camera_inside_a_solid_sees_its_absorption),
        cmocka_unit_test(an_emitter_inside_a_solid_loses_only_what_is_reflected),
        cmocka_unit_test(lights_shine_through_panes),
        cmocka_unit_test(a_sun_does_not_shine_straight_through_a_lens),
        cmocka_unit_test(a_lamp_in_a_bulb_is_as_bright_far_from_the_origin),
        cmocka_unit_test(light_through_glass_is_counted_once),
        cmocka_unit_test(each_channel_has_its_own_index_and_is_counted_once),
        cmocka_unit_test(dispersion_keeps_a_furnace_white),
        cmocka_unit_test(a_leaf_passes_light_and_wax_absorbs_it),
    };
    return run_device_tests(tests, argc, argv);
}
