// The same build, kind of device, scene and seed give the same bytes, however the work is done.
#include "render/renderer_state.h"
#include "scene/revisions.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

static bool is_variant(void **state, const char *name) {
    return *state && strcmp(*state, name) == 0;
}

// Only a gradient is left, which is never aimed at.
static void take_lights_away(scene *s) {
    s->environment = (environment){.kind = ENVIRONMENT_SKY,
                                   .color = v3(0.5f, 0.7f, 1.0f),
                                   .nadir = v3_all(1.0f),
                                   .image = NO_INDEX,
                                   .intensity = 1.0f};
    for (uint32_t i = 0; i < s->objects.count; i++)
        s->objects.items[i].light.intensity = 0.0f;
    for (uint32_t i = 0; i < s->materials.count; i++)
        s->materials.items[i].values.emission = v3_all(0.0f);
}

// Large enough for a picture to take several waves when time is short. Its variants take other
// kernels.
static scene repeated_scene(void **state) {
    scene s = busy_scene();
    for (uint32_t i = 0; i < s.materials.count; i += 2)
        s.materials.items[i].values.clearcoat = is_variant(state, "coated") ? 0.5f : 0.0f;
    if (is_variant(state, "bare") || is_variant(state, "bare, from inside glass"))
        take_lights_away(&s);
    if (is_variant(state, "bare, from inside glass")) {
        scene_object ball = s.objects.items[2];
        add_shape(&s, SHAPE_sphere, s.camera.eye, 3)->material = ball.material;
    }
    if (is_variant(state, "with splats")) {
        mesh set = mesh_of_splats(500);
        uint32_t cloud = add_meshes(&s, &set, 1);
        add_instance(&s, cloud)->pose.position = d3(0, 1, 0);
        add_instance(&s, cloud)->pose.position = d3(0.5, 1.3, 0.4);
    }
    s.settings.width = testing_gpu() ? 1001 : 53;
    s.settings.height = testing_gpu() ? 563 : 30;
    s.camera.aperture = 0.1;
    return s;
}

static renderer *cpu_renderer_with(const scene *s, uint32_t threads) {
    renderer *r = NULL;
    failure why = {0};
    assert_ok(renderer_create(&(raysmith_renderer_desc){RAYSMITH_DEVICE_CPU, 0, threads}, &r, &why),
              why);
    assert_ok(load_afresh(r, s, &why), why);
    return r;
}

static void assert_renders_as(renderer *r, const scene *s, const image *expected) {
    image picture = render_loaded(r, s);
    assert_same_bytes(expected, &picture);
    image_free(&picture);
}

static void runs_and_thread_counts_agree(void **state) {
    scene s = repeated_scene(state);
    // Enough triangles for the builder to share its work among threads too.
    mesh ball = mesh_of_ball(40);
    add_instance(&s, add_meshes(&s, &ball, 1))->pose.position = d3(0, 1, -3);
    image expected = render_scene(&s);
    for (uint32_t threads = 1; threads < 8; threads += 3) {
        renderer *r = testing_gpu() ? renderer_with(&s) : cpu_renderer_with(&s, threads);
        assert_renders_as(r, &s, &expected);
        renderer_destroy(r);
    }
    s.settings.seed++;
    image reseeded = render_scene(&s);
    assert_true(worst_tile_error(&expected, &reseeded, 1, 0.02) > 0.1);
    image_free(&reseeded);
    image_free(&expected);
    scene_free(&s);
}

