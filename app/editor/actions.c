#include "app/editor/actions.h"

#include "app/editor/names.h"
#include "scene/edit/tree.h"
#include "scene/space/placement.h"

enum {
    MAX_UNFOLDED_PARTS = 24
};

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
    e->summary.rows_are_stale |= object->folded != folded;
    object->folded = folded;
}

// Takes NULL for a name that there was no memory for.
static bool set_name(editor *e, uint32_t object, const char *name) {
    scene_object renamed = e->document.draft.scene.objects.items[object];
    renamed.name = name;
    return name ? edit_set_object(&e->document.draft, object, &renamed, &e->why)
                : FAIL_OUT_OF_MEMORY(&e->why);
}

bool duplicate_selection(editor *e, bool renames) {
    draft *d = &e->document.draft;
    bool ok = edit_duplicate(d, &e->why);
    for (uint32_t i = 0; ok && renames && i < d->selection.count; i++) {
        uint32_t copy = d->selection.items[i];
        const char *name = d->scene.objects.items[copy].name;
        ok = !name || set_name(e, copy, unused_object_name(&d->scene, name));
    }
    return ok;
}

bool editor_duplicate(editor *e) {
    if (!editor_need_selection(e))
        return false;
    bool ok = duplicate_selection(e, e->document.draft.selection.count <= MAX_RENAMED_COPIES);
    if (ok)
        editor_notify(e, "Duplicated in place; drag the copy away");
    return editor_conclude(e, "Duplicate", ok);
}

bool editor_delete(editor *e) {
    return editor_need_selection(e) &&
           editor_conclude(e, "Delete", edit_delete(&e->document.draft, &e->why));
}

bool editor_adjust_name(editor *e, const char *name) {
    scene *s = &e->document.draft.scene;
    uint32_t object = editor_active_object(e);
    if (object == NO_INDEX)
        return editor_need_selection(e);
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
    if (!editor_need_selection(e))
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
    if (!editor_need_selection(e))
        return false;
    const char *name = unused_object_name(&d->scene, "Group");
    return editor_conclude(e, "Group",
                           name ? edit_group(d, name, &e->why) : FAIL_OUT_OF_MEMORY(&e->why));
}

bool editor_ungroup(editor *e) {
    return editor_need_selection(e) &&
           editor_conclude(e, "Ungroup",
                           edit_ungroup(&e->document.draft, editor_active_object(e), &e->why));
}

bool editor_reparent(editor *e, uint32_t parent) {
    return editor_need_selection(e) &&
           editor_conclude(e, "Regroup", edit_reparent(&e->document.draft, parent, &e->why));
}

bool editor_split(editor *e) {
    draft *d = &e->document.draft;
    uint32_t object = editor_active_object(e);
    if (!editor_need_selection(e))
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

bool editor_select_thing(editor *e, listed_thing thing, bool toggle) {
    bool is_part =
        thing.part != NO_INDEX && object_can_split(&e->document.draft.scene, thing.object);
    editor_select(e, thing.object, toggle && !is_part);
    if (is_part && !editor_split(e))
        return false;
    if (is_part)
        editor_select(e, thing.object + 1 + thing.part, false);
    return true;
}

bool editor_frame(editor *e) {
    const draft *d = &e->document.draft;
    scene now = draft_now(d);
    dbox box =
        d->selection.count ? editor_selection_bounds(e) : scene_bounds(&now, 0, now.objects.count);
    camera framed = now.camera;
    if (dbox_is_empty(box) ||
        d3_equal(box.min, box.max)) { // a light has no size, so the distance stays
        framed.target = editor_summary(e)->pivot;
        framed.eye = d3_add(framed.eye, d3_sub(framed.target, now.camera.target));
    } else {
        camera_frame(&framed, now.up, box, (double)e->width / e->height);
    }
    editor_look(e, framed);
    return true;
}

static bool travel(editor *e, const char *(*step)(draft *), const char *done, const char *verb) {
    editor_settle(e);
    const char *label = step(&e->document.draft);
    e->selection_number++;
    editor_follow_camera(e);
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
