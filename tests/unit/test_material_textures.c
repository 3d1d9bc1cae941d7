// Texture lookups, and what materials make of them: cut-outs, emission and shading normals.
#include "tests/support/shading.h"

// A material that can use one texture, of one image.
typedef struct swatch {
    device_image image;
    texture map;
    material surface;
    material_library library;
    hit_record hit;
} swatch;

static void swatch_init(swatch *s, void **state, texture_slot slot, device_image image) {
    *s = (swatch){image, texture_default(0), material_default(), *(material_library *)*state,
                  flat_hit()};
    s->surface.textures[slot] = 0;
    s->library.textures = &s->map;
    s->library.images = &s->image;
}

static device_image float_image(const vec4 *pixels, uint32_t width, uint32_t height) {
    return (device_image){pixels, width, height, PIXELS_RGBA32F, 0};
}

static bsdf swatch_bsdf(const swatch *s) {
    return shaded(&s->library, &s->surface, &s->hit, s->hit.normal);
}

static void turn_to_back_face(hit_record *hit) {
    hit->front_face = false;
    hit->normal = hit->shading_normal = v3(0, 0, -1);
}

// Red counts columns, and green rows from the top.
static const vec4 GRID[] = {{0, 0, 0, 1}, {1, 0, 0, 1}, {2, 0, 0, 1}, {3, 0, 0, 1},
                            {0, 1, 0, 1}, {1, 1, 0, 1}, {2, 1, 0, 1}, {3, 1, 0, 1}};

static void lookups_wrap_and_filter(void **state) {
    (void)state;
    static const struct {
        float u;
        texture_wrap wrap;
        float bilinear, nearest;
    } cases[] = {{0.375f, WRAP_REPEAT, 1, 1},
                 {0.4375f, WRAP_REPEAT, 1.25f, 1},
                 {0.5625f, WRAP_CLAMP, 1.75f, 2},
                 {0, WRAP_REPEAT, 1.5f, 0},
                 {-0.0625f, WRAP_REPEAT, 2.25f, 3},
                 {7.375f, WRAP_REPEAT, 1, 1},
                 {-2, WRAP_CLAMP, 0, 0},
                 {1, WRAP_CLAMP, 3, 3},
                 {1.375f, WRAP_MIRROR, 2, 2},
                 {-0.375f, WRAP_MIRROR, 1, 1},
                 {2.375f, WRAP_MIRROR, 1, 1},
                 {1, WRAP_MIRROR, 3, 3}};
    device_image wide = float_image(GRID, 4, 2), tall = float_image(GRID, 1, 4);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        bool nearest = i % 2;
        float u = cases[i / 2].u, expected = nearest ? cases[i / 2].nearest : cases[i / 2].bilinear;
        texture_wrap wrap = cases[i / 2].wrap;
        vec4 along_u = image_lookup(&wide, v2(u, 0.75f), wrap, WRAP_CLAMP, false, nearest);
        vec4 along_v = image_lookup(&tall, v2(0.3f, u), WRAP_REPEAT, wrap, false, nearest);
        assert_vec3_near(v4_xyz(along_u), v3(expected, 1, 0), 1e-6);
        assert_near(along_v.x, expected, 1e-6);
    }
}

static void any_uv_stays_inside_the_image(void **state) {
    (void)state;
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, -1e-30f, 1e9f};
    device_image image = float_image(GRID, 4, 2);
    for (size_t i = 0; i < COUNT_OF(wild); i++)
        for (uint32_t wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++) {
            vec4 texel = image_lookup(&image, v2(wild[i], wild[i]), wrap, wrap, false, false);
            assert_near(texel.x, 1.5, 1.5);
            assert_near(texel.w, 1, 1e-6);
        }
}

static void srgb_is_decoded_before_filtering_and_spares_alpha(void **state) {
    (void)state;
    for (int byte = 0; byte < 256; byte++)
        assert_near(srgb_byte_to_linear((uint8_t)byte), srgb_to_linear((float)byte / 255), 2e-5);
    assert_true(srgb_byte_to_linear(0) == 0 && srgb_byte_to_linear(255) == 1);

    static const rgba8 pixels[] = {{0, 128, 255, 51}, {255, 128, 255, 51}};
    device_image image = {pixels, 2, 1, PIXELS_RGBA8, 0};
    vec4 color = image_lookup(&image, v2(0.5f, 0.5f), WRAP_CLAMP, WRAP_CLAMP, true, false);
    vec4 data = image_lookup(&image, v2(0.5f, 0.5f), WRAP_CLAMP, WRAP_CLAMP, false, false);
    assert_vec3_near(v4_xyz(color), v3(0.5f, 0.21586f, 1), 1e-4);
    assert_vec3_near(v4_xyz(data), v3(0.5f, 128.0f / 255, 1), 1e-6);
    assert_near(color.w, 0.2, 1e-6);
}

