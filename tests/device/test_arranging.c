// Putting things on surfaces and in order, in a closed room with a table whose top is at 0.75.
#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/arithmetic.h"
#include "app/editor/arrange.h"
#include "app/editor/heartbeat.h"
#include "app/editor/pointer.h"
#include "app/editor/properties.h"
#include "tests/support/edited.h"
#include "tests/support/render.h"

// The camera's target is far beyond the wall, as a mesh file's may be.
static int in_a_room(void **state) {
    editor *e = *state = open_editor(
        scratch_text(
            "room.json",
            "{\"version\": 1, \"camera\": {\"eye\": [0, 1.75, 2], \"target\": [0, -8.25, -18]},"
            "\"objects\": [{\"type\": \"box\", \"name\": \"room\", \"size\": [6, 3, 6], "
            "\"position\": [0, 1.5, 0]},"
            "{\"type\": \"box\", \"name\": \"table\", \"size\": [1, 0.1, 1], \"position\": [0, "
            "0.7, 0]}]}")
            .text);
    return !editor_start(e, test_renderer(), &e->why);
}

static void drag(editor *e, vec2 from, vec2 to, unsigned modifiers) {
    pointer_move(e, from, modifiers);
    pointer_press(e, BUTTON_LEFT, false);
    pointer_move(e, to, modifiers);
    pointer_release(e, BUTTON_LEFT);
}

static void assert_foot_at(editor *e, dvec3 point) {
    dbox box = editor_selection_bounds(e);
    assert_near(d3_length(d3_sub(d3(dbox_center(box).x, box.min.y, dbox_center(box).z), point)), 0,
                1e-3);
}

static void new_things_land_in_the_middle_of_the_view(void **state) {
    editor *e = *state;
    assert_true(editor_add(e, SHAPE_box));
    assert_foot_at(e, d3(0, 0.75, 0));
    assert_true(editor_add(e, ADD_POINT_LIGHT));
    assert_in_range(100 * editor_summary(e)->pivot.y, 76, 299);

    camera view = e->document.draft.scene.camera;
    view.target = d3(0, 1.75, -20);
    editor_look(e, view);
    assert_true(editor_add(e, SHAPE_sphere));
    dbox before_the_wall = editor_selection_bounds(e);
    assert_near(before_the_wall.min.y, 0, 1e-4);
    assert_near(before_the_wall.min.z, -2.95, 0.05);
}

static void an_import_keeps_its_scale_and_lands_where_it_is_dropped(void **state) {
    editor *e = *state;
    vec2 spot = pixel_of(e, d3(1.5, 0, -1.5));
    assert_true(editor_import_at(e, three_part_model().text, &spot));
    assert_foot_at(e, d3(1.5, 0, -1.5));
    assert_near(dbox_extent(editor_selection_bounds(e)).x, 3, 1e-9);
    assert_true(editor_fit_to_view(e));
    assert_foot_at(e, d3(1.5, 0, -1.5));
    assert_true(dbox_extent(editor_selection_bounds(e)).x < 2);
    uint32_t steps = e->document.draft.applied;
    assert_true(editor_fit_to_view(e));
    assert_int_equal(e->document.draft.applied, steps);
}

static void things_slide_and_drop_onto_what_is_there(void **state) {
    editor *e = *state;
    assert_true(editor_add(e, SHAPE_box));
    uint32_t steps = e->document.draft.applied;
    e->pointer.tool = TOOL_SLIDE;
    drag(e, pixel_of(e, d3(0, 0.75, 0)), pixel_of(e, d3(1.5, 0, -1)), 0);
    assert_foot_at(e, d3(1.5, 0, -1));
    assert_int_equal(e->document.draft.applied, steps + 1);
    set_property(e, SUBJECT_OBJECT, "position", 0.3, 2, 0);
    assert_true(editor_drop_to_floor(e));
    assert_foot_at(e, d3(0.3, 0.75, 0));
    set_property(e, SUBJECT_OBJECT, "position", 2, 0.01, 0);
    assert_true(editor_drop_to_floor(e));
    assert_foot_at(e, d3(2, 0, 0));
}

static void a_move_can_end_on_the_grid(void **state) {
    editor *e = *state;
    select_named(e, "table");
    set_property(e, SUBJECT_OBJECT, "position", 0.13, 0.7, 0);
    e->pointer.steps = (snap_steps){0.25, .on_grid = true};
    vec2 middle = pixel_of(e, d3(0.13, 0.7, 0));
    drag(e, v2(middle.x + 60, middle.y), v2(middle.x + 110, middle.y), 0);
    assert_true(d3_equal(editor_summary(e)->pivot, d3(0.5, 0.7, 0)));
}

static dvec3 position_of(const editor *e, const char *name) {
    return e->document.draft.scene.objects.items[object_named(e, name)].pose.position;
}

static void arrays_boxes_and_alignment(void **state) {
    editor *e = *state;
    assert_true(editor_add(e, SHAPE_box) &&
                editor_make_array(e, (uint32_t[]){3, 1, 2}, d3(0.3, 0, -0.5)));
    assert_int_equal(e->document.draft.selection.count, 6);
    assert_true(editor_undo(e) && editor_make_array(e, (uint32_t[]){3, 1, 1}, d3(0.3, 0, 0)));
    select_named(e, "Box 2");
    set_property(e, SUBJECT_OBJECT, "position", 0.1, 0.9, 0.1);
    editor_select(e, NO_INDEX, false);
    drag(e, pixel_of(e, d3(-0.15, 1.1, 0)), pixel_of(e, d3(0.8, 0.7, 0)), WITH_CTRL);
    assert_int_equal(e->document.draft.selection.count, 3);
    assert_true(editor_distribute(e, 0) && editor_align(e, 2, 0));
    assert_near(d3_length(d3_sub(position_of(e, "Box 2"), d3(0.3, 0.9, 0))), 0, 1e-9);

    property height;
    assert_true(property_find(e, SUBJECT_OBJECT, "position", &height));
    height.kept = 1 | 4;
    assert_true(property_adjust(e, &height));
    assert_near(d3_length(d3_sub(position_of(e, "Box 2"), d3(0.3, position_of(e, "Box").y, 0))), 0,
                1e-9);
}

static void sums_are_worked_out_or_refused(void **state) {
    (void)state;
    static const char *const wrong[] = {"",   "1+",  "1,5", "2m",   "(1",
                                        "1)", "1/0", "nan", "0x10", "1 2"};
    double value;
    assert_true(arithmetic_evaluate("1+0.5", &value) && value == 1.5);
    assert_true(arithmetic_evaluate(" -2 * (3 - -1) / .5e1 - 1 ", &value) && value == -2.6);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(arithmetic_evaluate(wrong[i], &value));
}

int main(int argc, char **argv) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, in_a_room, close_editor_in_state)
    const struct CMUnitTest tests[] = {
        TEST(new_things_land_in_the_middle_of_the_view),
        TEST(an_import_keeps_its_scale_and_lands_where_it_is_dropped),
        TEST(things_slide_and_drop_onto_what_is_there),
        TEST(a_move_can_end_on_the_grid),
        TEST(arrays_boxes_and_alignment),
        cmocka_unit_test(sums_are_worked_out_or_refused),
    };
    return run_device_tests(tests, argc, argv);
}
