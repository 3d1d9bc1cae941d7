// The maths of guided scattering and of light sampling: each draws as its density says.
#include "tests/support/shading.h"

#include "device/guide/grow.h"
#include "tests/support/chi_square.h"

static vec2 random_pair(uint64_t *seed) {
    float first = random_unit(seed);
    return v2(first, random_unit(seed));
}

typedef struct guided_surface {
    guide_spot spot;
    bsdf scattering;
} guided_surface;

static vec3 draw_guided(const void *context, uint64_t *seed) {
    const guided_surface *at = context;
    float choice = random_unit(seed);
    bsdf_sample_result sample =
        guide_scatter(&at->spot, &at->scattering, choice, random_pair(seed));
    return sample.pdf > 0 ? sample.incoming : v3_all(0.0f);
}

static float pdf_of_guided(const void *context, vec3 direction) {
    const guided_surface *at = context;
    return guided_pdf(&at->spot, direction, bsdf_eval(&at->scattering, direction).pdf);
}

static void lobes_and_the_bsdf_mix_as_their_pdf_says(void **state) {
    const float widths[GUIDE_LOBES] = {0.004f, 0.02f, 0.1f, 0.4f, 1, WIDEST};
    guide_cell cell = first_cell(4);
    cell.inverse_size = 1;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++) {
        cell.lobes[i].width = widths[i];
        cell.lobes[i].parallax = 0.4f * (float)i - 1;
    }
    uint64_t seed = 1;
    for (int metallic = 0; metallic < 2; metallic++) {
        material look = material_default();
        look.metallic = (float)metallic;
        hit_record hit = flat_hit();
        guided_surface at = {.scattering = bsdf_create(*state, &look, &hit, view_at(0.7f))};
        at.spot = guide_spot_at(&cell, v3(0.3f, -0.4f, 0.1f), bsdf_broad_share(&at.scattering));
        assert_true(chi_square_score(draw_guided, &at, pdf_of_guided, &at, &seed) < 4.5);
    }
}

static vec3 draw_on_triangle(const void *seen, uint64_t *seed) {
    return sample_spherical_triangle(seen, random_pair(seed));
}

static float pdf_of_triangle(const void *context, vec3 direction) {
    const seen_triangle *seen = context;
    float turn = v3_dot(seen->a, v3_cross(seen->b, seen->c));
    bool within = turn * v3_dot(direction, v3_cross(seen->a, seen->b)) > 0 &&
                  turn * v3_dot(direction, v3_cross(seen->b, seen->c)) > 0 &&
                  turn * v3_dot(direction, v3_cross(seen->c, seen->a)) > 0;
    return within ? 1 / seen->solid_angle : 0;
}

static void a_near_triangle_is_sampled_evenly_by_solid_angle(void **state) {
    (void)state;
    const vec3 viewers[] = {{0.13f, 1, 0.21f}, {-0.4f, 0.05f, -0.3f}, {1, -0.6f, 0.2f}};
    hittable quad = {.table = &quad_table, .to_world = {{1, 0.2f, 0}, {0, 1, 0}, {0, 0, 2}}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(viewers); i++) {
        seen_triangle seen;
        assert_true(see_triangle(&quad, (surface_point){{-0.5f, 0, -0.5f}, 0}, viewers[i], &seen));
        assert_true(chi_square_score(draw_on_triangle, &seen, pdf_of_triangle, &seen, &seed) < 4.5);
    }
}

static void a_direction_lies_in_the_patch_of_sky_that_drew_it(void **state) {
    (void)state;
    for (uint32_t patch = 0; patch < SKY_COLUMNS * SKY_ROWS; patch++) {
        assert_int_equal(sky_patch_of(sample_sky_patch(patch, v2(0.01f, 0.99f))), patch);
        assert_int_equal(sky_patch_of(sample_sky_patch(patch, v2(0.99f, 0.01f))), patch);
    }
}

static void no_bin_of_lights_is_ever_given_up(void **state) {
    (void)state;
    uint16_t choices[MOST_LAMP_BINS + SKY_BINS + 1];
    int64_t squares[MOST_LAMP_BINS + SKY_BINS] = {[3] = INT64_MAX};
    guide_view guide = {.choices = choices, .bin_count = COUNT_OF(squares)};
    guide.lamps.bin_count = MOST_LAMP_BINS;
    share_among_bins(&guide, 0, squares);
    for (uint32_t bin = 0; bin < guide.bin_count; bin++) {
        assert_true(choices[bin] < choices[bin + 1]);
        assert_int_equal(pick_bin(&guide, choices, choices[bin] * (0x100000000u / CERTAIN)), bin);
    }
    assert_true(bin_probability(choices, 3) > 0.8f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lobes_and_the_bsdf_mix_as_their_pdf_says),
        cmocka_unit_test(a_near_triangle_is_sampled_evenly_by_solid_angle),
        cmocka_unit_test(a_direction_lies_in_the_patch_of_sky_that_drew_it),
        cmocka_unit_test(no_bin_of_lights_is_ever_given_up),
    };
    return cmocka_run_group_tests(tests, library_setup, NULL);
}
