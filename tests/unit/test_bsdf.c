// The surface model's maths: sampling against its pdf, energy, Fresnel terms and robustness.
#include "tests/support/chi_square.h"
#include "tests/support/shading.h"

typedef struct lobe_mix {
    const char *name;
    float metallic, specular, transmission, clearcoat, ior;
    uint32_t flags;
    float sheen, anisotropy, rotation, iridescence, translucency;
} lobe_mix;

enum {
    LAMBERTIAN,
    METAL,
    PLASTIC,
    GLASS,
    SHEET
};

static const lobe_mix MIXES[] = {
    [LAMBERTIAN] = {"Lambertian", 0, 0, 0, 0, .ior = 1.5f},
    [METAL] = {"metal", 1, 1, 0, 0, .ior = 1.5f},
    [PLASTIC] = {"plastic", 0, 1, 0, 0, .ior = 1.5f},
    [GLASS] = {"glass", 0, 1, 1, 0, .ior = 1.5f},
    [SHEET] = {"thin sheet", 0, 1, 1, 0, .ior = 1.5f, .flags = MATERIAL_THIN},
    {"coated matte", 0, 0, 0, 1, .ior = 1.5f},
    {"water", 0, 1, 1, 0, .ior = 1.33f},
    {"diamond", 0, 1, 1, 0, .ior = 2.42f},
    {"glass with no specular", 0, 0, 1, 0, .ior = 1.5f},
    {"all lobes, solid", 0.3f, 0.8f, 0.5f, 0.7f, .ior = 1.7f},
    {"all lobes, thin", 0.3f, 0.8f, 0.5f, 0.7f, .ior = 1.4f, .flags = MATERIAL_THIN},
    {"velvet", .ior = 1.5f, .sheen = 1},
    {"brushed metal", 1, 1, .ior = 1.5f, .anisotropy = 0.6f},
    {"metal brushed fully across the view", 1, 1, .ior = 1.5f, .anisotropy = 1, .rotation = 40},
    {"metal brushed faintly along the view", 1, 1, .ior = 1.5f, .anisotropy = 0.25f,
     .rotation = -50},
    {"brushed plastic", 0, 1, .ior = 1.5f, .anisotropy = 0.9f, .rotation = 20},
    {"brushed glass", 0, 1, 1, .ior = 1.5f, .anisotropy = 0.5f},
    {"iridescent metal", 1, 1, .ior = 1.5f, .iridescence = 1},
    {"iridescent plastic", 0, 1, .ior = 1.5f, .iridescence = 1},
    {"iridescent glass", 0, 1, 1, .ior = 1.5f, .iridescence = 0.7f},
    {"paper", .ior = 1.5f, .translucency = 0.4f},
    {"all extended lobes", 0.3f, 0.8f, 0.5f, 0.7f, 1.7f, 0, 0.6f, 0.7f, 100, 0.5f, 0.5f},
};

static material white_material(size_t row, float roughness) {
    const lobe_mix *mix = &MIXES[row % COUNT_OF(MIXES)];
    material m = material_default();
    m.color = v3_all(1.0f);
    m.metallic = mix->metallic;
    m.specular = mix->specular;
    m.transmission = mix->transmission;
    m.clearcoat = mix->clearcoat;
    m.ior = mix->ior;
    m.flags = mix->flags;
    m.roughness = m.clearcoat_roughness = m.sheen_roughness = roughness;
    m.sheen_color = v3_all(mix->sheen);
    m.anisotropy = mix->anisotropy;
    m.anisotropy_rotation = mix->rotation;
    m.iridescence = mix->iridescence;
    m.diffuse_transmission = mix->translucency;
    return m;
}

static bsdf flat_bsdf(void **state, const material *m, float cosine, bool front_face) {
    hit_record hit = flat_hit();
    hit.front_face = front_face;
    return shaded(*state, m, &hit, view_at(cosine));
}

// The light returned under a white sky, by a lattice rule, and the part of it from the far side.
typedef struct furnace_result {
    vec3 total, transmitted;
} furnace_result;

