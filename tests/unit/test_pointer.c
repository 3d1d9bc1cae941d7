// The mouse in the view: navigation and the gizmo.
#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/pointer.h"
#include "app/editor/properties.h"
#include "tests/support/edited.h"

static int with_a_box(void **state) {
    *state = open_editor("");
    return !editor_add(*state, SHAPE_box);
}

static const pose *box(editor *e) {
    return &e->document.draft.scene.objects.items[object_named(e, "Box")].pose;
}

// The point that lies this many axis lengths from the gizmo's middle.
static dvec3 on_gizmo(editor *e, dvec3 arm) {
    gizmo g;
    viewport v = editor_viewport(e);
    assert_true(pointer_gizmo(e, &g));
    return d3_add(g.pivot, d3_scale(arm, g.size * viewport_pixel_size(&v, g.pivot)));
}

static void start_drag(editor *e, mouse_button button, vec2 from, vec2 to, unsigned modifiers) {
    pointer_move(e, from, modifiers);
    pointer_press(e, button, false);
    for (int i = 1; i <= 10; i++)
        pointer_move(e, v2(lerpf(from.x, to.x, (float)i / 10), lerpf(from.y, to.y, (float)i / 10)),
                     modifiers);
}

static void drag(editor *e, dvec3 from, dvec3 to, unsigned modifiers) {
    start_drag(e, BUTTON_LEFT, pixel_of(e, from), pixel_of(e, to), modifiers);
    pointer_release(e, BUTTON_LEFT);
}

static void an_arrow_follows_the_mouse_in_one_step(void **state) {
    editor *e = *state;
    for (projection kind = 0; kind <= PROJECTION_ORTHOGRAPHIC; kind++) {
        set_property(e, SUBJECT_CAMERA, "type", kind, 0, 0);
        uint32_t steps = e->document.draft.applied;
        dvec3 grip = on_gizmo(e, d3(0.8, 0, 0));
        drag(e, grip, d3_add(grip, d3(-1.3, 0, 0)), 0);
        assert_near(box(e)->position.x, -1.3, 1e-4);
        assert_true(box(e)->position.y == 0.5 && box(e)->position.z == 0);
        assert_int_equal(e->document.draft.applied, steps + 1);
        assert_true(editor_undo(e) && box(e)->position.x == 0);
    }
}

static void ctrl_snaps(void **state) {
    editor *e = *state;
    dvec3 grip = on_gizmo(e, d3(0.4, 0.4, 0));
    drag(e, grip, d3_add(grip, d3(0.8, 0.45, 0)), WITH_CTRL);
    assert_true(d3_equal(box(e)->position, d3(0.75, 1, 0)));
}

static void a_key_locks_an_axis_and_escape_takes_the_drag_back(void **state) {
    editor *e = *state;
    dvec3 middle = on_gizmo(e, d3(0, 0, 0));
    start_drag(e, BUTTON_LEFT, pixel_of(e, middle), pixel_of(e, d3_add(middle, d3(1, 1, 0))), 0);
    assert_true(box(e)->position.x > 0.5);
    pointer_lock_axis(e, 1);
    assert_true(box(e)->position.x == 0 && box(e)->position.y > 1 && box(e)->position.z == 0);
    pointer_cancel(e);
    pointer_release(e, BUTTON_LEFT);
    assert_true(d3_equal(box(e)->position, middle));
    assert_int_equal(e->document.draft.applied, 1);
}

static void rings_turn_the_way_that_they_are_pulled(void **state) {
    editor *e = *state;
    e->pointer.tool = TOOL_ROTATE;
    drag(e, on_gizmo(e, d3(0.866, 0.5, 0)), on_gizmo(e, d3(0.5, 0.866, 0)), WITH_CTRL);
    assert_true(d3_equal(box(e)->rotation, d3(0, 0, 30)));
    assert_true(editor_undo(e));
    drag(e, on_gizmo(e, d3(0.5, 0, 0.866)), on_gizmo(e, d3(0.866, 0, 0.5)), WITH_CTRL);
    assert_true(d3_equal(box(e)->rotation, d3(0, 30, 0)));
}

