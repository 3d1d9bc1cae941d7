#include "scene/util/files.h"
#include "tests/support/gltf_file.h"
#include "tests/support/zip_file.h"

#define VERTICES                                                                                   \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='1' y='0' z='1'/>"  \
    "<vertex x='0' y='0' z='1'/></vertices>"
#define SQUARE(object, first, second)                                                              \
    "<object id='1' " object "><mesh>" VERTICES "<triangles><triangle v1='0' v2='1' v3='2' " first \
    "/><triangle v1='0' v2='2' v3='3' " second "/></triangles></mesh></object>"
#define MODEL(resources, build)                                                                    \
    "<model><resources>" resources "</resources><build>" build "</build></model>"
#define ITEM "<item objectid='1'/>"
#define BASES                                                                                      \
    "<basematerials id='5'><base displaycolor='#FF8000'/><base displaycolor='#0000ffff'/>"         \
    "</basematerials>"
#define COLORS                                                                                     \
    "<m:colorgroup id='6'><m:color color='#FF0000'/><m:color color='#00FF00'/></m:colorgroup>"

static test_path write_3mf(const char *root, zip_entry other) {
    test_path path = scratch_path("a.3MF");
    const zip_entry entries[] = {
        {"_rels/.rels", .bytes = "<Relationships><Relationship Target='/a.png' Type='x/thumbnail'/>"
                                 "<Relationship Target='/3D/my%20root.model' Type='x/3dmodel'/>"
                                 "</Relationships>"},
        {"3D/My Root.model", .bytes = root},
        other,
        {0}};
    assert_true(zip_file_write(path.text, entries));
    return path;
}

static model load_3mf(const char *root) {
    return load_model(write_3mf(root, (zip_entry){0}).text);
}

static void z_is_up_and_the_object_has_a_colour(void **state) {
    (void)state;
    model loaded = load_3mf(MODEL(BASES SQUARE("name='lid' pid='5' pindex='0'", "", ""), ITEM));
    assert_int_equal(loaded.warnings.count, 0);
    assert_string_equal(loaded.parts.items[0].name, "lid");
    assert_point(part_corner(&loaded, 0, 2), 1, 1, 0);
    assert_point(d3_from_float(loaded.materials.items[0].values.color), 1, 0.21586, 0);
    assert_null(loaded.meshes.items[0].colors);
    model_free(&loaded);
}

static void triangles_and_corners_have_colours_of_their_own(void **state) {
    (void)state;
    model loaded = load_3mf(
        MODEL(BASES COLORS SQUARE("pid='5' pindex='1'", "", "pid='6' p1='0' p2='1'"), ITEM));
    const vec4 *colors = loaded.meshes.items[0].colors;
    assert_int_equal(loaded.parts.count, 1);
    assert_vec3(v4_xyz(colors[2]), 0, 0, 1);
    assert_vec3(v4_xyz(colors[3]), 1, 0, 0);
    assert_vec3(v4_xyz(colors[4]), 0, 1, 0);
    assert_vec3(v4_xyz(colors[5]), 1, 0, 0);
    model_free(&loaded);

    loaded =
        load_3mf(MODEL(COLORS "<m:multiproperties id='7' pids='6 5'><m:multi pindices='1 0'/>"
                              "</m:multiproperties>" BASES SQUARE("pid='7' pindex='0'", "", ""),
                       ITEM));
    assert_vec3(loaded.materials.items[0].values.color, 0, 1, 0);
    assert_one_warning(&loaded, "first layer");
    model_free(&loaded);
}

static void a_texture_covers_the_triangles_that_name_it(void **state) {
    (void)state;
    file_contents png;
    failure why;
    assert_ok(file_read(scratch_png("a.png", 0xff0000ff, 0x00ff00ff).text, &png, &why), why);
    const char *root = MODEL(
        "<m:texture2d id='8' path='/3D/Textures/a.png' tilestyleu='mirror'/>"
        "<m:texture2dgroup id='9' texid='8'><m:tex2coord u='0' v='0'/><m:tex2coord u='1' v='0.25'/>"
        "</m:texture2dgroup>" SQUARE("", "", "pid='9' p1='0' p2='1' p3='0'"),
        ITEM);
    model loaded =
        load_model(write_3mf(root, (zip_entry){"3D/Textures/a.png", png.bytes, png.size}).text);
    assert_true(loaded.parts.count == 2 && loaded.images.count == 1 && !loaded.warnings.count);
    assert_int_equal(loaded.textures.items[0].wrap_u, WRAP_MIRROR);
    assert_near(loaded.meshes.items[0].uvs[0][1].y, 0.75, 0);
    assert_vec3(loaded.materials.items[0].values.color, 1, 1, 1);
    assert_int_equal(loaded.materials.items[1].values.textures[TEXTURE_COLOR], NO_INDEX);
    model_free(&loaded);
    file_contents_free(&png);

    loaded = load_3mf(root);
    assert_one_warning(&loaded, "texture 8 is not in the archive");
    assert_vec3(loaded.materials.items[0].values.color, 0.7f, 0.7f, 0.7f);
    model_free(&loaded);
}

static void components_share_a_mesh_in_another_file(void **state) {
    (void)state;
    const char *root = MODEL("<object id='1'><components>"
                             "<component p:path='/3D/Objects/part.model' objectid='1'/>"
                             "<component p:path='/3D/Objects/part.model' objectid='1'"
                             " transform='0 1 0 -1 0 0 0 0 1 5 0 0'/></components></object>",
                             "<item objectid='1' transform='2 0 0 0 2 0 0 0 2 0 0 1'/>");
    zip_entry part = {"3D/Objects/part.model", .bytes = MODEL(SQUARE("", "", ""), ITEM)};
    model loaded = load_model(write_3mf(root, part).text);
    assert_true(loaded.parts.count == 2 && loaded.meshes.count == 1);
    assert_point(part_corner(&loaded, 0, 1), 2, 1, 0);
    assert_point(part_corner(&loaded, 1, 1), 10, 1, -2);
    model_free(&loaded);
    assert_model_refused(write_3mf(root, (zip_entry){0}).text, "no '/3D/Objects/part.model'");
}

static void damage_is_named(void **state) {
    (void)state;
    const char *cases[][2] = {
        {MODEL(BASES SQUARE("pid='5' pindex='2'", "", ""), ITEM), "property 2 is out of range"},
        {MODEL(SQUARE("", "", "") SQUARE("", "", ""), ITEM), "line 1: the id 1 is given twice"},
        {MODEL(SQUARE("", "", ""), "<item objectid='2'/>"), "object 2 is used, but is not defined"},
        {MODEL(SQUARE("", "", ""), "<item objectid='1' transform='1 0 0'/>"), "number is missing"},
        {MODEL("<colorgroup id='1'><color color='red'/></colorgroup>", ""),
         "'red' is not a colour"},
        {"<model><resources>", "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_model_refused(write_3mf(cases[i][0], (zip_entry){0}).text, cases[i][1]);
    assert_model_refused(scratch_text("a.3mf", "PK\3\4").text, "not a whole ZIP");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z_is_up_and_the_object_has_a_colour),
        cmocka_unit_test(triangles_and_corners_have_colours_of_their_own),
        cmocka_unit_test(a_texture_covers_the_triangles_that_name_it),
        cmocka_unit_test(components_share_a_mesh_in_another_file),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
