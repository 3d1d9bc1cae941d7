// The renderer's own interface: the caller's arrays, and its goals.
#include "render/query/records.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

enum {
    WIDTH = 24,
    HEIGHT = 16
};

typedef struct channels {
    vec4 linear[HEIGHT][WIDTH];
    float depth[HEIGHT][WIDTH];
} channels;

static scene small_scene(void) {
    scene s = busy_scene();
    s.settings = (render_settings){WIDTH,
                                   HEIGHT,
                                   .samples = 20,
                                   .bounces = 3,
                                   .noise = 0.05f,
                                   .ground = true,
                                   .background = v3_all(FIELD_UNSET)};
    return s;
}

static void render_view(renderer *r, const scene *s, channels *out) {
    caller_array into[CHANNEL_COUNT] = {
        [CHANNEL_linear].data = out->linear, [CHANNEL_depth].data = out->depth};
    failure why = {0};
    assert_ok(renderer_begin(r, s, &(picture_desc){0}, &why) &&
                  renderer_advance(r, &(render_goal){.samples = s->settings.samples}, &why) &&
                  renderer_read(r, into, NULL, &why),
              why);
}

static void gaps_in_a_buffer_are_left_alone(void **state) {
    (void)state;
    scene s = small_scene();
    renderer *r = test_renderer();
    static channels packed;
    render_view(r, &s, &packed);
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
    render_view(r, &s, &before);
    raysmith_ray ray = {{1e6, 0, 0}, {-1, 0, 0}, 0};
    raysmith_hit hit;
    caller_array into[CHANNEL_COUNT] = {
        [CHANNEL_linear].data = after.linear, [CHANNEL_depth].data = after.depth};
    failure why = {0};
    assert_ok(renderer_cast_records(r, &s, &ray, 1, &hit, &why) &&
                  renderer_read(r, into, NULL, &why),
              why);
    assert_memory_equal(&before, &after, sizeof after);
    renderer_destroy(r);
    scene_free(&s);
}

static void a_time_limit_leaves_all_pixels_even(void **state) {
    (void)state;
    scene s = busy_scene();
    s.settings = (render_settings){testing_gpu() ? 2000 : 100, 300, .samples = MAX_SAMPLES,
                                   .background = v3_all(FIELD_UNSET)};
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
        cmocka_unit_test(gaps_in_a_buffer_are_left_alone),
        cmocka_unit_test(a_picture_outlasts_a_query_from_far_away),
        cmocka_unit_test(a_time_limit_leaves_all_pixels_even),
    };
    return run_device_tests(tests, argc, argv);
}
