#include "app/editor/file_actions.h"

#include <stdio.h>
#include <unistd.h>

#include "app/editor/open_actions.h"
#include "scene/images/write.h"
#include "scene/util/paths.h"

#define AUTOSAVE_SECONDS 3.0
#define WATCH_SECONDS 0.5

bool editor_save(editor *e, const char *path) {
    editor_settle(e);
    if (!editor_check(e, document_save(&e->document, path, &e->why)))
        return false;
    editor_mark_in_step_with_disk(e);
    editor_notify(e, "Saved %s", document_name(&e->document));
    return true;
}

bool editor_save_with_view(editor *e, const char *path) {
    scene *s = &e->document.draft.scene;
    const named_camera *own = document_camera(&e->document);
    if (own && !own->name && !e->document.in_camera)
        s->cameras.items[0] = (named_camera){NULL, s->camera, .motion.keys = own->motion.keys};
    return editor_save(e, path);
}

void editor_discard_recoverable(editor *e) {
    autosave_remove(e->recoverable);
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
        autosave_start(&e->autosave, &e->document);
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
    if (editor_check(e, image_write(e->picture_path, picture, &e->why))) {
        editor_note_output(e, e->picture_path);
        editor_notify(e, "Saved %s: %ux%u, %u samples", e->picture_path, picture->width,
                      picture->height, e->shown.status.stats.samples);
    }
    e->picture_path[0] = '\0';
}
