// Seeded random edits of every kind, against a world that is only ever updated.
#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/arrange.h"
#include "app/editor/library.h"
#include "app/editor/material_actions.h"
#include "app/editor/properties.h"
#include "app/editor/scene_mirror.h"
#include "scene/edit/pose.h"
#include "scene/edit/tree.h"
#include "scene/open/open.h"
#include "tests/support/edited.h"
#include "tests/support/render.h"

enum {
    SEEDS = 3,
    EDITS = 150
};

// The renderer sees a mirror of the scene, as it does in the viewer.
typedef struct trial {
    editor *e;
    draft *d;
    renderer *r;
    scene mirror;
    test_path model, texture;
    uint64_t seed;
} trial;

static void start_trial(trial *t, uint64_t seed) {
    *t = (trial){open_editor(""), .r = test_renderer(), .model = three_part_model(),
                 .texture = small_texture(), .seed = seed};
    t->d = &t->e->document.draft;
    t->d->scene.settings = settings_default();
    render_settings *settings = &t->d->scene.settings;
    settings->width = 20;
    settings->height = 15;
    settings->samples = 2;
    settings->bounces = 3;
    failure why;
    assert_ok(scene_mirror_update(&t->mirror, &t->d->scene, &why), why);
    assert_ok(load_afresh(t->r, &t->mirror, &why), why);
}

static void end_trial(trial *t) {
    renderer_destroy(t->r);
    scene_mirror_free(&t->mirror);
    close_editor(t->e);
}

static renderer_stats update_world(trial *t) {
    failure why;
    assert_ok(scene_mirror_update(&t->mirror, &t->d->scene, &why), why);
    assert_ok(renderer_sync(t->r, &t->mirror, 0, &why), why);
    return renderer_get_stats(t->r);
}

static void assert_world_renders_as(trial *t, const scene *s) {
    update_world(t);
    image updated = render_loaded(t->r, &t->mirror), fresh = render_scene(s);
    assert_same_bytes(&updated, &fresh);
    image_free(&updated);
    image_free(&fresh);
}

static uint32_t below(trial *t, uint32_t count) {
    return (uint32_t)(test_random(&t->seed) * count);
}

static dvec3 between(trial *t, double low, double high) {
    double numbers[3];
    for (int i = 0; i < 3; i++)
        numbers[i] = low + (high - low) * test_random(&t->seed);
    return d3(numbers[0], numbers[1], numbers[2]);
}

// Any row of the scene file's tables, so a new key is tried as soon as it is there.
static void set_random_property(trial *t, subject of, const field *table) {
    uint32_t rows = 0, words = 0;
    while (table[rows].key)
        rows++;
    property p;
    if (!property_find(t->e, of, table[below(t, rows)].key, &p) || p.field->type == FIELD_SIZE)
        return;
    while (p.field->words && p.field->words[words])
        words++;
    dvec3 value = between(t, 0.05, 1);
    if (!field_holds_floats(p.field) && p.field->type < FIELD_FLOAT)
        value.x = below(t, words ? words : 2) + p.field->min;
    if (p.field->max >= 179 && p.field->max <= 180) // an angle
        value.x *= 80;
    p.value = (field_value){{value.x, value.y, value.z}};
    property_adjust(t->e, &p);
}

static void move_at_random(trial *t) {
    failure *why = &t->e->why;
    uint32_t kind = below(t, 3);
    dvec3 pivot = editor_summary(t->e)->pivot, vector = between(t, -1, 1);
    editor_conclude(
        t->e, "Move",
        kind == 0 ? edit_move(t->d, vector, why)
        : kind == 1
            ? edit_turn(t->d, pivot, d3_normalize(vector), 70, why)
            : edit_scale(t->d, pivot, d3_add(d3(1.1, 1.1, 1.1), d3_scale(vector, 0.5)), why));
}

