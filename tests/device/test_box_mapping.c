// Textures on meshes that have no UVs.
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

// Red rises from 0 to 1 to the right, and green downwards.
static void write_ramps(void) {
    static struct {
        char header[16];
        vec3 texels[100][100];
    } file = {.header = "PF\n100 100\n-1.0\n"};
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 100; x++)
            file.texels[99 - y][x] = v3(((float)x + 0.5f) / 100, ((float)y + 0.5f) / 100, 1);
    scratch_bytes("ramps.pfm", &file, sizeof file);
}

// 4 by 2 by 2, around (12, 1, 1). Its faces are two parts, each of half its length.
static void write_brick(void) {
    scratch_text("brick.obj",
                 "v 10 0 0\nv 10 2 0\nv 10 2 2\nv 10 0 2\nv 12 0 0\nv 12 2 0\nv 12 2 2\nv 12 0 2\n"
                 "v 14 0 0\nv 14 2 0\nv 14 2 2\nv 14 0 2\n"
                 "o left\nf 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
                 "o right\nf 5 6 10 9\nf 6 7 11 10\nf 7 8 12 11\nf 8 5 9 12\nf 9 10 11 12\n");
}

// A close look at a point of the brick, which has `keys`, from the side that it faces.
static dvec3 seen_at(dvec3 point, dvec3 normal, const char *keys, const char *lights) {
    write_ramps();
    write_brick();
    dvec3 eye = d3_add(point, normal);
    return mean_radiance(scene_from_json(
        "'render': {'size': [2, 2], 'spp': 4}, 'environment': 'none', 'camera': {'fov': 0.01, "
        "'eye': [%g, %g, %g],"
        "'target': [%g, %g, %g]}, 'objects': [{'type': 'mesh', 'file': 'brick.obj', %s}%s]",
        eye.x, eye.y, eye.z, point.x, point.y, point.z, keys, lights));
}

#define RAMPS "'material': {'unlit': true, 'textures': {'color': 'ramps.pfm'}}"

static void each_side_shows_the_image_upright_and_as_wide_as_the_model(void **state) {
    (void)state;
    const struct {
        dvec3 point, normal;
        double u, v;
    } cases[] = {{{13, 1.6, 2}, {0, 0, 1}, 0.75, 0.35},  {{11, 1.6, 2}, {0, 0, 1}, 0.25, 0.35},
                 {{13, 1.6, 0}, {0, 0, -1}, 0.25, 0.35}, {{14, 0.2, 1.4}, {1, 0, 0}, 0.4, 0.7},
                 {{10, 0.2, 1.4}, {-1, 0, 0}, 0.6, 0.7}, {{13, 2, 1.4}, {0, 1, 0}, 0.75, 0.6},
                 {{13, 0, 1.4}, {0, -1, 0}, 0.75, 0.4}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        dvec3 seen = seen_at(cases[i].point, cases[i].normal, RAMPS, "");
        assert_near(seen.x, cases[i].u, 1e-3);
        assert_near(seen.y, cases[i].v, 1e-3);
    }
}

static void it_moves_with_the_object_and_tiles_by_its_scale(void **state) {
    (void)state;
    dvec3 moved =
        seen_at(d3(4, 3.2, -26), d3(1, 0, 0), RAMPS ", 'scale': 2, 'rotation': [0, 90, 0]", "");
    assert_near(moved.x, 0.75, 1e-3);
    assert_near(moved.y, 0.35, 1e-3);
    dvec3 tiled = seen_at(d3(13, 1.6, 2), d3(0, 0, 1),
                          "'material': {'unlit': true, 'textures': {'color': {'file': 'ramps.pfm', "
                          "'scale': [3, 4]}}}",
                          "");
    assert_near(tiled.x, 0.25, 1e-3);
    assert_near(tiled.y, 0.4, 1e-3);
}

// The bumps rise to the right with a slope of a half. The normal map there is (0.75, 0.35, 1).
static void normal_and_bump_maps_lean_the_right_way(void **state) {
    (void)state;
    const char *sun = ", {'type': 'sun_light', 'direction': [-1, -2, -2], 'angle': 0}";
    dvec3 bumped = seen_at(
        d3(13, 1.6, 2), d3(0, 0, 1),
        "'material': {'color': 1, 'textures': {'bump': {'file': 'ramps.pfm', 'strength': 100}}}",
        sun);
    assert_near(bumped.x * M_PI, d3_dot(d3_normalize(d3(-0.5, 0, 1)), d3(1, 2, 2)) / 3, 2e-3);
    dvec3 mapped = seen_at(d3(13, 1.6, 2), d3(0, 0, 1),
                           "'material': {'color': 1, 'textures': {'normal': 'ramps.pfm'}}", sun);
    assert_near(mapped.x * M_PI, d3_dot(d3_normalize(d3(0.5, -0.3, 1)), d3(1, 2, 2)) / 3, 2e-3);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_side_shows_the_image_upright_and_as_wide_as_the_model),
        cmocka_unit_test(it_moves_with_the_object_and_tiles_by_its_scale),
        cmocka_unit_test(normal_and_bump_maps_lean_the_right_way),
    };
    return run_device_tests(tests, argc, argv);
}
