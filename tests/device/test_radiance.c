// Scenes whose radiance is known without rendering them.
#include <stdio.h>

#include "tests/support/render.h"
#include "tests/support/render_rays.h"
#include "tests/support/render_scenes.h"

#define assert_within(actual, expected, share) assert_near(actual, expected, (share) * (expected))

// A close look at the origin of a white floor, under `objects`. It shows irradiance / pi.
static scene floor_under(const char *objects) {
    return scene_from_json(
        "'render': {'size': [16, 16], 'spp': %u, 'bounces': 1},"
        "'camera': {'type': 'orthographic', 'eye': [0, 0.01, 0.01], 'height': 1e-3},"
        "'materials': {'lamp': {'type': 'emitter', 'emission': 3}},"
        "'objects': [{'type': 'quad', 'size': 100, 'material': {'color': 1}}, %s]",
        testing_gpu() ? 1024 : 128, objects);
}

static double irradiance_under(const char *objects) {
    return M_PI * mean_radiance(floor_under(objects)).x;
}

// Straight down, through `objects`, at a white sky.
static scene looking_down_at(const char *objects) {
    return scene_from_json(
        "'render': {'size': [16, 16], 'spp': 128}, 'environment': [1, 1, 1], 'objects': [%s],"
        "'camera': {'type': 'orthographic', 'eye': [0, 5, 0], 'up': [0, 0, 1], 'height': 0.01}",
        objects);
}

static double seen_through(const char *objects) {
    return mean_radiance(looking_down_at(objects)).x;
}

static void white_things_vanish_in_a_furnace(void **state) {
    (void)state;
    const char *looks[] = {"'type': 'diffuse'",
                           "'type': 'plastic'",
                           "'type': 'metal', 'roughness': 0",
                           "'type': 'metal', 'roughness': 0.7",
                           "'type': 'glass'",
                           "'type': 'glass', 'roughness': 0.4",
                           "'type': 'glass', 'roughness': 0.3, 'thin': true",
                           "'clearcoat': 1, 'clearcoat_roughness': 0.2",
                           "'sheen_color': 1, 'sheen_roughness': 0.4",
                           "'type': 'metal', 'anisotropy': 0.7",
                           "'type': 'metal', 'iridescence': 1",
                           "'type': 'plastic', 'diffuse_transmission': 0.5",
                           "'opacity': 0.5"};
    for (uint32_t look = 0; look < COUNT_OF(looks); look++)
        for (uint32_t shape = 0; shape <= SHAPE_COUNT; shape++) {
            scene s = scene_from_json(
                "'render': {'size': [16, 16], 'spp': %u, 'bounces': 500}, 'environment': [1, 1, 1],"
                "'camera': {'eye': [2, 4, 3], 'fov': 14}, 'materials': {'m': {%s, 'color': 1}}",
                testing_gpu() ? 1024 : 32, looks[look]);
            mesh ball = mesh_of_ball(6);
            uint32_t model_index = add_meshes(&s, &ball, 1);
            if (shape < SHAPE_COUNT)
                add_shape(&s, (shape_kind)shape, d3(0, 0, 0), 1.5)->material = 0;
            else
                add_instance(&s, model_index)->material = 0;
            double seen = mean_radiance(s).x;
            if (fabs(seen - 1.0) > 0.025)
                fail_msg("shape %u of {%s} shows %g", shape, looks[look], seen);
        }
}

