// Fails each device allocation in turn, on the CPU or a GPU. The caller must hear of it, the
// renderer must work again once reloaded, and every byte must come back.
#include "device/backend/backend.h"
#include "render/bench/ray_bench.h"
#include "render/denoise/features.h"
#include "render/query/query.h"
#include "render/query/records.h"
#include "render/renderer_state.h"
#include "render/views.h"
#include "scene/edit/material.h"
#include "scene/edit/mesh.h"
#include "scene/formats/import.h"
#include "scene/open/open.h"
#include "tests/faults/wrap.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
const char *__asan_default_options(void) {
    return "allocator_may_return_null=1";
}

enum {
    SIDE = 6,
    PIXELS = SIDE * SIDE
};

// Every renderer gets this one device, since a CUDA context takes 0.2 s to make.
static device *shared;
static const backend *real_calls;
static backend failing_calls;
static size_t allocations_left = SIZE_MAX;

// Asks for more than there is, so that the back end's own way of failing is taken.
static device_address allocate_or_fail(device *dev, size_t bytes) {
    return real_calls->allocate(dev, allocations_left-- ? bytes : (size_t)1 << 50);
}

static bool share_device(bool (*open)(uint32_t, device **, failure *), uint32_t number,
                         device **opened, failure *why) {
    if (!shared && open(number, &shared, why)) {
        real_calls = shared->calls;
        failing_calls = *real_calls;
        failing_calls.allocate = allocate_or_fail;
        shared->calls = &failing_calls;
    }
    return (*opened = shared);
}

WRAPPER(bool, device_open_cpu, uint32_t threads, device **opened, failure *why) {
    return share_device(real_device_open_cpu, threads, opened, why);
}

WRAPPER(bool, device_open_cuda, uint32_t index, device **opened, failure *why) {
    return share_device(real_device_open_cuda, index, opened, why);
}

WRAPPER(void, device_close, device *dev) {
    failure why;
    assert_ok(device_finish(dev, &why), why);
    assert_int_equal(device_describe(dev)->allocated_bytes, 0);
}

// All that a job reads back from the device.
typedef struct results {
    vec4 linear[PIXELS];
    uint32_t display[PIXELS], objects[PIXELS], maps[MAP_COUNT][3 * PIXELS];
    feature_pixel features[PIXELS];
    uint64_t hits;
    raysmith_hit hit;
} results;

// Starts by loading the scene, and leaves it as it was.
typedef bool job(renderer *r, scene *s, results *out, failure *why);

static bool draw(renderer *r, const scene *s, const render_settings *settings, results *out,
                 failure *why) {
    return renderer_begin(r, s, &(picture_desc){&s->camera, settings, .mode = VIEW_SHADED}, why) &&
           renderer_advance(r, &(render_goal){.samples = settings->samples}, why) &&
           renderer_read_image(r, PIXELS_RGBA32F, NULL,
                               &(image){SIDE, SIDE, PIXELS_RGBA32F, .pixels = out->linear}, why);
}

static bool build_a_refined_world(renderer *r, scene *s, results *out, failure *why) {
    renderer_forget(r);
    return renderer_sync(r, s, INFINITY, why) && draw(r, s, &s->settings, out, why);
}

static bool read_everything(renderer *r, scene *s, results *out, failure *why) {
    render_settings figure = s->settings;
    figure.samples = 40; // enough to be checked for noise
    figure.noise = 0.05f;
    figure.ground = figure.transparent = true;
    caller_array into[CHANNEL_COUNT] = {
        [CHANNEL_display].data = out->display, [CHANNEL_instance].data = out->objects};
    for (channel map = 0; map < MAP_COUNT; map++)
        into[map].data = out->maps[map];
    pick picked;
    raysmith_ray down = {{0, 5, 0}, {0, -1, 0}, 0};
    if (!load_afresh(r, s, why) || !draw(r, s, &figure, out, why) ||
        !renderer_read(r, into, NULL, why))
        return false;
    device_buffer features = device_alloc(r->tracer.dev, sizeof out->features);
    film_find_features(&r->film, &r->tracer, PIXELS, features);
    device_download(r->tracer.dev, out->features, features, sizeof out->features);
    device_free(r->tracer.dev, &features);
    return renderer_pick(r, 0.5, 0.5, &picked, why) &&
           renderer_cast_records(r, s, &down, 1, &out->hit, why);
}

static bool learn_a_guide(renderer *r, scene *s, results *out, failure *why) {
    render_settings longer = s->settings;
    longer.samples = 48; // past every lesson
    r->tracer.trial_paths = r->tracer.lesson_paths = 1;
    return load_afresh(r, s, why) && draw(r, s, &longer, out, why);
}

// Takes one mesh out of those that share a tree, hides another, and lights a material up.
static bool update_the_world(renderer *r, scene *s, results *out, failure *why) {
    draft d = {.scene = *s};
    uint32_t moved = s->objects.count - 4;
    scene_object hidden = s->objects.items[moved + 1];
    pose raised = s->objects.items[moved].pose;
    material lit = s->materials.items[0].values;
    raised.position.y += 0.5;
    hidden.hidden = true;
    lit.emission = v3_all(1);
    bool ok = load_afresh(r, s, why) && edit_set_pose(&d, moved, raised, why) &&
              renderer_sync(r, &d.scene, 0, why) && edit_set_object(&d, moved + 1, &hidden, why) &&
              edit_set_material_values(&d, 0, &lit, why) &&
              draw(r, &d.scene, &s->settings, out, why);
    edit_roll_back(&d);
    *s = d.scene;
    ARRAY_FREE(d.steps);
    return ok;
}

