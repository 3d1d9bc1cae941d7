// Each format holds the same square: a metre wide, upright, and facing +z once y is up.
#include <stb_image_write.h>
#include <stdio.h>

#include "scene/open/open.h"
#include "scene/space/placement.h"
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

static test_path write_collada_with(const char *last_index, const char *libraries,
                                    const char *nodes) {
    char text[8192];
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
        "%s<library_visual_scenes><visual_scene id='s'>%s</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
        last_index, libraries, nodes);
    return scratch_text("square.dae", text);
}

static test_path write_collada(const char *last_index, const char *nodes) {
    return write_collada_with(last_index, "", nodes);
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

static model load_input(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "tests/optional/inputs/%s", name);
    return load_model(path);
}

static void blenders_roughness_and_metal(void **state) {
    (void)state;
    model loaded = load_input("blender_rough_black.fbx");
    assert_int_equal(first_material(&loaded)->textures[TEXTURE_ROUGHNESS], 0);
    assert_true(first_material(&loaded)->roughness == 1 && first_material(&loaded)->metallic == 0);
    model_free(&loaded);
    loaded = load_input("blender_metalval.fbx");
    assert_near(first_material(&loaded)->metallic, 1, 0);
    assert_near(first_material(&loaded)->roughness, 0.5, 1e-6);
    model_free(&loaded);
}

static void transparency_by_a_factor_or_a_colour_map(void **state) {
    (void)state;
    model loaded = load_input("factor.fbx");
    assert_near(first_material(&loaded)->opacity, 0.4, 1e-6);
    model_free(&loaded);
    loaded = load_input("diffuse_only.dae");
    assert_near(first_material(&loaded)->alpha_cutoff, 0.5, 0);
    assert_int_equal(
        loaded.textures.items[first_material(&loaded)->textures[TEXTURE_OPACITY]].channel, 3);
    model_free(&loaded);
}

static void black_vertices_and_lost_precision_are_warnings(void **state) {
    (void)state;
    model loaded = load_input("black-vertices.fbx");
    assert_one_warning(&loaded, "all black");
    assert_null(loaded.meshes.items[0].colors);
    model_free(&loaded);
    loaded = load_input("utm.dae");
    assert_one_warning(&loaded, "precision is lost");
    model_free(&loaded);
}

static void a_lost_map_does_not_leave_its_black_behind(void **state) {
    (void)state;
    file_contents file;
    failure why;
    assert_ok(file_read("tests/optional/inputs/black-vertices.fbx", &file, &why), why);
    memcpy(strstr(file.bytes, "\"A\",1,1,1"), "\"A\",0,0,0", 9);
    model loaded = load_model(scratch_bytes("lost.fbx", file.bytes, file.size).text);
    assert_warned(&loaded, "'red.png' was not found");
    assert_vec3(first_material(&loaded)->color, 0.7f, 0.7f, 0.7f);
    model_free(&loaded);
    file_contents_free(&file);
}

static void damaged_files(void **state) {
    (void)state;
    assert_model_refused(write_collada("9", PANEL).text, "damaged");
    assert_model_refused(write_collada("3", "<node id='c'><instance_node url='#c'/></node>").text,
                         "cycle");
    assert_model_refused(write_collada("3", "<node/>").text, "no geometry");
    assert_model_refused(scratch_text("a.fbx", "Kaydara FBX Binary  ").text, "damaged");
    assert_model_refused("tests/optional/inputs/v6.fbx", "convert it to FBX 2011");
    assert_model_refused("tests/optional/inputs/frame.dae", "triangulated");
}

#define SOURCE(id, kind, count, values, items, stride, type)                                       \
    "<source id='" id "'><" kind "_array id='" id "a' count='" count "'>" values "</" kind         \
    "_array><technique_common><accessor source='#" id "a' count='" items "' stride='" stride       \
    "'><param type='" type "'/></accessor></technique_common></source>"

// A bone holds the square's top edge, and moves 4 along x in two seconds.
static void bones_play(void **state) {
    (void)state;
    test_path path = write_collada_with(
        "3",
        "<library_controllers><controller id='c'><skin source='#g'>" SOURCE(
            "j", "Name", "1", "bone", "1", "1", "name") SOURCE("b", "float", "16",
                                                               "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1",
                                                               "1", "16", "float4x4")
            SOURCE(
                "w", "float", "1", "1", "1", "1",
                "float") "<joints><input semantic='JOINT' source='#j'/>"
                         "<input semantic='INV_BIND_MATRIX' source='#b'/></joints><vertex_weights "
                         "count='4'>"
                         "<input semantic='JOINT' source='#j' offset='0'/>"
                         "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>0 0 1 "
                         "1</vcount><v>0 0 0 0</v>"
                         "</vertex_weights></skin></controller></"
                         "library_controllers><library_animations><animation name='Marché'>" SOURCE(
                             "t", "float", "2", "0 2", "2", "1", "float")
                             SOURCE(
                                 "x", "float", "2", "0 4", "2", "1",
                                 "float") "<sampler id='k'><input semantic='INPUT' "
                                          "source='#t'/><input semantic='OUTPUT' source='#x'/>"
                                          "</sampler><channel source='#k' "
                                          "target='bone/move.X'/></animation></library_animations>",
        "<node id='bone' sid='bone' name='bone' type='JOINT'><translate sid='move'>0 0 "
        "0</translate>"
        "</node><node id='skin'><instance_controller url='#c'/></node>");
    scene s;
    failure why;
    assert_ok(scene_open(path.text, NULL, &s, &why), why);
    assert_near(s.models.items[0].rig->clips.items[0].seconds, 2, 1e-6);
    assert_string_equal(s.models.items[0].rig->clips.items[0].name, "Marché");
    scene later = scene_at(&s, 1.5);
    dbox at_rest = scene_bounds(&s, 0, 1), posed = scene_bounds(&later, 0, 1);
    assert_near(d3_length(d3_sub(at_rest.max, d3(1, 1, 0))), 0, 1e-5);
    assert_near(d3_length(d3_sub(posed.max, d3(4, 1, 0))), 0, 1e-5);
    assert_near(d3_length(posed.min), 0, 1e-5);
    scene_free(&s);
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
        cmocka_unit_test(bones_play),
        cmocka_unit_test(blenders_roughness_and_metal),
        cmocka_unit_test(transparency_by_a_factor_or_a_colour_map),
        cmocka_unit_test(black_vertices_and_lost_precision_are_warnings),
        cmocka_unit_test(a_lost_map_does_not_leave_its_black_behind),
        cmocka_unit_test(damaged_files),
    };
    const struct CMUnitTest without[] = {cmocka_unit_test(says_what_to_install)};
    return BUILT_WITH_LIBRARY && argc == 1 ? cmocka_run_group_tests(with, NULL, NULL)
                                           : cmocka_run_group_tests(without, NULL, NULL);
}