// Walls that emit 1 and reflect half show 1 + 1/2 + 1/4 + ..., a term for each bounce.
static void each_bounce_adds_a_term_in_a_glowing_room(void **state) {
    (void)state;
    const char *rooms[] = {"sphere", "box", "cylinder"};
    const uint32_t bounces[] = {0, 1, 2, 50};
    for (uint32_t room = 0; room < COUNT_OF(rooms); room++)
        for (uint32_t i = 0; i < COUNT_OF(bounces); i++) {
            scene s = scene_from_json(
                "'render': {'size': [16, 16], 'spp': 64, 'bounces': %u},"
                "'camera': {'eye': [0.2, 0.1, 0.5], 'fov': 100}, 'objects': [{'type': '%s', 'size':"
                "[2, 3, 4], 'material': {'color': 0.5, 'emission': 1, 'emits_both_sides': true}}]",
                bounces[i], rooms[room]);
            assert_within(mean_radiance(s).x, 2.0 - pow(0.5, bounces[i]), 0.01);
        }
}

static void suns_give_their_irradiance(void **state) {
    (void)state;
    assert_within(irradiance_under("{'type': 'sun_light'}"), 1.0, 1e-4);
    assert_within(irradiance_under("{'type': 'sun_light', 'angle': 0}"), 1.0, 1e-4);
    assert_within(irradiance_under("{'type': 'sun_light', 'angle': 90}"), 1.0, 1e-3);
    assert_within(
        irradiance_under("{'type': 'sun_light', 'direction': [4, -3, 0], 'intensity': 2}"), 1.2,
        1e-3);
    assert_true(irradiance_under("{'type': 'sun_light', 'direction': [0, 1, 0]}") == 0.0);
}

static void points_and_spots_fall_off(void **state) {
    (void)state;
    // From here the floor's origin is 5 away, and 36.87 degrees off the vertical.
    const char *place = "'position': [3, 4, 0], 'intensity': 50";
    double full = 50 * 0.8 / 25, fade = (0.8 - cos(radians(45))) / (1 - cos(radians(45)));
    const struct {
        const char *keys;
        double irradiance;
    } lights[] = {{"'point_light'", full},
                  {"'spot_light', 'target': [0, 0, 0]", full},
                  {"'spot_light', 'angle': 45, 'inner_angle': 38", full},
                  {"'spot_light', 'angle': 45", full * fade * fade},
                  {"'spot_light', 'angle': 36", 0.0}};
    for (uint32_t i = 0; i < COUNT_OF(lights); i++) {
        char object[256];
        snprintf(object, sizeof object, "{%s, 'type': %s}", place, lights[i].keys);
        assert_within(irradiance_under(object), lights[i].irradiance, 1e-3);
    }
}

static void lights_of_all_kinds_add_up(void **state) {
    (void)state;
    // A sphere gives pi * radiance * (radius / distance)^2 * cosine.
    double sum = 0.5 + 50 * 0.8 / 25 + M_PI * 3 * (4.0 / 25) * 0.6;
    assert_within(
        irradiance_under(
            "{'type': 'sun_light', 'intensity': 0.5},"
            "{'type': 'point_light', 'position': [3, 4, 0], 'intensity': 50},"
            "{'type': 'point_light', 'position': [0, -4, 0], 'intensity': 9},"
            "{'type': 'sphere', 'position': [-4, 3, 0], 'radius': 2, 'material': 'lamp'}"),
        sum, 0.01);
}

static bool keep_last(void *context, const placement *placed) {
    *(placement *)context = *placed;
    return true;
}

// The cosine-weighted share of the sky above the origin that the scene's last object covers.
static double sky_covered(const scene *s) {
    const uint32_t count = 20000;
    placement last = {0};
    assert_true(scene_visit(s, 0, s->objects.count, keep_last, &last));
    uint32_t hits = 0;
    for (uint32_t i = 0; i < count; i++) {
        double ring = sqrt((i + 0.5) / count), turn = i * M_PI * (3 - sqrt(5));
        dvec3 direction = d3(ring * cos(turn), sqrt(1 - ring * ring), ring * sin(turn));
        hits += exact_distance(s, &last, d3(0, 0, 0), direction, 0) < INFINITY;
    }
    return (double)hits / count;
}

