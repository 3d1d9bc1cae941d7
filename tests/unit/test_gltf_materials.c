#include <stb_image_write.h>

#include "tests/support/gltf_file.h"

// Textures 0 and 1 show the same file, whose one pixel has an alpha of 200; texture 2 is embedded.
static test_gltf quad_with_material(const char *json) {
    assert_true(stbi_write_png(scratch_path("a map.png").text, 1, 1, 4, "\1\2\3\xc8", 0));
    test_gltf g = test_gltf_quad();
    int view = test_gltf_view(&g, "Pf 1 1 -1\n\0\0\0\x40", 14);
    test_gltf_set(&g, "images", "[{'uri':'a%%20map.png'},{'uri':'a map.png'},{'bufferView':%d}]",
                  view);
    test_gltf_set(&g, "textures", "[{'source':0},{'source':1},{'source':2}]");
    test_gltf_set(&g, PRIMITIVE "material", "0");
    test_gltf_set(&g, "materials/0", "%s", json);
    return g;
}

static material load_material(const char *json) {
    test_gltf g = quad_with_material(json);
    model loaded = test_gltf_load(&g);
    material values = loaded.materials.items[0].values;
    assert_int_equal(loaded.warnings.count, 0);
    model_free(&loaded);
    return values;
}

static const texture *slot_texture(const model *loaded, texture_slot slot) {
    uint32_t index = loaded->materials.items[0].values.textures[slot];
    assert_true(index < loaded->textures.count);
    return &loaded->textures.items[index];
}

static void defaults(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    model loaded = test_gltf_load(&g);
    material m = load_material("{}");
    assert_memory_equal(&m, &loaded.materials.items[0].values, sizeof m);
    assert_true(v3_equal(m.color, v3_all(1)) && m.metallic == 1 && m.roughness == 1);
    assert_true(m.specular == 1 && m.ior == 1.5f && m.flags == MATERIAL_SINGLE_SIDED);
    model_free(&loaded);
}

static void factors_and_extensions(void **state) {
    (void)state;
    material m = load_material(
        "{'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1],'metallicFactor':0.25,"
        "'roughnessFactor':7},'emissiveFactor':[1,0,0.5],'extensions':{"
        "'KHR_materials_emissive_strength':{'emissiveStrength':8},'KHR_materials_ior':{'ior':2},"
        "'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[3,2,1]},"
        "'KHR_materials_transmission':{'transmissionFactor':0.75},"
        "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3,"
        "'attenuationColor':[0,0.5,1]},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':0.125}}}");
    assert_true(v3_equal(m.color, v3(1, 0.5f, 0)) && m.metallic == 0.25f && m.roughness == 1);
    assert_true(v3_equal(m.emission, v3(8, 0, 4)) && m.ior == 2);
    assert_true(m.specular == 0.5f && v3_equal(m.specular_color, v3(3, 2, 1)));
    assert_true(m.transmission == 0.75f && m.flags == 0 && m.attenuation_distance == 3);
    assert_true(v3_equal(m.attenuation_color, v3(0, 0.5f, 1)));
    assert_true(m.clearcoat == 1 && m.clearcoat_roughness == 0.125f);

    m = load_material("{'extensions':{'KHR_materials_transmission':{'transmissionFactor':1},"
                      "'KHR_materials_volume':{'attenuationDistance':3}}}");
    assert_int_equal(m.flags, MATERIAL_THIN);
    m = load_material("{'doubleSided':true,'extensions':{'KHR_materials_unlit':{}}}");
    assert_int_equal(m.flags, MATERIAL_UNLIT | MATERIAL_EMITS_BOTH_SIDES);
}

static void extended_factors(void **state) {
    (void)state;
    material m = load_material(
        "{'extensions':{'KHR_materials_sheen':{'sheenColorFactor':[2,0.5,0],'sheenRoughnessFactor':"
        "0.25},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.5,'anisotropyRotation':7.85398163},"
        "'KHR_materials_iridescence':{'iridescenceFactor':1,'iridescenceIor':2,"
        "'iridescenceThicknessMinimum':50,'iridescenceThicknessMaximum':1e9},"
        "'KHR_materials_dispersion':{'dispersion':3},"
        "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.75,"
        "'diffuseTransmissionColorFactor':[0,1,0]}}}");
    assert_true(v3_equal(m.sheen_color, v3(1, 0.5f, 0)) && m.sheen_roughness == 0.25f);
    assert_true(m.anisotropy == 0.5f && m.dispersion == 3);
    assert_near(m.anisotropy_rotation, 90, 1e-4);
    assert_true(m.iridescence == 1 && m.iridescence_ior == 2);
    assert_true(m.iridescence_thickness_min == 50 && m.iridescence_thickness == MAX_FILM_THICKNESS);
    assert_true(m.diffuse_transmission == 0.75f && m.attenuation_distance == 3);
    assert_true(v3_equal(m.diffuse_transmission_color, v3(0, 1, 0)));
}