static void colour_follows_uv_set_transform_and_vertices(void **state) {
    swatch s;
    swatch_init(&s, state, TEXTURE_COLOR, float_image(GRID, 4, 2));
    s.surface.color = v3(0.5f, 1, 1);
    s.hit.color = v4(0.5f, 0.75f, 1, 1);
    s.hit.uv[1] = v2(0.25f, 0.25f);
    s.map = (texture){.uv_set = 1, .uv_transform = {{0, 2, 0.375f}, {-1, 0, 1}}};
    assert_vec3_near(material_albedo(&s.library, &s.surface, &s.hit), v3(0.75f, 0.75f, 0), 1e-6);
}

static void each_slot_scales_its_own_value(void **state) {
    static const vec4 texel = {0.5f, 0.5f, 0.5f, 0.25f};
    material plain = material_default();
    plain.metallic = plain.specular = plain.transmission = 0.6f;
    plain.clearcoat = plain.clearcoat_roughness = 0.8f;
    material scaled;
    float *values[TEXTURE_SLOT_COUNT] = {[TEXTURE_METALLIC] = &scaled.metallic,
                                         [TEXTURE_ROUGHNESS] = &scaled.roughness,
                                         [TEXTURE_SPECULAR] = &scaled.specular,
                                         [TEXTURE_TRANSMISSION] = &scaled.transmission,
                                         [TEXTURE_CLEARCOAT] = &scaled.clearcoat,
                                         [TEXTURE_CLEARCOAT_ROUGHNESS] =
                                             &scaled.clearcoat_roughness};
    for (texture_slot slot = TEXTURE_METALLIC; slot < TEXTURE_NORMAL; slot++) {
        swatch s;
        swatch_init(&s, state, slot, float_image(&texel, 1, 1));
        s.map.channel = 3;
        s.surface = scaled = plain;
        s.surface.textures[slot] = 0;
        if (values[slot])
            *values[slot] *= texel.w;
        if (slot == TEXTURE_SPECULAR_COLOR)
            scaled.specular_color = v4_xyz(texel);
        bsdf textured = swatch_bsdf(&s);
        s.surface = scaled;
        bsdf expected = swatch_bsdf(&s);
        assert_memory_equal(&textured, &expected, sizeof expected);
    }
}

static void extended_slots_scale_their_own_values(void **state) {
    static const vec4 texel = {0.5f, 1, 0.5f, 0.25f}; // as anisotropy, a quarter turn
    material plain = material_default();
    plain.specular = plain.anisotropy = plain.iridescence = plain.diffuse_transmission = 1;
    plain.sheen_color = v3_all(1);
    plain.sheen_roughness = 1;
    material scaled[TEXTURE_SLOT_COUNT];
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        scaled[slot] = plain;
    scaled[TEXTURE_SHEEN_COLOR].sheen_color = v4_xyz(texel);
    scaled[TEXTURE_SHEEN_ROUGHNESS].sheen_roughness = texel.w;
    scaled[TEXTURE_ANISOTROPY].anisotropy = texel.z;
    scaled[TEXTURE_ANISOTROPY].anisotropy_rotation = 90;
    scaled[TEXTURE_IRIDESCENCE].iridescence = texel.w;
    scaled[TEXTURE_IRIDESCENCE_THICKNESS].iridescence_thickness = 175;
    scaled[TEXTURE_DIFFUSE_TRANSMISSION].diffuse_transmission = texel.w;
    scaled[TEXTURE_DIFFUSE_TRANSMISSION_COLOR].diffuse_transmission_color = v4_xyz(texel);
    for (texture_slot slot = TEXTURE_SHEEN_COLOR; slot < TEXTURE_SLOT_COUNT; slot++) {
        swatch s;
        swatch_init(&s, state, slot, float_image(&texel, 1, 1));
        s.map.channel = 3;
        s.surface = plain;
        bsdf bare = swatch_bsdf(&s);
        s.surface.textures[slot] = 0;
        bsdf textured = swatch_bsdf(&s);
        s.surface = scaled[slot];
        bsdf expected = swatch_bsdf(&s);
        float change = 0;
        for (int side = -1; side <= 1; side += 2) {
            vec3 light = v3(-0.8f, 0, 0.6f * (float)side),
                 value = bsdf_eval(&textured, light).value;
            assert_vec3_near(value, bsdf_eval(&expected, light).value, 1e-6);
            change += v3_length(v3_sub(value, bsdf_eval(&bare, light).value));
        }
        assert_true(change > 1e-4f);
    }
}

