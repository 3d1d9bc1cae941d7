// Rendering into the caller's memory: pixels, cameras, progress, and several renderers.
#include <pthread.h>

#include "tests/api/fixture.h"

static raysmith_scene *cornell_box(void) {
    raysmith_scene *scene;
    MUST(raysmith_scene_load("assets/cornell.json", NULL, &scene, &error));
    return scene;
}

static void pixels_are_rgba_from_the_top_left(void **state) {
    (void)state;
    raysmith_scene *scene = dark_scene();
    raysmith_object_desc top_left = {{-1, 1, 0}, .material = add_emitter(scene, 1, 0.216f, 0)};
    MUST(raysmith_object_add_instance(scene, add_square(scene), &top_left, NULL, &error));
    MUST(raysmith_scene_set_options(scene, OPTIONS({"transparent", "true"}, {"tonemap", "none"}),
                                    &error));
    raysmith_renderer *renderer = new_renderer();
    picture shown;
    raysmith_render_desc desc = picture_desc(&shown);
    desc.camera = &(raysmith_camera){.eye = {0, 0, 3}, .orthographic_height = 4};
    MUST(raysmith_render(renderer, scene, &desc, &error));
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int inside = x < SIDE / 2 && y < SIDE / 2;
            assert_near(shown.linear[y][x][1], 0.216 * inside, 1e-6);
            assert_near(shown.linear[y][x][3], inside, 0);
            assert_near(shown.display[y][x][1], 128 * inside, 1);
            assert_int_equal(shown.display[y][x][3], 255 * inside);
        }
    }
    raysmith_renderer_info info = raysmith_renderer_describe(renderer);
    assert_true(info.samples == 4 && info.rays >= 4ul * SIDE * SIDE && info.device_bytes > 0);
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void the_described_camera_gives_the_scenes_own_picture(void **state) {
    (void)state;
    raysmith_scene *scene = cornell_box();
    raysmith_renderer *renderer = new_renderer();
    raysmith_scene_info info = raysmith_scene_describe(scene);
    picture own = render_with(renderer, scene), given;
    raysmith_render_desc desc = picture_desc(&given);
    desc.camera = &info.camera;
    MUST(raysmith_render(renderer, scene, &desc, &error));
    assert_true(same_pictures(&own, &given));
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

typedef struct watcher {
    double latest, stop_at;
    bool went_back;
} watcher;

static bool watch(void *context, double samples) {
    watcher *seen = context;
    seen->went_back |= samples <= seen->latest;
    seen->latest = samples;
    return samples < seen->stop_at;
}

static void progress_rises_and_can_cancel(void **state) {
    (void)state;
    raysmith_scene *scene = cornell_box();
    raysmith_renderer *renderer = new_renderer();
    picture partial, whole;
    watcher seen = {.stop_at = 1};
    raysmith_render_desc desc = picture_desc(&partial);
    desc.progress = watch;
    desc.context = &seen;
    desc.samples = 1 << 24;
    MUST_FAIL(raysmith_render(renderer, scene, &desc, &error), RAYSMITH_CANCELLED, "cancelled");
    assert_in_range(raysmith_renderer_describe(renderer).samples, 1, desc.samples - 1);
    assert_true(partial.linear[SIDE / 2][SIDE / 2][3] == 1);

    // Refusing to go on once all is done cancels nothing.
    seen = (watcher){.stop_at = 4};
    desc = picture_desc(&whole);
    desc.progress = watch;
    desc.context = &seen;
    MUST(raysmith_render(renderer, scene, &desc, &error));
    assert_true(seen.latest == 4 && !seen.went_back);
    picture expected = render_afresh(scene);
    assert_true(same_pictures(&whole, &expected));
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

static void a_time_limit_gives_the_picture_of_the_samples_reached(void **state) {
    (void)state;
    raysmith_scene *scene = cornell_box();
    raysmith_renderer *renderer = new_renderer();
    picture timed, counted;
    raysmith_render_desc desc = picture_desc(&timed);
    desc.samples = 1 << 24;
    desc.seconds = 0.01;
    MUST(raysmith_render(renderer, scene, &desc, &error));
    desc = picture_desc(&counted);
    desc.samples = raysmith_renderer_describe(renderer).samples;
    MUST(raysmith_render(renderer, scene, &desc, &error));
    assert_true(same_pictures(&timed, &counted));
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

typedef struct worker {
    raysmith_renderer *renderer;
    raysmith_scene *const *scenes;
    picture shown[6];
    raysmith_status status;
} worker;

static void *render_in_turn(void *context) {
    worker *w = context;
    for (int i = 0; i < 6 && w->status == RAYSMITH_OK; i++) {
        raysmith_render_desc desc = picture_desc(&w->shown[i]);
        w->status = raysmith_render(w->renderer, w->scenes[i % 2], &desc, NULL);
    }
    return NULL;
}

static void two_renderers_share_scenes_on_two_threads(void **state) {
    (void)state;
    raysmith_scene *scenes[3] = {cornell_box()};
    MUST(raysmith_scene_load("assets/knot.ply", NULL, &scenes[1], &error));
    scenes[2] = scenes[0];
    picture expected[2] = {render_afresh(scenes[0]), render_afresh(scenes[1])};
    worker workers[2] = {{new_renderer(), .scenes = scenes},
                         {new_renderer(), .scenes = scenes + 1}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, render_in_turn, &workers[1]), 0);
    render_in_turn(&workers[0]);
    pthread_join(other, NULL);
    for (int side = 0; side < 2; side++) {
        assert_int_equal(workers[side].status, RAYSMITH_OK);
        for (int i = 0; i < 6; i++)
            assert_true(same_pictures(&workers[side].shown[i], &expected[(side + i) % 2]));
    }
    // Neither depends on the other.
    raysmith_renderer_destroy(workers[0].renderer);
    picture alone = render_with(workers[1].renderer, scenes[1]);
    assert_true(same_pictures(&alone, &expected[1]));
    raysmith_scene_destroy(scenes[0]);
    raysmith_scene_destroy(scenes[1]);
    raysmith_renderer_destroy(workers[1].renderer);
}

static void two_renderers_each_catch_up_with_edits(void **state) {
    (void)state;
    raysmith_scene *scene;
    MUST(raysmith_scene_create(&scene, &error));
    raysmith_object objects[3];
    for (int i = 0; i < 3; i++)
        MUST(raysmith_object_add_shape(scene, "sphere", NULL, &objects[i], &error));
    raysmith_renderer *prompt = new_renderer(), *late = new_renderer();
    MUST(raysmith_renderer_prepare(late, scene, &error));
    picture followed;
    for (int i = 0; i < 3; i++) {
        raysmith_object_desc moved = {.position = {i - 1, 0.5, 0}};
        MUST(raysmith_object_set(scene, objects[i], &moved, &error));
        followed = render_with(prompt, scene);
    }
    picture caught_up = render_with(late, scene), expected = render_afresh(scene);
    assert_true(same_pictures(&followed, &expected) && same_pictures(&caught_up, &expected));
    raysmith_renderer_destroy(prompt);
    raysmith_renderer_destroy(late);
    raysmith_scene_destroy(scene);
}

static void a_renderer_outlasts_its_errors(void **state) {
    (void)state;
    const raysmith_status usage = RAYSMITH_ERROR_USAGE;
    raysmith_scene *scene = cornell_box();
    raysmith_renderer *renderer = new_renderer(), *none;
    picture before = render_with(renderer, scene), after;
    raysmith_render_desc desc = {.width = SIDE};
    MUST_FAIL(raysmith_render(renderer, scene, &desc, &error), usage, "width and height");
    desc = picture_desc(&after);
    desc.camera = &(raysmith_camera){.fov = 30};
    MUST_FAIL(raysmith_render(renderer, scene, &desc, &error), usage, "same point");
    desc.camera = &(raysmith_camera){.eye = {1}, .fov = 200};
    MUST_FAIL(raysmith_render(renderer, scene, &desc, &error), usage, "camera: fov");
    MUST_FAIL(raysmith_render(renderer, NULL, &desc, &error), usage, "scene is NULL");
    raysmith_renderer_desc absent = {RAYSMITH_DEVICE_CUDA, .gpu_index = 999};
    MUST_FAIL(raysmith_renderer_create(&absent, &none, &error), RAYSMITH_ERROR_DEVICE, "");
    assert_null(none);

    raysmith_object_desc remote = {.position = {1e25, 0, 0}};
    raysmith_object lost;
    desc.camera = NULL;
    MUST(raysmith_object_add_shape(scene, "box", &remote, &lost, &error));
    for (int attempt = 0; attempt < 2; attempt++)
        MUST_FAIL(raysmith_render(renderer, scene, &desc, &error), RAYSMITH_ERROR_INPUT,
                  "out of range");
    remote.hidden = true;
    MUST(raysmith_object_set(scene, lost, &remote, &error));
    after = render_with(renderer, scene);
    assert_true(same_pictures(&before, &after));
    raysmith_renderer_destroy(renderer);
    raysmith_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_are_rgba_from_the_top_left),
        cmocka_unit_test(the_described_camera_gives_the_scenes_own_picture),
        cmocka_unit_test(progress_rises_and_can_cancel),
        cmocka_unit_test(a_time_limit_gives_the_picture_of_the_samples_reached),
        cmocka_unit_test(two_renderers_share_scenes_on_two_threads),
        cmocka_unit_test(two_renderers_each_catch_up_with_edits),
        cmocka_unit_test(a_renderer_outlasts_its_errors),
    };
    return run_api_tests(tests, argc, argv);
}