// Scene files of the first release name images by their numbers.
static void extended_maps_come_after_those_of_all_materials(void **state) {
    (void)state;
    test_gltf g = quad_with_material(
        "{'extensions':{'KHR_materials_sheen':{'sheenColorTexture':{'index':2},"
        "'sheenRoughnessTexture':{'index':2}},'KHR_materials_anisotropy':{'anisotropyTexture':{'"
        "index':2}},"
        "'KHR_materials_iridescence':{'iridescenceTexture':{'index':2},"
        "'iridescenceThicknessTexture':{'index':2}},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionTexture':{'index':2},"
        "'diffuseTransmissionColorTexture':{'index':2}}}}");
    test_gltf_set(&g, "materials/1", "{'normalTexture':{'index':0}}");
    test_gltf_set(&g, "meshes/0/primitives/1",
                  "{'attributes':{'POSITION':0},'indices':1,'material':1}");
    model loaded = test_gltf_load(&g);
    const uint8_t channels[TEXTURE_SLOT_COUNT] = {[TEXTURE_SHEEN_ROUGHNESS] = 3,
                                                  [TEXTURE_IRIDESCENCE_THICKNESS] = 1,
                                                  [TEXTURE_DIFFUSE_TRANSMISSION] = 3};
    for (texture_slot slot = TEXTURE_SHEEN_COLOR; slot < TEXTURE_SLOT_COUNT; slot++) {
        const texture *map = slot_texture(&loaded, slot);
        assert_int_equal(map->image, 1);
        assert_int_equal(map->channel, channels[slot]);
        assert_int_equal(map->srgb,
                         slot == TEXTURE_SHEEN_COLOR || slot == TEXTURE_DIFFUSE_TRANSMISSION_COLOR);
    }
    model_free(&loaded);
}

#define HALF_CLEAR                                                                                 \
    "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.5],'baseColorTexture':{'index':0}}"

static void alpha_modes(void **state) {
    (void)state;
    material m = load_material("{" HALF_CLEAR "}");
    assert_false(material_has_cutouts(&m));
    m = load_material("{'alphaMode':'MASK','alphaCutoff':0," HALF_CLEAR "}");
    assert_false(material_has_cutouts(&m));
    m = load_material("{'alphaMode':'MASK'," HALF_CLEAR "}");
    assert_true(m.opacity == 0.5f && m.alpha_cutoff == 0.5f);
    m = load_material("{'alphaMode':'BLEND','alphaCutoff':0.3," HALF_CLEAR "}");
    assert_true(m.opacity == 0.5f && m.alpha_cutoff == 0 &&
                m.textures[TEXTURE_OPACITY] != NO_INDEX);

    test_gltf g = quad_with_material("{'alphaMode':'BLEND'}");
    test_gltf_accessor(&g, PRIMITIVE "attributes/COLOR_0", "VEC4", GLTF_FLOAT, 4, (float[16]){0});
    model loaded = test_gltf_load(&g);
    assert_true(material_has_cutouts(&loaded.materials.items[0].values));
    assert_near(loaded.materials.items[0].values.opacity, 1, 1e-6);
    model_free(&loaded);
}

static void channels_and_color_spaces(void **state) {
    (void)state;
    test_gltf g = quad_with_material(
        "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
        "'metallicRoughnessTexture':{'index':1}},'normalTexture':{'index':0,'scale':2},"
        "'occlusionTexture':{'index':2},'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},"
        "'extensions':{'KHR_materials_specular':{'specularTexture':{'index':0},"
        "'specularColorTexture':{'index':0}},'KHR_materials_transmission':{'transmissionFactor':1,"
        "'transmissionTexture':{'index':0}},'KHR_materials_clearcoat':{'clearcoatTexture':{'index':"
        "0},"
        "'clearcoatRoughnessTexture':{'index':0},'clearcoatNormalTexture':{'index':0}}}}");
    model loaded = test_gltf_load(&g);
    assert_int_equal(loaded.images.count, 1);
    const uint8_t channels[TEXTURE_SLOT_COUNT] = {[TEXTURE_OPACITY] = 3,
                                                  [TEXTURE_METALLIC] = 2,
                                                  [TEXTURE_ROUGHNESS] = 1,
                                                  [TEXTURE_SPECULAR] = 3,
                                                  [TEXTURE_CLEARCOAT_ROUGHNESS] = 1};
    for (texture_slot slot = 0; slot < TEXTURE_BUMP; slot++) {
        const texture *map = slot_texture(&loaded, slot);
        assert_int_equal(map->channel, channels[slot]);
        assert_int_equal(map->srgb, slot == TEXTURE_COLOR || slot == TEXTURE_EMISSION ||
                                        slot == TEXTURE_SPECULAR_COLOR);
        assert_near(map->strength, slot == TEXTURE_NORMAL ? 2 : 1, 0);
    }
    model_free(&loaded);
}

