#include "app/editor/file_actions.h"

#include <stdio.h>
#include <unistd.h>

#include "app/editor/pointer.h"
#include "scene/formats/read.h"
#include "scene/images/write.h"
#include "scene/space/placement.h"

#define AUTOSAVE_SECONDS 3.0
#define WATCH_SECONDS 0.5

static void mark_in_step_with_disk(editor *e) {
    e->autosaved_state = draft_state(&e->document.draft);
    e->changed_on_disk = false;
    e->reload_error.status = STATUS_OK;
    autosave_discard(&e->autosave);
}

static void replace_document(editor *e, const document *opened) {
    pointer_cancel(e);
    e->pointer.pick_purpose = PICK_NOTHING;
    e->adjusting = NULL;
    if (e->thread)
        render_thread_release_scene(e->thread);
    autosave_discard(&e->autosave);
    draft_free(&e->document.draft);
    e->document = *opened;
    mark_in_step_with_disk(e);
    editor_show_warnings(e, 0);
}

bool editor_open(editor *e, const char *path) {
    document opened;
    if (!editor_check(e, document_open(&opened, path, NULL, &e->why)))
        return false;
    replace_document(e, &opened);
    editor_take_up_document(e);
    return true;
}

bool editor_reload(editor *e) {
    const document *old = &e->document;
    document opened;
    if (!editor_check(e, document_open(&opened, old->path, &old->overrides, &e->why))) {
        e->reload_error = e->why;
        e->changed_on_disk = false;
        return false;
    }
    if (cameras_equal(&opened.file_camera, &old->file_camera)) {
        camera view = opened.draft.scene.camera;
        view.eye = old->draft.scene.camera.eye;
        view.target = old->draft.scene.camera.target;
        view.up = old->draft.scene.camera.up;
        view.height = old->draft.scene.camera.height;
        edit_look_through(&opened.draft, view);
    }
    replace_document(e, &opened);
    editor_notify(e, "Reloaded %s", document_name(&e->document));
    return true;
}

bool editor_save(editor *e, const char *path) {
    editor_settle(e);
    if (!editor_check(e, document_save(&e->document, path, &e->why)))
        return false;
    mark_in_step_with_disk(e);
    editor_notify(e, "Saved %s", document_name(&e->document));
    return true;
}

// A mesh file was framed for the output's shape, which may be wider than the view.
static void fit_framing(editor *e) {
    const scene *s = &e->document.draft.scene;
    double aspect = (double)e->width / e->height,
           output = (double)s->settings.width / s->settings.height;
    if (!path_is_model(e->document.path) || aspect >= output)
        return;
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    camera framed = s->camera, fitted = s->camera;
    camera_frame(&framed, s->up, bounds, output);
    if (d3_length(d3_sub(framed.eye, s->camera.eye)) < 1e-6 * camera_distance(&framed))
        camera_frame(&fitted, s->up, bounds, aspect);
    edit_look_through(&e->document.draft, fitted);
}

void editor_take_up_document(editor *e) {
    fit_framing(e);
    if (autosave_find_abandoned(e->document.path, e->recoverable))
        editor_notify(e, "Found unsaved work on %s", document_name(&e->document));
}

bool editor_recover(editor *e) {
    document opened;
    if (!editor_check(e, document_recover(&opened, e->document.path, e->recoverable, &e->why))) {
        e->recoverable[0] = '\0';
        return false;
    }
    replace_document(e, &opened);
    // The old file goes only once this process has its own.
    autosave_start(&e->autosave, &e->document.draft.scene, e->document.path);
    if (editor_check(e, autosave_finish(&e->autosave, &e->why)))
        editor_discard_recoverable(e);
    e->recoverable[0] = '\0';
    editor_notify(e, "Recovered unsaved work");
    return true;
}

void editor_discard_recoverable(editor *e) {
    remove(e->recoverable);
    e->recoverable[0] = '\0';
}

static void tend_autosave(editor *e, double now) {
    const draft *d = &e->document.draft;
    if (!task_is_done(&e->autosave.writing))
        return;
    if (!autosave_finish(&e->autosave, &e->why)) {
        failure_prefix(&e->why, "cannot autosave");
        editor_check(e, false);
    }
    if (draft_state(d) == e->autosaved_state || d->pending.records.count ||
        now - e->autosaved_at < AUTOSAVE_SECONDS)
        return;
    e->autosaved_state = draft_state(d);
    e->autosaved_at = now;
    if (document_is_modified(&e->document))
        autosave_start(&e->autosave, &d->scene, e->document.path);
    else
        autosave_discard(&e->autosave);
}

void editor_tend_files(editor *e, double now) {
    tend_autosave(e, now);
    if (now - e->watched_at < WATCH_SECONDS)
        return;
    e->watched_at = now;
    if (!document_changed_on_disk(&e->document))
        return;
    if (!document_is_modified(&e->document)) {
        editor_reload(e);
        return;
    }
    e->changed_on_disk = true;
    editor_notify(e, "%s changed on disk; not reloaded, since that would lose edits",
                  document_name(&e->document));
}

bool editor_save_picture(editor *e, const char *path) {
    pixel_format format = PIXELS_RGBA8;
    if (path && !(image_file_pixels(path, &format, &e->why) && format == PIXELS_RGBA8))
        return editor_check(
            e, FAIL(&e->why, STATUS_USAGE, "%s: the view is saved as .png or .jpg", path));
    if (path) {
        snprintf(e->picture_path, sizeof e->picture_path, "%s", path);
    } else {
        const char *base = e->document.path[0] ? e->document.path : "untitled.json";
        int stem = (int)path_stem_length(base), number = 0;
        do
            snprintf(e->picture_path, sizeof e->picture_path, "%.*s-%03d.png", stem, base,
                     ++number);
        while (number < 100000 && access(e->picture_path, F_OK) == 0);
    }
    if (editor_check(e, file_check_writable(e->picture_path, &e->why)))
        return true;
    e->picture_path[0] = '\0';
    return false;
}

void editor_write_picture(editor *e) {
    image *picture = &e->shown.picture;
    picture->keeps_alpha = e->posted.settings.transparent;
    if (editor_check(e, image_write(e->picture_path, picture, &e->why)))
        editor_notify(e, "Saved %s: %ux%u, %u samples", e->picture_path, picture->width,
                      picture->height, e->shown.status.stats.samples);
    e->picture_path[0] = '\0';
}