// Moves a mesh's vertices, if only to where they are, and then asks for views and signed distances.
static bool batch_of_worlds(renderer *r, scene *s, results *out, failure *why) {
    static const float poses[] = {0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1},
                       grey[] = {0.5f, 0.5f, 0.5f};
    static const uint32_t everything = 0;
    caller_array colors = host_array(grey, dense_layout(NUMBER_FLOAT32, 3));
    colors.layout.steps[0] = 0;
    world_arrays worlds = {2, &everything, 1, host_array(poses, dense_layout(NUMBER_FLOAT32, 7)),
                           .colors = colors};
    views_desc views = {
        {2, .worlds = worlds}, s->settings, .into[CHANNEL_linear].data = out->linear};
    query_desc signs = {QUERY_SIGNED_DISTANCE, 2, .asked[ASKED_POINT] = colors, .worlds = worlds,
                        .answers[ANSWER_DISTANCE] =
                            host_array(out->maps, dense_layout(NUMBER_FLOAT32, 1))};
    views.settings.height /= 2;
    edit_note_moved(s, 0);
    bool cancelled, ok = load_afresh(r, s, why);
    edit_note_moved(s, 0);
    return ok && renderer_render_views(r, s, &views, &cancelled, why) &&
           renderer_query(r, s, &signs, &cancelled, why);
}

// With blur and flow, and then signed distances to the pose.
static bool film_a_clip(renderer *r, scene *s, results *out, failure *why) {
    scene puppet;
    if (!scene_open("tests/fuzz/seeds/gltf/clips.gltf", NULL, &puppet, why))
        return false;
    scene timed = scene_at(&puppet, 0.5);
    views_desc views = {{.view_count = 1}, s->settings, .into[CHANNEL_linear].data = out->linear};
    views.into[CHANNEL_flow].data = out->maps[CHANNEL_flow];
    views.settings.given[SETTING_at] = true;
    views.settings.fps = views.settings.shutter = 1;
    caller_array point = host_array((float[]){0, 0, 1}, dense_layout(NUMBER_FLOAT32, 3));
    query_desc signs = {QUERY_SIGNED_DISTANCE, 1, .asked[ASKED_POINT] = point,
                        .answers[ANSWER_DISTANCE] =
                            host_array(out->maps, dense_layout(NUMBER_FLOAT32, 1))};
    bool cancelled, ok = renderer_render_views(r, &timed, &views, &cancelled, why) &&
                         renderer_query(r, &timed, &signs, &cancelled, why);
    scene_free(&puppet);
    return ok;
}

static bool run_the_benchmark(renderer *r, scene *s, results *out, failure *why) {
    ray_bench_result measured = {0};
    bool ok = ray_bench_run(r, s, 1, &measured, why);
    out->hits = measured.sets[0].hits + measured.sets[RAY_SET_COUNT - 1].hits;
    return ok;
}

// The busy scene, with a texture and a small environment map in place of the studio.
static scene small_scene(void) {
    scene s = busy_scene();
    s.settings = (render_settings){.width = SIDE,
                                   .height = SIDE,
                                   .samples = 1,
                                   .bounces = 3,
                                   .background = v3_all(FIELD_UNSET),
                                   .background_blur = 30};
    add_shape(&s, SHAPE_backdrop, d3(0, 0, 0), 9)->catcher = true;
    s.environment.kind = ENVIRONMENT_IMAGE;
    failure why;
    assert_ok(scene_import_image(&s, "tests/images/inputs/chequer.png", &s.environment.image, &why),
              why);
    assert_true(ARRAY_PUSH(s.textures, texture_default(s.environment.image)));
    s.materials.items[0].values.textures[TEXTURE_COLOR] = s.textures.count - 1;
    return s;
}

static void each_allocation_fails(void **state) {
    job *run = *(job **)*state;
    scene s = small_scene();
    results expected = {0};
    failure why;
    renderer *r = test_renderer();
    allocations_left = SIZE_MAX;
    assert_ok(run(r, &s, &expected, &why), why);
    size_t count = SIZE_MAX - allocations_left;
    renderer_destroy(r);
    print_message("%zu allocations\n", count);
    assert_true(count > 0);

    for (size_t failing = 0; failing < 2 * count; failing++) {
        results found = {0};
        r = test_renderer();
        allocations_left = failing / 2;
        assert_false(run(r, &s, &found, &why));
        assert_int_equal(why.status, STATUS_DEVICE);
        assert_contains(why.message, "memory: 1073741824 MiB more are needed");
        // Each failure is followed once by the renderer's end, and once by a second try.
        if (failing % 2) {
            assert_ok(run(r, &s, &found, &why), why);
            assert_memory_equal(&found, &expected, sizeof found);
        }
        renderer_destroy(r);
    }
    scene_free(&s);
}

int main(int argc, char **argv) {
#define TEST(name)                                                                                 \
    {                                                                                              \
#name, each_allocation_fails, .initial_state = &(job *) {                                  \
            name                                                                                   \
        }                                                                                          \
    }
    const struct CMUnitTest tests[] = {TEST(build_a_refined_world), TEST(read_everything),
                                       TEST(learn_a_guide),         TEST(update_the_world),
                                       TEST(batch_of_worlds),       TEST(film_a_clip),
                                       TEST(run_the_benchmark)};
    int failures = run_device_tests(tests, argc, argv);
    real_device_close(shared);
    return failures;
}