static void opacity_blends_or_cuts_off(void **state) {
    static const vec4 texel = {1, 1, 1, 0.5f};
    swatch s;
    swatch_init(&s, state, TEXTURE_OPACITY, float_image(&texel, 1, 1));
    s.map.channel = 3;
    s.hit.color.w = s.surface.opacity = 0.5f;
    assert_near(material_opacity(&s.library, &s.surface, &s.hit), 0.125, 0);
    s.surface.alpha_cutoff = 0.125f;
    assert_near(material_opacity(&s.library, &s.surface, &s.hit), 1, 0);
    s.surface.alpha_cutoff = 0.13f;
    assert_near(material_opacity(&s.library, &s.surface, &s.hit), 0, 0);
    s.surface = material_default();
    assert_near(material_opacity(&s.library, &s.surface, &s.hit), 1, 0);
}

static void emission_respects_sides_and_unlit_scatters_nothing(void **state) {
    static const vec4 texel = {1, 0.5f, 0, 1};
    swatch s;
    swatch_init(&s, state, TEXTURE_EMISSION, float_image(&texel, 1, 1));
    s.surface.emission = v3_all(8);
    assert_vec3_near(material_emission(&s.library, &s.surface, &s.hit), v3(8, 4, 0), 0);
    turn_to_back_face(&s.hit);
    assert_vec3_near(material_emission(&s.library, &s.surface, &s.hit), v3_all(0), 0);
    s.surface.flags = MATERIAL_EMITS_BOTH_SIDES;
    assert_vec3_near(material_emission(&s.library, &s.surface, &s.hit), v3(8, 4, 0), 0);

    s.surface.flags = MATERIAL_UNLIT;
    assert_vec3_near(material_emission(&s.library, &s.surface, &s.hit), s.surface.color, 0);
    bsdf b = swatch_bsdf(&s);
    assert_false(bsdf_is_rough(&b));
    assert_vec3_near(bsdf_sample(&b, 0.5f, v2(0.5f, 0.5f)).weight, v3_all(0), 0);
}

static void absorption_leaves_the_attenuation_colour(void **state) {
    (void)state;
    material m = material_default();
    m.attenuation_color = v3(1, 0.25f, 0);
    assert_vec3_near(material_absorption(&m), v3_all(0), 0);
    m.attenuation_distance = 2;
    vec3 depth = v3_scale(material_absorption(&m), 2);
    assert_true(v3_is_finite(depth));
    assert_vec3_near(v3(expf(-depth.x), expf(-depth.y), expf(-depth.z)), m.attenuation_color, 1e-6);
}

// Leans right by 0.2 and towards the top of the image by 0.4.
static const vec4 LEANING = {0.6f, 0.7f, 1, 1};

#define assert_normal(s, x, y, z)                                                                  \
    assert_vec3_near(swatch_bsdf(s).normal, v3_normalize(v3(x, y, z)), 1e-5)

static void normal_maps_follow_the_image(void **state) {
    swatch s;
    swatch_init(&s, state, TEXTURE_NORMAL, float_image(&LEANING, 1, 1));
    assert_normal(&s, 0.2f, 0.4f, 1);
    s.map.strength = 0.5f;
    assert_normal(&s, 0.1f, 0.2f, 1);
    s.hit.dp_du = v3(-1e-20f, 0, 0); // mirrored, and tiny
    s.hit.dp_dv = v3(0, -1e-20f, 0);
    assert_normal(&s, -0.1f, 0.2f, 1);
    turn_to_back_face(&s.hit);
    assert_normal(&s, 0.1f, -0.2f, -1);

    s.hit = flat_hit();
    s.map = (texture){.strength = 1, .uv_transform = {{0, -3, 0}, {3, 0, 0}}}; // right is now +y
    assert_normal(&s, -0.4f, 0.2f, 1);
    s.hit.dp_du = s.hit.dp_dv = v3_all(0);
    assert_normal(&s, 0, 0, 1);
}

