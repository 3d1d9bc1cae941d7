// Making, loading and editing scenes, which needs no renderer.
#include "check.h"

static raysmith_scene *load(const char *path, const raysmith_option *options) {
    raysmith_scene *scene;
    CHECK_OK(raysmith_scene_load(path, options, &scene, NULL));
    return scene;
}

static void check_vector(const double vector[3], double x, double y, double z) {
    CHECK_NEAR(vector[0], x, 1e-5);
    CHECK_NEAR(vector[1], y, 1e-5);
    CHECK_NEAR(vector[2], z, 1e-5);
}

static void check_materials(raysmith_scene *scene) {
    raysmith_material_desc desc = {{0.25f, 0.5f, 0.75f}, 0.125f, 0.375f, 1, 0.625f, 0, {1, 2, 3}};
    raysmith_material first, second;
    CHECK_OK(raysmith_material_add(scene, &desc, &first, NULL));
    CHECK_OK(raysmith_material_add(scene, &desc, &second, NULL));
    CHECK(first.id && second.id && first.id != second.id);
    CHECK(raysmith_scene_describe(scene).materials == 2);

    desc.ior = 2;
    CHECK_OK(raysmith_material_set(scene, second, &desc, NULL));
    desc.ior = NAN;
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_material_set(scene, second, &desc, &error));

    raysmith_material_desc got;
    CHECK_OK(raysmith_material_get(scene, second, &got, NULL));
    CHECK(got.ior == 2);
    CHECK_OK(raysmith_material_get(scene, first, &got, NULL));
    CHECK(got.color[0] == 0.25f && got.color[2] == 0.75f && got.emission[1] == 2);
    CHECK(got.metallic == 0.125f && got.roughness == 0.375f && got.specular == 1);
    CHECK(got.transmission == 0.625f && got.ior == 1.5f);
    CHECK_FAILS(RAYSMITH_ERROR_USAGE,
                raysmith_material_get(scene, (raysmith_material){9999}, &got, &error));
}

static void check_objects(raysmith_scene *scene) {
    static const char *const shapes[] = {"sphere", "box", "cylinder", "quad", "disk"};
    raysmith_object object;
    for (uint32_t i = 0; i < 5; i++) {
        CHECK_OK(raysmith_object_add_shape(scene, shapes[i], NULL, &object, NULL));
        CHECK(object.id == i + 1 && same_text(raysmith_object_name(scene, object), ""));
    }
    raysmith_scene_info info = raysmith_scene_describe(scene);
    check_vector(info.min, -0.5, -0.5, -0.5);
    check_vector(info.max, 0.5, 0.5, 0.5);

    // A call that fails uses up no id.
    raysmith_object_desc desc = {.position = {NAN}};
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_object_add_shape(scene, "box", &desc, NULL, &error));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_object_add_shape(scene, "?", NULL, NULL, &error));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE,
                raysmith_object_add_instance(scene, (raysmith_mesh){0}, NULL, NULL, &error));

    raysmith_mesh square = add_square(scene);
    CHECK(square.id && raysmith_scene_describe(scene).triangles == 0);
    desc = (raysmith_object_desc){.position = {10, 0, 0}, .rotation = {90, 0, 90}, .scale = {2}};
    CHECK_OK(raysmith_object_add_instance(scene, square, &desc, &object, NULL));
    CHECK_OK(raysmith_object_add_instance(scene, square, NULL, NULL, NULL));
    info = raysmith_scene_describe(scene);
    CHECK(object.id == 6 && info.objects == 7 && info.triangles == 4);
    check_vector(info.max, 10, 2, 1);

    raysmith_object_desc got;
    CHECK_OK(raysmith_object_get(scene, object, &got, NULL));
    check_vector(got.position, 10, 0, 0);
    check_vector(got.rotation, 90, 0, 90);
    check_vector(got.scale, 2, 1, 1);
    CHECK(!got.hidden && !got.material.id);

    got.hidden = true;
    CHECK_OK(raysmith_object_set(scene, object, &got, NULL));
    desc.material.id = 9999;
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_object_set(scene, object, &desc, &error));
    CHECK(raysmith_scene_describe(scene).objects == 6);
    CHECK(raysmith_object_name(scene, object));
    CHECK(!raysmith_object_name(scene, (raysmith_object){0}));
    CHECK(!raysmith_object_name(scene, (raysmith_object){8}));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE,
                raysmith_object_get(scene, (raysmith_object){8}, &got, &error));
}