static void emitters_give_light_by_their_solid_angle(void **state) {
    (void)state;
    const pose poses[] = {{{0.3, 2, 0.2}, {180, 0, 0}, .scale = {1, 1, 1}},
                          {{0.3, 2, 0.2}, {160, 30, 10}, .scale = {2, 0.4, 0.7}},
                          {{0.1, 1, 0.2}, {170, 70, 0}, .scale = {-3, 0.3, 1}}};
    for (uint32_t shape = 0; shape <= SHAPE_COUNT; shape++)
        for (uint32_t i = 0; i < COUNT_OF(poses); i++) {
            scene s = floor_under("{'type': 'group'}");
            // An empty first part makes the ball the second part of a shared tree.
            mesh parts[] = {mesh_of_loose(3, 3), mesh_of_ball(4)};
            uint32_t model_index = add_meshes(&s, parts, 2);
            scene_object *lamp = shape < SHAPE_COUNT
                                     ? add_shape(&s, (shape_kind)shape, d3(0, 0, 0), 2)
                                     : add_instance(&s, model_index);
            lamp->pose = poses[i];
            lamp->material = 0;
            double expected = 3 * sky_covered(&s);
            assert_true(expected > 0.2);
            assert_within(mean_radiance(s).x, expected, 0.015);
        }
}

static void emission_leaves_the_front_alone(void **state) {
    (void)state;
    assert_true(irradiance_under("{'type': 'disk', 'position': [0, 1, 0], 'material': 'lamp'}") ==
                0);
    // A disk gives pi * radiance * r^2 / (r^2 + h^2).
    assert_within(irradiance_under("{'type': 'disk', 'position': [0, 1, 0], 'material': {'type': "
                                   "'emitter', 'emits_both_sides': true}}"),
                  M_PI * 0.2, 0.005);
    assert_true(seen_through("{'type': 'quad', 'material': {'type': 'emitter'}}") == 1.0);
    assert_true(seen_through("{'type': 'quad', 'rotation': [180, 0, 0], 'material': {'type': "
                             "'emitter'}}") == 0.0);
}

static void only_camera_rays_pass_the_back_of_a_single_sided_surface(void **state) {
    (void)state;
    for (uint32_t variant = 0; variant < 8; variant++) {
        bool from_behind = variant & 1, mirrored = variant & 2, is_mesh = variant & 4;
        scene s =
            looking_down_at("{'type': 'group', 'material': {'color': 0, 'single_sided': true}}");
        mesh sheet = mesh_of_grid(3, 3);
        uint32_t model_index = add_meshes(&s, &sheet, 1);
        scene_object *object =
            is_mesh ? add_instance(&s, model_index) : add_shape(&s, SHAPE_quad, d3(0, 0, 0), 2);
        object->parent = 0;
        object->pose.rotation.x = from_behind ? 180 : 0;
        object->pose.scale.x = mirrored ? -1 : 1;
        assert_true(mean_radiance(s).x == from_behind);
    }
    assert_true(irradiance_under("{'type': 'sun_light'}, {'type': 'quad', 'position': [0, 1, 0], "
                                 "'material': {'single_sided': true}}") == 0.0);
}

static void opacity_thins_shadows_sight_and_emission(void **state) {
    (void)state;
    assert_within(irradiance_under("{'type': 'sun_light'}, {'type': 'quad', 'position': [0, 1, 0], "
                                   "'material': {'opacity': 0.25}}"),
                  0.75, 0.015);
    assert_within(
        irradiance_under("{'type': 'sun_light'}, {'type': 'sphere', 'position': [0, 1, 0],"
                         "'material': {'opacity': 0.25}}"),
        0.75 * 0.75, 0.02);
    assert_within(irradiance_under("{'type': 'sun_light'}, {'type': 'quad', 'position': [0, 1, 0], "
                                   "'material': {'opacity': 0.25, 'alpha_cutoff': 0.5}}"),
                  1.0, 1e-4);
    assert_within(seen_through("{'type': 'box', 'material': {'color': 0, 'opacity': 0.25}}"),
                  0.75 * 0.75, 0.02);
    assert_within(irradiance_under("{'type': 'disk', 'position': [0, 1, 0], 'target': [0, 0, 0],"
                                   "'material': {'type': 'emitter', 'opacity': 0.25}}"),
                  M_PI * 0.2 * 0.25, 0.015);
}

