// Ground truth, figures and early stopping, against values that can be worked out by hand.
#include "render/renderer_state.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

#define FROM_ABOVE "'camera': {'type': 'orthographic', 'eye': [0, 9, 0], 'target': [0, 0, 0], "

static vec4 rgba_at(const image *picture, uint32_t x, uint32_t y) {
    return ((const vec4 *)picture->pixels)[y * picture->width + x];
}

static double mean_alpha(const image *picture) {
    double sum = 0;
    for (uint32_t i = 0; i < picture->width * picture->height; i++)
        sum += rgba_at(picture, i, 0).w;
    return sum / (picture->width * picture->height);
}

static void maps_describe_a_distant_sphere(void **state) {
    (void)state;
    scene s = scene_from_json("'render': {'size': [15, 9], 'spp': 1}, 'camera': {'eye': [5000, 0, "
                              "4], 'target': [5000, 0, 0],"
                              "'fov': 40, 'aperture': 1}, 'objects': [{'type': 'sun_light'}, "
                              "{'type': 'sphere', 'radius': 1,"
                              "'position': [5000, 0, 0], 'material': {'color': [0.1, 0.2, 0.3]}}]");
    renderer *r = renderer_with(&s);
    image picture = render_loaded(r, &s);
    float depth[15 * 9], distance[15 * 9];
    vec3 normal[15 * 9], albedo[15 * 9], position[15 * 9];
    uint32_t id[15 * 9];
    failure why = {0};
    caller_array into[CHANNEL_COUNT] = {{.data = depth},  {.data = distance}, {.data = normal},
                                        {.data = albedo}, {.data = position}, {.data = id}};
    assert_ok(renderer_read(r, into, NULL, &why), why);
    assert_near(depth[4 * 15 + 7], 3, 1e-5);
    assert_int_equal(id[0], 0);
    for (uint32_t i = 0; i < COUNT_OF(id); i++) {
        vec3 from_eye = v3_sub(position[i], v3(5000, 0, 4));
        assert_int_equal(id[i], depth[i] > 0 ? 2 : 0);
        assert_near(distance[i], id[i] ? v3_length(from_eye) : 0, 1e-3);
        assert_near(depth[i], id[i] ? -from_eye.z : 0, 1e-4);
        assert_near(v3_dot(normal[i], v3_add(from_eye, v3(0, 0, 4))), id[i] != 0, 1e-3);
        assert_near(albedo[i].z, id[i] ? 0.3 : 0, 1e-6);
    }
    image_free(&picture);
    renderer_destroy(r);
    scene_free(&s);
}

static void alpha_is_coverage_and_edges_keep_their_colour(void **state) {
    (void)state;
    scene s = scene_from_json(
        "'render': {'size': [32, 32], 'spp': 64, 'transparent': true}," FROM_ABOVE "'height': 4},"
        "'environment': {'type': 'constant', 'color': [0, 9, 0]}, 'objects': [{'type': 'disk',"
        "'radius': 1, 'material': {'unlit': true, 'color': [0.9, 0.2, 0.1]}}]");
    renderer *r = renderer_with(&s);
    image linear = render_loaded(r, &s), shown = {0};
    failure why = {0};
    assert_ok(renderer_read_image(r, PIXELS_RGBA8,
                                  &(render_settings){.exposure = 0, .tonemap = TONEMAP_NONE},
                                  &shown, &why),
              why);
    assert_near(mean_alpha(&linear), PI / 16, 5e-4);
    const uint32_t *bytes = shown.pixels;
    for (uint32_t i = 0; i < 32 * 32; i++) {
        vec4 pixel = rgba_at(&linear, i, 0);
        assert_near(pixel.y, 0.2 * pixel.w, 1e-6);
        assert_near(bytes[i] >> 24, 255 * pixel.w, 0.51);
        assert_int_equal(bytes[i] & 0xffffff, pixel.w > 0 ? bytes[16 * 32 + 16] & 0xffffff : 0);
    }
    image_free(&linear);
    image_free(&shown);
    renderer_destroy(r);
    scene_free(&s);
}

// A ball hides cos³ of the angle from its axis of an even sky. The sun adds a hard shadow.
static void the_ground_shows_the_share_of_light_that_is_blocked(void **state) {
    (void)state;
    const struct {
        double sun, x, shadow;
    } cases[] = {
        {0, 1.5, 0.17068}, {PI * sqrt(2), 1.5, 1.17068 / 2}, {PI * sqrt(2), -1.5, 0.17068 / 2}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        scene s = scene_from_json(
            "'render': {'size': [4, 4], 'spp': 512, 'ground': true}, 'camera': {'type':"
            "'orthographic', 'eye': [%g, 9, 0], 'target': [%g, 0, 0], 'height': 0.01}, "
            "'environment':"
            "{'type': 'constant', 'color': 1}, 'objects': [{'type': 'sphere', 'radius': 1},"
            "{'type': 'sun_light', 'direction': [1, -1, 0], 'intensity': %g}]",
            cases[i].x, cases[i].x, cases[i].sun);
        image opaque = render_scene(&s);
        s.settings.transparent = true;
        image clear = render_scene(&s);
        assert_near(mean_color(&opaque).y, 1 - cases[i].shadow, 0.004);
        assert_near(mean_alpha(&clear), cases[i].shadow, 0.004);
        assert_near(mean_color(&clear).y, 0, 0);
        image_free(&opaque);
        image_free(&clear);
        scene_free(&s);
    }
}

