#include "app/editor/editor.h"

#include <stdarg.h>
#include <stdio.h>

#include "scene/space/placement.h"
#include "scene/util/clock.h"

static void announce(editor *e, bool is_error) {
    e->notice.is_error = is_error;
    e->notice.time = clock_seconds();
    if (e->hooks.report)
        e->hooks.report(e->notice.text);
}

void editor_notify(editor *e, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(e->notice.text, sizeof e->notice.text, format, arguments);
    va_end(arguments);
    announce(e, false);
}

void editor_show_warnings(editor *e, uint32_t first) {
    const warning_list *warnings = &e->document.draft.scene.warnings;
    for (uint32_t i = first; i < warnings->count; i++)
        editor_notify(e, "warning: %s", warnings->items[i]);
}

uint32_t editor_active_object(const editor *e) {
    const index_list *selection = &e->document.draft.selection;
    return selection->count ? selection->items[0] : NO_INDEX;
}

const char *object_label(const scene *s, uint32_t object) {
    const scene_object *own = &s->objects.items[object];
    if (own->name)
        return own->name;
    if (own->kind == OBJECT_MODEL && s->models.items[own->model].path)
        return path_file_name(s->models.items[own->model].path);
    static const char *const kinds[] = {"group", "shape", "model", "light"};
    return own->kind == OBJECT_SHAPE ? shape_name(own->shape) : kinds[own->kind];
}

bool editor_check(editor *e, bool ok) {
    if (!ok) {
        snprintf(e->notice.text, sizeof e->notice.text, "%s", e->why.message);
        announce(e, true);
    }
    return ok;
}

bool editor_adjust(editor *e, const char *label, bool ok) {
    e->adjusting = ok ? label : NULL;
    if (!ok)
        edit_roll_back(&e->document.draft);
    return editor_check(e, ok);
}

void editor_settle(editor *e) {
    if (e->adjusting)
        edit_commit(&e->document.draft, e->adjusting);
    e->adjusting = NULL;
}

bool editor_conclude(editor *e, const char *label, bool ok) {
    editor_adjust(e, label, ok);
    editor_settle(e);
    return ok;
}

viewport editor_viewport(const editor *e) {
    const scene *s = &e->document.draft.scene;
    return (viewport){s->camera, s->up, camera_axes(&s->camera, s->up), e->width, e->height};
}

// Out of memory, the lists come up short; nothing but the panels depends on them.
static void list_objects(const scene *s, scene_summary *summary) {
    summary->rows.count = summary->lights.count = 0;
    uint32_t folded_end = 0, hidden_end = 0;
    for (uint32_t i = 0; i < s->objects.count; i++) {
        const scene_object *object = &s->objects.items[i];
        if (i >= hidden_end && object->hidden)
            hidden_end = scene_subtree_end(s, i);
        if (i >= hidden_end && object->kind == OBJECT_LIGHT && !ARRAY_PUSH(summary->lights, i))
            return;
        if (i >= folded_end && !ARRAY_PUSH(summary->rows, i))
            return;
        if (i >= folded_end && object->folded)
            folded_end = scene_subtree_end(s, i);
    }
}

// The middle of what there is to see: a part's own origin may be far from it.
static dvec3 find_pivot(const draft *d) {
    dbox box = dbox_empty();
    for (uint32_t i = 0; i < d->selection.count; i++) {
        uint32_t object = d->selection.items[i];
        dbox own = dbox_empty();
        if (d->scene.objects.items[object].kind != OBJECT_SHAPE)
            own = scene_rough_bounds(&d->scene, object, scene_subtree_end(&d->scene, object));
        if (dbox_is_empty(own))
            own.min = own.max = scene_world_transform(&d->scene, object).origin;
        box = dbox_grow(dbox_grow(box, own.min), own.max);
    }
    return d->selection.count ? d3_scale(d3_add(box.min, box.max), 0.5) : d3(0, 0, 0);
}

const scene_summary *editor_summary(editor *e) {
    const draft *d = &e->document.draft;
    scene_summary *summary = &e->summary;
    unsigned changes = scene_changes_since(&d->scene, summary->version);
    if (e->rows_are_stale || (changes & CHANGED_OBJECTS))
        list_objects(&d->scene, summary);
    if (changes || summary->selection_number != e->selection_number)
        summary->pivot = find_pivot(d);
    summary->version = d->scene.version;
    summary->selection_number = e->selection_number;
    e->rows_are_stale = false;
    return summary;
}
