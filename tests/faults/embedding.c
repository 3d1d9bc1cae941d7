#include "tests/faults/embedding.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "render/raysmith.h"
#include "tests/faults/workload.h"

#define TRY(function, ...)                                                                         \
    (function(__VA_ARGS__, &h->error) == RAYSMITH_OK ||                                            \
     (strstr(h->error.message, "out of memory") &&                                                 \
      function(__VA_ARGS__, &h->error) == RAYSMITH_OK))

typedef struct host {
    raysmith_scene *scene, *empty;
    raysmith_renderer *renderer;
    raysmith_material material;
    raysmith_object object;
    raysmith_error error;
} host;

static bool build(host *h) {
    enum {
        VERTICES = 72 // enough for the copies to be allocations that can fail
    };
    static const float corners[3 * VERTICES] = {0, 0, 1, 1, 0, 1, 0, 1, 1}, uvs[2 * VERTICES] = {0};
    const raysmith_option options[] = {{"env", "picture.pfm"}, {"spp", "1"}, {0}};
    raysmith_mesh_desc triangle = {VERTICES,           VERTICES / 3,      corners,
                                   .normals = corners, .colors = corners, .uvs = uvs};
    raysmith_mesh_desc points = {VERTICES, 0, .positions = corners};
    raysmith_light_desc sun = {RAYSMITH_LIGHT_SUN, {1, 1, 1}, 0};
    raysmith_mesh meshes[3];
    bool ok = TRY(raysmith_scene_create, &h->empty) &&
              TRY(raysmith_scene_load, "ball.json", NULL, &h->scene) &&
              TRY(raysmith_scene_set_options, h->scene, options) &&
              TRY(raysmith_material_add, h->scene, &(raysmith_material_desc){.color = {1, 0, 0}},
                  &h->material) &&
              TRY(raysmith_mesh_add, h->scene, &triangle, &meshes[0]) &&
              TRY(raysmith_mesh_add, h->scene, &points, &meshes[1]) &&
              TRY(raysmith_mesh_load, h->scene, "facet.stl", &meshes[2]) &&
              TRY(raysmith_object_add_shape, h->scene, "disk", NULL, NULL) &&
              TRY(raysmith_object_add_light, h->scene, &sun, NULL, NULL);
    for (size_t i = 0; ok && i < 3; i++)
        ok = TRY(raysmith_object_add_instance, h->scene, meshes[i], NULL, &h->object);
    return ok;
}

static bool draw(host *h) {
    const raysmith_scene *scene = h->scene;
    struct {
        float linear[4 * 6 * 4];
        uint8_t display[4 * 6 * 4];
        raysmith_hit hit;
    } seen;
    raysmith_render_desc desc = {6, 4, seen.linear, seen.display, .samples = 1};
    raysmith_ray ray = {{0.2, 0.2, 5}, {0, 0, -1}, 0};
    if (!TRY(raysmith_render, h->renderer, scene, &desc) ||
        !TRY(raysmith_cast_rays, h->renderer, scene, &ray, 1, &seen.hit))
        return false;
    raysmith_scene_info info = raysmith_scene_describe(scene);
    printf("%llu objects, %u materials, %u images: %llx\n", (unsigned long long)info.objects,
           info.materials, info.images, (unsigned long long)hash_bytes(&seen, sizeof seen));
    return true;
}

static bool edit(host *h) {
    raysmith_object_desc moved = {.position = {-0.5, 0, 1}, .material = h->material};
    raysmith_material_desc glowing = {.emission = {2, 2, 2}};
    return TRY(raysmith_object_set, h->scene, h->object, &moved) &&
           TRY(raysmith_material_set, h->scene, h->material, &glowing);
}

// Moves the file's mesh, and asks two worlds for signed distances.
static bool move_and_query(host *h) {
    static const float corners[] = {0, 0, 0, 2, 0, 0, 0, 2, 0}, poses[] = {0, 0, 0, 0, 0, 0, 1};
    float distances[2] = {0};
#define FLOATS(values, axes, ...)                                                                  \
    (&(raysmith_array){(void *)(values), .rank = (axes), .type = RAYSMITH_FLOAT, .bits = 32,       \
                       .shape = (int64_t[]){__VA_ARGS__}})
    raysmith_worlds worlds = {2, 1, &h->object, FLOATS(poses, 1, 7), FLOATS(poses + 4, 1, 3)};
    raysmith_output outputs[] = {{"distance", FLOATS(distances, 1, 2)}, {0}};
    raysmith_query_desc signs = {{outputs, .worlds = &worlds},
                                 RAYSMITH_QUERY_SIGNED_DISTANCE,
                                 .points = FLOATS(poses + 4, 1, 3)};
    raysmith_mesh mesh = raysmith_object_mesh(h->scene, h->object);
    return TRY(raysmith_mesh_set_vertices, h->scene, mesh, FLOATS(corners, 2, 3, 3), NULL) &&
           TRY(raysmith_query, h->renderer, h->scene, &signs) &&
           printf("%g %g\n", distances[0], distances[1]) > 0;
}

static bool label(host *h) {
    uint32_t categories[8 * 8];
    float shares[4], poses[4 * 16];
    raysmith_output outputs[] = {
        {"visible_share", FLOATS(shares, 1, 4)},
        {"object_to_camera", FLOATS(poses, 3, 4, 4, 4)},
        {"category", &(raysmith_array){categories, .rank = 2, .type = RAYSMITH_UINT, .bits = 32,
                                       .shape = (int64_t[]){8, 8}}},
        {0}};
    raysmith_views_desc views = {{.outputs = outputs}, .width = 8, .height = 8};
    return TRY(raysmith_object_set_category, h->scene, h->object, "toy") &&
           TRY(raysmith_scene_number_categories, h->scene, (const char *[]){"chair"}, NULL, 1) &&
           TRY(raysmith_render_views, h->renderer, h->scene, &views) &&
           printf("%llx\n", (unsigned long long)(hash_bytes(categories, sizeof categories) ^
                                                 hash_bytes(shares, sizeof shares) ^
                                                 hash_bytes(poses, sizeof poses))) > 0;
}

static bool start_renderer(host *h) {
    raysmith_renderer_desc cpu = {RAYSMITH_DEVICE_CPU, .threads = 2};
    return TRY(raysmith_renderer_create, &cpu, &h->renderer);
}

static bool finish(host *h, bool ok, failure *why) {
    raysmith_renderer_destroy(h->renderer);
    raysmith_scene_destroy(h->scene);
    raysmith_scene_destroy(h->empty);
    return ok || FAIL(why, (status)h->error.status, "%s", h->error.message);
}

bool embed_the_library(failure *why) {
    host h = {0};
    return finish(&h,
                  build(&h) && start_renderer(&h) && draw(&h) && edit(&h) && move_and_query(&h) &&
                      label(&h) && draw(&h),
                  why);
}

// Gives NULL on failure.
static void *draw_apart(void *context) {
    host *h = context;
    bool ok = start_renderer(h) && draw(h);
    raysmith_renderer_destroy(h->renderer);
    h->renderer = NULL;
    return ok ? h : NULL;
}

bool render_on_two_threads(failure *why) {
    host h = {0};
    if (!build(&h))
        return finish(&h, false, why);
    host other = h;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, draw_apart, &other), 0);
    void *drawn_here = draw_apart(&h), *drawn_there;
    pthread_join(thread, &drawn_there);
    return finish(&h, drawn_here && drawn_there, why);
}