static void normal_maps_prefer_the_mesh_tangent(void **state) {
    swatch s;
    swatch_init(&s, state, TEXTURE_NORMAL, float_image(&LEANING, 1, 1));
    s.hit.tangent = v4(0, 2, 0.3f, 1);
    assert_normal(&s, -0.4f, 0.2f, 1);
    s.hit.tangent.w = -1;
    assert_normal(&s, 0.4f, 0.2f, 1);
    turn_to_back_face(&s.hit);
    assert_normal(&s, -0.4f, -0.2f, -1);
}

static void clearcoat_has_its_own_normal(void **state) {
    swatch s;
    swatch_init(&s, state, TEXTURE_CLEARCOAT_NORMAL, float_image(&LEANING, 1, 1));
    s.surface.clearcoat = 1;
    s.map.uv_set = 1;
    assert_int_equal(material_tangent_uv_set(&s.library, &s.surface), 1);
    assert_normal(&s, 0, 0, 1);
    assert_vec3_near(swatch_bsdf(&s).coat_normal, v3_normalize(v3(0.2f, 0.4f, 1)), 1e-5);
    s.surface = material_default();
    assert_int_equal(material_tangent_uv_set(&s.library, &s.surface), NO_INDEX);
}

static void bumps_lean_downhill_at_any_scale(void **state) {
    swatch s;
    swatch_init(&s, state, TEXTURE_BUMP, float_image(GRID, 4, 2));
    s.map.strength = 0.1f / BUMP_HEIGHT;
    assert_normal(&s, -0.4f, 0, 1); // red climbs 4 across the image
    s.hit.dp_du = v3(-1e15f, 0, 0);
    s.hit.dp_dv = v3(0, -1e15f, 0);
    assert_normal(&s, 0.4f, 0, 1);
    s.map.channel = 1;
    assert_normal(&s, 0, 0.2f, 1); // green climbs 2 down it
    turn_to_back_face(&s.hit);
    assert_normal(&s, 0, -0.2f, -1);
    s.hit.dp_du = v3_all(0);
    assert_normal(&s, 0, 0, -1);
}

static void no_normal_map_turns_a_surface_black(void **state) {
    vec4 texel;
    swatch s;
    swatch_init(&s, state, TEXTURE_NORMAL, float_image(&texel, 1, 1));
    s.surface.color = v3_all(1);
    s.surface.specular = 1;
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        float x = random_unit(&seed), y = random_unit(&seed), z = random_unit(&seed);
        texel = v4(x, y, z, 1);
        bool smooth = i % 2;
        s.surface.roughness = smooth ? 0 : random_unit(&seed);
        s.surface.metallic = i % 3 == 0 ? 1.0f : 0.0f;
        s.surface.transmission = i % 3 == 1 ? 1.0f : 0.0f;
        s.hit.front_face = i % 5 != 0;
        bsdf b = shaded(&s.library, &s.surface, &s.hit, view_at(random_unit(&seed)));
        assert_true(v3_dot(b.normal, b.outgoing) > 0 && reflect_about(b.outgoing, b.normal).z > 0);
        float albedo = 0;
        for (int j = 0; j < 256; j++)
            albedo += random_sample(&b, &seed).weight.x / 256;
        // From within rough glass, a steep normal can refract a whole lobe to the wrong side.
        bool inside_rough_glass = !smooth && b.eta > 0 && b.eta < 1;
        if (albedo < (smooth && i % 3 != 2 ? 0.999f : 0.3f) && !inside_rough_glass)
            fail_msg("input %d: albedo %g\n", i, albedo);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookups_wrap_and_filter),
        cmocka_unit_test(any_uv_stays_inside_the_image),
        cmocka_unit_test(srgb_is_decoded_before_filtering_and_spares_alpha),
        cmocka_unit_test(colour_follows_uv_set_transform_and_vertices),
        cmocka_unit_test(each_slot_scales_its_own_value),
        cmocka_unit_test(extended_slots_scale_their_own_values),
        cmocka_unit_test(opacity_blends_or_cuts_off),
        cmocka_unit_test(emission_respects_sides_and_unlit_scatters_nothing),
        cmocka_unit_test(absorption_leaves_the_attenuation_colour),
        cmocka_unit_test(normal_maps_follow_the_image),
        cmocka_unit_test(normal_maps_prefer_the_mesh_tangent),
        cmocka_unit_test(clearcoat_has_its_own_normal),
        cmocka_unit_test(bumps_lean_downhill_at_any_scale),
        cmocka_unit_test(no_normal_map_turns_a_surface_black),
    };
    return cmocka_run_group_tests(tests, library_setup, NULL);
}