static void glass_absorbs_by_distance(void **state) {
    (void)state;
    // Each face reflects 4%, and the light goes back and forth between them.
    double kept = 0.25, face = 0.04;
    assert_within(seen_through("{'type': 'box', 'size': 2, 'material': {'type': 'glass', "
                               "'attenuation_color': 0.5, 'attenuation_distance': 1}}"),
                  face + (1 - face) * (1 - face) * kept / (1 - face * kept), 0.01);
}

static void no_bounce_shows_only_what_shines(void **state) {
    (void)state;
    scene lit = floor_under("{'type': 'sun_light'}"), sky = looking_down_at("");
    lit.settings.bounces = sky.settings.bounces = 0;
    assert_true(mean_radiance(lit).x == 0.0);
    assert_true(mean_radiance(sky).x == 1.0);
}

static void clamping_limits_a_path_and_keeps_its_hue(void **state) {
    (void)state;
    scene s =
        looking_down_at("{'type': 'quad', 'material': {'color': 0, 'emission': [80, 40, 0]}}");
    s.settings.clamp = 10.0f;
    dvec3 seen = mean_radiance(s);
    assert_near(seen.x, 10.0, 1e-4);
    assert_near(seen.y, 5.0, 1e-4);
}

// The convention, inverted: u = 0.5 + atan2(x, -z) / 2 pi, and the top row is +y.
static dvec3 texel_direction(const image *map, uint32_t index) {
    uint32_t column = index % map->width, row = index / map->width;
    double turn = 2 * M_PI * ((column + 0.5) / map->width - 0.5);
    double down = M_PI * (row + 0.5) / map->height;
    return d3(sin(down) * sin(turn), cos(down), -sin(down) * cos(turn));
}

static const image *add_environment(scene *s, uint32_t width, uint32_t height) {
    scene_image map = {0};
    failure why = {0};
    assert_ok(image_create(&map.image, width, height, PIXELS_RGBA32F, &why), why);
    assert_true(ARRAY_PUSH(s->images, map));
    s->environment.kind = ENVIRONMENT_IMAGE;
    s->environment.image = s->images.count - 1;
    return &s->images.items[s->environment.image].image;
}

static dvec3 map_to_world(const scene *s, dvec3 direction) {
    pose turned = pose_identity();
    turned.rotation.y = s->environment.rotation;
    dvec3 d = affine_vector(pose_to_affine(turned), direction);
    return s->up == UP_Y ? d : d3(d.x, -d.z, d.y);
}

static void environments_face_the_right_way(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 12; i++) {
        scene s = scene_from_json("'render': {'size': [2, 2], 'spp': 1}, 'up': '%c',"
                                  "'camera': {'eye': [1, 1, 1], 'fov': 0.01}",
                                  i & 1 ? 'z' : 'y');
        const image *map = add_environment(&s, 128, 64);
        for (uint32_t texel = 0; texel < map->width * map->height; texel++) {
            vec3 d = d3_to_float(texel_direction(map, texel));
            ((vec4 *)map->pixels)[texel] = v4(1 + d.x, 1 + d.y, 1 + d.z, 1);
        }
        s.environment.rotation = i & 2 ? 70.0f : 0.0f;
        dvec3 wanted = d3_normalize(random_point(&seed, 1));
        s.camera.target = d3_add(s.camera.eye, map_to_world(&s, wanted));
        assert_near(d3_length(d3_sub(mean_radiance(s), d3_add(wanted, d3(1, 1, 1)))), 0.0, 0.005);
    }
}

