// What the model readers have in common.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "scene/formats/point_radius.h"
#include "scene/formats/polygon.h"
#include "scene/formats/text.h"
#include "tests/support/models.h"

static void impostors_are_named(void **state) {
    (void)state;
    assert_model_refused(scratch_text("a.obj", "").text, "empty");
    assert_model_refused(scratch_text("a.ply", "version https://git-lfs.github.com/spec/v1\n").text,
                         "Git LFS");
    assert_model_refused(scratch_text("a.stl", "\n\n<!DOCTYPE html>\n<html>").text, "HTML page");
    assert_model_refused(scratch_text("a.obj", "\x1f\x8b\x08").text, "gzip");
    assert_model_refused(scratch_text("a.ply.xz", "x").text, "unpack it");
    assert_model_refused(scratch_text("a.blend", "x").text, ".obj");
    assert_model_refused(scratch_path("absent.obj").text, "cannot read");
    assert_int_equal(mkfifo(scratch_path("pipe.obj").text, 0600), 0);
    assert_model_refused(scratch_path("pipe.obj").text, "not a regular file");
}

static void numbers_agree_with_the_c_library(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[128];
        double size = pow(10, 60 * test_random(&seed) - 30), actual;
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i % 25,
                 (test_random(&seed) - 0.5) * size);
        span line = span_of(text);
        assert_true(take_number(&line, &actual));
        double expected = strtod(text, NULL);
        assert_near(actual, expected, 1e-15 * fabs(expected));
    }
}

// Overlapping or flipped triangles would add up to more than the outline holds.
static void assert_tiles(const vec2 *outline, uint32_t count, uint32_t start, bool is_mirrored) {
    polygon face = {0};
    assert_true(polygon_resize(&face, count, &(failure){0}));
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec2 p = outline[(start + i) % count], next = outline[(start + i + 1) % count];
        face.corners.items[i].position = v3(p.y, 1, is_mirrored ? -p.x : p.x);
        area += (double)p.x * next.y - (double)p.y * next.x;
    }
    assert_true(polygon_triangulate(&face));
    assert_int_equal(face.triangles.count, 3 * (count - 2));
    assert_false(face.gave_up);
    for (uint32_t i = 0; i < face.triangles.count; i += 3) {
        dvec3 p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] = d3_from_float(face.corners.items[face.triangles.items[i + k]].position);
        double part = d3_cross(d3_sub(p[1], p[0]), d3_sub(p[2], p[0])).y * (is_mirrored ? -1 : 1);
        assert_true(part >= 0);
        area -= part;
    }
    assert_near(area, 0, 1e-9);
    polygon_free(&face);
}

static void polygons_are_tiled_exactly(void **state) {
    (void)state;
    static const vec2 frame[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                 {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    static const vec2 comb[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 2}, {2, 2},
                                {2, 1}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    for (uint32_t start = 0; start < 24; start++) {
        assert_tiles(frame, COUNT_OF(frame), start / 2, start % 2);
        assert_tiles(comb, COUNT_OF(comb), start / 2, start % 2);
    }
    uint64_t seed = 2;
    vec2 star[2000];
    for (uint32_t round = 0; round <= 500; round++) {
        uint32_t count = round ? 4 + round % 40 : COUNT_OF(star);
        for (uint32_t i = 0; i < count; i++) {
            float radius = 0.1f + (float)test_random(&seed),
                  angle = 2 * PI * (float)i / (float)count;
            star[i] = v2(radius * cosf(angle), radius * sinf(angle));
        }
        assert_tiles(star, count, round, round % 2);
    }
}

static void point_radius_follows_spacing_and_not_strays(void **state) {
    (void)state;
    enum {
        SIDE = 300
    };
    mesh cloud = {.vertex_count = SIDE * SIDE,
                  .positions = calloc((size_t)SIDE * SIDE, sizeof(vec3))};
    assert_non_null(cloud.positions);
    for (int power = -20; power <= 20; power += 20) {
        float spacing = powf(10, (float)power);
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                cloud.positions[row * SIDE + column] =
                    v3_scale(v3((float)column, 0, (float)row), spacing);
        cloud.positions[7].y = 1e5f * spacing;
        cloud.bounds = mesh_find_bounds(&cloud);
        assert_near(point_cloud_radius(&cloud) / spacing, 0.75, 0.01);
    }
    mesh_free(&cloud);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impostors_are_named),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(polygons_are_tiled_exactly),
        cmocka_unit_test(point_radius_follows_spacing_and_not_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
