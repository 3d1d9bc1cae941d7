#include "app/editor/editor.h"

#include <stdarg.h>
#include <stdio.h>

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

bool editor_need_selection(editor *e) {
    editor_settle(e);
    return e->document.draft.selection.count ||
           editor_check(e, FAIL(&e->why, STATUS_USAGE, "Select something first"));
}

bool editor_check(editor *e, bool ok) {
    ok &= !e->probe_failed;
    e->probe_failed = false;
    if (!ok) {
        snprintf(e->notice.text, sizeof e->notice.text, "%s", e->why.message);
        announce(e, true);
    }
    return ok;
}

bool editor_adjust(editor *e, const char *label, bool ok) {
    ok = editor_check(e, ok);
    e->adjusting = ok ? label : NULL;
    if (!ok)
        edit_roll_back(&e->document.draft);
    editor_follow_camera(e);
    return ok;
}

void editor_withdraw(editor *e) {
    edit_roll_back(&e->document.draft);
    e->adjusting = NULL;
    editor_follow_camera(e);
}

void editor_settle(editor *e) {
    if (e->adjusting)
        edit_commit(&e->document.draft, e->adjusting);
    e->adjusting = NULL;
}

bool editor_conclude(editor *e, const char *label, bool ok) {
    ok = editor_adjust(e, label, ok);
    editor_settle(e);
    return ok;
}

viewport editor_viewport(const editor *e) {
    const scene *s = &e->document.draft.scene;
    return (viewport){s->camera, s->up, camera_axes(&s->camera, s->up), e->width, e->height};
}

void editor_look(editor *e, camera view) {
    e->document.in_camera = false;
    edit_look_through(&e->document.draft, view);
}

void editor_follow_camera(editor *e) {
    document *doc = &e->document;
    doc->in_camera &= document_camera(doc) != NULL;
    if (!doc->in_camera)
        return;
    scene output = document_output(doc);
    output.settings = draft_now(&doc->draft).settings;
    edit_look_through(&doc->draft, scene_camera_now(&output));
}

const scene_summary *editor_summary(editor *e) {
    summary_update(&e->summary, &e->document.draft, e->selection_number);
    return &e->summary;
}

dbox editor_selection_bounds(editor *e) {
    editor_summary(e);
    return summary_bounds(&e->summary, &e->document.draft);
}

void editor_note_output(editor *e, const char *path) {
    snprintf(e->last_output, sizeof e->last_output, "%s", path);
}

void editor_mark_in_step_with_disk(editor *e) {
    e->autosaved_state = draft_state(&e->document.draft);
    e->changed_on_disk = false;
    e->reload_error.status = STATUS_OK;
    autosave_discard(&e->autosave);
}