static furnace_result furnace(const bsdf *b) {
    const int count = 8191;
    furnace_result sum = {0};
    for (int i = 0; i < count; i++) {
        vec3 u = v3((float)i, (float)(i * 3457 % count), (float)(i * 2970 % count));
        u = v3_scale(v3_add(u, v3_all(0.5f)), 1.0f / (float)count);
        bsdf_sample_result sample = bsdf_sample(b, u.x, v2(u.y, u.z));
        sum.total = v3_add(sum.total, sample.weight);
        if (sample.transmitted)
            sum.transmitted = v3_add(sum.transmitted, sample.weight);
    }
    float scale = 1.0f / (float)count;
    return (furnace_result){v3_scale(sum.total, scale), v3_scale(sum.transmitted, scale)};
}

static vec3 draw_from_bsdf(const void *b, uint64_t *seed) {
    bsdf_sample_result sample = random_sample(b, seed);
    return sample.pdf > 0 ? sample.incoming : v3_all(0.0f);
}

static float pdf_of_bsdf(const void *b, vec3 direction) {
    return bsdf_eval(b, direction).pdf;
}

static double bsdf_score(const bsdf *sampled, const bsdf *claimed, uint64_t *seed) {
    return chi_square_score(draw_from_bsdf, sampled, pdf_of_bsdf, claimed, seed);
}

static void sampling_follows_the_pdf(void **state) {
    static const struct {
        float roughness, coat_roughness, cosine, tilt;
    } cases[] = {{0.45f, 0.4f, 0.9f, 0}, {0.5f, 0.7f, 0.15f, 0},   {1, 1, 0.6f, 0},
                 {0.6f, 0, 0.5f, 0},     {0.6f, 0.5f, 0.7f, 0.3f}, {0.7f, 0.5f, 0.3f, -0.5f}};
    uint64_t seed = 1;
    for (size_t mix = 0; mix < COUNT_OF(MIXES); mix++)
        for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
            material m = white_material(mix, cases[i / 2].roughness);
            m.clearcoat_roughness = cases[i / 2].coat_roughness;
            m.color = v3(0.9f, 0.5f, 0.2f);
            hit_record hit = flat_hit();
            hit.front_face = i % 2 == 0;
            hit.shading_normal = v3_normalize(v3(cases[i / 2].tilt, 0, 1));
            bsdf b = shaded(*state, &m, &hit, view_at(cases[i / 2].cosine));
            double score = bsdf_score(&b, &b, &seed);
            if (!(score < 4.5))
                fail_msg("%s, case %zu: %.1f deviations", MIXES[mix].name, i, score);
        }
}

static void chi_square_notices_a_slightly_wrong_pdf(void **state) {
    material m = white_material(METAL, 0.5f), rougher = white_material(METAL, 0.53f);
    bsdf sampled = flat_bsdf(state, &m, 0.7f, true);
    bsdf claimed = flat_bsdf(state, &rougher, 0.7f, true);
    uint64_t seed = 2;
    assert_true(bsdf_score(&sampled, &claimed, &seed) > 4.5);
}

static void weight_is_value_over_pdf(void **state) {
    uint64_t seed = 3;
    for (size_t i = 0; i < 50000; i++) {
        material m = white_material(i, random_unit(&seed));
        m.color = v3(0.9f, 0.5f, 0.2f);
        bsdf b = flat_bsdf(state, &m, random_unit(&seed), i % 2 == 0);
        bsdf_sample_result sample = random_sample(&b, &seed);
        if (sample.pdf == 0)
            continue;
        assert_true(bsdf_is_rough(&b));
        bsdf_value evaluated = bsdf_eval(&b, sample.incoming);
        assert_near(evaluated.pdf / sample.pdf, 1.0, 1e-4);
        assert_vec3_near(sample.weight, v3_scale(evaluated.value, 1.0f / evaluated.pdf), 1e-4);
    }
}

static void white_surfaces_vanish_in_a_furnace(void **state) {
    static const float roughnesses[] = {0, 0.03f, 0.1f, 0.23f, 0.37f, 0.5f, 0.7f, 0.9f, 1};
    static const float cosines[] = {1, 0.87f, 0.7f, 0.48f, 0.25f, 0.1f, 0.03f};
    for (size_t mix = 0; mix < COUNT_OF(MIXES); mix++) {

        for (size_t row = 0; row < COUNT_OF(roughnesses); row++)
            for (size_t i = 0; i < 2 * COUNT_OF(cosines); i++) {
                material m = white_material(mix, roughnesses[row]);
                bsdf b = flat_bsdf(state, &m, cosines[i / 2], i % 2 == 0);
                // A film keeps from its base as much of each channel as it reflects of any.
                float albedo = v3_largest(furnace(&b).total);
                if (!(fabsf(albedo - 1) < (b.eta > 0 ? 0.04f : 0.02f)))
                    fail_msg("%s, roughness %g, cosine %g, %s: albedo %g\n", MIXES[mix].name,
                             roughnesses[row], cosines[i / 2], i % 2 ? "back" : "front", albedo);
            }
    }
}

