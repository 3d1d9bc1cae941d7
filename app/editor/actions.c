#include "app/editor/actions.h"

#include <ctype.h>
#include <stdio.h>

#include "app/editor/material_actions.h"
#include "app/editor/stage.h"
#include "scene/edit/tree.h"
#include "scene/formats/import.h"
#include "scene/space/placement.h"

enum {
    MAX_RENAMED_COPIES = 16, // finding a free name takes a walk over the scene
    MAX_UNFOLDED_PARTS = 24
};

static bool need_selection(editor *e) {
    editor_settle(e);
    return e->document.draft.selection.count ||
           editor_check(e, FAIL(&e->why, STATUS_USAGE, "Select something first"));
}

void editor_select_range(editor *e, uint32_t first, uint32_t end) {
    editor_settle(e);
    editor_check(e, select_range(&e->document.draft, first, end, &e->why));
    e->selection_number++;
}

void editor_select(editor *e, uint32_t object, bool toggle) {
    draft *d = &e->document.draft;
    editor_settle(e);
    e->selection_number++;
    if (!toggle)
        d->selection.count = 0;
    if (object == NO_INDEX || !editor_check(e, select_toggle(d, object, &e->why)))
        return;
    while ((object = d->scene.objects.items[object].parent) != NO_INDEX)
        editor_fold(e, object, false);
}

void editor_fold(editor *e, uint32_t group, bool folded) {
    scene_object *object = &e->document.draft.scene.objects.items[group];
    e->rows_are_stale |= object->folded != folded;
    object->folded = folded;
}

// "Box", or if that is taken "Box 2", and so on. NULL when out of memory.
static const char *unused_name(scene *s, const char *wanted) {
    size_t stem = strlen(wanted);
    const char *space = strrchr(wanted, ' ');
    if (space && space[1] && !space[1 + strspn(space + 1, "0123456789")])
        stem = (size_t)(space - wanted);
    unsigned long highest = 0;
    for (uint32_t i = 0; i < s->objects.count; i++) {
        const char *name = s->objects.items[i].name;
        if (!name || strncmp(name, wanted, stem) != 0)
            continue;
        unsigned long number = name[stem] ? strtoul(name + stem, NULL, 10) : 1;
        highest = number > highest ? number : highest;
    }
    char *numbered;
    if (!highest)
        return scene_intern(s, wanted);
    if (asprintf(&numbered, "%.*s %lu", (int)stem, wanted, highest + 1) < 0)
        return NULL;
    return scene_keep_string(s, numbered);
}

// Takes NULL for a name that there was no memory for.
static bool set_name(editor *e, uint32_t object, const char *name) {
    scene_object renamed = e->document.draft.scene.objects.items[object];
    renamed.name = name;
    return name ? edit_set_object(&e->document.draft, object, &renamed, &e->why)
                : FAIL_OUT_OF_MEMORY(&e->why);
}

static bool add_named(editor *e, scene_object object, const char *name) {
    draft *d = &e->document.draft;
    editor_settle(e);
    object.name = unused_name(&d->scene, name);
    return object.name ? edit_add(d, &object, &e->why) : FAIL_OUT_OF_MEMORY(&e->why);
}

short_name capitalised(const char *word) {
    short_name name;
    snprintf(name.text, sizeof name.text, "%s", strcmp(word, "aces") == 0 ? "ACES" : word);
    name.text[0] = (char)toupper(name.text[0]);
    return name;
}

short_name addition_name(uint32_t addition) {
    static const char *const lights[] = {"Point light", "Spot light", "Sun", "Area light"};
    return capitalised(addition < SHAPE_COUNT ? shape_name(addition)
                                              : lights[addition - SHAPE_COUNT]);
}

bool editor_add(editor *e, uint32_t addition) {
    static const vec3 palette[] = {{0.7f, 0.16f, 0.1f},
                                   {0.1f, 0.3f, 0.62f},
                                   {0.8f, 0.55f, 0.1f},
                                   {0.14f, 0.48f, 0.28f},
                                   {0.75f, 0.75f, 0.75f}};
    const scene *s = &e->document.draft.scene;
    bool is_lamp = addition == ADD_AREA_LIGHT;
    scene_object object = addition < SHAPE_COUNT ? stage_shape(s, addition)
                          : is_lamp              ? stage_lamp(s)
                                                 : stage_light(s, addition - ADD_POINT_LIGHT);
    material finish = material_default();
    finish.color = palette[(s->objects.count + 3) % COUNT_OF(palette)];
    finish = material_preset(is_lamp ? MATERIAL_TYPE_EMITTER : MATERIAL_TYPE_PLASTIC, &finish);
    return editor_conclude(e, "Add",
                           add_named(e, object, addition_name(addition).text) &&
                               (object.kind != OBJECT_SHAPE || give_new_material(e, &finish)));
}

bool editor_import(editor *e, const char *path) {
    scene *s = &e->document.draft.scene;
    uint32_t known_warnings = s->warnings.count;
    scene_object object = scene_object_default(OBJECT_MODEL);
    if (!editor_check(e, scene_import_model(s, path, &object.model, &e->why)))
        return false;
    scene alone = *s;
    alone.objects.items = &object;
    alone.objects.count = 1;
    object.pose = stage_fit(s, scene_bounds(&alone, 0, 1));
    if (!editor_conclude(e, "Import", add_named(e, object, path_file_name(path))))
        return false;
    if (object.pose.scale.x == 1)
        editor_notify(e, "Imported %s", path_file_name(path));
    else
        editor_notify(e, "Imported %s, scaled by %g to suit the view", path_file_name(path),
                      object.pose.scale.x);
    editor_show_warnings(e, known_warnings);
    return true;
}

