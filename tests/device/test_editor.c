// The editor with its render thread.
#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/heartbeat.h"
#include "app/editor/pointer.h"
#include "app/editor/properties.h"
#include "scene/images/read.h"
#include "scene/open/open.h"
#include "scene/util/clock.h"
#include "tests/support/edited.h"
#include "tests/support/render.h"

#define UPDATE_UNTIL(e, condition)                                                                 \
    for (double end = clock_seconds() + 120; editor_update(e, 0.01), !(condition);)                \
    assert_true(clock_seconds() < end)

static int with_a_sphere(void **state) {
    editor *e = *state = open_editor("");
    e->width = 64;
    e->height = 48;
    e->document.draft.scene.settings.samples = 3;
    return !editor_add(e, SHAPE_sphere) || !editor_start(e, test_renderer(), &e->why);
}

static void finish(editor *e) {
    UPDATE_UNTIL(e, editor_is_current(e) && e->shown.status.finished);
}

static void assert_is_the_render(const editor *e, const image *picture, uint32_t samples) {
    const scene *s = &e->document.draft.scene;
    render_settings settings = s->settings;
    settings.width = e->width;
    settings.height = e->height;
    renderer *r = test_renderer();
    image expected = {0};
    failure why;
    assert_ok(
        load_afresh(r, s, &why) &&
            renderer_begin(r, s, &(picture_desc){&s->camera, &settings, .mode = e->mode}, &why) &&
            renderer_advance(r, &(render_goal){.samples = samples}, &why) &&
            renderer_read_image(
                r, PIXELS_RGBA8,
                &(render_settings){.exposure = settings.exposure, .tonemap = settings.tonemap},
                &expected, &why),
        why);
    assert_same_bytes(picture, &expected);
    image_free(&expected);
    renderer_destroy(r);
}

static void click(editor *e, dvec3 point, mouse_button button, bool twice) {
    viewport v = editor_viewport(e);
    vec2 pixel;
    assert_true(viewport_project(&v, point, &pixel));
    pointer_move(e, pixel, 0);
    pointer_press(e, button, twice);
    pointer_release(e, button);
    finish(e);
}

static void the_view_settles_on_the_render_and_then_rests(void **state) {
    editor *e = *state;
    for (int i = 0; i < 50; i++) {
        set_property(e, SUBJECT_OBJECT, "position", i / 50.0, 0.5, 0);
        editor_update(e, 0);
    }
    for (e->mode = VIEW_MODE_COUNT; e->mode-- > VIEW_SHADED;) {
        finish(e);
        assert_is_the_render(e, &e->shown.picture, 3);
    }
    e->mode = VIEW_SHADED;
    uint64_t starts = e->shown.status.starts;
    set_property(e, SUBJECT_RENDER, "exposure", 1, 0, 0);
    set_property(e, SUBJECT_RENDER, "spp", 5, 0, 0);
    finish(e);
    assert_is_the_render(e, &e->shown.picture, 5);
    assert_int_equal(e->shown.status.starts, starts);
    assert_false(editor_update(e, 0.05));
}

static void a_picture_saved_midway_is_a_whole_number_of_samples(void **state) {
    editor *e = *state;
    set_property(e, SUBJECT_RENDER, "spp", MAX_SAMPLES, 0, 0);
    UPDATE_UNTIL(e, e->shown.status.full_size);
    test_path path = scratch_path("midway.png");
    assert_true(editor_save_picture(e, path.text));
    UPDATE_UNTIL(e, !e->picture_path[0]);
    image saved;
    assert_ok(image_read(path.text, &saved, &e->why), e->why);
    assert_is_the_render(e, &saved, e->shown.status.stats.samples);
    image_free(&saved);
}

static void clicks_select_outline_and_focus(void **state) {
    editor *e = *state;
    e->ui_scale = 0.1; // or the sun's icon would cover this small view
    click(e, d3(0, 3, 0), BUTTON_LEFT, false);
    assert_int_equal(editor_active_object(e), NO_INDEX);
    assert_int_equal(e->shown.outline.edges.count, 0);
    click(e, d3(0, 0.5, 0), BUTTON_LEFT, false);
    assert_int_equal(editor_active_object(e), object_named(e, "Sphere"));
    assert_in_range(e->shown.outline.edges.count, 30, 44); // four times its 9 pixels across

    const camera *view = &e->document.draft.scene.camera;
    double to_surface = d3_length(d3_sub(view->eye, d3(0, 0.5, 0))) - 0.5;
    set_property(e, SUBJECT_CAMERA, "aperture", 0.2, 0, 0);
    click(e, d3(0, 0.5, 0), BUTTON_MIDDLE, false);
    assert_near(view->focus_distance, to_surface, 0.01);
    assert_near(camera_distance(view), view->focus_distance, 1e-9);
}

static void a_double_click_reaches_a_part(void **state) {
    editor *e = *state;
    e->ui_scale = 0.1;
    assert_true(editor_delete(e) && editor_import(e, three_part_model().text));
    click(e, d3(1, 0.4, -0.1), BUTTON_LEFT, true);
    assert_int_equal(editor_active_object(e), object_named(e, "right"));
}

static void a_renderer_that_fails_leaves_an_autosave_and_can_be_replaced(void **state) {
    editor *e = *state;
    finish(e);
    assert_true(editor_add(e, SHAPE_box));
    e->width = e->height = 1 << 20;
    UPDATE_UNTIL(e, editor_has_failed(e) && e->autosaved_state == draft_state(&e->document.draft));
    assert_true(e->notice.is_error);
    scene kept;
    assert_ok(autosave_finish(&e->autosave, &e->why), e->why);
    assert_ok(scene_open(e->autosave.path, NULL, &kept, &e->why), e->why);
    assert_int_equal(kept.objects.count, 4);
    scene_free(&kept);

    e->width = e->height = 32;
    assert_ok(editor_start(e, test_renderer(), &e->why), e->why);
    finish(e);
    assert_is_the_render(e, &e->shown.picture, 3);
}

int main(int argc, char **argv) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, with_a_sphere, close_editor_in_state)
    const struct CMUnitTest tests[] = {
        TEST(the_view_settles_on_the_render_and_then_rests),
        TEST(a_picture_saved_midway_is_a_whole_number_of_samples),
        TEST(clicks_select_outline_and_focus),
        TEST(a_double_click_reaches_a_part),
        TEST(a_renderer_that_fails_leaves_an_autosave_and_can_be_replaced),
    };
    return run_device_tests(tests, argc, argv);
}
