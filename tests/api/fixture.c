#include "tests/api/fixture.h"

static raysmith_renderer_desc chosen = {.device = RAYSMITH_DEVICE_CPU, .threads = 2};

void choose_api_device(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "cpu") == 0)
        return;
    if (argc != 2 || strcmp(argv[1], "cuda") != 0) {
        print_error("usage: %s cpu|cuda\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    chosen.device = RAYSMITH_DEVICE_CUDA;
    raysmith_renderer *probe;
    raysmith_error error;
    if (raysmith_renderer_create(&chosen, &probe, &error) != RAYSMITH_OK) {
        print_message("skipped: %s\n", error.message);
        exit(EXIT_SKIPPED);
    }
    raysmith_renderer_destroy(probe);
}

const char *api_device_name(void) {
    return chosen.device == RAYSMITH_DEVICE_CPU ? "cpu" : "cuda";
}

raysmith_renderer *new_renderer(void) {
    raysmith_renderer *renderer;
    MUST(raysmith_renderer_create(&chosen, &renderer, &error));
    return renderer;
}

raysmith_scene *dark_scene(void) {
    raysmith_scene *scene;
    MUST(raysmith_scene_create(&scene, &error));
    MUST(raysmith_scene_set_options(scene, OPTIONS({"env", "none"}), &error));
    return scene;
}

raysmith_mesh add_square(raysmith_scene *scene) {
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};
    raysmith_mesh_desc desc = {4, 2, .positions = corners, .indices = halves};
    raysmith_mesh mesh;
    MUST(raysmith_mesh_add(scene, &desc, &mesh, &error));
    return mesh;
}

raysmith_material add_emitter(raysmith_scene *scene, float red, float green, float blue) {
    raysmith_material_desc desc = {.emission = {red, green, blue}};
    raysmith_material material;
    MUST(raysmith_material_add(scene, &desc, &material, &error));
    return material;
}

raysmith_render_desc picture_desc(picture *into) {
    return (raysmith_render_desc){SIDE, SIDE, into->linear[0][0], into->display[0][0],
                                  .samples = 4};
}

picture render_with(raysmith_renderer *renderer, const raysmith_scene *scene) {
    picture made;
    raysmith_render_desc desc = picture_desc(&made);
    MUST(raysmith_render(renderer, scene, &desc, &error));
    return made;
}

picture render_afresh(const raysmith_scene *scene) {
    raysmith_renderer *renderer = new_renderer();
    picture made = render_with(renderer, scene);
    raysmith_renderer_destroy(renderer);
    return made;
}

bool same_pictures(const picture *a, const picture *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bytes are promised
    return memcmp(a, b, sizeof *a) == 0;
}

void assert_saves_whole(const raysmith_scene *scene, const char *name) {
    raysmith_scene *reopened;
    MUST(raysmith_scene_save(scene, scratch_path(name).text, &error));
    MUST(raysmith_scene_load(scratch_path(name).text, NULL, &reopened, &error));
    assert_null(raysmith_scene_warning(reopened, 0));
    picture before = render_afresh(scene), after = render_afresh(reopened);
    assert_true(same_pictures(&before, &after));
    raysmith_scene_destroy(reopened);
}
