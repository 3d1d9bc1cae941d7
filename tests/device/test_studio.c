// Backgrounds, catchers and lights with a radius, against values that can be worked out by hand.
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

#define CATCHER(look) "{'type': 'quad', 'size': 20, 'catcher': true, 'material': " look "}"
#define BALL "{'type': 'sphere', 'radius': 1, 'position': [0, 1, 0]}"
#define GLOWING_WALL                                                                               \
    "{'type': 'quad', 'size': 0.2, 'position': [0, 2, -2], 'target': [0, 0, 0], 'material': "      \
    "{'unlit': true, 'color': [0.8, 0.4, 0]}}"

typedef struct rgba_mean {
    dvec3 color;
    double alpha;
} rgba_mean;

// Renders a scene and frees it.
static rgba_mean mean_with_alpha(scene s) {
    image picture = render_scene(&s);
    rgba_mean mean = {mean_color(&picture), 0};
    uint32_t pixels = picture.width * picture.height;
    for (uint32_t i = 0; i < pixels; i++)
        mean.alpha += ((const vec4 *)picture.pixels)[i].w / (double)pixels;
    image_free(&picture);
    scene_free(&s);
    return mean;
}

// A close look at (x, 0, 0), from 45 degrees above and in front.
static scene look_at_floor(double x, const char *settings, double sky, const char *objects) {
    return scene_from_json(
        "'render': {'size': [8, 8], 'spp': 256, %s}, 'environment': {'color': %g}, 'objects': [%s],"
        "'camera': {'type': 'orthographic', 'eye': [%g, 0.05, 0.05], 'target': [%g, 0, 0],"
        "'height': 0.001}",
        settings, sky, objects, x, x);
}

static image display_of(const scene *s) {
    renderer *r = renderer_with(s);
    image linear = render_loaded(r, s), shown = {0};
    failure why = {0};
    assert_ok(renderer_read_image(r, PIXELS_RGBA8, NULL, &shown, &why), why);
    image_free(&linear);
    renderer_destroy(r);
    return shown;
}

static void a_background_colour_is_shown_as_picked_and_lights_nothing(void **state) {
    (void)state;
    scene s = scene_from_json(
        "'render': {'size': [16, 16], 'spp': 4, 'background': '#ff8020'}, 'environment': [2, 1, 3],"
        "'camera': {'eye': [0, 0, 9]}, 'objects': [{'type': 'sphere', 'radius': 2, 'material': "
        "'metal'}],"
        "'materials': {'metal': {'type': 'metal'}}");
    vec3 picked = s.settings.background;
    for (uint32_t curve = 0; curve < TONEMAP_COUNT; curve++) {
        s.settings.tonemap = curve;
        s.settings.exposure = (float)curve - 2;
        s.settings.background = picked;
        image with = display_of(&s);
        s.settings.background = v3_all(FIELD_UNSET);
        image without = display_of(&s);
        const uint32_t *bytes = with.pixels, middle = 8 * 16 + 8;
        assert_int_equal(bytes[0], 0xff2080ff);
        assert_int_equal(bytes[middle], ((const uint32_t *)without.pixels)[middle]);
        image_free(&with);
        image_free(&without);
    }
    scene_free(&s);
}

static void a_background_colour_fills_what_alpha_leaves(void **state) {
    (void)state;
    for (int transparent = 0; transparent < 2; transparent++) {
        scene s =
            scene_from_json("'render': {'size': [32, 32], 'spp': 64, 'background': [0, 0.5, 0]}, "
                            "'environment': [9, 9, 9],"
                            "'camera': {'type': 'orthographic', 'eye': [0, 9, 0], 'height': 4},"
                            "'objects': [{'type': 'disk', 'radius': 1, 'material': {'unlit': true, "
                            "'color': [1, 0, 0]}}]");
        s.settings.transparent = transparent;
        rgba_mean seen = mean_with_alpha(s);
        assert_near(seen.color.x, PI / 16, 5e-4);
        assert_near(seen.color.y, transparent ? 0 : 0.5 * (1 - PI / 16), 5e-4);
        assert_near(seen.alpha, transparent ? PI / 16 : 1, 5e-4);
    }
}

// The half of the sky towards +x is white, and the other black.
static void write_half_lit_sky(void) {
    static struct {
        char header[16];
        float texels[90][180];
    } file = {.header = "Pf\n180 90\n-1.00\n"};
    for (int y = 0; y < 90; y++)
        for (int x = 90; x < 180; x++)
            file.texels[y][x] = 1;
    scratch_bytes("half.pfm", &file, sizeof file);
}

