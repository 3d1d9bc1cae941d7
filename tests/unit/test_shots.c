// The editor's cameras and keys.
#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/arrange.h"
#include "app/editor/camera_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/open_actions.h"
#include "app/editor/properties.h"
#include "app/editor/time_actions.h"
#include "scene/edit/pose.h"
#include "scene/open/open.h"
#include "tests/support/edited.h"

static int with_a_composition(void **state) {
    *state =
        open_editor(scratch_text("shot.json", "{\"version\": 1, \"camera\": {\"eye\": [0, 0, 5]},"
                                              "\"objects\": [{\"type\": \"box\"}]}")
                        .text);
    return 0;
}

static void look_from(editor *e, double x) {
    camera view = e->document.draft.scene.camera;
    view.eye.x = x;
    editor_look(e, view);
}

// Where the saved file's camera is at that time.
static double saved_eye(editor *e, double seconds) {
    test_path path = scratch_path("saved.json");
    scene s;
    assert_ok(editor_save(e, path.text) && scene_open(path.text, NULL, &s, &e->why), e->why);
    scene then = scene_at(&s, seconds);
    double x = scene_camera_now(&then).eye.x;
    scene_free(&s);
    return x;
}

static void looking_around_and_saving_leave_the_camera(void **state) {
    editor *e = *state;
    look_from(e, 3);
    assert_near(saved_eye(e, 0), 0, 0);
    assert_true(editor_move_camera_to_view(e));
    assert_near(saved_eye(e, 0), 3, 0);
    assert_true(editor_undo(e));
    assert_near(e->document.draft.scene.camera.eye.x, 0, 0);
    look_from(e, 7);
    assert_true(editor_enter_camera(e));
    assert_near(e->document.draft.scene.camera.eye.x, 0, 0);
}

static void a_new_camera_keeps_the_old_and_is_the_one_after_opening(void **state) {
    editor *e = *state;
    look_from(e, 3);
    assert_true(editor_add_camera(e) && editor_adjust_camera_name(e, "Hero"));
    look_from(e, 9);
    assert_near(saved_eye(e, 0), 3, 0);
    assert_true(editor_open(e, scratch_path("saved.json").text));
    assert_string_equal(document_camera(&e->document)->name, "Hero");
    assert_int_equal(e->document.draft.scene.cameras.count, 2);
    assert_true(editor_delete_camera(e));
    assert_near(saved_eye(e, 0), 0, 0);
}

static void an_autosave_holds_the_cameras(void **state) {
    editor *e = *state;
    look_from(e, 3);
    assert_true(editor_add_camera(e));
    look_from(e, 9);
    scene s = {0};
    autosave_start(&e->autosave, &e->document);
    assert_ok(autosave_finish(&e->autosave, &e->why) &&
                  scene_open(e->autosave.path, NULL, &s, &e->why),
              e->why);
    assert_true(s.cameras.count == 2 && s.camera.eye.x == 3);
    scene_free(&s);
}

static void millimetres_and_stops_give_the_lens(void **state) {
    editor *e = *state;
    set_property(e, SUBJECT_CAMERA, "f_stop", 2, 0, 0);
    set_property(e, SUBJECT_CAMERA, "focal_length", 50, 0, 0);
    const camera *lens = &document_camera(&e->document)->view;
    assert_near(lens->fov, 26.99, 0.01);
    assert_near(lens->aperture, 0.025, 1e-12);
}

static void the_camera_is_keyed_where_the_view_is(void **state) {
    editor *e = *state;
    assert_true(editor_set_key(e, KEYS_OF_CAMERA));
    editor_go_to_frame(e, 48);
    look_from(e, 4);
    assert_true(editor_set_key(e, KEYS_OF_CAMERA));
    editor_go_to_frame(e, 12);
    assert_near(e->document.draft.scene.camera.eye.x, 1, 1e-12);
    assert_near(saved_eye(e, 1), 2, 1e-12);
    assert_int_equal(editor_last_frame(e), 48);

    editor_go_to_key(e, 1);
    assert_true(editor_change_keys(e, KEYS_OF_CAMERA, (key_change){KEYS_MOVE, .to = 1}));
    assert_near(saved_eye(e, 1), 4, 0);
    assert_true(editor_change_keys(e, KEYS_OF_CAMERA, (key_change){.kind = KEYS_REMOVE}));
    assert_near(saved_eye(e, 1), 0, 0);
    assert_true(editor_undo(e) && editor_undo(e));
    assert_near(saved_eye(e, 1), 2, 1e-12);
}