static void wires_are_as_wide_as_asked(void **state) {
    (void)state;
    // Only the square's diagonal is in view, from corner to corner.
    scene s = scene_from_json(
        "'render': {'size': [32, 32], 'spp': 64, 'wireframe': 2}, 'camera': {'eye': [0, 1, 0],"
        "'target': [0, 0, 0], 'fov': 60}, 'environment': {'type': 'constant', 'color': 1}");
    mesh square = mesh_of_grid(1, 1);
    add_instance(&s, add_meshes(&s, &square, 1))->pose.scale = d3(3, 3, 3);
    double wire = 1 - pow(1 - sqrt(2) / 32, 2);
    assert_near(mean_radiance(s).x, 0.7 * (1 - wire) + 0.02 * wire, 1e-3);
}

static void clay_replaces_materials_but_not_lamps(void **state) {
    (void)state;
    const char *materials[] = {"{'type': 'glass'}", "{'color': [1, 0, 0]}",
                               "{'type': 'emitter', 'emission': 3}"};
    for (uint32_t i = 0; i < COUNT_OF(materials); i++) {
        scene s = scene_from_json("'render': {'size': [4, 4], 'spp': 4, 'clay': true}," FROM_ABOVE
                                  "'height': 1},"
                                  "'environment': {'type': 'constant', 'color': 1},"
                                  "'objects': [{'type': 'quad', 'size': 4, 'material': %s}]",
                                  materials[i]);
        assert_near(mean_radiance(s).z, i < 2 ? 0.5 : 3, 1e-4);
    }
}

static void converged_pixels_cost_nothing(void **state) {
    (void)state;
    scene s = scene_from_json("'render': {'size': [21, 10], 'spp': 100000, 'noise': 0.01},"
                              "'environment': {'type': 'constant', 'color': 0.5}");
    renderer *r = renderer_with(&s);
    image picture = render_loaded(r, &s);
    assert_int_equal(renderer_get_stats(r).rays, 21 * 10 * 16);
    assert_near(mean_color(&picture).x, 0.5, 1e-6);
    image_free(&picture);
    renderer_destroy(r);
    scene_free(&s);
}

static uint32_t add_polished_metal(scene *s) {
    scene_material metal = {"polished", NO_INDEX, .values = material_default()};
    metal.values.metallic = 1;
    metal.values.roughness = 0.2f;
    assert_true(ARRAY_PUSH(s->materials, metal));
    return s->materials.count - 1;
}

static scene busy_figure(void) {
    scene s = busy_scene();
    s.settings.width = testing_gpu() ? 1001 : 41;
    s.settings.height = testing_gpu() ? 563 : 27;
    s.settings.samples = 70;
    s.settings.transparent = s.settings.ground = true;
    s.settings.wireframe = 0.5f;
    scene_object *mirror = add_shape(&s, SHAPE_box, d3(0, 0.2, 1.5), 1);
    mirror->catcher = true;
    mirror->material = add_polished_metal(&s);
    return s;
}

// A guide would learn from other paths, once some pixels have stopped.
static void pixels_that_never_stop_get_the_samples_of_a_full_render(void **state) {
    (void)state;
    scene s = busy_figure();
    s.settings.integrator = INTEGRATOR_PLAIN;
    renderer *r = renderer_with(&s);
    image full = render_loaded(r, &s);
    uint64_t full_rays = renderer_get_stats(r).rays;
    s.settings.noise = 0.04f;
    image expected = render_loaded(r, &s);
    uint64_t rays = renderer_get_stats(r).rays;
    uint32_t live = r->film.progress.live_pixels, pixels = full.width * full.height, same = 0;
    assert_true(rays < full_rays && live > 0 && live < pixels);
    for (uint32_t i = 0; i < pixels; i++)
        same += v3_equal(pixel_at(&full, i % full.width, i / full.width),
                         pixel_at(&expected, i % full.width, i / full.width));
    assert_true(same >= live);
    image_free(&full);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

static void early_stopping_and_figures_do_not_depend_on_the_waves(void **state) {
    (void)state;
    scene s = busy_figure();
    s.settings.noise = 0.04f;
    renderer *r = renderer_with(&s);
    image expected = render_loaded(r, &s), cut = {0};
    uint64_t rays = renderer_get_stats(r).rays;
    failure why = {0};
    assert_ok(renderer_begin(r, &s, &(picture_desc){0}, &why), why);
    for (uint32_t done = 0; done < 70; done = renderer_get_stats(r).samples)
        assert_ok(renderer_advance(r, &(render_goal){minu(done + 7, 70), .slice = ONE_WAVE}, &why),
                  why);
    assert_ok(renderer_read_image(r, PIXELS_RGBA32F, NULL, &cut, &why), why);
    assert_same_bytes(&expected, &cut);
    assert_int_equal(renderer_get_stats(r).rays, rays);
    image_free(&cut);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_describe_a_distant_sphere),
        cmocka_unit_test(alpha_is_coverage_and_edges_keep_their_colour),
        cmocka_unit_test(the_ground_shows_the_share_of_light_that_is_blocked),
        cmocka_unit_test(wires_are_as_wide_as_asked),
        cmocka_unit_test(clay_replaces_materials_but_not_lamps),
        cmocka_unit_test(converged_pixels_cost_nothing),
        cmocka_unit_test(pixels_that_never_stop_get_the_samples_of_a_full_render),
        cmocka_unit_test(early_stopping_and_figures_do_not_depend_on_the_waves),
    };
    return run_device_tests(tests, argc, argv);
}