static void samplers_and_transforms(void **state) {
    (void)state;
    test_gltf g =
        quad_with_material("{'normalTexture':{'index':2,'extensions':{'KHR_texture_transform':"
                           "{'texCoord':1,'offset':[5,6],'scale':[2,3],'rotation':1.57079633}}}}");
    test_gltf_set(&g, "textures/2/sampler", "0");
    test_gltf_set(&g, "samplers/0", "{'wrapS':33071,'wrapT':33648,'magFilter':9728}");
    model loaded = test_gltf_load(&g);
    const texture *map = slot_texture(&loaded, TEXTURE_NORMAL);
    assert_true(map->uv_set == 1 && map->nearest);
    assert_true(map->wrap_u == WRAP_CLAMP && map->wrap_v == WRAP_MIRROR);
    const float(*rows)[3] = map->uv_transform;
    assert_point(d3(rows[0][0], rows[0][1], rows[0][2]), 0, 3, 5);
    assert_point(d3(rows[1][0], rows[1][1], rows[1][2]), -2, 0, 6);
    assert_near(*(const float *)loaded.images.items[0].pixels, 2, 0);
    model_free(&loaded);
}

static void anisotropy_gets_tangents_that_the_file_lacks(void **state) {
    (void)state;
    test_gltf g =
        quad_with_material("{'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':1}}}");
    test_gltf_accessor(&g, PRIMITIVE "attributes/NORMAL", "VEC3", GLTF_FLOAT, 4,
                       (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
    test_gltf_accessor(&g, PRIMITIVE "attributes/TEXCOORD_0", "VEC2", GLTF_FLOAT, 4,
                       (float[]){0, 0, 0, 1, 1, 1, 1, 0});
    model loaded = test_gltf_load(&g);
    const vec4 *tangents = loaded.meshes.items[0].tangents;
    assert_non_null(tangents);
    assert_point(d3_from_float(v4_xyz(tangents[0])), 0, 1, 0);
    model_free(&loaded);
}

static void specular_glossiness(void **state) {
    (void)state;
    material m = load_material(
        "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{"
        "'diffuseFactor':[0,1,0,1],'specularFactor':[0.04,0,1],'glossinessFactor':0.75}}}");
    assert_true(v3_equal(m.color, v3(0, 1, 0)) && m.metallic == 0 && m.roughness == 0.25f);
    assert_point(d3_from_float(m.specular_color), 1, 0, 25);

    test_gltf g = quad_with_material("{'extensions':{'KHR_materials_pbrSpecularGlossiness':{"
                                     "'diffuseTexture':{'index':0},'specularGlossinessTexture':{'"
                                     "index':0},'glossinessFactor':0.5}}}");
    test_gltf_set(&g, "extensionsRequired", "['KHR_materials_pbrSpecularGlossiness']");
    model loaded = test_gltf_load(&g);
    const image *images = loaded.images.items;
    assert_memory_equal(images[slot_texture(&loaded, TEXTURE_COLOR)->image].pixels, "\1\2\3\xc8",
                        4);
    assert_memory_equal(images[slot_texture(&loaded, TEXTURE_ROUGHNESS)->image].pixels,
                        "\1\2\3\x9b", 4);
    model_free(&loaded);
}

static void what_is_left_out_is_reported(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"images/0/uri", "'gone.png'",
         "images[0]: a texture is left out: \"gone.png\" was not found"},
        {"images/0/uri", "'https://example.invalid/a%20map.png'", "is a URL"},
        {"images/0/uri", "'data:image/png,%89PNG'", "images[0]: PNG: damaged or cut short"},
        {"textures/0/source", "null", "textures[0]: is left out"},
        {"materials/0/normalTexture/texCoord", "2", "two UV sets"},
        {"extensionsUsed", "['KHR_texture_transform','KHR_materials_subsurface']",
         "KHR_materials_subsurface"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_gltf g = quad_with_material("{'normalTexture':{'index':0}}");
        test_gltf_set(&g, cases[i][0], "%s", cases[i][1]);
        model loaded = test_gltf_load(&g);
        assert_one_warning(&loaded, cases[i][2]);
        assert_int_equal(loaded.materials.items[0].values.textures[TEXTURE_NORMAL] == NO_INDEX,
                         i < 4);
        model_free(&loaded);
    }
    test_gltf g = quad_with_material("{'normalTexture':{'index':0}}");
    test_gltf_set(&g, "images/0/uri", "'data:,PF 60000 60000 -1 '");
    assert_model_refused(test_gltf_write_glb(&g, "vast.glb").text, "past the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults),
        cmocka_unit_test(factors_and_extensions),
        cmocka_unit_test(extended_factors),
        cmocka_unit_test(extended_maps_come_after_those_of_all_materials),
        cmocka_unit_test(alpha_modes),
        cmocka_unit_test(channels_and_color_spaces),
        cmocka_unit_test(samplers_and_transforms),
        cmocka_unit_test(anisotropy_gets_tangents_that_the_file_lacks),
        cmocka_unit_test(specular_glossiness),
        cmocka_unit_test(what_is_left_out_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
