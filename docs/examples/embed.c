// Renders a gold pyramid from this program's own buffers to embed.ppm, and casts a ray at it.
#include <raysmith.h>
#include <stdio.h>

#define WIDTH 320
#define HEIGHT 240

static const float corners[] = {-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1, 0, 1.4f, 0};
static const uint32_t sides[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
static uint8_t pixels[WIDTH * HEIGHT][4];

static bool write_picture(void) {
    FILE *file = fopen("embed.ppm", "wb");
    bool ok = file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (int i = 0; ok && i < WIDTH * HEIGHT; i++)
        ok = fwrite(pixels[i], 3, 1, file) == 1;
    return file && fclose(file) == 0 && ok;
}

int main(void) {
    raysmith_mesh_desc pyramid = {
        .vertex_count = 5, .positions = corners, .triangle_count = 4, .indices = sides};
    raysmith_material_desc gold = {.color = {1, 0.77f, 0.34f}, .metallic = 1, .roughness = 0.4f};
    raysmith_object_desc turned = {.rotation = {0, 30, 0}}, wide = {.scale = {6, 1, 6}};
    raysmith_camera camera = {.eye = {0, 2, 5}, .target = {0, 0.4, 0}};
    raysmith_render_desc picture = {
        .width = WIDTH, .height = HEIGHT, .display = pixels[0], .camera = &camera, .samples = 16};
    raysmith_ray down = {.origin = {0, 5, 0.5}, .direction = {0, -1, 0}};

    raysmith_scene *scene = NULL;
    raysmith_renderer *renderer = NULL;
    raysmith_mesh mesh;
    raysmith_hit hit;
    raysmith_error error; // each call returns RAYSMITH_OK, which is 0, or fills this in
    bool failed = raysmith_scene_create(&scene, &error) ||
                  raysmith_mesh_add(scene, &pyramid, &mesh, &error) ||
                  raysmith_material_add(scene, &gold, &turned.material, &error) ||
                  raysmith_object_add_instance(scene, mesh, &turned, NULL, &error) ||
                  raysmith_object_add_shape(scene, "disk", &wide, NULL, &error) ||
                  raysmith_renderer_create(NULL, &renderer, &error) ||
                  raysmith_render(renderer, scene, &picture, &error) ||
                  raysmith_cast_rays(renderer, scene, &down, 1, &hit, &error);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
    if (failed || !write_picture()) {
        fprintf(stderr, "%s\n", failed ? error.message : "embed.ppm could not be written");
        return 1;
    }
    printf("The ray meets triangle %u after %.3f\n", hit.primitive, hit.distance);
    return 0;
}
