// Each format holds the same square: a metre wide, upright, and facing +z once y is up.
#include <stb_image_write.h>
#include <stdio.h>
#include <zlib.h>

#include "tests/support/gltf_file.h"

static void assert_square(const model *loaded, uint32_t part) {
    double area = 0;
    assert_int_equal(loaded->meshes.items[loaded->parts.items[part].mesh].triangle_count, 2);
    for (uint32_t i = 0; i < 6; i += 3) {
        dvec3 first = part_corner(loaded, part, i);
        assert_true(first.y > -1e-5);
        area += d3_cross(d3_sub(part_corner(loaded, part, i + 1), first),
                         d3_sub(part_corner(loaded, part, i + 2), first))
                    .z /
                2;
    }
    assert_near(area, 1, 1e-5);
}

static const material *first_material(const model *loaded) {
    return &loaded->materials.items[loaded->parts.items[0].material].values;
}

static test_path write_collada(const char *last_index, const char *nodes) {
    char text[4096];
    snprintf(
        text, sizeof text,
        "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset>"
        "<library_images><image id='i'><init_from>C:\\art\\WOOD.png</init_from></image>"
        "</library_images><library_effects><effect id='e'><profile_COMMON><technique sid='t'>"
        "<lambert><diffuse><texture texture='i' texcoord='uv'/></diffuse></lambert>"
        "</technique></profile_COMMON></effect></library_effects><library_materials>"
        "<material id='m' name='wood'><instance_effect url='#e'/></material></library_materials>"
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='pa' count='12'>0 0 0 1 0 0 1 0 1 0 0 1</float_array><technique_common>"
        "<accessor source='#pa' count='4' stride='3'><param name='X'/><param name='Y'/>"
        "<param name='Z'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<polylist count='1' material='s'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<input semantic='TEXCOORD' source='#p' offset='0'/>"
        "<vcount>4</vcount><p>0 1 2 %s</p></polylist></mesh></geometry></library_geometries>"
        "<library_nodes><node id='n' name='panel'><instance_geometry url='#g'><bind_material>"
        "<technique_common><instance_material symbol='s' target='#m'/></technique_common>"
        "</bind_material></instance_geometry></node></library_nodes>"
        "<library_visual_scenes><visual_scene id='s'>%s</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
        last_index, nodes);
    return scratch_text("square.dae", text);
}

#define PANEL "<node><instance_node url='#n'/></node>"

static void collada(void **state) {
    (void)state;
    test_path path = write_collada("3", PANEL "<node><translate>5 0 0</translate>" PANEL "</node>");
    model loaded = load_model(path.text);
    assert_one_warning(&loaded, "WOOD.png");
    model_free(&loaded);

    assert_true(stbi_write_png(scratch_path("wood.png").text, 1, 1, 3, "abc", 0));
    loaded = load_model(path.text);
    assert_int_equal(loaded.warnings.count, 0);
    assert_true(loaded.parts.count == 2 && loaded.meshes.count == 1);
    assert_square(&loaded, 1);
    assert_near(part_corner(&loaded, 1, 0).x - part_corner(&loaded, 0, 0).x, 5, 1e-5);
    assert_true(v3_equal(first_material(&loaded)->color, v3_all(1)));
    assert_true(loaded.textures.items[first_material(&loaded)->textures[TEXTURE_COLOR]].srgb);
    assert_memory_equal(loaded.images.items[0].pixels, "abc\xff", 4);
    assert_near(loaded.meshes.items[0].uvs[0][0].y, 1, 0);
    model_free(&loaded);
}

static void fbx(void **state) {
    (void)state;
    test_path path = scratch_text(
        "square.FBX",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"\", \"\",2\n"
        "P: \"FrontAxis\", \"int\", \"\", \"\",1\nP: \"FrontAxisSign\", \"int\", \"\", \"\",-1\n"
        "P: \"UnitScaleFactor\", \"double\", \"\", \"\",10\n}\n}\n"
        "Objects: {\nGeometry: 1, \"Geometry::g\", \"Mesh\" {\n"
        "Vertices: *12 {\na: 0,0,0,10,0,0,10,0,10,0,0,10\n}\n"
        "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
        "Model: 2, \"Model::panel\", \"Mesh\" {\nVersion: 232\n}\n"
        "Material: 3, \"Material::red\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n"
        "P: \"DiffuseColor\", \"Color\", \"\", \"A\",1,0.5,0\n}\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\n}\n");
    model loaded = load_model(path.text);
    assert_square(&loaded, 0);
    assert_string_equal(loaded.parts.items[0].name, "panel");
    assert_point(d3_from_float(first_material(&loaded)->color), 1, 0.5, 0);
    assert_false(material_has_cutouts(first_material(&loaded)));
    model_free(&loaded);
}

