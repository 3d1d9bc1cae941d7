// Edits to the tree, poses and materials, and their undoing.
#include <sys/file.h>
#include <unistd.h>

#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/material_actions.h"
#include "app/editor/properties.h"
#include "scene/edit/material.h"
#include "scene/edit/own_materials.h"
#include "scene/edit/pose.h"
#include "scene/edit/tree.h"
#include "tests/support/edited.h"

static int with_three_shapes(void **state) {
    editor *e = *state = open_editor("");
    return !(editor_add(e, SHAPE_sphere) && editor_add(e, SHAPE_box) &&
             editor_add(e, SHAPE_cylinder));
}

static scene_object *named(editor *e, const char *name) {
    return &e->document.draft.scene.objects.items[object_named(e, name)];
}

static affine placed(editor *e, const char *name) {
    return scene_world_transform(&e->document.draft.scene, object_named(e, name));
}

static void assert_same_place(affine a, affine b) {
    assert_near(d3_length(d3_sub(a.x, b.x)) + d3_length(d3_sub(a.y, b.y)) +
                    d3_length(d3_sub(a.z, b.z)) + d3_length(d3_sub(a.origin, b.origin)),
                0, 1e-9);
}

static void group_sphere_and_cylinder(editor *e) {
    select_named(e, "Sphere");
    editor_select(e, object_named(e, "Cylinder"), true);
    assert_ok(editor_group(e), e->why);
}

static void new_shapes_rest_on_the_floor_side_by_side(void **state) {
    editor *e = *state;
    dvec3 sphere = placed(e, "Sphere").origin, box = placed(e, "Box").origin;
    assert_true(sphere.y == 0.5 && box.y == 0.5);
    assert_true(d3_length(d3_sub(sphere, box)) >= 1);
    assert_true(editor_add(e, SHAPE_box));
    assert_int_equal(object_named(e, "Box 2"), editor_active_object(e));
}

static void regrouping_keeps_order_and_places(void **state) {
    editor *e = *state;
    const scene *s = &e->document.draft.scene;
    group_sphere_and_cylinder(e);
    uint32_t group = object_named(e, "Group");
    assert_int_equal(object_named(e, "Cylinder"), group + 2);
    assert_int_equal(scene_subtree_end(s, group), object_named(e, "Box"));
    set_property(e, SUBJECT_OBJECT, "rotation", 10, 50, -20);
    set_property(e, SUBJECT_OBJECT, "scale", -2, 2, 2);

    affine floor = placed(e, "Floor"), sphere = placed(e, "Sphere");
    select_named(e, "Floor");
    assert_ok(editor_reparent(e, group), e->why);
    assert_depth_first(s);
    assert_int_equal(named(e, "Floor")->parent, object_named(e, "Group"));
    assert_same_place(placed(e, "Floor"), floor);

    select_named(e, "Group");
    assert_false(editor_reparent(e, object_named(e, "Group")));
    s->objects.items[object_named(e, "Group")].category = "toy";
    s->objects.items[object_named(e, "Floor")].category = "floor";
    assert_ok(editor_ungroup(e), e->why);
    assert_int_equal(e->document.draft.selection.count, 3);
    assert_string_equal(named(e, "Sphere")->category, "toy");
    assert_string_equal(named(e, "Floor")->category, "floor");
    assert_same_place(placed(e, "Floor"), floor);
    assert_same_place(placed(e, "Sphere"), sphere);
}

static void an_edit_that_would_shear_is_refused_whole(void **state) {
    editor *e = *state;
    set_property(e, SUBJECT_OBJECT, "rotation", 0, 0, 45);
    group_sphere_and_cylinder(e);
    set_property(e, SUBJECT_OBJECT, "scale", 3, 1, 1);
    char *before = saved_text(&e->document.draft.scene);
    assert_false(editor_ungroup(e));
    assert_contains(e->notice.text, "Cylinder would lose its shape");
    assert_saves_as(&e->document.draft.scene, before);
    free(before);
}

static void a_copys_number_follows_those_of_its_namesakes_alone(void **state) {
    editor *e = *state;
    select_named(e, "Sphere");
    assert_true(editor_adjust_name(e, "Box-1"));
    select_named(e, "Box");
    const scene *s = &e->document.draft.scene;
    assert_true(editor_duplicate(e));
    assert_string_equal(s->objects.items[editor_active_object(e)].name, "Box 2");
    assert_true(editor_duplicate(e));
    assert_string_equal(s->objects.items[editor_active_object(e)].name, "Box 3");
}

