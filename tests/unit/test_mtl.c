#include <stdio.h>
#include <sys/stat.h>

#include "tests/support/models.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
#define FACE "f 1/1 2/1 3/1\n"

// An OBJ file of one triangle, with a library beside it that holds `text`.
static test_path with_library(const char *stem, const char *text) {
    char name[64], obj[256];
    snprintf(name, sizeof name, "%s.mtl", stem);
    scratch_text(name, text);
    snprintf(obj, sizeof obj, "mtllib %s\n" CORNERS "usemtl m\n" FACE, name);
    snprintf(name, sizeof name, "%s.obj", stem);
    return scratch_text(name, obj);
}

static test_path with_material(const char *stem, const char *statements) {
    char text[2048];
    snprintf(text, sizeof text, "newmtl m\n%s", statements);
    return with_library(stem, text);
}

static void twin(const char *quirky, const char *clean, const char *warning) {
    assert_twin(with_material("quirky", quirky), with_material("clean", clean), warning);
}

static material only_material(test_path path) {
    model m = load_model(path.text);
    assert_warned(&m, NULL);
    material values = m.materials.items[0].values;
    model_free(&m);
    return values;
}

static material material_of(const char *statements) {
    return only_material(with_material("one", statements));
}

static texture texture_of(const char *statements, texture_slot slot) {
    model m = load_model(with_material("one", statements).text);
    assert_warned(&m, NULL);
    uint32_t index = m.materials.items[0].values.textures[slot];
    assert_true(index < m.textures.count);
    texture map = m.textures.items[index];
    model_free(&m);
    return map;
}

static int write_images(void **state) {
    (void)state;
    scratch_png("Maps/Old Wood.png", 0xc08040ff, 0x804020ff);
    scratch_png("grey.png", 0x202020ff, 0xe0e0e0ff);
    scratch_png("normals.png", 0x8080ffff, 0xa070f8ff);
    scratch_png("leaf.png", 0x20c020ff, 0x20c02000);
    return 0;
}

static void phong_values_are_converted(void **state) {
    (void)state;
    material m =
        material_of("Ka 1 1 1\nKd 0.1 0.2 0.3\nKs 0 0 0\nKe 17 12 4\nNs 10\nNi 1\nillum 2\n");
    assert_vec3(m.color, 0.1f, 0.2f, 0.3f);
    assert_vec3(m.emission, 17, 12, 4);
    assert_true(m.specular + m.metallic + m.transmission + m.clearcoat == 0 && m.opacity == 1);
    m = material_of("Ks 0.25 0.125 0\nNs 30\nNi 1.33\n");
    assert_vec3(v3(m.specular, m.roughness, m.ior), 0.5f, 0.5f, 1.33f);
    assert_vec3(m.specular_color, 1, 0.5f, 0);
    assert_true(material_of("Ks 1 1 1\nillum 1\n").specular == 0);
}

static void illum_makes_mirrors_and_glass(void **state) {
    (void)state;
    material m = material_of("Kd 0 0 0\nKs 0.9 0.8 0.7\nNs 200\nillum 5\n");
    assert_vec3(m.color, 0.9f, 0.8f, 0.7f);
    assert_vec3(v3(m.metallic, m.roughness, m.transmission), 1, 0, 0);
    m = material_of("Kd 0 0 0\nTf 0.1 0.2 0.1\nNi 2.5\nd 0.1\nillum 7\n");
    assert_vec3(m.color, 0.5f, 1, 0.5f);
    assert_vec3(v3(m.transmission, m.opacity, m.ior), 1, 1, 2.5f);
    assert_true(material_of("Kd 1 1 1\nNi 1.5\nd 0.2\nillum 4\n").transmission == 1);
    twin("illum 4\nKd 0.5 0.5 0.5\nTf 1 1 1\nNi 1\n", "Kd 0.5\n", NULL);
}

static void pbr_keys_are_taken_as_they_stand(void **state) {
    (void)state;
    material m = material_of("Ns 900\nPr 0.2\nPm 0.3\nPc 0.5\nPcr 0.6\nPs 0\naniso 0\nillum 3\n");
    assert_vec3(v3(m.roughness, m.metallic, m.specular), 0.2f, 0.3f, 1);
    assert_vec3(v3(m.clearcoat, m.clearcoat_roughness, 0), 0.5f, 0.6f, 0);
    m = material_of("map_Pr grey.png\nmap_Pm grey.png\nPm 0\nmap_Ke grey.png\nKe 0 0 0\n");
    assert_vec3(v3(m.roughness, m.metallic, m.emission.x), 1, 1, 1);
}