static void check_lights(raysmith_scene *scene) {
    raysmith_light_desc desc = {.type = RAYSMITH_LIGHT_SPOT, .intensity = {1, 2, 3}}, got;
    raysmith_object box, light;
    CHECK_OK(raysmith_object_add_shape(scene, "box", NULL, &box, NULL));
    CHECK_OK(raysmith_object_add_light(scene, &desc, NULL, &light, NULL));
    CHECK(light.id == box.id + 1 && raysmith_scene_describe(scene).lights == 1);
    CHECK_OK(raysmith_light_get(scene, light, &got, NULL));
    CHECK(got.type == RAYSMITH_LIGHT_SPOT && got.intensity[2] == 3 && got.angle == 30);

    desc.type = RAYSMITH_LIGHT_SUN;
    CHECK_OK(raysmith_light_set(scene, light, &desc, NULL));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_light_set(scene, box, &desc, &error));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_light_get(scene, box, &got, &error));
    desc.intensity[0] = -1;
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_light_set(scene, light, &desc, &error));
    CHECK_OK(raysmith_light_get(scene, light, &got, NULL));
    CHECK(got.type == RAYSMITH_LIGHT_SUN && got.intensity[0] == 1 && got.angle == 0.53f);
}

static void check_meshes(raysmith_scene *scene) {
    float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    raysmith_mesh_desc desc = {.vertex_count = 3, .positions = positions};
    raysmith_mesh cloud, triangle, file, again;
    CHECK_OK(raysmith_mesh_add(scene, &desc, &cloud, NULL));
    desc.triangle_count = 1;
    CHECK_OK(raysmith_mesh_add(scene, &desc, &triangle, NULL));
    desc.indices = (uint32_t[]){0, 1, 3};
    CHECK_FAILS(RAYSMITH_ERROR_INPUT, raysmith_mesh_add(scene, &desc, &again, &error));
    positions[3] = 100; // the scene has its own copy

    CHECK_FAILS(RAYSMITH_ERROR_INPUT, raysmith_mesh_load(scene, DATA "absent.obj", &file, &error));
    CHECK_OK(raysmith_mesh_load(scene, DATA "inputs/pair.obj", &file, NULL));
    CHECK_OK(raysmith_mesh_load(scene, DATA "inputs/pair.obj", &again, NULL));
    CHECK(file.id == again.id && raysmith_material_find(scene, "red").id);

    CHECK_OK(raysmith_object_add_instance(scene, cloud, NULL, NULL, NULL));
    CHECK_OK(raysmith_object_add_instance(scene, triangle, NULL, NULL, NULL));
    CHECK_OK(raysmith_object_add_instance(scene, file, NULL, NULL, NULL));
    raysmith_scene_info info = raysmith_scene_describe(scene);
    CHECK(info.points == 3 && info.triangles == 5 && info.objects == 4 && info.max[0] < 2);
}

static void check_options(raysmith_scene *scene) {
    raysmith_scene_info info = raysmith_scene_describe(scene);
    CHECK(info.objects == 0 && info.min[0] > info.max[0]);
    check_vector(info.camera.eye, 0, 0, 5);

    raysmith_option every[] = {{"size", "30x20"},   {"spp", "7"},      {"bounces", "3"},
                               {"seed", "9"},       {"clamp", "10"},   {"exposure", "-1"},
                               {"tonemap", "aces"}, {"noise", "0.1"},  {"transparent", "true"},
                               {"ground", "true"},  {"clay", "false"}, {"denoise", "false"},
                               {"wireframe", "1"},  {"eye", "0,0,3"},  {"target", "0,0,1"},
                               {"fov", "25"},       {"azimuth", "90"}, {"elevation", "30"},
                               {"up", "y"},         {"env", "sky"},    {0}};
    CHECK_OK(raysmith_scene_set_options(scene, every, NULL));

    // One wrong option, and none of its list applies.
    raysmith_option wrong[] = {{"spp", "9"}, {"size", "wide"}, {0}};
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_scene_set_options(scene, wrong, &error));
    raysmith_option absent[] = {{"spp", "9"}, {"env", DATA "absent.hdr"}, {0}};
    CHECK_FAILS(RAYSMITH_ERROR_INPUT, raysmith_scene_set_options(scene, absent, &error));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, set_option(scene, "no-such-option", "1", &error));
    CHECK(set_option(scene, "clay", "perhaps", NULL) == RAYSMITH_ERROR_USAGE);

    info = raysmith_scene_describe(scene);
    CHECK(info.width == 30 && info.height == 20 && info.samples == 7 && info.camera.fov == 25);
    check_vector(info.camera.eye, sqrt(3), 1, 1);
    check_vector(info.camera.target, 0, 0, 1);
}