static void undo_restores_the_selection_and_the_saved_state(void **state) {
    editor *e = *state;
    draft *d = &e->document.draft;
    group_sphere_and_cylinder(e);
    assert_ok(document_save(&e->document, scratch_path("a.json").text, &e->why), e->why);
    editor_select(e, object_named(e, "Sun"), true);
    assert_true(editor_duplicate(e));
    assert_int_equal(d->scene.objects.count, 10);
    assert_depth_first(&d->scene);
    assert_true(editor_delete(e) && editor_undo(e));
    assert_true(is_selected(d, object_named(e, "Sun 2")) &&
                is_selected(d, object_named(e, "Group 2")));
    assert_true(document_is_modified(&e->document));
    assert_true(editor_undo(e));
    assert_false(document_is_modified(&e->document));
    // Another edit from here ends the line that could be redone.
    assert_true(editor_hide(e));
    assert_false(editor_redo(e));
}

static void a_move_reports_just_its_own_range(void **state) {
    editor *e = *state;
    draft *d = &e->document.draft;
    group_sphere_and_cylinder(e);
    scene_version seen = d->scene.version;
    assert_true(editor_conclude(e, "Move", edit_move(d, d3(1, 0, 0), &e->why)) && editor_undo(e));
    assert_int_equal(scene_changes_since(&d->scene, seen), CHANGED_POSES);
    object_range changed = scene_objects_changed_since(&d->scene, seen);
    assert_int_equal(changed.first, object_named(e, "Group"));
    assert_int_equal(changed.end, object_named(e, "Box"));
    assert_int_equal(scene_changes_since(&d->scene, d->scene.version), 0);
    assert_int_equal(scene_changes_since(&d->scene, (scene_version){0}), CHANGED_ALL);
}

static uint32_t id_of(const editor *e, const char *name) {
    return e->document.draft.scene.objects.items[object_named(e, name)].id;
}

static void ids_outlast_edits_and_are_never_used_again(void **state) {
    editor *e = *state;
    const scene *s = &e->document.draft.scene;
    group_sphere_and_cylinder(e);
    uint32_t sphere = id_of(e, "Sphere"), box = id_of(e, "Box"), newest = s->object_ids.count;
    select_named(e, "Group");
    assert_true(editor_delete(e));
    assert_int_equal(scene_find_object(s, sphere), NO_INDEX);
    assert_int_equal(scene_find_object(s, box), object_named(e, "Box"));
    assert_true(editor_undo(e) && editor_ungroup(e));
    assert_int_equal(scene_find_object(s, sphere), object_named(e, "Sphere"));

    // What is added in place of something undone takes its room, but not its id.
    assert_true(editor_add(e, SHAPE_disk));
    uint32_t place = s->objects.items[object_named(e, "Disk")].material,
             first = s->materials.items[place].id;
    assert_true(editor_undo(e) && editor_add(e, SHAPE_disk) && editor_duplicate(e));
    assert_int_equal(id_of(e, "Disk"), newest + 2);
    assert_int_equal(id_of(e, "Disk 2"), newest + 3);
    assert_int_equal(scene_find_material(s, first), NO_INDEX);
    assert_int_equal(scene_find_material(s, first + 1), place);
}

static void a_held_slider_makes_one_record(void **state) {
    editor *e = *state;
    draft *d = &e->document.draft;
    uint32_t steps = d->applied;
    property p;
    assert_true(property_find(e, SUBJECT_MATERIAL, "roughness", &p));
    for (int i = 0; i <= 100; i++) {
        p.value.numbers[0] = i / 100.0;
        assert_true(property_adjust(e, &p));
    }
    editor_settle(e);
    assert_int_equal(d->applied, steps + 1);
    assert_int_equal(d->steps.items[steps].records.count, 1);
    p.value.numbers[0] = 1.5;
    assert_false(property_adjust(e, &p));
    assert_contains(e->notice.text, "roughness must be from 0 to 1");
}

static void turns_leave_round_numbers(void **state) {
    editor *e = *state;
    select_named(e, "Sphere");
    for (int i = 0; i < 8; i++)
        assert_true(edit_turn(&e->document.draft, d3(1, 0, 0), d3(0, 1, 0), 15, &e->why));
    assert_true(d3_equal(named(e, "Sphere")->pose.rotation, d3(0, 120, 0)));
    assert_true(edit_turn(&e->document.draft, d3(1, 0, 0), d3(0, 1, 0), 60, &e->why));
    assert_true(d3_equal(named(e, "Sphere")->pose.position, d3(2, 0.5, 0)));
}