static void blur_spreads_an_edge_as_a_gaussian_and_leaves_reflections_sharp(void **state) {
    (void)state;
    write_half_lit_sky();
    const struct {
        double degrees, blur, radiance;
        const char *objects;
    } cases[] = {{0, 10, 0.5, ""},
                 {10, 10, 0.8413, ""},
                 {-20, 10, 0.0228, ""},
                 {-5, 5, 0.1587, ""},
                 {-5, 0, 0, ""},
                 {10, 10, 0.8413, "{'type': 'box', 'position': [0, 0, -1], 'catcher': true}"},
                 {10, 10, 1,
                  "{'type': 'box', 'position': [0, 0, -1], 'material': {'type': 'metal', 'color': "
                  "1, 'roughness': 0}}"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        scene s = scene_from_json(
            "'render': {'size': [2, 2], 'spp': 4, 'background_blur': %g}, 'objects': [%s],"
            "'environment': {'file': 'half.pfm'}, 'camera': {'eye': [0, 0, 0], 'fov': 0.1,"
            "'target': [%g, 0, -1]}",
            cases[i].blur, cases[i].objects, tan(radians(cases[i].degrees)));
        assert_near(mean_radiance(s).x, cases[i].radiance, 0.006);
    }
}

// A ball that rests on the floor hides cos³ of the angle from its axis of an even sky.
static void a_catcher_shows_the_share_of_light_that_is_blocked(void **state) {
    (void)state;
    const char *objects = CATCHER("{'color': [1, 0, 0]}") "," BALL;
    const double shadow = 0.17068;
    rgba_mean clear = mean_with_alpha(look_at_floor(1.5, "'transparent': true", 2, objects));
    assert_near(clear.alpha, shadow, 0.004);
    assert_near(clear.color.x, 0, 0);
    assert_near(mean_radiance(look_at_floor(1.5, "'background': 0.5", 2, objects)).y,
                0.5 * (1 - shadow), 0.002);
    assert_near(mean_radiance(look_at_floor(1.5, "'ground': true", 2, objects)).y, 2 * (1 - shadow),
                0.008);
}

static void a_catcher_reflects_as_much_as_its_material_does(void **state) {
    (void)state;
    const double fresnel = 0.04 + 0.96 * pow(1 - sqrt(0.5), 5);
    const struct {
        const char *objects;
        double reflectance;
    } cases[] = {
        {CATCHER("{}") "," GLOWING_WALL, 0},
        {CATCHER("{'type': 'plastic', 'roughness': 0}") "," GLOWING_WALL, fresnel},
        {CATCHER("{'clearcoat': 1}") "," GLOWING_WALL, fresnel},
        {CATCHER("{'type': 'metal', 'roughness': 0, 'color': 0.5}") "," GLOWING_WALL, 0.5011}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        double share = cases[i].reflectance;
        rgba_mean clear =
            mean_with_alpha(look_at_floor(0, "'transparent': true", 0, cases[i].objects));
        assert_near(clear.alpha, share, 0.001);
        assert_near(clear.color.x, 0.8 * share, 0.001);
        dvec3 on_white = mean_radiance(look_at_floor(0, "'background': 1", 0, cases[i].objects));
        assert_near(on_white.y, 0.4 * share + 1 - share, 0.001);
    }
}

static void an_empty_studio_is_wholly_clear(void **state) {
    (void)state;
    scene s = scene_from_json(
        "'render': {'size': [24, 16], 'spp': 16, 'transparent': true}, 'environment': 'studio',"
        "'camera': {'eye': [1, 2, 5]}, 'objects': [{'type': 'group', 'catcher': true, 'material':"
        "{'type': 'plastic'}, 'objects': [{'type': 'backdrop', 'size': 4}, {'type': 'box'}]},"
        "{'type': 'point_light', 'position': [0, 5, 0]}, {'type': 'quad', 'position': [0, 1.5, 0],"
        "'target': [0, 0, 0], 'hidden_from_camera': true, 'material': {'type': 'emitter'}}]");
    rgba_mean seen = mean_with_alpha(s);
    assert_true(seen.alpha == 0 && seen.color.x == 0);
}

static void shadows_fade_before_a_sheet_ends(void **state) {
    (void)state;
    const char *objects = CATCHER(
        "{}") ", {'type': 'sun_light'}, {'type': 'quad', 'size': 99, 'position': [0, 1, 0]}";
    const double places[] = {6.9, 8.5, 9.99}, shadows[] = {1, 0.5, 0};
    for (uint32_t i = 0; i < COUNT_OF(places); i++)
        assert_near(
            mean_with_alpha(look_at_floor(places[i], "'transparent': true", 0, objects)).alpha,
            shadows[i], 0.001);
}

static void a_catcher_lights_other_things_as_a_real_floor_does(void **state) {
    (void)state;
    scene s = scene_from_json("'render': {'size': [8, 8], 'spp': 8}, 'environment': 'studio', "
                              "'camera': {'eye': [0, 1, 5],"
                              "'target': [0, 1, 0], 'fov': 10}, 'objects': [" CATCHER(
                                  "{'color': [1, 0, 0]}") "," BALL "]");
    image caught = render_scene(&s);
    s.objects.items[0].catcher = false;
    image real = render_scene(&s);
    assert_same_bytes(&caught, &real);
    image_free(&caught);
    image_free(&real);
    scene_free(&s);
}

#define WHITE_FLOOR "{'type': 'quad', 'size': 0.2, 'material': {'color': 1}},"
#define BULB(type, radius)                                                                         \
    "{'type': '" type "', 'position': [0, 2, 0], 'intensity': 4, 'radius': " #radius "}"
// Covers all that is above it and short of x.
#define BLIND(x)                                                                                   \
    ", {'type': 'group', 'position': [" #x ", 1, 0], 'objects': [{'type': 'quad', 'size': 8, "     \
    "'position': [-4, 0, 0], 'material': {'color': 0}}]}"
#define PANE                                                                                       \
    ", {'type': 'box', 'size': [9, 0.01, 9], 'position': [0, 0.5, 0], 'material': {'type': "       \
    "'glass'}}"

static double irradiance_under(const char *objects, integrator chosen) {
    scene s = look_at_floor(0, "'bounces': 3", 0, objects);
    s.settings.integrator = chosen;
    return M_PI * mean_radiance(s).x;
}

static void a_light_with_a_radius_is_as_bright_and_casts_soft_shadows(void **state) {
    (void)state;
    const struct {
        const char *objects;
        double irradiance;
    } cases[] = {{WHITE_FLOOR BULB("point_light", 0.01), 1},
                 {WHITE_FLOOR BULB("point_light", 1.5), 1},
                 {WHITE_FLOOR BULB("point_light", 4), 0.25}, // from within, as at its surface
                 {WHITE_FLOOR BULB("point_light", 0.5) BLIND(0), 0.5},
                 {WHITE_FLOOR BULB("point_light", 0) BLIND(0.025), 0},
                 // Past a chord half way from its middle to its rim, a disk has 19.55% of its area.
                 {WHITE_FLOOR BULB("point_light", 0.1) BLIND(0.025), 0.1955},
                 {WHITE_FLOOR "{'type': 'spot_light', 'position': [0, 2, 0], 'intensity': 4, "
                              "'radius': 0.5, 'inner_angle': 20}" BLIND(0),
                  0.5}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        for (uint32_t chosen = 0; integrator_names[chosen]; chosen++)
            assert_near(irradiance_under(cases[i].objects, chosen), cases[i].irradiance, 0.005);
}

static void its_shadows_stay_soft_through_glass(void **state) {
    (void)state;
    const double passed = 0.96 * 0.96;
    assert_near(irradiance_under(WHITE_FLOOR BULB("point_light", 0.3) PANE, INTEGRATOR_AUTO),
                passed, 0.01);
    assert_near(
        irradiance_under(WHITE_FLOOR BULB("point_light", 0.1) BLIND(0.025) PANE, INTEGRATOR_AUTO),
        0.1955 * passed, 0.006);
}

static void cameras_do_not_see_it(void **state) {
    (void)state;
    scene s =
        scene_from_json("'render': {'size': [4, 4], 'spp': 4}, 'environment': [0.5, 0.5, 0.5],"
                        "'camera': {'eye': [0, 2, 4], 'target': [0, 2, 0]}, 'objects': [" BULB(
                            "point_light", 2) "]");
    assert_near(mean_radiance(s).x, 0.5, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_background_colour_is_shown_as_picked_and_lights_nothing),
        cmocka_unit_test(a_background_colour_fills_what_alpha_leaves),
        cmocka_unit_test(blur_spreads_an_edge_as_a_gaussian_and_leaves_reflections_sharp),
        cmocka_unit_test(a_catcher_shows_the_share_of_light_that_is_blocked),
        cmocka_unit_test(a_catcher_reflects_as_much_as_its_material_does),
        cmocka_unit_test(an_empty_studio_is_wholly_clear),
        cmocka_unit_test(shadows_fade_before_a_sheet_ends),
        cmocka_unit_test(a_catcher_lights_other_things_as_a_real_floor_does),
        cmocka_unit_test(a_light_with_a_radius_is_as_bright_and_casts_soft_shadows),
        cmocka_unit_test(its_shadows_stay_soft_through_glass),
        cmocka_unit_test(cameras_do_not_see_it),
    };
    return run_device_tests(tests, argc, argv);
}
