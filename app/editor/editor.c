#include "app/editor/editor.h"

#include <stdarg.h>
#include <stdio.h>

#include "app/editor/file_actions.h"
#include "scene/space/placement.h"
#include "scene/util/clock.h"

static void announce(editor *e, bool is_error) {
    e->notice.is_error = is_error;
    e->notice.time = clock_seconds();
    if (e->hooks.report)
        e->hooks.report(e->hooks.context, e->notice.text);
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

void editor_reselect(editor *e) {
    e->reselected = e->pivot_is_stale = true;
}

viewport editor_viewport(const editor *e) {
    const scene *s = &e->document.draft.scene;
    return viewport_make(&s->camera, s->up, e->width, e->height);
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
    e->rows_are_stale |= !summary->rows.count;
    if (e->rows_are_stale || summary->objects_revision != d->objects_revision)
        list_objects(&d->scene, summary);
    if (e->pivot_is_stale || summary->revision != d->revision)
        summary->pivot = find_pivot(d);
    summary->objects_revision = d->objects_revision;
    summary->revision = d->revision;
    e->rows_are_stale = e->pivot_is_stale = false;
    return summary;
}

static view_request wanted_view(const editor *e) {
    const scene *s = &e->document.draft.scene;
    view_request request = {.number = e->posted.number + 1,
                            .camera = s->camera,
                            .settings = s->settings,
                            .mode = e->mode,
                            .paused = e->paused || e->picture_path[0],
                            .pick_number = e->pointer.pick_number,
                            .pick_x = e->pointer.pick_at.x / (double)e->width,
                            .pick_y = e->pointer.pick_at.y / (double)e->height};
    request.settings.width = e->width;
    request.settings.height = e->height;
    return request;
}

static bool has_posted(const editor *e) {
    view_request wanted = wanted_view(e);
    return !e->reselected && !e->document.draft.change.flags &&
           view_requests_equal(&wanted, &e->posted);
}

static void post_changes(editor *e) {
    view_request request = wanted_view(e);
    e->post_is_owed = !has_posted(e);
    if (e->post_is_owed &&
        render_thread_post(e->thread, &e->document.draft, e->reselected, &request)) {
        e->posted = request;
        e->post_is_owed = e->reselected = false;
    }
}

static bool picture_is_current(const editor *e) {
    return has_posted(e) && e->shown.status.request == e->posted.number;
}

bool editor_is_current(const editor *e) {
    return picture_is_current(e) && !e->pointer.pick_purpose && !e->picture_path[0];
}

bool editor_has_failed(const editor *e) {
    return e->shown.status.error.status && picture_is_current(e);
}

bool editor_update(editor *e, double seconds) {
    post_changes(e);
    bool had_failed = e->shown.status.error.status;
    bool news = render_thread_take(e->thread, &e->shown, seconds);
    const view_status *status = &e->shown.status;
    if (editor_has_failed(e)) {
        e->pointer.pick_purpose = PICK_NOTHING;
        e->picture_path[0] = '\0';
    }
    if (status->error.status && !had_failed) {
        e->why = status->error;
        editor_check(e, false);
        e->autosaved_at = -INFINITY;
    }
    if (e->pointer.pick_purpose && status->pick_number == e->pointer.pick_number)
        pointer_take_pick(e, &status->picked);
    if (e->picture_path[0] && status->finished && picture_is_current(e))
        editor_write_picture(e);
    double noticed = e->notice.time;
    editor_tend_files(e, clock_seconds());
    post_changes(e);
    return news || e->notice.time != noticed;
}

bool editor_start(editor *e, renderer *r, failure *why) {
    render_thread *started;
    if (!render_thread_start(r, e->hooks.wake, e->hooks.context, &started, why))
        return false;
    render_thread_stop(e->thread);
    e->thread = started;
    render_thread_take(started, &e->shown, 0);
    editor_reselect(e);
    return true;
}

void editor_free(editor *e, bool keep_unsaved) {
    render_thread_stop(e->thread);
    if (keep_unsaved && document_is_modified(&e->document)) {
        autosave_start(&e->autosave, &e->document.draft.scene, e->document.path);
        if (editor_check(e, autosave_finish(&e->autosave, &e->why)))
            editor_notify(e, "Unsaved work is kept in %s", e->autosave.path);
    } else {
        autosave_discard(&e->autosave);
    }
    view_frame_free(&e->shown);
    ARRAY_FREE(e->summary.rows);
    ARRAY_FREE(e->summary.lights);
    draft_free(&e->document.draft);
}