// Many are refused, such as ungrouping a light; that must change nothing either.
static void edit_at_random(trial *t) {
    static bool (*const plain[])(editor *) = {editor_duplicate,
                                              editor_delete,
                                              editor_hide,
                                              editor_show_all,
                                              editor_group,
                                              editor_ungroup,
                                              editor_split,
                                              editor_split,
                                              editor_undo,
                                              editor_redo,
                                              editor_select_by_material,
                                              editor_drop_to_floor,
                                              editor_remove_unused_materials};
    editor *e = t->e;
    const scene *s = &t->d->scene;
    if (s->objects.count && below(t, 2))
        editor_select(e, below(t, s->objects.count), below(t, 2));
    uint32_t any_object = s->objects.count ? below(t, s->objects.count) : NO_INDEX;
    uint32_t any_material =
        any_object == NO_INDEX ? NO_INDEX : s->objects.items[any_object].material;
    material values = material_values(s, any_material);
    texture_slot slot = below(t, TEXTURE_SLOT_COUNT);
    switch (below(t, 29)) {
    case 0:
    case 1:
        editor_add(e, below(t, ADDITION_COUNT));
        break;
    case 2:
        editor_import(e, t->model.text);
        break;
    case 3:
    case 4:
    case 5:
        move_at_random(t);
        break;
    case 6:
        editor_reparent(e, any_object == NO_INDEX ? NO_INDEX : s->objects.items[any_object].parent);
        break;
    case 7:
        editor_adjust_name(e, "Renamed \"é\"");
        break;
    case 8:
        set_random_property(t, SUBJECT_OBJECT, object_fields);
        break;
    case 9:
    case 10:
        set_random_property(t, SUBJECT_MATERIAL, material_fields);
        break;
    case 11:
        values = material_preset(below(t, MATERIAL_TYPE_EMITTER + 1), &values);
        editor_new_material(e, &values);
        break;
    case 12:
        editor_assign_material(e, any_material);
        break;
    case 13:
        if (editor_choose_texture(e, slot, t->texture.text))
            set_random_property(t, SUBJECT_TEXTURE + slot, texture_fields);
        break;
    case 14:
        editor_adjust_texture(e, slot, NULL);
        editor_adjust_material_name(e, "Floor");
        break;
    case 15:
        if (below(t, 3))
            set_random_property(t, SUBJECT_ENVIRONMENT, environment_fields);
        else
            editor_choose_environment(e, t->texture.text);
        break;
    case 16:
        set_random_property(t, SUBJECT_CAMERA, camera_fields);
        set_random_property(t, SUBJECT_RENDER, render_fields);
        set_random_property(t, SUBJECT_SCENE, root_fields);
        break;
    case 17:
        editor_adjust_material_type(e, below(t, MATERIAL_TYPE_EMITTER + 1));
        break;
    case 18:
        editor_use_library(e, below(t, LIBRARY_SIZE));
        break;
    case 19:
        editor_make_array(e, (uint32_t[]){2, 1, 1}, between(t, -1, 1));
        editor_align(e, below(t, 3), 0.5);
        break;
    default:
        plain[below(t, COUNT_OF(plain))](e);
    }
    editor_settle(e);
}

static void assert_saved_file_renders_alike(trial *t) {
    test_path path = scratch_path("live.json");
    scene reopened;
    failure why;
    assert_ok(document_save(&t->e->document, path.text, &why), why);
    assert_ok(scene_open(path.text, NULL, &reopened, &why), why);
    assert_world_renders_as(t, &reopened);
    scene_free(&reopened);
}

static void an_updated_world_is_a_fresh_one_and_undo_restores_the_bytes(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        trial t;
        start_trial(&t, seed);
        const scene *s = &t.d->scene;
        char *first = saved_text(s);
        for (int i = 0; i < EDITS; i++) {
            edit_at_random(&t);
            assert_depth_first(s);
            assert_world_renders_as(&t, s);
        }
        assert_saved_file_renders_alike(&t);
        char *last = saved_text(s);
        uint32_t steps = t.d->applied;
        assert_true(steps > EDITS / 3);

        // Several steps at a time, so that their changes reach the world merged.
        while (edit_undo(t.d))
            if (!below(&t, 5))
                assert_world_renders_as(&t, s);
        assert_saves_as(s, first);
        assert_world_renders_as(&t, s);
        while (t.d->applied < steps)
            assert_non_null(edit_redo(t.d));
        assert_saves_as(s, last);
        assert_world_renders_as(&t, s);
        free(first);
        free(last);
        end_trial(&t);
    }
}