static void colour_never_adds_energy(void **state) {
    uint64_t seed = 4;
    for (size_t i = 0; i < 200; i++) {
        material m = white_material(i, random_unit(&seed));
        m.color = v3(3, random_unit(&seed), 0);
        m.specular_color = v3(0, 1, 40 * random_unit(&seed));
        bsdf b = flat_bsdf(state, &m, lerpf(0.05f, 1, random_unit(&seed)), i % 2 == 0);
        assert_true(v3_largest(furnace(&b).total) < 1.02f);
    }
}

static void no_specular_is_exactly_lambertian(void **state) {
    material m = white_material(LAMBERTIAN, 0.3f);
    m.color = v3(0.8f, 0.4f, 0.1f);
    bsdf b = flat_bsdf(state, &m, 0.05f, true);
    assert_vec3_near(bsdf_eval(&b, v3(-0.8f, 0, 0.6f)).value, v3_scale(m.color, 0.6f / PI), 1e-7);
    assert_true(v3_equal(bsdf_sample(&b, 0.3f, v2(0.2f, 0.9f)).weight, m.color));
}

static void fresnel_has_its_textbook_values(void **state) {
    (void)state;
    assert_near(fresnel_dielectric(1, 1.5f), 0.04, 1e-6);
    assert_near(fresnel_dielectric(1, 1 / 1.5f), 0.04, 1e-6);
    assert_near(fresnel_dielectric(sqrtf(0.5f), 1.5f), 0.05024, 1e-5);
    assert_near(fresnel_dielectric(0, 1.5f), 1, 1e-6);
    // At Brewster's angle only one polarisation reflects: ((n² - 1) / (n² + 1))² / 2.
    assert_near(fresnel_dielectric(cosf(atanf(1.5f)), 1.5f), 0.5 * pow(1.25 / 3.25, 2), 1e-6);
    float critical = asinf(1 / 1.5f);
    assert_true(fresnel_dielectric(cosf(critical + 0.001f), 1 / 1.5f) == 1);
    assert_true(fresnel_dielectric(cosf(critical - 0.001f), 1 / 1.5f) < 0.9f);
}

static void smooth_glass_obeys_snell_and_fresnel(void **state) {
    material m = white_material(GLASS, 0);
    bsdf entering = flat_bsdf(state, &m, 0.5f, true);
    assert_false(bsdf_is_rough(&entering));
    bsdf_sample_result sample = bsdf_sample(&entering, 0.9f, v2(0.5f, 0.5f));
    assert_true(sample.transmitted && sample.pdf == 0);
    assert_vec3_near(sample.incoming, v3_negate(view_at(sqrtf(1 - 0.75f / 2.25f))), 1e-6);
    assert_near(furnace(&entering).transmitted.x, 1 - 0.08919, 5e-4);

    bsdf trapped = flat_bsdf(state, &m, 0.5f, false);
    assert_near(furnace(&trapped).transmitted.x, 0, 0);
}

static void sheets_and_matched_solids_bend_nothing(void **state) {
    material sheet = white_material(SHEET, 0), matched = white_material(GLASS, 0.6f);
    matched.ior = 1;
    bsdf through_sheet = flat_bsdf(state, &sheet, 0.4f, true);
    bsdf through_matched = flat_bsdf(state, &matched, 0.4f, false);
    vec3 onwards = v3_negate(view_at(0.4f));
    assert_vec3_near(bsdf_sample(&through_sheet, 0.9f, v2(0.1f, 0.7f)).incoming, onwards, 1e-6);
    assert_vec3_near(bsdf_sample(&through_matched, 0, v2(0.1f, 0.7f)).incoming, onwards, 1e-6);
    assert_vec3_near(furnace(&through_matched).transmitted, v3_all(1), 1e-6);
}