static void a_part_turns_about_a_pivot_that_stays_put(void **state) {
    editor *e = *state;
    assert_true(editor_import(e, three_part_model().text) && editor_split(e));
    select_named(e, "left");
    dvec3 pivot = editor_summary(e)->pivot;
    assert_true(edit_turn(&e->document.draft, pivot, d3(0, 0, 1), 40, &e->why));
    assert_near(d3_length(d3_sub(editor_summary(e)->pivot, pivot)), 0, 1e-9);
}

static void any_pose_can_be_found_from_its_transform(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        double r[9];
        for (int k = 0; k < 9; k++)
            r[k] = 2 * test_random(&seed) - 1;
        pose given = {d3(r[0], r[1], r[2]),
                      d3(180 * r[3], i % 4 ? 180 * r[4] : copysign(90, r[4]), 180 * r[5]),
                      .scale = d3(r[6], r[7], r[8])};
        pose found = pose_identity();
        assert_true(pose_from_affine(pose_to_affine(given), &found));
        assert_same_place(pose_to_affine(found), pose_to_affine(given));
    }
}

static void owning_materials_again_changes_nothing_for_a_renderer(void **state) {
    draft *d = &((editor *)*state)->document.draft;
    scene_object ball = scene_object_default(OBJECT_SHAPE);
    uint32_t index = d->scene.objects.count;
    failure why;
    assert_ok(edit_add(d, &ball, &why) && edit_own_materials(d, index, &why), why);
    scene_version seen = d->scene.version;
    material red = material_default();
    red.color = v3(1, 0, 0);
    assert_ok(edit_own_materials(d, index, &why), why);
    assert_ok(edit_set_material_values(d, d->scene.objects.items[index].material, &red, &why), why);
    assert_int_equal(scene_changes_since(&d->scene, seen), CHANGED_MATERIALS);
}

static void a_shared_texture_changes_for_one_material_alone(void **state) {
    editor *e = *state;
    const scene *s = &e->document.draft.scene;
    assert_true(editor_choose_texture(e, TEXTURE_COLOR, small_texture().text));
    uint32_t first = named(e, "Cylinder")->material;
    material values = material_values(s, first);
    assert_true(editor_new_material(e, &values));
    set_property(e, SUBJECT_TEXTURE + TEXTURE_COLOR, "scale", 4, 4, 0);
    set_property(e, SUBJECT_TEXTURE + TEXTURE_COLOR, "scale", 5, 5, 0);
    assert_int_equal(s->textures.count, 2);
    assert_true(
        s->textures.items[material_values(s, first).textures[TEXTURE_COLOR]].uv_transform[0][0] ==
        1);
}

static void undoing_a_lens_change_leaves_the_view(void **state) {
    editor *e = *state;
    camera *view = &e->document.draft.scene.camera;
    set_property(e, SUBJECT_CAMERA, "fov", 70, 0, 0);
    view->eye = d3(9, 9, 9);
    assert_true(editor_undo(e));
    assert_true(view->fov == 40 && view->eye.x == 9);
}

static void a_killed_autosave_leaves_nothing_for_long(void **state) {
    (void)state;
    test_path abandoned = scratch_text("state/raysmith/.raysmith-1-0.tmp", "{");
    test_path busy = scratch_text("state/raysmith/.raysmith-2-0.tmp", "{");
    test_path other = scratch_text("state/raysmith/notes.tmp", "mine");
    int writer = open(busy.text, O_WRONLY);
    assert_int_equal(flock(writer, LOCK_EX), 0);
    char found[PATH_MAX];
    assert_false(autosave_find_abandoned("", found));
    assert_int_not_equal(access(abandoned.text, F_OK), 0);
    assert_int_equal(access(busy.text, F_OK) | access(other.text, F_OK), 0);
    close(writer);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, with_three_shapes, close_editor_in_state)
    const struct CMUnitTest tests[] = {
        TEST(new_shapes_rest_on_the_floor_side_by_side),
        TEST(regrouping_keeps_order_and_places),
        TEST(an_edit_that_would_shear_is_refused_whole),
        TEST(a_copys_number_follows_those_of_its_namesakes_alone),
        TEST(undo_restores_the_selection_and_the_saved_state),
        TEST(a_move_reports_just_its_own_range),
        TEST(ids_outlast_edits_and_are_never_used_again),
        TEST(a_held_slider_makes_one_record),
        TEST(turns_leave_round_numbers),
        TEST(a_part_turns_about_a_pivot_that_stays_put),
        cmocka_unit_test(any_pose_can_be_found_from_its_transform),
        TEST(owning_materials_again_changes_nothing_for_a_renderer),
        TEST(a_shared_texture_changes_for_one_material_alone),
        TEST(undoing_a_lens_change_leaves_the_view),
        TEST(a_killed_autosave_leaves_nothing_for_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