static void blender_files_give_back_their_parameters(void **state) {
    (void)state;
    material m = only_material(
        with_library("one", "# Blender 4.0 MTL File\nnewmtl m\nNs 250\nKa 0.75 0.75 0.75\n"
                            "Kd 0.8 0.1 0.1\nKs 0.5 0.5 0.5\nillum 3\n"));
    assert_vec3(v3(m.roughness, m.metallic, m.specular), 0.5f, 0.75f, 1);
    assert_vec3(m.color, 0.8f, 0.1f, 0.1f);
}

static void d_wins_over_tr(void **state) {
    (void)state;
    assert_near(material_of("d 0.75\n").opacity, 0.75, 0);
    twin("Tr 0.25\n", "d 0.75\n", NULL);
    twin("d 0.75\nTr 0.5\n", "d 0.75\n", NULL);
    twin("Tr 0.5\nd 0.75\n", "d 0.75\n", NULL);
    twin("Tr 1\n", "d 1\n", "read as opaque");
}

static void spellings_give_the_same_material(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "\xef\xbb\xbfnewmtl m\r\nKd 0.5 0.25 1\r\n", "NEWMTL m\n\tKD 0.5 0.25 1",
        "newmtl m # note\nKd 0,5 0,25 1,0 # C:\\\n", "newmtl m\nKd 0.5 \\\n 0.25 1\n",
        "newmtl unused\nmap_Kd absent.png\nnewmtl m\nKd 0.5 0.25 1\nmap_Ka absent.png\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_twin(with_library("quirky", spellings[i]), with_material("clean", "Kd 0.5 0.25 1\n"),
                    NULL);
}

static void libraries_and_names_are_found(void **state) {
    (void)state;
    test_path clean = with_material("clean", "Kd 1 0 0\n");
    scratch_text("Lib/My Paints.mtl",
                 "newmtl Red  paint #2\nKd 1 0 0\nnewmtl Red  paint #3\nKd 0 0 0\n");
    static const char *const statements[] = {
        "mtllib Lib/My Paints.mtl",           "MTLLIB .\\lib\\my paints.MTL",
        "mtllib \"Lib/My Paints.mtl\"",       "mtllib D:\\Work\\Lib\\My Paints.mtl",
        "mtllib clean.mtl Lib/My Paints.mtl", "mtllib Lib/My Paints.mtl\nmtllib Lib/My Paints.mtl"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        char text[256];
        snprintf(text, sizeof text, CORNERS "usemtl Red  paint #2 \n" FACE "%s\n", statements[i]);
        assert_twin(scratch_text("names.obj", text), clean, NULL);
    }
    scratch_text("renamed.mtl", "newmtl m\nKd 1 0 0\n");
    assert_twin(scratch_text("renamed.obj", "mtllib old.mtl\n" CORNERS "usemtl m\n" FACE), clean,
                "'old.mtl' was not found");
}

static void textures_are_found(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "map_Kd Maps\\Old Wood.png\n",
        "MAP_KD maps/OLD WOOD.PNG\r\n",
        "map_Kd \"Maps/Old Wood.png\"\n",
        "map_Kd C:\\Users\\me\\Maps\\\\Old Wood.png\n",
        "map_Kd /nowhere/Old Wood.png # note\n",
        "Kd 0 0 0\nmap_Kd -blendu on -mm 0 1 -s 1 1 1 -o 0 0 Maps/Old Wood.png -clamp off\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        twin(spellings[i], "map_Kd Maps/Old Wood.png\n", NULL);
}

static void latin1_names_become_utf8(void **state) {
    (void)state;
    scratch_png("caf\xc3\xa9.png", 0x102030ff, 0x102030ff);
    twin("map_Kd caf\xe9.png\n", "map_Kd caf\xc3\xa9.png\n", NULL);
    model m = load_model_text("names.obj", CORNERS "usemtl \xe9t\xc3\xa9\xed\xa0\xa1\n" FACE);
    assert_string_equal(m.materials.items[0].name, "\u00e9t\u00e9\u00ed\u00a0\u00a1");
    assert_warned(&m, m.materials.items[0].name);
    model_free(&m);
}