static void check_scene_file(void) {
    // Depth first, with groups, lights and hidden objects.
    static const char *const names[] = {"ball", "brick", "",    "ghost", "tile", "lamp", "row",
                                        "coin", "inner", "gem", "pair",  "half", "cloud"};
    raysmith_scene *scene = load(DATA "scenes/objects.json", NULL);
    for (uint32_t id = 1; id <= 13; id++)
        CHECK(same_text(raysmith_object_name(scene, (raysmith_object){id}), names[id - 1]));
    CHECK(!raysmith_object_name(scene, (raysmith_object){14}));
    CHECK(raysmith_object_find(scene, "gem").id == 10);
    CHECK(!raysmith_object_find(scene, "absent").id && !raysmith_material_find(scene, "absent").id);

    raysmith_scene_info info = raysmith_scene_describe(scene);
    CHECK(info.triangles == 14 && info.points == 25 && info.objects == 10 && info.lights == 1);
    CHECK(info.images == 0 && info.warnings == 0 && !raysmith_scene_warning(scene, 0));
    check_vector(info.camera.eye, 0.3, 0.5, 6);

    raysmith_object_desc desc;
    CHECK_OK(raysmith_object_get(scene, raysmith_object_find(scene, "inner"), &desc, NULL));
    check_vector(desc.position, 1, 0, 0);
    CHECK_OK(raysmith_object_get(scene, raysmith_object_find(scene, "brick"), &desc, NULL));
    CHECK(desc.material.id && desc.material.id == raysmith_material_find(scene, "orange").id);

    raysmith_object added;
    CHECK_OK(raysmith_object_add_shape(scene, "box", NULL, &added, NULL));
    CHECK(added.id == 14);
    raysmith_scene_destroy(scene);
}

static void check_mesh_files(void) {
    raysmith_option options[] = {{"normalize", "true"}, {"turntable", "true"}, {"spp", "3"}, {0}};
    raysmith_scene *scene = load(DATA "inputs/pair.obj", options);
    raysmith_scene_info info = raysmith_scene_describe(scene);
    CHECK(info.samples == 3 && info.objects == 2);
    check_vector(info.max, 0.5, 0.2, 0);
    raysmith_scene_destroy(scene);

    scene = load(DATA "inputs/warning.obj", (raysmith_option[]){{"size", "20x40"}, {0}});
    CHECK(raysmith_object_find(scene, "warning.obj").id == 1);
    info = raysmith_scene_describe(scene);
    CHECK(info.warnings > 0 && raysmith_scene_warning(scene, info.warnings - 1));
    CHECK(!raysmith_scene_warning(scene, info.warnings));
    raysmith_camera framed = raysmith_scene_frame(scene, 20, 40);
    check_vector(framed.eye, info.camera.eye[0], info.camera.eye[1], info.camera.eye[2]);
    raysmith_scene_destroy(scene);

    CHECK_FAILS(RAYSMITH_ERROR_INPUT, raysmith_scene_load(DATA "absent.obj", NULL, &scene, &error));
    CHECK(!scene);
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_scene_load(NULL, NULL, &scene, &error));
}

void check_scenes(void) {
    void (*const from_empty[])(raysmith_scene *) = {check_materials, check_objects, check_lights,
                                                    check_meshes, check_options};
    for (size_t i = 0; i < sizeof from_empty / sizeof *from_empty; i++) {
        raysmith_scene *scene;
        CHECK_OK(raysmith_scene_create(&scene, NULL));
        from_empty[i](scene);
        raysmith_scene_destroy(scene);
    }
    check_scene_file();
    check_mesh_files();
}