static void cutting_the_work_changes_no_pixel(void **state) {
    scene s = repeated_scene(state);
    renderer *r = renderer_with(&s);
    image expected = render_loaded(r, &s), picture = {0};
    uint64_t rays = renderer_get_stats(r).rays;
    const struct {
        uint32_t step;
        double seconds;
    } cuts[] = {{1, INFINITY}, {5, INFINITY}, {12, ONE_WAVE}, {7, 1e-3}};
    failure why = {0};
    for (uint32_t i = 0; i < COUNT_OF(cuts); i++) {
        assert_ok(renderer_begin(r, &s, &(picture_desc){0}, &why), why);
        for (uint32_t done = 0; done < s.settings.samples; done = renderer_get_stats(r).samples) {
            uint32_t goal = minu(done + cuts[i].step, s.settings.samples);
            assert_ok(renderer_advance(r, &(render_goal){goal, .slice = cuts[i].seconds}, &why),
                      why);
            assert_ok(renderer_read_image(r, PIXELS_RGBA32F, NULL, &picture, &why), why);
        }
        assert_same_bytes(&expected, &picture);
        assert_int_equal(renderer_get_stats(r).rays, rays);
    }
    image_free(&picture);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

// A pass of several samples then takes many waves, each of a part of the picture.
static void small_queues_change_no_pixel(void **state) {
    scene s = repeated_scene(state);
    renderer *r = renderer_with(&s);
    image expected = render_scene(&s), picture = render_in_waves(r, &s, s.settings.width * 10);
    assert_same_bytes(&expected, &picture);
    image_free(&picture);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

// On a GPU, kernels are compiled apart and may round differently; a scene always takes the same
// ones.
static void assert_same_but_for_rounding(const image *expected, const image *picture) {
    if (testing_gpu())
        assert_near(worst_tile_error(expected, picture, 64, 0.02), 0.0, 0.005);
    else
        assert_same_bytes(expected, picture);
}

// On the CPU this is what runs the kernels that a GPU uses for its first bounces.
static void assert_queues_and_whole_paths_agree(scene s) {
    const uint32_t queued[] = {2, MOST_QUEUED_BOUNCES}, bounces[] = {0, 2, 20};
    renderer *r = renderer_with(&s);
    for (uint32_t i = 0; i < COUNT_OF(bounces); i++) {
        s.settings.bounces = bounces[i];
        r->tracer.queued_bounces = 0;
        image expected = render_loaded(r, &s);
        for (uint32_t j = 0; j < COUNT_OF(queued); j++) {
            r->tracer.queued_bounces = queued[j];
            image picture = render_loaded(r, &s);
            assert_same_but_for_rounding(&expected, &picture);
            image_free(&picture);
        }
        image_free(&expected);
    }
    renderer_destroy(r);
    scene_free(&s);
}

static void queues_and_whole_paths_agree(void **state) {
    assert_queues_and_whole_paths_agree(repeated_scene(state));
}

// Each instant has a list and a camera of its own.
static void queues_and_whole_paths_agree_on_a_bare_world_that_moves(void **state) {
    (void)state;
    assert_queues_and_whole_paths_agree(scene_from_json(
        "'render': {'size': [128, 64], 'spp': 4, 'at': 0.5, 'fps': 2, 'shutter': 1},"
        "'environment': 'sky', 'camera': {'target': [0, 0.5, 0], 'keys': ["
        " {'time': 0, 'eye': [0, 1, 4]}, {'time': 1, 'eye': [2, 1, 3]}]},"
        "'objects': [{'type': 'quad', 'size': 8}, {'type': 'box', 'keys': ["
        " {'time': 0, 'position': [-1, 0.5, 0]}, {'time': 1, 'position': [1, 0.5, 0]}]}]"));
}

// Some materials stay as they were, so that paths pass between the two kinds of kernel.
static void queues_and_whole_paths_agree_on_extended_materials(void **state) {
    for (uint32_t first = 0; first < 2; first++) {
        scene s = repeated_scene(state);
        for (uint32_t i = first; i < s.materials.count; i += 2) {
            material *m = &s.materials.items[i].values;
            m->sheen_color = v3(0.3f, 0.1f, 0.2f);
            m->anisotropy = m->iridescence = m->diffuse_transmission = 0.5f;
            m->dispersion = 3;
        }
        assert_queues_and_whole_paths_agree(s);
    }
}

static void an_extended_material_changes_no_other(void **state) {
    scene s = repeated_scene(state);
    image expected = render_scene(&s);
    for (uint32_t i = 0; i < s.materials.count; i++)
        if (s.materials.items[i].values.specular > 0 && !s.materials.items[i].values.transmission)
            s.materials.items[i].values.dispersion = 1; // which only glass shows
    renderer *r = renderer_with(&s);
    assert_true(r->tracer.world.census.extended > 0);
    image picture = render_loaded(r, &s);
    assert_same_but_for_rounding(&expected, &picture);
    image_free(&picture);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

static world_class class_of_waves(const renderer *r) {
    wave_job job = film_job(&r->film, &r->tracer, 0, 1);
    return wave_class(&job);
}

static void a_class_of_world_agrees_with_the_general_kernels(void **state) {
    scene s = repeated_scene(state);
    renderer *r = renderer_with(&s);
    r->tracer.queued_bounces = 4;
    image picture = render_loaded(r, &s);
    assert_int_equal(class_of_waves(r), *state ? WORLD_BARE : WORLD_BASIC);

    r->tracer.world.census.detailed = 1;
    r->tracer.world.census.solid_spheres = 0;
    image expected = render_loaded(r, &s);
    assert_int_equal(class_of_waves(r), WORLD_ANY);
    assert_same_but_for_rounding(&expected, &picture);
    image_free(&picture);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

// A world that wrongly stayed basic would show nothing of the edit.
static void a_detail_that_is_added_shows(void **state) {
    scene s = repeated_scene(state);
    renderer *r = renderer_with(&s);
    image before = render_loaded(r, &s);
    for (uint32_t i = 0; i < s.materials.count; i++)
        s.materials.items[i].values.clearcoat = 1.0f;
    scene_note_change(&s, CHANGED_MATERIALS);
    image expected = render_scene(&s);
    assert_true(worst_tile_error(&before, &expected, 1, 0.02) > 0.1);
    assert_renders_as(r, &s, &expected);
    image_free(&before);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

static void sharing_a_tree_changes_no_pixel(void **state) {
    scene s = repeated_scene(state);
    renderer *merged = renderer_with(&s);
    image expected = render_loaded(merged, &s);

    // Meshes that start apart keep their own trees when they are brought together.
    for (uint32_t i = 0; i < s.objects.count; i++)
        s.objects.items[i].pose.position.y += i;
    renderer *apart = renderer_with(&s);
    scene together = repeated_scene(state);
    for (uint32_t i = 0; i < s.objects.count; i++)
        s.objects.items[i].pose = together.objects.items[i].pose;
    scene_free(&together);
    scene_note_change(&s, CHANGED_OBJECTS);
    failure why = {0};
    assert_ok(renderer_sync(apart, &s, 0, &why), why);
    assert_int_equal(apart->tracer.world.plan.members.count,
                     merged->tracer.world.plan.members.count + 2);
    assert_renders_as(apart, &s, &expected);

    image_free(&expected);
    renderer_destroy(apart);
    renderer_destroy(merged);
    scene_free(&s);
}

static void refining_the_trees_changes_no_pixel(void **state) {
    scene s = repeated_scene(state);
    renderer *r = renderer_with(&s);
    assert_false(r->tracer.world.geometries.refine);
    image expected = render_loaded(r, &s);

    uint32_t samples = s.settings.samples;
    s.settings.samples = 1 << 20;
    failure why = {0};
    assert_ok(load_afresh(r, &s, &why), why);
    assert_true(r->tracer.world.geometries.refine);
    s.settings.samples = samples;
    assert_renders_as(r, &s, &expected);

    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

static void a_renderer_remembers_nothing_of_its_last_picture(void **state) {
    scene s = repeated_scene(state), other = busy_scene();
    image expected = render_scene(&s);
    other.settings.width = 64;
    other.objects.count -= 3;
    renderer *r = renderer_with(&other);
    image picture = render_loaded(r, &other);
    failure why = {0};
    assert_ok(load_afresh(r, &s, &why), why);
    assert_renders_as(r, &s, &expected);

    // Looking far away moves the world's origin.
    camera far = {.eye = {1e6, 0, 1}, .target = {1e6, 0, 0}, .fov = 40};
    assert_ok(
        renderer_begin(r, &s, &(picture_desc){&far, &other.settings, .mode = VIEW_NORMALS}, &why),
        why);
    assert_ok(renderer_advance(r, &(render_goal){.samples = 1}, &why), why);
    assert_renders_as(r, &s, &expected);

    image_free(&picture);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&other);
    scene_free(&s);
}

// They draw the same random numbers, so only the paths that rounding sends another way differ.
static void the_gpu_agrees_with_the_cpu(void **state) {
    (void)state;
    if (!testing_gpu())
        skip();
    scene s = busy_scene();
    s.settings = (render_settings){.width = 160,
                                   .height = 96,
                                   .samples = 64,
                                   .bounces = 20,
                                   .background = v3_all(FIELD_UNSET)};
    renderer *cpu = cpu_renderer_with(&s, 0);
    renderer *gpu = renderer_with(&s);
    gpu->tracer.trial_paths = cpu->tracer.trial_paths;
    image expected = render_loaded(cpu, &s), picture = render_loaded(gpu, &s);
    assert_near(worst_tile_error(&expected, &picture, 96, 0.0), 0.0, 0.001);
    assert_near(worst_tile_error(&expected, &picture, 8, 0.02), 0.0, 0.02);
    renderer_destroy(gpu);
    image_free(&picture);
    image_free(&expected);
    renderer_destroy(cpu);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_thread_counts_agree),
        cmocka_unit_test(cutting_the_work_changes_no_pixel),
        cmocka_unit_test(small_queues_change_no_pixel),
        cmocka_unit_test_prestate(cutting_the_work_changes_no_pixel, "with splats"),
        cmocka_unit_test_prestate(small_queues_change_no_pixel, "with splats"),
        cmocka_unit_test(queues_and_whole_paths_agree),
        cmocka_unit_test(queues_and_whole_paths_agree_on_extended_materials),
        cmocka_unit_test(an_extended_material_changes_no_other),
        cmocka_unit_test_prestate(queues_and_whole_paths_agree, "with splats"),
        cmocka_unit_test_prestate(queues_and_whole_paths_agree, "coated"),
        cmocka_unit_test_prestate(queues_and_whole_paths_agree, "bare"),
        cmocka_unit_test(queues_and_whole_paths_agree_on_a_bare_world_that_moves),
        cmocka_unit_test_prestate(small_queues_change_no_pixel, "bare"),
        cmocka_unit_test(a_class_of_world_agrees_with_the_general_kernels),
        cmocka_unit_test_prestate(a_class_of_world_agrees_with_the_general_kernels, "bare"),
        cmocka_unit_test_prestate(a_class_of_world_agrees_with_the_general_kernels,
                                  "bare, from inside glass"),
        cmocka_unit_test(a_detail_that_is_added_shows),
        cmocka_unit_test(sharing_a_tree_changes_no_pixel),
        cmocka_unit_test(refining_the_trees_changes_no_pixel),
        cmocka_unit_test_prestate(refining_the_trees_changes_no_pixel, "with splats"),
        cmocka_unit_test(a_renderer_remembers_nothing_of_its_last_picture),
        cmocka_unit_test(the_gpu_agrees_with_the_cpu),
    };
    return run_device_tests(tests, argc, argv);
}