bool editor_choose_environment(editor *e, const char *path) {
    draft *d = &e->document.draft;
    editor_settle(e);
    environment chosen = d->scene.environment;
    chosen.kind = ENVIRONMENT_IMAGE;
    return editor_conclude(e, "Environment",
                           scene_import_image(&d->scene, path, &chosen.image, &e->why) &&
                               edit_set_environment(d, &chosen, &e->why));
}

bool editor_duplicate(editor *e) {
    draft *d = &e->document.draft;
    if (!need_selection(e))
        return false;
    bool ok = edit_duplicate(d, &e->why);
    for (uint32_t i = 0; ok && d->selection.count <= MAX_RENAMED_COPIES && i < d->selection.count;
         i++) {
        uint32_t copy = d->selection.items[i];
        const char *name = d->scene.objects.items[copy].name;
        ok = !name || set_name(e, copy, unused_name(&d->scene, name));
    }
    if (ok)
        editor_notify(e, "Duplicated in place; drag the copy away");
    return editor_conclude(e, "Duplicate", ok);
}

bool editor_delete(editor *e) {
    return need_selection(e) &&
           editor_conclude(e, "Delete", edit_delete(&e->document.draft, &e->why));
}

bool editor_adjust_name(editor *e, const char *name) {
    scene *s = &e->document.draft.scene;
    uint32_t object = editor_active_object(e);
    if (object == NO_INDEX)
        return need_selection(e);
    return !name[0] || editor_adjust(e, "Rename", set_name(e, object, scene_intern(s, name)));
}

static bool set_hidden(editor *e, uint32_t object, bool hidden) {
    scene_object changed = e->document.draft.scene.objects.items[object];
    if (changed.hidden == hidden)
        return true;
    changed.hidden = hidden;
    return edit_set_object(&e->document.draft, object, &changed, &e->why);
}

bool editor_set_hidden(editor *e, uint32_t object, bool hidden) {
    editor_settle(e);
    return editor_conclude(e, hidden ? "Hide" : "Show", set_hidden(e, object, hidden));
}

bool editor_hide(editor *e) {
    const draft *d = &e->document.draft;
    if (!need_selection(e))
        return false;
    bool ok = true, hidden = !d->scene.objects.items[editor_active_object(e)].hidden;
    for (uint32_t i = 0; ok && i < d->selection.count; i++)
        ok = set_hidden(e, d->selection.items[i], hidden);
    return editor_conclude(e, hidden ? "Hide" : "Show", ok);
}

bool editor_show_all(editor *e) {
    editor_settle(e);
    bool ok = true;
    for (uint32_t i = 0; ok && i < e->document.draft.scene.objects.count; i++)
        ok = set_hidden(e, i, false);
    return editor_conclude(e, "Show all", ok);
}

bool editor_group(editor *e) {
    draft *d = &e->document.draft;
    if (!need_selection(e))
        return false;
    const char *name = unused_name(&d->scene, "Group");
    return editor_conclude(e, "Group",
                           name ? edit_group(d, name, &e->why) : FAIL_OUT_OF_MEMORY(&e->why));
}

bool editor_ungroup(editor *e) {
    return need_selection(e) &&
           editor_conclude(e, "Ungroup",
                           edit_ungroup(&e->document.draft, editor_active_object(e), &e->why));
}

bool editor_reparent(editor *e, uint32_t parent) {
    return need_selection(e) &&
           editor_conclude(e, "Regroup", edit_reparent(&e->document.draft, parent, &e->why));
}

bool editor_split(editor *e) {
    draft *d = &e->document.draft;
    uint32_t object = editor_active_object(e);
    if (!need_selection(e))
        return false;
    // As a group it could no longer be known by its file.
    const char *name = object_label(&d->scene, object);
    if (!editor_conclude(e, "Split", set_name(e, object, name) && edit_split(d, object, &e->why)))
        return false;
    uint32_t parts = scene_subtree_end(&d->scene, object) - object - 1;
    editor_fold(e, object, parts > MAX_UNFOLDED_PARTS);
    editor_notify(e, "Split %s into %u parts", name, parts);
    return true;
}

bool editor_frame(editor *e) {
    draft *d = &e->document.draft;
    scene *s = &d->scene;
    dbox box = d->selection.count ? dbox_empty() : scene_bounds(s, 0, s->objects.count);
    for (uint32_t i = 0; i < d->selection.count; i++) {
        dbox own =
            scene_bounds(s, d->selection.items[i], scene_subtree_end(s, d->selection.items[i]));
        if (!dbox_is_empty(own))
            box = dbox_grow(dbox_grow(box, own.min), own.max);
    }
    camera framed = s->camera;
    if (dbox_is_empty(box)) { // a light has no size, so the distance stays
        framed.target = editor_summary(e)->pivot;
        framed.eye = d3_add(framed.eye, d3_sub(framed.target, s->camera.target));
    } else {
        camera_frame(&framed, s->up, box, (double)e->width / e->height);
    }
    edit_look_through(d, framed);
    return true;
}

static bool travel(editor *e, const char *(*step)(draft *), const char *done, const char *verb) {
    editor_settle(e);
    const char *label = step(&e->document.draft);
    e->selection_number++;
    if (label)
        editor_notify(e, "%s %s", done, label);
    return label || editor_check(e, FAIL(&e->why, STATUS_USAGE, "Nothing to %s", verb));
}

bool editor_undo(editor *e) {
    return travel(e, edit_undo, "Undid", "undo");
}

bool editor_redo(editor *e) {
    return travel(e, edit_redo, "Redid", "redo");
}
