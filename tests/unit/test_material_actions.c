// What a change to a material reaches, and what is saved of it.
#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/file_actions.h"
#include "app/editor/library.h"
#include "app/editor/material_actions.h"
#include "app/editor/open_actions.h"
#include "app/editor/properties.h"
#include "tests/support/edited.h"

static int with_three_parts(void **state) {
    editor *e = *state = open_editor("");
    return !editor_import(e, three_part_model().text);
}

static material shown_on(const editor *e, const char *name) {
    const scene *s = &e->document.draft.scene;
    return material_values(s, object_material(s, object_named(e, name)));
}

static void save_and_open(editor *e) {
    test_path path = scratch_path("parts.json");
    assert_ok(editor_save(e, path.text) && editor_open(e, path.text), e->why);
}

static void a_change_reaches_all_users_and_goes_on_doing_so_after_a_save(void **state) {
    editor *e = *state;
    assert_true(editor_split(e));
    for (int round = 1; round <= 2; round++) {
        select_named(e, "left");
        assert_true(editor_choose_texture(e, TEXTURE_BUMP, small_texture().text));
        set_property(e, SUBJECT_MATERIAL, "metallic", round / 4.0, 0, 0);
        save_and_open(e);
        assert_near(shown_on(e, "right").metallic, round / 4.0, 0);
        assert_near(shown_on(e, "middle").metallic, 0, 0);
    }
    select_named(e, "right");
    assert_true(editor_select_by_material(e));
    assert_int_equal(e->document.draft.selection.count, 2);
    assert_int_equal(editor_active_object(e), object_named(e, "left"));
}

static void new_makes_a_private_copy(void **state) {
    editor *e = *state;
    assert_true(editor_split(e));
    select_named(e, "left");
    material values = shown_on(e, "left");
    assert_true(editor_new_material(e, &values));
    set_property(e, SUBJECT_MATERIAL, "metallic", 1, 0, 0);
    assert_near(shown_on(e, "left").metallic - shown_on(e, "right").metallic, 1, 0);
}

static void one_material_of_a_whole_model_can_be_chosen(void **state) {
    editor *e = *state;
    const scene *s = &e->document.draft.scene;
    property p;
    assert_false(property_find(e, SUBJECT_MATERIAL, "metallic", &p));
    e->chosen_material = s->materials.items[editor_summary(e)->materials.items[1]].id;
    e->chosen_for = s->objects.items[editor_active_object(e)].id;
    set_property(e, SUBJECT_MATERIAL, "metallic", 1, 0, 0);
    assert_true(editor_select_by_material(e));
    assert_int_equal(editor_active_object(e), object_named(e, "middle"));
    assert_near(shown_on(e, "middle").metallic - shown_on(e, "left").metallic, 1, 0);
}

static void a_preset_clears_the_maps_that_defeat_it(void **state) {
    editor *e = *state;
    assert_true(editor_split(e));
    select_named(e, "left");
    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        assert_true(editor_choose_texture(e, slot, small_texture().text));
    assert_true(editor_adjust_material_type(e, MATERIAL_TYPE_GLASS));
    save_and_open(e);
    material glass = shown_on(e, "right");
    assert_true(glass.transmission == 1 && glass.metallic == 0 && glass.color.y == 1);
    assert_int_equal(glass.textures[TEXTURE_COLOR] & glass.textures[TEXTURE_METALLIC] &
                         glass.textures[TEXTURE_ROUGHNESS] & glass.textures[TEXTURE_TRANSMISSION],
                     NO_INDEX);
    assert_int_not_equal(glass.textures[TEXTURE_NORMAL], NO_INDEX);
}

static void each_of_the_library_is_saved_and_is_taken_once(void **state) {
    editor *e = *state;
    const scene *s = &e->document.draft.scene;
    uint32_t before = s->materials.count;
    for (uint32_t i = 0; i < 2 * LIBRARY_SIZE; i++)
        assert_ok(editor_use_library(e, i % LIBRARY_SIZE), e->why);
    assert_int_equal(s->materials.count, before + LIBRARY_SIZE);
    save_and_open(e);
    assert_int_equal(s->materials.count, before + LIBRARY_SIZE);
    assert_int_not_equal(shown_on(e, "parts.obj").textures[TEXTURE_COLOR], NO_INDEX);
}

static void recovered_textures_are_saved_beside_the_scene(void **state) {
    editor *e = *state;
    assert_true(editor_use_library(e, LIBRARY_SIZE - 1));
    autosave crashed = {.path = ""};
    autosave_start(&crashed, &e->document);
    assert_ok(autosave_finish(&crashed, &e->why), e->why);
    memcpy(e->recoverable, crashed.path, sizeof crashed.path);
    assert_true(editor_recover(e));
    save_and_open(e);
    const scene *s = &e->document.draft.scene;
    uint32_t map = shown_on(e, "parts.obj").textures[TEXTURE_COLOR];
    assert_contains(s->images.items[s->textures.items[map].image].path, "/parts.files/");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, with_three_parts, close_editor_in_state)
    const struct CMUnitTest tests[] = {
        TEST(a_change_reaches_all_users_and_goes_on_doing_so_after_a_save),
        TEST(new_makes_a_private_copy),
        TEST(recovered_textures_are_saved_beside_the_scene),
        TEST(one_material_of_a_whole_model_can_be_chosen),
        TEST(a_preset_clears_the_maps_that_defeat_it),
        TEST(each_of_the_library_is_saved_and_is_taken_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