static void moves_and_materials_build_no_mesh(void **state) {
    (void)state;
    trial t;
    start_trial(&t, 1);
    assert_true(editor_import(t.e, t.model.text));
    uint64_t built = update_world(&t).meshes_built;
    move_at_random(&t);
    assert_true(editor_duplicate(t.e));
    move_at_random(&t);
    assert_true(editor_split(t.e));
    assert_int_equal(update_world(&t).meshes_built, built);

    // A part may have to leave the hittable that it shared, but only once.
    select_named(t.e, "middle");
    move_at_random(&t);
    built = update_world(&t).meshes_built;
    for (int i = 0; i < 30; i++) {
        move_at_random(&t);
        set_random_property(&t, SUBJECT_MATERIAL, material_fields);
        editor_settle(t.e);
        assert_int_equal(update_world(&t).meshes_built, built);
    }
    // Whatever else is done, no mesh is built more than once shared and once alone.
    for (int i = 0; i < EDITS; i++) {
        edit_at_random(&t);
        assert_true(update_world(&t).meshes_built <= 2 * (uint64_t)t.d->scene.meshes.count);
    }
    end_trial(&t);
}

static void changing_a_light_lays_out_nothing(void **state) {
    (void)state;
    trial t;
    start_trial(&t, 1);
    assert_true(editor_add(t.e, ADD_POINT_LIGHT) && editor_import(t.e, t.model.text) &&
                editor_add(t.e, ADD_AREA_LIGHT));
    uint32_t layouts = update_world(&t).layouts;
    // Switching one off takes it out of the list of lights, which renumbers the others.
    const double strengths[] = {3, 0, 0.5};
    for (size_t i = 0; i < COUNT_OF(strengths); i++) {
        select_named(t.e, "Sun");
        set_property(t.e, SUBJECT_OBJECT, "intensity", strengths[i], 0, 0);
        assert_true(editor_adjust_name(t.e, "Sun"));
        assert_world_renders_as(&t, &t.d->scene);
        select_named(t.e, "Area light");
        set_property(t.e, SUBJECT_MATERIAL, "emission", strengths[i], strengths[i], 0);
        assert_world_renders_as(&t, &t.d->scene);
    }
    // Nor does moving two that have a model of several parts between them.
    editor_select(t.e, object_named(t.e, "Point light"), true);
    move_at_random(&t);
    assert_world_renders_as(&t, &t.d->scene);
    assert_int_equal(update_world(&t).layouts, layouts);
    assert_true(editor_delete(t.e));
    assert_int_equal(update_world(&t).layouts, layouts + 1);
    end_trial(&t);
}

static void rounds_of_edits_and_their_undoing_take_no_more_memory(void **state) {
    (void)state;
    trial t;
    start_trial(&t, 0);
    uint64_t bytes[4];
    for (size_t round = 0; round < COUNT_OF(bytes); round++) {
        t.seed = 7;
        assert_true(editor_import(t.e, t.model.text));
        for (int i = 0; i < 2 * EDITS; i++) {
            edit_at_random(&t);
            update_world(&t);
        }
        while (edit_undo(t.d))
            update_world(&t);

        bytes[round] = renderer_get_stats(t.r).device_bytes;
    }
    // The first round brings a model and an image, which stay.
    assert_true(bytes[1] <= bytes[0] && bytes[2] <= bytes[0] && bytes[3] <= bytes[0]);
    end_trial(&t);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_updated_world_is_a_fresh_one_and_undo_restores_the_bytes),
        cmocka_unit_test(moves_and_materials_build_no_mesh),
        cmocka_unit_test(changing_a_light_lays_out_nothing),
        cmocka_unit_test(rounds_of_edits_and_their_undoing_take_no_more_memory),
    };
    return run_device_tests(tests, argc, argv);
}
