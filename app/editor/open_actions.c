#include "app/editor/open_actions.h"

#include "app/editor/job.h"
#include "app/editor/pointer.h"
#include "scene/file/scene_file.h"
#include "scene/formats/read.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"

void editor_swap_document(editor *e, document *opened) {
    e->adjusting = NULL;
    if (e->thread)
        render_thread_release_scene(e->thread);
    autosave_discard(&e->autosave);
    draft_free(&e->document.draft);
    e->document = *opened;
    *opened = (document){0};
    editor_mark_in_step_with_disk(e);
}

static void replace_document(editor *e, document *opened) {
    pointer_cancel(e);
    e->pointer.pick_purpose = PICK_NOTHING;
    e->is_playing = false;
    e->chosen_for = 0;
    editor_swap_document(e, opened);
    editor_show_warnings(e, 0);
}

// A mesh file was framed for the output's shape, which may be wider than the view.
static void fit_framing(editor *e) {
    const scene *s = &e->document.draft.scene;
    double aspect = (double)e->width / e->height,
           output = (double)s->settings.width / s->settings.height;
    if (!path_is_model(e->document.path) || e->document.in_camera || aspect >= output)
        return;
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    camera framed = s->camera, fitted = s->camera;
    camera_frame(&framed, s->up, bounds, output);
    if (d3_length(d3_sub(framed.eye, s->camera.eye)) < 1e-6 * camera_distance(&framed))
        camera_frame(&fitted, s->up, bounds, aspect);
    editor_look(e, fitted);
}

typedef struct opening {
    job job;
    scene_overrides overrides;
    char autosave[PATH_MAX];
    scene lacking; // a shallow copy
    uint32_t found;
    document opened;
} opening;

static bool read_document(job *j, failure *why) {
    opening *o = (opening *)j;
    return document_open(&o->opened, j->path, &o->overrides, why);
}

static void release_document(job *j) {
    draft_free(&((opening *)j)->opened.draft);
}

static bool finish_opening(editor *e, job *j) {
    replace_document(e, &((opening *)j)->opened);
    fit_framing(e);
    if (autosave_find_abandoned(e->document.path, e->recoverable))
        editor_notify(e, "Found unsaved work on %s", document_name(&e->document));
    return true;
}

bool editor_open_with(editor *e, const char *path, const scene_overrides *overrides) {
    static const job_kind kind = {sizeof(opening), "Opening",        read_document,
                                  finish_opening,  release_document, .stands_alone = true};
    opening *o = editor_new_job(e, &kind, path);
    if (o && overrides)
        o->overrides = *overrides;
    return o && editor_start_job(e, &o->job);
}

bool editor_open(editor *e, const char *path) {
    return editor_open_with(e, path, NULL);
}

// A failure is kept, to be shown for as long as the file is broken.
static bool try_reading(job *j, failure *why) {
    if (read_document(j, why))
        why->status = STATUS_OK;
    return true;
}

static bool finish_reloading(editor *e, job *j) {
    document *opened = &((opening *)j)->opened;
    if (j->why.status) {
        e->reload_error = j->why;
        e->changed_on_disk = false;
        return editor_check(e, false);
    }
    if (cameras_equal(&opened->file_camera, &e->document.file_camera))
        document_keep_view(&e->document, opened);
    replace_document(e, opened);
    editor_notify(e, "Reloaded %s", document_name(&e->document));
    return true;
}

bool editor_reload(editor *e) {
    static const job_kind kind = {sizeof(opening),  "Reloading",      try_reading,
                                  finish_reloading, release_document, .stands_alone = true};
    opening *o = editor_new_job(e, &kind, e->document.path);
    if (o)
        o->overrides = e->document.overrides;
    return o && editor_start_job(e, &o->job);
}

static bool read_autosave(job *j, failure *why) {
    opening *o = (opening *)j;
    scene s;
    if (!scene_open_leniently(o->autosave, NULL, &s, why))
        return false;
    scene_take_side_files(&s, o->autosave);
    return document_adopt(&o->opened, j->path, &s, why);
}

static bool finish_recovering(editor *e, job *j) {
    opening *o = (opening *)j;
    replace_document(e, &o->opened);
    // The old file goes only once this process has its own.
    autosave_start(&e->autosave, &e->document);
    if (editor_check(e, autosave_finish(&e->autosave, &e->why)))
        autosave_remove(o->autosave);
    editor_notify(e, "Recovered unsaved work");
    return true;
}

bool editor_recover(editor *e) {
    static const job_kind kind = {sizeof(opening),   "Recovering",     read_autosave,
                                  finish_recovering, release_document, .stands_alone = true};
    opening *o = editor_new_job(e, &kind, e->document.path);
    if (o)
        memcpy(o->autosave, e->recoverable, sizeof o->autosave);
    e->recoverable[0] = '\0';
    return o && editor_start_job(e, &o->job);
}

static bool search_folder(job *j, failure *why) {
    opening *o = (opening *)j;
    return scene_find_missing(&o->lacking, j->path, &o->opened.draft.scene, &o->found, why) &&
           (o->found ||
            FAIL(why, STATUS_INPUT, "None of the missing files is in %s, or below it", j->path));
}

static bool finish_finding(editor *e, job *j) {
    opening *o = (opening *)j;
    scene mended = o->opened.draft.scene;
    if (!editor_check(e, document_adopt(&o->opened, e->document.path, &mended, &e->why)))
        return false;
    document_keep_view(&e->document, &o->opened);
    replace_document(e, &o->opened);
    e->autosaved_state = UINT64_MAX;
    editor_notify(e, "Files found: %u. Still missing: %u", o->found,
                  editor_summary(e)->missing.count);
    return true;
}

bool editor_find_files(editor *e, const char *folder) {
    static const job_kind kind = {sizeof(opening), "Searching", search_folder, finish_finding,
                                  .release = release_document};
    opening *o = editor_new_job(e, &kind, folder);
    if (o)
        o->lacking = document_output(&e->document);
    return o && editor_start_job(e, &o->job);
}