static void texture_options_apply(void **state) {
    (void)state;
    texture map = texture_of("map_Kd -s 2 4 -o 0.5 0.25 -clamp on grey.png\n", TEXTURE_COLOR);
    assert_vec3(v3(map.uv_transform[0][0], map.uv_transform[0][1], map.uv_transform[0][2]), 2, 0,
                0.5f);
    // The file's v = 0 is our 1, and must land a quarter of the way up the image.
    assert_vec3(v3(map.uv_transform[1][1], map.uv_transform[1][1] + map.uv_transform[1][2], 0), 4,
                0.75f, 0);
    assert_true(map.srgb && map.wrap_u == WRAP_CLAMP && map.wrap_v == WRAP_CLAMP);
    map = texture_of("bump -imfchan g grey.png -bm 0.5\n", TEXTURE_BUMP);
    assert_true(!map.srgb && map.channel == 1 && map.strength == 0.5f);
}

static void images_tell_what_they_are(void **state) {
    (void)state;
    twin("map_Bump -bm 2 normals.png\n", "norm -bm 2 normals.png\n", NULL);
    assert_int_equal(texture_of("map_d leaf.png\n", TEXTURE_OPACITY).channel, 3);
    assert_int_equal(texture_of("map_d grey.png\n", TEXTURE_OPACITY).channel, 0);
    assert_int_equal(texture_of("map_Kd leaf.png\n", TEXTURE_OPACITY).channel, 3);
    assert_int_equal(material_of("map_Kd grey.png\n").textures[TEXTURE_OPACITY], NO_INDEX);
}

static void each_image_is_read_once(void **state) {
    (void)state;
    model m = load_model(
        with_material("one", "map_Kd grey.png\nmap_Ks .\\GREY.png\nbump X:\\grey.png\n").text);
    assert_int_equal(m.textures.count, 3);
    assert_int_equal(m.images.count, 1);
    model_free(&m);
}

static void what_is_missing_is_a_warning(void **state) {
    (void)state;
    scratch_text("broken.png", "not a picture");
    assert_int_equal(mkfifo(scratch_path("pipe.png").text, 0600), 0);
    twin("map_Kd absent.png\n", "", "'absent.png' was not found");
    twin("Kd 0 0 0\nmap_Kd absent.png\n", "", "'absent.png' was not found");
    twin("map_Kd pipe.png\n", "", "was not found");
    twin("map_Kd broken.png\n", "", "broken.png");
    twin("disp grey.png\n", "", "'disp' is not supported");
    twin("Ps 0.5\n", "", "'Ps' is not supported");
    twin("Kd nan 0 0\n", "", "line 2: Kd is ignored");
    twin("Kd 1,0,0\n", "", "comma");
    twin("Kd spectral red.rfl\n", "", "spectral");
    twin("newmtl m\nKd 1 0 0\n", "", "defined again");
    test_path plain = scratch_text("plain.obj", CORNERS FACE);
    assert_twin(with_library("other", "newmtl n\n"), plain, "'m' is not defined");
    assert_twin(scratch_text("lost.obj", "mtllib gone.mtl\n" CORNERS "usemtl m\n" FACE), plain,
                "'gone.mtl' was not found");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phong_values_are_converted),
        cmocka_unit_test(illum_makes_mirrors_and_glass),
        cmocka_unit_test(pbr_keys_are_taken_as_they_stand),
        cmocka_unit_test(blender_files_give_back_their_parameters),
        cmocka_unit_test(d_wins_over_tr),
        cmocka_unit_test(spellings_give_the_same_material),
        cmocka_unit_test(libraries_and_names_are_found),
        cmocka_unit_test(textures_are_found),
        cmocka_unit_test(latin1_names_become_utf8),
        cmocka_unit_test(texture_options_apply),
        cmocka_unit_test(images_tell_what_they_are),
        cmocka_unit_test(each_image_is_read_once),
        cmocka_unit_test(what_is_missing_is_a_warning),
    };
    return cmocka_run_group_tests(tests, write_images, NULL);
}