// Writes little-endian numbers of the widths that `widths` lists as digits.
static void put(FILE *file, const char *widths, const uint64_t *numbers) {
    for (; *widths; widths++)
        fwrite(numbers++, 1, (size_t)(*widths - '0'), file);
}

static test_path write_zip(const char *name, const char *entries[2][2]) {
    test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    assert_non_null(file);
    uint64_t starts[4];
    for (int i = 0; i < 4; i++) { // each entry, then each again in the directory
        const char *entry = entries[i % 2][0], *text = entries[i % 2][1];
        uint64_t size = strlen(text), checksum = crc32(0, (const Bytef *)text, (uInt)size);
        starts[i] = (uint64_t)ftell(file);
        put(file, i < 2 ? "4" : "42", (uint64_t[]){i < 2 ? 0x04034b50 : 0x02014b50, 20});
        put(file, "2844422", (uint64_t[]){20, 0, checksum, size, size, strlen(entry), 0});
        if (i >= 2)
            put(file, "644", (uint64_t[]){0, 0, starts[i - 2]});
        fprintf(file, "%s%s", entry, i < 2 ? text : "");
    }
    put(file, "4422442",
        (uint64_t[]){0x06054b50, 0, 2, 2, (uint64_t)ftell(file) - starts[2], starts[2], 0});
    fclose(file);
    return path;
}

static void three_mf(void **state) {
    (void)state;
    const char *entries[2][2] = {
        {"_rels/.rels",
         "<Relationships><Relationship Target='/3D/3dmodel.model' Id='r' Type='"
         "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>"},
        {"3D/3dmodel.model",
         "<model><resources><basematerials id='1'><base name='b' displaycolor='#FF8000'/>"
         "</basematerials><object id='2' type='model' pid='1' pindex='0'><mesh><vertices>"
         "<vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='1' y='0' z='1'/>"
         "<vertex x='0' y='0' z='1'/></vertices><triangles><triangle v1='0' v2='1' v3='2'/>"
         "<triangle v1='0' v2='2' v3='3'/></triangles></mesh></object></resources>"
         "<build><item objectid='2'/></build></model>"}};
    model loaded = load_model(write_zip("square.3mf", entries).text);
    assert_square(&loaded, 0);
    assert_point(d3_from_float(first_material(&loaded)->color), 1, 0.21586, 0);
    model_free(&loaded);
}

static void damaged_files(void **state) {
    (void)state;
    assert_model_refused(write_collada("9", PANEL).text, "damaged");
    assert_model_refused(write_collada("3", "<node id='c'><instance_node url='#c'/></node>").text,
                         "cycle");
    assert_model_refused(write_collada("3", "<node/>").text, "no geometry");
    assert_model_refused(scratch_text("a.fbx", "Kaydara FBX Binary  ").text, "damaged");
    assert_model_refused(scratch_text("a.3mf", "PK\3\4").text, "damaged");
}

static void says_what_to_install(void **state) {
    (void)state;
    assert_model_refused(write_collada("3", PANEL).text, "install it (libassimp");
}

// An argument says that the library has been hidden.
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest with[] = {
        cmocka_unit_test(collada),
        cmocka_unit_test(fbx),
        cmocka_unit_test(three_mf),
        cmocka_unit_test(damaged_files),
    };
    const struct CMUnitTest without[] = {cmocka_unit_test(says_what_to_install)};
    return BUILT_WITH_LIBRARY && argc == 1 ? cmocka_run_group_tests(with, NULL, NULL)
                                           : cmocka_run_group_tests(without, NULL, NULL);
}