// Most of the light is in two texels, which scattered rays alone would hardly find.
static void sampling_an_environment_is_unbiased(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 5; i++) {
        scene s = floor_under("{'type': 'group'}");
        uint32_t width = i == 4 ? 1100 : 64, height = width / 2, texels = width * height;
        const image *map = add_environment(&s, width, height);
        s.up = i & 1 ? UP_Z : UP_Y;
        s.environment.rotation = i & 2 ? 40.0f : 0.0f;
        s.environment.intensity = 2.0f;
        double expected = 0.0;
        for (uint32_t texel = 0; texel < texels; texel++) {
            dvec3 d = texel_direction(map, texel);
            bool sun = texel == height / 4 * width + width / 2 || texel == height * 2 / 5 * width;
            float value = sun ? (float)texels : d.x > 0 ? 0.5f : 0.0f;
            ((vec4 *)map->pixels)[texel] = v4(value, value, value, 1);
            double solid_angle = 2 * M_PI * M_PI / texels * sqrt(1 - d.y * d.y);
            expected += 2 * value * solid_angle * fmax(map_to_world(&s, d).y, 0) / M_PI;
        }
        s.settings.samples *= 8;
        assert_within(mean_radiance(s).x, expected, 0.01);
    }
}

static void a_sky_blends_with_height(void **state) {
    (void)state;
    scene s = floor_under("{'type': 'group'}");
    s.environment = (environment){ENVIRONMENT_SKY, {1, 0, 1}, {0, 1, 1}, NO_INDEX, .intensity = 1};
    // Under cosine weighting the mean height is 2/3.
    assert_near(d3_length(d3_sub(mean_radiance(s), d3(5.0 / 6, 1.0 / 6, 1))), 0.0, 1e-3);
}

static void no_nan_reaches_the_film(void **state) {
    (void)state;
    scene s = scene_from_json(
        "'render': {'size': [16, 16], 'spp': 16}, 'camera': {'eye': [0, 2, 4], 'fov': 70},"
        "'objects': [{'type': 'quad', 'size': 3}, {'type': 'point_light'},"
        " {'type': 'sphere', 'material': {'type': 'glass', 'ior': 1}},"
        " {'type': 'box', 'position': [1, 1, 0], 'material': {'emission': 1}}]");
    s.materials.items[s.materials.count - 1].values.emission = v3_all(3e38f);
    const image *map = add_environment(&s, 8, 4);
    const float values[] = {1.0f, NAN, 0.5f, INFINITY, 0.0f};
    for (uint32_t i = 0; i < 32; i++)
        ((vec4 *)map->pixels)[i] = v4(values[i % COUNT_OF(values)], 1, 1, 1);
    dvec3 seen = mean_radiance(s);
    assert_true(isfinite(seen.x) && seen.y > 0.0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_things_vanish_in_a_furnace),
        cmocka_unit_test(each_bounce_adds_a_term_in_a_glowing_room),
        cmocka_unit_test(suns_give_their_irradiance),
        cmocka_unit_test(points_and_spots_fall_off),
        cmocka_unit_test(lights_of_all_kinds_add_up),
        cmocka_unit_test(emitters_give_light_by_their_solid_angle),
        cmocka_unit_test(emission_leaves_the_front_alone),
        cmocka_unit_test(only_camera_rays_pass_the_back_of_a_single_sided_surface),
        cmocka_unit_test(opacity_thins_shadows_sight_and_emission),
        cmocka_unit_test(glass_absorbs_by_distance),
        cmocka_unit_test(no_bounce_shows_only_what_shines),
        cmocka_unit_test(clamping_limits_a_path_and_keeps_its_hue),
        cmocka_unit_test(environments_face_the_right_way),
        cmocka_unit_test(sampling_an_environment_is_unbiased),
        cmocka_unit_test(a_sky_blends_with_height),
        cmocka_unit_test(no_nan_reaches_the_film),
    };
    return run_device_tests(tests, argc, argv);
}
