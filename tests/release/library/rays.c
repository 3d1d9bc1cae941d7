// Every field of a hit.
#include "check.h"

static raysmith_hit cast(raysmith_renderer *renderer, const raysmith_scene *scene,
                         raysmith_ray ray) {
    raysmith_hit hit;
    CHECK_OK(raysmith_cast_rays(renderer, scene, &ray, 1, &hit, NULL));
    return hit;
}

static raysmith_ray from_front(double x, double y) {
    return (raysmith_ray){.origin = {x, y, 5}, .direction = {0, 0, -2}};
}

static void check_hit(raysmith_hit hit, raysmith_object object, double distance, double normal_z,
                      uint32_t front_face) {
    CHECK(hit.object.id == object.id && hit.front_face == front_face);
    CHECK_NEAR(hit.distance, distance, 1e-3);
    CHECK_NEAR(hit.normal[2], normal_z, 1e-3);
}

static void check_miss(raysmith_hit hit) {
    CHECK(isinf(hit.distance) && hit.distance > 0 && hit.object.id == 0);
}

static void check_made_scene(raysmith_renderer *renderer) {
    raysmith_scene *scene;
    CHECK_OK(raysmith_scene_create(&scene, NULL));
    check_miss(cast(renderer, scene, from_front(0, 0)));

    raysmith_object square, ball, cloud;
    raysmith_object_desc aside = {.position = {4, 0, 0}, .scale = {2, 2, 2}};
    raysmith_mesh_desc points = {
        .vertex_count = 2, .positions = (float[]){0, 4, 0, 0, 6, 0}, .point_radius = 0.25f};
    raysmith_mesh mesh;
    CHECK_OK(raysmith_object_add_instance(scene, add_square(scene), NULL, &square, NULL));
    CHECK_OK(raysmith_object_add_shape(scene, "sphere", &aside, &ball, NULL));
    CHECK_OK(raysmith_mesh_add(scene, &points, &mesh, NULL));
    CHECK_OK(raysmith_object_add_instance(scene, mesh, NULL, &cloud, NULL));

    raysmith_ray rays[] = {from_front(0.5, -0.5),
                           from_front(-0.5, 0.5),
                           from_front(4, 0),
                           from_front(0, 6),
                           {.origin = {0.5, 0, -3}, .direction = {0, 0, 1}, .max_distance = 3.5f},
                           {.origin = {4, 0, 0}, .direction = {0, 0, 1}},
                           from_front(2, 0),
                           from_front(NAN, 0),
                           {.origin = {0.5, 0, 5}, .direction = {0, 0, -2}, .max_distance = 4},
                           {.origin = {0.5, 0, 5}}};
    raysmith_hit hits[10];
    CHECK_OK(raysmith_cast_rays(renderer, scene, rays, 10, hits, NULL));
    check_hit(hits[0], square, 5, 1, 1);
    check_hit(hits[1], square, 5, 1, 1);
    check_hit(hits[2], ball, 4, 1, 1);
    check_hit(hits[3], cloud, 4.75, 1, 1);
    check_hit(hits[4], square, 3, -1, 0);
    check_hit(hits[5], ball, 1, -1, 0);
    CHECK(hits[0].primitive == 0 && hits[1].primitive == 1 && hits[3].primitive == 1);
    for (int i = 6; i < 10; i++)
        check_miss(hits[i]);
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_cast_rays(renderer, scene, NULL, 1, hits, &error));

    // Hiding an object renumbers no other.
    CHECK_OK(raysmith_object_set(scene, square, &(raysmith_object_desc){.hidden = true}, NULL));
    check_miss(cast(renderer, scene, rays[0]));
    aside.position[2] = 1;
    CHECK_OK(raysmith_object_set(scene, ball, &aside, NULL));
    check_hit(cast(renderer, scene, rays[2]), ball, 3, 1, 1);
    raysmith_scene_destroy(scene);
}

static void check_loaded_scene(raysmith_renderer *renderer) {
    raysmith_scene *scene;
    CHECK_OK(raysmith_scene_load(DATA "scenes/objects.json", NULL, &scene, NULL));
    raysmith_object pair = raysmith_object_find(scene, "pair");
    raysmith_hit left = cast(renderer, scene, from_front(-1.4, -0.9));
    raysmith_hit right = cast(renderer, scene, from_front(-0.6, -0.9));
    check_hit(left, pair, 5, 1, 1);
    check_hit(right, pair, 5, 1, 1);
    CHECK(left.part == 0 && right.part == 1);

    // A hit names the member of a group, which goes where the group does.
    raysmith_object row = raysmith_object_find(scene, "row");
    raysmith_object_desc moved = {.position = {0, 10, 0}};
    CHECK_OK(raysmith_object_set(scene, row, &moved, NULL));
    raysmith_hit hit = cast(renderer, scene, from_front(-1.5, 10));
    check_hit(hit, raysmith_object_find(scene, "coin"), 5, 0.9397, 1);
    raysmith_scene_destroy(scene);
}

void check_rays(raysmith_renderer *renderer) {
    check_made_scene(renderer);
    check_loaded_scene(renderer);
}