static void colour_tints_metal_and_transmission(void **state) {
    vec3 color = v3(0.81f, 0.25f, 0.04f);
    const struct {
        size_t mix;
        vec3 reflected, transmitted;
    } cases[] = {{METAL, color, v3_all(0)},
                 {PLASTIC, v3_add_scaled(v3_all(0.04f), color, 0.96f), v3_all(0)},
                 {SHEET, v3_all(0.04f), v3_scale(color, 0.96f)},
                 {GLASS, v3_all(0.04f), v3_scale(v3(0.9f, 0.5f, 0.2f), 0.96f)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        material m = white_material(cases[i].mix, 0);
        m.color = color;
        bsdf b = flat_bsdf(state, &m, 1, true);
        furnace_result light = furnace(&b);
        assert_vec3_near(light.transmitted, cases[i].transmitted, 1e-3);
        assert_vec3_near(v3_sub(light.total, light.transmitted), cases[i].reflected, 1e-3);
    }
}

// glTF's formulas, worked out apart from this code.
static void extended_lobes_have_their_specified_values(void **state) {
    vec3 light = v3(-0.8f, 0, 0.6f);
    material velvet = white_material(LAMBERTIAN, 0.5f);
    velvet.color = v3_all(0);
    velvet.sheen_color = v3(1, 0.5f, 0);
    bsdf b = flat_bsdf(state, &velvet, 0.3f, true);
    assert_vec3_near(bsdf_eval(&b, light).value, v3_scale(velvet.sheen_color, 0.03170f), 1e-4);

    material leaf = white_material(LAMBERTIAN, 0);
    leaf.diffuse_transmission = 0.25f;
    leaf.diffuse_transmission_color = v3(0.2f, 0.8f, 0);
    b = flat_bsdf(state, &leaf, 0.3f, true);
    assert_vec3_near(bsdf_eval(&b, light).value, v3_all(0.75f * 0.6f / PI), 1e-6);
    assert_vec3_near(bsdf_eval(&b, v3_negate(light)).value,
                     v3_scale(leaf.diffuse_transmission_color, 0.25f * 0.6f / PI), 1e-6);

    material oiled = white_material(PLASTIC, 0);
    oiled.color = v3_all(0);
    oiled.iridescence = 1;
    oiled.iridescence_ior = 1.8f;
    oiled.iridescence_thickness = 300;
    b = flat_bsdf(state, &oiled, 0.7f, true);
    assert_vec3_near(furnace(&b).total, v3(0.1598f, 0.0632f, 0.0787f), 2e-4);
}

// Seen head-on, a facet that leans by an angle reflects light from twice that.
static void anisotropy_stretches_along_the_turned_tangent(void **state) {
    material m = white_material(METAL, 0.3f);
    m.anisotropy = 0.5f;
    m.anisotropy_rotation = 30;
    bsdf b = flat_bsdf(state, &m, 1, true);
    const float alphas[] = {lerpf(0.09f, 1, 0.25f), 0.09f}, lean = 0.1f;
    for (int i = 0; i < 2; i++) {
        float turn = (float)radians(30 + 90 * i);
        vec3 light = v3(cosf(turn) * sinf(2 * lean), sinf(turn) * sinf(2 * lean), cosf(2 * lean));
        float spread = square(sinf(lean) / alphas[i]) + square(cosf(lean));
        assert_near(bsdf_eval(&b, light).pdf, 0.25f / (PI * alphas[0] * alphas[1] * square(spread)),
                    1e-4);
    }
}

static float extreme_fraction(uint64_t *seed) {
    static const float edges[] = {0, 0, 1e-30f, 1e-7f, 0.0201f, 0x1.fffffep-1f, 1, 1};
    size_t pick = (size_t)(test_random(seed) * 11);
    return pick < COUNT_OF(edges) ? edges[pick] : random_unit(seed);
}

static vec3 extreme_fractions(uint64_t *seed) {
    float x = extreme_fraction(seed), y = extreme_fraction(seed), z = extreme_fraction(seed);
    return v3(x, y, z);
}

static vec3 extreme_direction(uint64_t *seed) {
    vec3 u = extreme_fractions(seed);
    vec2 ring = circle_point(safe_sqrt(1 - square(u.x)), u.y);
    return v3(ring.x, ring.y, u.x);
}

static material extreme_material(uint64_t *seed) {
    static const float iors[] = {0, 0.5f, 0.994f, 1, 1.0001f, 1.006f, 1.5f, 4, 1e30f};
    material m = material_default();
    m.color = extreme_fractions(seed);
    m.specular_color = v3_scale(extreme_fractions(seed), 100);
    float *fractions[] = {
        &m.metallic,    &m.roughness,           &m.specular,        &m.transmission,
        &m.clearcoat,   &m.clearcoat_roughness, &m.sheen_roughness, &m.anisotropy,
        &m.iridescence, &m.diffuse_transmission};
    for (size_t i = 0; i < COUNT_OF(fractions); i++)
        *fractions[i] = extreme_fraction(seed);
    m.sheen_color = v3_scale(extreme_fractions(seed), extreme_fraction(seed));
    m.anisotropy_rotation = 360 * extreme_fraction(seed);
    m.iridescence_ior = lerpf(1, MAX_FILM_IOR, extreme_fraction(seed));
    m.iridescence_thickness = MAX_FILM_THICKNESS * extreme_fraction(seed);
    if (test_random(seed) < 0.5) {
        m.sheen_color = v3_all(0);
        m.anisotropy = m.iridescence = m.diffuse_transmission = 0;
    }
    m.ior = iors[(size_t)(test_random(seed) * 1000) % COUNT_OF(iors)];
    m.flags = test_random(seed) < 0.5 ? MATERIAL_THIN : 0;
    return m;
}

// Small enough that the integrator can square it.
static bool is_sane(vec3 color, float pdf) {
    vec3 lowest = v3_min(color, v3_all(pdf));
    return v3_is_finite(color) && pdf < 1e18f && v3_smallest(lowest) >= 0;
}

static void extreme_inputs_stay_finite_and_never_leak(void **state) {
    uint64_t seed = 5;
    for (int i = 0; i < 1000000; i++) {
        material m = extreme_material(&seed);
        hit_record hit = flat_hit();
        hit.front_face = i % 2 == 0;
        hit.shading_normal = extreme_direction(&seed);
        bool transmits = m.transmission + m.diffuse_transmission > 0;
        bsdf b = shaded(*state, &m, &hit, extreme_direction(&seed));
        vec3 u = v3_min(extreme_fractions(&seed), v3_all(0x1.fffffep-1f));
        bsdf_sample_result sample = bsdf_sample(&b, u.x, v2(u.y, u.z));
        // A large weight is a firefly, unless it comes too seldom ever to be seen.
        bool too_rare = sample.pdf > 0 && sample.pdf < 1e-9f;
        if (!is_sane(sample.weight, sample.pdf) || (v3_largest(sample.weight) > 20 && !too_rare))
            fail_msg("input %d: weight %g, pdf %g", i, v3_largest(sample.weight), sample.pdf);
        assert_near(v3_length(sample.incoming), 1, 1e-4);
        if (v3_largest(sample.weight) > 0) {
            assert_true(sample.transmitted ? sample.incoming.z <= 0 : sample.incoming.z >= 0);
            assert_true(transmits || !sample.transmitted);
        }
        vec3 other = extreme_direction(&seed);
        vec3 lights[] = {other, v3_negate(other), b.outgoing, v3_negate(b.outgoing)};
        for (size_t j = 0; j < COUNT_OF(lights); j++) {
            bsdf_value evaluated = bsdf_eval(&b, lights[j]);
            if (!is_sane(evaluated.value, evaluated.pdf))
                fail_msg("input %d: value %g, pdf %g", i, evaluated.value.x, evaluated.pdf);
            assert_true(transmits || lights[j].z > 0 || v3_largest(evaluated.value) == 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampling_follows_the_pdf),
        cmocka_unit_test(chi_square_notices_a_slightly_wrong_pdf),
        cmocka_unit_test(weight_is_value_over_pdf),
        cmocka_unit_test(white_surfaces_vanish_in_a_furnace),
        cmocka_unit_test(colour_never_adds_energy),
        cmocka_unit_test(no_specular_is_exactly_lambertian),
        cmocka_unit_test(fresnel_has_its_textbook_values),
        cmocka_unit_test(smooth_glass_obeys_snell_and_fresnel),
        cmocka_unit_test(sheets_and_matched_solids_bend_nothing),
        cmocka_unit_test(colour_tints_metal_and_transmission),
        cmocka_unit_test(extended_lobes_have_their_specified_values),
        cmocka_unit_test(anisotropy_stretches_along_the_turned_tangent),
        cmocka_unit_test(extreme_inputs_stay_finite_and_never_leak),
    };
    return cmocka_run_group_tests(tests, library_setup, NULL);
}
