#include <meshoptimizer.h>
#include <stdio.h>
#include <webp/encode.h>

#include "tests/support/gltf_file.h"

#define MESHOPT "EXT_meshopt_compression"

// Puts a compressed view behind an accessor, with a fallback buffer that has no bytes.
static void compress_accessor(test_gltf *g, const char *path, const char *keys, const void *packed,
                              size_t size) {
    size_t offset = g->size;
    int view = test_gltf_view(g, packed, size);
    char place[64];
    snprintf(place, sizeof place, "bufferViews/%d", view);
    test_gltf_set(g, place,
                  "{'buffer': 0, 'byteOffset': 99999, 'byteLength': 48, 'extensions': {'" MESHOPT
                  "': {'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu, %s}}}",
                  offset, size, keys);
    test_gltf_set(g, path, "%d", view);
    test_gltf_set(g, "extensionsRequired", "['" MESHOPT "']");
}

static test_gltf compressed_quad(const char *position_keys, size_t lost_bytes) {
    // With the exponential filter, a number is 24 bits of whole number and 8 of exponent.
    const uint32_t corners[12] = {0, 0, 0, 0xff000006, 0, 0, 3, 1, 0, 0, 1, 0};
    uint8_t packed[1024];
    test_gltf g = test_gltf_quad();
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, corners, 4, 12);
    compress_accessor(&g, "accessors/0/bufferView", position_keys, packed, size - lost_bytes);
    return g;
}

#define POSITION_KEYS "'mode': 'ATTRIBUTES', 'filter': 'EXPONENTIAL', 'count': 4, 'byteStride': 12"

static void meshopt_views_are_decoded(void **state) {
    (void)state;
    const unsigned indices[] = {0, 1, 2, 0, 2, 3};
    for (int sequence = 0; sequence < 2; sequence++) {
        uint8_t packed[1024];
        test_gltf g = compressed_quad(POSITION_KEYS, 0);
        size_t size = (sequence ? meshopt_encodeIndexSequence : meshopt_encodeIndexBuffer)(
            packed, sizeof packed, indices, COUNT_OF(indices));
        compress_accessor(&g, "accessors/1/bufferView",
                          sequence ? "'mode': 'INDICES', 'count': 6, 'byteStride': 4"
                                   : "'mode': 'TRIANGLES', 'count': 6, 'byteStride': 4",
                          packed, size);
        test_gltf_set(&g, "accessors/1/componentType", "%d", GLTF_UINT32);
        model loaded = test_gltf_load(&g);
        assert_int_equal(loaded.warnings.count, 0);
        assert_near(model_area(&loaded), 3, 1e-6);
        model_free(&loaded);
    }
}

static void damaged_meshopt_is_refused(void **state) {
    (void)state;
    const char *cases[][2] = {
        {POSITION_KEYS, "damaged or cut short"},
        {"'mode': 'ATTRIBUTES', 'count': 4, 'byteStride': 13", "do not suit"},
        {"'mode': 'ATTRIBUTES', 'filter': 'QUATERNION', 'count': 4, 'byteStride': 12", "not suit"},
        {"'mode': 'TRIANGLES', 'count': 4, 'byteStride': 2", "do not suit"},
        {"'mode': 'ATTRIBUTES', 'count': 1e14, 'byteStride': 12", "past the limit"},
        {"'count': 4, 'byteStride': 12", "missing or unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_gltf g = compressed_quad(cases[i][0], 5);
        assert_model_refused(test_gltf_write_glb(&g, "a.glb").text, cases[i][1]);
    }
}

static test_gltf textured_quad(const char *extension) {
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, PRIMITIVE "material", "0");
    test_gltf_set(
        &g, "materials",
        "[{'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 1], 'baseColorTexture':"
        " {'index': 0}}, 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 1}}]");
    test_gltf_set(&g, "textures",
                  "[{'extensions': {'%s': {'source': 0}}}, {'extensions': {'%s': {'source': 0}}}]",
                  extension, extension);
    test_gltf_set(&g, "images", "[{'uri': 'picture'}]");
    test_gltf_set(&g, "extensionsRequired", "['%s']", extension);
    test_gltf_set(&g, "extensionsUsed", "['%s']", extension);
    return g;
}

static void webp_textures_are_read(void **state) {
    (void)state;
    uint8_t *bytes;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t *)"\1\2\3\4", 1, 1, 4, &bytes);
    scratch_bytes("picture", bytes, size);
    WebPFree(bytes);
    test_gltf g = textured_quad("EXT_texture_webp");
    model loaded = test_gltf_load(&g);
    assert_int_equal(loaded.warnings.count, 0);
    assert_memory_equal(loaded.images.items[0].pixels, "\1\2\3\4", 4);
    model_free(&loaded);
}

static void ktx2_leaves_the_factors_and_one_warning(void **state) {
    (void)state;
    test_gltf g = textured_quad("KHR_texture_basisu");
    model loaded = test_gltf_load(&g);
    assert_one_warning(&loaded, "gltf-transform ktxdecompress");
    assert_vec3(loaded.materials.items[0].values.color, 1, 0.5f, 0);
    assert_vec3(loaded.materials.items[0].values.emission, 0, 0, 0);
    model_free(&loaded);
}

static void a_required_look_is_only_a_warning(void **state) {
    (void)state;
    test_gltf g = test_gltf_quad();
    test_gltf_set(&g, "extensionsRequired", "['KHR_materials_subsurface']");
    test_gltf_set(&g, "extensionsUsed", "['KHR_materials_subsurface']");
    model loaded = test_gltf_load(&g);
    assert_one_warning(&loaded, "KHR_materials_subsurface");
    model_free(&loaded);
}

static void the_public_duck_matches_its_plain_twin(void **state) {
    (void)state;
    model plain = load_model(test_data_path("gltf/Duck/glTF-Binary/Duck.glb").text);
    model packed =
        load_model(test_data_path("gltf-more/compressed/Duck-vp-12-vt-12-vn-12.glb").text);
    assert_int_equal(packed.warnings.count, 0);
    assert_near(model_area(&packed) / model_area(&plain), 1, 1e-3);
    model_free(&plain);
    model_free(&packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshopt_views_are_decoded),
        cmocka_unit_test(damaged_meshopt_is_refused),
        cmocka_unit_test(webp_textures_are_read),
        cmocka_unit_test(ktx2_leaves_the_factors_and_one_warning),
        cmocka_unit_test(a_required_look_is_only_a_warning),
        cmocka_unit_test(the_public_duck_matches_its_plain_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