static void scaling_follows_the_objects_own_axes(void **state) {
    editor *e = *state;
    set_property(e, SUBJECT_OBJECT, "rotation", 0, 0, 90);
    e->pointer.tool = TOOL_SCALE;
    drag(e, on_gizmo(e, d3(0, 0.5, 0)), on_gizmo(e, d3(0, 1, 0)), WITH_CTRL);
    assert_true(d3_equal(box(e)->scale, d3(1.5, 1, 1)));
}

static void a_drag_off_the_gizmo_orbits_and_is_no_edit(void **state) {
    editor *e = *state;
    const camera *view = &e->document.draft.scene.camera;
    camera before = *view;
    uint64_t edits = draft_state(&e->document.draft);
    start_drag(e, BUTTON_LEFT, v2(5, 5), v2(60, 2000), 0);
    assert_true(d3_equal(view->target, before.target));
    assert_near(camera_distance(view), camera_distance(&before), 1e-9);
    // It stops just short of the pole, and so never turns over.
    assert_near(editor_viewport(e).axes.up.y, sin(radians(0.1)), 1e-9);
    assert_int_equal(draft_state(&e->document.draft), edits);
}

static void panning_and_zooming_keep_the_point_under_the_mouse(void **state) {
    editor *e = *state;
    dvec3 point = e->document.draft.scene.camera.target;
    start_drag(e, BUTTON_MIDDLE, pixel_of(e, point), v2(250, 40), 0);
    pointer_release(e, BUTTON_MIDDLE);
    double distance = camera_distance(&e->document.draft.scene.camera);
    pointer_wheel(e, 5);
    assert_true(camera_distance(&e->document.draft.scene.camera) < 0.6 * distance);
    assert_near(pixel_of(e, point).x, 250, 1e-2);
    assert_near(pixel_of(e, point).y, 40, 1e-2);
}

static void a_light_is_clicked_by_its_icon(void **state) {
    editor *e = *state;
    dvec3 sun = scene_world_transform(&e->document.draft.scene, object_named(e, "Sun")).origin;
    drag(e, sun, sun, 0);
    assert_int_equal(editor_active_object(e), object_named(e, "Sun"));
}

static void the_outline_parts_the_selected_from_the_rest(void **state) {
    (void)state;
    // Objects 2 and 3 are one selected group; 1 and 4 are not selected.
    const uint32_t objects[] = {1, 2, 3, 0, 4, 4, 3, 1}, regions[] = {0, 0, 1, 1, 0};
    outline traced = {0};
    failure why;
    assert_ok(outline_trace(&traced, objects, 4, 2, regions, &why), why);
    const outline_edge expected[] = {
        {0, 0, true}, {1, 0, false}, {2, 0, true}, {1, 1, true}, {2, 1, true}};
    assert_int_equal(traced.edges.count, COUNT_OF(expected));
    for (uint32_t i = 0; i < traced.edges.count; i++) {
        outline_edge edge = traced.edges.items[i];
        assert_true(edge.x == expected[i].x && edge.y == expected[i].y &&
                    edge.upright == expected[i].upright);
    }
    ARRAY_FREE(traced.edges);
}

static void a_point_far_to_the_side_has_no_pixel(void **state) {
    viewport v = editor_viewport(*state);
    vec2 pixel;
    dvec3 ahead = d3_add(v.camera.eye, v.axes.forward);
    assert_true(viewport_project(&v, d3_add(ahead, d3_scale(v.axes.right, 100)), &pixel));
    assert_false(viewport_project(&v, d3_add(ahead, d3_scale(v.axes.right, 1e9)), &pixel));
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, with_a_box, close_editor_in_state)
    const struct CMUnitTest tests[] = {
        TEST(an_arrow_follows_the_mouse_in_one_step),
        TEST(ctrl_snaps),
        TEST(a_key_locks_an_axis_and_escape_takes_the_drag_back),
        TEST(rings_turn_the_way_that_they_are_pulled),
        TEST(scaling_follows_the_objects_own_axes),
        TEST(a_drag_off_the_gizmo_orbits_and_is_no_edit),
        TEST(panning_and_zooming_keep_the_point_under_the_mouse),
        TEST(a_light_is_clicked_by_its_icon),
        TEST(a_point_far_to_the_side_has_no_pixel),
        cmocka_unit_test(the_outline_parts_the_selected_from_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
