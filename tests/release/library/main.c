// Calls every function of the first release. Its argument is the back end: cpu or cuda.
#include "check.h"

#include <dlfcn.h>

enum {
    SKIPPED = 77
};

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    _Exit(EXIT_FAILURE); // with no report of the leaks that stopping here causes
}

bool same_text(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

raysmith_status set_option(raysmith_scene *scene, const char *name, const char *value,
                           raysmith_error *error) {
    return raysmith_scene_set_options(scene, (raysmith_option[]){{name, value}, {0}}, error);
}

raysmith_mesh add_square(raysmith_scene *scene) {
    float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    raysmith_mesh_desc desc = {
        .vertex_count = 4, .triangle_count = 2, .positions = positions, .indices = indices};
    raysmith_mesh mesh;
    CHECK_OK(raysmith_mesh_add(scene, &desc, &mesh, NULL));
    return mesh;
}

static void check_library(void) {
    unsigned major, minor, patch;
    CHECK(sscanf(raysmith_version(), "%u.%u.%u", &major, &minor, &patch) == 3);

    // The name that programs linked with the release ask the loader for.
    void *library = dlopen("libraysmith.so.0", RTLD_LAZY | RTLD_NOLOAD);
    CHECK(library);
    dlclose(library);

    raysmith_scene_destroy(NULL);
    raysmith_renderer_destroy(NULL);
}

static void check_choice_of_device(const raysmith_renderer *chosen, bool gpu) {
    raysmith_renderer_info info = raysmith_renderer_describe(chosen);
    CHECK(same_text(info.device, gpu ? "cuda:0" : "cpu"));
    CHECK(info.device_name && info.device_name[0] && !info.why_not_gpu);

    raysmith_renderer *renderer;
    CHECK_OK(raysmith_renderer_create(NULL, &renderer, NULL));
    info = raysmith_renderer_describe(renderer);
    CHECK(same_text(info.device, info.why_not_gpu ? "cpu" : "cuda:0"));
    CHECK(!gpu || !info.why_not_gpu);
    raysmith_renderer_destroy(renderer);

    raysmith_renderer_desc absent = {.device = RAYSMITH_DEVICE_CUDA, .gpu_index = 99};
    CHECK_FAILS(RAYSMITH_ERROR_DEVICE, raysmith_renderer_create(&absent, &renderer, &error));
    CHECK(!renderer);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    bool gpu = same_text(argv[1], "cuda");
    raysmith_renderer_desc desc = {.device = gpu ? RAYSMITH_DEVICE_CUDA : RAYSMITH_DEVICE_CPU,
                                   .threads = 2};
    raysmith_renderer *renderer;
    raysmith_error error;
    raysmith_status status = raysmith_renderer_create(&desc, &renderer, &error);
    if (gpu && status == RAYSMITH_ERROR_DEVICE) {
        puts(error.message);
        return SKIPPED;
    }
    CHECK_OK(status);

    check_library();
    check_choice_of_device(renderer, gpu);
    check_scenes();
    check_rendering(renderer);
    check_rays(renderer);
    raysmith_renderer_destroy(renderer);
    return EXIT_SUCCESS;
}
