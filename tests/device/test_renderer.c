// The renderer's own interface: several views, the caller's buffers, and its goals.
#include "render/renderer_state.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

enum {
    WIDTH = 24,
    HEIGHT = 16,
    VIEWS = 3
};

typedef struct channels {
    vec4 linear[HEIGHT][WIDTH];
    float depth[HEIGHT][WIDTH];
} channels;

static scene small_scene(void) {
    scene s = busy_scene();
    s.settings = (render_settings){WIDTH,        HEIGHT,         .samples = 20,
                                   .bounces = 3, .noise = 0.05f, .ground = true};
    return s;
}

static void render_views(renderer *r, const scene *s, const camera *views, uint32_t count,
                         channels *out) {
    static vec4 linear[VIEWS][HEIGHT][WIDTH];
    static float depth[VIEWS][HEIGHT][WIDTH];
    caller_array into[CHANNEL_COUNT] = {
        [CHANNEL_linear].data = linear, [CHANNEL_depth].data = depth};
    failure why = {0};
    assert_ok(renderer_begin(r, s, &(picture_desc){views, .view_count = count}, &why), why);
    while (renderer_get_stats(r).samples < s->settings.samples)
        assert_ok(renderer_advance(r, &(render_goal){s->settings.samples, .slice = ONE_WAVE}, &why),
                  why);
    assert_ok(renderer_read(r, into, NULL, &why), why);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(out[i].linear, linear[i], sizeof *linear);
        memcpy(out[i].depth, depth[i], sizeof *depth);
    }
}

static void several_views_are_what_each_is_alone(void **state) {
    (void)state;
    scene s = small_scene();
    camera views[VIEWS] = {s.camera, camera_turned(&s.camera, s.up, 70), s.camera};
    // The last has an origin of its own.
    views[2].eye = d3(3000, 1, 0);
    views[2].target = d3(2999, 1, 0);
    views[2].fov = 0.1;
    renderer *r = test_renderer();
    static channels together[VIEWS], alone;
    render_views(r, &s, views, VIEWS, together);
    uint64_t rays = renderer_get_stats(r).rays;
    for (uint32_t i = 0; i < VIEWS; i++) {
        render_views(r, &s, &views[i], 1, &alone);
        rays -= renderer_get_stats(r).rays;
        assert_memory_equal(&together[i], &alone, sizeof alone);
        assert_memory_not_equal(&together[(i + 1) % VIEWS], &alone, sizeof alone);
    }
    assert_int_equal(rays, 0);
    renderer_destroy(r);
    scene_free(&s);
}

static void gaps_in_a_buffer_are_left_alone(void **state) {
    (void)state;
    scene s = small_scene();
    renderer *r = test_renderer();
    static channels packed;
    render_views(r, &s, NULL, 1, &packed);
    float wide[HEIGHT][WIDTH + 1] = {0};
    array_layout with_gaps = {NUMBER_FLOAT32,
                              1,
                              1,
                              .axes = 2,
                              .lengths = {WIDTH, HEIGHT},
                              .steps = {sizeof(float), sizeof *wide}};
    caller_array into[CHANNEL_COUNT] = {[CHANNEL_depth] = host_array(wide[0] + 1, with_gaps)};
    failure why = {0};
    assert_ok(renderer_read(r, into, NULL, &why), why);
    for (uint32_t y = 0; y < HEIGHT; y++) {
        assert_near(wide[y][0], 0, 0);
        assert_memory_equal(wide[y] + 1, packed.depth[y], sizeof packed.depth[y]);
    }
    renderer_destroy(r);
    scene_free(&s);
}

static void a_picture_outlasts_a_query_from_far_away(void **state) {
    (void)state;
    scene s = small_scene();
    renderer *r = test_renderer();
    static channels before, after;
    render_views(r, &s, NULL, 1, &before);
    raysmith_ray ray = {{1e6, 0, 0}, {-1, 0, 0}, 0};
    raysmith_hit hit;
    caller_array into[CHANNEL_COUNT] = {
        [CHANNEL_linear].data = after.linear, [CHANNEL_depth].data = after.depth};
    failure why = {0};
    assert_ok(renderer_query(r, &s, (caller_array){.data = &ray}, 1, (caller_array){.data = &hit},
                             &why) &&
                  renderer_read(r, into, NULL, &why),
              why);
    assert_memory_equal(&before, &after, sizeof after);
    renderer_destroy(r);
    scene_free(&s);
}

static void a_time_limit_leaves_all_pixels_even(void **state) {
    (void)state;
    scene s = busy_scene();
    s.settings = (render_settings){testing_gpu() ? 2000 : 100, 300, .samples = MAX_SAMPLES};
    renderer *r = test_renderer();
    failure why = {0};
    assert_ok(renderer_begin(r, &s, &(picture_desc){0}, &why) &&
                  renderer_advance(r, &(render_goal){MAX_SAMPLES, .seconds = ONE_WAVE}, &why),
              why);
    renderer_stats stats = renderer_get_stats(r);
    assert_true(stats.samples == 1 && stats.mean_samples == 1 && !stats.stopped_short);
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_views_are_what_each_is_alone),
        cmocka_unit_test(gaps_in_a_buffer_are_left_alone),
        cmocka_unit_test(a_picture_outlasts_a_query_from_far_away),
        cmocka_unit_test(a_time_limit_leaves_all_pixels_even),
    };
    return run_device_tests(tests, argc, argv);
}
