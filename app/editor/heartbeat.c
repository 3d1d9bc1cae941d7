#include "app/editor/heartbeat.h"

#include "app/editor/file_actions.h"
#include "app/editor/follow.h"
#include "app/editor/job.h"
#include "app/editor/pointer.h"
#include "app/editor/posting.h"
#include "app/editor/time_actions.h"
#include "scene/util/clock.h"

static void post_unless_lent(editor *e) {
    if (!e->job || e->job->kind->stands_alone)
        editor_post_changes(e);
}

bool editor_is_current(const editor *e) {
    return !e->job && editor_has_caught_up(e) && !e->pointer.pick_purpose && !e->picture_path[0];
}

bool editor_has_failed(const editor *e) {
    return e->shown.status.error.status && editor_has_caught_up(e);
}

static void warn_if_overruled(editor *e) {
    draft *d = &e->document.draft;
    if (!d->was_overruled || d->pending.records.count)
        return;
    d->was_overruled = false;
    editor_notify(e, "That has keys, so a film will not show the change. To change a key, show the "
                     "timeline (Ctrl+T)");
}

bool editor_update(editor *e, double seconds) {
    double noticed = e->notice.time;
    editor_tend_job(e);
    warn_if_overruled(e);
    editor_keep_playing(e, clock_seconds());
    post_unless_lent(e);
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
    if (!e->job && e->pointer.pick_purpose && status->pick_number == e->pointer.pick_number)
        pointer_take_pick(e, &status->picked);
    if (e->picture_path[0] && status->finished && editor_has_caught_up(e))
        editor_write_picture(e);
    if (!e->job)
        editor_tend_files(e, clock_seconds());
    post_unless_lent(e);
    return news || e->notice.time != noticed;
}

bool editor_start(editor *e, renderer *r, failure *why) {
    render_thread *started;
    if (!render_thread_start(r, e->hooks.wake, &started, why))
        return false;
    render_thread_stop(e->thread);
    e->thread = started;
    render_thread_take(started, &e->shown, 0);
    e->posted.version = (scene_version){0}; // the new thread has seen no scene
    return true;
}

void editor_free(editor *e, bool keep_unsaved) {
    editor_end_jobs(e);
    editor_end_following(e);
    render_thread_stop(e->thread);
    if (keep_unsaved && document_is_modified(&e->document)) {
        autosave_start(&e->autosave, &e->document);
        if (editor_check(e, autosave_finish(&e->autosave, &e->why)))
            editor_notify(e, "Unsaved work is kept in %s", e->autosave.path);
    } else {
        autosave_discard(&e->autosave);
    }
    view_frame_free(&e->shown);
    summary_free(&e->summary);
    draft_free(&e->document.draft);
}
