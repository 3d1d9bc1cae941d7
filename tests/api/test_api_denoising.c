// The option "denoise", where Open Image Denoise is installed and where it is not.
#include <unistd.h>

#include "tests/api/fixture.h"

static raysmith_status render_wall(const char *denoise, picture *shown, raysmith_error *outcome) {
    raysmith_scene *scene;
    MUST(raysmith_scene_create(&scene, &error));
    MUST(raysmith_scene_set_options(scene, OPTIONS({"denoise", denoise}), &error));
    raysmith_object_desc wide = {.scale = {9, 9, 9}};
    MUST(raysmith_object_add_instance(scene, add_square(scene), &wide, NULL, &error));
    raysmith_renderer *renderer = new_renderer();
    raysmith_render_desc desc = picture_desc(shown);
    raysmith_status status = raysmith_render(renderer, scene, &desc, outcome);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
    return status;
}

static void denoising_smooths_both_kinds_of_pixel(void **state) {
    (void)state;
    picture shown[2];
    if (!getenv("RAYSMITH_OIDN")) {
        assert_int_equal(setenv("RAYSMITH_OIDN", scratch_path("absent.so").text, 1), 0);
        MUST_FAIL(render_wall("true", shown, &error), RAYSMITH_ERROR_DEVICE, "conda install");
        return;
    }
    double linear_steps[2] = {0}, display_steps[2] = {0};
    for (int clean = 0; clean < 2; clean++) {
        MUST(render_wall(clean ? "true" : "false", &shown[clean], &error));
        for (int y = 0; y < SIDE; y++) {
            for (int x = 1; x < SIDE; x++) {
                const picture *p = &shown[clean];
                linear_steps[clean] += fabsf(p->linear[y][x][0] - p->linear[y][x - 1][0]);
                display_steps[clean] += abs(p->display[y][x][0] - p->display[y][x - 1][0]);
            }
        }
    }
    assert_true(linear_steps[1] < linear_steps[0] / 3 && display_steps[1] < display_steps[0] / 3);
    assert_true(shown[1].linear[SIDE / 2][SIDE / 2][0] > 0.1f);
}

// Does as the error says, as a user would.
static void restart_if_told_to(char **argv) {
    picture shown;
    raysmith_error error = {0};
    render_wall("true", &shown, &error);
    const char *advice = strstr(error.message, "LD_PRELOAD=");
    if (advice && !getenv("LD_PRELOAD") && setenv("LD_PRELOAD", strchr(advice, '=') + 1, 1) == 0)
        execv(argv[0], argv);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(denoising_smooths_both_kinds_of_pixel)};
    choose_api_device(argc, argv);
    restart_if_told_to(argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