static void moving_what_has_keys_sets_one(void **state) {
    editor *e = *state;
    draft *d = &e->document.draft;
    select_named(e, "box");
    set_property(e, SUBJECT_OBJECT, "rotation", 0, 0, 170);
    assert_true(editor_set_key(e, KEYS_OF_SELECTION));
    editor_go_to_frame(e, 10);
    assert_true(editor_conclude(e, "Move",
                                edit_move(d, d3(2, 0, 0), &e->why) &&
                                    edit_turn(d, d3(2, 0, 0), d3(0, 0, 1), 40, &e->why)));
    editor_go_to_frame(e, 5);
    assert_near(editor_summary(e)->pivot.x, 1, 1e-12);
    assert_near(draft_object_now(d, 0).pose.rotation.z, 190, 1e-9);
    editor_leave_time(e);
    assert_near(editor_summary(e)->pivot.x, 0, 0);
    assert_false(scene_has_time(&d->scene));
}

static void a_keyed_camera_can_change_its_projection(void **state) {
    editor *e = *state;
    assert_true(editor_set_key(e, KEYS_OF_CAMERA));
    set_property(e, SUBJECT_CAMERA, "type", PROJECTION_ORTHOGRAPHIC, 0, 0);
    assert_near(saved_eye(e, 0), 0, 0);
}

static void of_equal_cameras_the_chosen_one_is_saved(void **state) {
    editor *e = *state;
    assert_true(editor_add_camera(e) && editor_add_camera(e));
    saved_eye(e, 0);
    assert_true(editor_open(e, scratch_path("saved.json").text));
    assert_string_equal(document_camera(&e->document)->name, "Camera 2");
}

static void a_split_model_still_carries_its_camera(void **state) {
    editor *e = *state;
    const scene *s = &e->document.draft.scene;
    assert_true(editor_import(e, "tests/fuzz/seeds/gltf/clips.gltf") &&
                editor_set_key(e, KEYS_OF_SELECTION));
    editor_go_to_frame(e, 24);
    set_property(e, SUBJECT_OBJECT, "position", 5, 0, 0);
    named_camera brought = scene_camera_numbered(s, s->cameras.count);
    assert_true(editor_copy_camera(e, &brought));
    double before = saved_eye(e, 1);
    assert_true(before != saved_eye(e, 0) && editor_split(e));
    assert_near(saved_eye(e, 1), before, 1e-9);
}

static void copies_in_an_array_take_their_whole_paths_along(void **state) {
    editor *e = *state;
    select_named(e, "box");
    assert_true(editor_set_key(e, KEYS_OF_SELECTION));
    editor_go_to_frame(e, 10);
    set_property(e, SUBJECT_OBJECT, "position", 0, 2, 0);
    assert_true(editor_make_array(e, (uint32_t[]){2, 1, 1}, d3(3, 0, 0)));
    editor_go_to_frame(e, 5);
    assert_true(d3_equal(draft_object_now(&e->document.draft, 1).pose.position, d3(3, 1, 0)));
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, with_a_composition, close_editor_in_state)
    const struct CMUnitTest tests[] = {
        TEST(looking_around_and_saving_leave_the_camera),
        TEST(a_new_camera_keeps_the_old_and_is_the_one_after_opening),
        TEST(an_autosave_holds_the_cameras),
        TEST(millimetres_and_stops_give_the_lens),
        TEST(the_camera_is_keyed_where_the_view_is),
        TEST(moving_what_has_keys_sets_one),
        TEST(a_keyed_camera_can_change_its_projection),
        TEST(of_equal_cameras_the_chosen_one_is_saved),
        TEST(a_split_model_still_carries_its_camera),
        TEST(copies_in_an_array_take_their_whole_paths_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
